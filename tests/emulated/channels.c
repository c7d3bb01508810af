// What the spectrometers and filter banks of integer samples move through memory, and that no order
// of blocks and warps changes their bits.
#include "tests/emulated/counts.h"
#include "tests/emulated/groups.h"
#include "tests/support/channel_jobs.h"

// On one multiprocessor, so that blocks have many frames. It checks the result too.
static tc_emu_counters count_job(const test_job *job, int order) {
    tc_emu_control()->limits.multiprocessors = 1;
    REQUIRE(job_uses(job, radio_kernel(job)), "%s takes other kernels", job_name(job));
    tcfftHandle plan = job_plan(job, NULL, NULL);
    job_arrays arrays = arrays_with_noise(job, 1);
    const tc_emu_counters counts = count_exec(plan, &arrays);
    expect_same_bits_in_schedule(plan, &arrays, order);
    expect_arrays_right(&arrays);
    arrays_destroy(&arrays);
    SUCCEEDS(tcfftDestroy(plan));
    return counts;
}

// At 16384 two neighbouring blocks load it, and meet in L2. Only the mirror images of real samples'
// channels have bank conflicts, once in a block's life.
LOOP_TEST(a_spectrometer_loads_each_byte_once, 0, 11) {
    const long long n = 512 << _i / 2;
    const radio_samples samples = _i % 3 ? _i % 3 + 1 : RADIO_INT8;
    test_job job = radio_job(n, 1, n > 2048 ? 7 : 41, _i > 7 ? RADIO_INT8 : samples, TCFFT_FP32);
    job.problem.batch[0] = 1;
    job = _i % 2 ? with_polarisations(job) : job;
    const tc_emu_counters counts = count_job(&job, _i);
    ck_assert_uint_eq(counts.watched_bytes_loaded,
                      job_side_bytes(&job, INPUT_SIDE) * (n > 8192 ? 2 : 1));
    ck_assert_uint_le(counts.excess_wavefronts,
                      job.problem.type == TCFFT_R2C ? counts.blocks * n / 32 : 0);
}

// Four blocks take one signal, a few that they part, or two whole ones each.
// Only where they part any is there a pass that adds up rows.
LOOP_TEST(a_spectrometer_spreads_any_batch_over_one_wave, 0, 12) {
    static const long long batches[][2] = {{1, 120}, {3, 130}, {5, 75}, {8, 9}};
    const long long signals = batches[_i % 4][0];
    test_job job =
        radio_job(1024, 1, batches[_i % 4][1], _i / 4 == 1 ? RADIO_REAL : RADIO_INT8, TCFFT_FP32);
    job.problem.batch[0] = signals;
    job = _i / 4 == 2 ? with_polarisations(job) : job;
    const tc_emu_counters counts = count_job(&job, _i);
    ck_assert_uint_eq(counts.watched_bytes_loaded, job_side_bytes(&job, INPUT_SIDE));
    ck_assert_uint_eq(counts.launches, signals % 4 ? 2 : 1);
}

// Each block but the first also loads what its first frame shares with the one before.
LOOP_TEST(a_filter_bank_loads_each_byte_about_once, 0, 4) {
    enum { TAPS = 8 };
    const long long n = 512 << _i;
    test_job job = radio_job(n, TAPS, 18 << (3 - _i), _i == 2 ? RADIO_REAL : RADIO_INT8,
                             _i % 2 ? TCFFT_INT8 : TCFFT_FP16);
    job.problem.batch[0] = 1;
    const tc_emu_counters counts = count_job(&job, _i);
    const uint64_t input = job_side_bytes(&job, INPUT_SIDE);
    ck_assert_uint_eq(counts.launches, 1);
    ck_assert_uint_le(counts.blocks, 4096 / n);
    ck_assert_uint_eq(counts.watched_bytes_loaded, input + (counts.blocks - 1) * (TAPS - 1) * n *
                                                               (input / job.problem.signalLength));
    ck_assert_uint_eq(counts.global_bytes_stored, job_side_bytes(&job, OUTPUT_SIDE));
    ck_assert_uint_eq(counts.excess_wavefronts, 0);
}

// The smaller chunks have only one polarisation.
LOOP_TEST(a_chunk_may_part_two_polarisations, 0, 2) {
    const test_job job = with_polarisations(radio_job(1024, 1, 40, RADIO_INT8, TCFFT_FP32));
    tc_emu_control()->limits.multiprocessors = 1;
    tc_emu_control()->limits.chunk_bytes = (size_t)5000 << (2 * _i);
    expect_job_right_by(job, radio_kernel(&job), 1024);
}

// The frames of one signal in several chunks, and several signals in one.
LOOP_TEST(a_long_spectrometer_goes_on_from_chunk_to_chunk, 0, 2) {
    enum { LENGTH = 1 << 15 };
    test_job job = with_polarisations(radio_job(LENGTH, 1, _i ? 8 : 21, RADIO_INT8, TCFFT_FP32));
    job.problem.batch[0] = 1 + _i;
    tc_emu_control()->limits.multiprocessors = _i ? 1 : 12;
    tc_emu_control()->limits.chunk_bytes = (size_t)(_i ? 28 : 18) * 4 * LENGTH;
    expect_job_right_by(job, "channels_rows", 1024);
}

// The samples are read once, and the stage is written and read once.
LOOP_TEST(a_long_spectrometer_moves_ten_bytes_a_sample, 15, 19) {
    enum { FRAMES = 12 };
    test_job job = radio_job(1 << _i, 1, FRAMES, RADIO_INT8, TCFFT_FP32);
    job.problem.batch[0] = 1;
    const tc_emu_counters counts = count_job(&job, 0);
    ck_assert_uint_eq(counts.watched_bytes_loaded, job_side_bytes(&job, INPUT_SIDE));
    ck_assert_uint_eq(counts.global_bytes_stored, (UINT64_C(4) << _i) * (FRAMES + 2));
    ck_assert_uint_eq(counts.excess_wavefronts, 0);
}

void add_channel_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, tc_emu_reset, tc_emu_reset);
    add_file_tests(tests);
}
