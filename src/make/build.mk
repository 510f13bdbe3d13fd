# The library and the program.

PROJECT_CPPFLAGS := -D_GNU_SOURCE -Iinclude \
	$(patsubst -I%,-isystem %,$(filter-out -I/usr/include,$(FOUND_CFLAGS)))
# Fused multiply-adds are confined to the kernels, whose instruction set each run records.
PROJECT_CFLAGS := -std=gnu11 -pthread -ffp-contract=off -fno-math-errno \
	-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
LIBRARIES := -Wl,--as-needed $(FOUND_LIBS) -lm
COMPILE = $(CC) $(PROJECT_CPPFLAGS) $(CPPFLAGS) $(PROJECT_CFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS)

# One short line for each file, or with V=1 the whole command.
SAY = $(if $(V)$(findstring s,$(firstword -$(MAKEFLAGS))),,@echo '  $@';)

ISAS := plain $(if $(filter x86_64,$(MACHINE)),avx2 avx512) $(if $(filter aarch64,$(MACHINE)),neon)
ISA_FLAGS_avx2 := -mavx2 -mfma -mpopcnt -ffp-contract=fast
ISA_FLAGS_avx512 := $(ISA_FLAGS_avx2) -mavx512f -mavx512dq -mavx512bw -mavx512vl
ISA_FLAGS_neon := -ffp-contract=fast

KERNELS := $(wildcard src/*/*.simd.c)
SOURCES := $(filter-out $(KERNELS),$(wildcard src/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) \
	$(foreach isa,$(ISAS),$(KERNELS:%.simd.c=$(BUILD)/%.$(isa).o))
LIBRARY := $(BUILD)/libcoevo.a

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(SAY) $(COMPILE) -c $< -o $@

define KERNEL_RULE
$(BUILD)/%.$(1).o: %.simd.c
	@mkdir -p $$(@D)
	$$(SAY) $$(COMPILE) -DCOEVO_ISA=$(1) $(ISA_FLAGS_$(1)) -c $$< -o $$@
endef
$(foreach isa,$(ISAS),$(eval $(call KERNEL_RULE,$(isa))))

$(LIBRARY): $(OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/coevo: $(BUILD)/src/main.o $(LIBRARY)
	$(SAY) $(LINK) $^ $(LIBRARIES) -o $@

# In a tarball, git has written the commit into src/make/commit.
COMMIT := $(shell grep -v Format src/make/commit | cut -c 1-12 | grep . || \
	git describe --always --dirty --abbrev=12 --exclude='*' 2>/dev/null)
$(BUILD)/commit: $(if $(filter $(COMMIT),$(file <$(BUILD)/commit)),,$(if $(COMMIT),FORCE))
	@mkdir -p $(@D)
	@echo '$(COMMIT)' >$@
$(BUILD)/src/base/version.o: $(BUILD)/commit
$(BUILD)/src/base/version.o: PROJECT_CPPFLAGS += $(if $(COMMIT),-DCOEVO_COMMIT='"$(COMMIT)"')

# The job script's template is compiled into the program.
$(BUILD)/src/cli/submit.o: slurm/sweep.sbatch

-include $(wildcard $(BUILD)/src/*.d $(BUILD)/src/*/*.d $(BUILD)/tests/*/*.d)
