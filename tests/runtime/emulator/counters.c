// The emulator's counts of bytes moved and of bank conflicts.
#include "tests/runtime/emulator/emu.h"

// Lane l accesses `words` words at word (l % period) * stride + (l / period) * jump.
typedef struct {
    int words;
    uint32_t stride, period, jump, lanes;
    uint64_t wavefronts, excess;
} pattern;

static const pattern patterns[] = {
    {1, 1, 32, 0, 32, 1, 0},    // consecutive
    {1, 0, 32, 0, 32, 1, 0},    // a broadcast
    {1, 2, 32, 0, 32, 2, 1},    // every other bank
    {1, 32, 32, 0, 32, 32, 31}, // a column
    {1, 33, 32, 0, 32, 1, 0},   // a padded column
    {1, 32, 32, 0, 5, 5, 4},    // a few lanes of a column
    {1, 32, 2, 0, 32, 2, 1},    // two broadcasts from one bank
    {2, 2, 32, 0, 32, 2, 0},    // consecutive
    {2, 4, 32, 0, 32, 4, 2},    // every other pair of banks
    {2, 2, 8, 32, 32, 4, 2},    // the quarters of a half warp collide
    {4, 4, 32, 0, 32, 4, 0},    // consecutive
    {4, 4, 8, 256, 32, 4, 0},   // quarters may share banks
    {4, 8, 32, 0, 32, 8, 4},    // every other four banks
    {4, 32, 32, 0, 32, 32, 28}, // a column
    {4, 36, 32, 0, 32, 4, 0},   // a padded column
    {4, 4, 32, 0, 8, 1, 0},     // one quarter
};

enum { REPEATS = 3, WARPS = SMALL_THREADS / 32 };

static pattern chosen;

static void load_in_pattern(uint32_t *line) {
    uint32_t lane = tc_thread() % 32;
    uint32_t word = lane % chosen.period * chosen.stride + lane / chosen.period * chosen.jump;
    uint32_t words[4];
    *line = __LINE__ + 2;
    for (int i = 0; i < REPEATS && lane < chosen.lanes; i++)
        tc_shared_load(words, 4 * word, chosen.words);
}

LOOP_TEST(wavefronts_follow_the_hardware_rule, 0, COUNT(patterns)) {
    uint32_t line = 0;
    chosen = patterns[_i];
    tc_emu_control()->count_accesses = true;
    SUCCEEDS(run_small(load_in_pattern, 1, 1, &line));
    const tc_emu_counters *counts = tc_emu_counts();
    ck_assert_uint_eq(counts->shared_wavefronts, chosen.wavefronts * REPEATS * WARPS);
    ck_assert_uint_eq(counts->excess_wavefronts, chosen.excess * REPEATS * WARPS);
    ck_assert_int_eq(counts->conflict_line, chosen.excess ? (int)line : 0);
}

static void move_a_little(uint32_t *scratch) {
    uint32_t words[4];
    float d[8] = {0};
    tc_cp_async(16 * tc_thread(), scratch, 4);
    tc_cp_async_wait();
    tc_table_load(words, scratch);
    tc_mma(d, words, words);
    tc_shared_store(4 * tc_thread(), words, 1);
    tc_global_store(scratch + 8, words, 2);
}

TEST(traffic_is_counted_only_on_request) {
    _Alignas(16) uint32_t scratch[16] = {0};
    const uint64_t blocks = 5;
    const tc_emu_counters *counts = tc_emu_counts();
    SUCCEEDS(run_small(move_a_little, blocks, 1, scratch));
    ck_assert_uint_eq(counts->global_bytes_loaded + counts->shared_wavefronts, 0);
    tc_emu_control()->count_accesses = true;
    SUCCEEDS(run_small(move_a_little, blocks, 1, scratch));
    ck_assert_uint_eq(counts->launches, 2);
    ck_assert_uint_eq(counts->blocks, 2 * blocks);
    ck_assert_uint_eq(counts->matrix_products, 2 * blocks * WARPS);
    ck_assert_uint_eq(counts->global_bytes_loaded, blocks * SMALL_THREADS * 16);
    ck_assert_uint_eq(counts->table_bytes_loaded, blocks * SMALL_THREADS * 16);
    ck_assert_uint_eq(counts->global_bytes_stored, blocks * SMALL_THREADS * 8);
    ck_assert_uint_eq(counts->shared_wavefronts, blocks * WARPS * (4 + 1));
    tc_emu_reset();
    ck_assert_uint_eq(counts->launches, 0);
}

void add_counter_tests(TCase *tests) {
    add_file_tests(tests);
}
