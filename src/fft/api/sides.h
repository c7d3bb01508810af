// The fields that say what happens on load and on store, but for frames and strides.
#ifndef FFT_API_SIDES_H
#define FFT_API_SIDES_H

#include "fft/api/request.h"

// For a problem that has its types and its filter. A crop that it has already is cropped further.
tc_status fft_read_sides(const fft_request *request, fft_problem *problem);

// It reads the caller's arrays, so it comes after every other check.
tc_status fft_check_windows(const fft_problem *problem);

#endif
