# These programs link the library's objects, and the linker passes some of their calls to the tests.
wrap = $(addprefix -Wl$(comma)--wrap=,malloc calloc realloc posix_memalign free mmap munmap $(1))
EMU_FAULTS = $(call wrap,$(addprefix tc_device_,open check_current check_pointer load allocate launch zero) \
	$(addprefix tc_setup_,begin upload end))
ROBUSTNESS_OBJECTS := $(SAMPLE_OBJECTS) $(call objects,tests/support/suites.c \
	$(addprefix tests/robustness/,main.c faults.c failures.c fuzz.c fuzz_values.c overlaps.c))
EMU_TESTS += $(BUILD)/tests/robustness-emu \
	$(if $(NVCC),$(BUILD)/tests/robustness-cuda $(BUILD)/tests/kernel-cache)

$(BUILD)/tests/robustness-emu: $(ROBUSTNESS_OBJECTS) $(call objects,tests/robustness/device_emu.c) \
		$(EMU_LIBRARY_OBJECTS)
	$(call link_test,$(EMU_FAULTS))

STAND_IN_DRIVER := $(call objects,tests/robustness/device_cuda.c)
KERNEL_CACHE_TESTS := $(call objects,tests/robustness/kernel_cache.c)
$(STAND_IN_DRIVER) $(KERNEL_CACHE_TESTS): OBJECT_FLAGS = $(CUDA_INCLUDES)

# No kernel runs here, so the emulator's, which are built already, stand in for the GPU's.
$(BUILD)/tests/robustness-cuda: $(ROBUSTNESS_OBJECTS) $(CUDA_DEVICE_OBJECTS) $(STAND_IN_DRIVER) \
		$(filter-out $(addprefix %/runtime/emulator/,device.o streams.o setup.o trail.o),$(EMU_LIBRARY_OBJECTS))
	$(call link_test,-ldl $(call wrap,tc_driver_start tc_device_free_idle))

$(BUILD)/tests/kernel-cache: $(KERNEL_CACHE_TESTS) $(STAND_IN_DRIVER) $(BASE_OBJECTS) \
		$(CUDA_DEVICE_OBJECTS) $(call objects,tests/robustness/faults.c)
	$(call link_test,-ldl $(call wrap,tc_driver_start tc_device_free_idle))

# ThreadSanitizer watches the host code. Kernels, and the fibers that run them, stay as they are.
RACE_WATCHED := $(BASE_OBJECTS) $(FFT_OBJECTS) \
	$(call objects,tests/api/threads.c $(addprefix src/runtime/emulator/,device.c control.c launch.c))

$(BUILD)/tsan/%.o: %.c
	$(call say,TSAN,$<)
	@mkdir -p $(@D)
	$(Q)$(COMPILE) -fsanitize=thread -c $< -o $@

$(BUILD)/tests/public-tsan: $(RACE_WATCHED:$(BUILD)/obj/%=$(BUILD)/tsan/%) \
		$(filter-out $(RACE_WATCHED),$(PUBLIC_OBJECTS) $(EMU_LIBRARY_OBJECTS)) \
		$(PUBLIC_EMU_OBJECTS)
	$(call link_test,-fsanitize=thread $(PUBLIC_EMU_WRAPS) $(FFTW_LIBS))

# Under some Linux settings ThreadSanitizer starts only if addresses are not random.
.PHONY: test-threads
test-threads: $(BUILD)/tests/public-tsan ## The tests of threads, under ThreadSanitizer
	@fixed="setarch $$(uname -m) -R"; $$fixed true 2>/dev/null || fixed=; \
		CK_RUN_CASE=threads TSAN_OPTIONS=halt_on_error=1 $$fixed $< api
