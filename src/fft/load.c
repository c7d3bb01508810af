// Plans a problem for a device, loads its kernels and uploads its tables.
#include <stdlib.h>

#include "fft/exec.h"
#include "runtime/setup.h"

// Kernels may not fit after all, as on a share of a GPU. Clusters then give way to smaller ones.
// The plan needs freeing even if this fails.
static tc_status plan_and_load(const fft_problem *problem, const fft_kernel *const *only,
                               const tc_device *device, tc_device_limits limits, fft_plan *plan) {
    TC_TRY(fft_plan_make(problem, &limits, only, plan));
    for (int i = 0; i < plan->launch_count; i++) {
        const tc_kernel *code = &plan->launches[i]->kernel.code;
        TC_TRY(tc_device_load(device, code, &plan->launches[i]->function));
        if (plan->launches[i]->function.resident_blocks >= code->cluster_blocks)
            continue;
        if (code->cluster_blocks == 1 || only)
            return TC_FAIL(TC_NOT_SUPPORTED, "the device has no room for the kernel %s",
                           code->name);
        limits.cluster_blocks = code->cluster_blocks / 2;
        fft_plan_free(plan);
        return plan_and_load(problem, only, device, limits, plan);
    }
    return TC_OK;
}

static tc_status make_tables(fft_transform *transform, void **workspace) {
    const tc_device *device = &transform->device;
    const fft_plan *plan = &transform->plan;
    void *stream = NULL;
    TC_TRY(tc_device_allocate(device, plan->device_bytes, (void **)&transform->tables));
    TC_TRY(tc_device_allocate(device, plan->setup_bytes, workspace));
    TC_TRY(tc_setup_begin(device, &stream));
    const tc_status status =
        tc_setup_upload(device, stream, transform->tables, plan->tables.bytes, plan->tables.size);
    return tc_setup_end(device, stream,
                        status ? status : fft_transform_set_up(transform, *workspace, stream));
}

tc_status fft_transform_create(const fft_problem *problem, const fft_kernel *const *only,
                               const tc_device *device, fft_transform **transform) {
    fft_transform *made = NULL;
    void *workspace = NULL;
    TC_TRY(fft_zeros(sizeof *made, (void **)&made));
    made->device = *device;
    tc_status status = plan_and_load(problem, only, device, device->limits, &made->plan);
    if (status == TC_OK && made->plan.device_bytes)
        status = make_tables(made, &workspace);
    tc_device_free_idle(device, workspace);
    fft_tables_free(&made->plan.tables);
    if (status == TC_OK)
        *transform = made;
    else
        fft_transform_destroy(made);
    return status;
}

tc_status fft_transform_estimate(const fft_problem *problem, const tc_device *device,
                                 fft_plan *plan) {
    const tc_status status = plan_and_load(problem, NULL, device, device->limits, plan);
    fft_plan_free(plan);
    return status;
}

void fft_transform_destroy(fft_transform *transform) {
    (transform->is_idle ? tc_device_free_idle : tc_device_free)(&transform->device,
                                                                transform->tables);
    fft_plan_free(&transform->plan);
    free(transform);
}
