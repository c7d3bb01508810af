// The segment of a row that a thread of a copy shares with its neighbours.
#ifndef FFT_KERNELS_COPY_SEGMENT_H
#define FFT_KERNELS_COPY_SEGMENT_H

#include "fft/kernels/copy/arguments.h"
#include "fft/kernels/io/load.h"

typedef struct {
    fft_row_index at;
    int32_t first, end; // coordinates
    int32_t lane;
} copy_segment;

// A thread past the last gets the first one's row, and no elements.
TC_DEVICE copy_segment copy_locate(const copy_arguments *pass) {
    uint32_t number = tc_block() * COPY_THREADS + tc_pin_word(tc_thread());
    const bool exists = number < pass->thread_count;
    number = exists ? number : 0;
    const uint32_t inner = fft_take_digit(&number, &pass->inner);
    copy_segment segment;
    segment.lane = (int32_t)number & ((1 << pass->lane_bits) - 1);
    number >>= pass->lane_bits;
    const int32_t length = pass->bursts * FFT_BURST << pass->lane_bits;
    segment.first = pass->first[2] + (int32_t)fft_take_digit(&number, &pass->segments) * length;
    segment.end = exists ? pass->first[2] + (int32_t)pass->lengths[2].divisor : 0;
    fft_shorten(&segment.end, (int64_t)segment.first + length);
    TC_UNROLL
    for (int axis = 1; axis >= 0; axis--)
        segment.at.x[axis] =
            pass->first[axis] + (int32_t)fft_take_digit(&number, &pass->lengths[axis]);
    TC_UNROLL
    for (int axis = 3; axis >= 0; axis--)
        segment.at.batch[axis] =
            fft_take_digit(&number, &pass->batch[axis]) + (axis == pass->innermost ? inner : 0);
    return segment;
}

// The input's next span, which leaves out DC and Nyquist of a half spectrum. Moves `x` to its
// start.
TC_DEVICE fft_span copy_next_span(const copy_arguments *pass, const copy_segment *segment,
                                  const fft_row *row, int32_t *x, int32_t *length) {
    const fft_operand *in = &pass->operands[FFT_INPUT];
    const int32_t nyquist = in->maps[2].real_length / 2;
    while (*x < segment->end && fft_is_edge(in, *x))
        ++*x;
    *length = segment->end - *x;
    if (*x < nyquist && fft_is_edge(in, nyquist))
        fft_shorten(length, nyquist - *x);
    return fft_span_at(in, row, *x, length);
}

// Has L2 fetch the burst that lies so many ahead. Each lane asks for another of its elements.
TC_DEVICE void copy_prefetch(const fft_operand *in, const fft_span *span, fft_burst burst,
                             int ahead) {
    const int32_t element = ahead * FFT_BURST + (burst.x & (FFT_BURST - 1));
    if (element >= burst.count || !span->exists)
        return;
    tc_prefetch_l2(span->data + element * span->step);
    if (!in->joined)
        tc_prefetch_l2(span->data + element * span->step + in->imaginary);
}

// The operand of a pass that `is_usual`. The compiler then drops every test for what it lacks.
TC_DEVICE fft_operand copy_usual_operand(const fft_operand *given) {
    fft_operand operand = *given;
    operand.format = FFT_FP16;
    operand.packing = FFT_COMPLEX;
    operand.joined = true;
    operand.conjugation = 1;
    operand.chirp.sign = 0;
    return operand;
}

// The same as a whole burst, whose elements need no test. There must be one.
TC_DEVICE fft_burst copy_whole(fft_burst burst) {
    burst.count = FFT_BURST;
    return burst;
}

// This lane's elements of a span.
TC_DEVICE fft_burst copy_first_burst(const copy_arguments *pass, const copy_segment *segment,
                                     int32_t x, int32_t length) {
    const fft_burst burst = {
        x + segment->lane, ((length - segment->lane - 1) >> pass->lane_bits) + 1, pass->lane_bits};
    return burst;
}

// Moves `burst` on while it has at least `least` elements.
#define COPY_FOR_EACH_BURST(burst, least) \
    TC_ROLLED                             \
    for (; (burst).count >= (least);      \
         (burst).count -= FFT_BURST, (burst).x += FFT_BURST << (burst).lane_bits)

// DC or Nyquist, if the segment has it; else -1.
TC_DEVICE int32_t copy_edge(const copy_arguments *pass, const copy_segment *segment,
                            int32_t which) {
    const fft_operand *in = &pass->operands[FFT_INPUT];
    const int32_t x = which * ((in->maps[2].real_length + 1) / 2);
    const bool takes = x >= segment->first && x < segment->end && fft_is_edge(in, x);
    return takes ? x : -1;
}

// A loop of their own keeps their registers out of the other. Two lanes take the two at once.
#define COPY_FOR_EACH_EDGE(x, pass, segment)                                            \
    TC_ROLLED                                                                           \
    for (int32_t which = (segment).lane, x; which < 2; which += 1 << (pass)->lane_bits) \
        if (((x) = copy_edge(pass, &(segment), which)) >= 0)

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

// Loads a burst, and moves the span on. Only the stage is multiplied by a spectrum.
TC_DEVICE void copy_load(const copy_arguments *pass, const fft_operand *in, const uint8_t *spectrum,
                         fft_span *span, fft_burst burst, float gain,
                         fft_complex values[FFT_BURST]) {
    fft_load_burst(in, span, burst, gain, values);
    fft_pass_burst(span, burst);
    if (!pass->spectrum)
        return;
    uint32_t words[FFT_BURST][2] = {{0}};
    fft_read_run(spectrum + 4 * (int64_t)burst.x, 4 << tc_pin_word(burst.lane_bits), burst.count, 4,
                 0, words);
    TC_UNROLL
    for (int i = 0; i < FFT_BURST; i++)
        values[i] = fft_product(values[i], fft_unpack(words[i][0]));
}

#endif
