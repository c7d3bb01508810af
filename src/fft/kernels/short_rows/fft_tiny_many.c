// Filters rows of up to TINY_MANY segments.
#include "fft/kernels/short_rows/tiny_rows.h"

TC_DEVICE void body(const tiny_arguments *pass) {
    tiny_filter_rows(pass, TINY_MANY);
}

TC_KERNEL(fft_tiny_many, body, tiny_arguments, SHORT_THREADS, TINY_MANY_BLOCKS)
