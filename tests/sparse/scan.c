// A laser scan at 2 cm, from the folder in TCFFT_DATA or else ../shared/data.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "examples/sparse/scan.h"
#include "tests/sparse/layers.h"

enum { SCAN_VOXELS = 41484 };

static char path[4096];

static void check_layers(test_cloud cloud, test_map expected, int widest, int row_step) {
    tcsparseSites sites = sites_of(cloud);
    tcsparseWindow window = {.size = sizeof window, .flags = TCSPARSE_BACKWARD};
    tcsparseMap map = plan_and_check(sites, sites, &window, expected);
    tcsparseMapInfo info = {.size = sizeof info};
    WORKS(tcsparseGetMapInfo(map, &info));
    // In the order of their keys, the outputs would need 3.3 times the pairs.
    ck_assert_double_le((double)info.paddedPairs, 1.6 * (double)info.pairs);
    for (int channels = 32; channels <= widest; channels *= 2)
        (void)run_and_check(map, expected,
                            (test_layer){.in = channels,
                                         .out = channels,
                                         .bias = true,
                                         .gradients = channels == 32 && cloud.count == SCAN_VOXELS
                                                          ? ALL_GRADIENTS
                                                          : 0,
                                         .row_step = row_step});
    tcsparseDestroyMap(map);
    tcsparseDestroySites(sites);
}

// The copies do not touch, so each has the map of the first.
static void check_copies(test_cloud cloud, test_map one) {
    voxel_list copies = tile_voxels((voxel_list){cloud.coords, (size_t)cloud.count});
    test_map all = {test_allocate(copies.count * one.offsets, sizeof(int32_t)), (int)copies.count,
                    (int)copies.count, one.offsets};
    for (size_t i = 0; i < copies.count * one.offsets; i++) {
        size_t row = i % copies.count;
        int32_t from = one.neighbors[i / copies.count * cloud.count + row % cloud.count];
        all.neighbors[i] = from < 0 ? from : (int32_t)(from + row - row % cloud.count);
    }
    check_layers((test_cloud){copies.coords, (int)copies.count, 3}, all, 64, 101);
    free(all.neighbors);
    free(copies.coords);
}

START_TEST(the_scan_is_mapped_and_convolved) {
    voxel_list scan = read_scan(path, SCAN_VOXEL_METRES);
    test_cloud cloud = {scan.coords, (int)scan.count, 3};
    ck_assert_int_eq(cloud.count, SCAN_VOXELS);
    test_random random = {5};
    shuffle_rows(&cloud, &random);
    tcsparseWindow window = cubic_window(3, 1);
    test_map expected = brute_force_map(cloud, cloud, &window);
    check_layers(cloud, expected, at_full_size ? 256 : 32, 17);
    if (at_full_size)
        check_copies(cloud, expected);
    free(expected.neighbors);
    free(cloud.coords);
}
END_TEST

void add_sparse_scan_tests(TCase *tests) {
    const char *folder = getenv("TCFFT_DATA");
    (void)snprintf(path, sizeof path, "%s/room_scan.f32", folder ? folder : "../shared/data");
    if (access(path, R_OK) == 0)
        tcase_add_test(tests, the_scan_is_mapped_and_convolved);
    else
        printf("SKIPPED %s: no such file; TCFFT_DATA names the folder\n", path);
}
