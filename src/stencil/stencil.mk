# libtcstencil and libtcstencil_emu, with their own generator. "make stencil" and "make stencil-emu"
# build them alone.
STENCIL_GENERATOR := $(BUILD)/tcstencil-generate
STENCIL_GEN := $(BUILD)/stencil
STENCIL_KERNELS := $(foreach type,fp32 fp64,\
	$(addprefix $(STENCIL_GEN)/stencil_$(type)_,step1 step2 step3 step4 encode decode))

$(STENCIL_GENERATOR): $(call objects,$(wildcard codegen/stencil/*.c) codegen/common/writer.c)
	$(call say,LINK,$@)
	$(Q)$(LINK) $^ -o $@

$(addsuffix .c,$(STENCIL_KERNELS) $(STENCIL_GEN)/registry): $(STENCIL_GEN)/%.c: $(STENCIL_GENERATOR)
	@mkdir -p $(@D)
	$(Q)$(STENCIL_GENERATOR) $* $@

STENCIL_OBJECTS := $(BASE_OBJECTS) $(PIPELINE_OBJECTS) \
	$(call objects,$(wildcard src/stencil/*.c) $(STENCIL_GEN)/registry.c)
STENCIL_CUDA_OBJECTS := $(STENCIL_OBJECTS) $(CUDA_DEVICE_OBJECTS) $(STENCIL_KERNELS:%=$(BUILD)/cuda/%.o)
STENCIL_EMU_OBJECTS := $(STENCIL_OBJECTS) $(EMU_DEVICE_OBJECTS) $(STENCIL_KERNELS:%=$(BUILD)/emu/%.o)

.PHONY: stencil stencil-emu
all: stencil
emu: stencil-emu
stencil: $(call shared,tcstencil) $(BUILD)/libtcstencil.a ## libtcstencil alone
stencil-emu: $(call shared,tcstencil_emu) ## libtcstencil_emu alone

$(call shared,tcstencil): $(STENCIL_CUDA_OBJECTS)
	$(call say,LINK,$@)
	$(Q)$(LINK) -shared -Wl,-soname,$(@F) $^ -ldl -o $@

$(call shared,tcstencil_emu): $(STENCIL_EMU_OBJECTS)
	$(call say,LINK,$@)
	$(Q)$(LINK) -shared -Wl,-soname,$(@F) $^ -lm -o $@

$(BUILD)/libtcstencil.a: $(STENCIL_CUDA_OBJECTS)
	$(archive_api)
