# `make coverage` runs the cmocka tests, and prints for each folder the share of its lines that they reach.

COVERAGE := build/coverage

.PHONY: coverage
# gcov writes its counts in `exit`, which worker processes otherwise skip.
coverage: dependencies
	@mkdir -p $(COVERAGE) && find $(COVERAGE) -name '*.gcda' -delete
	-@$(MAKE) --silent -j$(JOBS) --keep-going check BUILD=$(COVERAGE) CFLAGS='-O1 --coverage' CPPFLAGS=-D_exit=exit \
	    >$(COVERAGE)/tests.log 2>&1
	@tools/coverage $(COVERAGE)/obj $(FOLDERS)
