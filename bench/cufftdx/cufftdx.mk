# The fused cuFFTDx baseline, for one architecture. The benchmark loads it if it has been built.
# MATHDX is the folder that holds include/cufftdx.hpp: by default, that of Python's nvidia-mathdx.
ifeq ($(origin MATHDX),undefined)
MATHDX := $(shell python3 -c 'import nvidia.mathdx as m; print(*m.__path__)' 2>/dev/null)
endif
FUSED_ARCH := $(lastword $(patsubst %a,%,$(filter-out ptx%,$(ARCHS))))
CAN_FUSE := $(and $(NVCC),$(FUSED_ARCH),$(wildcard $(MATHDX)/include/cufftdx.hpp))
FUSED_OBJECTS := $(call objects,$(wildcard bench/cufftdx/*.cu))

.PHONY: bench-cufftdx
bench-cufftdx: $(BUILD)/libtcfft_cufftdx.so ## The benchmark's cuFFTDx baseline; needs nvidia-mathdx

ifeq ($(CAN_FUSE),)
$(BUILD)/libtcfft_cufftdx.so: FORCE
	@echo 'This needs nvcc, a number in ARCHS, and nvidia-mathdx: pip install it, or set MATHDX.' >&2
	@exit 1
else
bench bench-jobs: $(BUILD)/libtcfft_cufftdx.so

$(FUSED_OBJECTS): private TARGETS = $(FUSED_ARCH)
$(FUSED_OBJECTS): CU_FLAGS = -isystem $(MATHDX)/include -DFUSED_ARCH=$(FUSED_ARCH) \
	-DCUFFTDX_DISABLE_CUTLASS_DEPENDENCY

$(BUILD)/libtcfft_cufftdx.so: $(FUSED_OBJECTS)
	$(call say,LINK,$@)
	$(Q)$(LINK) -shared -Wl,--no-undefined,--exclude-libs,ALL $^ $(BENCH_LIBRARIES) -o $@
endif
