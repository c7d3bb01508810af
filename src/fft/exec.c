#include "fft/exec.h"

#include <stdlib.h>

static tc_status keep(const fft_transform *made, fft_transform **transform) {
    *transform = malloc(sizeof *made);
    if (!*transform)
        return TC_FAIL(TC_ALLOC_FAILED, "the host has no %zu bytes free for the plan",
                       sizeof *made);
    **transform = *made;
    return TC_OK;
}

// A kernel that does not fit after all, as on a share of a GPU, comes back in `misfit`.
static tc_status create(const fft_problem *problem, const pow2_route *route,
                        const tc_device *device, fft_transform **transform,
                        const tc_kernel **misfit) {
    fft_transform made = {.device = *device};
    TC_TRY(fft_plan_make(problem, route, &device->limits, &made.plan));
    for (int i = 0; i < route->count; i++) {
        const tc_kernel *kernel = &route->kernels[i]->code;
        TC_TRY(tc_device_load(device, kernel, &made.functions[i]));
        if (made.functions[i].resident_blocks < kernel->cluster_blocks) {
            *misfit = kernel;
            return TC_NOT_SUPPORTED;
        }
    }
    return keep(&made, transform);
}

static tc_status create_mixed(const fft_problem *problem, const tc_device *device,
                              fft_transform **transform) {
    fft_transform made = {0};
    TC_TRY(smooth_transform_create(problem, device, &made.mixed));
    tc_status status = keep(&made, transform);
    if (status != TC_OK)
        smooth_transform_destroy(made.mixed);
    return status;
}

static tc_status report_misfit(const tc_kernel *misfit, tc_status status) {
    return misfit ? TC_FAIL(status, "the device has no room for the kernel %s", misfit->name)
                  : status;
}

tc_status fft_transform_create_along(const fft_problem *problem, const pow2_route *route,
                                     const tc_device *device, fft_transform **transform) {
    const tc_kernel *misfit = NULL;
    tc_status status = create(problem, route, device, transform, &misfit);
    return report_misfit(misfit, status);
}

tc_status fft_transform_create(const fft_problem *problem, const tc_device *device,
                               fft_transform **transform) {
    if (smooth_is_needed(problem))
        return create_mixed(problem, device, transform);
    tc_device_limits limits = device->limits;
    for (;;) {
        pow2_route route;
        TC_TRY(pow2_route_choose(problem, &limits, &route));
        const tc_kernel *misfit = NULL;
        tc_status status = create(problem, &route, device, transform, &misfit);
        if (!misfit || misfit->cluster_blocks == 1)
            return report_misfit(misfit, status);
        limits.cluster_blocks = misfit->cluster_blocks / 2;
    }
}

void fft_transform_destroy(fft_transform *transform) {
    if (transform && transform->mixed)
        smooth_transform_destroy(transform->mixed);
    free(transform);
}

tc_status fft_transform_estimate(const fft_problem *problem, const tc_device *device,
                                 fft_memory *memory) {
    if (smooth_is_needed(problem)) {
        smooth_plan plan;
        tc_status status = smooth_make_plan(problem, &device->limits, &plan);
        if (status == TC_OK)
            *memory =
                (fft_memory){plan.workspace_bytes, plan.device_bytes, smooth_setup_bytes(&plan)};
        smooth_free_plan(&plan);
        return status;
    }
    fft_transform *transform = NULL;
    TC_TRY(fft_transform_create(problem, device, &transform));
    *memory = (fft_memory){.workspace = fft_transform_workspace_bytes(transform)};
    fft_transform_destroy(transform);
    return TC_OK;
}

void fft_transform_free_idle_tables(fft_transform *transform) {
    if (transform->mixed) {
        tc_device_free_idle(&transform->mixed->device, transform->mixed->tables);
        transform->mixed->tables = NULL;
    }
}

size_t fft_transform_table_bytes(const fft_transform *transform) {
    return transform->mixed ? transform->mixed->plan.device_bytes : 0;
}

size_t fft_transform_workspace_bytes(const fft_transform *transform) {
    return transform->mixed ? transform->mixed->plan.workspace_bytes
                            : transform->plan.workspace_bytes;
}

size_t fft_transform_call_bytes(const fft_transform *transform, bool in_place) {
    if (transform->mixed)
        return smooth_course_for(&transform->mixed->plan, in_place)->workspace_bytes;
    const fft_plan *plan = &transform->plan;
    return plan->courses[in_place].slots ? plan->workspace_bytes : plan->counter_bytes;
}

size_t fft_transform_describe(const fft_transform *transform, char *text, size_t capacity) {
    return transform->mixed ? smooth_describe_plan(&transform->mixed->plan, text, capacity)
                            : fft_plan_describe(&transform->plan, text, capacity);
}
