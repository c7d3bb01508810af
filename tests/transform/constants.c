// Signals of few distinct values, whose roundings do not average out.
#include <math.h>

#include "tests/support/job.h"
#include "tests/support/signals.h"
#include "tests/support/suites.h"

// Each transform of the batch is one of the `levels`.
static void expect_sums(test_job job, const double *levels, size_t count, double bound) {
    job.problem.batch[0] = (long long)count;
    const size_t points = shape_points(job_shape(&job));
    const size_t bins = job_values(&job, OUTPUT_SIDE) / count;
    job_data data = job_constant(&job, 0);
    for (size_t i = 0; i < count * points; i++)
        data.input[i] = levels[i / points];
    double complex *result = job_run(&job, data);
    for (size_t i = 0; i < count; i++) {
        const double sum = levels[i] * (double)points * (job.scale != 0 ? job.scale : 1);
        REQUIRE(cabs(result[i * bins] - sum) <= bound * sum, "%s of %.9g: %g, not %g",
                job_name(&job), levels[i], creal(result[i * bins]), sum);
    }
    expect_modelled(&job, data, result, job_tone_bound(&job));
}

// 12556.01 and 17665.69, rounded once.
TEST(a_constants_sum_is_rounded_once) {
    expect_sums(job_of((test_shape){1, {24010}}, 1), (double[]){0.52294921875}, 1, 0x1p-11);
    expect_sums(job_of((test_shape){3, {75, 13, 42}}, 1), (double[]){0.431396484375}, 1, 0x1p-11);
}

// The first of several passes may have a power of two.
TEST(no_pass_but_the_last_rounds_a_constant) {
    test_job job = job_of((test_shape){2, {5376, 15}}, 1);
    job.scale = 0.744047619;
    expect_sums(job, (double[]){0.68017578125}, 1, 0x1p-11);
}

// One pass and several, with every family of tensor cores. Levels just above a power of two have
// the coarsest steps.
LOOP_TEST(constants_keep_their_digits_at_any_scale, 0, 9 * 4) {
    static const test_shape shapes[] = {{1, {2310}},    {1, {15015}},      {1, {4096}},
                                        {2, {90, 154}}, {3, {21, 22, 26}}, {2, {256, 270}},
                                        {2, {37, 330}}, {3, {61, 2, 2}},   {2, {2140, 4}}};
    const test_shape shape = shapes[_i / 4];
    const double points = (double)shape_points(shape);
    double levels[8];
    test_random random = {(uint64_t)_i};
    for (int i = 0; i < COUNT(levels); i++)
        levels[i] = 0.5 + random_below(&random, 256) / 2048.0;
    test_job job = job_of_kind(_i % 3 ? C2C_FP16 : R2C_FP16, shape, 1);
    job.scale = (double[]){1, 0.3, 1 / sqrt(points), 1 / points}[_i % 4];
    expect_sums(job, levels, points > 50000 ? 2 : COUNT(levels),
                shape_largest_prime(shape) > 31 ? 1.5e-3 : 0x1p-11);
}

// Its values repeat every third column.
TEST(a_tone_of_short_period_has_no_strong_spur) {
    const test_job job = job_of((test_shape){2, {720, 504}}, 1);
    const size_t carrier = 28 * 504 + 168;
    const job_data data = job_tone(&job, carrier, 0.03851318359375);
    double complex *result = job_run(&job, data);
    double spur = 0;
    for (size_t bin = 0; bin < job_values(&job, OUTPUT_SIDE); bin++)
        spur = bin == carrier ? spur : fmax(spur, cabs(result[bin]));
    ck_assert_double_lt(20 * log10(spur / cabs(result[carrier])), -65);
    expect_modelled(&job, data, result, job_tone_bound(&job));
}

void add_constant_tests(TCase *tests) {
    add_file_tests(tests);
}
