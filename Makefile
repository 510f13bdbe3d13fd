# make          build build/coevo
# make run      install what is missing, build, run the paper's sweep and write its report
# make test     install what is missing, build and test
# make install  install under PREFIX
# docs/install.md lists the other targets and the variables.

BUILD ?= build
VENV ?= build/venv
CFLAGS ?= -O3 -g
PKG_CONFIG ?= pkg-config
PYTHON ?= python3
CORES = $(shell env -u OMP_NUM_THREADS nproc)

.PHONY: all clean FORCE
.SECONDARY:
.DELETE_ON_ERROR:
MAKEFLAGS += --no-builtin-rules --no-print-directory

all: $(BUILD)/coevo

clean:
	rm -rf $(BUILD)

include src/make/needs.mk src/make/build.mk src/make/studies.mk src/make/install.mk tests/tests.mk
