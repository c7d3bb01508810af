// What stands behind a tcfftHandle.
#ifndef FFT_API_HANDLES_H
#define FFT_API_HANDLES_H

#include <pthread.h>
#include <stdbool.h>

#include "fft/api/buffers.h"
#include "fft/exec.h"
#include "fft/out_of_core/streamed.h"
#include "runtime/handles.h"
#include "runtime/trail.h"
#include "tcfft.h"

// What a handle owns. Planning sets `transform`, or with a memory budget, `streamed`.
typedef struct {
    fft_problem problem;
    fft_buffer_rules buffers;
    tc_device device;
    fft_transform *transform;
    fft_streamed *streamed;
    const void *filter;
    void *overflow_flag;
    void *stream;
    double forward_scale;
    double inverse_scale;
    void *work_area;
    bool owns_work_area;
    bool auto_allocate;
    bool tracks_calls; // it was asked to, and has memory to free
    // These two change under `work_area_turn`.
    tc_trail work_area_calls, tracked_calls;
} fft_handle_state;

static inline bool fft_handle_is_planned(const fft_handle_state *state) {
    return state->transform || state->streamed;
}

// 0 until it is planned.
size_t fft_handle_workspace_bytes(const fft_handle_state *state);
// Leaves it unplanned.
void fft_handle_drop_plan(fft_handle_state *state);

typedef struct fft_handle {
    tc_handle entry;
    fft_handle_state state;
    // Held while a call that uses `state.work_area`, or a tracked one, is queued.
    pthread_mutex_t work_area_turn;
} fft_handle;

typedef enum { FFT_READ, FFT_WRITE } fft_access;

tc_status fft_handle_create(tcfftHandle *id);
// Waits for calls that are using the handle, then frees all that it owns.
tc_status fft_handle_destroy(tcfftHandle id);

// After a success the caller must unlock.
tc_status fft_handle_lock(tcfftHandle id, fft_access access, fft_handle **handle);
// For reading, and only if the handle has been planned.
tc_status fft_handle_lock_planned(tcfftHandle id, fft_handle **handle);
void fft_handle_unlock(fft_handle *handle);

#endif
