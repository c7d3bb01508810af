// Filters over short rows, real and complex, by direct sums.
#include <math.h>

#include "tests/support/job_kernels.h"
#include "tests/support/job_kinds.h"
#include "tests/support/levels.h"
#include "tests/support/suites.h"

enum { MODES = TCFFT_CAUSAL + 1, CHANNELS = 3, ROWS = 19 };

// Most tests run on both families.
static const char *kernels_of(bool is_tiny) {
    return is_tiny ? "fft_tiny_" : "fft_short_";
}

// The plan is for a large batch, of which the call takes a warp's rows and a few more.
static test_job filter_of(tcfftType type, long long length, long long taps, tcfftMode mode,
                          tcfftFormat format) {
    test_job job = channel_filter_job(type, length, taps, mode, format);
    job.problem.batch[0] = 100000;
    job.problem.batch[1] = CHANNELS;
    job.batch = (long long)ROWS * CHANNELS;
    return job;
}

static const struct {
    long long length, taps;
    tcfftType type;
    bool is_tiny;
} SIZES[] = {
    {64, 16, TCFFT_R2R, false},   {96, 5, TCFFT_R2R, false},    {125, 125, TCFFT_R2R, false},
    {128, 128, TCFFT_R2R, false}, {256, 256, TCFFT_R2R, false}, {200, 120, TCFFT_R2R, false},
    {301, 301, TCFFT_R2R, false}, {40, 32, TCFFT_C2C, false},   {60, 41, TCFFT_C2C, false},
    {2, 2, TCFFT_R2R, true},      {3, 1, TCFFT_R2R, true},      {8, 8, TCFFT_R2R, true},
    {9, 9, TCFFT_R2R, true},      {12, 5, TCFFT_R2R, true},     {18, 18, TCFFT_R2R, true},
    {35, 6, TCFFT_R2R, true},     {64, 20, TCFFT_R2R, true},    {2, 2, TCFFT_C2C, true},
    {5, 4, TCFFT_C2C, true},      {7, 3, TCFFT_C2C, true}};

LOOP_TEST(every_mode_is_right, 0, 2 * MODES * COUNT(SIZES)) {
    const int size = _i / (2 * MODES);
    const tcfftMode mode = (tcfftMode)(_i / 2 % MODES);
    test_job job = filter_of(SIZES[size].type, SIZES[size].length, SIZES[size].taps, mode,
                             _i % 7 == 3 ? TCFFT_BF16 : TCFFT_FP16);
    tcfftProblem *p = &job.problem;
    p->operation = _i % 2 ? TCFFT_CORRELATE : TCFFT_CONVOLVE;
    p->outputFormat = _i % 7 == 5 ? TCFFT_FP32 : p->outputFormat;
    p->filterFormat = (tcfftFormat)(_i % FLOAT_FORMATS);
    p->flags = _i % 3 ? TCFFT_FILTER_PER_CHANNEL : 0;
    // Rows that share a filter fill a matrix sooner.
    if (SIZES[size].is_tiny && SIZES[size].length > 4) {
        p->flags = TCFFT_FILTER_PER_CHANNEL;
        p->batchRank = 1;
        p->batch[1] = 0;
    }
    p->outputStart[0] = _i % 11 < 3 && mode != TCFFT_VALID ? SIZES[size].length / 3 : 0;
    job.offset[INPUT_SIDE] = _i % 13 == 2;
    job.offset[OUTPUT_SIDE] = _i % 13 == 6;
    job.watches_overflow = _i % 9 == 4;
    job.prepares = _i % 4 == 1;
    expect_job_right_by(job, kernels_of(SIZES[size].is_tiny), 0);
}

LOOP_TEST(a_circular_filter_runs_in_place, 0, 8) {
    const bool is_tiny = _i / 4;
    test_job job =
        filter_of(_i / 2 % 2 ? TCFFT_C2C : TCFFT_R2R, (is_tiny ? 6 : 128) - (_i % 4 == 1),
                  is_tiny ? 4 : 50, TCFFT_CIRCULAR, TCFFT_FP16);
    job.in_place = true;
    job.shuffle = 5;
    expect_job_right_by(job, kernels_of(is_tiny), 0);
}

// One to three batch axes, with gaps between rows.
LOOP_TEST(any_batch_finds_its_rows_and_filters, 0, 12) {
    const bool is_tiny = _i / 6;
    const long long length = is_tiny ? 7 : 72;
    test_job job = filter_of(TCFFT_R2R, length, length, TCFFT_CAUSAL, TCFFT_FP16);
    tcfftProblem *p = &job.problem;
    p->batchRank = _i % 3 + 1;
    p->flags = _i / 3 % 2 ? TCFFT_FILTER_PER_CHANNEL : 0;
    p->inputStride[0] = 1;
    p->batch[1] = 0;
    job.batch = 0;
    for (long long axis = p->batchRank - 1, step = length + 8; axis >= 0;
         step *= p->batch[axis--] + 1) {
        p->batch[axis] = 7 - 2 * axis;
        p->inputBatchStride[axis] = step;
    }
    job.batch = job_batch(&job);
    p->batch[0] = is_tiny ? 20000 : p->batch[0];
    expect_job_right_by(job, kernels_of(is_tiny), 0);
}

// Real and complex rows of 4, 8 and 16 numbers. A call that is not made of whole vectors goes row
// by row.
LOOP_TEST(rows_end_to_end_go_by_vectors, 0, 6 * 8) {
    static const tcfftMode modes[] = {TCFFT_CIRCULAR, TCFFT_CAUSAL, TCFFT_SAME};
    const int variant = _i / 6;
    const long long length = (_i % 2 ? 2 : 4) << _i / 2 % 3;
    test_job job = filter_of(_i % 2 ? TCFFT_C2C : TCFFT_R2R, length,
                             variant % 2 ? length / 2 : length, modes[variant % 3], TCFFT_FP16);
    job.problem.flags = 0;
    job.problem.operation = variant / 2 % 2 ? TCFFT_CORRELATE : TCFFT_CONVOLVE;
    job.batch = variant == 5 ? 57 : 1110;
    job.offset[INPUT_SIDE] = variant == 7;
    job.in_place = variant == 6;
    expect_job_right_by(job, "fft_tiny_packed", 0);
}

LOOP_TEST(what_is_not_finite_stays_in_its_part_of_a_vector, 0, 3) {
    test_job job = filter_of(TCFFT_C2C, 2 << _i, 2 << _i, TCFFT_CIRCULAR, TCFFT_FP16);
    job.problem.flags = 0;
    job.batch = 60;
    ck_assert(job_uses(&job, "fft_tiny_packed"));
    expect_confined_to_rows(&job, false, NAN);
}

// They go in groups of 32, of which the last is not full.
LOOP_TEST(many_channels_of_tiny_rows_find_their_filters, 0, 2) {
    test_job job = filter_of(TCFFT_R2R, 10, 10, TCFFT_CAUSAL, TCFFT_FP16);
    job.problem.batch[1] = 301;
    job.batch = 3 * job.problem.batch[1];
    job.prepares = _i;
    expect_job_right_by(job, kernels_of(true), 0);
}

LOOP_TEST(what_is_not_finite_stays_in_its_rows, 0, 16) {
    static const long long lengths[] = {96, 125, 8, 11};
    const long long length = lengths[_i / 4];
    const test_job job = filter_of(TCFFT_R2R, length, length, TCFFT_CAUSAL, (tcfftFormat)(_i % 2));
    const bool in_taps = _i / 2 % 2;
    ck_assert(job_uses(&job, kernels_of(length < 16)));
    expect_confined_to_rows(&job, in_taps, _i % 3 ? NAN : INFINITY);
}

LOOP_TEST(each_row_has_its_own_exponent, 0, 4) {
    const bool is_tiny = _i / 2;
    const long long length = is_tiny ? 6 : 64;
    const test_job job =
        filter_of(_i % 2 ? TCFFT_C2C : TCFFT_R2R, length, length, TCFFT_CAUSAL, TCFFT_BF16);
    ck_assert(job_uses(&job, kernels_of(is_tiny)));
    expect_right_at_any_magnitudes(&job, job_noise(&job, 1, 1));
}

LOOP_TEST(constants_fill_the_range, 0, 4) {
    const tcfftFormat format = (tcfftFormat)(_i % 2);
    const bool is_tiny = _i / 2;
    const long long length = is_tiny ? 8 : 256;
    test_job job = filter_of(TCFFT_R2R, length, length, TCFFT_CIRCULAR, format);
    job.scale = 0;
    ck_assert(job_uses(&job, kernels_of(is_tiny)));
    job_data data = job_constant(&job, loud_level(format));
    for (size_t i = 0; i < job_filter_values(&job); i++)
        data.filter[i] = 0.75;
    expect_job_at_full_scale(job, data, job_tone_bound(&job));
}

void add_short_filter_tests(TCase *tests) {
    add_file_tests(tests);
}
