// Cases of the backward pass, and of wide formats, that the draws would seldom or never reach.
#include <math.h>
#include <stdlib.h>

#include "tests/sparse/layers.h"

// Each tile of the weights' gradient, filled in part, and then several at once.
LOOP_TEST(every_gradient_tile_is_right, 0, 16) {
    const int channels[][2] = {{24, 17},  {32, 56},  {40, 8},    {49, 64},
                               {64, 104}, {120, 40}, {128, 120}, {136, 200}};
    int format = _i % 2 ? TCSPARSE_BF16 : TCSPARSE_FP16;
    test_random random = {9};
    test_cloud cloud =
        random_cloud(&random, at_full_size ? 5000 : 400, 3, at_full_size ? 30 : 16, 0);
    test_layer spec = {.in = channels[_i / 2][0],
                       .out = channels[_i / 2][1],
                       .formats = {format, format, format, format},
                       .work_area = true,
                       .gradients = ALL_GRADIENTS};
    uint64_t digest = check_submanifold(cloud, 2, spec);
    spec.bits_only = true;
    spec.misalignment = 1;
    spec.tile = 1 + _i % tcsparseGetTileCount();
    ck_assert(check_submanifold(cloud, 2, spec) == digest);
    free(cloud.coords);
}

// Without the weights' gradient it has a kernel of its own, whose blocks take up to 256 channels.
LOOP_TEST(the_bias_alone_is_summed_at_any_width, 0, 7) {
    const int channels[] = {5, 16, 24, 64, 100, 256, 300};
    test_random random = {11};
    test_cloud cloud = random_cloud(&random, _i < 2 ? 3000 : 300, 3, 30, 0);
    (void)check_submanifold(cloud, 1,
                            (test_layer){.in = 1, .out = channels[_i], .gradients = 1 << BIAS});
    free(cloud.coords);
}

// Three outputs have three pairs either way, but with the gap one has two and one has none.
LOOP_TEST(the_bias_counts_each_output_once, 0, 4) {
    int32_t fine[][3] = {{0, 0, 0}, {0, 0, 3}, {0, 0, _i % 2 ? 2 : 4}};
    int32_t coarse[][3] = {{0, 0, 0}, {0, 0, 1}, {0, 0, 2}};
    test_cloud clouds[] = {{*fine, 3, 3}, {*coarse, 3, 3}};
    tcsparseSites sites[] = {sites_of(clouds[0]), sites_of(clouds[1])};
    tcsparseWindow window = cubic_window(2, 2);
    window.flags = TCSPARSE_PADDED | TCSPARSE_BACKWARD;
    test_map expected = brute_force_map(clouds[0], clouds[1], &window);
    int reversed = _i / 2;
    window.flags |= reversed ? TCSPARSE_TRANSPOSED : 0;
    tcsparseMap map = NULL;
    WORKS(tcsparsePlan(&map, sites[reversed], sites[!reversed], &window, NULL));
    (void)run_and_check(map, expected,
                        (test_layer){.in = 8,
                                     .out = 136,
                                     .flags = reversed ? TCSPARSE_REVERSED : 0,
                                     .gradients = ALL_GRADIENTS});
    tcsparseDestroyMap(map);
    tcsparseDestroySites(sites[0]);
    tcsparseDestroySites(sites[1]);
    free(expected.neighbors);
}

LOOP_TEST(wide_formats_keep_their_whole_range, 0, 8) {
    const int exponents[][ARRAYS] = {
        {120, -118, 2, 0}, {-118, 120, 2, 0}, {60, 60, 120, 50}, {-58, -58, -116, -58}};
    int format = _i % 2 ? TCSPARSE_BF16 : TCSPARSE_FP32;
    test_random random = {10};
    test_cloud cloud = random_cloud(&random, 60, 3, 6, 0);
    test_layer spec = {
        .in = 8, .out = 8, .bias = true, .work_area = true, .gradients = ALL_GRADIENTS};
    for (int i = 0; i < ARRAYS; i++) {
        spec.formats[i] = format;
        spec.exponents[i] = exponents[_i / 2][i];
    }
    (void)check_submanifold(cloud, 3, spec);
    free(cloud.coords);
}

// The scale comes from the finite values, so one that is not spoils only its neighbours.
TEST(an_infinity_in_fp32_stays_where_it_is) {
    int32_t coords[][3] = {{0, 0, 0}, {0, 0, 5}, {0, 0, 10}};
    float values[] = {INFINITY, NAN, 0x1p-40F, 3, 0, 0, 0};
    tcsparseSites sites = sites_of((test_cloud){*coords, 3, 3});
    tcsparseWindow window = cubic_window(1, 1);
    tcsparseMap map = NULL;
    WORKS(tcsparsePlan(&map, sites, sites, &window, NULL));
    float *memory = upload(values, sizeof values);
    tcsparseLayer layer = {.size = sizeof layer,
                           .input = (void *)memory,
                           .weights = (void *)(memory + 3),
                           .output = (void *)(memory + 4),
                           .inputChannels = 1,
                           .outputChannels = 1,
                           .inputFormat = TCSPARSE_FP32,
                           .weightsFormat = TCSPARSE_FP32,
                           .outputFormat = TCSPARSE_FP32};
    WORKS(tcsparseGetWorkSize(map, &layer, &layer.workBytes));
    layer.workArea = backend_allocate(layer.workBytes);
    WORKS(tcsparseExec(map, &layer, NULL));
    backend_copy(values, memory, sizeof values);
    ck_assert(values[4] == INFINITY && isnan(values[5]) && values[6] == 0x3p-40F);
    backend_free(layer.workArea);
    backend_free(memory);
    tcsparseDestroyMap(map);
    tcsparseDestroySites(sites);
}

// Tensor cores truncate, which a long sum of equal terms shows most. Its many parts also take
// teams.
TEST(a_long_sum_keeps_its_digits) {
    int count = at_full_size ? 1 << 24 : 40000;
    test_cloud cloud = {test_allocate(count, 3 * sizeof(int32_t)), count, 3};
    for (int i = 0; i < count; i++)
        cloud.coords[(size_t)3 * i] = i;
    tcsparseSites sites = sites_of(cloud);
    tcsparseWindow window = cubic_window(1, 1);
    window.flags = TCSPARSE_BACKWARD;
    tcsparseMap map = NULL;
    WORKS(tcsparsePlan(&map, sites, sites, &window, NULL));
    tcsparseHalf *features = backend_allocate(count * sizeof *features);
    backend_fill(features, 0x3d, count * sizeof *features);
    const double value = 1 + 0x13d / 1024.0;
    float sums[2];
    float *results = backend_allocate(sizeof sums);
    tcsparseLayer layer = {
        .size = sizeof layer, .input = features, .inputChannels = 1, .outputChannels = 1};
    tcsparseGradients gradients = {
        .size = sizeof gradients, .output = features, .weights = results, .bias = results + 1};
    WORKS(tcsparseGetBackwardWorkSize(map, &layer, &gradients, &gradients.workBytes));
    gradients.workArea = backend_allocate(gradients.workBytes);
    WORKS(tcsparseExecBackward(map, &layer, &gradients, NULL));
    backend_copy(sums, results, sizeof sums);
    ck_assert_double_eq_tol(sums[0] / (count * value * value), 1, 2.5e-4);
    ck_assert_double_eq_tol(sums[1] / (count * value), 1, 2.5e-4);
    backend_free(gradients.workArea);
    backend_free(results);
    backend_free(features);
    tcsparseDestroyMap(map);
    tcsparseDestroySites(sites);
    free(cloud.coords);
}

void add_sparse_gradient_tests(TCase *tests) {
    add_file_tests(tests);
}
