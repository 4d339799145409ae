# `make dependencies` installs those of Debian's packages that are missing.

JOBS ?= $(shell nproc)
PACKAGES := gcc libc6-dev libyaml-dev libsuitesparse-dev libgsl-dev libjson-c-dev libxml2-dev libmd-dev \
            libcmocka-dev pkg-config gnuplot-nox

.PHONY: dependencies
dependencies:
	@tools/install-packages $(PACKAGES)
