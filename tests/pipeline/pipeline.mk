# The pipeline alone, and its two users with calls that fail (see tests/robustness/).
EMU_TESTS += $(BUILD)/tests/pipeline-emu $(BUILD)/tests/pipeline-failures

$(BUILD)/tests/pipeline-emu: $(call objects,tests/pipeline/pipeline.c) $(BASE_OBJECTS) \
		$(PIPELINE_OBJECTS) $(EMU_DEVICE_OBJECTS)
	$(call link_test)

$(BUILD)/tests/pipeline-failures: $(EMU_LIBRARY_OBJECTS) $(STENCIL_EMU_OBJECTS) \
		$(call objects,tests/pipeline/failures.c $(addprefix tests/robustness/,faults.c device_emu.c))
	$(call link_test,$(EMU_FAULTS))
