# `make install` and `make uninstall` work below PREFIX, and below DESTDIR if it is set. `make deb` builds a Debian
# package into build/. `make install-test` tries all three, and the README's commands, in a fresh Debian 12.

PREFIX ?= /usr/local
ROOT = $(DESTDIR)$(PREFIX)
MANUAL := $(BUILD)/packaging/plumbline.1
COMPLETION := $(BUILD)/packaging/plumbline.bash
OWN_FILES = bin/plumbline bin/plumbline-freedyn share/man/man1/plumbline.1 share/bash-completion/completions/plumbline \
             $(LIBRARY_FILES)
OWN_FOLDERS := share/plumbline share/doc/plumbline

.PHONY: install uninstall deb install-test
all: $(MANUAL) $(COMPLETION)

$(BUILD)/packaging/manual $(BUILD)/packaging/completion: $(BUILD)/packaging/%: $(BUILD)/obj/packaging/%.o $(CORE)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(LIBRARIES)

$(MANUAL): $(BUILD)/packaging/manual
	@$< >$@

$(COMPLETION): $(BUILD)/packaging/completion
	@$< >$@

install: all
	@packaging/install '$(BUILD)' '$(ROOT)' '$(PREFIX)' $(LIBRARY_FILES)
	@echo 'Installed below $(ROOT).'

uninstall:
	rm -f $(foreach file,$(OWN_FILES),'$(ROOT)/$(file)')
	rm -rf $(foreach folder,$(OWN_FOLDERS),'$(ROOT)/$(folder)')

deb: dependencies
	@tools/install-packages dpkg-dev
	@$(MAKE) --no-print-directory --silent -j$(JOBS) all
	@packaging/deb '$(BUILD)' '$(VERSION)' $(LIBRARY_FILES)

install-test:
	@tests/install/run
