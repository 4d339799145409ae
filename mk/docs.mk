# `make docs-test` runs the commands and models that the README and docs/ show, in a scratch copy, and follows their links.

.PHONY: docs-test
docs-test: all
	@tools/install-packages python3
	@$(RUN_UNITTEST) tests.docs.test_links tests.docs.test_commands tests.docs.test_models
