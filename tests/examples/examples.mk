JOB_OBJECTS := $(REFERENCE_OBJECTS) \
	$(call objects,tests/examples/jobs.c examples/jobs/signals.c examples/support/fail.c)

EMU_TESTS += $(BUILD)/tests/jobs-emu $(BUILD)/tests/examples
GPU_TESTS += $(BUILD)/tests/jobs-gpu

EMULATED_JOBS := $(JOB_OBJECTS) \
	$(call objects,examples/support/processor_emu.c examples/support/graph_emu.c) \
	$(BUILD)/libtcfft_emu.so

$(BUILD)/tests/jobs-emu: $(call objects,tests/examples/test_jobs.c) $(EMULATED_JOBS)
	$(call link_test,$(FIND_LIBRARY) $(FFTW_LIBS))

$(BUILD)/tests/jobs-gpu: $(call objects,tests/examples/test_jobs.c \
		examples/support/processor_cuda.c examples/support/graph_cuda.c) $(JOB_OBJECTS) \
		$(BUILD)/libtcfft.so
	$(call link_test,$(FIND_LIBRARY) $(FFTW_LIBS) $(CUDA_RUNTIME))

$(call objects,tests/examples/test_programs.c): OBJECT_FLAGS = -DEXAMPLES='"$(BUILD)/examples/"'

$(BUILD)/tests/examples: $(call objects,tests/examples/test_programs.c tests/demo/run.c \
		examples/jobs/audio.c) $(EMULATED_JOBS) | examples-emu
	$(call link_test,$(FIND_LIBRARY) $(FFTW_LIBS) -lsndfile)
