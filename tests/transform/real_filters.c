// The right-angle kernels: real filters of rank 1, their gradients, and complex rows.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/job_kernels.h"
#include "tests/support/job_kinds.h"
#include "tests/support/levels.h"
#include "tests/support/suites.h"

#define GATES (TCFFT_GATE_INPUT | TCFFT_GATE_OUTPUT)

enum { SIZES = 5, MODES = TCFFT_CAUSAL + 1 }; // the kernels have up to 1024 << size points

static test_job filter_of(long long length, long long taps, tcfftMode mode, tcfftFormat format) {
    return channel_filter_job(TCFFT_R2R, length, taps, mode, format);
}

static void expect_kernel(const test_job *job, const char *role, long long points) {
    char name[40];
    (void)snprintf(name, sizeof name, points ? "right_angle_%s_%lld," : "right_angle_%s", role,
                   points);
    REQUIRE(job_uses(job, name), "%s does not use %s", job_name(job), name);
}

// In vectors and singly, each with and without gates.
LOOP_TEST(causal_filters_fill_each_kernel, 0, SIZES * 4) {
    const long long length = 1024 << _i / 4;
    test_job job = filter_of(length, length, TCFFT_CAUSAL, (tcfftFormat)((_i + _i / 4) % 2));
    job.problem.flags |= _i % 2 ? GATES : 0;
    job.offset[INPUT_SIDE] = _i % 4 / 2;
    job.offset[OUTPUT_SIDE] = _i % 4 / 2 * 2;
    job.shuffle = (uint32_t)_i % 3;
    job.prepares = _i % 3 == 1;
    expect_kernel(&job, "taps", length);
    expect_job_right_by(job, "right_angle_filter", length);
}

// With few taps, a row is nearly twice as long as its transform.
LOOP_TEST(short_filters_take_half_the_points, 0, SIZES * 2) {
    const long long points = 1024 << _i / 2;
    test_job job = filter_of(2 * points - 100 - _i % 2, 101, TCFFT_FULL, (tcfftFormat)(_i / 2 % 2));
    job.problem.batch[0] = 200;
    job.batch = 2;
    job.problem.flags |= _i % 3 ? 0 : GATES;
    job.shuffle = (uint32_t)_i;
    expect_job_right_by(job, "right_angle_filter", points);
}

LOOP_TEST(every_mode_is_right_at_odd_lengths, 0, 2 * MODES * 6) {
    static const long long sizes[][2] = {{324, 324},  {700, 333},   {1021, 1021},
                                         {1500, 902}, {3001, 1777}, {5000, 4000}};
    const long long *size = sizes[_i / (2 * MODES)];
    const tcfftMode mode = (tcfftMode)(_i / 2 % MODES);
    test_job job =
        filter_of(size[0], mode == TCFFT_VALID ? size[1] / 2 : size[1], mode, TCFFT_FP16);
    job.problem.operation = _i % 2 ? TCFFT_CORRELATE : TCFFT_CONVOLVE;
    job.problem.inputFormat = _i % 7 == 3 ? TCFFT_BF16 : TCFFT_FP16;
    job.problem.outputFormat = _i % 7 == 5 ? TCFFT_FP32 : TCFFT_FP16;
    job.problem.filterFormat = (tcfftFormat)(_i % FLOAT_FORMATS);
    job.problem.flags = _i % 3 ? TCFFT_FILTER_PER_CHANNEL : 0;
    job.problem.flags |= _i % 4 == 1 ? TCFFT_GATE_INPUT : _i % 4 == 2 ? TCFFT_GATE_OUTPUT : 0;
    job.problem.outputStart[0] = _i % 11 < 3 ? 21 : 0;
    job.problem.outputLength[0] = _i % 11 < 2 ? size[0] / 3 : 0;
    job.watches_overflow = _i % 9 == 4;
    job.shuffle = (uint32_t)_i % 2;
    expect_job_right_by(job, "right_angle_filter", 0);
}

// The first and the last few values of a full result, which are much the faintest.
LOOP_TEST(a_crop_of_faint_values_keeps_its_digits, 0, 4) {
    test_job job = filter_of(9001, 7002, TCFFT_FULL, TCFFT_FP16);
    job.problem.operation = _i % 2 ? TCFFT_CORRELATE : TCFFT_CONVOLVE;
    job.problem.outputStart[0] = _i / 2 ? 15701 : 0;
    job.problem.outputLength[0] = 301;
    expect_job_right_by(job, "right_angle_filter", 1024);
}

LOOP_TEST(taps_may_outnumber_the_data, 0, 2) {
    test_job job = filter_of(600, 2900, _i ? TCFFT_SAME : TCFFT_FULL, TCFFT_FP16);
    expect_job_right_by(job, "right_angle_filter", _i ? 1024 : 2048);
}

LOOP_TEST(a_circular_filter_runs_in_place, 0, 2) {
    test_job job = filter_of(2048 - _i, 2000, TCFFT_CIRCULAR, TCFFT_FP16);
    job.in_place = true;
    job.shuffle = 5;
    expect_job_right_by(job, "right_angle_filter", 2048);
}

// One to three batch axes with gaps between rows, whole and in a shorter call.
static test_job with_batch_axes(test_job job, int variant) {
    tcfftProblem *problem = &job.problem;
    problem->batchRank = variant % 3 + 1;
    long long rows = 1;
    for (int axis = 2; axis >= 0; axis--) {
        const bool exists = axis < problem->batchRank;
        problem->batch[axis] = exists ? 3 - axis % 2 : 0;
        problem->inputBatchStride[axis] = exists ? rows * (problem->n[0] + 8) + 4 * rows / 2 : 0;
        rows *= exists ? problem->batch[axis] + 1 : 1;
    }
    problem->inputStride[0] = 1;
    problem->flags &= variant / 3 % 2 ? ~TCFFT_FILTER_PER_CHANNEL : ~0U;
    job.batch = variant / 6 ? job_planned_batch(&job) / 3 * 2 : 0;
    return job;
}

LOOP_TEST(any_batch_finds_its_rows_and_filters, 0, 12) {
    const test_job job = with_batch_axes(filter_of(512, 512, TCFFT_CAUSAL, TCFFT_FP16), _i);
    expect_job_right_by(job, "right_angle_filter", 1024);
}

LOOP_TEST(what_is_not_finite_stays_in_its_rows, 0, 8) {
    const size_t length = _i % 2 ? 1301 : 768;
    const test_job job =
        filter_of((long long)length, (long long)length, TCFFT_CAUSAL, (tcfftFormat)(_i / 2 % 2));
    const bool in_taps = _i / 4;
    expect_kernel(&job, "filter", 0);
    expect_confined_to_rows(&job, in_taps, _i % 3 ? NAN : INFINITY);
}

LOOP_TEST(each_row_has_its_own_exponent, 0, 3) {
    test_job job = filter_of(1000 + 1001LL * _i, 900, TCFFT_CAUSAL, TCFFT_BF16);
    job.problem.batch[0] = 4;
    job.problem.flags |= _i == 1 ? GATES : 0;
    expect_kernel(&job, "filter", 0);
    expect_right_at_any_magnitudes(&job, job_noise(&job, 1, 1));
}

// Constants have the largest spectra, and an impulse through a narrow filter the faintest.
LOOP_TEST(the_longest_rows_fill_the_range, 0, 8) {
    const tcfftFormat format = (tcfftFormat)(_i % 2);
    const bool has_two_parts = _i / 2 == 1;
    test_job job = has_two_parts ? filter_of(32000, 700, TCFFT_CAUSAL, format)
                                 : filter_of(16384, 16384, TCFFT_CAUSAL, format);
    job.problem.batch[0] = 200;
    job.batch = 2;
    job.scale = 0;
    expect_kernel(&job, "filter", 16384);
    job_data data = _i / 2 == 3 ? loud_noise(&job) : job_constant(&job, loud_level(format));
    for (size_t i = 0; i < job_filter_values(&job) && _i / 2 < 3; i++)
        data.filter[i] = 0.75;
    for (size_t i = 0; i < job_values(&job, INPUT_SIDE) && _i / 2 == 2; i++)
        data.input[i] = i % 16384 == 5 ? data.input[i] : 0;
    expect_job_at_full_scale(job, data, job_tone_bound(&job));
}

LOOP_TEST(subnormal_rows_keep_their_digits, 0, 2) {
    test_job job = filter_of(1024, 1024, TCFFT_CAUSAL, (tcfftFormat)_i);
    job.scale = 0x1p20;
    expect_kernel(&job, "filter", 1024);
    expect_job_right(&job, job_noise(&job, _i ? 0x1p-130 : 0x1p-21, 1), job_noise_bound(&job));
}

// ---- Gradients. The model takes direct sums, so long rows have few taps.

static void expect_gradient_by(test_job job, unsigned flag, long long points) {
    job.problem.flags |= flag;
    expect_kernel(&job, flag == TCFFT_DATA_GRADIENT ? "filter" : "products", points);
    expect_kernel(&job, flag == TCFFT_DATA_GRADIENT ? "taps" : "gradient", points);
    expect_gradient_right(&job, job_noise(&job, 1, 1));
}

LOOP_TEST(both_gradients_are_right_in_every_mode, 0, 2 * 2 * MODES) {
    test_job job =
        filter_of(_i % 3 ? 600 : 601, 300, (tcfftMode)(_i / 4), (tcfftFormat)(_i % 3 / 2));
    job.problem.operation = _i / 2 % 2 ? TCFFT_CORRELATE : TCFFT_CONVOLVE;
    job.problem.filterFormat = (tcfftFormat)(_i / 2 % FLOAT_FORMATS);
    job.problem.flags |= _i % 5 < 2 ? GATES : 0;
    job.watches_overflow = _i % 7 == 1;
    expect_gradient_by(job, _i % 2 ? TCFFT_FILTER_GRADIENT : TCFFT_DATA_GRADIENT, 1024);
}

LOOP_TEST(the_gradient_of_taps_reaches_each_kernel, 0, SIZES * 2) {
    const long long points = 1024 << _i / 2;
    test_job job = _i % 2 ? filter_of(points * 3 / 2 + 1, 40, TCFFT_CAUSAL, TCFFT_BF16)
                          : filter_of(points, 64, TCFFT_CIRCULAR, TCFFT_FP16);
    job.problem.filterFormat = _i % 2 ? TCFFT_FP32 : TCFFT_FP16;
    job.problem.flags |= _i % 3 ? 0 : GATES;
    expect_gradient_by(job, TCFFT_FILTER_GRADIENT, points);
}

// Without channels, a block sums several rows.
LOOP_TEST(the_gradient_of_taps_sums_any_batch, 0, 12) {
    test_job job = with_batch_axes(filter_of(400, 200, TCFFT_CAUSAL, TCFFT_FP16), _i);
    if (job.problem.batchRank == 1 && job_has(&job, TCFFT_FILTER_PER_CHANNEL))
        job.batch = 0; // the model has the taps of every channel
    expect_gradient_by(job, TCFFT_FILTER_GRADIENT, 1024);
}

// Each row's two inputs are far apart, and one of them may be all zeros.
TEST(the_gradient_of_taps_takes_rows_of_any_magnitude) {
    static const double levels[][2] = {{0x1p100, 0x1p-110}, {0x1p-120, 0x1p112}, {0x1p120, 0}};
    test_job job = filter_of(512, 128, TCFFT_CAUSAL, TCFFT_BF16);
    job.problem.batch[0] = 6;
    job.problem.filterFormat = TCFFT_FP32;
    job.problem.flags = TCFFT_FILTER_GRADIENT;
    expect_kernel(&job, "products", 1024);
    job_data data = job_noise(&job, 1, 1);
    for (size_t i = 0; i < job_values(&job, INPUT_SIDE); i++) {
        double complex *g = &data.operands[SECOND_INPUT][i];
        data.input[i] = value_rounded(TCFFT_BF16, data.input[i] * levels[i / 512 % 3][0]);
        *g = value_rounded(TCFFT_BF16, *g * levels[i / 512 % 3][1]);
    }
    expect_gradient_right(&job, data);
}

// ---- Complex rows

static test_job complex_filter_of(long long length, long long taps, tcfftMode mode,
                                  tcfftFormat format) {
    test_job job = channel_filter_job(TCFFT_C2C, length, taps, mode, format);
    job.problem.batch[0] = 2000;
    job.batch = 4;
    return job;
}

// In each format, on and off the vectors, and with squares to spare.
LOOP_TEST(circular_complex_filters_reach_each_kernel, 0, SIZES * 4) {
    const long long points = 1024 << _i / 4;
    const int variant = _i % 4;
    const long long length = variant == 3 ? points - 256 : points;
    test_job job = complex_filter_of(length, variant == 1 ? length / 2 + 77 : length,
                                     TCFFT_CIRCULAR, variant == 2 ? TCFFT_BF16 : TCFFT_FP16);
    job.problem.operation = variant % 2 ? TCFFT_CORRELATE : TCFFT_CONVOLVE;
    job.problem.filterFormat = (tcfftFormat)(_i % FLOAT_FORMATS);
    job.problem.outputStart[0] = variant == 3 ? 12 : 0;
    job.offset[INPUT_SIDE] = _i % 3 == 1;
    job.in_place = variant == 0;
    job.offset[OUTPUT_SIDE] = job.in_place ? job.offset[INPUT_SIDE] : _i % 5 == 2;
    job.shuffle = (uint32_t)variant;
    expect_job_right_by(job, "right_angle_complex", points);
}

// On and off the vectors, and with a last block that is not full.
LOOP_TEST(a_warp_takes_one_or_two_squares, 0, 12) {
    const long long points = 256 << _i % 2;
    const bool is_linear = _i / 2 % 3 == 2;
    test_job job =
        complex_filter_of(is_linear ? points - 52 : points, is_linear ? 104 : points,
                          is_linear ? TCFFT_SAME : TCFFT_CIRCULAR, (tcfftFormat)(_i / 6));
    job.problem.batch[0] = 3000;
    job.batch = 6;
    job.problem.operation = _i % 3 ? TCFFT_CORRELATE : TCFFT_CONVOLVE;
    job.in_place = _i / 2 % 3 == 0;
    job.offset[INPUT_SIDE] = job.offset[OUTPUT_SIDE] = _i % 5 == 2;
    expect_job_right_by(job, "right_angle_complex", points);
}

LOOP_TEST(complex_filters_are_right_in_every_mode, 0, 2 * MODES) {
    test_job job = complex_filter_of(1300, 701, (tcfftMode)(_i / 2), TCFFT_BF16);
    job.problem.operation = _i % 2 ? TCFFT_CORRELATE : TCFFT_CONVOLVE;
    job.problem.outputFormat = TCFFT_FP16;
    job.problem.flags = _i % 3 ? TCFFT_FILTER_PER_CHANNEL : 0;
    job.prepares = _i % 4 == 1;
    expect_job_right_by(job, "right_angle_complex", 0);
}

// Subnormal and loud FP16, and BF16 of any magnitude.
LOOP_TEST(complex_filters_fill_the_range, 0, 5) {
    test_job job =
        complex_filter_of(_i == 2 ? 16384 : 2048, 2048, TCFFT_CIRCULAR, (tcfftFormat)(_i / 3));
    job.scale = _i == 0 ? 0x1p20 : _i == 3 ? job.scale : 0;
    expect_kernel(&job, "complex", 0);
    if (_i == 0)
        expect_job_right(&job, job_noise(&job, 0x1p-21, 1), job_noise_bound(&job));
    else if (_i == 2)
        expect_job_at_full_scale(job, job_constant(&job, 44992 * (1 + I)), job_bound(&job));
    else if (_i == 3)
        expect_right_at_any_magnitudes(&job, job_noise(&job, 1, 1));
    else
        expect_job_at_full_scale(job, loud_noise(&job), job_bound(&job));
}

void add_real_filter_tests(TCase *tests) {
    add_file_tests(tests);
}
