// The lengths of one transform.
#ifndef TESTS_REFERENCE_SHAPE_H
#define TESTS_REFERENCE_SHAPE_H

#include <stddef.h>

// The length of each axis, slowest first.
typedef struct {
    int rank;
    long long n[3];
} test_shape;

size_t shape_points(test_shape shape);
// Of any axis's length; 1 if they are all 1.
long long shape_largest_prime(test_shape shape);
// Of the last axis.
size_t shape_row_length(test_shape shape);
// Such as "256x64". Good until this thread's next call.
const char *shape_name(test_shape shape);

#endif
