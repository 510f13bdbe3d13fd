BUILD ?= build
VENV ?= build/venv
CFLAGS ?= -O3 -g
PKG_CONFIG ?= pkg-config
PYTHON ?= python3

PACKAGES := ompi-c hdf5-openmpi openblas yaml-0.1
PROJECT_CPPFLAGS := -D_GNU_SOURCE -Iinclude \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES)))
# Fused multiply-adds are confined to the kernels, whose instruction set each run records.
PROJECT_CFLAGS := -std=gnu11 -pthread -ffp-contract=off -fno-math-errno \
	-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
LIBRARIES := -Wl,--as-needed -lhdf5_hl $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -lm
COMPILE = $(CC) $(PROJECT_CPPFLAGS) $(CPPFLAGS) $(PROJECT_CFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS)

MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
ISAS := plain $(if $(filter x86_64,$(MACHINE)),avx2 avx512) $(if $(filter aarch64,$(MACHINE)),neon)
ISA_FLAGS_avx2 := -mavx2 -mfma -mpopcnt -ffp-contract=fast
ISA_FLAGS_avx512 := $(ISA_FLAGS_avx2) -mavx512f -mavx512dq -mavx512bw -mavx512vl
ISA_FLAGS_neon := -ffp-contract=fast

KERNELS := $(wildcard src/*/*.simd.c)
SOURCES := $(filter-out $(KERNELS),$(wildcard src/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) \
	$(foreach isa,$(ISAS),$(KERNELS:%.simd.c=$(BUILD)/%.$(isa).o))
LIBRARY := $(BUILD)/libcoevo.a
PROGRAM := $(if $(wildcard src/main.c),$(BUILD)/coevo)

.PHONY: all clean
.SECONDARY:
.DELETE_ON_ERROR:
all: $(LIBRARY) $(PROGRAM)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

define KERNEL_RULE
$(BUILD)/%.$(1).o: %.simd.c
	@mkdir -p $$(@D)
	$$(COMPILE) -DCOEVO_ISA=$(1) $(ISA_FLAGS_$(1)) -c $$< -o $$@
endef
$(foreach isa,$(ISAS),$(eval $(call KERNEL_RULE,$(isa))))

$(LIBRARY): $(OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/coevo: $(BUILD)/src/main.o $(LIBRARY)
	$(LINK) $^ $(LIBRARIES) -o $@

$(VENV)/ready: analysis/pyproject.toml
	test -d $(VENV) || $(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --editable './analysis[test,notebooks,lint]'
	@touch $@
export PATH := $(abspath $(VENV))/bin:$(PATH)

clean:
	rm -rf $(BUILD)

include tests/tests.mk
-include $(wildcard $(BUILD)/src/*.d $(BUILD)/src/*/*.d $(BUILD)/tests/*/*.d)
