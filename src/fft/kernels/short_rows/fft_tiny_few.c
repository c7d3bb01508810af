// Filters rows of up to TINY_FEW segments.
#include "fft/kernels/short_rows/tiny_rows.h"

TC_DEVICE void body(const tiny_arguments *pass) {
    tiny_filter_rows(pass, TINY_FEW);
}

TC_KERNEL(fft_tiny_few, body, tiny_arguments, SHORT_THREADS, TINY_FEW_BLOCKS)
