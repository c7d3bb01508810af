// A seeded sample of long transforms that are not powers of two, up to the limit.
#include "tests/gpu/gpu.h"
#include "tests/gpu/resident.h"
#include "tests/support/shapes.h"

enum { LEAST_LOG2 = 13, LARGEST_LOG2 = 27, SAMPLES_A_SIZE = 4 };

// Two variants have both directions, and both placements more often than not.
static void check_shape(int kind, test_shape shape, int turn) {
    long long batch = shape_points(shape) <= 1 << 22 ? 3 : 1;
    expect_variants_right(job_of_kind(kind, shape, batch), turn % JOB_VARIANTS, 2);
}

static const test_shape chosen[] = {
    {1, {129140163}},                    // 3^17
    {1, {48828125}},                     // 5^11
    {1, {40353607}},                     // 7^9
    {1, {19487171}},                     // 11^7
    {1, {4826809}},                      // 13^6
    {1, {100000000}},  {1, {134217689}}, // the largest prime
    {1, {16777259}},                     // the first prime past 2^24
    {1, {1000003}},    {1, {2LL * 3000017}}, {1, {4099LL * 4111}}, {2, {1080, 1920}},
    {2, {4099, 3001}}, {2, {3, 5000011}},    {3, {300, 300, 300}}, {3, {131, 257, 263}}};

START_TEST(chosen_lengths_match_float64) {
    check_shape(C2C_FP16, chosen[_i], _i);
    check_shape(R2C_FP16 + _i % 2, chosen[_i], _i + 3);
}
END_TEST

// For each size: a prime, two other lengths, and a shape of a higher rank. The kinds take turns.
START_TEST(sampled_lengths_match_float64) {
    test_random random = {(uint64_t)_i};
    int log2_points = LEAST_LOG2 + _i / SAMPLES_A_SIZE;
    int rank = _i % SAMPLES_A_SIZE == 3 ? 2 + log2_points % 2 : 1;
    test_shape shape = random_shape(&random, rank, log2_points);
    while (shape_largest_prime(shape) <= 2)
        shape = with_any_lengths(&random, shape);
    if (_i % SAMPLES_A_SIZE == 0)
        shape.n[0] = prime_up_to(shape.n[0]);
    check_shape(random_below(&random, JOB_KINDS), shape, _i);
}
END_TEST

// Many more tiles than the GPU holds at once.
START_TEST(a_large_batch_matches_float64) {
    static const long long lengths[] = {3, 131, 400, 1001, 4099, 48000};
    test_shape shape = {1, {lengths[_i]}};
    expect_variants_right(job_of_kind(_i % 3, shape, odd_batch(shape, 1 << 25)), _i, 2);
}
END_TEST

void add_chosen_length_tests(TCase *tests) {
    tcase_add_loop_test(tests, chosen_lengths_match_float64, 0, COUNT(chosen));
}

void add_sampled_length_tests(TCase *tests) {
    tcase_add_loop_test(tests, sampled_lengths_match_float64, 0,
                        SAMPLES_A_SIZE * (LARGEST_LOG2 - LEAST_LOG2 + 1));
    tcase_add_loop_test(tests, a_large_batch_matches_float64, 0, 6);
}
