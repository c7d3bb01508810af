// What any DFT must do, checked without a reference transform.
#include <math.h>
#include <stdlib.h>

#include "tests/support/job.h"
#include "tests/support/shapes.h"
#include "tests/support/signals.h"
#include "tests/support/suites.h"

static test_job typical_job(int index) {
    test_shape shape = typical_shape(index);
    return job_of(shape, odd_batch(shape, 8192));
}

// For comparing two results, each of which may be off by the bound.
static double twice_the_bound(const test_job *job) {
    return 2 * job_bound(job);
}

LOOP_TEST(an_impulse_becomes_a_phasor, 0, typical_shapes()) {
    test_job job = typical_job(_i);
    test_shape shape = job_shape(&job);
    size_t points = shape_points(shape);
    size_t count = job_values(&job, INPUT_SIDE);
    test_random random = {1};
    job_data data = job_constant(&job, 0);
    double complex *expected = test_allocate(count, sizeof *expected);
    for (size_t start = 0; start < count; start += points) {
        size_t point = random_bits(&random) % points;
        data.input[start + point] = 1;
        for (size_t bin = 0; bin < points; bin++)
            expected[start + bin] = conj(phasor(shape, point, bin));
    }
    expect_job_gives(&job, data, expected, job_bound(&job));
    free(expected);
}

// Multiples of 2^-9, so that sums of two are exact in FP16.
static job_data coarse_noise(const test_job *job, uint64_t seed) {
    job_data data = job_noise(job, 512, seed);
    for (size_t i = 0, count = job_values(job, INPUT_SIDE); i < count; i++)
        data.input[i] = value_rounded(TCFFT_INT16, data.input[i]) / 512;
    return data;
}

LOOP_TEST(the_transform_is_linear, 0, typical_shapes()) {
    test_job job = typical_job(_i);
    job_data x = coarse_noise(&job, 1);
    job_data y = coarse_noise(&job, 2);
    double complex *expected = job_run(&job, x);
    double complex *y_result = job_run(&job, y);
    for (size_t i = 0, count = job_values(&job, INPUT_SIDE); i < count; i++) {
        x.input[i] += I * y.input[i];
        expected[i] += I * y_result[i];
    }
    expect_job_gives(&job, x, expected, twice_the_bound(&job));
    free(expected);
    free(y_result);
    job_data_free(y);
}

// `point` moved by `shift`, cyclically on each axis.
static size_t shifted(test_shape shape, size_t point, size_t shift) {
    size_t columns = (size_t)shape.n[shape.rank - 1];
    size_t rows = shape_points(shape) / columns;
    return (point / columns + shift / columns) % rows * columns + (point + shift) % columns;
}

LOOP_TEST(a_shift_turns_the_phase, 0, typical_shapes()) {
    test_job job = typical_job(_i);
    test_shape shape = job_shape(&job);
    size_t points = shape_points(shape);
    size_t shift = points * 5 / 7 | 1;
    job_data data = job_noise(&job, 1, 1);
    job_data moved = job_constant(&job, 0);
    double complex *expected = job_run(&job, data);
    for (size_t i = 0, count = job_values(&job, INPUT_SIDE); i < count; i++) {
        size_t point = i % points;
        moved.input[i - point + shifted(shape, point, shift)] = data.input[i];
        expected[i] *= conj(phasor(shape, shift, point));
    }
    expect_job_gives(&job, moved, expected, twice_the_bound(&job));
    free(expected);
    job_data_free(data);
}

LOOP_TEST(the_inverse_undoes_the_forward, 0, typical_shapes()) {
    test_job job = typical_job(_i);
    job_data data = job_noise(&job, 1, 1);
    job_data spectrum = {.input = job_run(&job, data)};
    job.inverse = true;
    job.scale = 1 / (double)shape_points(job_shape(&job));
    expect_job_gives(&job, spectrum, data.input, twice_the_bound(&job));
    job_data_free(data);
}

static double spur_dbc(const double complex *spectrum, size_t points, size_t carrier) {
    double largest = 0;
    for (size_t bin = 0; bin < points; bin++)
        if (bin != carrier)
            largest = fmax(largest, cabs(spectrum[bin]));
    return 20 * log10(largest / cabs(spectrum[carrier]));
}

LOOP_TEST(tones_are_clean, 0, typical_shapes()) {
    test_job job = typical_job(_i);
    size_t points = shape_points(job_shape(&job));
    job.problem.batch[0] += 2;
    job.scale = 1 / (double)points;
    test_random random = {1};
    size_t *bins = test_allocate((size_t)job_batch(&job), sizeof *bins);
    job_data data = job_constant(&job, 0);
    for (size_t row = 0; row < (size_t)job_batch(&job); row++) {
        bins[row] = random_bits(&random) % points;
        write_tone(data.input + row * points, job_shape(&job), bins[row], 1000);
    }
    double complex *result = job_run(&job, data);
    double complex *expected = job_model(&job, data);
    for (size_t row = 0; row < (size_t)job_batch(&job); row++) {
        double error = relative_error(result + row * points, expected + row * points, points);
        double spur = spur_dbc(result + row * points, points, bins[row]);
        REQUIRE(error <= job_tone_bound(&job) && spur < -65,
                "%s, bin %zu: error %.3g, spur %.1f dBc", job_name(&job), bins[row], error, spur);
    }
    free(expected);
    free(result);
    job_data_free(data);
    free(bins);
}

LOOP_TEST(the_same_call_gives_the_same_bits, 0, typical_shapes()) {
    test_job job = typical_job(_i);
    job_data data = job_noise(&job, 1, 1);
    double complex *first = job_run(&job, data);
    expect_same_bits(&job, data, first);
    free(first);
    job_data_free(data);
}

void add_identity_tests(TCase *tests) {
    add_file_tests(tests);
}
