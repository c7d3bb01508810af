# libtcstencil's tests. "make test-stencil" runs those on the emulator alone.
STENCIL_EMU := $(BUILD)/tests/stencil-emu
STENCIL_GPU := $(BUILD)/tests/stencil-gpu
EMU_TESTS += $(STENCIL_EMU)
GPU_TESTS += $(STENCIL_GPU)
STENCIL_TEST_OBJECTS := $(call objects,$(filter-out %/emu.c %/gpu.c,$(wildcard tests/stencil/*.c)))

$(call objects,tests/stencil/gpu.c): OBJECT_FLAGS = $(CUDA_INCLUDES)

$(STENCIL_EMU): $(STENCIL_TEST_OBJECTS) $(call objects,tests/stencil/emu.c) $(STENCIL_EMU_OBJECTS)
	$(call link_test,-lzfp)

$(STENCIL_GPU): $(STENCIL_TEST_OBJECTS) $(call objects,tests/stencil/gpu.c) $(BUILD)/libtcstencil.so
	$(call link_test,$(FIND_LIBRARY) $(CUDA_RUNTIME))

.PHONY: test-stencil test-stencil-interface test-stencil-linkage
ifeq ($(filter deps,$(MAKECMDGOALS)),)
test: test-stencil-interface
test-linkage: test-stencil-linkage
endif

test-stencil: $(STENCIL_EMU) test-stencil-interface ## The stencil tests on the emulator
	@$<

test-stencil-interface: $(BUILD)/libtcstencil_emu.so $(BUILD)/examples/wave-emu
	@$(CC) -x c -std=c99 -Wall -Wextra -pedantic-errors -Werror -fsyntax-only include/tcstencil.h
	@$(CXX) -x c++ -std=c++11 -Wall -Wextra -pedantic-errors -Werror -fsyntax-only include/tcstencil.h
	$(if $(SANITIZE),,@tests/interface/check-library $< libm)
	$(if $(SANITIZE),,@test "$$($(BUILD)/examples/wave-emu | grep -c @)" -ge 3)

test-stencil-linkage: $(BUILD)/libtcstencil.so $(BUILD)/libtcstencil.a
	@for library in $^; do tests/interface/check-library $$library || exit; done
