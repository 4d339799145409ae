# `make fuzz` runs libFuzzer with ASan and UBSan on each group of parsers. FUZZ=... names some of the groups.

FUZZ ?= fds yaml records tables results geometry
FUZZ_SECONDS ?= 600
FUZZ_BUILD := build/fuzz
FUZZ_RUNS := $(FUZZ:%=fuzz/%)

.PHONY: fuzz fuzzer $(FUZZ_RUNS)
fuzz: $(FUZZ_RUNS)

$(FUZZ_RUNS): fuzz/%: fuzzer $(PROGRAM)
	@PLUMBLINE=$(PROGRAM) tests/fuzz/run $(FUZZ_BUILD) $* $(FUZZ_SECONDS)

fuzzer: dependencies
	@tools/install-packages clang libclang-rt-14-dev
	@$(MAKE) --no-print-directory BUILD=$(FUZZ_BUILD) CC=clang SANITIZE=1 CFLAGS='-O1 -g1 -fsanitize=fuzzer-no-link' \
	    FOLDERS='compare convert results findings model base' $(FUZZ_BUILD)/fuzzer

$(BUILD)/fuzzer: $(BUILD)/obj/tests/fuzz/fuzzer.o $(BUILD)/obj/tests/support/parsers.o $(CORE)
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES)
