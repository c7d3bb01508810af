// What the calls on device data (exec.c, which defines these) share with those on host data.
#ifndef FFT_API_CALL_H
#define FFT_API_CALL_H

#include "fft/api/handles.h"

tc_status fft_call_from_settings(const fft_handle_state *state, const void *in, void *out,
                                 int direction, fft_call *call);
tc_status fft_call_check_work_area(const fft_handle_state *state, const fft_buffer_rules *rules,
                                   const fft_call *call);
// That the device is current, and can reach all of the call's memory other than its data.
tc_status fft_call_check_device(const tc_device *device, const fft_buffer_rules *rules,
                                const fft_call *call);

#endif
