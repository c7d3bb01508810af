# libtcsparse's benchmarks: maps beside a hash table, and layers and their gradients beside PyTorch.
bench: $(BUILD)/tcsparse-bench

$(BUILD)/tcsparse-bench: $(BENCH_TIMING_OBJECTS) $(SPARSE_CUDA_OBJECTS) \
		$(call objects,bench/sparse/maps.c bench/sparse/hash_table.cu examples/sparse/scan.c)
	$(call say,LINK,$@)
	$(Q)$(LINK) $^ $(BENCH_LIBRARIES) -o $@

.PHONY: bench-sparse
bench-sparse: export SCAN_FILE = $(SCAN)
bench-sparse: $(BUILD)/tcsparse-bench $(BUILD)/libtcsparse.so ## Times sparse maps and layers on the scan in FILE
	$(Q)$< "$$SCAN_FILE"
	$(Q)python3 -B bench/sparse/layers.py $(BUILD)/libtcsparse.so "$$SCAN_FILE"
	$(Q)python3 -B bench/sparse/backward.py $(BUILD)/libtcsparse.so "$$SCAN_FILE"
