// Cooley-Tukey, by axis and by factor. With N = N1 N2, t = N2 t1 + t2 and k = k1 + N1 k2,
//
//     X[k] = sum_t2 W_N2^(t2 k2) W_N^(t2 k1) sum_t1 W_N1^(t1 k1) x[t],    W_n = exp(-2 pi i / n).
//
// One pass takes the inner sum and the twiddle W_N^(t2 k1), and later ones the rest in the same
// way: the four-step algorithm. This file searches the factorizations that the families offer, by
// branch and bound. passes.c writes one out.
#include "fft/kernels/cost.h"
#include "fft/plan/solvers/solvers.h"

typedef struct {
    fft_search *search;
    int fewest_tiles, most_tiles;
    bool was_cut_short;
    bool lacked_range; // some factorization did
    fft_factorization tiles;
} exploration;

typedef struct {
    fft_progress progress; // first, so that `take` finds the rest
    exploration *state;
    int launches;
    double cost;
} branch;

static void explore(branch *at) {
    exploration *state = at->state;
    fft_search *search = state->search;
    fft_progress *progress = &at->progress;
    state->tiles.count = progress->pass_count;
    if (progress->pass_count && progress->left[0] * progress->left[1] * progress->left[2] == 1) {
        if (progress->pass_count >= state->fewest_tiles)
            state->lacked_range |= !fft_submit_factorization(search, progress->task, &state->tiles);
        return;
    }
    progress->only = search->only ? search->only[at->launches] : NULL;
    progress->cost_left = search->best.cost - at->cost;
    // No launch takes less than a copy.
    if (progress->cost_left <= fft_launch_cost(search->limits, 2 * progress->points, 0, 0) ||
        (search->only && !progress->only))
        return;
    state->was_cut_short |= progress->pass_count == state->most_tiles;
    for (const fft_family *const *family = fft_families; *family; family++)
        if ((*family)->offer && fft_may_use(search, *family) &&
            (*family)->is_single == progress->task->single &&
            ((*family)->has_real_factor || !progress->task->real_factor) &&
            progress->pass_count < state->most_tiles &&
            (!progress->only || progress->only->family == *family))
            (*family)->offer(progress);
}

static void take(fft_progress *progress, const fft_tile *tiles, int count, double cost) {
    branch next = *(const branch *)progress;
    exploration *state = next.state;
    if (cost >= progress->cost_left)
        return;
    if (progress->pass_count + count > state->most_tiles) {
        state->was_cut_short = true;
        return;
    }
    for (const fft_tile *tile = tiles; tile < tiles + count; tile++) {
        state->tiles.tiles[next.progress.pass_count++] = *tile;
        for (int axis = FFT_MAX_RANK - 1; axis >= 0; axis--) {
            if (tile->factors[axis]) {
                next.progress.left[axis] /= tile->factors[axis];
                next.progress.axis = axis - (next.progress.left[axis] == 1);
            }
        }
    }
    next.launches++;
    next.cost += cost;
    explore(&next);
    progress->cost_left = state->search->best.cost - ((const branch *)progress)->cost;
}

// Short factorizations come first, and their costs cut the search of longer ones short. It ends one
// pass past the first that succeeds. Returns whether FP16 lacked the range for one.
static bool factorize(fft_search *search, const fft_task *task) {
    exploration state = {.search = search, .most_tiles = 2, .was_cut_short = true};
    branch root = {{.task = task,
                    .limits = search->limits,
                    .left = {1, 1, 1},
                    .axis = task->rank - 1,
                    .points = (double)fft_task_points(task) * (double)fft_batch_size(task->batch),
                    .take = take},
                   .state = &state};
    for (int axis = 0; axis < task->rank; axis++)
        root.progress.left[axis] = task->axes[axis].size;
    const double before = search->best.cost;
    for (bool had_one = false; state.was_cut_short && !had_one && state.most_tiles <= FFT_MAX_TILES;
         state.fewest_tiles = ++state.most_tiles) {
        had_one = search->best.cost < before || state.lacked_range;
        state.was_cut_short = false;
        explore(&root);
    }
    return state.lacked_range;
}

static bool factorize_both_ways(fft_search *search, fft_task *task) {
    task->sorts_first = true;
    factorize(search, task);
    task->sorts_first = false;
    return factorize(search, task);
}

void fft_solve_cooley_tukey(fft_search *search, fft_task *task) {
    for (int axis = 0; axis < task->rank; axis++)
        if (!task->axes[axis].size)
            task->axes[axis].size = task->axes[axis].length;
    // What tensor cores cannot hand from pass to pass goes in FP32.
    if (factorize_both_ways(search, task) && !search->only) {
        task->single = true;
        factorize_both_ways(search, task);
    }
}
