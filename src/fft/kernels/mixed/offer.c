// Offers whole factorizations, as relays and as separate passes.
#include "fft/kernels/cuts.h"
#include "fft/kernels/mixed/launch.h"
#include "fft/kernels/mixed/range.h"

bool mixed_takes_task(const fft_progress *at) {
    const fft_task *task = at->task;
    bool takes = !at->pass_count && task->action == FFT_TRANSFORM && task->kind == FFT_C2C &&
                 !task->real_step && !task->real_length && !task->sorts_first && !task->sums_power;
    for (int axis = 0; axis < task->rank; axis++)
        takes &= !task->axes[axis].chirped;
    return takes;
}

// A tile that lies across others needs runs of them, and a large one overlaps little. A real factor
// halves the first tile's transforms, and the number of the others'.
static double rough_cost(const fft_cuts *all, int64_t start, int64_t end) {
    const fft_task *task = all->task;
    const int64_t capacity = task->real_factor ? all->capacity / 2 : all->capacity;
    const int64_t total = all->ends[task->rank];
    const int64_t after = total / end;
    const bool is_real = task->real_factor && start == 1;
    const int first = fft_axis_after(all, start);
    const bool is_split = start != all->ends[first];
    const int64_t words = is_real ? (end * 17 + 31) / 32 : end / start;
    const int64_t room = capacity / words;
    if (!room || (task->real_factor && is_split && after > 1))
        return INFINITY;
    // The pass that sorts has runs only along the axes after the one that it ends.
    const int64_t bytes =
        (is_real ? FFT_HALF_BYTES : FFT_POINT_BYTES) * (after > 1  ? 1
                                                        : is_split ? end / all->ends[first + 1]
                                                                   : end / start);
    const int64_t lines = fft_least((SMOOTH_RUN_BYTES / 2 - 1) / bytes + 1,
                                    after > 1 ? after : start / all->ends[first]);
    const double tile = (double)(words * fft_least(lines, room)) / (double)capacity;
    const double run = (double)(bytes * fft_least(lines, room));
    const int stages = (64 - __builtin_clzll((uint64_t)words - 1 + (words == 1)) + 4) / 5;
    const int64_t factor = end / all->ends[fft_axis_after(all, end - 1)];
    return 1 + 0.08 * stages + 0.5 * tile + 0.15 * is_split + (after > 1 && after % 4 ? 0.1 : 0) +
           (end / start < total && run < SMOOTH_RUN_BYTES ? 16 / run - 16.0 / SMOOTH_RUN_BYTES
                                                          : 0) +
           (is_real && after > 1 ? 3.0 / (double)factor : 0);
}

// Passes gain from meeting in L2 only if the whole batch would not stay there anyway. Transforms
// that outgrow it gain too: chunks of a few would leave the device idle between their launches. The
// ring needs room for the lead, and for what the second pass is loading.
static int64_t relay_slots(const fft_progress *at, const fft_cuts *all, const fft_cutting *cuts) {
    const fft_task *task = at->task;
    const tc_device_limits *limits = at->limits;
    const int64_t factor = cuts->ends[0] / all->ends[fft_axis_after(all, cuts->ends[0] - 1)];
    const int64_t bytes = FFT_POINT_BYTES * fft_task_points(task) / factor *
                          (task->real_factor ? factor / 2 + 1 : factor);
    const int64_t l2_bytes = (int64_t)limits->l2_bytes;
    const int64_t wanted = mixed_relay_lead(limits) * 5 / 4;
    const bool suits = fft_batch_size(task->batch) == task->batch[0] &&
                       fft_nearest_batch_axis(&task->views[FFT_INPUT], task->batch, 2) < 0 &&
                       fft_nearest_batch_axis(&task->views[FFT_OUTPUT], task->batch, 2) < 0 &&
                       bytes * task->batch[0] > l2_bytes / 2 &&
                       (bytes <= l2_bytes / 3 || task->batch[0] > 1);
    const int64_t most = (FFT_WORKSPACE_BUDGET - FFT_WORKSPACE_BUDGET / 16) / bytes;
    return suits ? fft_clamp(fft_least(wanted / bytes + 2, most), 2, FFT_MAX_SLOTS) : 0;
}

void mixed_offer(fft_progress *at) {
    const fft_task *task = at->task;
    if (!mixed_takes_task(at))
        return;
    fft_cuts all = {.task = task,
                    .capacity = smooth_capacity(at->limits) * (task->real_factor ? 2 : 1),
                    .rough_cost = rough_cost};
    fft_find_cuttings(&all);
    const double copy = (task->real_factor ? 1 : 2) * FFT_POINT_BYTES * at->points;
    for (const fft_cutting *cuts = all.best; cuts < all.best + all.kept; cuts++) {
        fft_tile tiles[FFT_MOST_CUT_TILES];
        for (int i = 0; i < cuts->count; i++)
            tiles[i] = fft_tile_of_cutting(&all, cuts, i, &mixed_family);
        tiles->keeps_exponent = true;
        tiles->needs_amax = mixed_needs_amax(task->views, fft_task_points(task));
        tiles->slots = cuts->count == 2 ? relay_slots(at, &all, cuts) : 0;
        if (tiles->slots)
            at->take(at, tiles, 2, copy);
        tiles->slots = 0;
        at->take(at, tiles, cuts->count, 0.75 * cuts->count * copy);
    }
}
