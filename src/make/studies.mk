# Sweeps that run from a fresh checkout with one command.

SWEEP := sweeps/paper18.yaml
RESULTS = results/$(basename $(notdir $(SWEEP))).h5

.PHONY: run paper
run: setup
	@$(MAKE) $(MAKE_JOBS) all
	$(BUILD)/coevo run $(SWEEP) -j $(CORES)
	$(BUILD)/coevo status $(RESULTS) --table transitivity,modularity,engagement_rate,content_diversity
	@$(MAKE) $(VENV)/package
	$(BUILD)/coevo report $(RESULTS)

paper: setup
	@$(MAKE) $(MAKE_JOBS) all $(VENV)/package
	COEVO_PROGRAM=$(abspath $(BUILD)/coevo) $(VENV)/bin/python -m coevo.paper
