# "make routes ROUTES=file" builds a timer for the routes in that file, with the kernels that they
# name, whether or not the catalog has them. docs/kernels.md describes the file.
routes_KERNELS := $(if $(ROUTES),$(sort $(shell grep -oE '(rows|columns|transpose)_[a-z0-9_]+' '$(ROUTES)')))

.PHONY: routes
routes: $(BUILD)/tcfft-routes ## A timer for the kernels that the file ROUTES names

ifeq ($(routes_KERNELS),)
$(BUILD)/tcfft-routes: FORCE
	@echo 'Set ROUTES to a file that names some kernels: see docs/kernels.md.' >&2; exit 1
else
$(BUILD)/tcfft-routes: $(CHECKING_OBJECTS) $(call cuda_library,$(call cuda_kernels,routes)) \
		$(call objects,bench/kernels/routes.c)
	$(call say,LINK,$@)
	$(Q)$(LINK) $^ $(BENCH_LIBRARIES) $(CUFFT) -o $@
endif
