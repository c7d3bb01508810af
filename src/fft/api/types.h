// Which transform types and data types exist, and which of them work.
#ifndef FFT_API_TYPES_H
#define FFT_API_TYPES_H

#include "fft/api/request.h"

// Sets the problem's kind and formats.
tc_status fft_read_types(const fft_request *request, fft_problem *problem);
tc_status fft_read_transform_type(int type, fft_kind *kind);
// For a place that takes no integers.
tc_status fft_read_float_format(int given, const char *name, fft_format *format);

const char *fft_format_name(fft_format format);

static inline const char *fft_side_name(fft_io io) {
    return io == FFT_INPUT ? "input" : "output";
}

#endif
