// Options at the ends of what they allow, which draws seldom reach.
#include <math.h>

#include "tests/support/backend.h"
#include "tests/support/job.h"
#include "tests/support/job_layout.h"
#include "tests/support/suites.h"

// With zeros, so that some samples have no weight.
static const float window[12] = {0, 0.5F, 1, 1, 0, 0, 1, 0.5F, 1, 0.75F, 1, 0};

#define BATCH(count) .batchRank = 1, .batch = {count}
#define ADDED (TCFFT_OVERLAP_ADD | TCFFT_DIVIDE_BY_WINDOW)
#define SUMMED .outputFormat = TCFFT_FP32, .flags = TCFFT_POWER | TCFFT_SUM_FRAMES
#define MIRRORED .flags = (TCFFT_CENTER_FRAMES | TCFFT_REFLECT_EDGES)
#define CONVOLVE(how) .operation = TCFFT_CONVOLVE, .mode = how

static const tcfftProblem corners[] = {
    {.n = {1000}, BATCH(3), .inputLength = {1}},
    {.n = {6000}, BATCH(2), .type = TCFFT_C2R, .inputLength = {1}},
    {.n = {131}, BATCH(300), .outputStart = {130}, .flags = TCFFT_FFTSHIFT_OUTPUT},
    {.n = {100}, BATCH(300), .type = TCFFT_R2C, .outputStart = {50}},
    {.rank = 3,
     .n = {1, 50, 1},
     BATCH(20),
     .type = TCFFT_R2C,
     .outputFormat = TCFFT_FP32,
     .flags = TCFFT_IFFTSHIFT_INPUT | TCFFT_FFTSHIFT_OUTPUT},
    {.rank = 2, .n = {300, 400}, .type = TCFFT_C2R, .inputLength = {200, 0}},
    {.rank = 2, .n = {30, 15}, BATCH(9), .type = TCFFT_C2R, .inputLength = {20, 3}},
    {.rank = 2, .n = {70, 90}, BATCH(4), .inputLength = {1, 90}, .outputLength = {70, 1}},

    {.n = {64}, BATCH(2), .hop = 1, .signalLength = 300, MIRRORED},
    {.n = {1}, BATCH(2), .hop = 3, .signalLength = 3000, .type = TCFFT_R2C, MIRRORED},
    {.n = {400}, BATCH(3), .hop = 160, .signalLength = 201, .type = TCFFT_R2C, MIRRORED},
    {.n = {400}, BATCH(3), .hop = 160, .signalLength = 1, .flags = TCFFT_CENTER_FRAMES},
    {.n = {6000}, BATCH(2), .hop = 2500, .signalLength = 3001, MIRRORED},
    {.n = {100},
     BATCH(3),
     .hop = 30,
     .signalLength = 70,
     .frames = 50,
     .inputFormat = TCFFT_UINT8,
     .inputOffset = 127.5},
    {.n = {100}, BATCH(3), .hop = 1LL << 35, .signalLength = 700, .frames = 3},
    {.n = {16}, BATCH(3), .hop = 5, .signalLength = 50000, SUMMED},
    {.n = {262}, BATCH(70), .hop = 5, .signalLength = 262, .type = TCFFT_R2C, SUMMED},
    {.n = {14113}, .hop = 14113, .signalLength = 3 * 14113LL, SUMMED},
    {.n = {9001}, .hop = 9001, .signalLength = 3 * 9001LL, SUMMED},
    {.n = {6000}, BATCH(2), .hop = 1000, .signalLength = 9000, .frames = 11, SUMMED},

    {.n = {12}, BATCH(9), .hop = 1, .frames = 100, .outputWindow = {window}, .flags = ADDED},
    {.n = {12}, BATCH(9), .hop = 4, .frames = 100, .outputWindow = {window}, .flags = ADDED},
    {.n = {12}, BATCH(90), .hop = 5, .frames = 1, .outputWindow = {window}, .flags = ADDED},
    {.n = {12},
     BATCH(9),
     .hop = 40,
     .frames = 20,
     .signalLength = 5000,
     .type = TCFFT_C2R,
     .outputWindow = {window},
     .flags = ADDED | TCFFT_CENTER_FRAMES},
    {.n = {12},
     BATCH(300),
     .hop = 1LL << 35,
     .frames = 3,
     .signalLength = 20,
     .outputWindow = {window},
     .flags = ADDED},
    {.n = {100},
     BATCH(300),
     .hop = 7,
     .frames = 9,
     .signalLength = 1,
     .flags = TCFFT_OVERLAP_ADD | TCFFT_CENTER_FRAMES},

    {.n = {1}, BATCH(1000), CONVOLVE(TCFFT_CIRCULAR), .flags = TCFFT_FILTER_PER_CHANNEL},
    {.n = {1}, BATCH(3), CONVOLVE(TCFFT_FULL), .filterLength = {6000}},
    {.n = {7}, BATCH(50), CONVOLVE(TCFFT_SAME), .filterLength = {600}},
    {.n = {500}, BATCH(300), CONVOLVE(TCFFT_VALID), .type = TCFFT_R2R},
    {.n = {20011}, CONVOLVE(TCFFT_CIRCULAR), .filterLength = {1}},
    {.n = {20011}, CONVOLVE(TCFFT_CIRCULAR), .filterLength = {99}, .outputStart = {19000}},
    // A short crop takes one frame, which may reach past either end of the signal.
    {.n = {50000}, CONVOLVE(TCFFT_CIRCULAR), .filterLength = {99}, .outputLength = {60}},
    {.n = {50000}, CONVOLVE(TCFFT_FULL), .filterLength = {99}, .outputLength = {60}},
    {.n = {50000}, CONVOLVE(TCFFT_FULL), .filterLength = {99}, .outputStart = {49990}},
    {.n = {50000}, CONVOLVE(TCFFT_VALID), .filterLength = {700}, .outputStart = {49200}},
    {.rank = 2, .n = {1, 900}, CONVOLVE(TCFFT_FULL), .filterLength = {9, 1}},
    {.rank = 3, .n = {17, 1, 19}, BATCH(3), CONVOLVE(TCFFT_CIRCULAR), .type = TCFFT_R2R}};

// Each on both chips; a filter convolves on one, and correlates on the other.
static test_job corner(int turn) {
    test_job job = {.problem = corners[turn / 2], .small_chip = turn % 2, .watches_overflow = true};
    if (job_filters(&job) && (turn + turn / 2) % 2)
        job.problem.operation = TCFFT_CORRELATE;
    return job;
}

LOOP_TEST(corners_match_the_model, 0, 2 * COUNT(corners)) {
    test_job job = corner(_i);
    expect_job_right_on_noise(&job);
}

LOOP_TEST(corners_match_the_model_in_fp32, 0, 2 * COUNT(corners)) {
    test_job job = with_precision(corner(_i), TCFFT_PRECISION_SINGLE);
    job.problem.outputFormat = TCFFT_FP32;
    if (!format_is_integer(job.problem.inputFormat))
        job.problem.inputFormat = TCFFT_FP32;
    expect_job_right_on_noise(&job);
}

// A long signal of int8, of which only a few pieces are written. The same job on the pieces alone
// gives the reference.
enum { PIECE = 4000, PIECES = 3 };
#define PIECE_DISTANCE ((1LL << 31) + 5)

static void expect_same_far_apart(test_job near, tcfftProblem far, int first_piece) {
    job_arrays arrays = arrays_with_noise(&near, 1);
    char *signal = backend_allocate((PIECES - 1) * PIECE_DISTANCE + PIECE);
    // The last piece may end early, and what follows it must not be read.
    backend_fill(signal + (PIECES - 1) * PIECE_DISTANCE, INT8_MAX, PIECE);
    for (size_t start = 0; start < arrays.in.bytes; start += PIECE)
        backend_copy(signal + (first_piece + (long long)start / PIECE) * PIECE_DISTANCE,
                     arrays.in.data + start,
                     (size_t)fmin(PIECE, (double)(arrays.in.bytes - start)));
    tcfftHandle plan = job_plan(&(test_job){.problem = far}, arrays.filter.data, NULL);
    SUCCEEDS(tcfftExec(plan, signal, arrays.out.data, TCFFT_FORWARD));
    expect_arrays_right(&arrays);
    SUCCEEDS(tcfftDestroy(plan));
    backend_free(signal);
    arrays_destroy(&arrays);
}

static const tcfftProblem bytes_to_fp32 = {
    .n = {PIECE}, .type = TCFFT_R2C, .inputFormat = TCFFT_INT8, .outputFormat = TCFFT_FP32};

LOOP_TEST(frames_reach_past_32_bits, 0, 2) {
    test_job near = {.problem = bytes_to_fp32, .origin = "far apart"};
    near.problem.flags = _i ? TCFFT_POWER | TCFFT_SUM_FRAMES : 0;
    near.problem.hop = PIECE;
    near.problem.signalLength = PIECES * (long long)PIECE - 100;
    near.problem.frames = PIECES;
    tcfftProblem far = near.problem;
    far.hop = PIECE_DISTANCE;
    far.signalLength += (PIECES - 1) * (PIECE_DISTANCE - PIECE);
    expect_same_far_apart(near, far, 0);
}

TEST(batch_strides_reach_past_32_bits) {
    test_job near = {.problem = bytes_to_fp32, .origin = "far apart"};
    near.problem.batchRank = 1;
    near.problem.batch[0] = PIECES;
    tcfftProblem far = near.problem;
    far.inputStride[0] = 1;
    far.inputBatchStride[0] = PIECE_DISTANCE;
    expect_same_far_apart(near, far, 0);
}

LOOP_TEST(a_filter_reaches_past_32_bits, 0, 2) {
    test_job near = {.problem = bytes_to_fp32, .origin = "far apart"};
    near.problem.type = TCFFT_R2R;
    near.problem.operation = _i ? TCFFT_CORRELATE : TCFFT_CONVOLVE;
    near.problem.mode = TCFFT_FULL;
    near.problem.filterFormat = TCFFT_FP32;
    near.problem.filterLength[0] = near.problem.outputStart[0] = 100;
    tcfftProblem far = near.problem;
    far.n[0] += (PIECES - 1) * PIECE_DISTANCE;
    far.outputStart[0] += (PIECES - 1) * PIECE_DISTANCE;
    expect_same_far_apart(near, far, PIECES - 1);
}

// They look interleaved, but a point need not be aligned. Each job has a kernel of its own for
// interleaved data.
LOOP_TEST(planes_may_be_neighbours_at_odd_addresses, 0, 2 * 10) {
#define FRAMED(length) .n = {length}, .hop = (length), .signalLength = 6LL * (length)
#define SUMMED .outputFormat = TCFFT_FP32, .flags = TCFFT_POWER | TCFFT_SUM_FRAMES
    static const tcfftProblem problems[] = {
        {.n = {4096}},
        {.n = {1000}},
        {.n = {509}},
        {.n = {1024}, .inputFormat = TCFFT_FP32, .outputFormat = TCFFT_FP32},
        {.n = {1024}, .operation = TCFFT_CONVOLVE},
        {FRAMED(400), .type = TCFFT_R2C},
        {FRAMED(400), .type = TCFFT_C2R, .frames = 6, .flags = TCFFT_OVERLAP_ADD},
        {FRAMED(1024), SUMMED, .inputFormat = TCFFT_INT8},
        {FRAMED(1024), SUMMED, .inputFormat = TCFFT_INT16},
        {FRAMED(512), .inputFormat = TCFFT_INT8, .inputLength = {1024}, .flags = TCFFT_POLYPHASE}};
    test_job job = {.problem = problems[_i / 2], .batch = 3, .scale = 1.0 / 64};
    tcfftProblem *p = &job.problem;
    p->batchRank = 1;
    p->batch[0] = 4096;
    const test_side side = job_is_real(&job, INPUT_SIDE) ? OUTPUT_SIDE
                           : job_is_real(&job, OUTPUT_SIDE) || job_has(&job, TCFFT_POWER)
                               ? INPUT_SIDE
                               : (test_side)(_i % 2);
    // Strides of a plane count numbers, as a job_side's do.
    const job_side dense = job_side_of(&job, side);
    for (int i = 0; i < dense.count; i++)
        *stride_field(&job, side, i, dense.count) = dense.stride[i] + (i == 0 ? _i % 2 : 0);
    p->flags |= side == INPUT_SIDE ? TCFFT_PLANAR_INPUT : TCFFT_PLANAR_OUTPUT;
    *(side == INPUT_SIDE ? &p->inputPlane : &p->outputPlane) = 1;
    job.offset[side] = 1;
    expect_job_right_on_noise(&job);
}

void add_job_corner_tests(TCase *tests) {
    add_file_tests(tests);
}
