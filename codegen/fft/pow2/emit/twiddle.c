#include "codegen/fft/pow2/emit/twiddle.h"

// A term's phase is k t, and each is a sum over bits. The register bits of one are `listed`: each
// of their values has a row of factors. Those of the other are `stepped`: each bit has one factor
// in the row, since W^(k (a + b)) = W^(k a) W^(k b).
typedef struct {
    bit_map frequency, time;
    bool steps_in_time;
    bit_set listed, stepped;
} split_term;

static split_term split(const gen_tile *tile, const twiddle_term *term, bit_set registers,
                        bool based) {
    split_term result = {.steps_in_time = !based || set_size(term->frequency & registers) <=
                                                        set_size(term->time & registers)};
    result.listed = registers & (result.steps_in_time ? term->frequency : term->time);
    result.stepped = registers & (result.steps_in_time ? term->time : term->frequency);
    bit_map frequencies = map_to_index(&tile->along[FFT_OUTPUT][term->axis]);
    bit_map times = map_to_index(term->beyond_tile ? &tile->index[FFT_INPUT][POW2_BATCH]
                                                   : &tile->along[FFT_INPUT][term->axis]);
    int to_phase = term->beyond_tile ? 0 : 32 - set_size(tile->axis[term->axis]);
    for (int bit = 0; bit < MAX_BITS; bit++) {
        result.frequency.of[bit] = set_has(term->frequency, bit) ? frequencies.of[bit] : 0;
        result.time.of[bit] = set_has(term->time, bit) ? times.of[bit] << to_phase : 0;
    }
    return result;
}

static text time_as_phase(const twiddle_term *term, text time) {
    if (!term->beyond_tile)
        return text_or_zero(time);
    return time.chars[0] ? text_of("tile->phase + %s * pass->batch_phase", time.chars)
                         : text_of("tile->phase");
}

static text step_phase(const twiddle_term *term, const split_term *parts, int number, int bit) {
    if (!parts->steps_in_time)
        return text_of("%uU * time%d", parts->frequency.of[bit], number);
    return text_of("frequency%d * 0x%xU%s", number, parts->time.of[bit],
                   term->beyond_tile ? " * pass->batch_phase" : "");
}

static void emit_row(writer *out, const gen_factors *result, const gen_twiddle *twiddle,
                     const split_term *parts, const gen_variables *sources, const char *scale) {
    text base = {{0}};
    for (int i = 0; i < twiddle->term_count; i++) {
        const twiddle_term *term = &twiddle->terms[i];
        write_line(out, "uint32_t frequency%d = %s;", i,
                   text_or_zero(map_expression(&parts[i].frequency, sources)).chars);
        if (result->based)
            write_line(out, "uint32_t time%d = %s;", i,
                       time_as_phase(term, map_expression(&parts[i].time, sources)).chars);
        text_join(&base, " + ", text_of("frequency%d * time%d", i, i).chars);
        for (int step = 0; step < result->stepped.count; step++)
            if (set_has(parts[i].stepped, result->stepped.at[step]))
                write_line(out, "%s[row][%d] = fft_root(%s, pass->sign);", result->name, step,
                           step_phase(term, &parts[i], i, result->stepped.at[step]).chars);
    }
    if (result->based)
        write_line(out, "%s[row][%d] = fft_scaled(fft_root(%s, pass->sign), %s);", result->name,
                   result->stepped.count, base.chars, scale);
}

gen_factors emit_factors(writer *out, const char *name, const gen_tile *tile,
                         const gen_twiddle *twiddle, const gen_layout *layout,
                         const gen_variables *worker, const char *scale) {
    gen_factors result = {.name = name, .based = scale != NULL};
    split_term parts[TILE_AXES];
    bit_set listed = 0;
    bit_set stepped = 0;
    for (int i = 0; i < twiddle->term_count; i++) {
        parts[i] = split(tile, &twiddle->terms[i], list_set(&layout->registers), result.based);
        listed |= parts[i].listed;
        stepped |= parts[i].stepped;
    }
    result.listed = list_filter(&layout->registers, listed);
    result.stepped = list_filter(&layout->registers, stepped);

    gen_variables sources = *worker;
    sources.at[sources.count++] = (gen_variable){"row", result.listed};
    write_line(out, "fft_complex %s[%d][%d];", name, 1 << result.listed.count,
               result.stepped.count + result.based);
    write_loop(out, "TC_UNROLL", "row", 1 << result.listed.count);
    emit_row(out, &result, twiddle, parts, &sources, scale);
    write_close(out);
    return result;
}

text twiddled(const gen_factors *factors, const char *value, const gen_variables *registers) {
    bit_map rows = map_to_index(&factors->listed);
    bit_map steps = map_to_index(&factors->stepped);
    text chosen = map_expression(&steps, registers);
    if (factors->based)
        text_join(&chosen, " | ", text_of("%u", 1U << factors->stepped.count).chars);
    return text_of("fft_twiddle(%s, %s[%s], %d, %s)", value, factors->name,
                   text_or_zero(map_expression(&rows, registers)).chars,
                   factors->stepped.count + factors->based, chosen.chars);
}
