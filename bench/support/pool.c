#include "bench/support/buffers.h"
#include "examples/support/cuda_check.h"

void *buffer_allocate(size_t bytes) {
    cudaMemPool_t pool = NULL;
    REQUIRE_CUDA(cudaDeviceGetDefaultMemPool(&pool, 0));
    REQUIRE_CUDA(
        cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &(uint64_t){UINT64_MAX}));
    void *buffer = NULL;
    // Whole pages keep every buffer aligned as cudaMalloc's are.
    size_t page = (size_t)2 << 20;
    cudaError_t result = cudaMallocAsync(&buffer, (bytes + page - 1) / page * page, NULL);
    if (result != cudaSuccess)
        fail("cannot allocate %zu MiB on the GPU: %s", bytes >> 20, cudaGetErrorString(result));
    return buffer;
}

void buffer_free(void *buffer) {
    REQUIRE_CUDA(cudaFreeAsync(buffer, NULL));
}
