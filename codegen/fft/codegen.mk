# The generator, and the kernels and registries that it writes into $(BUILD)/gen.
GENERATOR := $(BUILD)/tcfft-generate
GENERATOR_PARTS := $(call objects,$(filter-out %/main.c,\
	$(shell find codegen/common codegen/fft -name '*.c' | sort)))
SHARED_WITH_PLANNER := $(call objects,src/fft/kernels/smooth/tile/radices.c src/fft/kernels/smooth/tile/layout.c src/fft/problem/lengths.c \
	src/fft/kernels/single/radices.c)
GEN := $(BUILD)/gen

$(GENERATOR): $(GENERATOR_PARTS) $(call objects,codegen/fft/main.c) $(SHARED_WITH_PLANNER)
	$(call say,LINK,$@)
	$(Q)$(LINK) $^ -lm -o $@

$(GEN)/catalog.mk: $(GENERATOR)
	@mkdir -p $(@D)
	$(Q)$(GENERATOR) catalog $@

CATALOG :=
ifneq ($(filter-out clean deps dist help lint uninstall,$(or $(MAKECMDGOALS),all)),)
include $(GEN)/catalog.mk
endif
# SIZES names more lengths to give kernels of their own.
CATALOG += $(filter-out $(CATALOG),$(sort $(SIZES:%=smooth_%)))

# A set of kernels is "all", one kernel's name, or NAME where the variable NAME_KERNELS lists them.
all_KERNELS = $(CATALOG)
kernel_names = $(or $($(1)_KERNELS),$(1))
kernel_objects = $(patsubst %,$(BUILD)/$(2)/$(GEN)/%.o,$(call kernel_names,$(1))) \
	$(BUILD)/registry/$(1).o
emu_kernels = $(if $(and $(KERNELS_FROM),$(filter all,$(1))),$(borrowed_kernels),\
	$(call kernel_objects,$(1),emu))
# Kernels reach memory only through the emulator, so a sanitizer sees their accesses even if they
# come uninstrumented from the build folder KERNELS_FROM.
borrowed_kernels = $(CATALOG:%=$(KERNELS_FROM)/emu/$(KERNELS_FROM)/gen/%.o) $(BUILD)/registry/all.o
cuda_kernels = $(call kernel_objects,$(1),cuda)

$(foreach name,$(CATALOG),$(if $(findstring _cluster,$(name)),\
	$(BUILD)/cuda/$(GEN)/$(name).o)): KERNEL_ARCHS = $(CLUSTER_TARGETS)

# The FP32 kernels switch over their radices at every step.
$(BUILD)/cuda/$(GEN)/single_%.fatbin: KERNEL_FLAGS = --jump-table-density 30
# These two have every option, and spill in the rarest.
$(BUILD)/cuda/$(GEN)/single_general.fatbin $(BUILD)/cuda/$(GEN)/single_primes.fatbin: SPILL_ALLOWANCE = 320
# Two polarisations of so many channels fill the registers, and five sums a thread are spilled.
$(BUILD)/cuda/$(GEN)/channels_dual_8192.fatbin: SPILL_ALLOWANCE = 128
# A change to the generator recompiles only the kernels whose source it changes.
replace_if_changed = { cmp -s $(1).new $(1) && rm $(1).new || mv $(1).new $(1); }

$(GEN)/%.stamp: $(GENERATOR)
	$(Q)$(GENERATOR) kernel $* $(GEN)/$*.c.new $(GEN)/$*.entry.new
	@$(call replace_if_changed,$(GEN)/$*.c) && $(call replace_if_changed,$(GEN)/$*.entry) && touch $@

$(GEN)/%.c: $(GEN)/%.stamp
	@:
$(GEN)/%.entry: $(GEN)/%.stamp
	@:

$(BUILD)/registry/%.c: $(GENERATOR) FORCE
	@mkdir -p $(@D)
	@$(GENERATOR) registry $@.new $(call kernel_names,$*) && $(call replace_if_changed,$@)

.SECONDEXPANSION:
entries = $(patsubst %,$(GEN)/%.entry,$(call kernel_names,$(1)))
# The compiler's list of dependencies must not go on naming kernels that have left the set.
$(BUILD)/registry/%.o: $(BUILD)/registry/%.c $$(call entries,$$*)
	$(call say,CC,$<)
	$(Q)$(COMPILE) -I$(GEN) -c $< -o $@
	@sed -i -E 's/[^ ]*\.entry:?//g' $(@:.o=.d)
