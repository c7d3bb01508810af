#include "fft/api/handles.h"

static tc_handle_table table = TC_HANDLE_TABLE(fft_handle, "a plan handle");

size_t fft_handle_workspace_bytes(const fft_handle_state *state) {
    if (state->streamed)
        return fft_streamed_workspace_bytes(state->streamed);
    return state->transform ? state->transform->plan.workspace_bytes : 0;
}

void fft_handle_drop_plan(fft_handle_state *state) {
    if (state->transform)
        fft_transform_destroy(state->transform);
    if (state->streamed)
        fft_streamed_destroy(state->streamed);
    state->transform = NULL;
    state->streamed = NULL;
}

tc_status fft_handle_create(tcfftHandle *id) {
    tc_handle *entry = NULL;
    TC_TRY(tc_handle_reserve(&table, &entry));
    fft_handle *handle = (fft_handle *)entry;
    handle->state = (fft_handle_state){.forward_scale = 1,
                                       .inverse_scale = 1,
                                       .auto_allocate = true,
                                       .work_area_calls.in_turn = true};
    pthread_mutex_init(&handle->work_area_turn, NULL);
    *id = tc_handle_publish(entry);
    return TC_OK;
}

static void release(fft_handle_state *state) {
    const tc_device *device = &state->device;
    const bool is_idle = state->tracks_calls && tc_trail_finish(device, &state->tracked_calls);
    if (is_idle)
        state->transform->is_idle = true;
    if (state->owns_work_area)
        (is_idle ? tc_device_free_idle : tc_device_free)(device, state->work_area);
    tc_trail_clear(device, &state->tracked_calls);
    tc_trail_clear(device, &state->work_area_calls);
    fft_handle_drop_plan(state);
}

tc_status fft_handle_destroy(tcfftHandle id) {
    fft_handle *handle = NULL;
    TC_TRY(fft_handle_lock(id, FFT_WRITE, &handle));
    tc_handle_revoke(&handle->entry);

    // Nobody else can reach the state now, and freeing may wait for the device.
    release(&handle->state);
    pthread_mutex_destroy(&handle->work_area_turn);
    tc_handle_recycle(&table, &handle->entry);
    return TC_OK;
}

tc_status fft_handle_lock(tcfftHandle id, fft_access access, fft_handle **handle) {
    *handle = (fft_handle *)tc_handle_lock(&table, id,
                                           access == FFT_WRITE ? TC_HANDLE_WRITE : TC_HANDLE_READ);
    if (*handle)
        return TC_OK;
    return TC_FAIL(TC_INVALID_PLAN,
                   "plan is %d, which was destroyed or never created; pass a live handle from "
                   "tcfftCreate or a tcfftPlan call",
                   id);
}

tc_status fft_handle_lock_planned(tcfftHandle id, fft_handle **handle) {
    TC_TRY(fft_handle_lock(id, FFT_READ, handle));
    if (fft_handle_is_planned(&(*handle)->state))
        return TC_OK;
    fft_handle_unlock(*handle);
    return TC_FAIL(TC_INVALID_PLAN,
                   "plan is %d, which has not been planned yet; call a tcfftMakePlan function on "
                   "it first",
                   id);
}

void fft_handle_unlock(fft_handle *handle) {
    tc_handle_unlock(&handle->entry);
}
