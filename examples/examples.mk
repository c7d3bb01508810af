# The demo, the README's example, and the porting page's.
$(call objects,examples/minimal.c examples/support/processor_cuda.c \
	examples/support/graph_cuda.c): OBJECT_FLAGS = $(CUDA_INCLUDES)

.PHONY: examples
examples: ## The example programs, for the GPU
examples: $(addprefix $(BUILD)/examples/,minimal porting-tcfft porting-cufft)

$(BUILD)/examples/minimal: $(call objects,examples/minimal.c) $(BUILD)/libtcfft.so
	$(call say,LINK,$@)
	@mkdir -p $(@D)
	$(Q)$(LINK) $^ -Wl,-rpath,'$$ORIGIN/..' $(CUDA_RUNTIME) -o $@

$(BUILD)/obj/examples/porting-cufft.o: CU_FLAGS = $(NO_CXX_RUNTIME)
$(BUILD)/obj/examples/porting-tcfft.o: CU_FLAGS = $(NO_CXX_RUNTIME) -DUSE_TCFFT
$(patsubst %,$(BUILD)/obj/examples/porting-%.o,cufft tcfft): examples/porting.cu $(ARCHS_STAMP) \
		src/toolchain.mk
	$(compile_cu)

$(BUILD)/examples/porting-tcfft: $(BUILD)/obj/examples/porting-tcfft.o $(BUILD)/libtcfft.so
	$(call say,LINK,$@)
	@mkdir -p $(@D)
	$(Q)$(LINK) $^ -Wl,-rpath,'$$ORIGIN/..' $(CUDA_RUNTIME) -o $@

$(BUILD)/examples/porting-cufft: $(BUILD)/obj/examples/porting-cufft.o
	$(call say,LINK,$@)
	@mkdir -p $(@D)
	$(Q)$(LINK) $^ $(CUDA_RUNTIME) $(CUFFT) -o $@

include examples/jobs/jobs.mk

DEMO_BACKEND := $(if $(and $(NVCC),$(PRESENT_ARCHS)),cuda,emu)
DEMO_OBJECTS := $(call objects,$(wildcard examples/demo/*.c) \
	$(addprefix examples/support/,describe.c fail.c stopwatch.c))
# These serve every size and format, so the demo is built without the rest of the catalog.
demo_KERNELS := fused_to32 single_plain single_general single_primes

define demo_rule
$(BUILD)/examples/demo-$(1): $(DEMO_OBJECTS) $(call objects,examples/support/processor_$(1).c) \
		$(call $(1)_library,$(call $(1)_kernels,demo))
	$$(call say,LINK,$$@)
	@mkdir -p $$(@D)
	$$(Q)$$(LINK) $$^ $(if $(filter cuda,$(1)),$$(CUDA_RUNTIME)) -lm -o $$@
endef
$(foreach backend,cuda emu,$(eval $(call demo_rule,$(backend))))

DEMO_EXCUSE := $(if $(NVCC),No GPU of compute capability 8.0 or later,No CUDA toolkit) was found

# Through the environment, a path reaches the program whatever characters it holds.
.PHONY: demo
demo: export DEMO_FILE := $(value FILE)
demo: export DEMO_FORMAT := $(value FORMAT)
demo: export DEMO_RATE := $(value RATE)
# Cross toolchains and conda export SIZE as the name of the binutils program.
demo: export DEMO_SIZE := $(filter-out %size,$(value SIZE))
demo: ## The spectrum of a test signal, or of FILE (with FORMAT, SIZE and RATE)
demo: $(BUILD)/examples/demo-$(DEMO_BACKEND)
	$(if $(filter emu,$(DEMO_BACKEND)),@echo '$(DEMO_EXCUSE): using the emulator.')
	$(Q)$< $${DEMO_SIZE:+--size "$$DEMO_SIZE"} $${DEMO_RATE:+--rate "$$DEMO_RATE"} \
		$${DEMO_FORMAT:+--format "$$DEMO_FORMAT"} $${DEMO_FILE:+"$$DEMO_FILE"}

# The stencil example. "make wave" runs it, on the emulator where there is no GPU.
examples: $(BUILD)/examples/wave-cuda
$(BUILD)/examples/wave-cuda: $(BUILD)/libtcstencil.so
$(BUILD)/examples/wave-emu: $(BUILD)/libtcstencil_emu.so
$(addprefix $(BUILD)/examples/wave-,cuda emu): $(call objects,examples/wave.c)
	$(call say,LINK,$@)
	@mkdir -p $(@D)
	$(Q)$(LINK) $^ -Wl,-rpath,'$$ORIGIN/..' -lm -o $@

.PHONY: wave
wave: $(BUILD)/examples/wave-$(DEMO_BACKEND) ## Runs the stencil example
	$(Q)$<

-include examples/sparse/sparse.mk
-include examples/mp/mp.mk
