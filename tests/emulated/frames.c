// What the kernels of a whole STFT, and of its inverse, move through memory; and their plans on a
// GPU with less shared memory.
#include <stdlib.h>
#include <string.h>

#include "runtime/emulator/control.h"
#include "tests/emulated/counts.h"
#include "tests/emulated/groups.h"
#include "tests/support/frame_jobs.h"

enum { FRAMES = 192 };

// A device of one block, whose tasks are then as long as a large call's.
static test_job on_one_multiprocessor(test_job job) {
    tc_emu_control()->limits.multiprocessors = tc_emu_control()->resident_clusters = 1;
    job.problem.batch[0] = job.batch;
    job.batch = 0;
    return job;
}

static tc_emu_counters count_job(const test_job *job, frame_kernel kernel) {
    expect_frame_kernel(job, kernel);
    tcfftHandle plan = job_plan(job, NULL, NULL);
    job_arrays arrays = arrays_with_noise(job, 1);
    const tc_emu_counters counts = count_exec(plan, &arrays);
    expect_arrays_right(&arrays);
    arrays_destroy(&arrays);
    SUCCEEDS(tcfftDestroy(plan));
    ck_assert_uint_eq(counts.launches, 1);
    ck_assert_uint_eq(counts.global_bytes_stored, job_side_bytes(job, OUTPUT_SIDE));
    return counts;
}

// Tasks overlap, so some of the input is loaded again, from L2.
LOOP_TEST(a_frame_moves_little_besides_its_own_bytes, 0, FRAME_KERNELS) {
    // Of a frame. Rows lie as the output does, so their stores have conflicts.
    static const int wavefronts[FRAME_KERNELS] = {
        28, 38,  47,  73,  93,  132, 140, 425, 74, 90, 126, 115, 191, 219, 227, 675,
        99, 129, 172, 170, 274, 305, 316, 656, 48, 57, 70,  102, 167, 225, 250};
    const frame_kernel kernel = frame_kernel_at(_i);
    const test_job job = on_one_multiprocessor(frame_job(kernel, kernel.length / 4, FRAMES));
    const tc_emu_counters counts = count_job(&job, kernel);
    const uint64_t input = job_side_bytes(&job, INPUT_SIDE);
    ck_assert_uint_le(counts.watched_bytes_loaded, input * (kernel.length == 2048 ? 16 : 14) / 10);
    ck_assert_uint_le(counts.shared_wavefronts, (uint64_t)wavefronts[_i] * 2 * FRAMES);
}

// Whatever the runs of a signal, and so however many warps are left idle to keep out of step with
// them.
LOOP_TEST(every_task_of_many_signals_is_done_once, 0, 4) {
    const frame_kernel kernel = {"stft", 400};
    test_job job = on_one_multiprocessor(frame_job(kernel, 400, 7 + 8 * _i));
    tc_emu_control()->limits.multiprocessors = tc_emu_control()->resident_clusters = 6;
    job.problem.batch[0] = 70;
    (void)count_job(&job, kernel);
}

// On tensor cores, and term by term, which weights too far apart for FP16 need.
LOOP_TEST(bands_avoid_each_others_banks, 0, 2) {
    enum { BANDS = 80, BINS = 201 };
    static float weights[BANDS * BINS];
    const frame_kernel kernel = {"stft", 400};
    test_job job = on_one_multiprocessor(with_bands(frame_job(kernel, 160, FRAMES), BANDS));
    memcpy(weights, job.problem.bandWeights, sizeof weights);
    for (int bin = 0; _i && bin < BINS; bin++)
        weights[bin] *= 0x1p-20F;
    job.problem.bandWeights = weights;
    job.problem.inputFormat = TCFFT_FP32;
    job.problem.precision = TCFFT_PRECISION_HALF;
    const tc_emu_counters counts = count_job(&job, kernel);
    ck_assert_uint_le(counts.shared_wavefronts, (uint64_t)72 * 2 * FRAMES);
    ck_assert_uint_le(counts.excess_wavefronts, (uint64_t)18 * 2 * FRAMES);
}

LOOP_TEST(a_smaller_gpu_gets_fewer_warps, 0, FRAME_KERNELS) {
    const frame_kernel kernel = frame_kernel_at(_i);
    tc_emu_control()->limits.shared_per_block = 99 << 10;
    tc_emu_control()->limits.shared_per_multiprocessor = 100 << 10;
    test_job job = on_one_multiprocessor(frame_job(kernel, kernel.length / 4, 49));
    job.problem.size = sizeof job.problem;
    tcfftHandle plan = 0;
    char text[2048];
    SUCCEEDS(tcfftPlan(&plan, &job.problem));
    SUCCEEDS(tcfftSetScale(plan, 1, 1 / (double)kernel.length));
    SUCCEEDS(tcfftDescribe(plan, text, sizeof text, NULL));
    const char *name = strstr(text, kernel.kind);
    REQUIRE(name && strtol(strstr(name, " and ") + 5, NULL, 10) <= 99, "the plan is\n%s", text);
    job_arrays arrays = arrays_with_noise(&job, 1);
    SUCCEEDS(arrays_exec(plan, &arrays));
    expect_arrays_right(&arrays);
    arrays_destroy(&arrays);
    SUCCEEDS(tcfftDestroy(plan));
}

// As a child plan: of an epilogue that stores int8, and of a cross-spectrum. A chunk has a few of a
// signal's frames, or several signals.
LOOP_TEST(frames_go_through_the_workspace_in_chunks, 0, 8) {
    const frame_kernel kernel = {_i % 2 ? "stft" : "stft_fp32", 400};
    test_job job = on_one_multiprocessor(frame_job(kernel, 160, 90));
    job.problem.batch[0] = 5;
    job.problem.flags &= ~TCFFT_POWER;
    job.problem.flags |= _i / 2 % 2 ? TCFFT_CROSS_SPECTRUM | TCFFT_SUM_FRAMES : 0;
    job.problem.outputFormat = _i / 2 % 2 ? TCFFT_FP32 : TCFFT_INT8;
    tc_emu_control()->limits.chunk_bytes = _i < 4 ? 128 << 10 : 700 << 10;
    expect_job_right_by(job, kernel.kind, kernel.length);
    job.planned_length = 20000;
    job.window_per_call = true;
    expect_job_right_by(job, kernel.kind, kernel.length);
}

void add_frame_traffic_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, tc_emu_reset, tc_emu_reset);
    add_file_tests(tests);
}
