# `make library` builds libplumbline into build/lib and build/include.

OBJCOPY ?= objcopy
LIBRARY_NEEDS := $(filter-out -ljson-c -lxml2,$(LIBRARIES))
LIBRARY_SONAME := libplumbline.so.$(firstword $(subst ., ,$(VERSION)))
LIBRARY_FILES := include/plumbline.h lib/pkgconfig/plumbline.pc lib/libplumbline.a lib/$(LIBRARY_SONAME) lib/libplumbline.so
LIBRARY := $(addprefix $(BUILD)/,$(LIBRARY_FILES))

.PHONY: library
all: library
library: $(LIBRARY)

# One object of all that the interface needs, in which only the interface's own names stay visible.
$(BUILD)/obj/libplumbline.o: $(BUILD)/obj/library/plumbline.o $(CORE)
	@$(LD) -r -o $@ $^
	@$(OBJCOPY) --wildcard --keep-global-symbol='plumbline_*' $@

$(BUILD)/lib/libplumbline.a: $(BUILD)/obj/libplumbline.o
	@mkdir -p $(@D)
	@$(AR) rcs $@ $<

$(BUILD)/lib/$(LIBRARY_SONAME): $(BUILD)/obj/libplumbline.o
	@mkdir -p $(@D)
	@$(LINK) -shared -Wl,-soname,$(LIBRARY_SONAME),-z,defs,-z,now,--exclude-libs,ALL -o $@ $< $(LIBRARY_NEEDS)

$(BUILD)/lib/libplumbline.so: $(BUILD)/lib/$(LIBRARY_SONAME)
	@ln -sf $(<F) $@

$(BUILD)/include/plumbline.h: library/plumbline.h
	@install -D -m 644 $< $@

$(BUILD)/lib/pkgconfig/plumbline.pc: library/plumbline.pc.in Makefile
	@mkdir -p $(@D)
	@sed 's/@VERSION@/$(VERSION)/; s/@LIBRARIES@/$(LIBRARY_NEEDS)/' $< >$@

# The example, built as a user builds it, against each of the two libraries.
LIBRARY_CONFIG := PKG_CONFIG_PATH=$(BUILD)/lib/pkgconfig pkg-config plumbline

$(BUILD)/examples/balance: examples/balance.c $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) $(WARNINGS) -o $@ $< $$($(LIBRARY_CONFIG) --cflags --libs) -Wl,-rpath,'$$ORIGIN/../lib'

$(BUILD)/examples/balance-static: examples/balance.c $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK) $(WARNINGS) -o $@ $< $(BUILD)/lib/libplumbline.a $$($(LIBRARY_CONFIG) --static --cflags --libs)

run/tests/library/test_library: $(BUILD)/examples/balance $(BUILD)/examples/balance-static
