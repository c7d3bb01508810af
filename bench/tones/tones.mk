.PHONY: tones
tones: $(BUILD)/tcfft-tones ## The worst spurs and errors of a million tones of each rank, on a GPU
	$(Q)$<

$(BUILD)/tcfft-tones: $(call objects,$(wildcard bench/tones/*.c bench/tones/*.cu) \
		tests/reference/random.c tests/reference/shape.c \
		$(addprefix examples/support/,fail.c processor_cuda.c)) $(BUILD)/libtcfft.so
	$(call say,LINK,$@)
	$(Q)$(LINK) $^ $(BESIDE_THE_LIBRARY) $(BENCH_LIBRARIES) -o $@
