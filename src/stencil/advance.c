#include "stencil/advance.h"

#include "runtime/sizes.h"
#include "stencil/launch.h"

// In core, the host looks up from the steps about every millisecond.
enum { CELLS_BETWEEN_LOOKS = 1 << 27, MOST_STEPS_BETWEEN_LOOKS = 16 };

// ---- In core

typedef struct {
    stencil_call *call;
    size_t steps, chunk_steps;
} stepping;

static size_t steps_in(const stepping *work, size_t chunks) {
    return tc_min(chunks * work->chunk_steps, work->steps);
}

static void watch(void *context, tc_chunk *chunk) {
    const stepping *work = context;
    stencil_watch_flag(work->call->plan, chunk);
}

static tc_status take_steps(void *context, const tc_chunk *chunk, void *stream) {
    const stepping *work = context;
    const stencil_plan *plan = work->call->plan;
    for (size_t step = steps_in(work, chunk->index); step < steps_in(work, chunk->index + 1);
         step++)
        TC_TRY(stencil_launch_step(plan, (stencil_planes){0, plan->problem.nz}, step,
                                   work->call->factor, stream));
    return TC_OK;
}

static bool look_up(void *context, size_t finished) {
    const stepping *work = context;
    double done = (double)steps_in(work, finished) / (double)work->steps;
    stencil_note_flag(work->call, finished - 1);
    return tc_progress_report(&work->call->progress, done) && !work->call->not_finite;
}

static tc_status advance_in_core(stencil_call *call, size_t steps, size_t *done) {
    stencil_plan *plan = call->plan;
    stencil_sweep upload = {.call = call, .homes = {STENCIL_IN_ARRAYS, STENCIL_IN_RINGS}};
    TC_TRY(stencil_sweep_run(&upload));
    if (call->progress.cancelled)
        return TC_OK;

    stepping work = {call, steps,
                     tc_min(tc_ceil_div(CELLS_BETWEEN_LOOKS, stencil_cells(&plan->problem)),
                            MOST_STEPS_BETWEEN_LOOKS)};
    tc_job job = {tc_ceil_div(steps, work.chunk_steps),
                  plan->layout.depth,
                  &work,
                  watch,
                  take_steps,
                  look_up};
    size_t finished = 0;
    TC_TRY(tc_pipeline_run(&plan->device, &plan->staging, &job, &finished));

    size_t taken = steps_in(&work, finished);
    double part = (double)taken / (double)steps;
    stencil_sweep download = {call, {STENCIL_IN_RINGS, STENCIL_IN_ARRAYS}, taken, 0, part, part};
    TC_TRY(stencil_sweep_run(&download));
    *done = taken;
    return TC_OK;
}

// ---- Out of core

// With compression the grid lives in the store from the first visit to the last, and the arrays
// keep their first values. After a cancellation, a visit of no steps brings it back.
static tc_status advance_in_visits(stencil_call *call, size_t steps, size_t *done) {
    const stencil_layout *layout = &call->plan->layout;
    stencil_home home = STENCIL_IN_ARRAYS;
    for (size_t taken = 0, wanted = steps;
         (taken < wanted || home == STENCIL_IN_STORE) && !call->not_finite;) {
        size_t after = taken + tc_min(layout->visit_steps, wanted - taken);
        stencil_sweep visit = {.call = call,
                               .homes = {home, layout->layer_bytes && after < wanted
                                                   ? STENCIL_IN_STORE
                                                   : STENCIL_IN_ARRAYS},
                               .steps = after - taken,
                               .done_before = (double)taken / (double)steps,
                               .done_after = (double)after / (double)steps};
        TC_TRY(stencil_sweep_run(&visit));
        taken = after;
        home = visit.homes[TC_DOWNLOAD];
        if (home == STENCIL_IN_ARRAYS)
            *done = taken;
        if (call->progress.cancelled)
            wanted = taken;
    }
    return TC_OK;
}

// ---- Either

// The flag, and any padding of the rows, which uploads skip.
static tc_status clear(const stencil_plan *plan) {
    const tc_device *device = &plan->device;
    if (plan->problem.nx % STENCIL_CUBE)
        TC_TRY(tc_device_zero(device, plan->rings, plan->layout.rings_bytes, NULL));
    return tc_device_zero(device, plan->not_finite, sizeof *plan->not_finite, NULL);
}

tc_status stencil_advance(stencil_call *call, size_t steps, size_t *done) {
    TC_TRY(clear(call->plan));
    TC_TRY(call->plan->layout.in_core ? advance_in_core(call, steps, done)
                                      : advance_in_visits(call, steps, done));
    if (call->not_finite)
        return TC_FAIL(TC_NOT_FINITE,
                       "the grid holds a NaN or an infinity, from the input or because the scheme "
                       "is unstable; the arrays are as they were after %zu steps",
                       *done);
    if (*done < steps)
        return TC_FAIL(TC_CANCELLED,
                       "the progress callback cancelled the call after %zu of %zu steps", *done,
                       steps);
    return TC_OK;
}
