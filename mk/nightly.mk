# `make nightly` is our own night. Its first run becomes the baseline; later ones are held against that, and say what
# is new. `make night-tests` runs the recipes on real schedulers, and the other tests that are too slow for `make test`.

NIGHT ?= $(BUILD)/nightly

# $(call night,MODELS,NAME). The two sets have models of the same name, so each has its own baseline and report.
define night
test -d $(NIGHT)/baseline/$2 || { $(PROGRAM) verify $1 -o $(NIGHT)/$2 --timeout 600 --quiet && \
    $(PROGRAM) accept $(NIGHT)/$2 --baseline $(NIGHT)/baseline/$2 --reason "the first night" --quiet; }
$(PROGRAM) verify $1 --baseline $(NIGHT)/baseline/$2 --previous $(NIGHT)/$2 -o $(NIGHT)/$2 --timeout 600
endef

.PHONY: nightly night-tests
nightly: $(PROGRAM)
	$(call night,references,references)
	$(PROGRAM) migrate legacy-models --previous $(NIGHT)/migration -o $(NIGHT)/migration --timeout 600
	$(call night,$(NIGHT)/migration/models,migrated)

night-tests: $(PROGRAM)
	set -e; for test in parallel slurm mishaps compilers; do PLUMBLINE=$(abspath $(PROGRAM)) tests/night/$$test; done
