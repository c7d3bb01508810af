# The four jobs: $(BUILD)/examples/NAME for the GPU, and NAME-emu for the emulator.
JOB_EXAMPLES := $(addprefix $(BUILD)/examples/,spectrometer stft convolution radar)

.PHONY: examples-emu
examples: $(JOB_EXAMPLES)
examples-emu: $(JOB_EXAMPLES:%=%-emu) ## The four job examples, for the emulator

both_back_ends = $(foreach name,$(1),$(BUILD)/examples/$(name) $(BUILD)/examples/$(name)-emu)
$(call both_back_ends,spectrometer): \
	$(call objects,$(addprefix examples/demo/,source.c format.c synthesis.c recording.c wav.c sigmf.c))
$(call both_back_ends,stft convolution radar): $(call objects,examples/jobs/signals.c)
$(call both_back_ends,stft convolution): $(call objects,examples/jobs/audio.c)
$(call both_back_ends,stft convolution): AUDIO_LIBRARY := -lsndfile

# What a program needs from examples/support to run on a back end, "cuda" or "emu".
processor_objects = $(call objects,$(addprefix examples/support/,fail.c processor_$(1).c graph_$(1).c))

define link_job_example
$(call say,LINK,$@)
@mkdir -p $(@D)
$(Q)$(LINK) $(filter %.o,$^) $(filter %.so,$^) -Wl,-rpath,'$$ORIGIN/..' $(AUDIO_LIBRARY) $(1) -lm -o $@
endef

$(JOB_EXAMPLES): $(BUILD)/examples/%: $(BUILD)/obj/examples/jobs/%.o \
		$(call processor_objects,cuda) $(BUILD)/libtcfft.so
	$(call link_job_example,$(CUDA_RUNTIME))

$(JOB_EXAMPLES:%=%-emu): $(BUILD)/examples/%-emu: $(BUILD)/obj/examples/jobs/%.o \
		$(call processor_objects,emu) $(BUILD)/libtcfft_emu.so
	$(call link_job_example,)
