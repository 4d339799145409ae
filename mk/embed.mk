# Compiles data files into the program; see base/embedded.h. A set is one line: its name in C, and its files.

EMBED_report_assets := reports/assets/*
EMBED_reference_files := references/*.yaml
EMBED_reference_data := references/data/*

EMBEDDED_SETS := $(patsubst EMBED_%,%,$(filter EMBED_%,$(.VARIABLES)))
EMBEDDED_SOURCES := $(sort $(EMBEDDED_SETS:%=$(BUILD)/embedded/%.c))
OBJECTS += $(EMBEDDED_SOURCES:%.c=$(BUILD)/obj/%.o)

# Written afresh each time, so that a removed file is noticed too, but replaced only if it differs.
.PHONY: embedded-files
$(EMBEDDED_SOURCES): $(BUILD)/embedded/%.c: embedded-files
	@mkdir -p $(@D)
	@tools/embed $* $(sort $(wildcard $(EMBED_$*))) >$@.$$$$ && \
	    if cmp -s $@.$$$$ $@; then rm $@.$$$$; else mv $@.$$$$ $@; fi
