// Random data in every shape, against FFTW. The shapes above 2^20 points are in tests/gpu.
#include <stdlib.h>

#include "tests/support/backend.h"
#include "tests/support/job.h"
#include "tests/support/shapes.h"
#include "tests/support/suites.h"

enum { EMULATOR_LOG2 = 16, SAMPLED_LOG2 = 21, GPU_LOG2 = 20, SAMPLES_A_SIZE = 3 };

static void check_variants(test_shape shape, int first, int count) {
    expect_variants_right_on_noise(job_of(shape, ragged_batch(shape)), first, count);
}

START_TEST(every_variant_matches_fftw) {
    check_variants(shape_at(_i), 0, JOB_VARIANTS);
}
END_TEST

// For each size, the 1D shape and some 2D ones.
START_TEST(sampled_larger_shapes_match_fftw) {
    int log2_points = EMULATOR_LOG2 + 1 + _i / SAMPLES_A_SIZE;
    test_random random = {(uint64_t)_i};
    int split = _i % SAMPLES_A_SIZE ? 1 + random_below(&random, log2_points - 1) : 0;
    test_shape shape = shape_at(shapes_up_to(log2_points - 1) + split);
    check_variants(shape, random_below(&random, JOB_VARIANTS), 3);
}
END_TEST

START_TEST(random_problems_match_fftw) {
    test_random random = {(uint64_t)_i};
    test_shape shape = shape_at(random_below(&random, shapes_up_to(14)));
    test_job job = job_of(shape, odd_batch(shape, 1024) + random_below(&random, 9));
    job.inverse = random_below(&random, 2);
    job.scale = (1 + random_below(&random, 1000)) / 256.0;
    job = with_placement(job, random_below(&random, PLACEMENTS));
    job.offset[INPUT_SIDE] = random_below(&random, 9);
    job.offset[OUTPUT_SIDE] = random_below(&random, 9);
    expect_job_right_on_noise(&job);
}
END_TEST

// Less than a warp's share of the work. So few points would make the error measure noisy, so the
// short batch is compared bit for bit with the start of a long one.
START_TEST(tiny_batches_stay_in_bounds) {
    test_shape shape = shape_at(_i);
    for (int variant = 0; variant < JOB_VARIANTS; variant += 4) {
        test_job job = with_variant(job_of(shape, odd_batch(shape, 4096)), variant);
        job_data data = job_noise(&job, 1, 1);
        double complex *whole = job_run(&job, data);
        for (job.problem.batch[0] = 1; job.problem.batch[0] <= 3; job.problem.batch[0] += 2)
            expect_same_bits(&job, data, whole);
        free(whole);
        job_data_free(data);
    }
}
END_TEST

void add_shape_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_variant_matches_fftw, 0,
                        shapes_up_to(backend_is_gpu() ? GPU_LOG2 : EMULATOR_LOG2));
    if (!backend_is_gpu())
        tcase_add_loop_test(tests, sampled_larger_shapes_match_fftw, 0,
                            (SAMPLED_LOG2 - EMULATOR_LOG2) * SAMPLES_A_SIZE);
    tcase_add_loop_test(tests, random_problems_match_fftw, 0, 100);
    tcase_add_loop_test(tests, tiny_batches_stay_in_bounds, 0, shapes_up_to(8));
}
