# libtcsparse and libtcsparse_emu, and the generator of their product and gradient kernels.
# codegen/sparse/tile.h explains the names. A tile's place in this list is its number in the API.
SPARSE_TILES ?= any_128x32x16_w4x1_s3 any_64x64x64_w2x2_s2 any_128x128x64_w2x2_s2 \
	tile_128x16x16_w4x1_s3 tile_128x32x32_w4x1_s3 tile_128x64x32_w4x1_s3 tile_64x64x64_w2x2_s3 \
	tile_64x64x128_w2x2_s2 tile_64x128x64_w1x4_s3 tile_128x128x64_w2x2_s3 \
	tile_64x32x32_w4x1_s5 tile_128x32x64_w4x1_s3 tile_32x32x128_w2x2_s3 tile_32x64x128_w2x2_s3
SPARSE_GRADIENT_TILES ?= gradient_32x32x128_s3 gradient_32x64x64_s4 gradient_64x32x64_s4 \
	gradient_64x64x64_s3 gradient_64x128x64_s3 gradient_128x64x64_s3 gradient_128x128x64_s3
SPARSE_GENERATED := $(foreach tile,$(SPARSE_TILES) $(SPARSE_TILES:%=%_t) $(SPARSE_GRADIENT_TILES), \
	$(tile) $(tile)_bf16)

SPARSE_GENERATOR := $(BUILD)/tcsparse-generate
SPARSE_GEN := $(BUILD)/sparse

$(SPARSE_GENERATOR): $(call objects,$(wildcard codegen/sparse/*.c) codegen/common/writer.c)
	$(call say,LINK,$@)
	$(Q)$(LINK) $^ -o $@

$(SPARSE_GENERATED:%=$(SPARSE_GEN)/%.c): $(SPARSE_GEN)/%.c: $(SPARSE_GENERATOR)
	@mkdir -p $(@D)
	$(Q)$(SPARSE_GENERATOR) kernel $@ $*

$(SPARSE_GEN)/registry.c: $(SPARSE_GENERATOR) FORCE
	@mkdir -p $(@D)
	@$(SPARSE_GENERATOR) registry $@.new $(SPARSE_TILES) $(SPARSE_GRADIENT_TILES) && \
		$(call replace_if_changed,$@)

SPARSE_KERNELS := $(basename $(wildcard src/sparse/kernels/*.c)) $(SPARSE_GENERATED:%=$(SPARSE_GEN)/%)

$(call objects,src/runtime/sort/cuda.c): OBJECT_FLAGS = $(CUDA_INCLUDES)
$(call objects,src/runtime/sort/cuda.c): | $(ARCHS_STAMP)

# The namespace keeps these kernels apart from those of a program that uses CUB itself.
$(call objects,src/runtime/sort/runtime.cu): CU_FLAGS = -DTHRUST_CUB_WRAPPED_NAMESPACE=tc_sorting \
	-DCCCL_DISABLE_NVTX -DNVTX_DISABLE -Xfatbin -compress-all \
	-Xcompiler -fvisibility=hidden,-fno-gnu-unique

SPARSE_HOST_OBJECTS := $(BASE_OBJECTS) \
	$(call objects,$(wildcard src/sparse/*.c) $(SPARSE_GEN)/registry.c)
SPARSE_CUDA_OBJECTS := $(SPARSE_HOST_OBJECTS) $(CUDA_DEVICE_OBJECTS) \
	$(call objects,src/runtime/sort/cuda.c src/runtime/sort/runtime.cu) \
	$(SPARSE_KERNELS:%=$(BUILD)/cuda/%.o)
SPARSE_EMU_OBJECTS := $(SPARSE_HOST_OBJECTS) $(EMU_DEVICE_OBJECTS) \
	$(call objects,src/runtime/sort/emu.c) $(SPARSE_KERNELS:%=$(BUILD)/emu/%.o)

.PHONY: sparse sparse-emu
all: sparse
emu: sparse-emu
sparse: $(call shared,tcsparse) $(BUILD)/libtcsparse.a ## libtcsparse alone
sparse-emu: $(call shared,tcsparse_emu) ## libtcsparse_emu alone

# One object with its own copy of the CUDA runtime, in which every name but tcsparse* is local.
# The compiler links it, since ld -r would not look in the system's folders.
$(BUILD)/obj/tcsparse.o: $(SPARSE_CUDA_OBJECTS)
	$(Q)$(CC) -r -nostdlib -Wl,--force-group-allocation $^ $(addprefix -L,$(CUDA_LIBRARY_DIRS)) \
		-l:libcudart_static.a -o $@
	$(Q)objcopy --wildcard --keep-global-symbol='tcsparse*' $@

$(BUILD)/libtcsparse.a: $(BUILD)/obj/tcsparse.o
	$(call say,AR,$@)
	$(Q)rm -f $@ && $(AR) rcs $@ $<

$(call shared,tcsparse): $(BUILD)/obj/tcsparse.o
	$(call say,LINK,$@)
	$(Q)$(LINK) -shared -Wl,-soname,$(@F) $< -lstdc++ -ldl -lrt -o $@

$(call shared,tcsparse_emu): $(SPARSE_EMU_OBJECTS)
	$(call say,LINK,$@)
	$(Q)$(LINK) -shared -Wl,-soname,$(@F) $^ -lm -o $@
