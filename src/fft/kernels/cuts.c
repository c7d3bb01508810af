#include "fft/kernels/cuts.h"

#include <math.h>
#include <stdlib.h>

static int by_value(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

// After each divisor of each axis, but that a real step by rows needs all of its axis.
static void list_cuts(fft_cuts *all) {
    const fft_task *task = all->task;
    for (int axis = 0; axis < task->rank; axis++) {
        const bool is_whole = axis == task->rank - 1 && task->real_step;
        int64_t *cuts = &all->cuts[all->cut_count];
        int64_t rest = is_whole ? 1 : task->axes[axis].size;
        int count = 1;
        cuts[0] = all->ends[axis];
        for (int prime = 2; rest > 1; prime++)
            for (const int others = count; rest % prime == 0; rest /= prime)
                for (int i = 0; i < others; i++, count++)
                    cuts[count] = cuts[count - others] * prime;
        qsort(cuts, (size_t)count, sizeof *cuts, by_value);
        all->cut_count += count - !is_whole;
    }
    all->cuts[all->cut_count++] = all->ends[task->rank];
}

static void keep(fft_cuts *all, const fft_cutting *found) {
    int at = all->kept < FFT_MOST_CUTTINGS ? all->kept++ : all->kept - 1;
    for (; at && all->best[at - 1].cost > found->cost; at--)
        all->best[at] = all->best[at - 1];
    all->best[at] = *found;
}

// One pass more than the best may still win, but not two.
static double cost_to_beat(const fft_cuts *all) {
    const double worst =
        all->kept == FFT_MOST_CUTTINGS ? all->best[FFT_MOST_CUTTINGS - 1].cost : INFINITY;
    return all->kept && all->best->cost + 0.9 < worst ? all->best->cost + 0.9 : worst;
}

// Where a tile that starts there must end at the latest.
static int64_t furthest_end(const fft_cuts *all, int64_t start) {
    const fft_task *task = all->task;
    for (int axis = 0; axis < task->rank; axis++)
        if (task->axes[axis].chirped && all->ends[axis + 1] > start)
            return all->ends[axis + (all->ends[axis] <= start)];
    return all->ends[task->rank];
}

static void extend(fft_cuts *all, const fft_cutting *so_far, int first_cut) {
    const int64_t start = so_far->count ? so_far->ends[so_far->count - 1] : 1;
    const int64_t total = all->ends[all->task->rank];
    const int64_t furthest = fft_least(furthest_end(all, start), start * all->capacity);
    int last = first_cut;
    while (last < all->cut_count && all->cuts[last] <= furthest)
        last++;
    for (int i = last - 1; i >= first_cut; i--) {
        const int64_t end = all->cuts[i];
        if (end % start || (end == start && total > 1))
            continue;
        fft_cutting longer = *so_far;
        longer.ends[longer.count++] = end;
        longer.cost += all->rough_cost(all, start, end);
        int left = 0;
        for (int64_t reach = end; reach < total; reach *= all->capacity)
            left++;
        if (longer.cost + 1.1 * left >= cost_to_beat(all) ||
            longer.count + left > FFT_MOST_CUT_TILES)
            continue;
        if (end == total)
            keep(all, &longer);
        else
            extend(all, &longer, i + 1);
    }
}

void fft_find_cuttings(fft_cuts *all) {
    all->ends[0] = 1;
    for (int axis = 0; axis < all->task->rank; axis++)
        all->ends[axis + 1] = all->ends[axis] * all->task->axes[axis].size;
    list_cuts(all);
    extend(all, &(fft_cutting){0}, 0);
}

int fft_axis_after(const fft_cuts *all, int64_t cut) {
    int axis = 0;
    while (axis + 1 < all->task->rank && all->ends[axis + 1] <= cut)
        axis++;
    return axis;
}

static int64_t clamped_ratio(int64_t points, int64_t start, int64_t end) {
    return fft_clamp(points, start, end) / start;
}

fft_tile fft_tile_of_cutting(const fft_cuts *all, const fft_cutting *cutting, int number,
                             const fft_family *family) {
    const int64_t start = number ? cutting->ends[number - 1] : 1;
    const int64_t end = cutting->ends[number];
    const int rank = all->task->rank;
    fft_tile tile = {.family = family};
    for (int axis = 0; axis < rank; axis++) {
        const int64_t factor = clamped_ratio(end, all->ends[axis], all->ends[axis + 1]) /
                               clamped_ratio(start, all->ends[axis], all->ends[axis + 1]);
        // A transform of one point still has a pass.
        tile.factors[axis] = factor > 1 || (end == 1 && axis == rank - 1) ? factor : 0;
    }
    return tile;
}
