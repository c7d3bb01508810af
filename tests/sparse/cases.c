// Cases that the draws would seldom or never reach.
#include <math.h>
#include <stdlib.h>

#include "runtime/half.h"
#include "tests/sparse/layers.h"

// Channels that fill no tile, and take several steps of the deepest.
LOOP_TEST(every_tile_gives_the_same_bits, 0, 2) {
    test_random random = {1};
    test_cloud cloud = random_cloud(&random, at_full_size ? 1500 : 140, 3, 12, -5);
    tcsparseWindow window = cubic_window(3, 1);
    window.kernel[0] = at_full_size ? 5 : 1;
    tcsparseSites sites = sites_of(cloud);
    test_map expected = brute_force_map(cloud, cloud, &window);
    tcsparseMap map = plan_and_check(sites, sites, &window, expected);
    test_layer spec = {.in = 136, .out = at_full_size ? 264 : 136, .bias = true, .seed = 2};
    spec.flags = _i ? TCSPARSE_OUTPUT_MAJOR : 0;
    uint64_t digest = run_and_check(map, expected, spec);
    spec.bits_only = true;
    // Aligned, then by halves, by words, and through a work area.
    for (int i = 0; i < 4 * tcsparseGetTileCount(); i++) {
        spec.tile = 1 + i / 4;
        spec.misalignment = i % 4;
        spec.work_area = i % 4 == 3;
        ck_assert_msg(run_and_check(map, expected, spec) == digest, "tile %lld, way %d", spec.tile,
                      i % 4);
    }
    tcsparseDestroyMap(map);
    tcsparseDestroySites(sites);
    free(expected.neighbors);
    free(cloud.coords);
}

// A centred submanifold goes back by the same schedule, and through the weights from last to first.
LOOP_TEST(a_reversed_layer_reads_any_weights_in_place, 0, 24) {
    const int channels[][2] = {{1, 8}, {8, 1}, {3, 5}, {6, 10}};
    test_random random = {5};
    test_cloud cloud = random_cloud(&random, 100, 3, 7, 0);
    tcsparseWindow window = cubic_window(3, 1);
    window.flags = TCSPARSE_BACKWARD;
    tcsparseSites sites = sites_of(cloud);
    tcsparseMap map = NULL;
    WORKS(tcsparsePlan(&map, sites, sites, &window, NULL));
    window.flags |= TCSPARSE_TRANSPOSED;
    test_map expected = brute_force_map(cloud, cloud, &window);
    (void)run_and_check(
        map, expected,
        (test_layer){.in = channels[_i % 4][0],
                     .out = channels[_i % 4][1],
                     .misalignment = _i / 8,
                     .flags = TCSPARSE_REVERSED | (_i & 4 ? TCSPARSE_OUTPUT_MAJOR : 0),
                     .gradients = ALL_GRADIENTS});
    tcsparseDestroyMap(map);
    tcsparseDestroySites(sites);
    free(expected.neighbors);
    free(cloud.coords);
}

// A sparse line beside a full wall: one warp's queries spread over many blocks of keys.
TEST(a_line_finds_its_neighbours_in_a_wall) {
    enum { SIDE = 48 };
    test_cloud cloud = {test_allocate(SIDE * SIDE + SIDE, 3 * sizeof(int32_t)), 0, 3};
    for (int y = 0; y < SIDE; y++) {
        for (int z = -1; z < SIDE; z++) {
            int32_t *site = cloud.coords + (size_t)3 * cloud.count++;
            site[0] = z < 0;
            site[1] = y;
            site[2] = z < 0 ? y * 7 % SIDE : z;
        }
    }
    (void)check_submanifold(cloud, 3, (test_layer){.in = 3, .out = 8});
    free(cloud.coords);
}

// Neighbours past the box must not wrap into the next field of the key, or around int32.
LOOP_TEST(keys_of_63_bits_work, 0, 3) {
    int axis = _i;
    int32_t coords[8][3] = {{0}};
    for (int i = 0; i < 8; i++) {
        const int32_t ends[] = {INT32_MIN, INT32_MIN + 1, INT32_MAX - 1, INT32_MAX};
        coords[i][axis] = ends[i % 4];
        coords[i][(axis + 1) % 3] = i < 4 ? i % 2 : INT32_MAX - i % 2;
    }
    (void)check_submanifold((test_cloud){coords[0], 8, 3}, 5, (test_layer){.in = 8, .out = 8});
}

// Bit 0 of the case empties the input, and bit 1 the output. Outputs with no input get the bias.
LOOP_TEST(empty_clouds_work, 1, 4) {
    test_random random = {3};
    test_cloud input = random_cloud(&random, _i & 1 ? 0 : 20, 4, 4, 0);
    test_cloud output = random_cloud(&random, _i & 2 ? 0 : 20, 4, 4, 0);
    tcsparseWindow window = cubic_window(3, 2);
    tcsparseSites sites[] = {sites_of(input), sites_of(output), NULL};
    WORKS(tcsparseCreateStridedSites(&sites[2], sites[0], &window, NULL));
    test_cloud coarse = cloud_of(sites[2], 4);
    ck_assert_int_eq(coarse.count == 0, input.count == 0);
    for (int way = 0; way < 6; way++) {
        window.flags = TCSPARSE_BACKWARD | (way < 3 ? 0 : TCSPARSE_TRANSPOSED);
        test_map expected = brute_force_map(input, output, &window);
        tcsparseMap map = plan_and_check(sites[0], sites[1], &window, expected);
        (void)run_and_check(map, expected,
                            (test_layer){.in = 8,
                                         .out = 16,
                                         .formats = {way % 3},
                                         .bias = true,
                                         .work_area = way % 3,
                                         .gradients = ALL_GRADIENTS});
        tcsparseDestroyMap(map);
        free(expected.neighbors);
    }
    for (int i = 0; i < 3; i++)
        tcsparseDestroySites(sites[i]);
    free(coarse.coords);
    free(input.coords);
    free(output.coords);
}

LOOP_TEST(a_window_as_wide_as_its_stride_loses_no_input, 1, 6) {
    test_random random = {4};
    test_cloud cloud = random_cloud(&random, 100, 3, 30, -15);
    tcsparseWindow window = cubic_window(_i, _i);
    tcsparseSites fine = sites_of(cloud);
    tcsparseSites coarse = NULL;
    tcsparseMap map = NULL;
    tcsparseMapInfo info = {.size = sizeof info};
    WORKS(tcsparseCreateStridedSites(&coarse, fine, &window, NULL));
    WORKS(tcsparsePlan(&map, fine, coarse, &window, NULL));
    WORKS(tcsparseGetMapInfo(map, &info));
    ck_assert_int_eq(info.pairs, cloud.count);
    tcsparseDestroyMap(map);
    tcsparseDestroySites(coarse);
    tcsparseDestroySites(fine);
    free(cloud.coords);
}

// With the default window, a tuned tile, and the output in the second column of the input's array.
TEST(a_worked_example_has_its_values) {
    int32_t coords[][3] = {{0, 0, 1}, {0, 0, 0}, {-1, 0, 0}, {7, 7, 7}};
    const float inputs[] = {1, 10, -20, NAN};
    const float wanted[] = {1 * 13 + 10 * 12 - 20 * 3, 1 * 14 + 10 * 13 - 20 * 4,
                            1 * 23 + 10 * 22 - 20 * 13};
    uint16_t weights[27];
    uint16_t rows[4][2] = {{0}};
    for (int i = 0; i < 27; i++)
        weights[i] = tc_float_to_half((float)i);
    for (int i = 0; i < 4; i++)
        rows[i][0] = tc_float_to_half(inputs[i]);
    tcsparseSites sites = sites_of((test_cloud){coords[0], 4, 3});
    tcsparseMap map = NULL;
    WORKS(tcsparsePlan(&map, sites, sites, NULL, NULL));
    tcsparseHalf *features = upload(rows, sizeof rows);
    tcsparseLayer layer = {.size = sizeof layer,
                           .input = features,
                           .weights = upload(weights, sizeof weights),
                           .output = features + 1,
                           .inputChannels = 1,
                           .outputChannels = 1,
                           .inputPitch = 2,
                           .outputPitch = 2,
                           .flags = TCSPARSE_RELU};
    WORKS(tcsparseTune(map, &layer, NULL));
    ck_assert(layer.tile >= 1 && layer.tile <= tcsparseGetTileCount());
    WORKS(tcsparseExec(map, &layer, NULL));
    backend_copy(rows, features, sizeof rows);
    for (int i = 0; i < 3; i++)
        ck_assert_float_eq(tc_half_to_float(rows[i][1]), fmaxf(wanted[i], 0));
    ck_assert_float_nan(tc_half_to_float(rows[3][1]));
    backend_free((void *)layer.weights);
    backend_free(features);
    tcsparseDestroyMap(map);
    tcsparseDestroySites(sites);
}

void add_sparse_case_tests(TCase *tests) {
    add_file_tests(tests);
}
