# The tests. A folder's own .mk file appends its programs to EMU_TESTS or GPU_TESTS.
# Check and FFTW are linked statically, so that the programs run on a GPU host that lacks them.
static_or_shared = $(if $(filter /%,$(shell $(CC) -print-file-name=$(1))),-l:$(1),$(2))
CHECK_LIBS := -Wl,--wrap=_tcase_add_test $(call static_or_shared,libcheck_pic.a,-lcheck) \
	$(call static_or_shared,libsubunit.a,) -lm -lrt
FFTW_LIBS := $(call static_or_shared,libfftw3.a,-lfftw3) -lm
include tests/reference/reference.mk
EMU_TESTS :=
GPU_TESTS :=

# $(call link_test,LIBRARIES) is the recipe of a program that uses Check.
define link_test
$(call say,LINK,$@)
@mkdir -p $(@D)
$(Q)$(LINK) $(filter %.o %.a %.so,$^) $(CHECK_LIBS) $(1) -o $@
endef

# The suites that go through the public API: one source, and one program for each library.
PUBLIC_EMU := $(BUILD)/tests/public-emu
PUBLIC_GPU := $(BUILD)/tests/public-gpu
PUBLIC_OBJECTS := $(REFERENCE_OBJECTS) \
	$(call objects,$(wildcard tests/support/*.c tests/api/*.c tests/transform/*.c))
PUBLIC_GPU_OBJECTS := $(call objects,$(wildcard tests/support/backend/cuda*.c tests/gpu/*.c))
PUBLIC_EMU_OBJECTS := $(call objects,$(wildcard tests/support/backend/emu*.c tests/emulated/*.c))
PUBLIC_EMU_WRAPS := -Wl,--wrap=fft_submit
PUBLIC_GPU_KERNELS := $(call objects,tests/gpu/kernels.cu)
# A RUNPATH, which unlike an RPATH lets LD_LIBRARY_PATH choose the PTX-only library.
FIND_LIBRARY := -Wl,--enable-new-dtags,-rpath,'$$ORIGIN/..'

$(PUBLIC_GPU_OBJECTS): OBJECT_FLAGS = $(CUDA_INCLUDES)
$(PUBLIC_GPU_OBJECTS): | $(ARCHS_STAMP)
$(PUBLIC_GPU_KERNELS): CU_FLAGS = $(NO_CXX_RUNTIME)

# It links the library's objects, to reach the emulator's controls.
$(PUBLIC_EMU): $(PUBLIC_OBJECTS) $(PUBLIC_EMU_OBJECTS) $(EMU_LIBRARY_OBJECTS)
	$(call link_test,$(PUBLIC_EMU_WRAPS) $(FFTW_LIBS))

$(PUBLIC_GPU): $(PUBLIC_OBJECTS) $(PUBLIC_GPU_OBJECTS) $(PUBLIC_GPU_KERNELS) $(BUILD)/libtcfft.so
	$(call link_test,$(FIND_LIBRARY) $(FFTW_LIBS) $(CUDA_RUNTIME) $(CUFFT))

NO_GPU_TESTS := $(BUILD)/tests/no-gpu-so $(BUILD)/tests/no-gpu-a
$(NO_GPU_TESTS): $(BUILD)/tests/no-gpu-%: $(call objects,tests/interface/no_gpu.c) \
		$(BUILD)/libtcfft.%
	$(call link_test,$(FIND_LIBRARY) -ldl)

include $(wildcard tests/*/*.mk)

$(PUBLIC_EMU) $(PUBLIC_GPU) $(NO_GPU_TESTS) $(EMU_TESTS) $(GPU_TESTS) \
	$(addprefix $(BUILD)/tests/,internal-emu internal-gpu own-size public-tsan) $(CHECK_PROGRAMS): \
	$(call objects,tests/runner/shard.c examples/support/stopwatch.c)

TEST_GOALS := test check test-linkage gpu-tests ptx-library test-gpu sanitize-gpu lint
.PHONY: deps after-deps require-gpu $(TEST_GOALS)

deps: ## Installs what the tests need
	@CC='$(CC)' CXX='$(CXX)' tests/scripts/install-deps $(if $(filter lint,$(MAKECMDGOALS)),lint)

require-gpu:
	@test -n '$(PRESENT_ARCHS)' || { echo 'nvidia-smi shows no GPU of compute capability 8.0 or' \
		'later. "make test" runs the same suites on the emulator.' >&2; exit 1; }

ifneq ($(filter deps,$(MAKECMDGOALS)),)
# Goals run side by side, and this make has already looked for the libraries: start another.
after-deps: deps
	@$(MAKE) --no-print-directory $(filter $(TEST_GOALS),$(MAKECMDGOALS))
$(TEST_GOALS): after-deps
	@:
else
test: ## Every suite on the emulator; SKIP and ONLY are patterns for their commands
test: $(BUILD)/libtcfft_emu.so $(PUBLIC_EMU) $(BUILD)/tests/internal-emu $(EMU_TESTS)
	$(if $(SANITIZE),,@CC='$(CC)' CXX='$(CXX)' tests/interface/check-header)
	$(if $(SANITIZE),,@tests/interface/check-library $(BUILD)/libtcfft_emu.so libm)
	@{ $(BUILD)/tests/internal-emu --jobs; $(PUBLIC_EMU) --jobs; printf '%s\n' $(EMU_TESTS); } | \
		grep -Ev '$(or $(SKIP),^$$)' | grep -E '$(ONLY)' | tests/scripts/run-jobs
	$(if $(ONLY),,$(if $(WITH_MPI),$(run_mp_tests),@echo 'There is no MPI, so libtcfft_mp was not tested.'))

check: $(CHECK_PROGRAM) ## One SUITE on a few KERNELS, for a quick look after an edit
	@tests/scripts/run-check $< $(CHECK_ARGUMENT)

# The GPU library as a program meets it on a machine without a GPU.
test-linkage: $(NO_GPU_TESTS) ## Checks what the GPU libraries export and need
	@tests/interface/check-library $(BUILD)/libtcfft.so
	@tests/interface/check-library $(BUILD)/libtcfft.a
	@printf '%s\n' $(NO_GPU_TESTS) | tests/scripts/run-jobs

gpu-tests: ## Builds the GPU test programs, which tests/scripts/run-gpu runs
gpu-tests: $(PUBLIC_GPU) $(BUILD)/tests/internal-gpu $(GPU_TESTS)
	@printf '%s\n' $(GPU_TESTS:$(BUILD)/%=%) > $(BUILD)/tests/gpu-programs

# The code of older GPUs, and that of later ones, on the GPU that is present.
PTX_TARGETS := ptx80 $(if $(filter 8%,$(PRESENT_ARCHS)),,ptx90)
ptx-library: ## libtcfft as PTX alone, for test-gpu
	+@$(foreach target,$(PTX_TARGETS),$(MAKE) --no-print-directory BUILD=$(BUILD)/$(target) \
		ARCHS=$(target) $(BUILD)/$(target)/libtcfft.so &&) :

test-gpu: require-gpu ## Every suite on the GPU
	@$(MAKE) --no-print-directory gpu-tests ptx-library test-linkage
	@tests/scripts/run-gpu $(BUILD) suites ranks $(PTX_TARGETS)

sanitize-gpu: require-gpu ## The kernels under compute-sanitizer; PART chooses, from tests/scripts/run-gpu
	@$(MAKE) --no-print-directory gpu-tests
	@PATH="$$PATH:$(CUDA_ROOT)/bin" tests/scripts/run-gpu $(BUILD) $(or $(PART),memcheck racecheck)

lint: ## Checks the format, and runs the linters
	@tests/scripts/lint -std=c11 $(PROJECT_CPPFLAGS) $(CUDA_INCLUDES) $(MPI_INCLUDES)
endif
