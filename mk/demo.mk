# `make demo` installs what is missing, builds, and migrates legacy-models/.

DEMO := $(BUILD)/demo

.PHONY: demo
demo: dependencies
	@$(MAKE) --no-print-directory --silent -j$(JOBS) all
	$(PROGRAM) migrate legacy-models -o $(DEMO)
	@echo "Open $(abspath $(DEMO))/index.html in a browser."
