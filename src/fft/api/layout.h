// From the caller's embeds, strides and distances to a problem's strides.
#ifndef FFT_API_LAYOUT_H
#define FFT_API_LAYOUT_H

#include "fft/api/request.h"

// For a problem that has all but its strides, and in which any `plane` but 0 marks a planar side.
tc_status fft_read_layouts(const fft_request *request, fft_problem *problem);

#endif
