# Installing as a user would, from the source archive. With NVCC empty, only the emulator's.
.PHONY: test-install
test-install: libraries dist ## Installs from the source archive in every way
	@tests/scripts/install-deps install
	+@CC='$(CC)' CXX='$(CXX)' NVCC='$(NVCC)' ARCHS='$(ARCHS)' BUILD='$(BUILD)' \
		WITH_MPI='$(WITH_MPI)' CUDA_FLAGS='$(CUDA_INCLUDES)' CUDA_RUNTIME='$(CUDA_RUNTIME)' \
		tests/install/check $(BUILD)/$(DIST).tar.gz
