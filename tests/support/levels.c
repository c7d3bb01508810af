#include "tests/support/levels.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "tests/support/shapes.h"
#include "tests/support/suites.h"

#define LARGEST_FP16_MODULUS 65000.0
#define LARGEST_BF16_MODULUS (0.98 * 0x1p128) // leaves room for a few roundings
#define WEAKEST_RMS 6e-5

static const struct {
    test_shape shape;
    bool small_chip;
} routes[JOB_ROUTES] = {{{1, {1}}, false},    {{1, {31}}, false},        {{1, {131}}, false},
                        {{1, {400}}, false},  {{1, {1024}}, false},      {{1, {1001}}, false},
                        {{1, {4099}}, false}, {{1, {2LL * 257}}, false}, {{2, {37, 30}}, false},
                        {{1, {6000}}, true},  {{1, {4099}}, true},       {{2, {70, 67}}, true},
                        {{1, {8192}}, false}};

test_job job_on_route(int route, tcfftType type) {
    test_job job = job_of(routes[route].shape, odd_batch(routes[route].shape, 2048));
    job.problem.type = type;
    job.small_chip = routes[route].small_chip;
    job.watches_overflow = route % 2;
    return job;
}

double largest_number(tcfftFormat format) {
    return format == TCFFT_FP16 ? 65504 : format == TCFFT_BF16 ? 0x1.fep127 : FLT_MAX;
}

double loud_level(tcfftFormat format) {
    return format == TCFFT_FP16 ? 64950 : 0.975 * 0x1p128;
}

job_data loud_noise(const test_job *job) {
    double loud = loud_level(job->problem.inputFormat);
    return job_noise(job, job_is_real(job, INPUT_SIDE) ? loud : loud * M_SQRT1_2, 1);
}

// Returns the gain that gave them that largest modulus.
static double raise_to(double level, double complex *values, size_t count) {
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, squared_modulus(values[i]));
    double gain = level / sqrt(largest);
    for (size_t i = 0; i < count; i++)
        values[i] *= gain;
    return gain;
}

job_data spectrum_of(const test_job *job, job_data signal, double level) {
    test_job forward = job_of_kind(R2C_FP16, job_shape(job), job_batch(job));
    size_t count = job_values(job, INPUT_SIDE);
    job_data spectrum = {.input = job_model(&forward, signal)};
    job_data_free(signal);
    raise_to(level, spectrum.input, count);
    for (size_t i = 0; i < count; i++)
        spectrum.input[i] = value_rounded(job->problem.inputFormat, spectrum.input[i]);
    return spectrum;
}

void expect_job_at_full_scale(test_job job, job_data data, double bound) {
    double top =
        job.problem.outputFormat == TCFFT_FP16 ? LARGEST_FP16_MODULUS : LARGEST_BF16_MODULUS;
    double complex *expected = job_model(&job, data);
    job.scale = raise_to(top, expected, job_values(&job, OUTPUT_SIDE));
    expect_job_gives(&job, data, expected, bound);
    free(expected);
}

void expect_weak_noise_right_at(test_job job, double scale) {
    job.scale = scale;
    test_shape shape = job_shape(&job);
    double points = (double)shape_points(shape);
    // The share of the power that is not in the imaginary parts of DC and Nyquist.
    double kept =
        job.problem.type == TCFFT_C2R ? fmax(0.5, 1 - 1 / (double)shape_row_length(shape)) : 1;
    double gain = fmin(sqrt(fmax(scale, 1 / points)), scale * sqrt(kept * points));
    double weakest = WEAKEST_RMS / gain * sqrt(job_is_real(&job, INPUT_SIDE) ? 3 : 1.5);
    expect_job_right(&job, job_noise(&job, 8 * weakest, 1), job_bound(&job));
    // At the very edge one rounding to subnormals alone costs 4e-4: ask for three digits.
    expect_job_right(&job, job_noise(&job, 1.1 * weakest, 1), job_fp16_bound(&job));
}

void expect_weak_noise_right(test_job job) {
    double points = (double)shape_points(job_shape(&job));
    expect_weak_noise_right_at(job, 1);
    expect_weak_noise_right_at(job, 1 / sqrt(points));
    expect_weak_noise_right_at(job, 1 / points);
}

// Neighbours are far apart, and all stay clear of overflow and of subnormals.
static void shift_items(job_side side, double complex *values, int sign) {
    static const int exponents[] = {-110, 105, 0, -60, 17, 80, -20};
    for (size_t item = 0; item < side.values / side.item_values; item++) {
        double factor = ldexp(1, sign * exponents[item % COUNT(exponents)]);
        for (size_t i = 0; i < side.item_values; i++)
            values[item * side.item_values + i] *= factor;
    }
}

void expect_right_at_any_magnitudes(const test_job *job, job_data data) {
    double complex *expected = job_model(job, data);
    shift_items(job_side_of(job, INPUT_SIDE), data.input, 1);
    double complex *result = job_run(job, data);
    shift_items(job_side_of(job, OUTPUT_SIDE), result, -1);
    expect_job_within(job, result, expected, job_bound(job));
    free(result);
    free(expected);
    job_data_free(data);
}

void expect_confined_to_rows(const test_job *job, bool in_taps, double value) {
    const size_t length = (size_t)job->problem.n[0], channels = (size_t)job->problem.batch[1];
    job_data data = job_noise(job, 1, 1);
    double complex *clean = job_run(job, data);
    (in_taps ? data.filter : data.input)[length] = value;
    double complex *result = job_run(job, data);
    for (size_t row = 0; row < (size_t)job_batch(job); row++) {
        const size_t at = row * length;
        if (row == 1 || (in_taps && row % channels == 1))
            ck_assert(!isfinite(creal(result[at])));
        else
            ck_assert_mem_eq(result + at, clean + at, length * sizeof *result);
    }
    free(clean);
    free(result);
    job_data_free(data);
}
