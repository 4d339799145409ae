# `make test` runs every tests/**/test_*.c from the project's root. ONLY=text keeps those whose path holds the text.

ALL_TEST_SOURCES := $(sort $(shell find tests -name 'test_*.c'))
TEST_SOURCES := $(foreach test,$(ALL_TEST_SOURCES),$(if $(findstring $(or $(ONLY),tests),$(test)),$(test)))
TEST_SUPPORT := $(BUILD)/test-support.a
TEST_RUNS := $(TEST_SOURCES:%.c=run/%)

.PHONY: test check $(TEST_RUNS)
test: dependencies
	@$(MAKE) --no-print-directory -j$(JOBS) --output-sync=target --keep-going check

check: $(TEST_RUNS)

$(TEST_RUNS): run/%: $(BUILD)/% $(PROGRAM)
	@echo "TEST $*"
	@PLUMBLINE=$(abspath $(PROGRAM)) $< 2>&1

$(TEST_SUPPORT): $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/support/*.c))
	@rm -f $@
	@$(AR) qcsT $@ $^

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(TEST_SUPPORT) $(CORE)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(LIBRARIES) -lcmocka
