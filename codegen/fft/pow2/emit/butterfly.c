#include "codegen/fft/pow2/emit/butterfly.h"

#include "codegen/fft/pow2/emit/notation.h"
#include "codegen/fft/pow2/emit/range.h"
#include "codegen/fft/pow2/emit/twiddle.h"

enum { PRODUCT_BITS = 2, KEPT_TWIDDLE_BITS = 3 };

gen_variables with_lanes(const gen_variables *worker, const gen_layout *layout) {
    gen_variables result = *worker;
    result.at[0].bits = list_joined(layout->lanes, worker->at[0].bits);
    return result;
}

static gen_variables in_group(const gen_stage *stage, const char *name, int first) {
    const bit_list *registers = &stage->out.registers;
    return (gen_variables){2,
                           {{"group", list_slice(registers, stage->group_bits, MAX_BITS)},
                            {name, list_slice(registers, first, stage->group_bits - first)}}};
}

static void emit_products(writer *out, const gen_stage *stage, int index, const char *bf16) {
    bit_map source = map_to_index(&stage->in.registers);
    bit_map blocks = {{0}};
    uint32_t row = source.of[stage->row];
    uint32_t half = stage->half < 0 ? 0 : source.of[stage->half];
    if (stage->upper >= 0) {
        source.of[stage->upper] = 0;
        blocks.of[stage->upper] = 8;
    }
    gen_variables place = in_group(stage, "part", PRODUCT_BITS);
    bool several = stage->group_bits > PRODUCT_BITS;
    if (several)
        write_loop(out, "TC_UNROLL", "part", 1 << (stage->group_bits - PRODUCT_BITS));
    write_line(out, "pow2_butterfly_as(%s, %s, &matrix%d[%s], &x%d[%s], %u, %u, %u);", bf16,
               several ? "&y[part << 2]" : "y", index,
               text_or_zero(map_expression(&blocks, &place)).chars, index,
               text_or_zero(map_expression(&source, &place)).chars, row, source.of[stage->column],
               half);
    if (several)
        write_close(out);
}

static void emit_for_each(writer *out, const gen_stage *stage, const char *target,
                          const char *value) {
    write_loop(out, "TC_UNROLL", "i", 1 << stage->group_bits);
    write_line(out, "%s = %s;", target, value);
    write_close(out);
}

static void emit_tail(writer *out, const gen_tile *tile, const gen_stage *stage) {
    bit_map stride = map_to_index(&stage->out.registers);
    const uint8_t *bits = stage->tail.at;
    int count = 1 << stage->group_bits;
    if (stage->tail.count == 2 && tile_phase(tile, bits[0], bits[1])) {
        write_line(out, "fft_radix4(y, %d, %u, %u, pass->sign);", count, stride.of[bits[0]],
                   stride.of[bits[1]]);
        return;
    }
    for (int i = 0; i < stage->tail.count; i++)
        write_line(out, "fft_radix2(y, %d, %u);", count, stride.of[bits[i]]);
}

// A few twiddles may stay in registers from chunk to chunk. More would spill, so those are worked
// out from a thread number that the compiler takes for a new one each time.
static gen_factors emit_stage_factors(writer *out, const char *name, const gen_tile *tile,
                                      const gen_twiddle *twiddle, const gen_stage *stage,
                                      gen_variables lanes, const char *scale) {
    if (!twiddle->term_count)
        return (gen_factors){0};
    text alias = text_of("%s_thread", name);
    bit_set depends_on = twiddle_bits(twiddle);
    if (set_size(depends_on & list_set(&stage->out.registers)) > KEPT_TWIDDLE_BITS &&
        (depends_on & list_set(&lanes.at[0].bits))) {
        write_line(out, "uint32_t %s = tc_pin_word(%s);", alias.chars, lanes.at[0].name);
        lanes.at[0].name = alias.chars;
    }
    return emit_factors(out, name, tile, twiddle, &stage->out, &lanes, scale);
}

typedef struct {
    const pass_code *pass;
    const gen_stage *stage;
    int index; // in its step
    const gen_variables *worker;
    text scale;
    gen_factors before_tail, last; // without a name if there are none
} stage_code;

// The expressions `from_bf16` and `to_bf16` choose the formats.
static void emit_groups(writer *out, const stage_code *code, const char *from_bf16,
                        const char *to_bf16) {
    const gen_stage *stage = code->stage;
    int index = code->index;
    gen_variables place = in_group(stage, "i", 0);
    write_loop(out, "TC_UNROLL", "group", 1 << (stage->out.registers.count - stage->group_bits));
    write_line(out, "fft_complex y[%d];", 1 << stage->group_bits);
    if (stage->digit.count) {
        emit_products(out, stage, index, from_bf16);
    } else {
        bit_map source = map_to_index(&stage->in.registers);
        text word = text_or_zero(map_expression(&source, &place));
        emit_for_each(out, stage, "y[i]",
                      text_of("pow2_unpack_as(%s, x%d[%s])", from_bf16, index, word.chars).chars);
    }
    if (code->before_tail.name)
        emit_for_each(out, stage, "y[i]", twiddled(&code->before_tail, "y[i]", &place).chars);
    emit_tail(out, &code->pass->schedule.tile, stage);
    text value = code->last.name ? twiddled(&code->last, "y[i]", &place)
                                 : text_of("fft_scaled(y[i], %s)", code->scale.chars);
    emit_for_each(out, stage, text_of("x%d[group << %d | i]", index + 1, stage->group_bits).chars,
                  text_of("pow2_pack_as(%s, %s)", to_bf16, value.chars).chars);
    write_close(out);
}

static void emit_scaling(writer *out, const stage_code *code, fft_io io, const char *condition) {
    const gen_layout *layout = io == FFT_INPUT ? &code->stage->in : &code->stage->out;
    gen_variables lanes = with_lanes(code->worker, layout);
    write_line(out, "// %s",
               io == FFT_INPUT ? "BF16: bring each transform's amax into FP16's range."
                               : "BF16: undo the scaling by the amax.");
    write_open(out, "if (%s)", condition);
    emit_transform_scaling(out, &code->pass->schedule, io, &layout->registers, &lanes,
                           text_of("x%d", code->index + (io == FFT_OUTPUT)).chars);
    write_close(out);
}

// A pass's first and last stages have a second copy for BF16, so that FP16 pays only for a branch.
// A stage that is both may follow C2R pre-processing or precede R2C post-processing, and then meets
// both formats.
static void emit_bf16_copy(writer *out, const stage_code *code, bool is_first, bool is_last) {
    const pass_code *pass = code->pass;
    bool is_only = is_first && is_last;
    const char *from = is_first ? "1" : "0";
    const char *to = is_last ? "1" : "0";
    if (is_only && pass->schedule.spec.role != PASS_SECOND)
        from = "pass->narrows";
    if (is_only &&
        (spec_has_real_step(&pass->schedule.spec) || spec_pairs_columns(&pass->schedule.spec)))
        to = "pass->widens";
    bool swaps = is_first && matrices_swap_in_step(&pass->matrices);

    write_open(out, "if (pass->%s)", is_only ? "bf16" : is_first ? "narrows" : "widens");
    if (swaps)
        emit_matrix_load(out, pass->prefix, &pass->matrices, 0, "1");
    if (is_first)
        emit_scaling(out, code, FFT_INPUT, from);
    emit_groups(out, code, from, to);
    if (is_last)
        emit_scaling(out, code, FFT_OUTPUT, to);
    if (swaps)
        emit_matrix_load(out, pass->prefix, &pass->matrices, 0, "0");
    write_else(out);
    emit_groups(out, code, "0", "0");
    write_close(out);
}

static void emit_stage_comment(writer *out, const gen_tile *tile, const gen_stage *stage,
                               int number, const gen_twiddle *early, const gen_twiddle *late) {
    write_line(out, "// Stage %d:", number);
    if (stage->digit.count)
        write_line(out, "//   DFT on tensor cores: %s", dft_formula(tile, &stage->digit).chars);
    if (early->term_count)
        write_line(out, "//   twiddle: %s", twiddle_formula(tile, early).chars);
    if (stage->tail.count)
        write_line(out, "//   DFT in FP32: %s", dft_formula(tile, &stage->tail).chars);
    if (late->term_count)
        write_line(out, "//   twiddle: %s", twiddle_formula(tile, late).chars);
    write_line(out, "//   times scale[%d], and rounded", number);
}

void emit_stage(writer *out, const pass_code *pass, int step, int index,
                const gen_variables *worker) {
    const gen_schedule *schedule = &pass->schedule;
    const gen_tile *tile = &schedule->tile;
    const gen_phase *phase = &schedule->steps[step].phase;
    const gen_stage *stage = &phase->stages[index];
    int rounding = index;
    for (int i = 0; i < step; i++)
        rounding += schedule->steps[i].phase.stage_count;
    stage_code code = {.pass = pass,
                       .stage = stage,
                       .index = index,
                       .worker = worker,
                       .scale = text_of("pass->scale[%d]", rounding)};
    gen_variables lanes = with_lanes(worker, &stage->out);
    text name = text_of("twiddles%d", index);
    gen_twiddle early = stage->tail.count ? twiddle_before_tail(tile, phase) : (gen_twiddle){0};
    gen_twiddle late = twiddle_before_rounding(tile, phase, index);
    emit_stage_comment(out, tile, stage, rounding, &early, &late);
    code.before_tail = emit_stage_factors(out, "tail_twiddles", tile, &early, stage, lanes, NULL);
    code.last = emit_stage_factors(out, name.chars, tile, &late, stage, lanes, code.scale.chars);

    write_line(out, "uint32_t x%d[%d];", index + 1, 1 << stage->out.registers.count);
    bool is_last = step + 1 == schedule->step_count && index + 1 == phase->stage_count;
    if ((rounding == 0 || is_last) && !schedule->spec.mapped)
        emit_bf16_copy(out, &code, rounding == 0, is_last);
    else
        emit_groups(out, &code, "0", "0");
}
