// Inputs from public bug reports against other FFT libraries.
#include <math.h>
#include <stdlib.h>

#include "tests/support/job.h"
#include "tests/support/signals.h"
#include "tests/support/suites.h"

// Each `period` results are zero but for the one at `peak`. Frees `data`.
static void expect_peaks(const test_job *job, job_data data, size_t period, size_t peak,
                         double height) {
    size_t count = job_values(job, OUTPUT_SIDE);
    double complex *expected = test_allocate(count, sizeof *expected);
    for (size_t i = peak; i < count; i += period)
        expected[i] = height;
    expect_job_gives(job, data, expected, job_bound(job));
    free(expected);
}

// neuraloperator/neuraloperator 172: the unscaled sum, 65536, does not fit in FP16.
TEST(a_square_of_ones_does_not_overflow) {
    test_job job = {.problem = {.rank = 2, .n = {256, 256}}, .scale = 1.0 / 256};
    expect_peaks(&job, job_constant(&job, 1), 65536, 0, 256);
}

// ROCm/rocFFT 223.
TEST(a_single_column_goes_there_and_back) {
    test_job job = job_of((test_shape){2, {4, 1}}, 1);
    job_data spectrum = {.input =
                             job_run(&job, (job_data){.input = (double complex[]){1, 2, 3, 4}})};
    job.inverse = true;
    expect_job_gives(&job, spectrum, (double complex[]){4, 8, 12, 16}, job_bound(&job));
}

// tracel-ai/cubek 235: one more transform than a grid's second dimension can count.
TEST(a_batch_may_pass_65535) {
    test_job job = job_of((test_shape){1, {2}}, 65536);
    size_t count = job_values(&job, INPUT_SIDE);
    job_data data = job_constant(&job, 0);
    double complex *expected = test_allocate(count, sizeof *expected);
    for (size_t i = 0; i < count; i++) {
        data.input[i] = i % 2 ? 2 : 1;
        expected[i] = i % 2 ? -1 : 3;
    }
    expect_job_gives(&job, data, expected, job_bound(&job));
    free(expected);
}

// pytorch/pytorch 33485: the unscaled sum, about 131072, does not fit in FP16.
TEST(a_positive_real_cube_does_not_overflow) {
    test_job job = job_of_kind(R2C_FP16, (test_shape){3, {64, 64, 64}}, 1);
    job.scale = 1.0 / 512;
    job_data data = job_noise(&job, 1, 1);
    for (size_t i = 0, count = job_values(&job, INPUT_SIDE); i < count; i++)
        data.input[i] = cabs(data.input[i]);
    double complex *result = job_run(&job, data);
    ck_assert_double_eq_tol(creal(result[0]), 256, 1.5);
    expect_modelled(&job, data, result, job_bound(&job));
}

// pytorch/pytorch 117844.
TEST(bf16_goes_past_the_range_of_fp16) {
    for (int kind = C2C_BF16; kind <= R2C_BF16; kind++) {
        test_job job = job_of_kind(kind, (test_shape){1, {1024}}, 1);
        expect_peaks(&job, job_constant(&job, 0x1p20), 1024, 0, 0x1p30);
    }
}

// cupy/cupy 6772.
TEST(spectra_may_be_an_odd_distance_apart) {
    test_job job = job_of_kind(R2C_FP16, (test_shape){1, {1024}}, 3);
    job.planner = BY_PLAN_MANY;
    job.problem.inputStride[0] = 1;
    job.problem.inputBatchStride[0] = 1024;
    job.problem.outputStride[0] = 1;
    job.problem.outputBatchStride[0] = 513;
    expect_job_right_on_noise(&job);
}

// ROCm/hipFFT 8.
TEST(real_input_may_be_strided) {
    test_job job = job_of_kind(R2C_FP16, (test_shape){1, {4}}, 1);
    job.planner = BY_PLAN_MANY;
    job.problem.inputStride[0] = 2;
    job.problem.inputBatchStride[0] = 8;
    job.problem.outputStride[0] = 1;
    job.problem.outputBatchStride[0] = 3;
    job_data data = job_data_from(&job, (double complex[]){2, 3, -1, 4});
    expect_job_gives(&job, data, (double complex[]){8, 3 + I, -6}, job_bound(&job));
}

// pytorch/pytorch 38413. Every run out of place checks its input afterwards.
TEST(c2r_leaves_its_input_alone) {
    test_job job = job_of_kind(C2R_FP16, (test_shape){2, {256, 256}}, 1);
    job.planner = BY_PLAN_MANY;
    expect_job_right_on_noise(&job);
}

// DTolm/VkFFT 66.
TEST(a_large_image_of_ones_goes_there_and_back) {
    test_job job = {.problem = {.rank = 2, .n = {3072, 2048}}, .scale = 1.0 / 3072};
    job_data ones = job_constant(&job, 1);
    job_data spectrum = {.input = job_run(&job, ones)};
    job_data_free(ones);
    job.inverse = true;
    job.scale = 1.0 / 2048;
    expect_peaks(&job, spectrum, 1, 0, 1);
}

// adobe-research/convmelspec 3: the square of 1024 does not fit in FP16.
LOOP_TEST(power_goes_past_the_range_of_fp16, 0, 2) {
    test_job job = {.problem = {.n = {1024},
                                .type = _i ? TCFFT_R2C : TCFFT_C2C,
                                .flags = TCFFT_POWER,
                                .outputFormat = TCFFT_FP32}};
    expect_peaks(&job, job_constant(&job, 1), 1024, 0, 1048576);
}

// neuraloperator/neuraloperator 322.
TEST(a_real_volume_need_not_have_powers_of_two) {
    test_job job = {.problem = {.rank = 3, .n = {20, 20, 10}, .type = TCFFT_R2C}};
    ck_assert_uint_eq(job_values(&job, OUTPUT_SIDE), 2400);
    expect_peaks(&job, job_constant(&job, 1), 2400, 0, 4000);
}

// innnky/so-vits-svc 11.
TEST(a_cosine_of_1280_samples_has_one_bin) {
    test_job job = {.problem = {.n = {1280}, .type = TCFFT_R2C}};
    job_data data = job_constant(&job, 0);
    for (int i = 0; i < 1280; i++)
        data.input[i] = value_rounded(TCFFT_FP16, cos(2 * M_PI * 5 * i / 1280));
    expect_peaks(&job, data, 641, 5, 640);
}

// thuml/Time-Series-Library 761.
TEST(a_middle_axis_may_have_192_values) {
    test_job job = {.problem = {.n = {192},
                                .type = TCFFT_R2C,
                                .batchRank = 2,
                                .batch = {32, 16},
                                .inputStride = {16},
                                .inputBatchStride = {192LL * 16, 1},
                                .outputStride = {16},
                                .outputBatchStride = {97LL * 16, 1}}};
    expect_peaks(&job, job_constant(&job, 1), 97, 0, 192);
}

// HazyResearch/flash-fft-conv 20. The impulse is as long as the data, or a single tap.
LOOP_TEST(a_unit_impulse_leaves_14113_samples_alone, 0, 8) {
    test_job job = {.problem = {.n = {14113},
                                .type = _i % 2 ? TCFFT_R2R : TCFFT_C2C,
                                .batchRank = 1,
                                .batch = {3},
                                .operation = TCFFT_CONVOLVE,
                                .mode = _i / 2 % 2 ? TCFFT_FULL : TCFFT_CIRCULAR,
                                .filterLength = {_i / 4},
                                .outputLength = {14113}}};
    job_data data = job_noise(&job, 1, 1);
    for (size_t i = 0, taps = job_filter_values(&job); i < taps; i++)
        data.filter[i] = i == 0;
    expect_job_gives(&job, data, data.input, job_bound(&job));
}

// cupy/cupy 9229.
TEST(a_real_slice_may_start_at_an_odd_offset) {
    test_job job = {.problem = {.rank = 3, .n = {35, 35, 35}, .type = TCFFT_R2C},
                    .offset = {35 * 35 * 35}};
    expect_peaks(&job, job_constant(&job, 1), SIZE_MAX / 2, 0, 42875);
}

// JuliaGPU/CUDA.jl 614.
TEST(int8_samples_sum_past_their_range) {
    test_job job = {
        .problem = {.n = {1024}, .inputFormat = TCFFT_INT8, .outputFormat = TCFFT_FP32}};
    expect_peaks(&job, job_constant(&job, 127), 1024, 0, 130048);
}

void add_user_case_tests(TCase *tests) {
    add_file_tests(tests);
}
