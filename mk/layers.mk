# `make check-layers` checks that each source folder includes only those after it in FOLDERS.

.PHONY: check-layers
check-layers:
	@tools/check-layers $(FOLDERS)
