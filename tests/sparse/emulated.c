// What only the emulator can vary or count.
#include <stdlib.h>

#include "runtime/emulator/control.h"
#include "tests/sparse/layers.h"
#include "tests/support/runner.h"

static uint64_t run_small_layer(long long tile) {
    test_random random = {6};
    test_cloud cloud = random_cloud(&random, 150, 3, 9, 0);
    uint64_t digest = check_submanifold(
        cloud, 2, (test_layer){.in = 40, .out = 24, .gradients = ALL_GRADIENTS, .tile = tile});
    ck_assert(!tc_emu_counts()->awaits_follower); // the caller's next kernel may not wait
    free(cloud.coords);
    return digest;
}

LOOP_TEST(the_order_of_warps_does_not_matter, 1, tcsparseGetTileCount() + 1) {
    uint64_t digest = run_small_layer(_i);
    tc_emu_control()->warp_order = TC_EMU_REVERSE;
    tc_emu_control()->block_order = TC_EMU_SHUFFLED;
    ck_assert(run_small_layer(_i) == digest);
}

LOOP_TEST(a_tile_has_no_bank_conflicts_and_skips_empty_groups, 0, 2 * tcsparseGetTileCount()) {
    test_random random = {7};
    test_cloud cloud = random_cloud(&random, 100, 3, 12, 0);
    tcsparseWindow window = cubic_window(2, 1);
    tcsparseSites sites = sites_of(cloud);
    test_map expected = brute_force_map(cloud, cloud, &window);
    tcsparseMap map = plan_and_check(sites, sites, &window, expected);
    tcsparseMapInfo info = {.size = sizeof info};
    WORKS(tcsparseGetMapInfo(map, &info));
    tc_emu_reset();
    tc_emu_control()->count_accesses = true;
    (void)run_and_check(map, expected,
                        (test_layer){.in = 128,
                                     .out = 256,
                                     .flags = _i % 2 ? TCSPARSE_OUTPUT_MAJOR : 0,
                                     .tile = 1 + _i / 2});
    ck_assert_int_eq(tc_emu_counts()->conflict_line, 0);
    ck_assert_int_eq(tc_emu_counts()->matrix_products, info.paddedPairs * 128 * 256 / 4096);
    tcsparseDestroyMap(map);
    tcsparseDestroySites(sites);
    free(expected.neighbors);
    free(cloud.coords);
}

LOOP_TEST(gradients_have_no_bank_conflicts, 0, 9) {
    test_random random = {7};
    test_cloud cloud = random_cloud(&random, 100, 3, 12, 0);
    tcsparseWindow window = cubic_window(1, 1);
    window.flags = TCSPARSE_BACKWARD;
    tcsparseSites sites = sites_of(cloud);
    test_map expected = brute_force_map(cloud, cloud, &window);
    tcsparseMap map = plan_and_check(sites, sites, &window, expected);
    tc_emu_reset();
    tc_emu_control()->count_accesses = true;
    (void)run_and_check(
        map, expected,
        (test_layer){.in = 32 << _i / 3, .out = 32 << _i % 3, .gradients = ALL_GRADIENTS});
    ck_assert_int_eq(tc_emu_counts()->conflict_line, 0);
    tcsparseDestroyMap(map);
    tcsparseDestroySites(sites);
    free(expected.neighbors);
    free(cloud.coords);
}

// Whichever kernel ends the call, the caller's next one may not wait.
LOOP_TEST(no_choice_of_gradients_awaits_a_follower, 1, ALL_GRADIENTS + 1) {
    int32_t coords[] = {0, 0, 0, 0, 0, 1};
    (void)check_submanifold((test_cloud){coords, 2, 3}, 3,
                            (test_layer){.in = 3, .out = 5, .gradients = _i});
    ck_assert(!tc_emu_counts()->awaits_follower);
}

TEST(a_tile_that_does_not_fit_gives_way) {
    uint64_t digest = run_small_layer(0);
    tc_emu_control()->limits.shared_per_block = 48 << 10;
    ck_assert(run_small_layer(tcsparseGetTileCount()) == digest);
}

TEST(sites_stay_on_their_device) {
    int32_t coords[] = {0, 0, 0};
    tcsparseSites sites = sites_of((test_cloud){coords, 1, 3});
    tcsparseMap map = NULL;
    tc_emu_control()->current_device = 1;
    REFUSES(tcsparsePlan(&map, sites, sites, NULL, NULL), TCSPARSE_INVALID_DEVICE, "device 0");
    tcsparseDestroySites(sites);
    ck_assert_str_eq(tcsparseGetBackend(), "emulator");
}

void add_sparse_backend_tests(Suite *suite, int timeout_seconds) {
    TCase *tests = add_case(suite, "backend", timeout_seconds);
    tcase_add_checked_fixture(tests, tc_emu_reset, tc_emu_reset);
    add_file_tests(tests);
}
