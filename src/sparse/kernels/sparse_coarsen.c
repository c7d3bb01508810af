// Writes the keys of the coarse sites that each fine site feeds, ready to be sorted.
#include "sparse/kernels/common.h"

// The coarse distance past the margin, or a negative number if that choice names none.
TC_DEVICE int64_t coarsen(const sparse_coarsening *axis, uint32_t distance, uint32_t choice) {
    // Adding the remainder first could overflow.
    uint32_t place = distance % axis->stride + axis->remainder;
    int64_t cell = axis->lift + distance / axis->stride + (place >= axis->stride);
    place -= place >= axis->stride ? axis->stride : 0;
    for (uint32_t i = 0; i < axis->indices; i++)
        if (axis->place[i] == place && choice-- == 0)
            return cell - axis->back[i];
    return axis->indices ? -1 : cell;
}

TC_DEVICE uint64_t coarse_key(const sparse_coarsen_arguments *job, uint64_t fine,
                              uint32_t choices) {
    const sparse_box *box = &job->coarse.box;
    uint64_t key = 0;
    TC_UNROLL
    for (int i = 0; i < SPARSE_AXES; i++) {
        const sparse_coarsening *axis = &job->axes[i];
        uint32_t fine_margin = i == SPARSE_BATCH ? 0 : job->fine.box.margin;
        uint32_t margin = i == SPARSE_BATCH ? 0 : box->margin;
        int64_t distance = coarsen(axis, sparse_distance(&job->fine.box, fine, i) - fine_margin,
                                   choices % axis->choices);
        choices /= axis->choices;
        bool inside = (uint64_t)distance <= box->span[i] - 2 * margin;
        key |= inside ? (uint64_t)(distance + margin) << box->shift[i] : UINT64_MAX;
    }
    return key;
}

TC_DEVICE void body(const sparse_coarsen_arguments *job) {
    uint32_t item = sparse_item();
    if (item >= job->coarse.count)
        return;
    uint64_t fine = tc_global_load_long(job->fine.keys + item % job->fine.count);
    bool is_last = item + 1 == job->coarse.count;
    sparse_store_long(job->coarse.keys + item,
                      is_last ? UINT64_MAX : coarse_key(job, fine, item / job->fine.count));
    sparse_store(job->coarse.rows + item, item);
}

SPARSE_KERNEL(sparse_coarsen, sparse_coarsen_arguments)
