// The calls that create, plan and destroy a handle.
#include "fft/api/arguments.h"
#include "fft/api/handles.h"
#include "fft/api/signatures.h"
#include "fft/api/turns.h"

// Leaves `state` unplanned if it fails.
static tc_status bind_to_device(fft_handle_state *state, const fft_parsed *parsed,
                                size_t *work_size) {
    TC_TRY(tc_device_open(&state->device));
    state->problem = parsed->problem;
    state->filter = parsed->filter;
    state->overflow_flag = parsed->overflow_flag;
    state->buffers = fft_buffer_rules_for(&parsed->problem, parsed->why_not_in_place);
    if (parsed->memory_budget)
        TC_TRY(fft_streamed_create(&state->problem, &state->device, parsed->memory_budget,
                                   &state->streamed));
    else
        TC_TRY(fft_transform_create(&state->problem, NULL, &state->device, &state->transform));
    const fft_plan *plan = state->transform ? &state->transform->plan : NULL;
    if (plan && fft_problem_filters(&plan->problem) && !plan->problem.filter.is_gradient)
        state->buffers.spectrum_bytes = fft_spectrum_offset(plan, plan->schedule_count);

    size_t bytes = fft_handle_workspace_bytes(state);
    if (bytes > 0 && state->auto_allocate && !state->work_area) {
        void *memory = NULL;
        tc_status status =
            tc_device_allocate(&state->device, fft_own_work_area_bytes(state), &memory);
        if (status != TC_OK) {
            fft_handle_drop_plan(state);
            return status;
        }
        state->work_area = memory;
        state->owns_work_area = true;
    }
    state->tracks_calls =
        parsed->tracks_calls && (state->owns_work_area || state->transform->plan.device_bytes);
    *work_size = bytes;
    return TC_OK;
}

static tc_status plan_handle(tcfftHandle plan, fft_handle_state *state, fft_parsed parsed,
                             size_t *work_size) {
    if (fft_handle_is_planned(state))
        return TC_FAIL(TC_INVALID_PLAN,
                       "plan is %d, which is already planned; make a new handle with tcfftCreate",
                       plan);
    TC_TRY(parsed.status);
    TC_TRY(TC_CHECK_NOT_NULL(work_size, "workSize", "the address of a size_t"));
    return bind_to_device(state, &parsed, work_size);
}

static tcfftResult make_plan(tcfftHandle plan, fft_parsed parsed, size_t *work_size) {
    fft_handle *handle = NULL;
    tc_status status = fft_handle_lock(plan, FFT_WRITE, &handle);
    if (status == TC_OK) {
        status = plan_handle(plan, &handle->state, parsed, work_size);
        fft_handle_unlock(handle);
    }
    return (tcfftResult)status;
}

static tc_status check_handle_address(const tcfftHandle *plan) {
    return TC_CHECK_NOT_NULL(plan, "plan", "the address of a tcfftHandle");
}

static tcfftResult create_and_plan(tcfftHandle *plan, fft_parsed parsed) {
    tcfftHandle created = 0;
    tc_status status = check_handle_address(plan);
    if (status == TC_OK)
        status = parsed.status;
    if (status == TC_OK)
        status = fft_handle_create(&created);
    if (status != TC_OK)
        return (tcfftResult)status;

    size_t work_size;
    tcfftResult result = make_plan(created, parsed, &work_size);
    if (result == TCFFT_SUCCESS)
        *plan = created;
    else
        (void)fft_handle_destroy(created);
    return result;
}

tcfftResult tcfftPlan(tcfftHandle *plan, const tcfftProblem *problem) {
    return create_and_plan(plan, fft_parse_problem(problem));
}

tcfftResult tcfftPlan1d(tcfftHandle *plan, int nx, tcfftType type, int batch) {
    return create_and_plan(plan, fft_parse_1d(nx, type, batch));
}

tcfftResult tcfftPlan2d(tcfftHandle *plan, int nx, int ny, tcfftType type) {
    return create_and_plan(plan, fft_parse_2d(nx, ny, type));
}

tcfftResult tcfftPlan3d(tcfftHandle *plan, int nx, int ny, int nz, tcfftType type) {
    return create_and_plan(plan, fft_parse_3d(nx, ny, nz, type));
}

tcfftResult tcfftPlanMany(tcfftHandle *plan, int rank, const int *n, const int *inembed,
                          int istride, int idist, const int *onembed, int ostride, int odist,
                          tcfftType type, int batch) {
    fft_side input = {inembed, istride, idist};
    fft_side output = {onembed, ostride, odist};
    return create_and_plan(plan, fft_parse_many(rank, n, input, output, type, batch));
}

tcfftResult tcfftCreate(tcfftHandle *plan) {
    tc_status status = check_handle_address(plan);
    return (tcfftResult)(status == TC_OK ? fft_handle_create(plan) : status);
}

tcfftResult tcfftMakePlan(tcfftHandle plan, const tcfftProblem *problem, size_t *workSize) {
    return make_plan(plan, fft_parse_problem(problem), workSize);
}

tcfftResult tcfftMakePlan1d(tcfftHandle plan, int nx, tcfftType type, int batch, size_t *workSize) {
    return make_plan(plan, fft_parse_1d(nx, type, batch), workSize);
}

tcfftResult tcfftMakePlan2d(tcfftHandle plan, int nx, int ny, tcfftType type, size_t *workSize) {
    return make_plan(plan, fft_parse_2d(nx, ny, type), workSize);
}

tcfftResult tcfftMakePlan3d(tcfftHandle plan, int nx, int ny, int nz, tcfftType type,
                            size_t *workSize) {
    return make_plan(plan, fft_parse_3d(nx, ny, nz, type), workSize);
}

tcfftResult tcfftMakePlanMany(tcfftHandle plan, int rank, const int *n, const int *inembed,
                              int istride, int idist, const int *onembed, int ostride, int odist,
                              tcfftType type, int batch, size_t *workSize) {
    fft_side input = {inembed, istride, idist};
    fft_side output = {onembed, ostride, odist};
    return make_plan(plan, fft_parse_many(rank, n, input, output, type, batch), workSize);
}

tcfftResult tcfftMakePlanMany64(tcfftHandle plan, int rank, const long long *n,
                                const long long *inembed, long long istride, long long idist,
                                const long long *onembed, long long ostride, long long odist,
                                tcfftType type, long long batch, size_t *workSize) {
    fft_side64 input = {inembed, istride, idist};
    fft_side64 output = {onembed, ostride, odist};
    return make_plan(plan, fft_parse_many64(rank, n, input, output, type, batch), workSize);
}

tcfftResult tcfftXtMakePlanMany(tcfftHandle plan, int rank, const long long *n,
                                const long long *inembed, long long istride, long long idist,
                                tcfftDataType inputType, const long long *onembed,
                                long long ostride, long long odist, tcfftDataType outputType,
                                long long batch, size_t *workSize, tcfftDataType executionType) {
    fft_side64 input = {inembed, istride, idist};
    fft_side64 output = {onembed, ostride, odist};
    fft_data_types types = {inputType, outputType, executionType};
    return make_plan(plan, fft_parse_typed(rank, n, input, output, types, batch), workSize);
}

tcfftResult tcfftDestroy(tcfftHandle plan) {
    return (tcfftResult)fft_handle_destroy(plan);
}
