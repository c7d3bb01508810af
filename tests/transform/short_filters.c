// Filters over short rows, real and complex, by direct sums.
#include <math.h>

#include "tests/support/job_kernels.h"
#include "tests/support/job_kinds.h"
#include "tests/support/levels.h"
#include "tests/support/suites.h"

enum { MODES = TCFFT_CAUSAL + 1, CHANNELS = 3, ROWS = 19 };

// The plan is for a large batch, of which the call takes a warp's rows and a few more.
static test_job filter_of(tcfftType type, long long length, long long taps, tcfftMode mode,
                          tcfftFormat format) {
    test_job job = channel_filter_job(type, length, taps, mode, format);
    job.problem.batch[0] = 100000;
    job.problem.batch[1] = CHANNELS;
    job.batch = (long long)ROWS * CHANNELS;
    return job;
}

LOOP_TEST(every_mode_is_right, 0, 2 * MODES * 8) {
    static const long long sizes[][2] = {{24, 16},   {48, 5},    {77, 77}, {128, 128},
                                         {256, 256}, {200, 120}, {32, 32}, {60, 41}};
    const int size = _i / (2 * MODES);
    const tcfftMode mode = (tcfftMode)(_i / 2 % MODES);
    test_job job = filter_of(size < 6 ? TCFFT_R2R : TCFFT_C2C, sizes[size][0], sizes[size][1], mode,
                             _i % 7 == 3 ? TCFFT_BF16 : TCFFT_FP16);
    tcfftProblem *p = &job.problem;
    p->operation = _i % 2 ? TCFFT_CORRELATE : TCFFT_CONVOLVE;
    p->outputFormat = _i % 7 == 5 ? TCFFT_FP32 : p->outputFormat;
    p->filterFormat = (tcfftFormat)(_i % FLOAT_FORMATS);
    p->flags = _i % 3 ? TCFFT_FILTER_PER_CHANNEL : 0;
    p->outputStart[0] = _i % 11 < 3 && mode != TCFFT_VALID ? 9 : 0;
    job.offset[INPUT_SIDE] = _i % 13 == 2;
    job.offset[OUTPUT_SIDE] = _i % 13 == 6;
    job.watches_overflow = _i % 9 == 4;
    job.prepares = _i % 4 == 1;
    expect_job_right_by(job, "fft_short_", 0);
}

LOOP_TEST(a_circular_filter_runs_in_place, 0, 4) {
    test_job job =
        filter_of(_i / 2 ? TCFFT_C2C : TCFFT_R2R, 64 - (_i == 1), 50, TCFFT_CIRCULAR, TCFFT_FP16);
    job.in_place = true;
    job.shuffle = 5;
    expect_job_right_by(job, "fft_short_", 0);
}

// One to three batch axes, with gaps between rows.
LOOP_TEST(any_batch_finds_its_rows_and_filters, 0, 6) {
    test_job job = filter_of(TCFFT_R2R, 40, 40, TCFFT_CAUSAL, TCFFT_FP16);
    tcfftProblem *p = &job.problem;
    p->batchRank = _i % 3 + 1;
    p->flags = _i / 3 ? TCFFT_FILTER_PER_CHANNEL : 0;
    p->inputStride[0] = 1;
    p->batch[1] = 0;
    job.batch = 0;
    for (long long axis = p->batchRank - 1, step = 48; axis >= 0; step *= p->batch[axis--] + 1) {
        p->batch[axis] = 7 - 2 * axis;
        p->inputBatchStride[axis] = step;
    }
    expect_job_right_by(job, "fft_short_", 0);
}

LOOP_TEST(what_is_not_finite_stays_in_its_rows, 0, 8) {
    const size_t length = _i % 2 ? 45 : 96;
    const test_job job = filter_of(TCFFT_R2R, (long long)length, (long long)length, TCFFT_CAUSAL,
                                   (tcfftFormat)(_i / 2 % 2));
    const bool in_taps = _i / 4;
    ck_assert(job_uses(&job, "fft_short_"));
    expect_confined_to_rows(&job, in_taps, _i % 3 ? NAN : INFINITY);
}

LOOP_TEST(each_row_has_its_own_exponent, 0, 2) {
    const test_job job = filter_of(_i ? TCFFT_C2C : TCFFT_R2R, 64, 64, TCFFT_CAUSAL, TCFFT_BF16);
    ck_assert(job_uses(&job, "fft_short_"));
    expect_right_at_any_magnitudes(&job, job_noise(&job, 1, 1));
}

LOOP_TEST(constants_fill_the_range, 0, 2) {
    const tcfftFormat format = (tcfftFormat)_i;
    test_job job = filter_of(TCFFT_R2R, 256, 256, TCFFT_CIRCULAR, format);
    job.scale = 0;
    ck_assert(job_uses(&job, "fft_short_"));
    job_data data = job_constant(&job, loud_level(format));
    for (size_t i = 0; i < job_filter_values(&job); i++)
        data.filter[i] = 0.75;
    expect_job_at_full_scale(job, data, job_tone_bound(&job));
}

void add_short_filter_tests(TCase *tests) {
    add_file_tests(tests);
}
