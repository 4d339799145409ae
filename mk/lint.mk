# `make lint` checks the format of the C files and runs clang-tidy on them. FILES=... narrows it; `make format` mends.

FILES ?= $(sort $(shell find $(wildcard $(FOLDERS) tests bench examples packaging) -name '*.[ch]'))
TIDY_RUNS := $(addprefix tidy/,$(filter %.c,$(FILES)))
# The analyzer's default budget of paths would take most of CI's time.
ANALYZER := -Xclang -analyzer-config -Xclang max-nodes=6000

.PHONY: lint format check-format $(TIDY_RUNS)
lint: check-format $(TIDY_RUNS)

check-format:
	@clang-format --dry-run --Werror $(FILES)

format:
	@clang-format -i $(FILES)

$(TIDY_RUNS): tidy/%:
	@clang-tidy --quiet $* -- $(LANGUAGE) $(ANALYZER) -fno-caret-diagnostics
