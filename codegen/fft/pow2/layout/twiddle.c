#include "codegen/fft/pow2/layout/twiddle.h"

static gen_twiddle between(const gen_tile *tile, bit_set done, bit_set pending) {
    gen_twiddle result = {0};
    for (fft_dimension dimension = FFT_INNER; dimension <= FFT_OUTER; dimension++) {
        bit_set axis = tile->dimension[dimension];
        if ((done & axis) && (pending & axis))
            result.terms[result.term_count++] =
                (twiddle_term){dimension, done & axis, pending & axis, false};
    }
    return result;
}

gen_twiddle twiddle_before_tail(const gen_tile *tile, const gen_phase *phase) {
    bit_set tail = list_set(&phase->stages[phase->stage_count - 1].tail);
    return between(tile, phase->consumed & ~tail, tail);
}

gen_twiddle twiddle_before_rounding(const gen_tile *tile, const gen_phase *phase, int stage_index) {
    if (stage_index + 1 < phase->stage_count)
        return between(tile, list_set(&phase->stages[stage_index].digit),
                       list_set(&phase->stages[stage_index + 1].digit));
    bit_set pending = tile->transformed & ~(phase->before | phase->consumed);
    if (pending || !tile->shape.twiddled)
        return between(tile, phase->consumed, pending);
    bit_set side = tile->shape.pattern == FFT_TRANSPOSE ? tile->dimension[FFT_SIDE] : 0;
    return (gen_twiddle){1, {{FFT_OUTER, tile->dimension[FFT_OUTER], side, true}}};
}

bit_set twiddle_bits(const gen_twiddle *twiddle) {
    bit_set bits = 0;
    for (int i = 0; i < twiddle->term_count; i++)
        bits |= twiddle->terms[i].frequency | twiddle->terms[i].time;
    return bits;
}
