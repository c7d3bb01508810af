// What the kernels that build a map share.
#ifndef SPARSE_KERNELS_COMMON_H
#define SPARSE_KERNELS_COMMON_H

#include "device/primitives.h"
#include "sparse/kernels/arguments.h"

#define SPARSE_SIGN_BIT 0x80000000U

// A kernel that gives each item a thread.
#define SPARSE_KERNEL(name, arguments_type) TC_KERNEL(name, body, arguments_type, SPARSE_THREADS, 4)

TC_DEVICE uint32_t sparse_item(void) {
    return tc_block() * SPARSE_THREADS + tc_thread();
}

TC_DEVICE void sparse_store(void *to, uint32_t word) {
    tc_global_store(to, &word, 1);
}

TC_DEVICE void sparse_store_long(uint64_t *to, uint64_t value) {
    const uint32_t words[2] = {(uint32_t)value, (uint32_t)(value >> 32)};
    tc_global_store(to, words, 2);
}

TC_DEVICE uint32_t sparse_distance(const sparse_box *box, uint64_t key, int axis) {
    return (uint32_t)(key >> box->shift[axis]) & box->mask[axis];
}

TC_DEVICE uint32_t sparse_row(const uint32_t *rows, uint32_t position) {
    return rows && position != SPARSE_NONE ? tc_global_load(rows + position) : position;
}

// Coordinates of three columns have no batch, which then counts as 0.
TC_DEVICE bool sparse_has_axis(const sparse_coords_arguments *job, int axis) {
    return axis != SPARSE_BATCH || job->columns == SPARSE_AXES;
}

TC_DEVICE int32_t *sparse_coord_at(const sparse_coords_arguments *job, uint32_t row, int axis) {
    return job->coords + ((size_t)row + 1) * job->columns - (SPARSE_AXES - axis);
}

TC_DEVICE uint32_t sparse_coord(const sparse_coords_arguments *job, uint32_t row, int axis) {
    return sparse_has_axis(job, axis) ? tc_global_load(sparse_coord_at(job, row, axis)) : 0;
}

#endif
