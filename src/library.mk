# libtcfft and libtcfft_emu: the same host code and kernel source over two device back ends.
BASE_OBJECTS := $(call objects,$(wildcard src/runtime/*.c))
CUDA_DEVICE_OBJECTS := $(call objects,$(wildcard src/runtime/cuda/*.c))
EMU_DEVICE_OBJECTS := $(call objects,$(wildcard src/runtime/emulator/*.c))
PIPELINE_OBJECTS := $(call objects,$(wildcard src/runtime/pipeline/*.c))

# A file named fft_*.c is a kernel that is not generated. The rest is host code.
FFT_SOURCES := $(shell find src/fft -name '*.c' | sort)
WRITTEN_KERNELS := $(shell find src/fft -name 'fft_*.c' | sort)
FFT_OBJECTS := $(PIPELINE_OBJECTS) $(call objects,$(filter-out $(WRITTEN_KERNELS),$(FFT_SOURCES)))
written_kernels = $(WRITTEN_KERNELS:%.c=$(BUILD)/$(1)/%.o)

$(CUDA_DEVICE_OBJECTS): $(ARCHS_STAMP)
$(CUDA_DEVICE_OBJECTS): OBJECT_FLAGS = $(CUDA_INCLUDES)

# A library's objects, given its kernels' (see codegen.mk).
cuda_library = $(BASE_OBJECTS) $(FFT_OBJECTS) $(CUDA_DEVICE_OBJECTS) $(call written_kernels,cuda) $(1)
emu_library = $(BASE_OBJECTS) $(FFT_OBJECTS) $(EMU_DEVICE_OBJECTS) $(call written_kernels,emu) $(1)
CUDA_LIBRARY_OBJECTS := $(call cuda_library,$(call cuda_kernels,all))
EMU_LIBRARY_OBJECTS := $(call emu_library,$(call emu_kernels,all))

.PHONY: all emu
all: ## The three GPU libraries, shared and static, for ARCHS (the default target)
all: $(call shared,tcfft) $(BUILD)/libtcfft.a
emu: $(call shared,tcfft_emu) ## The same libraries on the CPU emulator; needs no CUDA

$(call shared,tcfft): $(CUDA_LIBRARY_OBJECTS)
	$(call say,LINK,$@)
	$(Q)$(LINK) -shared -gz -Wl,-soname,$(@F) $^ -ldl -o $@

$(call shared,tcfft_emu): $(EMU_LIBRARY_OBJECTS)
	$(call say,LINK,$@)
	$(Q)$(LINK) -shared -Wl,-soname,$(@F) $^ -lm -o $@

# One object with its inner names made local, so that the archive too exports only the API.
define archive_api
$(call say,AR,$@)
$(Q)$(LD) -r $^ -o $(BUILD)/obj/$(@F:lib%.a=%.o)
$(Q)objcopy --localize-hidden $(BUILD)/obj/$(@F:lib%.a=%.o)
$(Q)rm -f $@ && $(AR) rcs $@ $(BUILD)/obj/$(@F:lib%.a=%.o)
endef

$(BUILD)/libtcfft.a: $(CUDA_LIBRARY_OBJECTS)
	$(archive_api)
