#include "tests/reference/job_error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_RUN_VALUES = 4096 };

static double half_bound(const test_job *job, int passes) {
    test_shape shape = job_shape(job);
    if (job->problem.outputFormat == TCFFT_BF16)
        return passes == 1 ? 2.5e-3 : 3.5e-3;
    if (!job_is_plain(job) || shape_largest_prime(shape) > 2)
        return job_fp16_bound(job);
    bool is_basic = !job_is_real(job, INPUT_SIDE) && !job_is_real(job, OUTPUT_SIDE) &&
                    shape.rank < 3 && job_is_dense(job, INPUT_SIDE) &&
                    job_is_dense(job, OUTPUT_SIDE);
    return is_basic && shape_points(shape) <= 1 << 16 ? 6e-4 : 8e-4;
}

// One rounding adds 0.425 of its worst case to noise, or 2.07e-4 in FP16, and 0.45 is promised.
// Measured on N numbers it varies by 0.9 / sqrt(N) of itself, so short runs get 5.5 times that.
static double single_bound(const test_job *job) {
    if (job_worst_rounding(job) == 0)
        return job_fp32_bound(job);
    job_side out = job_side_of(job, OUTPUT_SIDE);
    double run = fmin((double)out.values, fmax((double)out.item_values, LEAST_RUN_VALUES));
    double share = fmax(0.45, 0.425 * (1 + 5 / sqrt(out.is_real ? run : 2 * run)));
    return fmin(share * job_worst_rounding(job), job_worst_rounding(job) + job_fp32_bound(job));
}

double job_promised_bound(const test_job *job, int passes) {
    return fmin(half_bound(job, passes), job_is_single(job) ? single_bound(job) : INFINITY);
}

// The first line ends in ": N pass" or ": N passes".
int described_passes(const char *description) {
    for (size_t end = strcspn(description, "\n"); end > 0; end--)
        if (description[end - 1] == ':')
            return (int)strtol(description + end, NULL, 10);
    return 0;
}

double job_fp16_bound(const test_job *job) {
    return job_filters(job) || shape_largest_prime(job_shape(job)) > 13 ? 1.5e-3 : 1e-3;
}

double job_fp32_bound(const test_job *job) {
    return job_filters(job) || job->problem.bands || job->problem.logFloor != 0 ||
                   shape_largest_prime(job_shape(job)) > 31
               ? 1.5e-6
               : 5e-7;
}

double job_worst_rounding(const test_job *job) {
    tcfftFormat format = job->problem.outputFormat;
    return format == TCFFT_FP16 ? 0x1p-11 : format == TCFFT_BF16 ? 0x1p-8 : 0;
}

typedef enum { AS_IT_IS, BY_ROOT, BY_ROOT_OF_LOGARITHM, BEYOND_INT8 } measure;

static double complex measured(measure how, double complex value) {
    return how == BY_ROOT                ? sqrt(creal(value))
           : how == BY_ROOT_OF_LOGARITHM ? pow(10, creal(value) / 2)
                                         : value;
}

// What rounding and saturation do not explain.
static double beyond_int8(double result, double expected) {
    return fmax(fabs(result - fmin(fmax(expected, -128), 127)) - 0.5, 0);
}

static double run_error(measure how, const double complex *result, const double complex *expected,
                        size_t count) {
    double error = 0;
    double signal = 0;
    for (size_t i = 0; i < count; i++) {
        double complex wanted = measured(how, expected[i]);
        error += squared_modulus(how == BEYOND_INT8
                                     ? value_of(beyond_int8(creal(result[i]), creal(wanted)),
                                                beyond_int8(cimag(result[i]), cimag(wanted)))
                                     : measured(how, result[i]) - wanted);
        signal += squared_modulus(wanted);
    }
    if (!isfinite(error))
        return INFINITY;
    return error == 0 ? 0 : sqrt(error / signal);
}

double relative_error(const double complex *result, const double complex *expected, size_t count) {
    return run_error(AS_IT_IS, result, expected, count);
}

double job_error(const test_job *job, const double complex *result,
                 const double complex *expected) {
    job_side out = job_side_of(job, OUTPUT_SIDE);
    size_t run = out.item_values * ((LEAST_RUN_VALUES + out.item_values - 1) / out.item_values);
    measure how = job->problem.logFloor != 0  ? BY_ROOT_OF_LOGARITHM
                  : job_has(job, TCFFT_POWER) ? BY_ROOT
                  : out.format == TCFFT_INT8  ? BEYOND_INT8
                                              : AS_IT_IS;
    double worst = 0;
    for (size_t start = 0; start < out.values;) {
        size_t length = out.values - start < 2 * run ? out.values - start : run;
        worst = fmax(worst, run_error(how, result + start, expected + start, length));
        start += length;
    }
    return job_has(job, TCFFT_CROSS_SPECTRUM) ? worst / 2 : worst;
}

double job_least_error(const test_job *job, const double complex *expected) {
    size_t count = job_values(job, OUTPUT_SIDE);
    double complex *rounded = test_allocate(count, sizeof *rounded);
    for (size_t i = 0; i < count; i++)
        rounded[i] = value_rounded(job->problem.outputFormat, expected[i]);
    double error = job_error(job, rounded, expected);
    free(rounded);
    return error;
}
