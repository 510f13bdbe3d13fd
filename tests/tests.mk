# Tests, benchmarks and lint. Included by the Makefile.

SANITIZERS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
PYTEST := COEVO_BUILD=$(BUILD) $(VENV)/bin/pytest -q tests

# Files in tests/unit that are not tests are helpers, which any test program may use.
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
UNIT_HELPERS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c)))
TOOLS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/tools/*.c))
BENCHMARKS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*.c))
ORACLE_FLAGS = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags check igraph))
ORACLE_LIBRARIES = $(shell $(PKG_CONFIG) --libs check igraph)

$(BUILD)/tests/%.o: tests/%.c
	@mkdir -p $(@D)
	$(SAY) $(COMPILE) -Isrc $(ORACLE_FLAGS) -c $< -o $@

$(BUILD)/tests/libhelpers.a: $(UNIT_HELPERS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(UNIT_TESTS) $(TOOLS) $(BENCHMARKS): %: %.o $(BUILD)/tests/libhelpers.a $(LIBRARY)
	$(SAY) $(LINK) $^ $(LIBRARIES) $(ORACLE_LIBRARIES) -o $@

.PHONY: test test-unit test-sanitized test-python test-system test-long fuzz tools bench lint format
test: setup-tests
	@$(MAKE) $(MAKE_JOBS) --output-sync test-sanitized tools
	@$(MAKE) test-python

test-unit: $(UNIT_TESTS:%=%.run)
%.run: %
	@$<

test-sanitized:
	$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZERS)' test-unit

tools: all $(TOOLS) $(VENV)/ready

test-python: tools
	$(PYTEST) -n 2 -m 'not long and not system'

test-system: tools
	$(PYTEST) -m 'system and not long'

test-long: tools fuzz
	$(PYTEST) -m long

# libFuzzer, which needs Clang and its runtime. What it finds stays in $(BUILD)/fuzz.
FUZZ_SECONDS ?= 300
FUZZED := $(wildcard src/sweep/*.c) $(addprefix src/base/,error.c random.c task.c text.c) \
	src/model/parameter.c tests/unit/every_type.c

$(BUILD)/fuzz/%: tests/fuzz/%.c $(FUZZED) $(wildcard include/coevo/*.h src/sweep/*.h)
	@mkdir -p $@-corpus
	$(SAY) clang $(PROJECT_CPPFLAGS) $(PROJECT_CFLAGS) $(SANITIZERS) -fsanitize=fuzzer \
		$(filter %.c,$^) $(LIBRARIES) -o $@

fuzz: $(patsubst tests/%.c,$(BUILD)/%.fuzz,$(wildcard tests/fuzz/*.c))
%.fuzz: %
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=60 -artifact_prefix=$<- -verbosity=0 \
		-print_final_stats=1 $<-corpus tests/fuzz/$(<F)-seeds

# PyTorch Geometric is the benchmarks' peer. conda-forge has it without CUDA's gigabytes.
PEER := $(abspath build/peer)
CONDA = $(shell command -v micromamba || command -v mamba || command -v conda)
PYG_PYTHON ?= $(PEER)/bin/python

$(PEER)/ready:
	rm -rf $(PEER)
	$(if $(CONDA),$(CONDA) create --yes --quiet --prefix $(PEER) --override-channels \
		--channel conda-forge pytorch-cpu pytorch_geometric, \
		$(PYTHON) -m venv $(PEER) && $(PEER)/bin/pip install --quiet torch torch_geometric)
	@touch $@

# Both sides choose their own BLAS kernels, whatever the environment would force on them.
bench: setup-tests
	@$(NEEDS) install time g++ # the last for torch.compile
	@$(MAKE) $(MAKE_JOBS) tools $(BENCHMARKS) $(if $(filter $(PEER)/%,$(PYG_PYTHON)),$(PEER)/ready) >&2
	@env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE COEVO_BUILD=$(BUILD) PYG_PYTHON=$(PYG_PYTHON) \
		PYTHONPATH=tests $(VENV)/bin/python -m bench $(ONLY)

C_FILES := $(shell find include src tests docs -name '*.[ch]')
TIDY_STAMPS := $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

$(BUILD)/tidy/%.ok: %.c $(filter %.h,$(C_FILES)) .clang-tidy
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(PROJECT_CPPFLAGS) $(PROJECT_CFLAGS) -Isrc $(ORACLE_FLAGS) 2>$@.log \
		|| { cat $@.log; exit 1; }
	@touch $@

lint: $(TIDY_STAMPS) $(VENV)/ready
	@clang-format --dry-run --Werror $(C_FILES)
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy --config-file analysis/pyproject.toml analysis/src
	shellcheck .ci/run src/make/needs.sh slurm/sweep.sbatch

format: $(VENV)/ready
	@clang-format -i $(C_FILES)
	$(VENV)/bin/ruff format .
