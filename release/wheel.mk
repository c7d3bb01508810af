# The Python package's sdist and wheel, as PyPI takes them.
CUDA_MAJOR = $(shell $(NVCC) --version | sed -n 's/.*release \([0-9]*\).*/\1/p')
WHEEL_TOOLS := $(BUILD)/wheel-venv

.PHONY: wheel wheel-for-archs cuda-major
# The GPUs of this machine say nothing of those that the wheel will meet, nor does its MPI.
wheel: ## The Python sdist and a manylinux wheel, in dist/
	+@$(MAKE) --no-print-directory PRESENT_ARCHS= MPI_FLAGS= wheel-for-archs

wheel-for-archs: $(SHARED_FILES) $(WHEEL_TOOLS)/installed
	$(call say,WHEEL,dist)
	$(Q)PATH="$$(realpath $(WHEEL_TOOLS))/bin:$$PATH" release/make-wheel
	$(if $(WITH_CUDA),,@echo 'This wheel has the emulators alone. The GPU libraries need nvcc,' \
		'and TCFFT_BACKEND unset.')

$(WHEEL_TOOLS)/installed: release/requirements.txt
	$(call say,VENV,$(@D))
	$(Q)python3 -c 'import ensurepip' 2>/dev/null || tests/scripts/install-deps install
	$(Q)python3 -m venv --clear $(@D)
	$(Q)$(@D)/bin/pip install --quiet --disable-pip-version-check --no-compile -r $<
	@touch $@

# setup.py asks this for the metadata. Without the GPU libraries it prints nothing.
cuda-major:
	@echo $(if $(and $(WITH_CUDA),$(NVCC)),$(CUDA_MAJOR))

# So that the answer is true of the libraries, another major version compiles the GPU code again.
$(ARCHS_STAMP): $(BUILD)/cuda-major
$(BUILD)/cuda-major: FORCE
	@src/runtime/cuda/check-toolkit '$(NVCC)' $(TARGETS)
	@mkdir -p $(@D)
	@[ ! -e $@ ] || [ "$$(cat $@)" = '$(CUDA_MAJOR)' ] || rm -f $(ARCHS_STAMP)
	@echo '$(CUDA_MAJOR)' > $@
