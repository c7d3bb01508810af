# The benchmarks, and the manual's figures.
# For any program that times GPU work.
BENCH_TIMING_OBJECTS := $(call objects,$(wildcard bench/support/*.c bench/support/*.cu) \
	$(addprefix examples/support/,fail.c stopwatch.c processor_cuda.c))
# A problem's text, layout and model. On a GPU, the model's transforms are cuFFT's and not FFTW's.
PROBLEM_OBJECTS := $(call objects,bench/fft/problem.c bench/fft/model_check.c \
	examples/support/fail.c) $(filter-out %/dft.o,$(REFERENCE_OBJECTS))
CHECKING_OBJECTS := $(BENCH_TIMING_OBJECTS) $(PROBLEM_OBJECTS) \
	$(call objects,bench/fft/arrays.c $(wildcard bench/cufft/*.c bench/cufft/*.cu))
ROW_OBJECTS := $(PROBLEM_OBJECTS) $(call objects,examples/support/describe.c \
	$(addprefix bench/fft/,options.c lists.c sample.c targets.c ours.c rows.c report.c summary.c))
BENCH_OBJECTS := $(ROW_OBJECTS) $(CHECKING_OBJECTS) \
	$(call objects,bench/fft/measure_cuda.c bench/fft/planning.c bench/cufftdx/peer.c)
# nvcc's launch code needs the C++ runtime.
BENCH_LIBRARIES := $(CUDA_RUNTIME) -lstdc++ -lm
BESIDE_THE_LIBRARY := -Wl,-rpath,'$$ORIGIN'

$(BUILD)/obj/bench/%.o: OBJECT_FLAGS = $(CUDA_INCLUDES)

EMU_WITHOUT_GPU := $(if $(and $(NVCC),$(PRESENT_ARCHS)),,-emu)

.PHONY: bench bench-jobs accuracy
bench: $(BUILD)/tcfft-bench ## build/tcfft-bench, which times any call beside cuFFT and a copy
bench-jobs: $(BUILD)/tcfft-jobs ## build/tcfft-jobs: the benchmark, with the jobs as its list
accuracy: $(BUILD)/tcfft-accuracy$(EMU_WITHOUT_GPU) ## The error at each size, up to MAX_POINTS
	$(Q)$< $(if $(MAX_POINTS),--max-points '$(MAX_POINTS)')

$(addprefix $(BUILD)/tcfft-,bench jobs accuracy): $(BUILD)/tcfft-%: \
		$(BUILD)/obj/bench/fft/%_main.o $(BENCH_OBJECTS) $(BUILD)/libtcfft.so
	$(call say,LINK,$@)
	$(Q)$(LINK) $^ $(BESIDE_THE_LIBRARY) $(BENCH_LIBRARIES) $(CUFFT) -o $@

# For installing: these ask for the numbered library, and look for it as LIBDIR lies from BINDIR.
$(PROGRAMS:%=$(BUILD)/bin/tcfft-%): $(BUILD)/bin/tcfft-%: $(BUILD)/obj/bench/fft/%_main.o \
		$(BENCH_OBJECTS) $(BUILD)/libtcfft.so.$(ABI) $(BUILD)/bin/rpath
	$(call say,LINK,$@)
	$(Q)$(LINK) $(filter-out %/rpath,$^) -Xlinker -rpath -Xlinker "$$(cat $(@D)/rpath)" \
		$(BENCH_LIBRARIES) $(CUFFT) -o $@

$(BUILD)/bin/rpath: export TC_BINDIR = $(BINDIR)
$(BUILD)/bin/rpath: export TC_LIBDIR = $(LIBDIR)
$(BUILD)/bin/rpath: FORCE
	@mkdir -p $(@D)
	@echo "\$$ORIGIN/$$(realpath -ms --relative-to="$$TC_BINDIR" -- "$$TC_LIBDIR")" > $@.new && \
		$(call replace_if_changed,$@)

$(BUILD)/tcfft-accuracy-emu: $(call objects,bench/fft/accuracy_main.c bench/fft/measure_emu.c) \
	$(ROW_OBJECTS)
NOISE_OBJECTS := $(call objects,bench/noise.c examples/jobs/signals.c examples/support/fail.c)
$(BUILD)/tcfft-noise-emu: $(NOISE_OBJECTS)
$(BUILD)/tcfft-accuracy-emu $(BUILD)/tcfft-noise-emu: $(REFERENCE_OBJECTS) \
		$(call objects,examples/support/processor_emu.c) $(BUILD)/libtcfft_emu.so
	$(call say,LINK,$@)
	$(Q)$(LINK) $(filter %.o,$^) $(filter %.so,$^) $(BESIDE_THE_LIBRARY) $(FFTW_LIBS) -o $@

$(BUILD)/tcfft-noise: $(NOISE_OBJECTS) $(REFERENCE_OBJECTS) \
		$(call objects,examples/support/processor_cuda.c) $(BUILD)/libtcfft.so
	$(call say,LINK,$@)
	$(Q)$(LINK) $^ $(BESIDE_THE_LIBRARY) $(FFTW_LIBS) $(CUDA_RUNTIME) -o $@

CHART_CSV ?= bench/results/all.csv
CHART ?= docs/performance.svg
CHART_VENV := $(BUILD)/chart-venv
DRAW := $(Q)$(CHART_VENV)/bin/python -B

.PHONY: figures chart accuracy-chart
figures: chart ## Redraws the manual's tables and charts from bench/results/
	$(DRAW) bench/docs/tables.py
	$(DRAW) bench/docs/chart.py --speed-ups bench/results/ordinary.csv docs/ordinary.svg

chart: $(CHART_VENV)/installed ## Draws CHART from CHART_CSV
	$(call say,CHART,$(CHART))
	$(DRAW) bench/docs/chart.py '$(CHART_CSV)' '$(CHART)'

accuracy-chart: ## Measures the noise floor and the spurs, and draws them
accuracy-chart: $(BUILD)/tcfft-noise$(EMU_WITHOUT_GPU) $(CHART_VENV)/installed
	$(call say,CHART,docs/accuracy.svg)
	$(Q)$< > $(BUILD)/noise.csv
	$(DRAW) bench/docs/noise_chart.py $(BUILD)/noise.csv docs/accuracy.svg

$(CHART_VENV)/installed: bench/docs/requirements.txt
	$(call say,VENV,$(@D))
	$(Q)python3 -m venv $(@D)
	$(Q)$(@D)/bin/pip install --quiet --disable-pip-version-check -r $<
	@touch $@

-include bench/cufftdx/cufftdx.mk
-include bench/streaming/streaming.mk
-include bench/kernels/kernels.mk
-include bench/mp/mp.mk
-include bench/sparse/sparse.mk
-include bench/tones/tones.mk
