# The U-Net over a laser scan: "make unet FILE=scan.f32".
SCAN = $(or $(value FILE),$(or $(TCFFT_DATA),../shared/data)/room_scan.f32)
UNET_OBJECTS := $(call objects,$(wildcard examples/sparse/*.c) \
	$(addprefix examples/support/,fail.c stopwatch.c))

examples: $(BUILD)/examples/unet-cuda

$(BUILD)/examples/unet-cuda: $(UNET_OBJECTS) $(call objects,examples/support/processor_cuda.c) \
		$(BUILD)/libtcsparse.a
	$(call say,LINK,$@)
	@mkdir -p $(@D)
	$(Q)$(LINK) $^ $(CUDA_RUNTIME) -lstdc++ -lm -o $@

$(BUILD)/examples/unet-emu: $(UNET_OBJECTS) $(call objects,examples/support/processor_emu.c) \
		$(BUILD)/libtcsparse_emu.so
	$(call say,LINK,$@)
	@mkdir -p $(@D)
	$(Q)$(LINK) $^ -Wl,-rpath,'$$ORIGIN/..' -lm -o $@

.PHONY: unet
unet: export SCAN_FILE = $(SCAN)
unet: $(BUILD)/examples/unet-$(DEMO_BACKEND) ## Runs a sparse U-Net over the laser scan in FILE
	$(Q)$< "$$SCAN_FILE"
