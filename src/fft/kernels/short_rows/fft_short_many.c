// Filters rows of up to SHORT_MANY segments.
#include "fft/kernels/short_rows/rows.h"

TC_DEVICE void body(const short_arguments *pass) {
    short_filter_rows(pass, SHORT_MANY);
}

TC_KERNEL(fft_short_many, body, short_arguments, SHORT_THREADS, SHORT_MANY_BLOCKS)
