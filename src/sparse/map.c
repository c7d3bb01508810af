#include "sparse/map.h"

#include <stdlib.h>

#include "runtime/sizes.h"
#include "sparse/launch.h"
#include "sparse/search.h"

enum { MAX_PATTERN_BITS = 64 };

static int steps_from_centre(const sparse_window *window, uint32_t offset) {
    int steps = 0;
    for (int axis = SPARSE_X; axis < SPARSE_AXES; axis++)
        steps += abs(sparse_window_index(window, offset, axis) - window->kernel[axis] / 2);
    return steps;
}

// Far offsets are rare, and cost the most padding when they are spread over many groups. So they
// take the high bits. In the largest kernels two offsets share a bit.
static void choose_pattern_bits(const sparse_window *window, sparse_group_arguments *job) {
    uint32_t offsets = job->schedule.offsets;
    job->pattern_bits = (uint32_t)tc_min(offsets, MAX_PATTERN_BITS);
    uint32_t rank = 0;
    for (int steps = 0; rank < offsets; steps++)
        for (uint32_t offset = 0; offset < offsets; offset++)
            if (steps_from_centre(window, offset) == steps)
                job->pattern_bit[offset] = (uint8_t)(rank++ * job->pattern_bits / offsets);
}

static tc_status search_and_group(sparse_queue queue, sparse_map *map, const sparse_keys *input,
                                  const sparse_keys *output, sparse_scratch *scratch) {
    tc_sort *sort = &scratch->sort;
    TC_TRY(sparse_search_neighbors(sparse_followed(queue), input, output, &map->window,
                                   scratch->extra, map->schedule.slots));
    sparse_group_arguments job = {
        .table = scratch->extra,
        .patterns = sort->keys,
        .positions = sort->values,
        .outputs = map->outputs,
        .input_rows = input->rows,
        .output_rows = output->rows,
        .schedule = map->schedule,
        .totals = scratch->report,
    };
    choose_pattern_bits(&map->window, &job);
    TC_TRY(sparse_launch_items(queue, &sparse_classify, map->outputs, &job));
    sort->key_bits = (int)job.pattern_bits;
    TC_TRY(tc_sort_pairs(&map->home.device, sort, queue.stream));
    job.patterns = sort->sorted_keys;
    job.positions = sort->sorted_values;
    TC_TRY(sparse_launch_items(queue, &sparse_arrange, map->schedule.slots, &job));
    return sparse_read(queue, &map->totals, job.totals, sizeof map->totals);
}

tc_status sparse_map_build(sparse_map *map, const sparse_sites *input, const sparse_sites *output,
                           void *stream) {
    sparse_schedule *schedule = &map->schedule;
    map->inputs = input->sorted.count;
    map->outputs = output->sorted.count;
    schedule->offsets = sparse_window_offsets(&map->window);
    schedule->slots = (uint32_t)tc_round_up(map->outputs, SPARSE_SLOT_MULTIPLE);
    if (map->outputs == 0)
        return TC_OK;

    size_t column_bytes = schedule->slots * sizeof(uint32_t);
    size_t mask_words = tc_ceil_div(schedule->offsets, SPARSE_MASK_OFFSETS);
    const sparse_part parts[] = {{&schedule->masks, mask_words * column_bytes / SPARSE_GROUP_SLOTS},
                                 {&schedule->output_rows, column_bytes},
                                 {&schedule->input_rows, schedule->offsets * column_bytes},
                                 {NULL, 0}};
    TC_TRY(sparse_allocate(&map->home, parts, &map->memory));
    sparse_queue queue = sparse_queue_on(&map->home, stream);
    sparse_scratch scratch;
    TC_TRY(
        sparse_scratch_open(queue, map->outputs, true, schedule->offsets * column_bytes, &scratch));
    return sparse_scratch_close(
        queue, &scratch, search_and_group(queue, map, &input->sorted, &output->sorted, &scratch));
}

// NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes it
tc_status sparse_map_write_neighbors(const sparse_map *map, int32_t *neighbors, void *stream) {
    sparse_neighbors_arguments job = {map->schedule, map->outputs, neighbors};
    return sparse_launch_items(sparse_queue_on(&map->home, stream), &sparse_neighbors, map->outputs,
                               &job);
}
