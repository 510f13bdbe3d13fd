# Installing, and the source tarball.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*define COEVO_VERSION "\(.*\)"/\1/p' include/coevo/version.h)
TARGET = '$(DESTDIR)$(PREFIX)'

.PHONY: install dist reference
install: all $(addprefix $(BUILD)/described/,schema manual completion) $(BUILD)/coevo.pc
	install -D -m 755 -t $(TARGET)/bin $(BUILD)/coevo
	install -D -m 644 -t $(TARGET)/lib $(LIBRARY)
	install -D -m 644 -t $(TARGET)/lib/pkgconfig $(BUILD)/coevo.pc
	install -D -m 644 -t $(TARGET)/include/coevo include/coevo/*.h
	install -D -m 644 -t $(TARGET)/share/coevo/sweeps sweeps/*.yaml
	install -D -m 644 -t $(TARGET)/share/coevo/sweeps/studies sweeps/studies/*.yaml
	install -D -m 644 -t $(TARGET)/share/coevo slurm/sweep.sbatch
	install -D -m 644 $(BUILD)/described/schema $(TARGET)/share/coevo/sweep.schema.json
	install -D -m 644 $(BUILD)/described/manual $(TARGET)/share/man/man1/coevo.1
	install -D -m 644 $(BUILD)/described/completion $(TARGET)/share/bash-completion/completions/coevo

# The program describes itself: each of these is the output of the command of that name.
$(BUILD)/described/%: $(BUILD)/coevo
	@mkdir -p $(@D)
	$(SAY) $< $* >$@

$(BUILD)/coevo.pc: src/make/coevo.pc.in include/coevo/version.h $(BUILD)/found.mk
	$(SAY) sed -e 's|@VERSION@|$(VERSION)|' -e 's|@LIBS@|$(LDFLAGS) $(LIBRARIES)|' $< >$@

# Of the last commit, whatever the state of the files.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=coevo-$(VERSION)/ --output=$(BUILD)/coevo-$(VERSION).tar.gz HEAD

reference: all
	$(BUILD)/coevo manual --markdown >docs/reference.md
