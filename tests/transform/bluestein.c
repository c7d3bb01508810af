// The kernels that take a large prime factor in one pass, at every length that they have.
#include <math.h>

#include "tests/support/job_kernels.h"
#include "tests/support/levels.h"
#include "tests/support/shapes.h"
#include "tests/support/signals.h"
#include "tests/support/suites.h"

#define LOUD loud_level(TCFFT_FP16)

static const long long lines[] = {768,  1024,  1536,  2048,  3072,  4096,  6144,
                                  8192, 10240, 12288, 16384, 20480, 24576, 32768};

// The length with a large prime factor that leaves the least padding in a line.
static long long fullest(long long line) {
    long long length = line / 2;
    while (shape_largest_prime((test_shape){1, {length}}) <= 31)
        length--;
    return length;
}

LOOP_TEST(full_lines_are_right_each_way, 0, 2 * COUNT(lines)) {
    const long long line = lines[_i / 2];
    test_job job = job_of((test_shape){1, {fullest(line)}}, 5);
    job.inverse = job.in_place = _i % 2;
    job.offset[INPUT_SIDE] = _i % 4;
    job.offset[OUTPUT_SIDE] = job.in_place ? _i % 4 : _i % 3;
    job.shuffle = (uint32_t)_i % 3;
    expect_job_right_by(job, "bluestein", line);
}

// The two ends of the chirp share a tap.
TEST(a_line_may_be_two_short_of_twice_the_length) {
    expect_job_right_by(job_of((test_shape){1, {1537}}, 2), "bluestein", 3072);
}

// So they do in other families, and staged.
LOOP_TEST(other_convolutions_may_be_as_short, 0, 4) {
    test_job job = job_of((test_shape){1, {_i % 2 ? 65537 : 8193}}, 1);
    job = _i < 2 ? job : in_fp32(job);
    expect_job_right_on_noise(&job);
}

LOOP_TEST(lines_take_every_kind, 0, (JOB_KINDS - 1) * COUNT(lines)) {
    const long long line = lines[_i / (JOB_KINDS - 1)];
    const long long length = _i % 2 ? prime_up_to(line / 2) : 2 * prime_up_to(line / 4);
    const test_job job = job_of_kind(1 + _i % (JOB_KINDS - 1), (test_shape){1, {length}}, 3);
    expect_job_right_by(with_variant(job, _i % JOB_VARIANTS), length < 512 ? "" : "bluestein", 0);
}

// Odd, even, and with more strips than warps. It takes many to be worth a matrix.
LOOP_TEST(short_lengths_take_their_matrix, 0, JOB_KINDS * 3) {
    static const long long lengths[] = {37, 74, 131};
    const test_job job =
        job_of_kind(_i % JOB_KINDS, (test_shape){1, {lengths[_i / JOB_KINDS]}}, 64 * 80 + 5);
    expect_job_right_by(with_variant(job, _i % 5), "fft_direct_dft", 0);
}

// Enough of them that a block takes several, and the last one fewer.
LOOP_TEST(columns_share_a_block, 0, JOB_KINDS + 3) {
    static const long long sizes[][2] = {{67, 4099}, {1543, 267}, {3079, 135}, {541, 531}};
    const long long *size = sizes[_i < 3 ? _i : _i % 2 ? 0 : 3];
    const test_job job = job_of_kind(_i < 3 ? C2C_FP16 : _i - 3, (test_shape){1, {size[0]}}, 1);
    expect_job_right_by(along_columns(job, size[1]), size[0] < 100 ? "fft_direct_dft" : "bluestein",
                        0);
}

LOOP_TEST(any_axis_may_have_the_large_prime, 0, 3 * 7) {
    static const test_shape shapes[] = {{2, {541, 40}},   {2, {12, 541}},   {2, {37, 74}},
                                        {3, {41, 6, 36}}, {3, {5, 43, 10}}, {3, {4, 6, 53}},
                                        {3, {523, 3, 4}}};
    const test_job job = job_of_kind(_i % 3, shapes[_i / 3], 2);
    expect_variants_right_on_noise(job, _i % JOB_VARIANTS, 2);
}

LOOP_TEST(bf16_has_its_whole_range, 0, 3 * 4) {
    test_job job = job_of_kind(C2C_BF16 + _i % 3, (test_shape){1, {_i / 3 % 2 ? 61 : 1021}}, 70);
    job.scale = _i < 6 ? 0x1p-10 : 0x1p60;
    expect_job_right(&job, job_noise(&job, _i < 6 ? 0x1p126 : 0x1p-124, 1), job_bound(&job));
}

LOOP_TEST(lines_pad_crop_and_step_over_gaps, 0, COUNT(lines)) {
    const long long length = prime_up_to(lines[_i] * 7 / 15);
    test_job job = {.problem = {.n = {length},
                                .batchRank = 2,
                                .batch = {2, 3},
                                .inputLength = {_i % 2 ? length / 3 : 0},
                                .outputLength = {_i % 3 ? length / 2 : 1},
                                .inputStride = {1},
                                .outputStride = {1},
                                .inputBatchStride = {4 * length + 9, length + 2},
                                .outputBatchStride = {length + 1, 2 * length + 5}},
                    .inverse = _i % 4 < 2,
                    .scale = -0.25};
    expect_job_right_by(job, "bluestein", 0); // padding and a crop may allow a shorter line
}

LOOP_TEST(what_a_line_cannot_do_goes_elsewhere, 0, 7) {
    static float window[1021];
    for (int i = 0; i < COUNT(window); i++)
        window[i] = 1 + (float)(i % 3);
    test_job job = job_of((test_shape){1, {COUNT(window)}}, 5);
    job.problem.flags = _i == 0 ? TCFFT_FFTSHIFT_OUTPUT : _i == 1 ? TCFFT_POWER : 0;
    job.problem.inputWindow[0] = _i == 2 ? window : NULL;
    job.problem.outputStart[0] = _i == 3 ? 7 : 0;
    job.problem.outputFormat = _i == 1 || _i == 4 ? TCFFT_FP32 : TCFFT_FP16;
    job.problem.hop = _i == 5 ? 300 : 0;
    job.problem.signalLength = _i == 5 ? 2000 : 0;
    job.watches_overflow = _i == 6;
    expect_job_right_on_noise(&job);
}

// The chirp's own conjugate becomes a constant in the line, whose partial sums grow fastest.
LOOP_TEST(lines_fill_the_range, 0, COUNT(lines)) {
    const size_t points = (size_t)fullest(lines[_i]);
    test_job job = job_of((test_shape){1, {(long long)points}}, 1);
    job_data chirp = job_constant(&job, 0);
    job_data impulse = job_constant(&job, 0);
    for (size_t i = 0; i < points; i++)
        chirp.input[i] =
            value_rounded(TCFFT_FP16, LOUD * cexp(I * M_PI * (double)(i * i) / (double)points));
    impulse.input[points - 1] = value_rounded(TCFFT_FP16, LOUD * I);
    expect_job_at_full_scale(job, chirp, job_tone_bound(&job));
    expect_job_at_full_scale(job, job_tone(&job, points - 1, LOUD), job_tone_bound(&job));
    expect_job_at_full_scale(job, impulse, job_tone_bound(&job));
    expect_job_at_full_scale(job, loud_noise(&job), job_bound(&job));
}

LOOP_TEST(weak_lines_keep_their_digits, 0, COUNT(lines)) {
    test_job job = job_of((test_shape){1, {fullest(lines[_i])}}, 2);
    job.inverse = _i % 2;
    expect_job_at_full_scale(job, job_noise(&job, 0x1p-21, 1), job_bound(&job));
    expect_weak_noise_right_at(job, _i % 3 ? 100 : 1 / (double)job.problem.n[0]);
}

void add_bluestein_tests(TCase *tests) {
    add_file_tests(tests);
}
