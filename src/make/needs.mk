# What the build needs: libraries from the system, and Python's in a virtual environment.

NEEDS = CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' CFLAGS='$(CFLAGS)' LDFLAGS='$(LDFLAGS)' \
	PKG_CONFIG='$(PKG_CONFIG)' PYTHON='$(PYTHON)' sh src/make/needs.sh
BUILD_NEEDS := compiler pkg-config mpi hdf5 blas yaml mpirun python

# These goals install what is missing and then call make again, or need no library.
EARLY_GOALS := run paper test bench setup setup-tests clean dist
ifneq ($(filter-out $(EARLY_GOALS),$(or $(MAKECMDGOALS),all)),)
include $(BUILD)/found.mk
endif

# For those goals: a make that uses every core, unless the user said how many.
MAKE_JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(CORES))

# The libraries are looked for once, so `make clean` follows a change of modules.
$(BUILD)/found.mk: src/make/needs.sh
	@mkdir -p $(@D)
	@$(NEEDS) flags >$@

.PHONY: setup setup-tests
setup:
	@$(NEEDS) install $(BUILD_NEEDS)

setup-tests:
	@$(NEEDS) install $(BUILD_NEEDS) check igraph random123

# `package` is enough to write a report, and `ready` has what the tests and lint use too.
$(VENV)/bin/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/package: analysis/pyproject.toml | $(VENV)/bin/pip
	$(VENV)/bin/pip install --quiet --editable ./analysis
	@touch $@

$(VENV)/ready: analysis/pyproject.toml | $(VENV)/bin/pip
	$(VENV)/bin/pip install --quiet --editable './analysis[test,notebooks,lint]'
	@touch $(VENV)/package $@

export PATH := $(abspath $(VENV))/bin:$(PATH)
