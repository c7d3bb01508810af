// Each planted race puts a NaN in the result, and none once it is mended.
#include <math.h>

#include "runtime/half.h"
#include "tests/runtime/emulator/emu.h"

enum { SOURCE = 512, GRID = 4 };

static const uint32_t ONES = 0x3c003c00;
static bool mended;

static void put(uint32_t slot) {
    tc_shared_store(4 * slot, &ONES, 1);
}

static void show(uint32_t *scratch, uint32_t slot) {
    uint32_t word;
    tc_shared_load(&word, 4 * slot, 1);
    tc_global_store(&scratch[tc_block() * SMALL_THREADS + tc_thread()], &word, 1);
}

static void read_what_an_earlier_block_left(uint32_t *scratch) {
    if (mended || tc_block() < GRID - 1)
        put(tc_thread());
    show(scratch, tc_thread());
}

static void no_block_barrier(uint32_t *scratch) {
    put(tc_thread());
    if (mended)
        tc_block_sync();
    else
        tc_warp_sync();
    show(scratch, tc_thread() ^ 32);
}

static void no_warp_barrier(uint32_t *scratch) {
    put(tc_thread());
    if (mended)
        tc_warp_sync();
    show(scratch, tc_thread() ^ 1);
}

static void read_before_the_cp_async_is_awaited(uint32_t *scratch) {
    tc_cp_async(4 * tc_thread(), scratch + SOURCE, 1);
    if (mended)
        tc_cp_async_wait();
    tc_block_sync();
    show(scratch, tc_thread());
    tc_cp_async_wait();
}

static void cp_async_over_what_is_still_needed(uint32_t *scratch) {
    put(tc_thread());
    tc_block_sync();
    show(scratch, tc_thread() ^ 32);
    if (mended)
        tc_block_sync();
    tc_cp_async(4 * tc_thread(), scratch + SOURCE, 1);
    tc_block_sync();
    tc_cp_async_wait();
}

static void overwrite_a_source_in_flight(uint32_t *scratch) {
    const uint32_t zero = 0;
    uint32_t *source = &scratch[SOURCE + tc_block() * SMALL_THREADS + tc_thread()];
    tc_cp_async(4 * tc_thread(), source, 1);
    if (mended)
        tc_cp_async_wait();
    tc_global_store(source, &zero, 1);
    tc_cp_async_wait();
    show(scratch, tc_thread());
}

static void read_before_the_inbox_is_awaited(uint32_t *scratch) {
    const uint32_t inbox = 4 * SMALL_THREADS;
    if (tc_thread() == 0) {
        tc_inbox_open(inbox);
        tc_inbox_expect(inbox, 4 * SMALL_THREADS);
    }
    tc_cluster_arrive_local();
    tc_cluster_wait();
    tc_cluster_send(1 - tc_block() % 2, 4 * tc_thread(), &ONES, 1, inbox);
    tc_cluster_arrive_local();
    tc_cluster_wait();
    if (mended)
        tc_inbox_wait(inbox, 0);
    show(scratch, tc_thread());
    tc_inbox_wait(inbox, 0);
}

static small_kernel *const races[] = {
    read_what_an_earlier_block_left,
    no_block_barrier,
    no_warp_barrier,
    read_before_the_cp_async_is_awaited,
    cp_async_over_what_is_still_needed,
    overwrite_a_source_in_flight,
    read_before_the_inbox_is_awaited,
};

static int count_nans(small_kernel *body) {
    uint32_t scratch[SCRATCH_WORDS];
    for (int i = 0; i < SCRATCH_WORDS; i++)
        scratch[i] = i < SOURCE ? 0 : ONES;
    SUCCEEDS(run_small(body, GRID, 2, scratch));
    int nans = 0;
    for (int i = 0; i < GRID * SMALL_THREADS; i++) {
        bool is_nan = isnan(tc_half_to_float((uint16_t)scratch[i]));
        REQUIRE(is_nan || scratch[i] == ONES, "word %d is %#x", i, scratch[i]);
        nans += is_nan;
    }
    return nans;
}

LOOP_TEST(a_race_shows_in_every_schedule, 0, COUNT(races)) {
    for (int schedule = 0; schedule < SCHEDULES; schedule += 5) {
        choose_schedule(schedule);
        mended = false;
        ck_assert_int_gt(count_nans(races[_i]), 0);
        mended = true;
        ck_assert_int_eq(count_nans(races[_i]), 0);
    }
}

void add_race_tests(TCase *tests) {
    add_file_tests(tests);
}
