#include "tests/sparse/reference.h"

#include <stdlib.h>
#include <string.h>

int64_t padding_of(const tcsparseWindow *window, int axis) {
    int usual = window->kernel[axis] / 2 * window->dilation[axis];
    return window->flags & TCSPARSE_PADDED ? window->padding[axis] : usual;
}

// The offset that joins the two sites, or -1.
static int offset_between(const int32_t *coarse, const int32_t *fine, int columns,
                          const tcsparseWindow *window) {
    if (columns == 4 && *coarse++ != *fine++)
        return -1;
    int offset = 0;
    for (int axis = 0; axis < 3; axis++) {
        int64_t size = window->kernel[axis];
        int64_t dilation = window->dilation[axis];
        int64_t step =
            fine[axis] - (int64_t)coarse[axis] * window->stride[axis] + padding_of(window, axis);
        if ((uint64_t)step >= (uint64_t)(size * dilation) || step % dilation)
            return -1;
        offset = (int)(offset * size + step / dilation);
    }
    return offset;
}

test_map brute_force_map(test_cloud input, test_cloud output, const tcsparseWindow *window) {
    int offsets = window->kernel[0] * window->kernel[1] * window->kernel[2];
    size_t entries = (size_t)offsets * output.count;
    test_map map = {test_allocate(entries, sizeof(int32_t)), input.count, output.count, offsets};
    memset(map.neighbors, 0xff, entries * sizeof(int32_t));
    bool transposed = window->flags & TCSPARSE_TRANSPOSED;
    for (int to = 0; to < output.count; to++) {
        const int32_t *target = output.coords + (size_t)to * output.columns;
        for (int from = 0; from < input.count; from++) {
            const int32_t *source = input.coords + (size_t)from * input.columns;
            int offset = offset_between(transposed ? source : target, transposed ? target : source,
                                        input.columns, window);
            if (offset >= 0)
                map.neighbors[(size_t)offset * output.count + to] = from;
        }
    }
    return map;
}

tcsparseMap plan_and_check(tcsparseSites input, tcsparseSites output, const tcsparseWindow *window,
                           test_map expected) {
    tcsparseMap map = NULL;
    tcsparseMapInfo info = {.size = sizeof info};
    WORKS(tcsparsePlan(&map, input, output, window, NULL));
    WORKS(tcsparseGetMapInfo(map, &info));
    ck_assert_int_eq(info.inputs, expected.inputs);
    ck_assert_int_eq(info.outputs, expected.outputs);
    ck_assert_int_eq(info.offsets, expected.offsets);

    size_t entries = (size_t)expected.offsets * expected.outputs;
    int32_t *memory = entries ? backend_allocate(entries * sizeof(int32_t)) : NULL;
    WORKS(tcsparseGetNeighbors(map, memory, NULL));
    int32_t *neighbors = download(memory, entries * sizeof(int32_t));
    long long pairs = 0;
    for (size_t i = 0; i < entries; i++) {
        REQUIRE(neighbors[i] == expected.neighbors[i], "offset %zu of output %zu reads %d, not %d",
                i / expected.outputs, i % expected.outputs, neighbors[i], expected.neighbors[i]);
        pairs += neighbors[i] >= 0;
    }
    ck_assert_int_eq(info.pairs, pairs);
    ck_assert(info.paddedPairs >= pairs && info.paddedPairs <= 16 * pairs);
    free(neighbors);
    backend_free(memory);
    return map;
}
