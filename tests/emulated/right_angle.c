// What the right-angle kernels move through global memory, and that no access of theirs to shared
// memory conflicts.
#include "runtime/emulator/control.h"
#include "tests/emulated/groups.h"
#include "tests/support/job_kernels.h"

enum { CHANNELS = 2, ROWS = 3 * CHANNELS, SIZES = 5 };

// Both gates, in vectors or singly.
static test_job job_at(int index, unsigned flags) {
    return (test_job){.problem = {.n = {(1024 << index / 2) - index % 2},
                                  .type = TCFFT_R2R,
                                  .batchRank = 2,
                                  .batch = {ROWS / CHANNELS, CHANNELS},
                                  .operation = TCFFT_CONVOLVE,
                                  .mode = TCFFT_CAUSAL,
                                  .flags = TCFFT_FILTER_PER_CHANNEL | TCFFT_GATE_INPUT |
                                           TCFFT_GATE_OUTPUT | flags}};
}

// It counts the loads of the input apart, or of its gate.
static tc_emu_counters count_call(const test_job *job, bool watches_gate) {
    ck_assert(job_uses(job, "right_angle"));
    job_arrays arrays = arrays_with_noise(job, 1);
    tc_emu_reset();
    tc_emu_control()->count_accesses = true;
    tc_emu_control()->watched = watches_gate ? arrays.operands[INPUT_GATE].data : arrays.in.data;
    tc_emu_control()->watched_bytes = job_side_bytes(job, INPUT_SIDE);
    job_execute(&arrays);
    const tc_emu_counters counts = *tc_emu_counts();
    arrays_destroy(&arrays);
    ck_assert_uint_eq(counts.launches, 2);
    ck_assert_uint_eq(counts.watched_bytes_loaded, job_side_bytes(job, INPUT_SIDE));
    REQUIRE(!counts.excess_wavefronts, "line %d has bank conflicts", counts.conflict_line);
    return counts;
}

// Besides the result it stores each channel's spectrum in FP16, and an exponent.
LOOP_TEST(a_real_filter_moves_its_rows_once, 0, 2 * SIZES) {
    const test_job job = job_at(_i, 0);
    const uint64_t points = 1024U << _i / 2;
    const tc_emu_counters counts = count_call(&job, _i % 4 > 1);
    ck_assert_uint_eq(counts.global_bytes_stored,
                      job_side_bytes(&job, OUTPUT_SIDE) + CHANNELS * (4 * points + 4));
    // A point has 6 bytes of data and gates, 4 of its spectrum, and the rest of matrices.
    ck_assert_uint_le(counts.global_bytes_loaded + counts.table_bytes_loaded,
                      (ROWS + CHANNELS) * points * 31);
}

// A block clears its sums and stores them after each row, and each channel's are added up.
LOOP_TEST(the_gradient_of_taps_reads_its_rows_once, 0, 2 * SIZES) {
    const test_job job = job_at(_i, TCFFT_FILTER_GRADIENT);
    const uint64_t points = 1024U << _i / 2;
    ck_assert_uint_le(count_call(&job, _i % 4 > 1).global_bytes_stored,
                      points * (8 * (2 * ROWS + CHANNELS) + 2 * CHANNELS));
}

void add_right_angle_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, tc_emu_reset, tc_emu_reset);
    add_file_tests(tests);
}
