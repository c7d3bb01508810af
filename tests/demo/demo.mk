# Runs the demo as a user would, on the emulator.
DEMO_TESTS := $(BUILD)/tests/demo $(BUILD)/tests/demo-formats
EMU_TESTS += $(DEMO_TESTS)

$(call objects,tests/demo/run.c): OBJECT_FLAGS = -DDEMO='"$(BUILD)/examples/demo-emu"'

$(BUILD)/tests/demo: $(call objects,tests/demo/test_demo.c)
$(BUILD)/tests/demo-formats: $(call objects,tests/demo/test_formats.c)
$(DEMO_TESTS): $(call objects,tests/demo/run.c tests/demo/peaks.c) $(BUILD)/examples/demo-emu
	$(call link_test)
