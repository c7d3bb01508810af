// Known values and corners of int4, int8, bands, polyphase sums and long spectrometers.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/api/probe.h"
#include "tests/support/job_draw.h"
#include "tests/support/job_kernels.h"

// Runs a plan on these bytes, and returns its flag.
static int run_on_bytes(tcfftProblem problem, const void *in, size_t in_bytes, void *out,
                        size_t out_bytes) {
    test_buffer buffers[] = {buffer_create(in_bytes), buffer_create(out_bytes),
                             buffer_create(sizeof(int))};
    buffer_write(buffers[0], in);
    buffer_write(buffers[2], &(int){0});
    problem.overflowFlag = (int *)(void *)buffers[2].data;
    tcfftHandle plan = plan_problem(problem);
    SUCCEEDS(tcfftExec(plan, buffers[0].data, buffers[1].data, TCFFT_FORWARD));
    SUCCEEDS(tcfftDestroy(plan));
    void *result = buffer_read(buffers[1]);
    memcpy(out, result, out_bytes);
    free(result);
    const int flag = !buffer_equals(buffers[2], &(int){0});
    for (int i = 0; i < COUNT(buffers); i++)
        buffer_destroy(buffers[i]);
    return flag;
}

static const struct {
    float value;
    int stored, flag;
} roundings[] = {{0.5F, 0, 0},         {1.5F, 2, 0},       {-2.5F, -2, 0},      {127.49F, 127, 0},
                 {127.5F, 127, 1},     {-128.5F, -128, 0}, {-128.51F, -128, 1}, {1e30F, 127, 1},
                 {-INFINITY, -128, 1}, {NAN, 0, 1}};

// The real part of a transform of one point is that point's.
LOOP_TEST(int8_is_rounded_to_even_saturated_and_flagged, 0, COUNT(roundings)) {
    const tcfftProblem problem = {
        .n = {1}, .type = TCFFT_C2R, .inputFormat = TCFFT_FP32, .outputFormat = TCFFT_INT8};
    int8_t stored = 55;
    ck_assert_int_eq(run_on_bytes(problem, (float[]){roundings[_i].value, 0}, 8, &stored, 1),
                     roundings[_i].flag);
    ck_assert_int_eq(stored, roundings[_i].stored);
}

TEST(int4_has_its_real_part_in_the_high_bits) {
    const tcfftProblem problem = {.n = {2}, .inputFormat = TCFFT_INT4, .outputFormat = TCFFT_INT8};
    int8_t stored[4] = {0};
    // 7 - 8i and -1 + 2i
    ck_assert_int_eq(run_on_bytes(problem, (uint8_t[]){0x78, 0xf2}, 2, stored, 4), 0);
    ck_assert_mem_eq(stored, ((int8_t[]){6, -6, 8, -10}), 4);
}

// The blocks sum to 1 * 1 + 3 * 100 + 5 * 2, and 2 * 10 + 4 * -1.
TEST(a_polyphase_sum_folds_the_windowed_samples) {
    const tcfftProblem problem = {.n = {2},
                                  .type = TCFFT_R2C,
                                  .flags = TCFFT_POLYPHASE,
                                  .inputLength = {5},
                                  .inputWindow = {(const float[]){1, 10, 100, -1, 2}},
                                  .inputFormat = TCFFT_INT8,
                                  .outputFormat = TCFFT_FP32};
    float stored[4] = {0};
    ck_assert_int_eq(run_on_bytes(problem, (int8_t[]){1, 2, 3, 4, 5}, 5, stored, sizeof stored), 0);
    ck_assert_float_eq_tol(stored[0], 311 + 16, 1e-3F);
    ck_assert_float_eq_tol(stored[2], 311 - 16, 1e-3F);
}

// The powers are 100, 8 and 4. The bands have a negative weight, and none.
TEST(bands_are_sums_of_power_and_then_logarithms) {
    const tcfftProblem problem = {.n = {4},
                                  .type = TCFFT_R2C,
                                  .flags = TCFFT_POWER,
                                  .bands = 4,
                                  .logFloor = 1e-3,
                                  .bandWeights =
                                      (const float[]){1, 0, 0, 0, 0.75F, 1, 0, -1, 1, 0, 0, 0},
                                  .inputFormat = TCFFT_FP32,
                                  .outputFormat = TCFFT_FP32};
    const float expected[4] = {2, 1, -3, -3};
    float stored[4] = {0};
    ck_assert_int_eq(run_on_bytes(problem, (float[]){1, 2, 3, 4}, 16, stored, sizeof stored), 0);
    for (int i = 0; i < 4; i++)
        ck_assert_float_eq_tol(stored[i], expected[i], 1e-6F);
    ck_assert_int_eq(run_on_bytes(problem, (float[]){1, 2, NAN, 4}, 16, stored, sizeof stored), 1);
    ck_assert(isnan(stored[0]) && isnan(stored[1]) && isnan(stored[2]));
}

// With no window, nothing else tells it from a plain power of two, which is promised no workspace.
LOOP_TEST(a_bare_polyphase_sum_has_a_plan, 0, 8) {
    const tcfftFormat format = (tcfftFormat)(_i % 2);
    const test_job job = {.problem = {.n = {2 << _i},
                                      .type = _i / 2 % 2 ? TCFFT_R2C : TCFFT_C2C,
                                      .inputLength = {7LL * (2 << _i)},
                                      .batchRank = 1,
                                      .batch = {4096 >> _i},
                                      .inputFormat = format,
                                      .outputFormat = format,
                                      .flags = TCFFT_POLYPHASE}};
    expect_job_right_on_noise(&job);
}

// Frames, and two signals of them, take turns in a relay's slots.
LOOP_TEST(a_long_spectrometer_meets_in_l2, 0, 2) {
    enum { LENGTH = 1 << 18 };
    const test_job job = {.problem = {.n = {LENGTH},
                                      .hop = LENGTH / 2,
                                      .signalLength = 2LL * LENGTH,
                                      .batchRank = 1,
                                      .batch = {40},
                                      .inputFormat = _i ? TCFFT_INT8 : TCFFT_INT16,
                                      .outputFormat = TCFFT_FP32,
                                      .flags = TCFFT_POWER | (_i ? 0 : TCFFT_SUM_FRAMES)},
                          .batch = 2};
    ck_assert(job_uses(&job, "transpose_512_by32_then_columns_512_by32_mapped"));
    expect_job_right_on_noise(&job);
}

void add_whole_job_tests(TCase *tests) {
    add_file_tests(tests);
}
