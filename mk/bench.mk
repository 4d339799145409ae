# `make bench` measures speed and memory against their targets, and installs the peers that the chosen rows need.
#   ONLY="chain car"   the rows whose names hold one of these words; docs/performance.md lists them
#   CAR=car_1.fds      freedyn2's car, which is not ours to ship; its rows are skipped without it
#   RENEW=1            puts the tables and the plot into docs/

BENCH := $(BUILD)/bench
MUJOCO_VERSION := 4.2.0
MUJOCO := $(BENCH)/mujoco-$(MUJOCO_VERSION)
ENGINE_MAIN := $(BUILD)/obj/bench/engines/main.o
# Debian builds Simbody without NDEBUG, which changes the layout of its classes.
PEER_LINK = $(CXX) -std=c++17 -O2 -Wall -iquote . -o $@ $< $(ENGINE_MAIN)

.PHONY: bench
bench: $(PROGRAM) $(BENCH)/meter
	@tools/install-packages python3
	@MAKE='$(MAKE)' python3 -B -m bench --build $(BUILD) $(if $(CAR),--car '$(CAR)') $(if $(RENEW),--renew) $(ONLY)

$(BENCH)/%: $(BUILD)/obj/bench/%.o $(CORE)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(LIBRARIES)

$(BENCH)/engines/plumbline: $(BUILD)/obj/bench/engines/plumbline.o $(BUILD)/obj/bench/engines/main.o $(CORE)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(LIBRARIES)

$(BENCH)/engines/simbody: bench/engines/simbody.cpp bench/engines/engine.h $(ENGINE_MAIN)
	@tools/install-packages g++ libsimbody-dev
	@mkdir -p $(@D)
	@$(PEER_LINK) -isystem /usr/include/simbody -lSimTKsimbody -lSimTKmath -lSimTKcommon

$(BENCH)/engines/mujoco: bench/engines/mujoco.cpp bench/engines/engine.h $(ENGINE_MAIN) $(MUJOCO)/package
	@tools/install-packages g++
	@mkdir -p $(@D)
	@$(PEER_LINK) -isystem $(MUJOCO)/package/include $(MUJOCO)/package/libmujoco.so.$(MUJOCO_VERSION) \
	    -Wl,-rpath,$(abspath $(MUJOCO))/package

$(MUJOCO)/package:
	@tools/install-packages python3-venv
	python3 -m venv $(MUJOCO)
	$(MUJOCO)/bin/pip install --quiet --disable-pip-version-check mujoco==$(MUJOCO_VERSION)
	@cd $(MUJOCO) && ln -s lib/python3*/site-packages/mujoco package
