#include "tests/support/frame_jobs.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tests/support/job_draw.h"
#include "tests/support/suites.h"

enum { LONGEST = 2048, PLANNED_SIGNALS = 4096 };

frame_kernel frame_kernel_at(int index) {
    static const long long lengths[] = {LONGEST, 256, 320, 400, 512, 800, 960, 1024};
    static const char *const kinds[] = {"stft", "stft_fp32", "istft_fp32", "istft"};
    index++; // the STFT on tensor cores lacks the first length
    return (frame_kernel){kinds[index / COUNT(lengths)], lengths[index % COUNT(lengths)]};
}

// It is not symmetric, and nowhere 0.
static const float *lopsided_window(long long length) {
    static float window[LONGEST];
    for (long long i = 0; i < length; i++)
        window[i] = (float)(0.6 - 0.4 * cos(5.5 * (double)i / (double)length));
    return window;
}

test_job frame_job(frame_kernel kernel, long long hop, long long frames) {
    test_job job = {
        .problem = {.n = {kernel.length},
                    .batchRank = 1,
                    .batch = {PLANNED_SIGNALS},
                    .inputFormat = strstr(kernel.kind, "fp32") ? TCFFT_FP32 : TCFFT_FP16,
                    .outputFormat = TCFFT_FP32,
                    .hop = hop,
                    .flags = TCFFT_CENTER_FRAMES},
        .batch = 2};
    tcfftProblem *p = &job.problem;
    if (strstr(kernel.kind, "istft")) {
        p->type = TCFFT_C2R;
        p->frames = frames;
        p->outputWindow[0] = lopsided_window(kernel.length);
        p->flags |= TCFFT_OVERLAP_ADD | TCFFT_DIVIDE_BY_WINDOW;
        job.scale = 1 / (double)kernel.length;
    } else {
        p->type = TCFFT_R2C;
        p->signalLength = (frames - 1) * hop;
        p->inputWindow[0] = lopsided_window(kernel.length);
        p->flags |= TCFFT_REFLECT_EDGES | TCFFT_POWER;
    }
    return job;
}

test_job with_bands(test_job job, long long bands) {
    job.problem.bands = bands;
    job.problem.bandWeights = triangular_bands(bands, job_kept_shape(&job, OUTPUT_SIDE).n[0]);
    return job;
}

test_job from_format(test_job job, tcfftFormat format) {
    job.problem.precision = job_is_single(&job) ? TCFFT_PRECISION_SINGLE : TCFFT_PRECISION_HALF;
    job.problem.inputFormat = format;
    job.problem.inputOffset = format == TCFFT_UINT8 ? 127.5 : format == TCFFT_INT16 ? -3 : 0;
    return job;
}

test_job as_complex(test_job job, tcfftFormat format) {
    job.problem.flags &= ~TCFFT_POWER;
    job.problem.outputFormat = format;
    return job;
}

void expect_frame_kernel(const test_job *job, frame_kernel kernel) {
    char name[32];
    (void)snprintf(name, sizeof name, "%s_%lld,", kernel.kind, kernel.length);
    REQUIRE(job_uses(job, name), "%s does not use %s", job_name(job), name);
}
