// Which views of integers the kernels read, and the constants with which they decode them.
#include "fft/kernels/channels/launch.h"
#include "runtime/half.h"

enum { MOST_EXACT = 2048 }; // of the integers in FP16

#define LEAST_HALF 0x1p-24

static uint32_t halves(double low, double high) {
    return tc_float_to_half((float)low) | (uint32_t)tc_float_to_half((float)high) << 16;
}

// The FMA takes an unsigned u to (u - offset) x unit, so both unit and offset x unit must be
// halves. That is the case if the offset is near enough to a fraction with small terms, as 127.4 is
// to 637 / 5: even the smallest sample must keep its digits. Returns 0 if there is none.
static double unit_for(double offset) {
    const double smallest = fabs(offset - (double)(int)(offset + 0.5));
    for (int denominator = 1, power = 1; denominator < MOST_EXACT; denominator += 2) {
        while (power < denominator)
            power *= 2;
        const double unit = 0x1p15 * LEAST_HALF * denominator / power;
        const double bias = tc_half_to_float(tc_float_to_half((float)(offset * unit)));
        if (fabs(bias / unit - offset) <= 0x1p-12 * smallest)
            return unit;
    }
    return 0;
}

static bool find_decoder(const fft_view *view, chan_samples *samples) {
    const uint32_t flip = view->nibbles ? 0x88 : view->format == FFT_INT8 ? 0x80 : 0;
    const double most = view->nibbles ? 15 : 255;
    const double offset = (double)view->offset + (view->nibbles ? 8 : flip);
    const double unit = samples->unit = unit_for(offset);
    // The real nibble stays in the high bits of its byte.
    samples->decoder = (chan_decoder){
        flip * 0x01010101U, halves(unit / LEAST_HALF / (view->nibbles ? 16 : 1), unit / LEAST_HALF),
        halves(-offset * unit, -offset * unit)};
    samples->bound = unit * (offset > most - offset ? offset : most - offset);
    samples->has_zero = offset == (uint32_t)offset;
    samples->zero = (uint32_t)offset * (view->nibbles ? 0x11 : 1) ^ flip;
    return unit != 0;
}

static bool overhangs(const fft_view *view) {
    const fft_map *map = view->maps;
    const int64_t end = map->origin + (view->frames - 1) * view->hop + map->count;
    return map->origin < 0 || end > map->extent;
}

bool chan_samples_of(const fft_view *view, const int64_t batch[FFT_BATCH_AXES],
                     chan_samples *samples) {
    const fft_map *map = view->maps;
    const int bytes = fft_element_bytes(view);
    const bool is_interleaved = view->packing == FFT_COMPLEX && view->imaginary == 1;
    if (view->buffer != FFT_IN || !view->hop || FFT_FORMAT_BYTES(view->format) != 1 ||
        !(is_interleaved || view->packing == FFT_REAL) || map->shift || map->start)
        return false;
    *samples = (chan_samples){.kind = view->nibbles    ? CHAN_NIBBLES
                                      : is_interleaved ? CHAN_BYTES
                                                       : CHAN_REAL,
                              .alternates = map->stride == 2 * (int64_t)bytes,
                              .polarisation_axis = -1,
                              .taps = (uint32_t)((map->count - 1) / map->length + 1)};
    for (int axis = 0; axis < FFT_FRAMES && samples->alternates; axis++)
        if (batch[axis] <= 2 && view->batch[axis] == bytes)
            samples->polarisation_axis = axis;
    return (map->stride == bytes || samples->alternates) && find_decoder(view, samples) &&
           (samples->has_zero || map->edges == FFT_REFLECT || !overhangs(view));
}
