#include "mp/plan/boxes.h"

static int64_t lesser(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t greater(int64_t a, int64_t b) {
    return a > b ? a : b;
}

mp_box mp_box_of(const mp_problem *problem, mp_division division, int process) {
    const int64_t *shape = problem->shape;
    const int place[2] = {process / problem->grid[1], process % problem->grid[1]};
    mp_box box = {.length = {shape[0], shape[1], shape[2]}};
    for (int i = 0; i < 2; i++) {
        const int axis = division.axis[i];
        const int64_t share = shape[axis] / problem->grid[i];
        const int64_t longer_parts = shape[axis] % problem->grid[i];
        box.start[axis] = place[i] * share + lesser(place[i], longer_parts);
        box.length[axis] = share + (place[i] < longer_parts);
    }
    return box;
}

bool mp_divide_alike(const mp_problem *problem, mp_division a, mp_division b) {
    return (problem->grid[0] == 1 || a.axis[0] == b.axis[0]) &&
           (problem->grid[1] == 1 || a.axis[1] == b.axis[1]);
}

mp_box mp_intersection(const mp_box *a, const mp_box *b) {
    mp_box both;
    for (int axis = 0; axis < MP_AXES; axis++) {
        const int64_t end =
            lesser(a->start[axis] + a->length[axis], b->start[axis] + b->length[axis]);
        both.start[axis] = greater(a->start[axis], b->start[axis]);
        both.length[axis] = greater(end - both.start[axis], 0);
    }
    return both;
}

mp_box mp_slice(const mp_box *box, int axis, int64_t first, int64_t length) {
    mp_box slice = *box;
    slice.start[axis] += first;
    slice.length[axis] = length;
    return mp_intersection(&slice, box);
}

mp_layout mp_dense(const mp_box *box, bool is_transposed) {
    mp_layout layout = {.box = *box};
    int64_t stride = 1;
    for (int place = MP_AXES - 1; place >= 0; place--) {
        const int axis = mp_axis_at(place, is_transposed);
        layout.stride[axis] = stride;
        stride *= box->length[axis];
    }
    return layout;
}

int64_t mp_offset_of(const mp_layout *layout, const mp_box *part) {
    int64_t offset = 0;
    for (int axis = 0; axis < MP_AXES; axis++)
        offset += (part->start[axis] - layout->box.start[axis]) * layout->stride[axis];
    return offset;
}
