// The float64 reference, and the error against it. Independent of the library.
#ifndef TESTS_SUPPORT_REFERENCE_H
#define TESTS_SUPPORT_REFERENCE_H

#include "tests/reference/dft.h"
#include "tests/support/samples.h"

// FFTW's transform of `batch` dense inputs, times `scale`; `direction` is the exponent's sign, so
// -1 is forward. Free the result. Not for several threads at once.
double complex *reference_transform_as(tcfftFormat format, test_shape shape, long long batch,
                                       int direction, double scale, const test_sample *input);
// Likewise for real data, whose spectrum has n/2 + 1 values on the last axis.
double complex *reference_from_real(tcfftFormat format, test_shape shape, long long batch,
                                    double scale, const test_sample *input);
// As NumPy's irfftn, which also defines the result of a spectrum that is not Hermitian.
double complex *reference_to_real(tcfftFormat format, test_shape shape, long long batch,
                                  double scale, const test_sample *input);

// Relative L2 error. It is infinite if any value is not finite, so that every bound rejects it.
double relative_error_as(tcfftFormat format, const test_sample *result,
                         const double complex *expected, size_t count);

// The error of the worst transform in a batch, so that one bad row cannot hide among good ones.
// Short transforms are judged in runs of at least 4096 points, below which the measure is noisy.
double worst_error_as(tcfftFormat format, const test_sample *result, const double complex *expected,
                      size_t points, long long batch);

// The same in FP16.
double complex *reference_transform(test_shape shape, long long batch, int direction, double scale,
                                    const test_sample *input);
double relative_error(const test_sample *result, const double complex *expected, size_t count);
double worst_error(const test_sample *result, const double complex *expected, size_t points,
                   long long batch);

// What the library promises for one dense, complex FP16 transform of `points` points, a power
// of two.
double error_bound(size_t points);

// What it promises in FP16 for a tone, and for noise unless every length is a power of two.
// The second is for lengths with a prime factor over 13, and for filters.
#define TONE_ERROR_BOUND 1e-3
#define ROUGH_ERROR_BOUND 1.5e-3
// Whichever of the two suits the shape.
double length_error_bound(test_shape shape);
double bf16_error_bound(int passes);

#endif
