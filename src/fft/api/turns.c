#include "fft/api/turns.h"

#include "runtime/sizes.h"

enum { CAPTURE_COPIES = 16, COPY_BYTES = 4096 };

static bool fits_in_copy(const fft_handle_state *state, bool in_place) {
    size_t bytes =
        state->transform ? fft_schedule_for(&state->transform->plan, in_place)->workspace_bytes : 0;
    return bytes > 0 && bytes <= COPY_BYTES;
}

static size_t copy_offset(const fft_handle_state *state, size_t copy) {
    return tc_round_up(fft_handle_workspace_bytes(state), COPY_BYTES) + copy * COPY_BYTES;
}

size_t fft_own_work_area_bytes(const fft_handle_state *state) {
    return fits_in_copy(state, false) || fits_in_copy(state, true)
               ? copy_offset(state, CAPTURE_COPIES)
               : fft_handle_workspace_bytes(state);
}

static bool shares_work_area(const fft_handle_state *state, const fft_call *call) {
    return call->workspace && call->workspace == state->work_area;
}

static tc_status run_on_work_area(fft_handle_state *state, fft_call *call) {
    if (!shares_work_area(state, call))
        return fft_transform_run(state->transform, call);
    tc_trail *trail = &state->work_area_calls;
    TC_TRY(tc_trail_join(&state->device, trail, call->stream));
    if (trail->joined == &trail->capture && state->owns_work_area &&
        fits_in_copy(state, fft_call_is_in_place(call)))
        call->workspace =
            (char *)call->workspace + copy_offset(state, trail->captures % CAPTURE_COPIES);
    return tc_trail_leave(&state->device, trail, call->stream,
                          fft_transform_run(state->transform, call));
}

static tc_status run_tracked(fft_handle_state *state, fft_call *call) {
    TC_TRY(tc_trail_join(&state->device, &state->tracked_calls, call->stream));
    return tc_trail_leave(&state->device, &state->tracked_calls, call->stream,
                          run_on_work_area(state, call));
}

tc_status fft_run_in_turn(fft_handle *handle, fft_call *call) {
    fft_handle_state *state = &handle->state;
    if (!state->tracks_calls && !shares_work_area(state, call))
        return fft_transform_run(state->transform, call);
    pthread_mutex_lock(&handle->work_area_turn);
    tc_status status =
        state->tracks_calls ? run_tracked(state, call) : run_on_work_area(state, call);
    pthread_mutex_unlock(&handle->work_area_turn);
    return status;
}
