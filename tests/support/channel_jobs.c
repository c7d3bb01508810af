#include "tests/support/channel_jobs.h"

#include <math.h>

enum { LONGEST_WINDOW = 1 << 24 };

static float window[LONGEST_WINDOW];

// It is not symmetric, and is good until the next call.
static const float *window_of(long long n, int taps) {
    for (long long i = 0; i < n * taps; i++) {
        const double angle = M_PI * (((double)i + 0.5) / (double)n - 0.5 * taps);
        const double taper = 1.5 - cos(6.0 * (double)i / (double)(n * taps));
        window[i] = (float)(taps > 1 ? taper * sin(angle) / angle : taper);
    }
    return window;
}

test_job radio_job(long long n, int taps, long long frames, radio_samples samples,
                   tcfftFormat output) {
    static const tcfftFormat formats[] = {TCFFT_INT8, TCFFT_UINT8, TCFFT_INT4, TCFFT_INT8};
    const bool sums = output == TCFFT_FP32;
    return (test_job){.problem = {.n = {n},
                                  .type = samples == RADIO_REAL ? TCFFT_R2C : TCFFT_C2C,
                                  .batchRank = 1,
                                  .batch = {2},
                                  .inputFormat = formats[samples],
                                  .inputOffset = samples == RADIO_UINT8 ? 127.4F : 0,
                                  .inputLength = {n * taps},
                                  .inputWindow = {window_of(n, taps)},
                                  .hop = n,
                                  .signalLength = n * (frames + taps - 1),
                                  .outputFormat = output,
                                  .flags = (taps > 1 ? TCFFT_POLYPHASE : 0) |
                                           (sums ? TCFFT_POWER | TCFFT_SUM_FRAMES : 0)},
                      .scale = sums ? 1 : (samples == RADIO_INT4 ? 2 : 0.125) / sqrt((double)n)};
}

test_job with_polarisations(test_job job) {
    tcfftProblem *problem = &job.problem;
    problem->batch[problem->batchRank++] = 2;
    problem->inputStride[0] = 2;
    problem->inputBatchStride[0] = 2 * problem->signalLength;
    problem->inputBatchStride[problem->batchRank - 1] = 1;
    return job;
}

test_job varied(test_job job, int variant) {
    const bool is_real = job.problem.type == TCFFT_R2C;
    job.inverse = !is_real && variant % 2;
    job.problem.flags |= !is_real && variant % 3 == 0 ? TCFFT_FFTSHIFT_OUTPUT : 0;
    job.problem.outputStart[0] = variant % 5 == 1 ? 37 : 0;
    job.problem.outputLength[0] = variant % 5 == 1 ? job.problem.n[0] / (is_real ? 3 : 2) + 45 : 0;
    job.shuffle = (uint32_t)variant % 3;
    return job;
}

test_job with_window_of_size(test_job job, float size) {
    for (long long i = 0; i < job.problem.inputLength[0]; i++)
        window[i] *= size;
    job.scale /= size;
    job.window_per_call = true;
    return job;
}

const char *radio_kernel(const test_job *job) {
    const tcfftProblem *problem = &job->problem;
    if (problem->flags & TCFFT_CROSS_SPECTRUM)
        return "channels_cross";
    if (problem->n[0] > 16384)
        return "channels_columns";
    if (problem->inputLength[0] <= problem->n[0])
        return problem->inputStride[0] == 2 ? "channels_dual" : "channels_power";
    return problem->outputFormat == TCFFT_FP32   ? "channels_bank_power"
           : problem->outputFormat == TCFFT_INT8 ? "channels_bank_int8"
                                                 : "channels_bank_fp16";
}
