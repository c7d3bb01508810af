// Maps by brute force, and checks of the library against them.
#ifndef TESTS_SPARSE_REFERENCE_H
#define TESTS_SPARSE_REFERENCE_H

#include "tests/sparse/support.h"

// [offsets][outputs], as from tcsparseGetNeighbors.
typedef struct {
    int32_t *neighbors;
    int inputs, outputs, offsets;
} test_map;

// Compares every input with every output. No field of the window may be left to its default.
test_map brute_force_map(test_cloud input, test_cloud output, const tcsparseWindow *window);

// The window's own, or else the default.
int64_t padding_of(const tcsparseWindow *window, int axis);

// Plans, and requires the library's map and its counts to equal `expected`.
tcsparseMap plan_and_check(tcsparseSites input, tcsparseSites output, const tcsparseWindow *window,
                           test_map expected);

#endif
