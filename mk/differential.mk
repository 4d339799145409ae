# `make differential` runs COUNT random models, from the seed SEED on, through the real FreeDyn and through `migrate`.
# BLOCKS=1 gives them gears, mesh contact and the other rarer blocks.
# It needs Python and Wine (tools/freedyn installs that), so it is no part of `make test`.

SEED ?= 1
COUNT ?= 100

.PHONY: differential
differential: $(PROGRAM)
	@python3 -m tests.differential --seed $(SEED) --count $(COUNT) --jobs $(JOBS) --program $(PROGRAM) \
	    --folder $(BUILD)/differential $(if $(BLOCKS),--blocks)
