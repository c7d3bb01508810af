// A problem as one of the fused kernels does it, where their library lies beside the program.
#ifndef BENCH_CUFFTDX_PEER_H
#define BENCH_CUFFTDX_PEER_H

#include "bench/cufftdx/fused.h"
#include "bench/fft/arrays.h"

bool fused_peers_exist(void);

typedef struct {
    fused_kernel *kernel;
    fused_job job;
    cudaError_t result; // the first failure, after which nothing more runs
} fused_peer;

// False, with nothing to destroy, if no kernel is for such a problem.
bool fused_peer_create(fused_peer *made, const gpu_arrays *arrays, const job_operands *operands,
                       tcfftFormat arithmetic);
void fused_peer_destroy(const fused_peer *peer);

// A timed_call.
void fused_peer_run(void *peer);
// Whether it failed only because it was compiled for other lengths, formats or GPUs.
bool fused_peer_declined(const fused_peer *peer);

#endif
