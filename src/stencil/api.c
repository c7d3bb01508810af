// The public calls.
#include <math.h>

#include "runtime/arguments.h"
#include "stencil/advance.h"
#include "stencil/handles.h"

#define RESULTS(X)    \
    X(INVALID_PLAN)   \
    X(ALLOC_FAILED)   \
    X(INVALID_TYPE)   \
    X(INVALID_VALUE)  \
    X(INTERNAL_ERROR) \
    X(EXEC_FAILED)    \
    X(SETUP_FAILED) X(INVALID_SIZE) X(INVALID_DEVICE) X(NOT_SUPPORTED) X(CANCELLED) X(NOT_FINITE)

#define SAME_VALUE(code) \
    _Static_assert((int)TC_##code == (int)TCSTENCIL_##code, "a status is cast to a result");
RESULTS(SAME_VALUE)

tcstencilResult tcstencilPlan(tcstencilHandle *plan, const tcstencilProblem *problem) {
    stencil_problem checked;
    tc_status status = TC_CHECK_NOT_NULL(plan, "plan", "the address of a tcstencilHandle");
    if (status == TC_OK)
        status = stencil_problem_check(problem, &checked);
    return (tcstencilResult)(status == TC_OK ? stencil_handle_create(&checked, plan) : status);
}

tcstencilResult tcstencilDestroy(tcstencilHandle plan) {
    return (tcstencilResult)stencil_handle_destroy(plan);
}

static tc_status get_least_budget(const tcstencilProblem *problem, size_t *bytes) {
    stencil_problem checked;
    TC_TRY(stencil_problem_check(problem, &checked));
    TC_TRY(TC_CHECK_NOT_NULL(bytes, "bytes", "the address of a size_t"));
    *bytes = stencil_least_budget(&checked);
    return TC_OK;
}

tcstencilResult tcstencilGetLeastBudget(const tcstencilProblem *problem, size_t *bytes) {
    return (tcstencilResult)get_least_budget(problem, bytes);
}

static tc_status get_info(tcstencilHandle plan, tcstencilInfo *info) {
    stencil_layout layout;
    TC_TRY(stencil_handle_layout(plan, &layout));
    TC_TRY(TC_CHECK_NOT_NULL(info, "info", "the address of a tcstencilInfo"));
    TC_TRY(tc_check_struct_size(info, sizeof *info, sizeof *info, "info", "tcstencilInfo"));
    *info = (tcstencilInfo){.size = info->size,
                            .inCore = layout.in_core,
                            .stepsPerVisit = (int)layout.visit_steps,
                            .slabPlanes = (long long)layout.slab,
                            .gpuBytes = layout.device_bytes,
                            .hostBytes = layout.store_bytes};
    return TC_OK;
}

tcstencilResult tcstencilGetInfo(tcstencilHandle plan, tcstencilInfo *info) {
    return (tcstencilResult)get_info(plan, info);
}

static tc_status check_arrays(const stencil_call *call) {
    static const char *const names[STENCIL_FIELDS] = {"now", "previous", "factor"};
    const stencil_problem *problem = &call->plan->problem;
    size_t bytes = stencil_cells(problem) * problem->value_bytes;
    for (int field = 0; field < STENCIL_FIELDS; field++) {
        if (!stencil_has_array(problem, field))
            continue;
        TC_TRY(TC_CHECK_NOT_NULL(call->arrays[field], names[field], "an array like the grid"));
        uintptr_t start = (uintptr_t)call->arrays[field];
        for (int other = 0; other < field; other++) {
            uintptr_t other_start = (uintptr_t)call->arrays[other];
            if (stencil_has_array(problem, other) &&
                (start - other_start < bytes || other_start - start < bytes))
                return TC_FAIL(TC_INVALID_VALUE,
                               "%s and %s overlap; each needs %zu bytes of its own", names[other],
                               names[field], bytes);
        }
    }
    return TC_OK;
}

static tc_status read_single_factor(const stencil_plan *plan, const void *given, double *factor) {
    size_t bytes = plan->problem.value_bytes;
    TC_TRY(tc_check_alignment(given, bytes, "factor"));
    if (tc_memory_kind_of(&plan->device, given, bytes) == TC_ON_DEVICE)
        return TC_FAIL(TC_INVALID_VALUE, "factor is on the GPU; keep a single one on the host, or "
                                         "plan with TCSTENCIL_PER_CELL_FACTOR");
    *factor = bytes == sizeof(float) ? *(const float *)given : *(const double *)given;
    return isfinite(*factor) ? TC_OK
                             : TC_FAIL(TC_NOT_FINITE, "factor is %g; it must be finite", *factor);
}

static tc_status execute(stencil_call *call, long long steps, const tcstencilExecOptions *options,
                         size_t *done) {
    const stencil_plan *plan = call->plan;
    if (steps < 0)
        return TC_FAIL(TC_INVALID_VALUE, "steps is %lld; it must not be negative", steps);
    if (options) {
        TC_TRY(tc_check_struct_size(options, sizeof *options, sizeof *options, "options",
                                    "tcstencilExecOptions"));
        call->progress = (tc_progress){.report = options->progress, .context = options->context};
    }
    TC_TRY(check_arrays(call));
    TC_TRY(tc_device_check_current(&plan->device));
    if (!plan->problem.per_cell && call->arrays[STENCIL_FACTORS])
        TC_TRY(read_single_factor(plan, call->arrays[STENCIL_FACTORS], &call->factor));
    return steps ? stencil_advance(call, (size_t)steps, done) : TC_OK;
}

tcstencilResult tcstencilExec(tcstencilHandle plan, void *previous, void *now, const void *factor,
                              long long steps, const tcstencilExecOptions *options,
                              long long *stepsDone) {
    stencil_call call = {.arrays = {now, previous, (char *)factor}, .factor = 1};
    size_t done = 0;
    tc_status status = stencil_handle_take(plan, &call.plan);
    if (status == TC_OK) {
        status = execute(&call, steps, options, &done);
        stencil_handle_give_back(plan);
    }
    if (stepsDone)
        *stepsDone = (long long)done;
    return (tcstencilResult)status;
}

const char *tcstencilGetBackend(void) {
    return tc_device_backend();
}

#define NAME(code)         \
    case TCSTENCIL_##code: \
        return "TCSTENCIL_" #code;

const char *tcstencilGetErrorString(tcstencilResult result) {
    switch (result) {
        NAME(SUCCESS)
        RESULTS(NAME)
    }
    return "unknown tcstencilResult";
}

const char *tcstencilGetLastErrorMessage(void) {
    return tc_last_message();
}
