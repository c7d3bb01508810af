// The shapes that the tests walk.
#ifndef TESTS_SUPPORT_SHAPES_H
#define TESTS_SUPPORT_SHAPES_H

#include "tests/reference/random.h"
#include "tests/reference/shape.h"

// Every 1D and 2D shape in order of size: 2, 4, 2x2, 8, 2x4, 4x2, 16, ...
test_shape shape_at(int index);
// How many of them have at most 2^`log2_points` points.
int shapes_up_to(int log2_points);

// Every 3D shape in order of size: 2x2x2, 2x2x4, 2x4x2, 4x2x2, 2x2x8, ...
test_shape volume_at(int index);
int volumes_up_to(int log2_points);

// Any shape of that rank and size. An axis has length 1 only if there are too few points.
test_shape random_shape(test_random *random, int rank, int log2_points);
// The lengths besides powers of two that have kernels of their own.
enum { POPULAR_LENGTHS = 18 };
long long popular_length(int index);

// From above half of `most` up to it: a power of two, a length without a prime factor over 13, a
// popular one, a prime, or any.
long long random_length(test_random *random, long long most);
// Redraws each length of a shape that has powers of two.
test_shape with_any_lengths(test_random *random, test_shape shape);
// The largest prime up to `most`, which is at least 2.
long long prime_up_to(long long most);

// A few of each kind, for tests that run many transforms a shape. The GPU gets larger ones too.
test_shape typical_shape(int index);
int typical_shapes(void);

// Likewise, but of every rank, and chosen for the ways in which real transforms are split.
test_shape assorted_shape(int index);
int assorted_shapes(void);

// The shortest 1D transform that needs a work area in place.
test_shape shape_with_workspace(void);

// An odd batch of at least `points` points in all.
long long odd_batch(test_shape shape, size_t points);
// Several blocks' worth, and a last one that is not full.
long long ragged_batch(test_shape shape);

#endif
