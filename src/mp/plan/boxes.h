// How the processes of a grid divide an array, and where a box's points lie in memory.
#ifndef MP_PLAN_BOXES_H
#define MP_PLAN_BOXES_H

#include "mp/plan/problem.h"

typedef struct {
    int64_t start[MP_AXES], length[MP_AXES];
} mp_box;

// The axis that the grid's rows divide, and the one that its columns do.
typedef struct {
    int axis[2];
} mp_division;

// Of n indices in P parts, the first n mod P parts have one more.
mp_box mp_box_of(const mp_problem *problem, mp_division division, int process);
bool mp_divide_alike(const mp_problem *problem, mp_division a, mp_division b);

mp_box mp_intersection(const mp_box *a, const mp_box *b);
// Up to `length` indices along the axis, from the box's `first` on.
mp_box mp_slice(const mp_box *box, int axis, int64_t first, int64_t length);

// A box in memory. Strides count its elements.
typedef struct {
    mp_box box;
    int64_t stride[MP_AXES];
} mp_layout;

// The axis in each place of the memory's order, slowest first. Transposing swaps the first two.
static inline int mp_axis_at(int place, bool is_transposed) {
    return is_transposed && place < 2 ? 1 - place : place;
}

mp_layout mp_dense(const mp_box *box, bool is_transposed);
// Elements from the layout's first to that of a box inside it.
int64_t mp_offset_of(const mp_layout *layout, const mp_box *part);

#endif
