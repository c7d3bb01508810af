# The benchmark, the accuracy table and the chart.
# For any program that times GPU work: bench/timing.h, bench/buffers.h and examples/support/.
BENCH_TIMING_OBJECTS := $(call objects,bench/timing.c bench/buffers.cu bench/spectra.cu \
	$(addprefix examples/support/,fail.c stopwatch.c processor_cuda.c))
BENCH_OBJECTS := $(sort $(BENCH_TIMING_OBJECTS) \
	$(call objects,$(wildcard bench/*.c) bench/reference.cu examples/support/describe.c))
# nvcc's launch code needs the C++ runtime.
BENCH_LIBRARIES := $(CUDA_RUNTIME) -lstdc++ -lm
BESIDE_THE_LIBRARY := -Wl,-rpath,'$$ORIGIN'

$(BUILD)/obj/bench/%.o: OBJECT_FLAGS = $(CUDA_INCLUDES)

$(call objects,bench/buffers.cu bench/spectra.cu bench/reference.cu bench/jobs/glue.cu): \
		$(BUILD)/obj/%.o: %.cu %.h bench/elementwise.cuh bench/precision.h $(ARCHS_STAMP)
	$(call say,NVCC,$<)
	@mkdir -p $(@D)
	$(Q)$(NVCC_COMPILE) -std=c++17 -O2 -I. $(call gencode,$(TARGETS)) \
		-Xcompiler -fPIC -c $< -o $@

.PHONY: bench
bench: $(BUILD)/tcfft-bench

$(BUILD)/tcfft-bench: $(BENCH_OBJECTS) $(BUILD)/libtcfft.so
	$(call say,LINK,$@)
	$(Q)$(LINK) $^ $(BESIDE_THE_LIBRARY) $(BENCH_LIBRARIES) $(CUFFT) -o $@

ACCURACY_OBJECTS := $(call objects,bench/accuracy/main.c bench/accuracy/exact.c bench/shapes.c \
	bench/ours.c examples/support/fail.c)
ACCURACY_LIBRARIES = $(call static_or_shared,libfftw3_threads.a,-lfftw3_threads) $(FFTW_LIBS)

EMU_WITHOUT_GPU := $(if $(and $(NVCC),$(PRESENT_ARCHS)),,-emu)

.PHONY: accuracy
accuracy: $(BUILD)/tcfft-accuracy$(EMU_WITHOUT_GPU)
	$(Q)$< $(if $(MAX_POINTS),--max-points '$(MAX_POINTS)')

$(BUILD)/tcfft-accuracy: $(ACCURACY_OBJECTS) $(call objects,bench/accuracy/rival_cufft.c \
		bench/peers.c examples/support/processor_cuda.c) $(BUILD)/libtcfft.so
	$(call say,LINK,$@)
	$(Q)$(LINK) $^ $(BESIDE_THE_LIBRARY) $(ACCURACY_LIBRARIES) $(CUDA_RUNTIME) $(CUFFT) -o $@

$(BUILD)/tcfft-accuracy-emu: $(ACCURACY_OBJECTS) $(call objects,bench/accuracy/rival_none.c \
		examples/support/processor_emu.c) $(BUILD)/libtcfft_emu.so
	$(call say,LINK,$@)
	$(Q)$(LINK) $^ $(BESIDE_THE_LIBRARY) $(ACCURACY_LIBRARIES) -o $@

NOISE_OBJECTS := $(call objects,bench/accuracy/noise.c bench/jobs/float64.c \
	examples/jobs/signals.c examples/support/fail.c)

$(BUILD)/tcfft-noise: $(NOISE_OBJECTS) $(call objects,examples/support/processor_cuda.c) \
		$(BUILD)/libtcfft.so
	$(call say,LINK,$@)
	$(Q)$(LINK) $^ $(BESIDE_THE_LIBRARY) $(FFTW_LIBS) $(CUDA_RUNTIME) -o $@

$(BUILD)/tcfft-noise-emu: $(NOISE_OBJECTS) $(call objects,examples/support/processor_emu.c) \
		$(BUILD)/libtcfft_emu.so
	$(call say,LINK,$@)
	$(Q)$(LINK) $^ $(BESIDE_THE_LIBRARY) $(FFTW_LIBS) -o $@

include bench/jobs/jobs.mk

CHART_CSV ?= docs/performance.csv
CHART ?= docs/performance.svg
CHART_VENV := $(BUILD)/chart-venv

.PHONY: chart
chart: $(CHART_VENV)/installed
	$(call say,CHART,$(CHART))
	$(Q)$(CHART_VENV)/bin/python bench/chart.py '$(CHART_CSV)' '$(CHART)'

.PHONY: accuracy-chart
accuracy-chart: $(BUILD)/tcfft-noise$(EMU_WITHOUT_GPU) $(CHART_VENV)/installed
	$(call say,CHART,docs/accuracy.svg)
	$(Q)$< > $(BUILD)/noise.csv
	$(Q)$(CHART_VENV)/bin/python bench/accuracy/noise_chart.py $(BUILD)/noise.csv docs/accuracy.svg

$(CHART_VENV)/installed: bench/requirements.txt
	$(call say,VENV,$(@D))
	$(Q)python3 -m venv $(@D)
	$(Q)$(@D)/bin/pip install --quiet --disable-pip-version-check -r $<
	@touch $@

-include bench/streaming/streaming.mk
-include bench/kernels/kernels.mk
-include bench/sparse/sparse.mk
