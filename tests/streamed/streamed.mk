# Streamed FFTs' tests. "make test-streamed" runs those on the emulator alone.
STREAMED_EMU := $(BUILD)/tests/streamed-emu
STREAMED_GPU := $(BUILD)/tests/streamed-gpu
EMU_TESTS += $(STREAMED_EMU)
GPU_TESTS += $(STREAMED_GPU)
STREAMED_TEST_OBJECTS := $(SAMPLE_OBJECTS) \
	$(call objects,$(filter-out %/emu.c %/gpu.c,$(wildcard tests/streamed/*.c)))

$(call objects,tests/streamed/gpu.c): OBJECT_FLAGS = $(CUDA_INCLUDES)

$(STREAMED_EMU): $(STREAMED_TEST_OBJECTS) $(call objects,tests/streamed/emu.c) $(EMU_LIBRARY_OBJECTS)
	$(call say,LINK,$@)
	@mkdir -p $(@D)
	$(Q)$(LINK) $^ $(CHECK_LIBS) -o $@

$(STREAMED_GPU): $(STREAMED_TEST_OBJECTS) $(call objects,tests/streamed/gpu.c) $(BUILD)/libtcfft.so
	$(call say,LINK,$@)
	@mkdir -p $(@D)
	$(Q)$(LINK) $^ $(FIND_LIBRARY) $(CHECK_LIBS) $(CUDA_RUNTIME) -o $@

.PHONY: test-streamed
test-streamed: $(STREAMED_EMU) ## The tests of streamed FFTs on the emulator
	@$<
