# make test-mutants [SAMPLE=n [SEED=s]] [ONLY="bags theory proof"] [SURVIVORS=1] [JOBS=n] [TESTS=paths]
ONLY ?= bags theory proof
MUTATED = $(wildcard $(foreach part,$(ONLY),llpbook/$(part) llpbook/$(part).py))
# A part meets its doctests, its own tests and the ledger.
TESTS ?= $(MUTATED) $(wildcard $(foreach part,$(ONLY),tests/$(part) tests/test_$(part).py)) \
	tests/mutants/test_ledger.py

.PHONY: test-mutants
test-mutants: .venv/.installed-mutants
	$(if $(SURVIVORS),,$(PYTEST) tests/mutants/test_run.py)
	OMP_NUM_THREADS=1 PYTHONHASHSEED=0 $(BIN)/python tests/mutants/run.py $(MUTATED) \
		--tests $(TESTS) $(if $(SAMPLE),--sample $(SAMPLE)) $(if $(SEED),--seed $(SEED)) \
		$(if $(SURVIVORS),--survivors) $(if $(JOBS),--jobs $(JOBS))
