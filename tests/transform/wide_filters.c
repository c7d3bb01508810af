// Real filters over images and long signals: by direct sums, by those after a DFT of columns, and
// by columns, rows and columns back.
#include <math.h>
#include <stdlib.h>

#include "tests/support/job_draw.h"
#include "tests/support/job_kernels.h"
#include "tests/support/job_layout.h"
#include "tests/support/suites.h"

typedef enum { DIRECT, HYBRID, IMAGE, SIGNAL, WAYS } filter_way;

static const char *const kernels[WAYS] = {"fft_toeplitz", "fft_hybrid", "fft_columns_backward",
                                          "fft_columns_backward"};

// Half of them are whole vectors.
static long long draw_length(test_random *random, int least, int most) {
    return random_between(random, least, most) / 8 * 8 +
           (one_in(random, 2) ? 0 : random_below(random, 8));
}

static test_job draw_shape(test_random *random, filter_way way) {
    test_job job = {.problem = {.type = TCFFT_R2R, .rank = way == SIGNAL ? 1 : 2}};
    tcfftProblem *p = &job.problem;
    p->operation = one_in(random, 2) ? TCFFT_CONVOLVE : TCFFT_CORRELATE;
    p->mode = (tcfftMode)random_between(random, way > HYBRID, TCFFT_CAUSAL);
    for (int axis = 0; axis < p->rank; axis++) {
        p->n[axis] = way == SIGNAL   ? draw_length(random, 20000, 50000)
                     : way == IMAGE  ? draw_length(random, 160, 260)
                     : way == HYBRID ? draw_length(random, 100, 300)
                                     : draw_length(random, 48, 150);
        p->filterLength[axis] = way == SIGNAL   ? draw_length(random, 17000, 20000)
                                : way == IMAGE  ? random_between(random, 70, 150)
                                : way == HYBRID ? random_between(random, 10, 100)
                                                : random_count(random, 24);
    }
    p->filterFormat = (tcfftFormat)random_below(random, FLOAT_FORMATS);
    if (one_in(random, 2)) {
        const tcfftFormat integers = way > HYBRID        ? TCFFT_INT16
                                     : one_in(random, 2) ? TCFFT_UINT8
                                                         : TCFFT_INT8;
        p->inputFormat = way == DIRECT || one_in(random, 3) ? integers : TCFFT_BF16;
        p->inputOffset = p->inputFormat == TCFFT_UINT8 ? 127.5 : 0;
        p->outputFormat = (tcfftFormat)random_below(random, FLOAT_FORMATS);
    }
    p->flags = one_in(random, 2) ? TCFFT_FILTER_PER_CHANNEL : 0;
    return job;
}

// The plan is for a large batch, of which the call takes the start.
static test_job draw_filter_job(test_random *random, filter_way way) {
    for (int attempt = 0;; attempt++) {
        ck_assert_msg(attempt < 200, "no plan uses %s", kernels[way]);
        test_job job = draw_shape(random, way);
        tcfftProblem *p = &job.problem;
        p->batchRank = 2;
        p->batch[0] = 500;
        p->batch[1] = job.batch = 2;
        if (one_in(random, 3))
            draw_job_layout(random, &job);
        job.watches_overflow = one_in(random, 5);
        job.prepares = one_in(random, 4);
        if (!job.in_place && job_is_dense(&job, INPUT_SIDE) == job_is_dense(&job, OUTPUT_SIDE) &&
            p->inputBatchStride[0] >= p->inputBatchStride[1] * 2 &&
            p->outputBatchStride[0] >= p->outputBatchStride[1] * 2 && job_uses(&job, kernels[way]))
            return job;
    }
}

LOOP_TEST(drawn_filters_are_right, 0, 72) {
    static const filter_way ways[] = {DIRECT, DIRECT, HYBRID, HYBRID, IMAGE, SIGNAL};
    test_random random = {(uint64_t)_i};
    expect_drawn_job_right(&random, draw_filter_job(&random, ways[_i % COUNT(ways)]));
}

static test_job usual_job(filter_way way, tcfftFormat format) {
    static const tcfftProblem problems[WAYS] = {
        {.rank = 2, .n = {128, 128}, .filterLength = {7, 7}, .mode = TCFFT_SAME},
        {.rank = 2, .n = {200, 256}, .filterLength = {63, 63}, .mode = TCFFT_SAME},
        {.rank = 2, .n = {200, 256}, .filterLength = {63, 121}, .mode = TCFFT_SAME},
        {.n = {32768}, .mode = TCFFT_CAUSAL}};
    test_job job = {.problem = problems[way], .batch = 2};
    tcfftProblem *p = &job.problem;
    p->type = TCFFT_R2R;
    p->operation = TCFFT_CONVOLVE;
    p->flags = TCFFT_FILTER_PER_CHANNEL;
    p->batchRank = 2;
    p->batch[0] = 500;
    p->batch[1] = 2;
    p->inputFormat = way == DIRECT ? TCFFT_FP16 : format;
    p->outputFormat = TCFFT_FP32;
    p->filterFormat = format;
    ck_assert_msg(job_uses(&job, kernels[way]), "%s does not use %s", job_name(&job), kernels[way]);
    return job;
}

// The largest sums are those of constants, and the smallest those of an impulse over faint noise.
LOOP_TEST(constants_and_impulses_keep_their_digits, 0, WAYS * 4) {
    const test_job job = usual_job((filter_way)(_i / 4), TCFFT_FP16);
    const size_t values[] = {job_values(&job, INPUT_SIDE), job_filter_values(&job)};
    job_data data = job_noise(&job, 1, 1);
    for (int which = 0; which < 2; which++) {
        double complex *numbers = which ? data.filter : data.input;
        for (size_t i = 0; i < values[which]; i++) {
            const double impulse = i % (values[which] / 2) == (which ? 0 : values[which] / 4 + 70)
                                       ? 60000
                                       : 0.01 * creal(numbers[i]);
            numbers[i] = value_rounded(TCFFT_FP16, _i >> which & 1 ? impulse : 65504);
        }
    }
    expect_job_right(&job, data, job_tone_bound(&job));
}

// One channel's data is huge and its taps tiny, and the other's the reverse.
LOOP_TEST(each_channel_has_its_own_range, 0, WAYS) {
    const test_job job = usual_job((filter_way)_i, TCFFT_BF16);
    const size_t values = job_values(&job, INPUT_SIDE), taps = job_filter_values(&job);
    const int exponent = _i == DIRECT ? 100 : 124;
    job_data data = job_noise(&job, 1, 1);
    for (size_t i = 0; i < values && _i != DIRECT; i++)
        data.input[i] = value_rounded(
            TCFFT_BF16, data.input[i] * ldexp(1, i < values / 2 ? exponent : -exponent));
    for (size_t i = 0; i < taps; i++)
        data.filter[i] = value_rounded(
            TCFFT_BF16, data.filter[i] * ldexp(1, i < taps / 2 ? -exponent : exponent));
    expect_job_right(&job, data, job_noise_bound(&job));
}

LOOP_TEST(a_nan_stays_in_its_channel, 0, WAYS * 2) {
    const test_job job = usual_job((filter_way)(_i / 2), TCFFT_FP16);
    job_data data = job_noise(&job, 1, 1);
    double complex *expected = job_model(&job, data);
    (_i % 2 ? data.filter : data.input)[7] = NAN;
    double complex *result = job_run(&job, data);
    const size_t half = job_values(&job, OUTPUT_SIDE) / 2;
    ck_assert(isinf(relative_error(result, expected, half)));
    ck_assert_double_le(relative_error(result + half, expected + half, half),
                        job_noise_bound(&job));
    free(result);
    free(expected);
    job_data_free(data);
}

void add_wide_filter_tests(TCase *tests) {
    add_file_tests(tests);
}
