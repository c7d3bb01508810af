#include "fft/kernels/smooth/transform.h"

#include <stdlib.h>

#include "fft/kernels/copy/arguments.h"
#include "fft/kernels/smooth/bind.h"
#include "runtime/code.h"
#include "runtime/setup.h"

TC_DECLARE_KERNEL(fft_window_amax);
static const tc_kernel window_amax_kernel = {
    "fft_window_amax",        TC_KERNEL_CODE(fft_window_amax), COPY_WINDOW_THREADS, 1,
    COPY_WINDOW_SHARED_BYTES, sizeof(copy_window_arguments)};

static tc_status load_program(const tc_device *device, smooth_program *program) {
    for (smooth_launch *step = program->steps; step != program->steps + program->step_count; step++)
        TC_TRY(tc_device_load(device, &step->code, &step->function));
    return program->sums_bytes ? tc_device_load(device, &program->sum_code, &program->sum_function)
                               : TC_OK;
}

static tc_status load_kernels(const tc_device *device, smooth_plan *plan) {
    for (int i = 0; i < plan->course_count; i++) {
        TC_TRY(load_program(device, &plan->courses[i].filter));
        TC_TRY(load_program(device, &plan->courses[i].data));
    }
    for (int axis = 0; axis < FFT_MAX_RANK; axis++)
        TC_TRY(load_program(device, &plan->chirps[axis]));
    return TC_OK;
}

static tc_status make_chirp_spectra(const smooth_transform *transform, void *work, void *stream) {
    const smooth_plan *plan = &transform->plan;
    smooth_call call = {.device = &transform->device, .stream = stream, .scale = 1};
    call.buffers[FFT_TABLES] = transform->tables;
    call.buffers[FFT_WORK] = work;
    for (int axis = 0; axis < FFT_MAX_RANK; axis++) {
        call.filter_spectrum = transform->tables + plan->chirp_offsets[axis];
        if (plan->chirps[axis].step_count)
            TC_TRY(smooth_run_program(&plan->chirps[axis], &call, 1));
    }
    return TC_OK;
}

static tc_status fill_tables(const smooth_transform *transform, void *work) {
    const fft_tables *tables = &transform->plan.tables;
    void *stream = NULL;
    TC_TRY(tc_setup_begin(&transform->device, &stream));
    tc_status status =
        tc_setup_upload(&transform->device, stream, transform->tables, tables->bytes, tables->size);
    if (status == TC_OK)
        status = make_chirp_spectra(transform, work, stream);
    return tc_setup_end(&transform->device, stream, status);
}

size_t smooth_setup_bytes(const smooth_plan *plan) {
    size_t work_bytes = 0;
    for (int axis = 0; axis < FFT_MAX_RANK; axis++)
        if (plan->chirps[axis].work_bytes > work_bytes)
            work_bytes = plan->chirps[axis].work_bytes;
    return work_bytes;
}

static tc_status bind(smooth_transform *transform) {
    smooth_plan *plan = &transform->plan;
    TC_TRY(load_kernels(&transform->device, plan));
    if (fft_problem_takes_window(&plan->problem, FFT_INPUT))
        TC_TRY(tc_device_load(&transform->device, &window_amax_kernel, &transform->window_amax));
    void *tables = NULL;
    TC_TRY(tc_device_allocate(&transform->device, plan->device_bytes, &tables));
    transform->tables = tables;

    void *work = NULL;
    TC_TRY(tc_device_allocate(&transform->device, smooth_setup_bytes(plan), &work));
    tc_status status = fill_tables(transform, work);
    tc_device_free_idle(&transform->device, work);
    fft_tables_free(&plan->tables);
    return status;
}

tc_status smooth_transform_create(const fft_problem *problem, const tc_device *device,
                                  smooth_transform **transform) {
    smooth_transform *made = calloc(1, sizeof *made);
    if (!made)
        return TC_FAIL(TC_ALLOC_FAILED, "the host has no %zu bytes free for the plan",
                       sizeof *made);
    made->device = *device;
    tc_status status = smooth_make_plan(problem, &device->limits, &made->plan);
    if (status == TC_OK)
        status = bind(made);
    if (status == TC_OK)
        *transform = made;
    else
        smooth_transform_destroy(made);
    return status;
}

void smooth_transform_destroy(smooth_transform *transform) {
    tc_device_free(&transform->device, transform->tables);
    smooth_free_plan(&transform->plan);
    free(transform);
}

static tc_status find_window_amax(const smooth_transform *transform, const fft_call *call) {
    const copy_window_arguments amax_source = {
        call->window, call->workspace,
        (uint32_t)fft_problem_length(&transform->plan.problem, 0, FFT_INPUT)};
    return tc_device_launch(&transform->device, &transform->window_amax, 1, &amax_source,
                            call->stream, true);
}

tc_status smooth_transform_run(const smooth_transform *transform, const fft_call *given) {
    const smooth_plan *plan = &transform->plan;
    const smooth_course *course = smooth_course_for(plan, given->in == given->out);
    uint8_t *workspace = given->workspace;
    smooth_call call = {.device = &transform->device,
                        .stream = given->stream,
                        .buffers = {[FFT_IN] = (uint8_t *)given->in,
                                    [FFT_OUT] = given->out,
                                    [FFT_TAPS] = (uint8_t *)given->filter,
                                    [FFT_TABLES] = transform->tables},
                        .filter_spectrum = workspace,
                        .overflow_flag = given->overflow_flag,
                        .window = given->window,
                        .shortened = given->shortened,
                        .scale = given->scale,
                        .inverse = given->inverse,
                        .is_followed = true};
    if (workspace) {
        call.buffers[FFT_SUMS] = workspace + course->sums_offset;
        call.buffers[FFT_WORK] = workspace + course->work_offset;
    }
    for (int axis = 0; axis < FFT_MAX_RANK; axis++)
        call.chirp_spectra[axis] = transform->tables + plan->chirp_offsets[axis];
    int64_t count = given->batch / course->data.batch[1] / course->data.batch[2];
    if (course->filter.step_count) {
        // A call that takes only the first channels has only their filters.
        bool cuts_channels = plan->problem.filter.per_channel && plan->problem.batch_rank == 1;
        TC_TRY(smooth_run_program(&course->filter, &call,
                                  cuts_channels ? count : course->filter.batch[0]));
    }
    if (transform->window_amax.kernel) {
        TC_TRY(find_window_amax(transform, given));
        call.window_amax = given->workspace;
    }
    call.is_followed = given->is_followed;
    return smooth_run_program(&course->data, &call, count);
}
