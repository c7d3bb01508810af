# The Python package's tests, which run on an installed copy of it.
VENV := $(BUILD)/venv
GPU_VENV := $(BUILD)/gpu-venv
PIP_INSTALL := bin/pip install --quiet --disable-pip-version-check

$(VENV)/installed $(GPU_VENV)/installed: tests/python/requirements.txt
	$(call say,VENV,$(@D))
	$(Q)tests/scripts/install-deps install
	$(Q)rm -rf $(@D)
	$(Q)$(new_environment)
	$(Q)$(@D)/$(PIP_INSTALL) --no-compile -r $< $(MORE_PACKAGES)
	@touch $@

new_environment = python3 -m venv $(@D)
# PyPI's PyTorch brings gigabytes of CUDA, but conda-forge has one for the CPU alone.
ifneq ($(shell command -v micromamba),)
$(VENV)/installed: new_environment = micromamba create --quiet --yes --prefix $(abspath $(@D)) \
	--override-channels --channel conda-forge python=3.12 pip 'pytorch=2.10=cpu_generic*'
endif
$(GPU_VENV)/installed: MORE_PACKAGES = \
	"cupy-cuda$$($(NVCC) --version | sed -n 's/.*release \([0-9]*\).*/\1/p')x"

.PHONY: venv test-python test-python-gpu
venv: $(VENV)/installed ## The environment of the Python tests and linters

ifeq ($(filter deps,$(MAKECMDGOALS)),)
lint: venv
lint: export PATH := $(abspath $(VENV))/bin:$(PATH)
endif

# $(call install_and_test,ENVIRONMENT,BACK_END)
define install_and_test
$(Q)TCFFT_BACKEND=$(2) $(1)/$(PIP_INSTALL) --force-reinstall --no-deps --no-build-isolation .
TCFFT_BACKEND=$(2) $(1)/bin/pytest -q -n auto --maxprocesses 8 $(PYTEST_FLAGS)
endef

test-python: venv $(EMU_FILES) ## The Python tests on the emulator
	$(call install_and_test,$(VENV),emulator)

test-python-gpu: require-gpu $(GPU_VENV)/installed libraries ## The Python tests on the GPU
	$(call install_and_test,$(GPU_VENV),cuda)
