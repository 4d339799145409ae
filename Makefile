# `make` builds build/plumbline. The other targets are in mk/, one file for each job.
# STRICT=1 turns warnings into errors; SANITIZE=1 builds with ASan and UBSan, into build/sanitize.

VERSION := 0.1.0
# From the top: each folder may include only those after it.
FOLDERS := cli library batch reports verify solver compare references convert results findings model base

BUILD ?= $(if $(SANITIZE),build/sanitize,build)
CFLAGS ?= $(if $(SANITIZE),-O1 -g1,-O2 -g1)
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes \
            -Wcast-qual -Wundef -Wvla -Wno-missing-field-initializers -Wno-psabi $(if $(STRICT),-Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
# No contraction: results must not depend on whether the processor has a fused multiply-add.
LANGUAGE := -std=c11 -ffp-contract=off -fno-math-errno -D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE \
            -DPLUMBLINE_VERSION='"$(VERSION)"' -iquote . -I library -isystem /usr/include/suitesparse -isystem /usr/include/libxml2
# GSL stands before UMFPACK, or it would get the system's BLAS, whose results may depend on the processor.
LIBRARIES := -lyaml -lklu -lgsl -lgslcblas -lumfpack -ljson-c -lxml2 -lmd -lm
# The same objects make the shared library.
CODE := -fPIC -fno-semantic-interposition
COMPILE = $(CC) $(LANGUAGE) $(CODE) $(WARNINGS) $(SANITIZERS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) $(SANITIZERS) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed

SOURCES := $(sort $(shell find $(wildcard $(FOLDERS)) -name '*.c'))
OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out cli/main.c,$(SOURCES)))
PROGRAM := $(BUILD)/plumbline
CORE := $(BUILD)/core.a

.PHONY: all clean
.DELETE_ON_ERROR:
.SECONDARY:
all: $(PROGRAM)

include $(sort $(wildcard mk/*.mk))

$(PROGRAM): $(BUILD)/obj/cli/main.o $(CORE)
	$(LINK) -o $@ $^ $(LIBRARIES)

$(CORE): $(OBJECTS)
	@rm -f $@
	@$(AR) qcsT $@ $^

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(COMPILE) -c -o $@ $<

clean:
	rm -rf build

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
