// Fits a cloud's bounding box into keys.
#ifndef SPARSE_BOX_H
#define SPARSE_BOX_H

#include "sparse/window.h"

// Fails if the keys would be too long.
tc_status sparse_box_around(const sparse_extremes *extremes, sparse_box *box);

// Sets the coarse box and the axes from the fine box. An axis on which no site is left has no
// choices. Fails if the coordinates or the keys would be too long.
tc_status sparse_box_coarsen(const sparse_window *window, sparse_coarsen_arguments *job);

// At least 1.
int sparse_box_key_bits(const sparse_box *box);

int32_t sparse_box_coord(const sparse_box *box, uint64_t key, int axis);

#endif
