// The kernels that do a whole STFT, or its inverse.
#include <stdlib.h>
#include <string.h>

#include "tests/support/backend.h"
#include "tests/support/frame_jobs.h"
#include "tests/support/suites.h"

// On the GPU, enough for a warp to have several tasks of several rounds.
static long long many_frames(frame_kernel kernel) {
    return backend_is_gpu() ? (6 << 20) / kernel.length + 1 : (40 << 10) / kernel.length + 1;
}

static void expect_right_by(test_job job, frame_kernel kernel) {
    expect_job_right_by(job, kernel.kind, kernel.length);
}

LOOP_TEST(every_kernel_is_right_in_any_order, 0, FRAME_KERNELS) {
    const frame_kernel kernel = frame_kernel_at(_i);
    test_job job = frame_job(kernel, kernel.length / 4, many_frames(kernel));
    expect_right_by(job, kernel);
    job = as_complex(frame_job(kernel, kernel.length / 2, 23), TCFFT_FP32);
    expect_frame_kernel(&job, kernel);
    const job_data data = job_noise(&job, 1, 1);
    double complex *result = job_run(&job, data);
    job.shuffle = 1 + (uint32_t)_i;
    expect_same_bits(&job, data, result);
    expect_modelled(&job, data, result, job_noise_bound(&job));
}

// Odd lengths and offsets give the signals, and the rows, every alignment.
LOOP_TEST(every_format_works_at_any_alignment, 0, FRAME_KERNELS) {
    const frame_kernel kernel = frame_kernel_at(_i);
    const int last = _i < FORWARD_FRAME_KERNELS    ? TCFFT_INT16
                     : strstr(kernel.kind, "fp32") ? TCFFT_FP32
                                                   : TCFFT_BF16;
    for (int format = TCFFT_FP16; format <= last; format++) {
        const int turn = _i + format;
        test_job job = frame_job(kernel, kernel.length / 2 + turn % 3, 11);
        job = from_format(job, (tcfftFormat)format);
        job = turn % 4 < 3 ? as_complex(job, (tcfftFormat)(turn % 4)) : job;
        job.batch = 3;
        job.problem.signalLength = 10 * job.problem.hop + 1;
        job.offset[INPUT_SIDE] = turn % 5;
        job.offset[OUTPUT_SIDE] = turn % 7;
        job.scale = 0x1p-9;
        job.watches_overflow = turn % 2;
        expect_right_by(job, kernel);
    }
}

LOOP_TEST(frames_may_lie_anywhere, 0, FRAME_KERNELS) {
    const frame_kernel kernel = frame_kernel_at(_i);
    const long long n = kernel.length;
    const long long hops[] = {n / 16 + 1, n, n + 12, n / 4};
    // For shorter frames, the FP32 inverse's planner takes kernels that skip what is cropped.
    const long long shortest = strstr(kernel.kind, "istft_fp32") ? n / 2 : n / 8;
    const long long lengths[] = {n, n - 3, n - 56, shortest};
    for (int turn = 0; turn < 4; turn++) {
        test_job job = frame_job(kernel, hops[turn], turn ? 7 : 21);
        tcfftProblem *p = &job.problem;
        (_i < FORWARD_FRAME_KERNELS ? p->inputLength : p->outputLength)[0] =
            lengths[(turn + _i) % 4];
        // Frames then run past the signal's end, or the signal past theirs.
        p->flags &= ~(TCFFT_REFLECT_EDGES | (turn % 2 ? TCFFT_CENTER_FRAMES : 0));
        p->frames = turn ? 7 : 21;
        p->signalLength = (turn + _i) % 3 ? 9 * p->hop + 2 * n : 3 * p->hop + 5;
        if (turn == 1) {
            p->inputWindow[0] = p->outputWindow[0] = NULL;
            p->flags &= ~TCFFT_DIVIDE_BY_WINDOW;
        }
        expect_right_by(job, kernel);
    }
}

// Three batch axes that cannot be joined, and gaps between the spectra.
LOOP_TEST(a_call_brings_its_length_and_window, 0, FRAME_KERNELS) {
    const frame_kernel kernel = frame_kernel_at(_i);
    test_job job = frame_job(kernel, kernel.length / 4, 10);
    tcfftProblem *p = &job.problem;
    job.window_per_call = true;
    job.planned_length = 40 * p->hop;
    job.planned_frames = 41;
    expect_right_by(job, kernel);
    static const long long steps[] = {4, 1, 2};
    const bool is_forward = _i < FORWARD_FRAME_KERNELS;
    p->batchRank = 3;
    p->batch[1] = p->batch[2] = 2;
    job.batch = 8;
    p->inputStride[0] = p->outputStride[0] = 1;
    p->frameStride = kernel.length / 2 + 4;
    for (int axis = 0; axis < 3; axis++) {
        (is_forward ? p->inputBatchStride : p->outputBatchStride)[axis] =
            (41 * p->hop + 1) * steps[axis];
        (is_forward ? p->outputBatchStride : p->inputBatchStride)[axis] =
            42 * p->frameStride * steps[axis];
    }
    expect_right_by(job, kernel);
}

LOOP_TEST(bins_are_cropped_and_summed_to_bands, 0, FORWARD_FRAME_KERNELS) {
    const frame_kernel kernel = frame_kernel_at(_i);
    test_job job = frame_job(kernel, kernel.length * 2 / 5, 23);
    job.problem.logFloor = 1e-10;
    expect_right_by(with_bands(job, 80), kernel);
    job.problem.outputStart[0] = 3;
    job.problem.outputLength[0] = kernel.length / 3;
    job.problem.logFloor = _i % 2 ? 10 : 0;
    expect_right_by(job, kernel);
    job.problem.logFloor = 0;
    expect_right_by(as_complex(job, _i % 2 ? TCFFT_FP16 : TCFFT_FP32), kernel);
    job.watches_overflow = true;
    expect_right_by(with_bands(job, 33), kernel);
}

// The kernel then stores power in the workspace, a chunk at a time.
TEST(a_dense_matrix_is_left_to_an_epilogue) {
    enum { BANDS = 80, BINS = 201 };
    static float weights[BANDS * BINS];
    for (int i = 0; i < BANDS * BINS; i++)
        weights[i] = (float)(1 + i % 7);
    test_job job = frame_job((frame_kernel){"stft", 400}, 160, 20);
    job.problem.bands = BANDS;
    job.problem.bandWeights = weights;
    job.planned_length = 1 << 16;
    ck_assert(job_uses(&job, "stft_400"));
    expect_job_right_by(job, "fft_epilogue", 0);
}

// Each would be quickest on these kernels, if they took it.
LOOP_TEST(other_options_go_to_other_kernels, 0, 2 * 9) {
    static const float slope[201] = {1, 2, 3, 4};
    const bool is_forward = _i % 2;
    const frame_kernel kernel = {is_forward ? "stft" : "istft", 400};
    test_job job = as_complex(frame_job(kernel, 160, 12), TCFFT_FP32);
    tcfftProblem *p = &job.problem;
    switch (_i / 2) {
    case 0:
        p->flags |= is_forward ? TCFFT_IFFTSHIFT_INPUT : TCFFT_FFTSHIFT_OUTPUT;
        break;
    case 1:
        (is_forward ? p->outputWindow : p->inputWindow)[0] = slope;
        break;
    case 2:
        p->flags |= is_forward ? TCFFT_PLANAR_OUTPUT : TCFFT_PLANAR_INPUT;
        p->batch[0] = job.batch = 64;
        break;
    case 3:
        (is_forward ? p->inputStride : p->outputStride)[0] = 2;
        (is_forward ? p->inputBatchStride : p->outputBatchStride)[0] = 4000;
        break;
    case 4: // bins before frames
        (is_forward ? p->outputStride : p->inputStride)[0] = 12;
        (is_forward ? p->outputBatchStride : p->inputBatchStride)[0] = 12LL * 201;
        p->frameStride = 1;
        break;
    case 5:
        p->inputWindow[0] = NULL;
        p->inputLength[0] = is_forward ? 800 : 150;
        p->flags |= is_forward ? TCFFT_POLYPHASE : 0;
        break;
    case 6:
        p->flags |= is_forward ? TCFFT_POWER | TCFFT_SUM_FRAMES : 0;
        p->outputStart[0] = 8;
        break;
    case 7:
        p->hop = 900;
        break;
    default:
        p->type = is_forward ? TCFFT_C2C : p->type;
        p->inputFormat = TCFFT_INT16;
    }
    ck_assert(!job_uses(&job, kernel.kind));
    expect_job_right_on_noise(&job);
}

TEST(fp32_samples_get_tensor_cores_only_if_half_precision_will_do) {
    const frame_kernel kernel = {"stft_fp32", 400};
    test_job job = with_bands(frame_job(kernel, 160, 3001), 80);
    job.problem.logFloor = 1e-10;
    expect_frame_kernel(&job, kernel);
    job.problem.precision = TCFFT_PRECISION_HALF;
    expect_frame_kernel(&job, (frame_kernel){"stft", 400});
    job.problem.signalLength = 16000;
    expect_job_right_by(job, "stft", 400);
}

void add_frame_kernel_tests(TCase *tests) {
    add_file_tests(tests);
}
