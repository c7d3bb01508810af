# The benchmark's command line on the emulator, and its cuFFT baselines on a GPU.
EMU_TESTS += $(BUILD)/tests/bench-emu
GPU_TESTS += $(BUILD)/tests/bench-gpu

$(BUILD)/tests/bench-emu: $(BUILD)/tcfft-accuracy-emu
$(BUILD)/tests/bench-gpu: $(BUILD)/tcfft-bench
$(BUILD)/tests/bench-emu $(BUILD)/tests/bench-gpu: tests/bench/check
	@mkdir -p $(@D)
	$(Q)cp tests/bench/check $@
