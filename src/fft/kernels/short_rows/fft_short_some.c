// Filters rows of up to SHORT_SOME segments.
#include "fft/kernels/short_rows/rows.h"

TC_DEVICE void body(const short_arguments *pass) {
    short_filter_rows(pass, SHORT_SOME);
}

TC_KERNEL(fft_short_some, body, short_arguments, SHORT_THREADS, SHORT_SOME_BLOCKS)
