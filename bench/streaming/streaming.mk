# The benchmark of streamed FFTs and of stencils.
bench: $(BUILD)/tcfft-bench-streaming

$(BUILD)/tcfft-bench-streaming: $(call objects,$(wildcard bench/streaming/*.c)) \
		$(BENCH_OBJECTS) $(BUILD)/libtcstencil.so $(BUILD)/libtcfft.so
	$(call say,LINK,$@)
	$(Q)$(LINK) $^ $(BESIDE_THE_LIBRARY) $(BENCH_LIBRARIES) $(CUFFT) -o $@
