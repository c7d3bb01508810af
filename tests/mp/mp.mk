# libtcfft_mp's tests. "make test-mp" runs those on the emulator alone.
MP_EMU := $(BUILD)/tests/mp-emu
MP_GPU := $(BUILD)/tests/mp-gpu
MP_TEST_OBJECTS := $(call objects,$(filter-out %/emu.c %/gpu.c,$(wildcard tests/mp/*.c)))
# tests/mp/resources.c counts these, and makes them fail.
MP_WRAPS := $(addprefix -Wl$(comma)--wrap=,malloc calloc realloc free tcfftCreate tcfftDestroy \
	tcfftMakePlan tcfftExecWithOptions tc_device_allocate tc_device_free tc_pinned_allocate \
	tc_pinned_free tc_stream_create_urgent tc_stream_destroy tc_event_create tc_event_destroy)
MP_SHARED_OBJECTS := $(MP_TEST_OBJECTS) $(REFERENCE_OBJECTS) \
	$(call objects,tests/runner/shard.c examples/support/stopwatch.c)

$(call objects,$(wildcard tests/mp/*.c)): $(MPI_STAMP)
$(call objects,$(wildcard tests/mp/*.c)): OBJECT_FLAGS = $(MPI_INCLUDES) $(CUDA_INCLUDES)

$(MP_EMU): $(MP_SHARED_OBJECTS) $(call objects,tests/mp/emu.c tests/support/backend/emu.c) \
		$(MP_EMU_OBJECTS) $(BUILD)/libtcfft_emu.so
	$(call link_test,$(MP_WRAPS) $(FIND_LIBRARY) $(FFTW_LIBS) $(MPI_LIBRARIES) -ldl)

$(MP_GPU): $(MP_SHARED_OBJECTS) $(call objects,tests/mp/gpu.c tests/support/backend/cuda.c) \
		$(MP_CUDA_OBJECTS) $(BUILD)/libtcfft.so
	$(call link_test,$(MP_WRAPS) $(FIND_LIBRARY) $(FFTW_LIBS) $(MPI_LIBRARIES) $(CUDA_RUNTIME))

# Open MPI leaks by itself, so the tests count the library's allocations instead. A hang is a fault.
MP_JOBS := $(foreach ranks,6 4 3 2 1,\
	'ASAN_OPTIONS=detect_leaks=0 timeout 1200 $(MPIRUN_HERE) -n $(ranks) $(MP_EMU) mpi')
# Ranks spin while they wait, so they run with nothing beside them.
run_mp_tests = @printf '%s\n' $(MP_JOBS) | TEST_JOBS=1 tests/scripts/run-jobs

.PHONY: test-mp test-mp-interface test-mp-linkage
ifeq ($(WITH_MPI)$(filter deps,$(MAKECMDGOALS)),yes)
test: $(MP_EMU) test-mp-interface
test-linkage: test-mp-linkage
gpu-tests: $(MP_GPU)
endif

test-mp: $(MP_EMU) test-mp-interface ## libtcfft_mp's tests on the emulator
	$(run_mp_tests)

MP_MAY_NEED := libm|libtcfft|libtcfft_emu|libmpi[a-z]*
test-mp-interface: $(BUILD)/libtcfft_mp_emu.so $(BUILD)/examples/poisson-emu
	@$(CC) -x c -std=c99 -Wall -Wextra -pedantic-errors -Werror -fsyntax-only $(MPI_INCLUDES) \
		include/tcfft_mp.h
	@$(CXX) -x c++ -std=c++11 -Wall -Wextra -pedantic-errors -Werror -fsyntax-only $(MPI_INCLUDES) \
		include/tcfft_mp.h
	$(if $(SANITIZE),,@tests/interface/check-library $< '$(MP_MAY_NEED)')
	$(if $(SANITIZE),,@$(MPIRUN_HERE) -n 4 $(BUILD)/examples/poisson-emu)

test-mp-linkage: $(BUILD)/libtcfft_mp.so $(BUILD)/libtcfft_mp.a
	@for library in $^; do tests/interface/check-library $$library '$(MP_MAY_NEED)' || exit; done
