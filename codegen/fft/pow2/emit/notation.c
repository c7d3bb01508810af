#include "codegen/fft/pow2/emit/notation.h"

void emit_notation(writer *out, bool has_two_dimensions) {
    write_line(out, "// Cooley-Tukey by decimation in frequency. A point has the time t and then "
                    "the frequency k;");
    write_line(out, "// t[7:4] is the digit in bits 7 to 4, and W_n = exp(sign 2 pi i / n).");
    if (has_two_dimensions)
        write_line(out, "// Of a tile's axes, x is the fastest, then y, then z: tx, kx and so on.");
}

// The place of the lowest of `bits` in an axis' time or frequency. The others must follow it.
static int lowest_place(const gen_tile *tile, fft_io io, int axis, bit_set bits) {
    const bit_list *index = &tile->along[io][axis];
    bit_list own = list_filter(index, bits);
    int lowest = list_find(index, own.at[0]);
    if (list_find(index, own.at[own.count - 1]) != lowest + own.count - 1)
        fail("the bits 0x%x are not one digit", bits);
    return lowest;
}

text digit_formula(const gen_tile *tile, fft_io io, bit_set bits) {
    text digits = {{0}};
    for (int axis = TILE_AXES - 1; axis >= 0; axis--) {
        int count = set_size(bits & tile->axis[axis]);
        if (!count)
            continue;
        int low = lowest_place(tile, io, axis, bits);
        const char *name = tile->axis[0] ? (const char *[]){"x", "y", "z"}[axis] : "";
        text places = count > 1 ? text_of("%d:%d", low + count - 1, low) : text_of("%d", low);
        text_join(&digits, ", ",
                  text_of("%s%s[%s]", io == FFT_INPUT ? "t" : "k", name, places.chars).chars);
    }
    return digits;
}

text dft_formula(const gen_tile *tile, const bit_list *digit) {
    bit_set bits = list_set(digit);
    text radix = {{0}};
    for (int axis = TILE_AXES - 1; axis >= 0; axis--) {
        int count = set_size(bits & tile->axis[axis]);
        if (count)
            text_join(&radix, " x ", text_of("%d", 1 << count).chars);
    }
    return text_of("radix %s, %s -> %s", radix.chars, digit_formula(tile, FFT_INPUT, bits).chars,
                   digit_formula(tile, FFT_OUTPUT, bits).chars);
}

static text term_formula(const gen_tile *tile, const twiddle_term *term) {
    text frequency = digit_formula(tile, FFT_OUTPUT, term->frequency);
    if (term->beyond_tile)
        return text_of("W_N^(%s t2)", frequency.chars);
    int order_bits = set_size(tile->axis[term->axis]) -
                     lowest_place(tile, FFT_OUTPUT, term->axis, term->frequency) -
                     lowest_place(tile, FFT_INPUT, term->axis, term->time);
    return text_of("W_%d^(%s %s)", 1 << order_bits, frequency.chars,
                   digit_formula(tile, FFT_INPUT, term->time).chars);
}

text twiddle_formula(const gen_tile *tile, const gen_twiddle *twiddle) {
    text product = {{0}};
    for (int i = 0; i < twiddle->term_count; i++)
        text_join(&product, " ", term_formula(tile, &twiddle->terms[i]).chars);
    return product;
}

text step_radices(const gen_phase *phase) {
    text radices = {{0}};
    for (int i = 0; i < phase->stage_count; i++) {
        const gen_stage *stage = &phase->stages[i];
        if (stage->digit.count)
            text_join(&radices, " ", text_of("%d", 1 << stage->digit.count).chars);
        if (stage->tail.count || !stage->digit.count)
            text_join(&radices, stage->digit.count ? "." : " ",
                      text_of("%d", 1 << stage->tail.count).chars);
    }
    return radices;
}
