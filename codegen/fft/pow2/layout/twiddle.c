#include "codegen/fft/pow2/layout/twiddle.h"

static gen_twiddle between(const gen_tile *tile, bit_set done, bit_set pending) {
    gen_twiddle result = {0};
    for (int axis = 0; axis < TILE_AXES; axis++) {
        twiddle_term term = {axis, done & tile->axis[axis], pending & tile->axis[axis], false};
        if (term.frequency && term.time)
            result.terms[result.term_count++] = term;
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
    bit_set batch = tile->shape.pattern == POW2_TRANSPOSE ? tile->dimension[POW2_BATCH] : 0;
    return (gen_twiddle){1, {{POW2_OUTER, tile->dimension[POW2_OUTER], batch, true}}};
}

bit_set twiddle_bits(const gen_twiddle *twiddle) {
    bit_set bits = 0;
    for (int i = 0; i < twiddle->term_count; i++)
        bits |= twiddle->terms[i].frequency | twiddle->terms[i].time;
    return bits;
}
