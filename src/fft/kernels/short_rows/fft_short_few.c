// Filters rows of up to SHORT_FEW segments.
#include "fft/kernels/short_rows/rows.h"

TC_DEVICE void body(const short_arguments *pass) {
    short_filter_rows(pass, SHORT_FEW);
}

TC_KERNEL(fft_short_few, body, short_arguments, SHORT_THREADS, SHORT_FEW_BLOCKS)
