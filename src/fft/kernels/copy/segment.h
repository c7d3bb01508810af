// The segment of a row that a thread of a copy shares with its neighbours.
#ifndef FFT_KERNELS_COPY_SEGMENT_H
#define FFT_KERNELS_COPY_SEGMENT_H

#include "fft/kernels/copy/arguments.h"
#include "fft/kernels/io/load.h"

typedef struct {
    fft_row_index at;
    fft_burst burst; // the first
} copy_segment;

TC_DEVICE uint32_t copy_take_digit(uint32_t *number, const fft_divider *radix) {
    const uint32_t rest = fft_divide(*number, radix);
    const uint32_t digit = *number - rest * radix->divisor;
    *number = rest;
    return digit;
}

// A thread past the last gets the first one's row, and no elements.
TC_DEVICE copy_segment copy_locate(const copy_arguments *pass) {
    uint32_t number = tc_block() * COPY_THREADS + tc_pin_word(tc_thread());
    const bool exists = number < pass->thread_count;
    number = exists ? number : 0;
    const uint32_t inner = copy_take_digit(&number, &pass->inner);
    const int32_t lanes = 1 << pass->lane_bits;
    const int32_t lane = (int32_t)number & (lanes - 1);
    number >>= pass->lane_bits;
    const int32_t first =
        (int32_t)copy_take_digit(&number, &pass->segments) * pass->bursts * FFT_BURST * lanes;
    copy_segment segment;
    segment.burst.x = pass->first[2] + first + lane;
    segment.burst.lane_bits = pass->lane_bits;
    const int32_t end = segment.burst.x + pass->bursts * FFT_BURST * lanes;
    const int32_t row_end = pass->first[2] + (int32_t)pass->lengths[2].divisor;
    segment.burst.end = !exists ? 0 : end < row_end ? end : row_end;
    TC_UNROLL
    for (int axis = 1; axis >= 0; axis--)
        segment.at.x[axis] =
            pass->first[axis] + (int32_t)copy_take_digit(&number, &pass->lengths[axis]);
    TC_UNROLL
    for (int axis = 3; axis >= 0; axis--)
        segment.at.batch[axis] =
            copy_take_digit(&number, &pass->batch[axis]) + (axis == pass->innermost ? inner : 0);
    return segment;
}

#define COPY_FOR_EACH_BURST(name, segment)                        \
    TC_ROLLED                                                     \
    for (fft_burst name = (segment).burst; (name).x < (name).end; \
         (name).x = fft_coordinate(name, FFT_BURST))

// Edge elements are few. They have a loop of their own, which keeps their registers out of the
// other.
#define COPY_FOR_EACH_EDGE(edges, operand, row, burst) \
    TC_ROLLED                                          \
    for (uint32_t edges = fft_edge_elements(operand, row, burst); edges; (edges) &= (edges)-1)

// All of the segment is then under way while its first burst is.
TC_DEVICE void copy_prefetch(const copy_arguments *pass, const copy_segment *segment,
                             const fft_row *row) {
    const int32_t count = pass->bursts * FFT_BURST;
    const int32_t lane = (segment->burst.x - pass->first[2]) & ((1 << pass->lane_bits) - 1);
    const int32_t x = segment->burst.x + lane * (count - 1);
    if (pass->bursts > 1 && x < segment->burst.end)
        fft_prefetch_row(&pass->operands[FFT_INPUT], row, x, count);
}

TC_DEVICE uint32_t copy_amax_index(const copy_amax *amax, const fft_row_index *at) {
    uint32_t index = 0;
    TC_UNROLL
    for (int axis = 0; axis < 4; axis++)
        index += at->batch[axis] * amax->steps[axis];
    return index;
}

TC_DEVICE uint8_t *copy_spectrum_row(const copy_arguments *pass, const fft_row_index *at) {
    int64_t offset = at->x[0] * pass->spectrum_rows[0] + at->x[1] * pass->spectrum_rows[1];
    TC_UNROLL
    for (int axis = 0; axis < 4; axis++)
        offset += at->batch[axis] * pass->spectrum_steps[axis];
    return pass->spectrum ? pass->spectrum + offset : pass->spectrum;
}

// Only the stage is multiplied by a spectrum, and it has no edge elements.
TC_DEVICE void copy_load(const copy_arguments *pass, const uint8_t *spectrum, const fft_row *row,
                         fft_burst burst, float gain, fft_complex values[FFT_BURST]) {
    fft_load_burst(&pass->operands[FFT_INPUT], row, burst, gain, values);
    if (!pass->spectrum)
        return;
    uint32_t words[FFT_BURST][2] = {{0}};
    const fft_run run = {fft_mask_below(burst, burst.end), 0,
                         (uint8_t *)spectrum + 4 * (int64_t)burst.x,
                         4 << tc_pin_word(burst.lane_bits), 0};
    fft_read_run(run, 4, 0, words);
    TC_UNROLL
    for (int i = 0; i < FFT_BURST; i++)
        values[i] = fft_product(values[i], fft_unpack(words[i][0]));
}

#endif
