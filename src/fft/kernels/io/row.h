// A thread loads or stores a burst of elements of one row at once, so that their delays overlap.
// They lie as far apart as there are threads to the row, so a warp's accesses are contiguous at any
// alignment. The format is a uniform switch outside each loop.
#ifndef FFT_KERNELS_IO_ROW_H
#define FFT_KERNELS_IO_ROW_H

#include "fft/kernels/io/elements.h"
#include "fft/kernels/io/operand.h"

typedef struct {
    uint32_t batch[4];
    int32_t x[2]; // on the slower axes
} fft_row_index;

typedef struct {
    uint8_t *data;        // of the first index that lies inside the extent
    int32_t first, count; // those indices
    float weight;
} fft_row;

// Where the row's position 0 lies; or if `mirrored`, that of the negative frequencies.
TC_DEVICE fft_element fft_find_row(const fft_operand *operand, const fft_row_index *at,
                                   bool mirrored) {
    fft_element row = {0, 1, true, false};
    TC_UNROLL
    for (int axis = 0; axis < 4; axis++)
        row.address += at->batch[axis] * operand->batch[axis];
    TC_UNROLL
    for (uint32_t axis = 0; axis < 2; axis++) {
        const fft_map *map = &operand->maps[axis];
        if (axis < operand->first_map)
            continue;
        const fft_element found =
            fft_find(map, mirrored ? fft_mirrored(map, at->x[axis]) : at->x[axis], 0);
        row.address += found.address;
        row.weight *= found.weight;
        row.exists &= found.exists;
    }
    return row;
}

TC_DEVICE fft_row fft_open_row(const fft_operand *operand, const fft_row_index *at) {
    const fft_map *map = &operand->maps[2];
    const fft_element found = fft_find_row(operand, at, false);
    const int64_t origin = at->batch[3] * operand->hop + map->origin;
    fft_row row;
    row.first = fft_within(-origin, 0, map->count);
    row.count =
        found.exists ? fft_within(map->extent - origin, row.first, map->count) - row.first : 0;
    row.data = operand->data + (row.count ? found.address + (origin + row.first) * map->stride : 0);
    row.weight = found.weight;
    return row;
}

// The coordinates x + i 2^lane_bits, for i below FFT_BURST, as far as they lie below `end`.
typedef struct {
    int32_t x, end;
    uint32_t lane_bits;
} fft_burst;

TC_DEVICE int32_t fft_coordinate(fft_burst burst, int i) {
    return burst.x + (i << burst.lane_bits);
}

// Bit i is set if element i lies below the coordinate x.
TC_DEVICE uint32_t fft_mask_below(fft_burst burst, int32_t x) {
    const int32_t count = ((x - burst.x - 1) >> burst.lane_bits) + 1;
    return (1U << (count < 0 ? 0 : count < FFT_BURST ? count : FFT_BURST)) - 1;
}

// The elements of a burst that step evenly through memory. A shift makes two such runs.
typedef struct {
    uint32_t mask;
    int32_t index; // into the window, that element 0 would have
    uint8_t *data; // likewise
    int64_t step;
    uint32_t lane_bits;
} fft_run;

// `wrapped` is 0 in the first, and 1 in the second.
#define FFT_FOR_EACH_RUN(operand) \
    TC_ROLLED                     \
    for (int wrapped = 0; wrapped <= ((operand)->maps[2].shift != 0); wrapped++)

TC_DEVICE fft_run fft_find_run(const fft_operand *operand, const fft_row *row, fft_burst burst,
                               bool wrapped) {
    const fft_map *map = &operand->maps[2];
    burst.lane_bits = tc_pin_word(burst.lane_bits); // or each multiple of the step keeps a register
    const int32_t wrap = map->length - map->shift;
    const int32_t first =
        row->first + map->start + (wrapped ? wrap : -map->shift); // its coordinate
    const int32_t least = wrapped && wrap > first ? wrap : first;
    int32_t end = wrapped ? map->length : wrap;
    end = end < burst.end ? end : burst.end;
    end = end < first + row->count ? end : first + row->count;
    const fft_run run = {fft_mask_below(burst, end) & ~fft_mask_below(burst, least),
                         burst.x - first + row->first, row->data + (burst.x - first) * map->stride,
                         map->stride * (1 << burst.lane_bits), burst.lane_bits};
    return run;
}

// `count` is a constant. Elements that do not lie in memory are left alone.
TC_DEVICE void fft_apply_window(const fft_operand *operand, const fft_row *row, fft_burst burst,
                                int count, float weights[FFT_BURST]) {
    if (!operand->maps[2].window)
        return;
    FFT_FOR_EACH_RUN(operand) {
        const fft_run run = fft_find_run(operand, row, burst, wrapped);
        float factors[FFT_BURST];
        TC_UNROLL
        for (int i = 0; i < count; i++)
            factors[i] = run.mask >> i & 1
                             ? fft_window(&operand->maps[2], run.index + (i << run.lane_bits))
                             : 1;
        TC_UNROLL
        for (int i = 0; i < count; i++)
            weights[i] *= factors[i];
    }
}

TC_DEVICE void fft_apply_chirp(const fft_operand *operand, fft_burst burst, int count,
                               fft_complex values[FFT_BURST]) {
    TC_UNROLL
    for (int i = 0; i < count; i++)
        values[i].im *= operand->conjugation;
    TC_UNROLL
    for (int i = 0; i < count && operand->chirp.sign != 0; i++) {
        burst.lane_bits = tc_pin_word(burst.lane_bits);
        const int32_t u = operand->u + fft_coordinate(burst, i);
        values[i] = fft_product(values[i], fft_phase_at(&operand->chirp, u, u));
    }
}

#endif
