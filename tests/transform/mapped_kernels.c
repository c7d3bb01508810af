// Formats and options on the kernels for powers of two: in a block, a cluster and a relay.
#include <math.h>
#include <stdlib.h>

#include "tests/support/backend.h"
#include "tests/support/job_kernels.h"
#include "tests/support/levels.h"
#include "tests/support/mapped_jobs.h"
#include "tests/support/suites.h"

// One of each kind of kernel, and of each way to lay a tile over the axes.
static const test_shape kinds[] = {
    {1, {128}},   {1, {1024}},     {1, {16384}},   {2, {32, 64}},   {3, {16, 16, 16}},
    {1, {32768}}, {2, {256, 128}}, {1, {1 << 18}}, {2, {512, 512}}, {3, {64, 64, 64}}};

// A GPU without clusters stages those shapes.
static void expect_mapped(const test_job *job) {
    const size_t points = shape_points(job_shape(job));
    if (!backend_is_gpu() || points <= 1 << 14)
        REQUIRE(job_is_mapped(job), "%s takes no mapped kernel", job_name(job));
}

LOOP_TEST(every_option_is_right, 0, COUNT(kinds) * MAPPED_OPTIONS) {
    const test_shape shape = kinds[_i / MAPPED_OPTIONS];
    if (shape_points(shape) > 1 << 17 && !backend_is_gpu() && _i % 3)
        return;
    test_job job = mapped_job(shape, _i % MAPPED_OPTIONS);
    job.inverse = _i % 2;
    expect_mapped(&job);
    expect_job_right_on_noise(&job);
    if (shape_points(shape) > 1 << 15 && !backend_is_gpu())
        return;
    job.offset[INPUT_SIDE] = 1;
    job.offset[OUTPUT_SIDE] = 3;
    expect_job_right_on_noise(&job);
}

// Rows up to 2^21, then squares and their halves, both ways, and then cubes.
LOOP_TEST(every_shape_is_right, 0, 15 + 19 + 4) {
    const int step = _i - 15;
    const long long edge = step < 0 ? 0 : step < 19 ? 32LL << step / 3 : 16LL << (step - 19);
    const test_shape shape =
        step < 0    ? (test_shape){1, {128LL << _i}}
        : step < 19 ? (test_shape){2, {edge << (step % 3 == 1), edge << (step % 3 == 2)}}
                    : (test_shape){3, {edge, edge, edge}};
    const test_job job = mapped_job(shape, MAPPED_MIX);
    expect_mapped(&job);
    if (shape_points(shape) <= 1 << 20 || backend_is_gpu())
        expect_job_right_on_noise(&job);
}

LOOP_TEST(frames_may_pass_the_ends_of_a_signal, 0, 6) {
    test_job job =
        mapped_job((test_shape){1, {_i < 4 ? 512 : 32768}}, _i % 2 ? MAPPED_WINDOW : MAPPED_BYTES);
    job.problem.batch[0] = 2;
    job.problem.hop = job.problem.n[0] / 2;
    job.problem.signalLength = job.problem.hop * (_i < 4 ? 21 : 3) + 8;
    job.problem.inputLength[0] = job.problem.n[0] - 16;
    job.problem.flags |= TCFFT_CENTER_FRAMES | (_i / 2 == 1 ? TCFFT_REFLECT_EDGES : 0);
    expect_mapped(&job);
    expect_job_right_on_noise(&job);
}

// A Hann window all but removes an impulse near its edge, and zeros remove a far larger value.
LOOP_TEST(the_exponent_follows_the_window, 0, 3) {
    const long long length = (const long long[]){4096, 32768, 1 << 18}[_i];
    float *window = test_allocate((size_t)length, sizeof *window);
    for (long long i = 0; i < length; i++)
        window[i] = (float)pow(sin(M_PI * (double)i / (double)length), 2);
    test_job job = mapped_job((test_shape){1, {length}}, MAPPED_WIDE);
    job.problem.inputFormat = TCFFT_INT16;
    job.problem.inputWindow[0] = window;
    job_data data = job_constant(&job, 0);
    data.input[0] = 32767;
    data.input[20] = 1;
    expect_mapped(&job);
    expect_job_right(&job, data, job_bound(&job));
    free(window);
}

LOOP_TEST(each_transform_has_its_own_exponent, 0, COUNT(kinds)) {
    test_job job = mapped_job(kinds[_i], MAPPED_WIDE);
    job.problem.inputFormat = TCFFT_BF16;
    job.problem.batch[0] += shape_points(kinds[_i]) > 1 << 17;
    expect_mapped(&job);
    expect_right_at_any_magnitudes(&job, job_noise(&job, 1, 1));
}

// The first pass's tiles then have exponents of their own, which the second must undo.
LOOP_TEST(a_relays_tiles_may_differ_in_magnitude, 7, COUNT(kinds)) {
    test_job job = mapped_job(kinds[_i], MAPPED_WIDE);
    job_data data = job_noise(&job, 1, 1);
    for (size_t i = 0; i < job_values(&job, INPUT_SIDE); i++)
        data.input[i] *= 1 << (i / 32 % 16 + i / 512 % 32 + i / 8192 % 32) % 5;
    expect_mapped(&job);
    expect_job_right(&job, data, job_bound(&job));
}

LOOP_TEST(results_may_reach_the_ends_of_their_format, 0, COUNT(kinds)) {
    test_job job = mapped_job(kinds[_i], MAPPED_FLAG);
    job.problem.outputFormat = (const tcfftFormat[]){TCFFT_FP16, TCFFT_BF16, TCFFT_FP32}[_i % 3];
    job.problem.inputFormat = _i % 3 ? TCFFT_BF16 : TCFFT_FP16;
    job.scale = 1;
    expect_mapped(&job);
    expect_job_at_full_scale(job, loud_noise(&job), job_bound(&job));
    // Only DC overflows, and job_run holds the flag to the output.
    job_data data = job_constant(&job, loud_level(job.problem.inputFormat));
    double complex *result = job_run(&job, data);
    ck_assert(isinf(creal(result[0])) && isfinite(cabs(result[1])));
    free(result);
    job_data_free(data);
}

void add_mapped_kernel_tests(TCase *tests) {
    add_file_tests(tests);
}
