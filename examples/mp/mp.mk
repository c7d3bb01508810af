# The example of libtcfft_mp. "make poisson" runs it, on the emulator where there is no GPU.
$(call objects,examples/mp/poisson.c): $(MPI_STAMP)
$(call objects,examples/mp/poisson.c): OBJECT_FLAGS = $(MPI_INCLUDES)

examples: $(if $(WITH_MPI),$(BUILD)/examples/poisson-cuda)
$(BUILD)/examples/poisson-cuda: $(BUILD)/libtcfft_mp.so
$(BUILD)/examples/poisson-emu: $(BUILD)/libtcfft_mp_emu.so
$(addprefix $(BUILD)/examples/poisson-,cuda emu): $(BUILD)/examples/poisson-%: \
		$(call objects,examples/mp/poisson.c examples/support/fail.c) \
		$(BUILD)/obj/examples/support/processor_%.o
	$(call say,LINK,$@)
	@mkdir -p $(@D)
	$(Q)$(LINK) $^ -Wl,-rpath,'$$ORIGIN/..' $(MPI_LIBRARIES) \
		$(if $(filter cuda,$*),$(CUDA_RUNTIME)) -lm -o $@

.PHONY: poisson
poisson: $(BUILD)/examples/poisson-$(DEMO_BACKEND) ## Runs the example of libtcfft_mp on 4 ranks
	$(Q)$(MPIRUN_HERE) -n 4 $<
