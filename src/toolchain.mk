# Compilers, flags, and the rules that compile any .c or .cu file of the project into $(BUILD)/obj.
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes
# WERROR=1 makes warnings errors; SANITIZE=address,undefined builds host code with sanitizers.
HOST_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all) -pthread
PROJECT_CPPFLAGS := -D_DEFAULT_SOURCE -Iinclude -Isrc -I.
COMPILE = $(CACHED_CC) -std=c11 $(PROJECT_CPPFLAGS) $(CPPFLAGS) $(CFLAGS) $(WARNINGS) \
	$(if $(WERROR),-Werror) $(HOST_FLAGS) -fPIC -fvisibility=hidden -MMD -MP
LINK = $(CC) $(CFLAGS) $(HOST_FLAGS) $(LDFLAGS)

# V=1 shows the commands.
Q := $(if $(V),,@)
say = $(if $(V),,@printf '  %-5s %s\n' '$(1)' '$(2)')

NVCC ?= $(firstword $(shell command -v nvcc) $(wildcard $(or $(CUDA_HOME),/usr/local/cuda)/bin/nvcc))
CUDA_ROOT := $(if $(NVCC),$(abspath $(dir $(realpath $(shell command -v $(NVCC))))..))
# Debian's toolkit lies in /usr, where the compiler looks by itself. PyPI's has lib for lib64.
cuda_folders = $(if $(filter-out /usr,$(CUDA_ROOT)),$(wildcard $(addprefix $(CUDA_ROOT)/,$(1))))
CUDA_INCLUDES := $(addprefix -isystem ,$(call cuda_folders,include targets/*/include))
CUDA_LIBRARY_DIRS := $(call cuda_folders,lib64 targets/*/lib lib)
# For tests, benchmarks and examples. The libraries themselves do not use the CUDA runtime.
CUDA_RUNTIME := $(addprefix -L,$(CUDA_LIBRARY_DIRS)) -lcudart_static -ldl -lrt
# PyPI's cuFFT has only its numbered name.
CUFFT := -l:$(notdir $(firstword $(wildcard $(CUDA_LIBRARY_DIRS:%=%/libcufft.so*)) libcufft.so)) \
	$(foreach folder,$(CUDA_LIBRARY_DIRS),-Wl,-rpath,$(folder))
NVCC_COMPILE = $(NVCC) $(if $(WERROR),-Werror all-warnings) $(NVCCFLAGS)
# It also lists the headers that the target depends on.
NVCC_TRACKED = $(NVCC_CACHE) $(NVCC_COMPILE) -MMD -MP -MF $(basename $@).d

# The compute capabilities of the GPUs present that the library can run on, such as "90".
PRESENT_ARCHS := $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | \
	awk '/^[0-9]+\.[0-9]/ && $$1 >= 8 { printf "%d\n", $$1 * 10 + 0.5 }' | sort -un)
ARCHS ?= $(or $(PRESENT_ARCHS),80 90 ptx)
# "ptx" is what the driver compiles for any other GPU. Only ptx90 has clusters, and ptx80 is needed
# only where no machine code for 8.0 serves the GPUs before 9.0.
TARGETS := $(patsubst ptx,$(if $(filter 80,$(ARCHS)),,ptx80) ptx90,$(ARCHS))
# The suffix lets a kernel tell its machine code for 9.0 from that PTX.
TARGETS := $(if $(filter ptx90,$(TARGETS)),$(patsubst 90,90a,$(TARGETS)),$(TARGETS))
CLUSTER_TARGETS := $(filter-out ptx8% 8%,$(TARGETS))
comma := ,
gencode = $(if $(filter ptx9%,$(1)),-DTC_PORTABLE_PTX) $(foreach target,$(1),-gencode \
	arch=compute_$(target:ptx%=%)$(comma)code=$(patsubst sm_ptx%,compute_%,sm_$(target)))

objects = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(1)))

# A shared library is linked twice, each time with its file's name as its soname. The numbered one
# is for installing, so a program linked in the build folder never picks up an installed release.
ABI := 0
shared = $(BUILD)/lib$(1).so $(BUILD)/lib$(1).so.$(ABI)

$(BUILD)/obj/%.o: %.c
	$(call say,CC,$<)
	@mkdir -p $(@D)
	$(Q)$(COMPILE) $(OBJECT_FLAGS) -c $< -o $@

# Rewritten only when the targets change, so that whatever holds GPU code can depend on it.
ARCHS_STAMP := $(BUILD)/archs
.PHONY: FORCE
$(ARCHS_STAMP): FORCE
	@src/runtime/cuda/check-toolkit '$(NVCC)' $(TARGETS)
	@mkdir -p $(@D)
	@echo '$(TARGETS)' | cmp -s - $@ || echo '$(TARGETS)' > $@

$(BUILD)/obj/%.o: %.cu $(ARCHS_STAMP) src/toolchain.mk
	$(compile_cu)

# Set CU_FLAGS on an object. With NO_CXX_RUNTIME there, a C program can link it as it is.
NO_CXX_RUNTIME := -Xcompiler -fno-exceptions,-fno-threadsafe-statics
define compile_cu
$(call say,NVCC,$<)
@mkdir -p $(@D)
$(Q)$(NVCC_TRACKED) -std=c++17 -O2 -I. -Iinclude -Isrc $(call gencode,$(TARGETS)) \
	-Xcompiler -fPIC $(CU_FLAGS) -c $< -o $@
endef
