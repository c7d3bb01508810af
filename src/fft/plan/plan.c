#include "fft/plan/plan.h"

#include "fft/kernels/io/view.h"
#include "fft/plan/solvers/sums.h"

enum { REGION_ALIGNMENT = 256 };

static size_t aligned(size_t bytes) {
    return (bytes + REGION_ALIGNMENT - 1) / REGION_ALIGNMENT * REGION_ALIGNMENT;
}

static bool has_window(const fft_side_options *side) {
    return side->window[0] || side->window[1] || side->window[2];
}

static bool is_cut(const fft_side_options *side) {
    return side->length[0] || side->length[1] || side->length[2];
}

static bool has_options(const fft_side_options *side) {
    return side->plane || side->shifted || is_cut(side) || has_window(side);
}

// Whether some result, stored or not, may lie outside FP16's range, or something on the way may.
static bool has_wide_range(const fft_problem *problem) {
    return has_window(&problem->sides[FFT_INPUT]) || has_window(&problem->sides[FFT_OUTPUT]) ||
           is_cut(&problem->sides[FFT_OUTPUT]) || problem->flags_overflow ||
           problem->frames.window_per_call || fft_problem_filters(problem) ||
           smooth_problem_sums(problem) || problem->format[FFT_INPUT] != FFT_FP16 ||
           problem->format[FFT_OUTPUT] != FFT_FP16;
}

bool smooth_is_needed(const fft_problem *problem) {
    int64_t points = fft_problem_points(problem);
    return fft_problem_filters(problem) || (points & (points - 1)) || problem->frames.hop ||
           problem->flags_overflow || problem->format[FFT_INPUT] > FFT_BF16 ||
           problem->format[FFT_INPUT] != problem->format[FFT_OUTPUT] ||
           has_options(&problem->sides[FFT_INPUT]) || has_options(&problem->sides[FFT_OUTPUT]);
}

// A chirp of several passes leaves partial sums of no fixed size, and a half spectrum that is
// unpacked, or not Hermitian for its padding, gives an imaginary part of none.
static bool is_wide(const fft_problem *problem, const smooth_cut *cut) {
    bool wide = has_wide_range(problem) ||
                (problem->kind == FFT_C2R &&
                 (!cut->packed || (problem->rank > 1 && is_cut(&problem->sides[FFT_INPUT]))));
    for (int axis = 0; axis < problem->rank; axis++)
        wide |= cut->axes[axis].chirped && cut->axes[axis].digit_count > 1;
    return wide;
}

// Every pass must then write where it reads, or where nothing has yet to be read.
static bool can_meet_in_output(const fft_problem *problem, const smooth_job *job) {
    bool can = !job->wide && problem->kind != FFT_C2R && !problem->sides[FFT_OUTPUT].shifted &&
               (problem->out_of_place_only || !problem->sides[FFT_INPUT].shifted);
    for (int axis = 0; axis < problem->rank; axis++)
        can &= job->cut.axes[axis].digit_count == 1;
    return can;
}

static smooth_job data_job(const fft_problem *problem, const smooth_cut *cut,
                           const fft_windows *windows) {
    const fft_filter *filter = &problem->filter;
    smooth_job job = {
        .kind = fft_problem_filters(problem) ? SMOOTH_JOB_CONVOLUTION : SMOOTH_JOB_TRANSFORM,
        .rank = problem->rank,
        .cut = *cut,
        .taps = 1,
        .transform_kind = problem->kind,
        .wide = is_wide(problem, cut),
        .gain = windows->gain,
        .power = problem->power,
        .varies = problem->frames.varies,
        .flags_overflow = problem->flags_overflow,
        .spectrum = -1,
        .channel_axis = filter->per_channel ? problem->batch_rank - 1 : -1,
        .batch = {1, 1, 1, problem->frames.hop ? problem->frames.count : cut->frames}};
    for (int axis = 0; axis < problem->rank; axis++) {
        job.lengths[axis] = problem->axes[axis].length;
        job.taps *= filter->taps[axis];
    }
    for (int axis = 0; axis < problem->batch_rank; axis++)
        job.batch[axis] = problem->batch[axis].length ? problem->batch[axis].length : 1;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        job.views[io] = fft_caller_view(problem, cut, windows, io);
    if (can_meet_in_output(problem, &job))
        job.between = job.views[FFT_OUTPUT];
    return job;
}

static smooth_job spectrum_job(int rank, const smooth_cut *cut, fft_view source, int64_t channels) {
    return (smooth_job){.kind = SMOOTH_JOB_SPECTRUM,
                        .rank = rank,
                        .cut = *cut,
                        .wide = true,
                        .gain = 1,
                        .spectrum = -1,
                        .batch = {channels, 1, 1, 1},
                        .views = {source}};
}

static size_t spectrum_bytes(const smooth_program *program) {
    return aligned(
        (size_t)(program->steps[program->step_count - 1].spectrum_bytes * program->batch[0]));
}

static tc_status plan_course(const fft_problem *problem, const smooth_cut *cut,
                             const fft_windows *windows, const tc_device_limits *limits,
                             fft_tables *tables, smooth_course *course) {
    smooth_job job = data_job(problem, cut, windows);
    if (smooth_problem_sums(problem))
        TC_TRY(smooth_plan_sums(problem, limits, &job, &course->data));
    TC_TRY(smooth_plan_program(job, course->data.sum.rows, limits, tables, &course->data));
    if (fft_problem_filters(problem)) {
        int64_t channels = job.channel_axis < 0 ? 1 : job.batch[job.channel_axis];
        job = spectrum_job(problem->rank, cut, fft_filter_view(problem, cut), channels);
        TC_TRY(smooth_plan_program(job, 0, limits, tables, &course->filter));
        course->sums_offset = spectrum_bytes(&course->filter);
    }
    if (fft_problem_takes_window(problem, FFT_INPUT))
        course->sums_offset = aligned(sizeof(float));
    size_t work = course->data.work_bytes;
    course->work_offset = course->sums_offset + aligned(course->data.sums_bytes);
    course->workspace_bytes =
        course->work_offset + (work > course->filter.work_bytes ? work : course->filter.work_bytes);
    return TC_OK;
}

static tc_status plan_chirp(const smooth_axis_cut *axis, int64_t length, const smooth_kernel *line,
                            const tc_device_limits *limits, fft_tables *tables,
                            smooth_program *program) {
    uint32_t one = 0;
    void *memory = NULL;
    TC_TRY(fft_tables_add(tables, sizeof(float), &one, &memory));
    *(float *)memory = 1;
    smooth_cut cut = {.axes = {*axis}, .group_count = 1, .frames = 1, .line = line};
    const int64_t middle = line ? line->length / 2 : length - 1;
    smooth_job job = spectrum_job(1, &cut, fft_chirp_view(length, middle, one), 1);
    return smooth_plan_program(job, 0, limits, tables, program);
}

// The two passes chose their tiles apart. A line's spectrum has an order of its own.
static tc_status check_spectra(const smooth_plan *plan, const smooth_course *course) {
    for (int i = 0; i < course->data.step_count; i++) {
        const smooth_launch *step = &course->data.steps[i];
        if (step->action != FFT_CONVOLVE)
            continue;
        const smooth_program *maker =
            step->spectrum < 0 ? &course->filter : &plan->chirps[step->spectrum];
        const smooth_arguments *made = &maker->steps[maker->step_count - 1].args;
        bool alike = made->spectrum_bytes == step->args.spectrum_bytes;
        for (uint32_t stage = 0; stage < step->args.filter_stage; stage++)
            alike &= made->stages[stage].radix == step->args.stages[stage].radix &&
                     made->stages[stage].stride == step->args.stages[stage].stride;
        if (!alike)
            return TC_FAIL(TC_INTERNAL_ERROR,
                           "a spectrum does not lie as the tile that uses it does");
    }
    return TC_OK;
}

tc_status smooth_make_plan(const fft_problem *problem, const tc_device_limits *limits,
                           smooth_plan *plan) {
    bool in_place_differs =
        !problem->out_of_place_only &&
        (problem->pads_in_place || (fft_problem_filters(problem) && problem->rank == 1));
    *plan = (smooth_plan){.problem = *problem, .course_count = 1 + in_place_differs};
    fft_windows windows;
    smooth_cut cut = {0};
    TC_TRY(fft_copy_windows(problem, &plan->tables, &windows));
    for (int i = 0; i < plan->course_count; i++) {
        fft_problem placed = fft_problem_placed(problem, i);
        smooth_course *course = &plan->courses[i];
        TC_TRY(smooth_cut_problem(&placed, i, limits, &cut));
        TC_TRY(plan_course(&placed, &cut, &windows, limits, &plan->tables, course));
        if (!fft_problem_transforms(problem))
            course->workspace_bytes = 0;
        if (course->workspace_bytes > plan->workspace_bytes)
            plan->workspace_bytes = course->workspace_bytes;
    }
    for (int axis = 0; axis < problem->rank; axis++)
        if (cut.axes[axis].chirped)
            TC_TRY(plan_chirp(&cut.axes[axis], problem->axes[axis].length, cut.line, limits,
                              &plan->tables, &plan->chirps[axis]));
    for (int i = 0; i < plan->course_count; i++)
        TC_TRY(check_spectra(plan, &plan->courses[i]));
    plan->device_bytes = aligned(plan->tables.size);
    for (int axis = 0; axis < problem->rank; axis++) {
        plan->chirp_offsets[axis] = plan->device_bytes;
        plan->device_bytes += cut.axes[axis].chirped ? spectrum_bytes(&plan->chirps[axis]) : 0;
    }
    return TC_OK;
}

void smooth_free_plan(smooth_plan *plan) {
    for (int i = 0; i < plan->course_count; i++) {
        smooth_free_program(&plan->courses[i].filter);
        smooth_free_program(&plan->courses[i].data);
    }
    for (int axis = 0; axis < FFT_MAX_RANK; axis++)
        smooth_free_program(&plan->chirps[axis]);
    fft_tables_free(&plan->tables);
}
