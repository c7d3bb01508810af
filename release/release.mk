# Installing, and the source archive. docs/install.md describes both.
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
BINDIR ?= $(PREFIX)/bin
INCLUDEDIR ?= $(PREFIX)/include
VERSION := $(shell sed -n 's/^.define TCFFT_VER_[A-Z]* //p' include/tcfft.h | paste -sd.)

# Each has a header of its name, and an emulator's library of its name and _emu.
ALL_PRODUCTS := tcfft tcstencil tcsparse tcfft_mp
PRODUCTS := $(filter-out $(if $(WITH_MPI),,tcfft_mp),$(ALL_PRODUCTS))
WITH_CUDA := $(or $(filter cuda,$(TCFFT_BACKEND)),$(if $(TCFFT_BACKEND),,$(NVCC)))
EMU_FILES := $(PRODUCTS:%=$(BUILD)/lib%_emu.so.$(ABI))
SHARED_FILES := $(EMU_FILES) $(if $(WITH_CUDA),$(PRODUCTS:%=$(BUILD)/lib%.so.$(ABI)))
STATIC_FILES := $(if $(WITH_CUDA),$(PRODUCTS:%=$(BUILD)/lib%.a))
# These need cuFFT, which not every toolkit has, and bench/, which the Python package's source lacks.
PROGRAMS := bench accuracy
WITH_PROGRAMS := $(and $(WITH_CUDA),$(wildcard bench/bench.mk),\
	$(wildcard $(CUDA_ROOT)/include/cufftXt.h $(CUDA_ROOT)/targets/*/include/cufftXt.h))
PROGRAM_FILES := $(if $(WITH_PROGRAMS),$(PROGRAMS:%=$(BUILD)/bin/tcfft-%))

ifneq ($(filter-out cuda emulator,$(TCFFT_BACKEND)),)
$(error TCFFT_BACKEND is '$(TCFFT_BACKEND)', but must be cuda or emulator)
endif

.PHONY: libraries install install-runtime uninstall dist
libraries: $(SHARED_FILES) $(STATIC_FILES) $(PROGRAM_FILES) ## Builds what "make install" installs

# Through the environment, a path reaches the script whatever characters it holds.
install install-runtime uninstall: export TC_DESTDIR = $(DESTDIR)
install install-runtime uninstall: export TC_PREFIX = $(PREFIX)
install install-runtime uninstall: export TC_LIBDIR = $(LIBDIR)
install install-runtime uninstall: export TC_BINDIR = $(BINDIR)
install install-runtime uninstall: export TC_INCLUDEDIR = $(INCLUDEDIR)
place = $(Q)release/place $(VERSION) $(ABI)

install: libraries ## Installs under PREFIX
	$(place) install $(SHARED_FILES) $(STATIC_FILES) $(PROGRAM_FILES)

# One file for each shared library, and nothing else: what the Python package holds.
install-runtime: $(SHARED_FILES) ## Only the shared libraries, into LIBDIR
	$(place) runtime $^

uninstall: ## Removes an install from PREFIX
	$(place) uninstall $(foreach name,$(ALL_PRODUCTS),lib$(name)_emu.so lib$(name).so lib$(name).a) \
		$(PROGRAMS:%=tcfft-%)

DIST := tcfft-$(VERSION)
DIST_CONTENTS := .ci .clang-format .clang-tidy .gitignore MANIFEST.in Makefile $(wildcard *.md) \
	bench codegen docs examples include pyproject.toml python release setup.py src tests

dist: ## The source archive
	$(call say,TAR,$(BUILD)/$(DIST).tar.gz)
	@mkdir -p $(BUILD)
	$(Q)tar --create --gzip --file $(BUILD)/$(DIST).tar.gz --transform 's,^,$(DIST)/,S' \
		--sort=name --owner=0 --group=0 --numeric-owner --exclude=__pycache__ \
		--exclude='*.egg-info' --exclude='.*_cache' --exclude=python/tcfft/lib $(DIST_CONTENTS)

include release/wheel.mk
