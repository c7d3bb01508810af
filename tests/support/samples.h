// Complex values of 16 bits a part. Independent of the library.
#ifndef TESTS_SUPPORT_SAMPLES_H
#define TESTS_SUPPORT_SAMPLES_H

#include "tests/reference/numbers.h"
#include "tests/reference/random.h"
#include "tests/reference/shape.h"

// A complex half as it lies in memory: the real part in the low 16 bits.
typedef uint32_t test_sample;

double complex sample_value_as(tcfftFormat format, test_sample sample);
// In FP16.
test_sample sample_from(double complex value);
double complex sample_value(test_sample sample);

// Both parts uniform in [-amplitude, amplitude]. Free the result.
test_sample *random_samples_as(tcfftFormat format, size_t count, double amplitude, uint64_t seed);

#endif
