# libtcfft_mp and libtcfft_mp_emu, which are built wherever there is an MPI. MPICC= leaves them out.
MPICC ?= $(shell command -v mpicc)
MPI_FLAGS ?= $(if $(MPICC),$(shell $(MPICC) -show 2>/dev/null))
MPI_FLAGS := $(MPI_FLAGS)
MPI_INCLUDES := $(patsubst -I%,-isystem %,$(filter -I%,$(MPI_FLAGS)))
# Debian has an mpicc even without the headers.
WITH_MPI := $(if $(MPI_FLAGS),$(shell $(CC) $(MPI_INCLUDES) -include mpi.h -E -x c /dev/null \
	>/dev/null 2>&1 && echo yes))
MPI_LIBRARIES := $(filter -L% -l% -Wl%,$(MPI_FLAGS))
MPIRUN_HERE := examples/mp/mpirun-here

MP_KERNELS := $(basename $(wildcard src/mp/kernels/*.c))
MP_HOST_OBJECTS := $(call objects,$(filter-out src/mp/kernels/%,$(wildcard src/mp/*.c src/mp/*/*.c)))
MP_CUDA_OBJECTS := $(MP_HOST_OBJECTS) $(BASE_OBJECTS) $(CUDA_DEVICE_OBJECTS) \
	$(MP_KERNELS:%=$(BUILD)/cuda/%.o)
MP_EMU_OBJECTS := $(MP_HOST_OBJECTS) $(BASE_OBJECTS) $(EMU_DEVICE_OBJECTS) \
	$(MP_KERNELS:%=$(BUILD)/emu/%.o)

# Rewritten only when the MPI changes, since each has its own ABI.
MPI_STAMP := $(BUILD)/mpi
$(MPI_STAMP): FORCE
	@test -n '$(WITH_MPI)' || { echo 'No mpicc with its mpi.h was found. On Debian or Ubuntu:' \
		'apt install libopenmpi-dev openmpi-bin' >&2; exit 1; }
	@mkdir -p $(@D)
	@echo '$(MPI_FLAGS)' | cmp -s - $@ || echo '$(MPI_FLAGS)' > $@

$(MP_KERNELS:%=$(BUILD)/cuda/%.fatbin): KERNEL_FLAGS = -Iinclude
$(MP_HOST_OBJECTS): $(MPI_STAMP)
$(MP_HOST_OBJECTS): OBJECT_FLAGS = $(MPI_INCLUDES)

.PHONY: mp mp-emu
all: $(if $(WITH_MPI),mp)
emu: $(if $(WITH_MPI),mp-emu)
mp: $(call shared,tcfft_mp) $(BUILD)/libtcfft_mp.a ## libtcfft_mp, which needs MPI
mp-emu: $(call shared,tcfft_mp_emu) ## libtcfft_mp_emu

# Each finds the libtcfft of its own kind of name, beside itself.
define link_mp
$(call say,LINK,$@)
$(Q)$(LINK) -shared -Wl,-soname,$(@F) -Wl,--enable-new-dtags,-rpath,'$$ORIGIN' $^ \
	$(MPI_LIBRARIES) -ldl -lm -o $@
endef

$(call shared,tcfft_mp): $(BUILD)/libtcfft_mp.%: $(MP_CUDA_OBJECTS) $(BUILD)/libtcfft.%
	$(link_mp)

$(call shared,tcfft_mp_emu): $(BUILD)/libtcfft_mp_emu.%: $(MP_EMU_OBJECTS) $(BUILD)/libtcfft_emu.%
	$(link_mp)

$(BUILD)/libtcfft_mp.a: $(MP_CUDA_OBJECTS)
	$(archive_api)
