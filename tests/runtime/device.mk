# Tests of the device layer alone: nothing here knows of FFTs.
DEVICE_EMU := $(BUILD)/tests/device-emu
DEVICE_GPU := $(BUILD)/tests/device-gpu
EMU_TESTS += $(DEVICE_EMU)
GPU_TESTS += $(DEVICE_GPU)

device_kernels = $(patsubst %,$(BUILD)/$(1)/tests/runtime/kernels/%.o,$(2))
DEVICE_TRIALS := $(call objects,tests/runtime/trials.c)
DEVICE_COMMON := $(BASE_OBJECTS) $(DEVICE_TRIALS)
DEVICE_GPU_OBJECTS := $(call objects,$(wildcard tests/runtime/gpu/*.c))

$(BUILD)/cuda/tests/runtime/kernels/exchange.%: KERNEL_ARCHS = $(CLUSTER_TARGETS)
$(DEVICE_GPU_OBJECTS): OBJECT_FLAGS = $(CUDA_INCLUDES)
$(DEVICE_GPU_OBJECTS): | $(ARCHS_STAMP)

$(DEVICE_EMU): $(DEVICE_COMMON) $(call objects,$(wildcard tests/runtime/emulator/*.c)) \
		$(EMU_DEVICE_OBJECTS) $(call device_kernels,emu,exercise exchange)
	$(call link_test)

# The emulator and the trials as one object whose only global name is emulate_trial, so that one
# program can hold both back ends.
$(BUILD)/obj/tests/runtime/emulated.o: $(DEVICE_TRIALS) $(EMU_DEVICE_OBJECTS) \
		$(call device_kernels,emu,exercise exchange)
	$(Q)$(LD) -r $^ -o $@
	$(Q)objcopy --redefine-sym run_trial=emulate_trial --keep-global-symbol emulate_trial $@

$(DEVICE_GPU): $(DEVICE_COMMON) $(DEVICE_GPU_OBJECTS) $(BUILD)/obj/tests/runtime/emulated.o \
		$(CUDA_DEVICE_OBJECTS) $(call device_kernels,cuda,exercise exchange)
	$(call link_test,$(CUDA_RUNTIME))
