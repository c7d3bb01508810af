#include <stdbool.h>

#include "device/primitives.h"
#include "fft/out_of_core/kernels/arguments.h"

// A point's last word holds its imaginary part: all of it, or the upper half.
typedef struct {
    uint32_t first, last;
} point;

TC_DEVICE point load_conjugate(const fft_mirroring *args, const uint32_t *at, bool is_real) {
    point loaded = {tc_global_load(at), tc_global_load(at + args->point_words - 1) ^ 0x80000000U};
    if (is_real)
        loaded.last &= args->point_words == 1 ? 0xffffU : 0;
    return loaded;
}

TC_DEVICE void store_point(const fft_mirroring *args, uint32_t *at, point stored) {
    if (args->point_words == 2)
        tc_global_store(at, &stored.first, 1);
    tc_global_store(at + args->point_words - 1, &stored.last, 1);
}

TC_DEVICE uint32_t *in_lower_half(const fft_mirroring *args, uint64_t index) {
    uint64_t row = args->half_rows + (uint32_t)index / args->row_points;
    return args->points +
           (row * args->pitch + (uint32_t)index % args->row_points) * args->point_words;
}

TC_DEVICE void mirror_strip(const fft_mirroring *args) {
    uint64_t count = (uint64_t)args->half_rows * args->row_points;
    uint64_t first = (uint64_t)tc_block() * FFT_JOIN_POINTS;
    for (uint64_t i = first + tc_thread(); i < first + FFT_JOIN_POINTS && 2 * i < count;
         i += FFT_JOIN_THREADS) {
        uint64_t opposite = count - 1 - i;
        point near = load_conjugate(args, in_lower_half(args, i), i == args->nyquist);
        point far = load_conjugate(args, in_lower_half(args, opposite), opposite == args->nyquist);
        store_point(args, in_lower_half(args, i), far);
        store_point(args, in_lower_half(args, opposite), near);
        if (i == 0 && args->nyquist != FFT_NO_NYQUIST)
            store_point(args, args->points, load_conjugate(args, args->points, true));
    }
}

TC_KERNEL(fft_mirror_strip, mirror_strip, fft_mirroring, FFT_JOIN_THREADS, 8)
