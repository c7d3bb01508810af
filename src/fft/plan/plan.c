#include "fft/plan/plan.h"

#include <math.h>
#include <stdlib.h>

#include "fft/plan/solvers/solvers.h"
#include "runtime/sizes.h"

// Whether some result, stored or not, may lie outside FP16's range, or something on the way may.
static bool has_dynamic_range(const fft_task *task) {
    bool dynamic = task->action == FFT_CONVOLVE || task->views[FFT_OUTPUT].flags_overflow;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const fft_view *view = &task->views[io];
        dynamic |= view->format != FFT_FP16;
        for (const fft_map *map = view->maps; map < view->maps + task->rank; map++)
            dynamic |= map->window || (io == FFT_OUTPUT && map->count < map->length);
    }
    return dynamic;
}

static fft_task task_of(const fft_problem *problem, const fft_windows *windows, bool in_place) {
    const fft_filter *filter = &problem->filter;
    fft_task task = {.action = fft_problem_filters(problem) ? FFT_CONVOLVE : FFT_TRANSFORM,
                     .kind = problem->kind,
                     .rank = problem->rank,
                     .batch = {1, 1, 1, problem->frames.hop ? problem->frames.count : 1},
                     .views = {fft_caller_view(problem, windows, FFT_INPUT),
                               fft_caller_view(problem, windows, FFT_OUTPUT)},
                     .in_place = in_place,
                     .gain = windows->gain,
                     .channel_axis = filter->per_channel ? problem->batch_rank - 1 : -1};
    for (int axis = 0; axis < problem->rank; axis++)
        task.axes[axis].length = problem->axes[axis].length;
    for (int axis = 0; axis < problem->batch_rank; axis++)
        task.batch[axis] = fft_most(problem->batch[axis].length, 1);
    if (task.action == FFT_CONVOLVE) {
        const bool real = problem->kind == FFT_R2R;
        task.filter = fft_dense_view(FFT_TAPS, filter->format, real, problem->rank, filter->taps);
        task.filter.conjugates = filter->correlates && !real;
        task.taps = task.filter.batch[0] / fft_element_bytes(&task.filter);
        task.spectrum = FFT_SPECTRUM;
    }
    // Tensor cores gain nothing on FP32 data, which leaves time for FP32 butterflies.
    task.single = problem->single || problem->format[FFT_INPUT] == FFT_FP32;
    task.allows_half = !problem->single;
    task.dynamic = has_dynamic_range(&task);
    return task;
}

// The manual promises plain powers of two the workspace of one transform, and out of place none,
// unless a real output of rows of length 1 leaves no room for imaginary parts.
static int64_t promised_bytes(const fft_problem *problem, const fft_task *task) {
    const int64_t points = fft_problem_points(problem);
    const bool is_plain = task->action == FFT_TRANSFORM && !task->single &&
                          !(points & (points - 1)) && !problem->frames.hop &&
                          fft_views_are_plain_halves(task->views);
    const bool has_pairs = task->kind != FFT_C2C && task->axes[task->rank - 1].length > 1;
    return !is_plain ? -1
           : task->in_place || (task->kind == FFT_C2R && !has_pairs)
               ? fft_most(FFT_WORKSPACE_BUDGET, points * FFT_POINT_BYTES / (has_pairs ? 2 : 1))
               : 0;
}

static size_t take_room(size_t *end, size_t bytes) {
    const size_t offset = *end;
    *end += tc_round_up(bytes, FFT_BUFFER_ALIGNMENT);
    return offset;
}

static tc_status lower(const fft_search *search, fft_plan *plan, fft_sequence *sequence) {
    const fft_draft *draft = &search->best;
    if (isinf(draft->cost))
        return TC_FAIL(TC_NOT_SUPPORTED,
                       "this build has no kernels for a transform of %lld points that fit in the "
                       "device's %zu bytes of shared memory a block",
                       (long long)fft_problem_points(search->problem),
                       search->limits->shared_per_block);
    sequence->launches = &plan->launches[plan->launch_count];
    size_t counter_bytes = 0;
    for (const fft_pass *pass = draft->passes; pass < draft->passes + draft->count;
         pass += 1 + pass->relays) {
        fft_launch *launch = NULL;
        TC_TRY(fft_zeros(sizeof *launch + pass->family->state_bytes, (void **)&launch));
        plan->launch_count++;
        sequence->launches[sequence->count++] = launch;
        launch->state = launch + 1;
        launch->pass_count = 1 + pass->relays;
        memcpy(launch->passes, pass, (size_t)launch->pass_count * sizeof *pass);
        TC_TRY(pass->family->lower(launch, search->limits, &plan->tables));
        counter_bytes = tc_max(counter_bytes, launch->counter_bytes);
        sequence->rows = pass->views[pass->share ? FFT_OUTPUT : FFT_INPUT].rows;
    }
    memcpy(sequence->batch, draft->batch, sizeof draft->batch);
    memcpy(sequence->chunk, draft->chunk, sizeof draft->chunk);
    sequence->has_only_sums = sequence->rows && !draft->bytes[FFT_WORK] && !draft->bytes[FFT_STAGE];
    for (fft_buffer buffer = FFT_COUNTERS; buffer < FFT_BUFFERS; buffer++)
        sequence->offsets[buffer] =
            take_room(&sequence->bytes,
                      buffer == FFT_COUNTERS ? counter_bytes : (size_t)draft->bytes[buffer]);
    return TC_OK;
}

// Makes what a launch of the data multiplies by, and says how many bytes that takes.
static tc_status plan_spectrum(fft_search *search, const fft_draft *data, const fft_launch *user,
                               fft_plan *plan, fft_sequence *sequence, size_t *bytes) {
    if (data->prepare)
        data->prepare(search, data);
    else
        fft_solve_spectrum(search, data, user->passes->spectrum);
    TC_TRY(lower(search, plan, sequence));
    const fft_launch *maker = sequence->launches[sequence->count - 1];
    *bytes = user->spectrum_bytes * (size_t)(sequence->batch[0] * fft_pass_parts(maker->passes, 0));
    // The two chose their tiles apart.
    if (maker->spectrum_layout != user->spectrum_layout)
        return TC_FAIL(TC_INTERNAL_ERROR, "a spectrum does not lie as the tile that uses it does");
    return TC_OK;
}

// `bytes` gets the size of each buffer that is not a sequence's own.
static tc_status plan_schedule(fft_search *search, const fft_task *task, fft_plan *plan,
                               fft_schedule *schedule, size_t bytes[FFT_BUFFERS]) {
    fft_sequence *sequences = schedule->sequences;
    search->most_bytes = search->only ? -1 : promised_bytes(search->problem, task);
    search->best.cost = INFINITY;
    fft_solve(search, task);
    TC_TRY(lower(search, plan, &sequences[FFT_DATA_SEQUENCE]));
    if (search->best.finish) {
        bytes[FFT_SPECTRUM] = search->best.finish(fft_begin_child(search), &search->best);
        return lower(search + 1, plan, &sequences[FFT_FILTER_SEQUENCE]);
    }
    for (int i = 0; i < sequences[FFT_DATA_SEQUENCE].count; i++) {
        const fft_launch *launch = sequences[FFT_DATA_SEQUENCE].launches[i];
        const fft_buffer spectrum = launch->passes->spectrum;
        if (spectrum && !bytes[spectrum])
            TC_TRY(plan_spectrum(fft_begin_child(search), &search->best, launch, plan,
                                 &sequences[spectrum - FFT_CHIRP], &bytes[spectrum]));
    }
    const bool takes_window = fft_problem_takes_window(search->problem, FFT_INPUT) &&
                              !search->best.passes->family->is_single &&
                              !search->best.passes->family->scales_window;
    if (takes_window) {
        fft_solve_window_amax(fft_begin_child(search));
        TC_TRY(lower(search + 1, plan, &sequences[FFT_FILTER_SEQUENCE]));
    }
    const fft_sequence *filter = &sequences[FFT_FILTER_SEQUENCE];
    for (int i = 0; i < filter->count; i++)
        bytes[FFT_FILTER_AMAX] = tc_max(bytes[FFT_FILTER_AMAX],
                                        filter->launches[i]->amax_bytes * (size_t)filter->batch[0]);
    return TC_OK;
}

static void place_buffers(const size_t bytes[FFT_BUFFERS], fft_schedule *schedule, fft_plan *plan) {
    const fft_sequence *sequences = schedule->sequences;
    for (fft_buffer buffer = FFT_CHIRP; buffer < FFT_COUNTERS; buffer++)
        schedule->offsets[buffer] =
            take_room(buffer < FFT_SPECTRUM ? &plan->device_bytes : &schedule->sequence_offset,
                      bytes[buffer]);
    for (int axis = 0; axis < FFT_MAX_RANK; axis++)
        plan->setup_bytes = tc_max(plan->setup_bytes, sequences[axis].bytes);
    if (fft_problem_transforms(&plan->problem))
        schedule->workspace_bytes =
            schedule->sequence_offset +
            tc_max(sequences[FFT_FILTER_SEQUENCE].bytes, sequences[FFT_DATA_SEQUENCE].bytes);
    plan->workspace_bytes = tc_max(plan->workspace_bytes, schedule->workspace_bytes);
}

static tc_status plan_placements(fft_search *search, fft_plan *plan) {
    const fft_problem *problem = &plan->problem;
    size_t bytes[2][FFT_BUFFERS] = {{0}};
    fft_windows windows;
    TC_TRY(fft_copy_windows(problem, &plan->tables, &windows));
    for (int in_place = 0; in_place < plan->schedule_count; in_place++) {
        const fft_problem placed = fft_problem_placed(problem, in_place);
        const fft_task task = task_of(&placed, &windows, in_place);
        TC_TRY(plan_schedule(search, &task, plan, &plan->schedules[in_place], bytes[in_place]));
        if (!problem->out_of_place_only && (problem->pads_in_place || search->best.overwrites))
            plan->schedule_count = 2;
    }
    take_room(&plan->device_bytes, plan->tables.size);
    for (int i = 0; i < plan->schedule_count; i++)
        place_buffers(bytes[i], &plan->schedules[i], plan);
    return TC_OK;
}

tc_status fft_plan_make(const fft_problem *problem, const tc_device_limits *limits,
                        const fft_kernel *const *only, fft_plan *plan) {
    *plan = (fft_plan){.problem = *problem, .schedule_count = 1};
    fft_search *search = NULL;
    TC_TRY(fft_zeros(FFT_MAX_DEPTH * sizeof *search, (void **)&search));
    search->problem = problem;
    search->limits = limits;
    search->only = only;
    const tc_status status = plan_placements(search, plan);
    free(search);
    return status;
}

void fft_plan_free(fft_plan *plan) {
    while (plan->launch_count)
        free(plan->launches[--plan->launch_count]);
    fft_tables_free(&plan->tables);
}
