#include "sparse/sites.h"

#include <stdio.h>

#include "runtime/sizes.h"
#include "sparse/box.h"
#include "sparse/launch.h"

typedef struct {
    sparse_extremes extremes;
    uint32_t repeat, kept;
} report;

_Static_assert(sizeof(report) <= SPARSE_REPORT_BYTES, "the scratch has room for the report");

static size_t padded_key_bytes(uint32_t count) {
    return sizeof(uint64_t) * tc_round_up((size_t)count + SPARSE_BLOCK_KEYS, 2);
}

// With room for `count` sites, and all their keys set to the padding's.
static tc_status allocate_keys(sparse_queue queue, sparse_sites *sites, uint32_t count,
                               bool with_rows) {
    sparse_keys *sorted = &sites->sorted;
    const sparse_part parts[] = {{&sorted->keys, padded_key_bytes(count)},
                                 {with_rows ? &sorted->rows : NULL, count * sizeof(uint32_t)},
                                 {NULL, 0}};
    TC_TRY(sparse_allocate(queue.home, parts, &sites->memory));
    return sparse_fill_ones(queue, sorted->keys, padded_key_bytes(count));
}

static tc_status refuse_repeat(sparse_queue queue, const sparse_sites *sites, uint32_t position) {
    const sparse_box *box = &sites->sorted.box;
    uint64_t key = 0;
    uint32_t rows[2];
    TC_TRY(sparse_read(queue, &key, sites->sorted.keys + position, sizeof key));
    TC_TRY(sparse_read(queue, rows, sites->sorted.rows + position - 1, sizeof rows));
    char batch[16] = "";
    if (sites->columns == SPARSE_AXES)
        (void)snprintf(batch, sizeof batch, "%d, ", sparse_box_coord(box, key, SPARSE_BATCH));
    return TC_FAIL(SPARSE_DUPLICATE_COORDS,
                   "duplicate coordinates: rows %u and %u are both (%s%d, %d, %d); merge the "
                   "points that share a voxel",
                   rows[0], rows[1], batch, sparse_box_coord(box, key, SPARSE_X),
                   sparse_box_coord(box, key, SPARSE_Y), sparse_box_coord(box, key, SPARSE_Z));
}

static tc_status sort_coords(sparse_queue queue, sparse_sites *sites, const int32_t *coords,
                             sparse_scratch *scratch) {
    sparse_keys *sorted = &sites->sorted;
    tc_sort *sort = &scratch->sort;
    report *found = scratch->report;
    sparse_coords_arguments job = {(int32_t *)coords,
                                   sites->columns,
                                   {.keys = sort->keys, .rows = sort->values, .count = sort->count},
                                   &found->extremes};
    sparse_extremes extremes;
    TC_TRY(sparse_launch_items(queue, &sparse_bounds, tc_ceil_div(sort->count, SPARSE_BOUNDS_SITES),
                               &job));
    TC_TRY(sparse_read(queue, &extremes, job.extremes, sizeof extremes));
    TC_TRY(sparse_box_around(&extremes, &job.sites.box));

    TC_TRY(allocate_keys(queue, sites, sort->count, true));
    sorted->box = job.sites.box;
    sorted->count = sort->count;
    sort->sorted_keys = sorted->keys;
    sort->sorted_values = sorted->rows;
    sort->key_bits = sparse_box_key_bits(&sorted->box);
    TC_TRY(sparse_launch_items(queue, &sparse_encode, sort->count, &job));
    TC_TRY(tc_sort_pairs(&sites->home.device, sort, queue.stream));

    sparse_repeats_arguments repeats = {*sorted, &found->repeat};
    uint32_t repeat = 0;
    TC_TRY(sparse_launch_items(queue, &sparse_repeats, sort->count, &repeats));
    TC_TRY(sparse_read(queue, &repeat, repeats.repeat, sizeof repeat));
    return repeat ? refuse_repeat(queue, sites, repeat) : TC_OK;
}

tc_status sparse_sites_sort(sparse_sites *sites, const int32_t *coords, uint32_t count,
                            void *stream) {
    if (count == 0)
        return TC_OK;
    sparse_queue queue = sparse_queue_on(&sites->home, stream);
    sparse_scratch scratch;
    TC_TRY(sparse_scratch_open(queue, count, false, 0, &scratch));
    return sparse_scratch_close(queue, &scratch, sort_coords(queue, sites, coords, &scratch));
}

// Keys that name no site sort last, by one more bit, and leave one that looks like the padding.
static tc_status sort_cells(sparse_queue queue, sparse_sites *sites, sparse_coarsen_arguments *job,
                            sparse_scratch *scratch) {
    const tc_device *device = &sites->home.device;
    sparse_keys *sorted = &sites->sorted;
    tc_sort *sort = &scratch->sort;
    report *found = scratch->report;
    job->coarse.keys = sort->keys;
    job->coarse.rows = sort->values;
    sorted->box = job->coarse.box;
    sort->key_bits = sparse_box_key_bits(&sorted->box) + 1;
    TC_TRY(allocate_keys(queue, sites, sort->count, false));
    TC_TRY(sparse_launch_items(queue, &sparse_coarsen, sort->count, job));
    TC_TRY(tc_sort_pairs(device, sort, queue.stream));
    TC_TRY(tc_sort_keep_distinct(device, sort, sorted->keys, &found->kept, queue.stream));
    TC_TRY(sparse_read(queue, &sorted->count, &found->kept, sizeof sorted->count));
    sorted->count--;
    return TC_OK;
}

tc_status sparse_sites_coarsen(sparse_sites *sites, const sparse_sites *fine,
                               const sparse_window *window, void *stream) {
    if (fine->sorted.count == 0)
        return TC_OK;
    sparse_coarsen_arguments job = {.fine = fine->sorted};
    TC_TRY(sparse_box_coarsen(window, &job));
    size_t choices = 1;
    for (int axis = 0; axis < SPARSE_AXES; axis++)
        choices *= job.axes[axis].choices;
    if (choices == 0)
        return TC_OK;
    if (choices * fine->sorted.count > SPARSE_MAX_SITES)
        return TC_FAIL(TC_INVALID_SIZE,
                       "%u inputs that each feed up to %zu sites could make more than 2^30",
                       fine->sorted.count, choices);
    job.coarse.count = (uint32_t)choices * fine->sorted.count + 1;
    sparse_queue queue = sparse_queue_on(&sites->home, stream);
    sparse_scratch scratch;
    TC_TRY(sparse_scratch_open(queue, job.coarse.count, true, 0, &scratch));
    return sparse_scratch_close(queue, &scratch, sort_cells(queue, sites, &job, &scratch));
}

// NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes it
tc_status sparse_sites_write_coords(const sparse_sites *sites, int32_t *coords, void *stream) {
    sparse_coords_arguments job = {coords, sites->columns, sites->sorted, NULL};
    return sparse_launch_items(sparse_queue_on(&sites->home, stream), &sparse_decode,
                               sites->sorted.count, &job);
}
