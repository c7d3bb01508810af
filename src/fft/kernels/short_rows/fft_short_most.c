// Filters rows of up to SHORT_MOST segments.
#include "fft/kernels/short_rows/rows.h"

TC_DEVICE void body(const short_arguments *pass) {
    short_filter_rows(pass, SHORT_MOST);
}

TC_KERNEL(fft_short_most, body, short_arguments, SHORT_THREADS, SHORT_MOST_BLOCKS)
