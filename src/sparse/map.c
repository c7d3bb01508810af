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

// What a way is built from, and where its pairs go if they are wanted.
typedef struct {
    const sparse_keys *input, *output;
    sparse_window window;
    sparse_pair_lists *pairs;
} way_request;

static size_t table_bytes(const sparse_schedule *schedule) {
    return sizeof(uint32_t) * schedule->offsets * schedule->slots;
}

static tc_status search_and_group(sparse_queue queue, sparse_way *way, const way_request *asked,
                                  sparse_scratch *scratch) {
    tc_sort *sort = &scratch->sort;
    TC_TRY(sparse_search_neighbors(sparse_followed(queue), asked->input, asked->output,
                                   &asked->window, scratch->extra, way->schedule.slots));
    sparse_group_arguments job = {
        .table = scratch->extra,
        .patterns = sort->keys,
        .positions = sort->values,
        .outputs = way->outputs,
        .input_rows = asked->input->rows,
        .output_rows = asked->output->rows,
        .schedule = way->schedule,
        .totals = scratch->report,
    };
    choose_pattern_bits(&asked->window, &job);
    TC_TRY(sparse_launch_items(queue, &sparse_classify, way->outputs, &job));
    sort->key_bits = (int)job.pattern_bits;
    TC_TRY(tc_sort_pairs(&queue.home->device, sort, queue.stream));
    job.patterns = sort->sorted_keys;
    job.positions = sort->sorted_values;
    TC_TRY(sparse_launch_items(queue, &sparse_arrange, way->schedule.slots, &job));
    if (asked->pairs)
        TC_TRY(sparse_pairs_list(queue, &job, (char *)scratch->extra + table_bytes(&way->schedule),
                                 asked->pairs));
    return sparse_read(queue, &way->totals, job.totals, sizeof way->totals);
}

static tc_status build_way(sparse_queue queue, sparse_way *way, const way_request *asked) {
    sparse_schedule *schedule = &way->schedule;
    way->inputs = asked->input->count;
    way->outputs = asked->output->count;
    schedule->offsets = sparse_window_offsets(&asked->window);
    schedule->slots = (uint32_t)tc_round_up(way->outputs, SPARSE_SLOT_MULTIPLE);
    if (way->outputs == 0)
        return TC_OK;

    size_t column_bytes = schedule->slots * sizeof(uint32_t);
    size_t mask_words = tc_ceil_div(schedule->offsets, SPARSE_MASK_OFFSETS);
    const sparse_part parts[] = {{&schedule->masks, mask_words * column_bytes / SPARSE_GROUP_SLOTS},
                                 {&schedule->output_rows, column_bytes},
                                 {&schedule->input_rows, table_bytes(schedule)},
                                 {NULL, 0}};
    TC_TRY(sparse_allocate(queue.home, parts, &way->memory));
    size_t extra_bytes =
        table_bytes(schedule) + (asked->pairs ? sparse_pairs_scratch_bytes(schedule->offsets) : 0);
    sparse_scratch scratch;
    TC_TRY(sparse_scratch_open(queue, way->outputs, true, extra_bytes, &scratch));
    return sparse_scratch_close(queue, &scratch, search_and_group(queue, way, asked, &scratch));
}

tc_status sparse_map_build(sparse_map *map, const sparse_sites *input, const sparse_sites *output,
                           void *stream) {
    sparse_queue queue = sparse_queue_on(&map->home, stream);
    bool backward = map->window.flags & TCSPARSE_BACKWARD;
    way_request there = {&input->sorted, &output->sorted, map->window,
                         backward ? &map->pairs : NULL};
    TC_TRY(build_way(queue, &map->ways[0], &there));
    if (!backward)
        return TC_OK;
    // If i feeds o through one offset, o then feeds i through the opposite one.
    if (input == output && sparse_window_is_centred(&map->window)) {
        map->ways[1] = map->ways[0];
        map->ways[1].mirrored = true;
        map->ways[1].memory = NULL;
        return TC_OK;
    }
    way_request back = {&output->sorted, &input->sorted, map->window, NULL};
    back.window.flags ^= TCSPARSE_TRANSPOSED;
    return build_way(queue, &map->ways[1], &back);
}

void sparse_map_release(sparse_map *map) {
    sparse_release(&map->home, map->ways[0].memory);
    sparse_release(&map->home, map->ways[1].memory);
    sparse_release(&map->home, map->pairs.memory);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes it
tc_status sparse_map_write_neighbors(const sparse_map *map, int32_t *neighbors, void *stream) {
    const sparse_way *way = map->ways;
    sparse_neighbors_arguments job = {way->schedule, way->outputs, neighbors};
    return sparse_launch_items(sparse_queue_on(&map->home, stream), &sparse_neighbors, way->outputs,
                               &job);
}
