// Runs layers and their gradients on seeded data, and checks them against float64.
#ifndef TESTS_SPARSE_LAYERS_H
#define TESTS_SPARSE_LAYERS_H

#include "tests/sparse/reference.h"

enum { INPUT, WEIGHTS, BIAS, OUTPUT, ARRAYS };

typedef struct {
    int in, out;               // channels
    int input_gap, output_gap; // values between rows
    int misalignment;          // values, of every array
    int formats[ARRAYS];
    int exponents[ARRAYS]; // of the values' sizes; the output's is for its gradient
    unsigned flags;
    bool bias, work_area;
    unsigned gradients; // a bit for each of the first three arrays whose gradient is wanted
    long long tile;
    uint64_t seed;
    bool bits_only; // the caller compares the digest with a checked one
    int row_step;   // checks only every so many rows of the output; 0 for all
} test_layer;

enum { ALL_GRADIENTS = 1 << INPUT | 1 << WEIGHTS | 1 << BIAS };

// Requires errors of at most 1e-3, or 4e-3 where BF16 rounds, and that nothing else is written.
// `expected` goes the way that the layer does. Returns a digest of the results' bits.
uint64_t run_and_check(tcsparseMap map, test_map expected, test_layer spec);

// The same with a map of the cloud onto itself, which it checks too.
uint64_t check_submanifold(test_cloud cloud, int kernel, test_layer spec);

#endif
