#include "fft/kernels/smooth/transform.h"

#include <stdlib.h>

#include "fft/kernels/smooth/bind.h"
#include "runtime/code.h"
#include "runtime/setup.h"

TC_DECLARE_KERNEL(fft_window_peak);
static const tc_kernel window_peak_kernel = {"fft_window_peak",     TC_KERNEL_CODE(fft_window_peak),
                                             MIX_PEAK_THREADS,      1,
                                             MIX_PEAK_SHARED_BYTES, sizeof(mix_window_survey)};

static tc_status load_program(const tc_device *device, mix_program *program) {
    for (mix_step *step = program->steps; step != program->steps + program->step_count; step++)
        TC_TRY(tc_device_load(device, &step->code, &step->function));
    return program->sums_bytes ? tc_device_load(device, &program->sum_code, &program->sum_function)
                               : TC_OK;
}

static tc_status load_kernels(const tc_device *device, mix_plan *plan) {
    for (int i = 0; i < plan->course_count; i++) {
        TC_TRY(load_program(device, &plan->courses[i].filter));
        TC_TRY(load_program(device, &plan->courses[i].data));
    }
    for (int axis = 0; axis < FFT_MAX_RANK; axis++)
        TC_TRY(load_program(device, &plan->chirps[axis]));
    return TC_OK;
}

static tc_status make_chirp_spectra(const mix_transform *transform, void *work, void *stream) {
    const mix_plan *plan = &transform->plan;
    mix_call call = {.device = &transform->device, .stream = stream, .scale = 1};
    call.buffers[MIX_TABLES] = transform->tables;
    call.buffers[MIX_WORK] = work;
    for (int axis = 0; axis < FFT_MAX_RANK; axis++) {
        call.filter_spectrum = transform->tables + plan->chirp_offsets[axis];
        if (plan->chirps[axis].step_count)
            TC_TRY(mix_run_program(&plan->chirps[axis], &call, 1));
    }
    return TC_OK;
}

static tc_status fill_tables(const mix_transform *transform, void *work) {
    const mix_tables *tables = &transform->plan.tables;
    void *stream = NULL;
    TC_TRY(tc_setup_begin(&transform->device, &stream));
    tc_status status =
        tc_setup_upload(&transform->device, stream, transform->tables, tables->bytes, tables->size);
    if (status == TC_OK)
        status = make_chirp_spectra(transform, work, stream);
    return tc_setup_end(&transform->device, stream, status);
}

size_t mix_setup_bytes(const mix_plan *plan) {
    size_t work_bytes = 0;
    for (int axis = 0; axis < FFT_MAX_RANK; axis++)
        if (plan->chirps[axis].work_bytes > work_bytes)
            work_bytes = plan->chirps[axis].work_bytes;
    return work_bytes;
}

static tc_status bind(mix_transform *transform) {
    mix_plan *plan = &transform->plan;
    TC_TRY(load_kernels(&transform->device, plan));
    if (fft_problem_takes_window(&plan->problem, FFT_INPUT))
        TC_TRY(tc_device_load(&transform->device, &window_peak_kernel, &transform->window_peak));
    void *tables = NULL;
    TC_TRY(tc_device_allocate(&transform->device, plan->device_bytes, &tables));
    transform->tables = tables;

    void *work = NULL;
    TC_TRY(tc_device_allocate(&transform->device, mix_setup_bytes(plan), &work));
    tc_status status = fill_tables(transform, work);
    tc_device_free_idle(&transform->device, work);
    mix_tables_free(&plan->tables);
    return status;
}

tc_status mix_transform_create(const fft_problem *problem, const tc_device *device,
                               mix_transform **transform) {
    mix_transform *made = calloc(1, sizeof *made);
    if (!made)
        return TC_FAIL(TC_ALLOC_FAILED, "the host has no %zu bytes free for the plan",
                       sizeof *made);
    made->device = *device;
    tc_status status = mix_make_plan(problem, &device->limits, &made->plan);
    if (status == TC_OK)
        status = bind(made);
    if (status == TC_OK)
        *transform = made;
    else
        mix_transform_destroy(made);
    return status;
}

void mix_transform_destroy(mix_transform *transform) {
    tc_device_free(&transform->device, transform->tables);
    mix_free_plan(&transform->plan);
    free(transform);
}

static tc_status find_window_peak(const mix_transform *transform, const fft_call *call) {
    const mix_window_survey survey = {
        call->window, call->workspace,
        (uint32_t)fft_problem_length(&transform->plan.problem, 0, FFT_INPUT)};
    return tc_device_launch(&transform->device, &transform->window_peak, 1, &survey, call->stream,
                            true);
}

tc_status mix_transform_run(const mix_transform *transform, const fft_call *given) {
    const mix_plan *plan = &transform->plan;
    const mix_course *course = mix_course_for(plan, given->in == given->out);
    uint8_t *workspace = given->workspace;
    mix_call call = {.device = &transform->device,
                     .stream = given->stream,
                     .buffers = {[MIX_INPUT] = (uint8_t *)given->in,
                                 [MIX_OUTPUT] = given->out,
                                 [MIX_FILTER] = (uint8_t *)given->filter,
                                 [MIX_TABLES] = transform->tables},
                     .filter_spectrum = workspace,
                     .overflow_flag = given->overflow_flag,
                     .window = given->window,
                     .shortened = given->shortened,
                     .scale = given->scale,
                     .inverse = given->inverse,
                     .is_followed = true};
    if (workspace) {
        call.buffers[MIX_SUMS] = workspace + course->sums_offset;
        call.buffers[MIX_WORK] = workspace + course->work_offset;
    }
    for (int axis = 0; axis < FFT_MAX_RANK; axis++)
        call.chirp_spectra[axis] = transform->tables + plan->chirp_offsets[axis];
    int64_t count = given->batch / course->data.batch[1] / course->data.batch[2];
    if (course->filter.step_count) {
        // A call that takes only the first channels has only their filters.
        bool cuts_channels = plan->problem.filter.per_channel && plan->problem.batch_rank == 1;
        TC_TRY(mix_run_program(&course->filter, &call,
                               cuts_channels ? count : course->filter.batch[0]));
    }
    if (transform->window_peak.kernel) {
        TC_TRY(find_window_peak(transform, given));
        call.window_peak = given->workspace;
    }
    call.is_followed = given->is_followed;
    return mix_run_program(&course->data, &call, count);
}
