# `make schemas` renews schemas/ from the program's tables. `make output-test` holds real output against those schemas
# and other programs' readers, and fails if schemas/ is stale. `make browser-test` works the pages in Chromium.

# Debian's own, which sees Debian's modules.
PYTHON ?= /usr/bin/python3
SCHEMA_TABLES := $(BUILD)/schema-tables
RUN_UNITTEST = PLUMBLINE=$(abspath $(PROGRAM)) $(PYTHON) -B -m unittest

.PHONY: schemas output-test browser-test
$(SCHEMA_TABLES): $(BUILD)/obj/tools/schemas/tables.o $(CORE)
	@$(LINK) -o $@ $^ $(LIBRARIES)

schemas: $(SCHEMA_TABLES)
	@$< | $(PYTHON) -B -m tools.schemas schemas

output-test: $(PROGRAM) $(SCHEMA_TABLES)
	@tools/install-packages python3-jsonschema python3-yaml python3-junitparser cmark-gfm ffmpeg poppler-utils
	@$(SCHEMA_TABLES) | $(PYTHON) -B -m tools.schemas $(BUILD)/schemas
	@$(RUN_UNITTEST) tests.outputs.test_schemas tests.outputs.test_readers
	@diff -rq $(BUILD)/schemas schemas || { echo "schemas/ is stale; run make schemas"; exit 1; }

browser-test: $(PROGRAM)
	@tools/install-packages python3 chromium
	@$(RUN_UNITTEST) tests.outputs.test_browser
