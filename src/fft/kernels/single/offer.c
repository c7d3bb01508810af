// Offers whole factorizations, as clusters, as relays and as separate passes.
#include "fft/kernels/cost.h"
#include "fft/kernels/cuts.h"
#include "fft/kernels/single/choice.h"
#include "fft/kernels/single/launch.h"

enum { RUN = 16 };

// ---- Which tasks

static bool is_plain_complex(const fft_view *view) {
    return view->format == FFT_FP32 && view->packing != FFT_REAL && fft_view_is_plain(view);
}

// The first pass can sort if the others can work in the output.
static bool can_sort_first(const fft_task *task) {
    bool can = task->action == FFT_TRANSFORM && !task->in_place &&
               is_plain_complex(&task->views[FFT_OUTPUT]) &&
               (task->kind == FFT_C2C || (task->kind == FFT_R2C && task->real_step));
    for (int axis = 0; axis < task->rank; axis++)
        can &= !task->axes[axis].chirped;
    return can;
}

// Its real step is by rows, and rows of one pair gain nothing by it.
static bool takes_task(const fft_progress *at) {
    const fft_task *task = at->task;
    return !at->pass_count && single_find_kernel(SINGLE_GENERAL, NULL) && !task->real_length &&
           (!task->real_step || task->axes[task->rank - 1].size > 1) &&
           (!task->sorts_first || can_sort_first(task));
}

// ---- Offers

static int stages_for(int64_t points) {
    return (64 - __builtin_clzll((uint64_t)points - 1 + (points == 1)) + 3) / 4;
}

// Beside a large prime's stage, the instruction cache has room for one more.
static int uncached_stages(int64_t points) {
    for (int prime = FFT_LARGEST_RADIX_PRIME; prime > SINGLE_LARGEST_RADIX; prime -= 2)
        if (prime % 3 && prime % 5 && points % prime == 0)
            return stages_for(points / prime) - 1;
    return 0;
}

// A tile that lies across others needs runs of them, and a large one overlaps little.
static double rough_cost(const fft_cuts *all, int64_t start, int64_t end) {
    const fft_task *task = all->task;
    const int64_t points = end / start;
    const int64_t after = all->ends[task->rank] / end;
    const int first = fft_axis_after(all, start);
    const bool is_split = start != all->ends[first];
    // The pass that sorts has runs only along the axes after the one that it ends.
    const int64_t own = after > 1 ? 1 : is_split ? end / all->ends[first + 1] : points;
    const int64_t lines = fft_least((RUN - 1) / own + 1, after > 1 ? after : start);
    const int64_t room =
        all->capacity /
        (points + (after == 1 && task->real_step ? points / task->axes[task->rank - 1].size : 0));
    if (!room)
        return INFINITY;
    const double tile = (double)(points * fft_least(lines, room)) / (double)all->capacity;
    const double run = (double)(own * fft_least(lines, room));
    return 1 + 0.05 * stages_for(points) + 0.15 * uncached_stages(points) + 0.5 * tile +
           (points < all->ends[task->rank] && run < RUN ? 3 / run - 3.0 / RUN : 0) +
           0.1 * is_split + (after > 1 && after % 4 ? 0.1 : 0);
}

static void offer_tiles(fft_progress *at, const fft_tile *tiles, int count, double copies) {
    at->take(at, tiles, count, copies * SINGLE_POINT_BYTES * at->points);
}

static bool is_direct(const fft_task *task) {
    bool direct = task->action == FFT_TRANSFORM;
    for (int axis = 0; axis < task->rank; axis++)
        direct &= !task->axes[axis].chirped;
    return direct;
}

static void offer_cutting(fft_progress *at, const fft_cuts *all, const fft_cutting *cuts) {
    const fft_task *task = at->task;
    const int64_t points = all->ends[task->rank];
    // An R2C's last axis goes first, and halves the rest.
    const bool reverses = task->kind == FFT_R2C;
    fft_tile tiles[FFT_MOST_CUT_TILES];
    for (int i = 0; i < cuts->count; i++)
        tiles[reverses ? cuts->count - 1 - i : i] =
            fft_tile_of_cutting(all, cuts, i, &single_family);
    const bool shares = cuts->count == 2 && is_direct(task);
    for (int blocks = 2; shares && !task->sorts_first &&
                         blocks <= fft_least(at->limits->cluster_blocks, SINGLE_LARGEST_RADIX);
         blocks *= 2) {
        tiles->cluster_blocks = blocks;
        if (points / blocks <= all->capacity / 3 && points / blocks >= 2048 &&
            points % SINGLE_LARGEST_RADIX == 0)
            offer_tiles(at, tiles, 2, 1.5);
    }
    tiles->cluster_blocks = 0;
    if (task->sorts_first != can_sort_first(task))
        return;
    const int64_t bytes = SINGLE_POINT_BYTES * points;
    const int64_t l2_bytes = (int64_t)at->limits->l2_bytes;
    if (shares && fft_batch_size(task->batch) == task->batch[0] &&
        bytes * task->batch[0] > l2_bytes / 2 && bytes <= l2_bytes / 3) {
        tiles->slots = single_size_relay(bytes, 1, at->limits).slots;
        offer_tiles(at, tiles, 2, 2);
        tiles->slots = 0;
    }
    offer_tiles(at, tiles, cuts->count, 1.5 * cuts->count);
}

void single_offer(fft_progress *at) {
    const fft_task *task = at->task;
    if (!takes_task(at))
        return;
    fft_cuts all = {
        .task = task, .capacity = single_capacity(at->limits, 1), .rough_cost = rough_cost};
    fft_find_cuttings(&all);
    for (int i = 0; i < all.kept; i++)
        offer_cutting(at, &all, &all.best[i]);
}
