# `make nightly` is our own night. Its first run becomes the baseline; later ones are held against that, and say what
# is new. `make night-tests` runs the recipes on real schedulers, and the other tests that are too slow for `make test`.

NIGHT ?= $(BUILD)/nightly
NIGHT_MODELS := $(NIGHT)/migration/models references

.PHONY: nightly night-tests
nightly: $(PROGRAM)
	$(PROGRAM) migrate legacy-models --previous $(NIGHT)/migration -o $(NIGHT)/migration --timeout 600
	test -d $(NIGHT)/baseline || { $(PROGRAM) verify $(NIGHT_MODELS) -o $(NIGHT)/report --timeout 600 --quiet && \
	    $(PROGRAM) accept $(NIGHT)/report --baseline $(NIGHT)/baseline --reason "the first night" --quiet; }
	$(PROGRAM) verify $(NIGHT_MODELS) --baseline $(NIGHT)/baseline --previous $(NIGHT)/report -o $(NIGHT)/report \
	    --timeout 600

night-tests: $(PROGRAM)
	set -e; for test in parallel slurm mishaps compilers; do PLUMBLINE=$(abspath $(PROGRAM)) tests/night/$$test; done
