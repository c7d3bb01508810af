#include "stencil/plan.h"

#include "runtime/sizes.h"

enum { FLAGS_SEEN_BYTES = 4096 }; // keeps the store on a page boundary

static tc_status check_budget(const stencil_problem *problem, size_t least) {
    if (problem->budget == 0 || problem->budget >= least)
        return TC_OK;
    return TC_FAIL(TC_INVALID_SIZE,
                   "the memory budget of %zu bytes is too small; the least that would work%s is "
                   "%zu bytes",
                   problem->budget, problem->visit_steps > 1 ? " at these steps a visit" : "",
                   least);
}

static tc_status load_kernels(stencil_plan *plan) {
    const stencil_kernel_set *set = &stencil_kernels[plan->problem.value_bytes == sizeof(double)];
    plan->step_kernel = &set->steps[plan->problem.radius - 1];
    TC_TRY(tc_device_load(&plan->device, &plan->step_kernel->code, &plan->step));
    if (!plan->layout.layer_bytes)
        return TC_OK;
    TC_TRY(tc_device_load(&plan->device, &set->encode, &plan->encode));
    return tc_device_load(&plan->device, &set->decode, &plan->decode);
}

static tc_status take_memory(stencil_plan *plan) {
    const stencil_layout *layout = &plan->layout;
    void *memory = NULL;
    TC_TRY(tc_device_allocate(&plan->device, layout->device_bytes, &memory));
    plan->rings = memory;
    plan->slots = plan->rings + layout->rings_bytes;
    plan->not_finite = (uint32_t *)(plan->rings + layout->device_bytes - STENCIL_FLAG_BYTES);
    TC_TRY(tc_pinned_allocate(&plan->device, FLAGS_SEEN_BYTES + layout->store_bytes, &memory));
    plan->flags_seen = memory;
    plan->store = (char *)memory + FLAGS_SEEN_BYTES;
    return TC_OK;
}

tc_status stencil_plan_make(const stencil_problem *problem, stencil_plan *plan) {
    size_t least = stencil_least_budget(problem);
    TC_TRY(check_budget(problem, least));
    *plan = (stencil_plan){.problem = *problem};
    TC_TRY(tc_device_open(&plan->device));
    size_t budget = problem->budget;
    size_t available = 0;
    TC_TRY(tc_device_available_bytes(&plan->device, &available));
    available -= available / 16;
    if (budget == 0 || budget > available)
        budget = tc_max(available, least);
    plan->layout = stencil_layout_within(problem, budget);
    TC_TRY(load_kernels(plan));
    tc_status status = take_memory(plan);
    if (status != TC_OK)
        stencil_plan_release(plan);
    return status;
}

void stencil_plan_release(stencil_plan *plan) {
    tc_device_free(&plan->device, plan->rings);
    tc_pinned_free(&plan->device, plan->flags_seen);
    tc_staging_release(&plan->device, &plan->staging);
}
