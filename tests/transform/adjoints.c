// What the adjoints of transforms need: a window that counts a half spectrum's mirror images,
// padding before the input, and an overlap-add that reflects.
#include <string.h>

#include "tests/support/frame_jobs.h"
#include "tests/support/job_draw.h"
#include "tests/support/levels.h"
#include "tests/support/shapes.h"
#include "tests/support/suites.h"

enum { LARGEST_LOG2 = 16, SEEDS = 240 };

// The window is good until the next call.
static test_job as_adjoint(test_job job) {
    static float window[(1 << 20) + 1];
    tcfftProblem *p = &job.problem;
    const int last = job_rank(&job) - 1;
    for (long long k = 0; 2 * k <= p->n[last]; k++)
        window[k] = k == 0 || 2 * k == p->n[last] ? 1 : p->type == TCFFT_C2R ? 0.5F : 2;
    (p->type == TCFFT_C2R ? p->inputWindow : p->outputWindow)[last] = window;
    job.in_place = false;
    return job;
}

static test_job real_job(test_shape shape, long long batch, int inverse) {
    test_job job = in_fp32(job_of(shape, batch));
    job.problem.type = inverse ? TCFFT_C2R : TCFFT_R2C;
    job.problem.flags |= TCFFT_OUT_OF_PLACE_ONLY;
    return job;
}

// The real step within a stage, beside one, on load, and as a pass of its own. The last ones need
// a chirp, with which a plain plan may do without the step.
enum { CHIRPED = 2 };
static const test_shape stepped[] = {
    {1, {64}},        {1, {1024}},   {1, {4096}},   {1, {1000}},     {1, {65536}},
    {1, {131072}},    {2, {14, 14}}, {2, {64, 64}}, {2, {256, 256}}, {2, {6, 40000}},
    {3, {8, 12, 20}}, {1, {2018}},   {2, {37, 82}}};

LOOP_TEST(mirror_images_are_counted_by_every_real_step, 0, 2 * COUNT(stepped)) {
    const test_job job = as_adjoint(real_job(stepped[_i / 2], 3, _i % 2));
    expect_job_right_on_noise(&job);
}

LOOP_TEST(in_fp32_counting_them_takes_the_plain_plan_s_kernels, 0, 2 * (COUNT(stepped) - CHIRPED)) {
    const test_job plain = real_job(stepped[_i / 2], odd_batch(stepped[_i / 2], 1 << 26), _i % 2);
    const test_job adjoint = as_adjoint(plain);
    expect_same_kernels(&adjoint, &plain);
}

// Margins that are apart, that fall on the same samples, and as long as they may be; none before
// the signal; and none after it. Half of the calls bring their own length.
LOOP_TEST(margins_are_added_to_their_mirror_images, FORWARD_FRAME_KERNELS, FRAME_KERNELS + 2) {
    const bool has_kernel = _i < FRAME_KERNELS;
    const frame_kernel kernel =
        has_kernel ? frame_kernel_at(_i) : (frame_kernel){"istft_fp32", 46 + _i};
    const long long n = kernel.length, hop = n / 4 + _i % 2;
    const struct {
        long long frames, samples;
    } cuts[] = {{21, 20 * hop + 3},
                {3, n / 2 + 1 + hop},
                {14, (13 * hop + n / 2) / 2 + 2},
                {9, 8 * hop + n / 2},
                {9, 8 * hop + n / 2 + 5}};
    for (int turn = 0; turn < COUNT(cuts); turn++) {
        test_job job = as_adjoint(frame_job(kernel, hop, cuts[turn].frames));
        tcfftProblem *p = &job.problem;
        p->flags = TCFFT_OVERLAP_ADD | TCFFT_REFLECT_EDGES | (turn == 3 ? 0 : TCFFT_CENTER_FRAMES);
        p->inputWindow[0] = strstr(kernel.kind, "fp32") ? p->inputWindow[0] : NULL;
        p->signalLength = cuts[turn].samples;
        p->outputFormat = (_i + turn) % 3 ? TCFFT_FP32 : (tcfftFormat)(_i / 2 % 2);
        job.planned_length = (_i + turn) % 2 ? 40 * hop : 0;
        job.planned_frames = job.planned_length ? 40 : 0;
        job.watches_overflow = turn % 2;
        if (has_kernel && p->outputFormat == TCFFT_FP32)
            expect_job_right_by(job, kernel.kind, n);
        else
            expect_job_right_on_noise(&job);
    }
}

static const test_shape staged[] = {
    {1, {1 << 18}}, {2, {256, 256}}, {2, {512, 512}}, {2, {149, 149}}};

LOOP_TEST(in_fp16_counting_them_needs_no_amax_even_at_full_scale, 0, 2 * COUNT(staged)) {
    const test_shape shape = staged[_i / 2];
    test_job job = as_adjoint(job_of_kind(R2C_FP16 + _i % 2, shape, odd_batch(shape, 1 << 26)));
    job.batch = 1;
    REQUIRE(!job_uses(&job, "fft_amax"), "%s looks for an amax", job_name(&job));
    expect_job_at_full_scale(job, loud_noise(&job), job_bound(&job));
}

LOOP_TEST(the_fp32_kernels_of_frames_count_them, 0, FRAME_KERNELS) {
    const frame_kernel kernel = frame_kernel_at(_i);
    test_job job = as_adjoint(as_complex(frame_job(kernel, kernel.length / 4, 9), TCFFT_FP32));
    job.problem.flags &= ~TCFFT_DIVIDE_BY_WINDOW;
    if (strstr(kernel.kind, "fp32"))
        expect_frame_kernel(&job, kernel);
    expect_job_right_on_noise(&job);
}

LOOP_TEST(a_drawn_job_may_count_them, 0, SEEDS / 2) {
    test_random random = {(uint64_t)_i};
    test_job job = draw_job(&random, LARGEST_LOG2);
    while (job.problem.type != TCFFT_R2C && job.problem.type != TCFFT_C2R)
        job = draw_job(&random, LARGEST_LOG2);
    expect_drawn_job_right(&random, as_adjoint(job));
}

static bool move_padding(test_random *random, test_job *job) {
    const test_shape whole = job_whole_shape(job, INPUT_SIDE);
    const test_shape kept = job_kept_shape(job, INPUT_SIDE);
    bool has_moved = false;
    for (int axis = 0; axis < whole.rank && !job->problem.hop; axis++) {
        const int room = (int)(whole.n[axis] - kept.n[axis]);
        const int start = one_in(random, 3) ? room : random_between(random, 0, room);
        job->problem.inputStart[axis] = start;
        job->problem.inputLength[axis] *= start < room;
        has_moved |= start > 0;
    }
    return has_moved;
}

LOOP_TEST(a_drawn_job_may_have_padding_before_its_input, 0, SEEDS) {
    test_random random = {(uint64_t)_i};
    test_job job = draw_job(&random, LARGEST_LOG2);
    while (!move_padding(&random, &job))
        job = draw_job(&random, LARGEST_LOG2);
    expect_drawn_job_right(&random, job);
}

// Few modes about the origin, planned for a large batch, which other kernels take.
static const test_shape padded[] = {
    {1, {1024}},   {1, {4096}},     {1, {65536}},    {1, {1200}},    {1, {1009}},
    {2, {64, 64}}, {2, {256, 256}}, {2, {224, 224}}, {2, {53, 421}}, {3, {16, 32, 32}}};

LOOP_TEST(a_large_batch_may_have_it_too, 0, 6 * COUNT(padded)) {
    const test_shape shape = padded[_i / 6];
    test_job job = job_of_kind(_i % 3, shape, (1 << 24) / (long long)shape_points(shape));
    job = _i % 2 ? in_fp32(job) : job;
    job.batch = 2;
    const test_shape whole = job_whole_shape(&job, INPUT_SIDE);
    for (int axis = 0; axis < whole.rank; axis++) {
        job.problem.inputLength[axis] = whole.n[axis] / 4;
        job.problem.inputStart[axis] = whole.n[axis] / 2 - whole.n[axis] / 8;
    }
    job.problem.flags |= shape.rank > 1 && _i / 6 % 2 ? TCFFT_IFFTSHIFT_INPUT : 0;
    expect_job_right_on_noise(&job);
}

// As for a linear convolution. Whole pairs, and digits that lie wholly to one side, need no map.
static test_job padded_job(test_shape shape, int variant) {
    test_job job = real_job(shape, odd_batch(shape, 1 << 26), variant % 2);
    job = variant / 2 % 2 ? as_adjoint(job) : job;
    tcfftProblem *p = &job.problem;
    const int last = shape.rank - 1;
    const long long n = shape.n[last];
    const long long starts[] = {0, n / 4, 2, 1}, lengths[] = {n / 2, n / 2, n - 6, n / 2};
    (variant % 2 ? p->outputStart : p->inputStart)[last] = starts[variant / 4];
    (variant % 2 ? p->outputLength : p->inputLength)[last] = lengths[variant / 4];
    job.batch = 2;
    return job;
}

LOOP_TEST(a_real_side_may_be_padded_or_cropped_anywhere, 0, 16 * COUNT(stepped)) {
    const test_job job = padded_job(stepped[_i / 16], _i % 16);
    expect_job_right_on_noise(&job);
}

LOOP_TEST(twice_the_length_needs_no_map_in_fp32, 0, 4 * 8) {
    const test_job job = padded_job((test_shape){1, {1024 << _i / 4}}, _i % 4);
    REQUIRE(!job_uses(&job, "single_general"), "%s takes a map", job_name(&job));
}

void add_adjoint_tests(TCase *tests) {
    add_file_tests(tests);
}
