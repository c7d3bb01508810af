#include "tests/support/reference.h"

#include <check.h>
#include <fftw3.h>
#include <math.h>
#include <stdlib.h>

enum { LEAST_RUN_POINTS = 4096 };

static double complex *widen(tcfftFormat format, const test_sample *input, size_t count,
                             double scale) {
    double complex *data = test_allocate(count, sizeof *data);
    for (size_t i = 0; i < count; i++)
        data[i] = scale * sample_value_as(format, input[i]);
    return data;
}

// Plans are made with FFTW_ESTIMATE, which leaves the data alone.
static void execute_once(fftw_plan plan, test_shape shape) {
    if (!plan)
        ck_abort_msg("FFTW cannot plan %s", shape_name(shape));
    fftw_execute(plan);
    fftw_destroy_plan(plan);
}

// Transforms the first `rank` axes of `shape`, whose elements are `width` independent values.
static void transform_axes(double complex *data, test_shape shape, int rank, int width,
                           long long batch, int direction) {
    fftw_iodim axes[3];
    int stride = width;
    for (int axis = rank - 1; axis >= 0; axis--) {
        axes[axis] = (fftw_iodim){(int)shape.n[axis], stride, stride};
        stride *= axes[axis].n;
    }
    const fftw_iodim loops[] = {{(int)batch, stride, stride}, {width, 1, 1}};
    execute_once(fftw_plan_guru_dft(rank, axes, 2, loops, data, data, direction, FFTW_ESTIMATE),
                 shape);
}

double complex *reference_transform_as(tcfftFormat format, test_shape shape, long long batch,
                                       int direction, double scale, const test_sample *input) {
    double complex *data = widen(format, input, shape_points(shape) * (size_t)batch, scale);
    reference_in_place(data, shape, batch, direction);
    return data;
}

// The rows along the last axis of a real transform.
typedef struct {
    int count, length, bins;
    size_t all_points, all_bins;
} real_rows;

static real_rows rows_of(test_shape shape, long long batch) {
    size_t points = shape_points(shape) * (size_t)batch;
    size_t length = shape_row_length(shape);
    size_t count = points / length;
    size_t bins = length / 2 + 1;
    return (real_rows){(int)count, (int)length, (int)bins, points, count * bins};
}

double complex *reference_from_real(tcfftFormat format, test_shape shape, long long batch,
                                    double scale, const test_sample *input) {
    real_rows rows = rows_of(shape, batch);
    double complex *signal = widen(format, input, rows.all_points, scale);
    double complex *spectrum = test_allocate(rows.all_bins, sizeof *spectrum);
    execute_once(fftw_plan_many_dft_r2c(1, &rows.length, rows.count, (double *)signal, NULL, 2,
                                        2 * rows.length, spectrum, NULL, 1, rows.bins,
                                        FFTW_ESTIMATE),
                 shape);
    transform_axes(spectrum, shape, shape.rank - 1, rows.bins, batch, FFTW_FORWARD);
    free(signal);
    return spectrum;
}

double complex *reference_to_real(tcfftFormat format, test_shape shape, long long batch,
                                  double scale, const test_sample *input) {
    real_rows rows = rows_of(shape, batch);
    double complex *spectrum = widen(format, input, rows.all_bins, scale);
    transform_axes(spectrum, shape, shape.rank - 1, rows.bins, batch, FFTW_BACKWARD);
    double complex *signal = test_allocate(rows.all_points, sizeof *signal);
    // FFTW's 1D transform does not read the imaginary parts of DC and Nyquist.
    execute_once(fftw_plan_many_dft_c2r(1, &rows.length, rows.count, spectrum, NULL, 1, rows.bins,
                                        (double *)signal, NULL, 2, 2 * rows.length, FFTW_ESTIMATE),
                 shape);
    free(spectrum);
    return signal;
}

double relative_error_as(tcfftFormat format, const test_sample *result,
                         const double complex *expected, size_t count) {
    double error = 0;
    double signal = 0;
    for (size_t i = 0; i < count; i++) {
        error += squared_modulus(sample_value_as(format, result[i]) - expected[i]);
        signal += squared_modulus(expected[i]);
    }
    if (!isfinite(error))
        return INFINITY;
    return error == 0 ? 0 : sqrt(error / signal);
}

double worst_error_as(tcfftFormat format, const test_sample *result, const double complex *expected,
                      size_t points, long long batch) {
    size_t count = points * (size_t)batch;
    size_t run = points * ((LEAST_RUN_POINTS + points - 1) / points);
    double worst = 0;
    for (size_t start = 0; start < count;) {
        size_t length = count - start < 2 * run ? count - start : run;
        worst = fmax(worst, relative_error_as(format, result + start, expected + start, length));
        start += length;
    }
    return worst;
}

double complex *reference_transform(test_shape shape, long long batch, int direction, double scale,
                                    const test_sample *input) {
    return reference_transform_as(TCFFT_FP16, shape, batch, direction, scale, input);
}

double relative_error(const test_sample *result, const double complex *expected, size_t count) {
    return relative_error_as(TCFFT_FP16, result, expected, count);
}

double worst_error(const test_sample *result, const double complex *expected, size_t points,
                   long long batch) {
    return worst_error_as(TCFFT_FP16, result, expected, points, batch);
}

double error_bound(size_t points) {
    return points <= (size_t)1 << 16 ? 6e-4 : 8e-4;
}

double length_error_bound(test_shape shape) {
    return shape_largest_prime(shape) > 13 ? ROUGH_ERROR_BOUND : TONE_ERROR_BOUND;
}

double bf16_error_bound(int passes) {
    return passes == 1 ? 2.5e-3 : 3.5e-3;
}
