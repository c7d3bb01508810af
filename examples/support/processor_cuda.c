#include "examples/support/cuda_check.h"
#include "examples/support/processor.h"

bool processor_is_gpu(void) {
    return true;
}

const char *processor_open(void) {
    return processor_open_nth(0);
}

const char *processor_open_nth(int n) {
    static struct cudaDeviceProp properties;
    int count = 0;
    cudaError_t result = cudaGetDeviceCount(&count);
    if (result == cudaSuccess)
        result = cudaSetDevice(n % count);
    if (result != cudaSuccess)
        fail("this program needs an NVIDIA GPU and its driver, and found none that works (%s)",
             cudaGetErrorString(result));
    // Before CUDA 12, only the first call that needs a context creates it.
    REQUIRE_CUDA(cudaFree(NULL));
    REQUIRE_CUDA(cudaGetDeviceProperties(&properties, n % count));
    return properties.name;
}

void *processor_allocate(size_t bytes) {
    void *memory = NULL;
    cudaError_t result = cudaMalloc(&memory, bytes);
    if (result != cudaSuccess)
        fail("cannot allocate %zu MiB on the GPU: %s", bytes >> 20, cudaGetErrorString(result));
    return memory;
}

void processor_free(void *memory) {
    REQUIRE_CUDA(cudaFree(memory));
}

void processor_upload(void *memory, const void *host, size_t bytes) {
    REQUIRE_CUDA(cudaMemcpy(memory, host, bytes, cudaMemcpyHostToDevice));
}

void processor_download(void *host, const void *memory, size_t bytes) {
    REQUIRE_CUDA(cudaMemcpy(host, memory, bytes, cudaMemcpyDeviceToHost));
}

void processor_wait(void) {
    REQUIRE_CUDA(cudaDeviceSynchronize());
}
