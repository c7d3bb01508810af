# libtcsparse's tests. "make test-sparse" and "make test-sparse-gpu" run them alone.
SPARSE_EMU := $(BUILD)/tests/sparse-emu
SPARSE_GPU := $(BUILD)/tests/sparse-gpu
EMU_TESTS += $(SPARSE_EMU)
GPU_TESTS += $(SPARSE_GPU)

SPARSE_TEST_OBJECTS := $(SAMPLE_OBJECTS) $(call objects,examples/sparse/scan.c \
	examples/support/fail.c $(filter-out %/emulated.c %/streams.c,$(wildcard tests/sparse/*.c)))
$(BUILD)/obj/tests/sparse/%.o: OBJECT_FLAGS = $(CUDA_INCLUDES)

$(SPARSE_EMU): $(SPARSE_TEST_OBJECTS) $(SPARSE_EMU_OBJECTS) \
		$(call objects,tests/sparse/emulated.c tests/support/backend/emu.c)
	$(call link_test)

$(SPARSE_GPU): $(SPARSE_TEST_OBJECTS) $(PUBLIC_GPU_KERNELS) $(BUILD)/libtcsparse.so \
		$(call objects,tests/sparse/streams.c tests/support/backend/cuda.c)
	$(call link_test,$(FIND_LIBRARY) $(CUDA_RUNTIME))

.PHONY: test-sparse test-sparse-gpu test-sparse-exports test-sparse-linkage test-sparse-conv3d \
	sanitize-sparse-gpu
ifeq ($(filter deps,$(MAKECMDGOALS)),)
test: $(if $(SANITIZE),,test-sparse-exports)
test-linkage: test-sparse-linkage
test-gpu: test-sparse-conv3d
endif

test-sparse: $(SPARSE_EMU) test-sparse-exports ## The sparse tests on the emulator
	@$<

test-sparse-gpu: ## The sparse tests on the GPU
test-sparse-gpu: require-gpu $(SPARSE_GPU) test-sparse-linkage test-sparse-conv3d
	@$(SPARSE_GPU)

test-sparse-exports: $(BUILD)/libtcsparse_emu.so
test-sparse-linkage: $(BUILD)/libtcsparse.so $(BUILD)/libtcsparse.a
test-sparse-exports test-sparse-linkage:
	@CC='$(CC)' CXX='$(CXX)' tests/sparse/check-exports $^

test-sparse-conv3d: $(BUILD)/libtcsparse.so require-gpu
	@python3 -B tests/sparse/against_conv3d.py $<

sanitize-sparse-gpu: ## The sparse parts of sanitize-gpu
	@$(MAKE) --no-print-directory sanitize-gpu PART='memcheck-sparse racecheck-sparse'
