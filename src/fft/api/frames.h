// The fields that cut a signal into frames, or add frames up to one.
#ifndef FFT_API_FRAMES_H
#define FFT_API_FRAMES_H

#include "fft/api/request.h"

// For a problem that has its padding, crop and power. It leaves the frames' stride to the layout.
tc_status fft_read_frames(const fft_request *request, fft_problem *problem);
// The planned problem with the signal length and the frames of a call's options.
tc_status fft_shorten_frames(const tcfftExecOptions *options, const fft_problem *planned,
                             fft_problem *problem);

#endif
