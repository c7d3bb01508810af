# tcFFT. "make help" lists the targets; each folder's .mk file holds its own rules.
BUILD ?= build
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:
.SECONDARY:

ifeq ($(MAKELEVEL)$(filter -j%,$(MAKEFLAGS)),0)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN)
endif

include src/cache.mk
include src/toolchain.mk
include src/runtime/kernels.mk
include codegen/fft/codegen.mk
include src/library.mk
include src/stencil/stencil.mk
include src/sparse/sparse.mk
include src/mp/mp.mk
include release/release.mk
-include tests/tests.mk
-include bench/bench.mk
-include examples/examples.mk

.PHONY: help clean
help: ## This list
	@sed -n 's/^\([a-z][a-z0-9-]*\):.* ## */\1:/p' $(filter-out $(BUILD)/%,$(MAKEFILE_LIST)) | \
		awk -F: '{ printf "  %-20s %s\n", $$1, substr($$0, length($$1) + 2) }'

clean: ## Removes the build folder
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
