#include "bench/cufftdx/peer.h"

#include <dlfcn.h>
#include <limits.h>
#include <string.h>

#include "bench/support/buffers.h"

// The program's run path leads to it. It stays open.
static void *library(void) {
    static void *handle;
    static bool has_tried;
    if (!has_tried)
        handle = dlopen("libtcfft_cufftdx.so", RTLD_NOW);
    has_tried = true;
    return handle;
}

bool fused_peers_exist(void) {
    return library();
}

static bool has_flags(const test_job *job, unsigned needed, unsigned allowed) {
    return (job->problem.flags & ~(allowed | TCFFT_OUT_OF_PLACE_ONLY)) == needed;
}

// The kernels take whole, dense rows, and index a signal and their own slots with ints.
static bool is_simple(const test_job *job) {
    const tcfftProblem *p = &job->problem;
    return job_rank(job) == 1 && job_is_dense(job, INPUT_SIDE) && job_is_dense(job, OUTPUT_SIDE) &&
           job_suits_cufft(job) && !job->in_place && !job->inverse && !job->watches_overflow &&
           !job->prepares && p->inputOffset == 0 && !p->inputLength[0] && !p->outputStart[0] &&
           !p->outputLength[0] && !p->outputWindow[0] &&
           job_values(job, INPUT_SIDE) <= INT_MAX / 2 &&
           job_frames_of(job).count * p->hop <= INT_MAX / 8 &&
           job_values(job, OUTPUT_SIDE) <= INT_MAX;
}

static const char *filter_kernel(const test_job *job) {
    const tcfftProblem *p = &job->problem;
    if (p->operation != TCFFT_CONVOLVE || !has_flags(job, 0, TCFFT_FILTER_PER_CHANNEL) ||
        p->inputFormat != p->outputFormat || p->filterLength[0] > p->n[0])
        return NULL;
    return p->type == TCFFT_C2C && p->mode == TCFFT_CIRCULAR ? "fused_circular"
           : p->type == TCFFT_R2R && p->mode == TCFFT_CAUSAL ? "fused_causal"
                                                             : NULL;
}

static const char *frames_kernel(const test_job *job) {
    const tcfftProblem *p = &job->problem;
    if (!p->hop || !p->inputWindow[0])
        return NULL;
    if (p->type == TCFFT_R2C &&
        has_flags(job, TCFFT_POWER, TCFFT_CENTER_FRAMES | TCFFT_REFLECT_EDGES))
        return "fused_stft_power";
    bool sums = has_flags(job, TCFFT_POWER | TCFFT_SUM_FRAMES, TCFFT_FFTSHIFT_OUTPUT);
    return p->type == TCFFT_C2C && sums && !p->frames ? "fused_spectrometer" : NULL;
}

static fused_job describe(const gpu_arrays *arrays, const job_operands *operands) {
    const test_job *job = &arrays->job;
    const tcfftProblem *p = &job->problem;
    job_frames frames = job_frames_of(job);
    long long channels = job_has(job, TCFFT_FILTER_PER_CHANNEL) ? p->batch[p->batchRank - 1] : 1;
    return (fused_job){.n = (unsigned)p->n[0],
                       .items = (unsigned)(job_batch(job) / channels),
                       .format = p->inputFormat,
                       .in = arrays->in,
                       .out = arrays->out,
                       .scale = (float)job->scale,
                       .window = operands->windows[INPUT_SIDE][0],
                       .hop = (int)p->hop,
                       .frames = (int)frames.count,
                       .samples = (int)frames.signal_length,
                       .first = (int)frames.first,
                       .reflects = job_has(job, TCFFT_REFLECT_EDGES),
                       .shifts = job_has(job, TCFFT_FFTSHIFT_OUTPUT),
                       .taps = operands->filter,
                       .tap_format = p->filterFormat,
                       .tap_numbers = (unsigned)(job_filter_side(job).extent / (size_t)channels),
                       .channels = (unsigned)channels};
}

bool fused_peer_create(fused_peer *made, const gpu_arrays *arrays, const job_operands *operands,
                       tcfftFormat arithmetic) {
    const test_job *job = &arrays->job;
    const char *name = job_filters(job) ? filter_kernel(job) : frames_kernel(job);
    void *kernel = name && is_simple(job) && library() ? dlsym(library(), name) : NULL;
    if (!kernel)
        return false;
    *made = (fused_peer){.job = describe(arrays, operands)};
    memcpy((void *)&made->kernel, (const void *)&kernel, sizeof made->kernel);
    made->job.arithmetic = arithmetic;
    made->job.responses =
        buffer_allocate(2 * sizeof(float) * made->job.channels * (made->job.n + 1));
    return true;
}

void fused_peer_destroy(const fused_peer *peer) {
    buffer_free(peer->job.responses);
}

void fused_peer_run(void *peer) {
    fused_peer *self = peer;
    if (self->result == cudaSuccess)
        self->result = self->kernel(&self->job);
}

bool fused_peer_declined(const fused_peer *peer) {
    return peer->result == cudaErrorNotSupported || peer->result == cudaErrorNoKernelImageForDevice;
}
