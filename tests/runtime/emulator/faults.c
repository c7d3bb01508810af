// Each planted fault fails the launch, with a message that names it.
#include <stdio.h>

#include "tests/runtime/emulator/emu.h"

// NOLINTBEGIN(readability-non-const-parameter): every kernel has the one signature

static void misaligned_shared(uint32_t *scratch) {
    tc_shared_load(scratch, 8, 4);
}

static void past_shared(uint32_t *scratch) {
    tc_shared_store(SMALL_SHARED_BYTES, scratch, 1);
}

static void before_shared(uint32_t *scratch) {
    tc_cp_async(0U - 16, scratch, 4);
}

static void three_words(uint32_t *scratch) {
    tc_shared_store(0, scratch, 3);
}

static void three_word_cp_async(uint32_t *scratch) {
    tc_cp_async(0, scratch, 3);
}

static void misaligned_store(uint32_t *scratch) {
    tc_global_store(scratch + 1, scratch + 4, 2);
}

static void misaligned_cp_async(uint32_t *scratch) {
    tc_cp_async(0, scratch + 2, 4);
}

static void misaligned_table(uint32_t *scratch) {
    tc_table_load(scratch, scratch + 5);
}

static void misaligned_table_pair(uint32_t *scratch) {
    tc_table_load_pair(scratch, scratch + 5);
}

static void misaligned_l2_pair(uint32_t *scratch) {
    tc_l2_load(scratch, scratch + 5, 2);
}

static void ragged_prefetch(uint32_t *scratch) {
    tc_prefetch_l2_streaming(scratch, 24);
}

static void misaligned_cluster_pair(uint32_t *scratch) {
    tc_cluster_arrive_local();
    tc_cluster_wait();
    tc_cluster_load_pair(scratch, tc_block() % 2, 4);
}

static void pair_outside_cluster(uint32_t *scratch) {
    tc_cluster_load_pair(scratch, 2, 0);
}

static void null_store(uint32_t *scratch) {
    tc_global_store(NULL, scratch, 1);
}

static void cp_async_never_awaited(uint32_t *scratch) {
    tc_cp_async(0, scratch, 1);
}

static void lane_skips_barrier(uint32_t *scratch) {
    (void)scratch;
    if (tc_thread() != 37)
        tc_block_sync();
}

static void warp_skips_barrier(uint32_t *scratch) {
    (void)scratch;
    if (tc_thread() < 32)
        tc_block_sync();
}

static void warps_at_different_barriers(uint32_t *scratch) {
    (void)scratch;
    if (tc_thread() < 32)
        tc_block_sync();
    else
        tc_block_sync();
}

static void half_a_warp_multiplies(uint32_t *scratch) {
    float d[8] = {0};
    if (tc_thread() % 2)
        tc_mma(d, scratch, scratch);
    tc_warp_sync();
}

static void counter_never_reached(uint32_t *scratch) {
    while (tc_thread() == 5 && !tc_counter_await(scratch, 1))
        ;
    tc_block_sync();
}

// Works only if the whole grid is resident.
static void grid_barrier(uint32_t *scratch) {
    if (tc_thread() == 0) {
        tc_counter_signal(scratch);
        while (!tc_counter_await(scratch, tc_block_count()))
            ;
    }
}

static void trap_on_timeout(uint32_t *scratch) {
    if (!tc_counter_await(scratch, 1))
        tc_trap();
}

static void two_arrivals(uint32_t *scratch) {
    (void)scratch;
    tc_cluster_arrive_local();
    tc_cluster_arrive_local();
}

static void wait_alone(uint32_t *scratch) {
    (void)scratch;
    tc_cluster_wait();
}

static void arrival_alone(uint32_t *scratch) {
    (void)scratch;
    tc_cluster_arrive_local();
}

static void cluster_sync(void) {
    tc_cluster_arrive_local();
    tc_cluster_wait();
}

static void block_skips_cluster_barrier(uint32_t *scratch) {
    (void)scratch;
    if (tc_block() % 2)
        cluster_sync();
}

enum { INBOX = 4 * SMALL_THREADS };

static void store_outside_cluster(uint32_t *scratch) {
    tc_cluster_send(2, 0, scratch, 1, INBOX);
}

static void store_before_start(uint32_t *scratch) {
    tc_cluster_send(1 - tc_block() % 2, 0, scratch, 1, INBOX);
    cluster_sync();
}

static void store_to_ended_block(uint32_t *scratch) {
    uint32_t *ended_threads = scratch + tc_block() / 2;
    cluster_sync();
    if (tc_block() % 2) {
        tc_counter_signal(ended_threads);
        return;
    }
    tc_counter_await(ended_threads, SMALL_THREADS);
    tc_cluster_send(1, 0, scratch, 1, INBOX);
}

// Each thread sends the other block a word, where that expects so many bytes.
static void send_words(uint32_t *scratch, uint32_t bytes) {
    if (tc_thread() == 0) {
        tc_inbox_open(INBOX);
        tc_inbox_expect(INBOX, bytes);
    }
    cluster_sync();
    tc_cluster_send(1 - tc_block() % 2, 4 * tc_thread(), scratch, 1, INBOX);
}

static void send_never_awaited(uint32_t *scratch) {
    send_words(scratch, 4 * SMALL_THREADS);
    cluster_sync();
}

static void send_too_little(uint32_t *scratch) {
    send_words(scratch, 8 * SMALL_THREADS);
    tc_inbox_wait(INBOX, 0);
}

static void send_too_much(uint32_t *scratch) {
    send_words(scratch, 4 * SMALL_THREADS - 4);
    cluster_sync();
    tc_inbox_wait(INBOX, 0);
}

static void send_without_inbox(uint32_t *scratch) {
    cluster_sync();
    tc_cluster_send(1 - tc_block() % 2, 0, scratch, 1, INBOX);
    cluster_sync();
}

// NOLINTEND(readability-non-const-parameter)

static const struct {
    small_kernel *body;
    int cluster_blocks;
    const char *message;
} faults[] = {
    {misaligned_shared, 1, "misaligned shared access: 16 bytes at offset 8"},
    {past_shared, 1, "out of bounds: 4 bytes at offset 8192 of 8192"},
    {before_shared, 1, "out of bounds"},
    {three_words, 1, "access of 3 words"},
    {three_word_cp_async, 1, "cp.async of 3 words"},
    {misaligned_store, 1, "misaligned global access: 8 bytes"},
    {misaligned_cp_async, 1, "misaligned global access: 16 bytes"},
    {misaligned_table, 1, "misaligned global access: 16 bytes"},
    {misaligned_table_pair, 1, "misaligned global access: 8 bytes"},
    {misaligned_l2_pair, 1, "misaligned global access: 8 bytes"},
    {ragged_prefetch, 1, "a prefetch of 24 bytes"},
    {misaligned_cluster_pair, 2, "misaligned shared access: 8 bytes at offset 4"},
    {pair_outside_cluster, 2, "rank 2 in a cluster of 2"},
    {null_store, 1, "null pointer"},
    {cp_async_never_awaited, 1, "cp.async pending"},
    {lane_skips_barrier, 1, "at tc_block_sync while thread 37 is at the kernel's end"},
    {warp_skips_barrier, 1, "at tc_block_sync while thread 32 is at the kernel's end"},
    {warps_at_different_barriers, 1, "at tc_block_sync while thread 32 is at tc_block_sync"},
    {half_a_warp_multiplies, 1, "divergent barrier: it is at tc_warp_sync"},
    {counter_never_reached, 1, "thread 5: deadlock: it awaits 1 on a counter that is at 0"},
    {trap_on_timeout, 1, "it has trapped"},
    {grid_barrier, 1, "deadlock: it awaits 4"},
    {two_arrivals, 2, "a second arrival"},
    {wait_alone, 2, "a wait with no arrival"},
    {arrival_alone, 2, "ended after an arrival"},
    {block_skips_cluster_barrier, 2, "deadlock: it is at tc_cluster_wait"},
    {store_outside_cluster, 2, "rank 2 in a cluster of 2"},
    {store_before_start, 2, "may not have started"},
    {store_to_ended_block, 2, "which has ended"},
    {send_never_awaited, 2, "not waited for this tc_cluster_send"},
    {send_too_little, 2, "deadlock: the inbox"},
    {send_too_much, 2, "the next round has begun"},
    {send_without_inbox, 2, "no inbox open"},
};

LOOP_TEST(a_fault_is_caught_in_every_schedule, 0, COUNT(faults)) {
    for (int schedule = 0; schedule < SCHEDULES; schedule += 5) {
        _Alignas(16) uint32_t scratch[SCRATCH_WORDS] = {0};
        choose_schedule(schedule);
        FAILS(run_small(faults[_i].body, 4, faults[_i].cluster_blocks, scratch), TC_EXEC_FAILED,
              faults[_i].message);
    }
}

static void one_thread_faults(uint32_t *scratch) {
    scratch[0] = __LINE__ + 2;
    if (tc_block() == 2 && tc_thread() == 41)
        tc_shared_store(2, scratch, 1);
}

TEST(a_message_says_where_and_the_next_launch_works) {
    uint32_t line = 0;
    char where[80];
    tc_status status = run_small(one_thread_faults, 4, 1, &line);
    (void)snprintf(where, sizeof where, "kernel small, line %u, block 2, thread 41: ", line);
    FAILS(status, TC_EXEC_FAILED, where);
    SUCCEEDS(run_small(one_thread_faults, 2, 1, &line));
}

TEST(resident_blocks_can_wait_for_each_other) {
    for (int schedule = 0; schedule < SCHEDULES; schedule++) {
        uint32_t arrivals = 0;
        choose_schedule(schedule);
        tc_emu_control()->resident_clusters = 4;
        SUCCEEDS(run_small(grid_barrier, 4, 1, &arrivals));
        ck_assert_uint_eq(arrivals, 4);
    }
}

void add_fault_tests(TCase *tests) {
    add_file_tests(tests);
}
