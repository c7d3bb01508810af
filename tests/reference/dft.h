// The float64 transform. Not for several threads at once.
#ifndef TESTS_REFERENCE_DFT_H
#define TESTS_REFERENCE_DFT_H

#include <complex.h>

#include "tests/reference/shape.h"

// Of `batch` dense arrays, unscaled. `direction` is the exponent's sign, so -1 is forward.
void reference_in_place(double complex *data, test_shape shape, long long batch, int direction);

#endif
