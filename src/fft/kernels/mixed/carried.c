// Plain powers of two own no tables, and most of their small volumes have no generated kernel that
// takes them in one trip. For those, a mixed-radix kernel carries its tables in its arguments.
#include <stdlib.h>

#include "fft/kernels/cost.h"
#include "fft/kernels/mixed/launch.h"

typedef struct {
    mixed_launch launch;
    uint8_t tables[MIXED_CARRIED_BYTES];
} carried_launch;

// A cost has no status. Where pricing runs out of memory, the pass notes this as its kernel and
// costs nothing, so that it is lowered, and fails then.
static const fft_kernel lacked_memory;

// Larger tiles have too many tables. The least cost spares the plans that a generated kernel does
// well.
static void offer(fft_progress *at) {
    const fft_task *task = at->task;
    const int64_t points = fft_task_points(task);
    if (!mixed_takes_task(at) || task->rank == 1 || points == 1 || points & (points - 1) ||
        !fft_views_are_plain_halves(task->views) ||
        points > (task->real_factor ? 2LL : 1LL) * SMOOTH_USUAL_TILE_POINTS)
        return;
    fft_tile tile = {.family = &mixed_carried_family};
    for (int axis = 0; axis < task->rank; axis++)
        tile.factors[axis] = task->axes[axis].size > 1 ? task->axes[axis].size : 0;
    const double copy = (task->real_factor ? 1 : 2) * FFT_POINT_BYTES * at->points;
    at->take(at, &tile, 1, fft_launch_cost(at->limits, 1.3 * copy, 0, FFT_TABLE_DELAY));
}

static tc_status lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *of_plan) {
    (void)of_plan;
    if (launch->passes->kernel == &lacked_memory)
        return TC_FAIL(TC_ALLOC_FAILED, "the host has no memory free for the plan's tables");
    fft_tables tables = {0};
    tc_status status = mixed_lower(launch, limits, &tables);
    if (!status && tables.size > MIXED_CARRIED_BYTES)
        status = TC_NOT_SUPPORTED;
    if (!status)
        memcpy(((carried_launch *)launch->state)->tables, tables.bytes, tables.size);
    fft_tables_free(&tables);
    return status;
}

// Only making the tables tells whether they fit.
static double cost(fft_pass *pass, const tc_device_limits *limits) {
    mixed_choice choice;
    if (pass->family != &mixed_carried_family || !mixed_choose(pass, limits, &choice))
        return INFINITY;
    carried_launch state = {0};
    fft_launch trial = {1, {*pass}, .state = &state};
    const tc_status status = lower(&trial, limits, NULL);
    if (status == TC_ALLOC_FAILED) {
        pass->kernel = &lacked_memory;
        return 0;
    }
    return status ? INFINITY : choice.cost + (double)FFT_LAUNCH_DELAY * limits->multiprocessors;
}

static tc_status run(const fft_launch *launch, const fft_binding *call) {
    const carried_launch *own = launch->state;
    mixed_carried args;
    args.pass = own->launch.args.passes[0];
    memcpy(args.tables, own->tables, sizeof args.tables);
    mixed_bind(launch->passes, own->launch.rules, call, &args.pass);
    return fft_start(call, mixed_tile_count(&args.pass), &args);
}

const fft_family mixed_carried_family = {
    offer, cost, lower, sizeof(carried_launch), run, .has_real_factor = true};
