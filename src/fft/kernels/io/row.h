// A row falls into a few spans, within each of which its elements step evenly through memory, or
// are all missing. A thread loads or stores a burst of one span's elements at once, so that their
// delays overlap. They lie as far apart as there are threads to the row, so a warp's accesses are
// contiguous at any alignment. The format is a uniform switch outside each loop.
#ifndef FFT_KERNELS_IO_ROW_H
#define FFT_KERNELS_IO_ROW_H

#include "fft/kernels/io/elements.h"
#include "fft/kernels/io/operand.h"

typedef struct {
    uint32_t batch[4];
    int32_t x[2]; // on the slower axes
} fft_row_index;

typedef struct {
    uint8_t *data; // of its position 0
    float weight;
    uint32_t frame;
    bool exists;
} fft_row;

// Or if `mirrored`, that of the negative frequencies.
TC_DEVICE fft_row fft_open_row(const fft_operand *operand, const fft_row_index *at, bool mirrored) {
    fft_row row = {operand->data, 1, at->batch[3], true};
    TC_UNROLL
    for (int axis = 0; axis < 4; axis++)
        row.data += at->batch[axis] * operand->batch[axis];
    TC_UNROLL
    for (uint32_t axis = 0; axis < 2; axis++) {
        const fft_map *map = &operand->maps[axis];
        if (axis < operand->first_map)
            continue;
        const fft_element found =
            fft_find(map, mirrored ? fft_mirrored(map, at->x[axis]) : at->x[axis], 0);
        row.data += found.address;
        row.weight *= found.weight;
        row.exists &= found.exists;
    }
    return row;
}

// From one element on. See map.h for the formula.
typedef struct {
    uint8_t *data;
    int64_t step;  // bytes to the next
    int32_t index; // into the window
    float weight;
    bool exists;
} fft_span;

TC_DEVICE void fft_shorten(int32_t *length, int64_t most) {
    *length = most < *length ? (int32_t)most : *length;
}

// The span from the coordinate x on. Shortens `length` to what it has.
TC_DEVICE fft_span fft_span_at(const fft_operand *operand, const fft_row *row, int32_t x,
                               int32_t *length) {
    const fft_map *map = &operand->maps[2];
    fft_span span = {row->data, map->stride, 0, row->weight, false};
    if (!row->exists || x >= map->length)
        return span;
    span.index = fft_index_of(map, x);
    fft_shorten(length, map->length - x - (x + map->shift < map->length ? map->shift : 0));
    if (span.index < map->count)
        fft_shorten(length, (span.index < 0 ? 0 : map->count) - span.index);
    if ((uint32_t)span.index >= (uint32_t)map->count)
        return span;
    int64_t position = row->frame * operand->hop + map->origin + span.index;
    if (position < map->extent)
        fft_shorten(length, (position < 0 ? 0 : map->extent) - position);
    if (map->edges != FFT_ZEROS && (uint64_t)position >= (uint64_t)map->extent) {
        const bool reflects = map->edges == FFT_REFLECT;
        position = reflects ? (position < 0 ? 0 : 2 * (map->extent - 1)) - position
                            : position + (position < 0 ? map->extent : -map->extent);
        span.step = reflects ? -span.step : span.step;
        fft_shorten(length, (uint64_t)position >= (uint64_t)map->extent ? 1
                            : reflects                                  ? position + 1
                                                                        : map->extent - position);
    }
    span.exists = (uint64_t)position < (uint64_t)map->extent;
    span.data += span.exists ? position * map->stride : 0;
    return span;
}

// The coordinates x + i 2^lane_bits, for i below `count` and FFT_BURST.
typedef struct {
    int32_t x, count;
    uint32_t lane_bits;
} fft_burst;

// Makes it one lane's: it starts at the lane's element, and steps as a burst does.
TC_DEVICE void fft_share_span(fft_span *span, int32_t lane, uint32_t lane_bits) {
    span->data += lane * span->step;
    span->index += lane;
    span->step *= 1 << lane_bits;
}

TC_DEVICE void fft_pass_burst(fft_span *span, fft_burst burst) {
    span->data += FFT_BURST * span->step;
    span->index += FFT_BURST << burst.lane_bits;
}

// `most`, here and below, is a constant that bounds the burst's count.
TC_DEVICE void fft_read_weights(const fft_operand *operand, const fft_span *span, fft_burst burst,
                                int most, float factor, float weights[FFT_BURST]) {
    TC_UNROLL
    for (int i = 0; i < most; i++)
        weights[i] = factor * span->weight;
    if (!operand->maps[2].window)
        return;
    const uint32_t lane_bits = tc_pin_word(burst.lane_bits); // or each step keeps a register
    float window[FFT_BURST];
    TC_UNROLL
    for (int i = 0; i < most; i++)
        window[i] =
            i < burst.count ? fft_window(&operand->maps[2], span->index + (i << lane_bits)) : 0;
    TC_UNROLL
    for (int i = 0; i < most; i++)
        weights[i] *= window[i];
}

TC_DEVICE void fft_apply_chirp(const fft_operand *operand, fft_burst burst, int most,
                               fft_complex values[FFT_BURST]) {
    TC_UNROLL
    for (int i = 0; i < most; i++)
        values[i].im *= operand->conjugation;
    TC_UNROLL
    for (int i = 0; i < most && operand->chirp.sign != 0; i++) {
        const int32_t u = operand->u + burst.x + (i << tc_pin_word(burst.lane_bits));
        values[i] = fft_product(values[i], fft_phase_at(&operand->chirp, u, u));
    }
}

#endif
