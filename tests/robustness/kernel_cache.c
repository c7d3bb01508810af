// The CUDA back end's cache of loaded kernels, over the stand-in for the driver.
#include <limits.h>

#include "runtime/cuda/driver.h"
#include "runtime/device.h"
#include "tests/robustness/faults.h"
#include "tests/runtime/suite.h"
#include "tests/support/single_case.h"

enum { MULTIPROCESSORS = 132 };

static const uint32_t fatbins[2] = {1, 1};
static const tc_kernel plain = {"plain", &fatbins[0], 128, 1, 0, 0};
static int resident_threads = 2048;

static CUresult count_blocks(int *blocks, CUfunction function, int threads, size_t shared_bytes) {
    (void)function;
    *blocks = shared_bytes ? 1 : resident_threads / threads;
    return CUDA_SUCCESS;
}

static tc_device open_device(void) {
    tc_device device;
    SUCCEEDS(tc_device_open(&device));
    tc_driver.cuOccupancyMaxActiveBlocksPerMultiprocessor = count_blocks;
    return device;
}

typedef struct {
    tc_function function;
    long calls; // of the driver and the allocator
    long held;
} load;

static load load_kernel(const tc_device *device, const tc_kernel *kernel) {
    load result = {0};
    faults = (test_faults){.countdown = LONG_MAX};
    SUCCEEDS(tc_device_load(device, kernel, &result.function));
    result.calls = LONG_MAX - faults.countdown;
    result.held = faults.held;
    return result;
}

static int blocks_each(load loaded) {
    return loaded.function.resident_blocks / MULTIPROCESSORS;
}

TEST(a_second_load_calls_nothing_and_points_to_its_own_kernel) {
    const tc_device device = open_device();
    const tc_kernel copy = plain;
    const tc_kernel other = {"other", &fatbins[1], 128, 1, 0, 0};
    const load first = load_kernel(&device, &plain);
    const load between = load_kernel(&device, &other);
    const load second = load_kernel(&device, &copy);
    ck_assert_int_gt(first.calls, 0);
    ck_assert_ptr_ne(between.function.handle, first.function.handle);
    ck_assert_int_eq(second.calls, 0);
    ck_assert_ptr_eq(second.function.kernel, &copy);
    ck_assert_ptr_eq(second.function.handle, first.function.handle);
    ck_assert_int_eq(blocks_each(second), 16);
    ck_assert(second.function.starts_early);
}

TEST(other_blocks_are_counted_again_and_take_no_more_memory) {
    const tc_device device = open_device();
    tc_kernel kernel = plain;
    (void)load_kernel(&device, &kernel);
    for (int turn = 0; turn < 64; turn++) {
        // One of the two changes in each turn.
        kernel.threads = 32 * (1 + turn / 2);
        kernel.shared_bytes = (turn + 1) / 2 % 2 ? 200 << 10 : 0;
        const load loaded = load_kernel(&device, &kernel);
        ck_assert_int_eq(blocks_each(loaded), kernel.shared_bytes ? 1 : 2048 / kernel.threads);
        ck_assert_int_eq(loaded.held, 0);
    }
}

TEST(a_reset_context_is_asked_again_and_takes_no_more_memory) {
    const tc_device before = open_device();
    ck_assert_int_eq(blocks_each(load_kernel(&before, &plain)), 16);
    driver_context_id++;
    resident_threads = 1024;
    const tc_device after = open_device();
    const load loaded = load_kernel(&after, &plain);
    ck_assert_int_eq(blocks_each(loaded), 8);
    ck_assert_int_eq(loaded.held, 0);
    ck_assert_int_eq(load_kernel(&after, &plain).calls, 0);
}

TEST(clusters_are_counted_every_time) {
    const tc_device device = open_device();
    tc_kernel clustered = plain;
    clustered.cluster_blocks = 2;
    (void)load_kernel(&device, &plain);
    for (int turn = 0; turn < 2; turn++) {
        const load loaded = load_kernel(&device, &clustered);
        ck_assert_int_gt(loaded.calls, 0);
        ck_assert_int_eq(loaded.function.resident_blocks, 32); // the stand-in holds 16 clusters
    }
    ck_assert_int_eq(blocks_each(load_kernel(&device, &plain)), 16);
}

int main(void) {
    TCase *tests = tcase_create("cache");
    add_file_tests(tests);
    return run_single_case("kernel cache", tests);
}
