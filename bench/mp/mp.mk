# The benchmark of one rank's share of a distributed transform.
bench: $(if $(WITH_MPI),$(BUILD)/tcfft-bench-mp)

$(call objects,bench/mp/share.c): $(MPI_STAMP)
$(call objects,bench/mp/share.c): OBJECT_FLAGS = $(CUDA_INCLUDES) $(MPI_INCLUDES)

$(BUILD)/tcfft-bench-mp: $(call objects,bench/mp/share.c) $(CHECKING_OBJECTS) $(MP_CUDA_OBJECTS) \
		$(BUILD)/libtcfft.so
	$(call say,LINK,$@)
	$(Q)$(LINK) $^ $(BESIDE_THE_LIBRARY) $(BENCH_LIBRARIES) $(CUFFT) $(MPI_LIBRARIES) -o $@
