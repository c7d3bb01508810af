// The controls do what they say, and the device interface keeps to its limits.
#include <pthread.h>

#include "tests/runtime/emulator/emu.h"

// scratch[0] counts the entries that follow it.
static void append(uint32_t *scratch, uint32_t entry) {
    scratch[1 + tc_counter_draw(scratch, 1)] = entry;
}

static void log_blocks(uint32_t *scratch) {
    if (tc_thread() == 0)
        append(scratch, tc_block());
}

static void log_threads(uint32_t *scratch) {
    append(scratch, tc_thread());
}

static void log_blocks_twice(uint32_t *scratch) {
    log_blocks(scratch);
    tc_block_sync();
    log_blocks(scratch);
}

LOOP_TEST(orders_run_forward_or_in_reverse, 0, 2) {
    uint32_t blocks[SCRATCH_WORDS] = {0};
    uint32_t threads[SCRATCH_WORDS] = {0};
    tc_emu_control()->block_order = _i ? TC_EMU_REVERSE : TC_EMU_FORWARD;
    tc_emu_control()->warp_order = tc_emu_control()->block_order;
    SUCCEEDS(run_small(log_blocks, SMALL_THREADS, 4, blocks));
    SUCCEEDS(run_small(log_threads, 1, 1, threads));
    for (uint32_t i = 0; i < SMALL_THREADS; i++) {
        ck_assert_uint_eq(blocks[1 + i], _i ? SMALL_THREADS - 1 - i : i);
        ck_assert_uint_eq(threads[1 + i], blocks[1 + i]);
    }
}

TEST(a_shuffle_runs_each_block_once_and_follows_its_seed) {
    enum { GRID = 37 };
    uint32_t logs[3][1 + GRID] = {{0}};
    tc_emu_control()->block_order = TC_EMU_SHUFFLED;
    for (uint32_t run = 0; run < 3; run++) {
        tc_emu_control()->seed = run / 2;
        SUCCEEDS(run_small(log_blocks, GRID, 1, logs[run]));
        uint64_t seen = 0;
        for (int i = 1; i <= GRID; i++)
            seen |= (uint64_t)1 << logs[run][i];
        ck_assert_uint_eq(seen, ((uint64_t)1 << GRID) - 1);
    }
    ck_assert_mem_eq(logs[0], logs[1], sizeof logs[0]);
    ck_assert_mem_ne(logs[0], logs[2], sizeof logs[0]);
}

static void expect_turns(tc_emu_interleaving interleaving, int resident, const char *expected) {
    uint32_t log[7] = {0};
    tc_emu_control()->interleaving = interleaving;
    tc_emu_control()->resident_clusters = resident;
    SUCCEEDS(run_small(log_blocks_twice, 3, 1, log));
    char turns[7] = "";
    for (int i = 0; i < 6; i++)
        turns[i] = (char)('0' + log[1 + i]);
    ck_assert_str_eq(turns, expected);
}

TEST(resident_blocks_interleave) {
    expect_turns(TC_EMU_RUN_AHEAD, 3, "001122");
    expect_turns(TC_EMU_TAKE_TURNS, 3, "012012");
    expect_turns(TC_EMU_TAKE_TURNS, 2, "010122");
    expect_turns(TC_EMU_TAKE_TURNS, 1, "001122");
}

static int resident_blocks(int cluster_blocks) {
    tc_kernel kernel = small_kernel_description(cluster_blocks);
    tc_device device;
    tc_function function;
    SUCCEEDS(tc_device_open(&device));
    SUCCEEDS(tc_device_load(&device, &kernel, &function));
    return function.resident_blocks;
}

TEST(few_blocks_are_resident) {
    ck_assert_int_eq(resident_blocks(1), 3);
    ck_assert_int_eq(resident_blocks(8), 16);
    tc_emu_control()->resident_clusters = 1;
    ck_assert_int_eq(resident_blocks(8), 8);
}

TEST(what_exceeds_the_limits_is_refused) {
    uint32_t log[SCRATCH_WORDS] = {0};
    FAILS(run_small(log_blocks, 32, 32, log), TC_NOT_SUPPORTED, "clusters of 32 blocks");
    FAILS(run_small(log_blocks, 3, 2, log), TC_EXEC_FAILED, "cannot run 3 blocks");
    FAILS(run_small(log_blocks, 0, 1, log), TC_EXEC_FAILED, "cannot run 0 blocks");
    tc_emu_control()->limits.cluster_blocks = 1;
    FAILS(run_small(log_blocks, 2, 2, log), TC_NOT_SUPPORTED, "the limit is 1");
    tc_emu_control()->limits.shared_per_block = SMALL_SHARED_BYTES - 1;
    FAILS(run_small(log_blocks, 1, 1, log), TC_NOT_SUPPORTED, "8192 bytes of shared memory");
    ck_assert_uint_eq(log[0], 0);
}

TEST(a_description_must_match_its_code) {
    tc_device device;
    tc_function function;
    SUCCEEDS(tc_device_open(&device));
    tc_kernel kernel = small_kernel_description(1);
    kernel.threads *= 2;
    FAILS(tc_device_load(&device, &kernel, &function), TC_NOT_SUPPORTED, "128 threads");
    kernel = small_kernel_description(1);
    kernel.argument_bytes++;
    FAILS(tc_device_load(&device, &kernel, &function), TC_NOT_SUPPORTED, "bytes of arguments");
}

TEST(there_are_two_devices) {
    tc_device device;
    tc_emu_control()->current_device = 1;
    SUCCEEDS(tc_device_open(&device));
    SUCCEEDS(tc_device_check_current(&device));
    tc_emu_control()->current_device = 0;
    FAILS(tc_device_check_current(&device), TC_INVALID_DEVICE, "device 1, but device 0");
    tc_emu_control()->current_device = TC_EMU_DEVICES;
    FAILS(tc_device_open(&device), TC_SETUP_FAILED, "no emulated device 2");
}

TEST(memory_is_aligned_and_starts_as_poison) {
    tc_device device;
    void *memory = NULL;
    SUCCEEDS(tc_device_open(&device));
    SUCCEEDS(tc_device_allocate(&device, 8, &memory));
    SUCCEEDS(tc_device_zero(&device, memory, 4, NULL));
    ck_assert_uint_eq((uintptr_t)memory % 256, 0);
    ck_assert_mem_eq(memory, "\0\0\0\0\xff\xff\xff\xff", 8);
    tc_device_free(&device, memory);
}

enum { HOST_THREADS = 4, LAUNCHES = 20 };

static void *launch_repeatedly(void *launches) {
    for (int i = 0; i < LAUNCHES; i++) {
        uint32_t log[SCRATCH_WORDS] = {0};
        if (run_small(log_blocks_twice, 8, 2, log) != TC_OK || log[0] != 16)
            return NULL;
    }
    *(uint64_t *)launches = tc_emu_counts()->launches;
    return NULL;
}

TEST(host_threads_launch_at_once_with_their_own_controls) {
    pthread_t threads[HOST_THREADS];
    uint64_t launches[HOST_THREADS] = {0};
    tc_emu_control()->limits.cluster_blocks = 1;
    for (int i = 0; i < HOST_THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, launch_repeatedly, &launches[i]), 0);
    for (int i = 0; i < HOST_THREADS; i++)
        ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
    for (int i = 0; i < HOST_THREADS; i++)
        ck_assert_uint_eq(launches[i], LAUNCHES);
    ck_assert_uint_eq(tc_emu_counts()->launches, 0);
}

void add_control_tests(TCase *tests) {
    add_file_tests(tests);
}
