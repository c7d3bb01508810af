// A layer's arrays in any format, with a copy on the host and NaNs before and between their rows.
#ifndef TESTS_SPARSE_ARRAYS_H
#define TESTS_SPARSE_ARRAYS_H

#include "tests/sparse/support.h"

typedef struct {
    int format;
    size_t rows, width;
    size_t gap, start; // values between rows, and before the first
    int exponent;      // values are drawn from -1 to 1, times 2 to this power
} array_shape;

// The memory ends with the last row.
typedef struct {
    array_shape shape;
    char *host, *memory;
    size_t bytes;
} test_array;

// With no `random`, the rows are NaNs too.
test_array make_array(array_shape shape, test_random *random);
void free_array(test_array *array);

void *address_of(const test_array *array);
double value_at(const test_array *array, size_t row, size_t column);

// Brings a result to the host. Requires that its rows were written and nothing else, and returns a
// digest of their bits.
uint64_t fetch_result(test_array *array);

#endif
