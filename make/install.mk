# Installing, and the source tarball.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*define COEVO_VERSION "\(.*\)"/\1/p' include/coevo/version.h)
TARGET = '$(DESTDIR)$(PREFIX)'

.PHONY: install dist reference
install: all
	install -D -m 755 -t $(TARGET)/bin $(BUILD)/coevo
	install -D -m 644 -t $(TARGET)/lib $(LIBRARY)
	install -D -m 644 -t $(TARGET)/include/coevo include/coevo/*.h
	install -D -m 644 -t $(TARGET)/share/coevo/sweeps sweeps/*.yaml
	install -D -m 644 -t $(TARGET)/share/coevo slurm/sweep.sbatch
	$(BUILD)/coevo schema | $(call INSTALL_OUTPUT,share/coevo/sweep.schema.json)
	$(BUILD)/coevo manual | $(call INSTALL_OUTPUT,share/man/man1/coevo.1)
	$(BUILD)/coevo completion | $(call INSTALL_OUTPUT,share/bash-completion/completions/coevo)
	sed -e 's|@VERSION@|$(VERSION)|' -e 's|@LIBS@|$(LDFLAGS) $(LIBRARIES)|' make/coevo.pc.in | \
		$(call INSTALL_OUTPUT,lib/pkgconfig/coevo.pc)
INSTALL_OUTPUT = install -D -m 644 /dev/stdin $(TARGET)/$(1)

# Of the last commit, whatever the state of the files.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=coevo-$(VERSION)/ --output=$(BUILD)/coevo-$(VERSION).tar.gz HEAD

reference: all
	$(BUILD)/coevo manual --markdown >docs/reference.md
