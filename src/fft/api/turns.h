// Queues a checked call. Calls that share the plan's work area take turns, whatever their streams.
#ifndef FFT_API_TURNS_H
#define FFT_API_TURNS_H

#include "fft/api/handles.h"

// What to allocate for a planned handle's own work area. Replays of graphs cannot be put in order,
// so if some call needs only a little of it, such as a relay's counters, copies for captures
// follow.
size_t fft_own_work_area_bytes(const fft_handle_state *state);

tc_status fft_run_in_turn(fft_handle *handle, fft_call *call);

#endif
