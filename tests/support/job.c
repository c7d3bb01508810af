#include "tests/support/job.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/suites.h"

static int bf16_passes(const test_job *job) {
    return job->problem.outputFormat == TCFFT_BF16 ? job_passes(job) : 0;
}

double job_bound(const test_job *job) {
    return job_promised_bound(job, bf16_passes(job));
}

// A rounding to FP16 adds an error of 2.07e-4 to noise, and the squares add up. This counts them so
// that a plan's error is typically 0.6 of the bound, and 0.85 at worst. A large prime factor, which
// no radix covers, costs two transforms and a chirp, and a filter two and its own spectrum.
static double roundings(const test_job *job) {
    bool is_real = job_is_real(job, INPUT_SIDE) || job_is_real(job, OUTPUT_SIDE);
    double count = 1 + is_real + (job_is_plain(job) ? 0 : 2) + (job_filters(job) ? 4 : 0);
    for (int axis = 0; axis < job_rank(job); axis++) {
        long long length = job->problem.n[axis];
        length += job_filters(job) ? job_filter_shape(job).n[axis] - 1 : 0;
        double stages = 1.5 + 0.5 * log2((double)length);
        bool is_rough = shape_largest_prime((test_shape){1, {length}}) > 31;
        if (length > 1)
            count += job_filters(job) ? 2 * stages + 1 : is_rough ? 2 * stages + 10 : stages;
    }
    return count;
}

static double half_noise_bound(const test_job *job) {
    bool is_plain_power = job_is_plain(job) && shape_largest_prime(job_shape(job)) <= 2;
    if (is_plain_power || job->problem.outputFormat == TCFFT_BF16)
        return job_bound(job);
    // The error of few values is itself noisy, and job_error takes the worst of runs of 4096.
    double values = fmin((double)job_values(job, INPUT_SIDE), (double)job_values(job, OUTPUT_SIDE));
    double margin = 1 + 3 / sqrt(fmin(values, 4096));
    return fmin(job_bound(job), 2.07e-4 * sqrt(roundings(job)) * margin);
}

// Noise may have few different values, so a 16-bit result is left to expect_job_within.
double job_noise_bound(const test_job *job) {
    test_job half = with_precision(*job, TCFFT_PRECISION_HALF);
    half.problem.flags &= ~TCFFT_REAL_INPUT; // which would keep it in FP32
    return job_is_single(job) ? fmin(job_tone_bound(job), half_noise_bound(&half))
                              : half_noise_bound(job);
}

// Each pass may round a lone BF16 value by as much as 2^-8.
double job_tone_bound(const test_job *job) {
    if (job_is_single(job))
        return job_fp32_bound(job) + job_worst_rounding(job);
    return job_fp16_bound(job) + bf16_passes(job) * 0x1p-8;
}

void expect_job_within(const test_job *job, const double complex *result,
                       const double complex *expected, double bound) {
    // If y is near x, |round(y) - x| <= |round(x) - x| + 2 |y - x|. A second rounding breaks that.
    if (job_is_single(job) && job_worst_rounding(job) != 0)
        bound = fmin(bound, job_least_error(job, expected) + 2 * job_fp32_bound(job));
    double error = job_error(job, result, expected);
    if (error <= bound)
        return;
    size_t worst = 0;
    double largest = 0;
    for (size_t i = 0, count = job_side_of(job, OUTPUT_SIDE).values; i < count; i++)
        if (!isnan(largest) && !(cabs(result[i] - expected[i]) <= largest)) {
            largest = cabs(result[i] - expected[i]);
            worst = i;
        }
    ck_abort_msg("%s: the error is %.3g, above %.3g; value %zu is %g%+gi, not %g%+gi",
                 job_name(job), error, bound, worst, creal(result[worst]), cimag(result[worst]),
                 creal(expected[worst]), cimag(expected[worst]));
}

void expect_job_gives(const test_job *job, job_data data, const double complex *expected,
                      double bound) {
    double complex *result = job_run(job, data);
    expect_job_within(job, result, expected, bound);
    free(result);
    job_data_free(data);
}

void expect_modelled(const test_job *job, job_data data, double complex *result, double bound) {
    double complex *expected = job_model(job, data);
    job_data_free(data);
    expect_job_within(job, result, expected, bound);
    free(expected);
    free(result);
}

void expect_job_right(const test_job *job, job_data data, double bound) {
    expect_modelled(job, data, job_run(job, data), bound);
}

void expect_job_right_on_noise(const test_job *job) {
    expect_job_right(job, job_noise(job, 1, (uint64_t)job->problem.n[0]), job_noise_bound(job));
}

// Every second variant has the same direction, and so the same result.
void expect_variants_right_on_noise(test_job job, int first, int count) {
    job_data data = job_noise(&job, 1, shape_points(job_shape(&job)) + (size_t)job.problem.n[0]);
    double complex *expected = NULL;
    int modelled = 0;
    for (int start = first; start < first + 2; start++)
        for (int variant = start; variant < first + count; variant += 2) {
            job = with_variant(job, variant);
            if (modelled != job_direction(&job)) {
                free(expected);
                expected = job_model(&job, data);
                modelled = job_direction(&job);
            }
            double complex *result = job_run(&job, data);
            expect_job_within(&job, result, expected, job_noise_bound(&job));
            free(result);
        }
    free(expected);
    job_data_free(data);
}

void expect_gradient_right(const test_job *job, job_data data) {
    bool of_taps = job_has(job, TCFFT_FILTER_GRADIENT);
    double complex *result = job_run(job, data);
    double complex *expected = job_gradient_model(job, data);
    size_t count = job_result_values(job);
    test_job like = *job; // a forward job that stores the gradient's format
    like.problem.outputFormat = of_taps ? job->problem.filterFormat : job->problem.inputFormat;
    double bound = (job_is_single(job) ? job_fp32_bound(job) : job_fp16_bound(job)) +
                   job_worst_rounding(&like);
    double error = relative_error(result, expected, count);
    REQUIRE(error <= bound, "%s: the error is %.3g, above %.3g", job_name(job), error, bound);
    test_job again = *job;
    again.shuffle = 77;
    expect_same_bits(&again, data, result);
    free(expected);
    free(result);
    job_data_free(data);
}

void expect_arrays_right(const job_arrays *arrays) {
    const test_job *job = &arrays->job;
    expect_modelled(job, job_noise(job, 1, arrays->seed), arrays_result(arrays),
                    job_noise_bound(job));
}

void expect_same_bits(const test_job *job, job_data data, const double complex *earlier) {
    double complex *result = job_run(job, data);
    REQUIRE(!memcmp(result, earlier, job_result_values(job) * sizeof *result),
            "%s: the bits differ from the earlier run's", job_name(job));
    free(result);
}

void expect_little_workspace(const test_job *job) {
    // Such an output is half the input's size, too small to hold the values between passes.
    if (job->problem.type == TCFFT_C2R && shape_row_length(job_shape(job)) == 1)
        return;
    size_t bytes = job_workspace(job);
    REQUIRE(bytes <= 4096, "%s: the workspace has %zu bytes", job_name(job), bytes);
}
