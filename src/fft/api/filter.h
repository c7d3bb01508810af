// The fields of a convolution or correlation.
#ifndef FFT_API_FILTER_H
#define FFT_API_FILTER_H

#include "fft/api/request.h"

// For a problem that has its kind and lengths. The mode becomes a crop of the output.
tc_status fft_read_filter(const fft_request *request, fft_problem *problem);

size_t fft_filter_tap_bytes(const fft_problem *problem);

// Once the layouts are read. It turns a problem into that of the data's gradient, if that is asked.
tc_status fft_finish_filter(const tcfftProblem *options, fft_problem *problem);

#endif
