#include "codegen/fft/pow2/emit/real.h"

#include "codegen/fft/pow2/emit/function.h"
#include "codegen/fft/pow2/emit/pairs.h"
#include "codegen/fft/pow2/emit/range.h"

enum { LEAST_PACKED_BITS = 4 };

static real_step real_step_for(const gen_schedule *schedule, fft_io io) {
    const pow2_shape *shape = &schedule->spec.shape;
    int k_bits = shape->bits[shape->bits[POW2_INNER] ? POW2_INNER : POW2_OUTER];
    int row_bits = pow2_transformed_bits(shape) - k_bits;
    return (real_step){.schedule = schedule,
                       .io = io,
                       .offsets = &placement_at(schedule, io)->offsets,
                       .slot_of = io == FFT_INPUT ? "input_slot" : "output_slot",
                       .k_bits = k_bits,
                       .row_bits = row_bits,
                       .tile_bits = pow2_tile_bits(shape),
                       .thread_bits = LANE_BITS + schedule->spec.warp_bits,
                       .k_mask = (1U << k_bits) - 1,
                       .row_mask = ((1U << row_bits) - 1) << k_bits};
}

static int trips_over_rows(const real_step *preprocess) {
    return 1 << larger(preprocess->tile_bits - preprocess->k_bits - preprocess->thread_bits, 0);
}

// Whether a packed BF16 tile fits in registers, where it is then surveyed.
static bool finds_amax_of_pairs(const real_step *preprocess) {
    return preprocess->io == FFT_INPUT &&
           preprocess->tile_bits == preprocess->thread_bits + PAIR_BITS + 1 &&
           preprocess->k_bits >= LEAST_PACKED_BITS && trips_over_rows(preprocess) == 1 &&
           range_amax_by_warps(preprocess->schedule);
}

// Short rows reach memory better through shared memory, and so do the results of a 2D tile.
text packed_condition(const gen_schedule *schedule, fft_io io) {
    if (!spec_has_real_step(&schedule->spec))
        return text_of("0");
    real_step preprocess = real_step_for(schedule, io);
    int transforms = 1 << schedule->spec.shape.bits[POW2_BATCH];
    if (io == FFT_OUTPUT && !preprocess.row_bits && preprocess.k_bits > LANE_BITS)
        return text_of("pass->packed[FFT_OUTPUT] && tile->transforms == %d", transforms);
    if (io == FFT_INPUT && preprocess.k_bits >= LEAST_PACKED_BITS)
        return text_of("pass->packed[FFT_INPUT] && tile->transforms == %d%s", transforms,
                       finds_amax_of_pairs(&preprocess) ? "" : " && !pass->bf16");
    return text_of("0");
}

static void emit_slot_function(writer *out, const real_step *preprocess) {
    const gen_schedule *schedule = preprocess->schedule;
    gen_variables from = {1, {{"index", schedule->tile.memory[preprocess->io]}}};
    write_open(out, "TC_DEVICE uint32_t %s(uint32_t index)", preprocess->slot_of);
    write_line(out, "return %s;", map_expression(preprocess->offsets, &from).chars);
    write_close(out);
    write_blank(out);
}

// A loop over the rows, with `index` at k = 0 and `other` at its mirror.
static void open_rows(writer *out, const real_step *preprocess) {
    int transform_shift = preprocess->k_bits + preprocess->row_bits;
    write_loop(out, "TC_ROLLED", "trip", trips_over_rows(preprocess));
    write_line(out, "uint32_t index = (trip << %d | thread) << %d;", preprocess->thread_bits,
               preprocess->k_bits);
    write_line(out, "bool exists = index >> %d < tile->transforms;", transform_shift);
    write_line(out, "uint32_t other = %s;", mirror_of(preprocess, "index").chars);
    write_line(out,
               "pow2_tile_row row = {index >> %d, (index & 0x%x) >> %d, (other & 0x%x) >> %d, "
               "{%s(index), %s(other)}, %s(%u)};",
               transform_shift, preprocess->row_mask, preprocess->k_bits, preprocess->row_mask,
               preprocess->k_bits, preprocess->slot_of, preprocess->slot_of, preprocess->slot_of,
               (preprocess->k_mask + 1) / 2);
}

static void open_real_step(writer *out, const real_step *preprocess, const char *signature) {
    open_function(out, "", signature);
    if (preprocess->k_bits > 1 || preprocess->io == FFT_OUTPUT)
        write_line(out, "bool packed = %s;",
                   packed_condition(preprocess->schedule, preprocess->io).chars);
}

// The rows' ends count as they are once folded, and are kept for later.
static void emit_amax_of_pairs(writer *out, const real_step *preprocess) {
    int batch_bits = preprocess->schedule->spec.shape.bits[POW2_BATCH];
    open_function(
        out, "",
        "amax_of_pairs(const pow2_arguments *pass, const pow2_tile *tile, const uint32_t *own, "
        "const uint32_t *mirror, fft_complex access[2])");
    open_rows(out, preprocess);
    write_line(out, "if (exists)");
    write_line(out, "    pow2_preprocess_row_ends(pass, tile, &row, access);");
    write_close(out);
    write_line(out, "uint32_t largest[%d];", 1 << batch_bits);
    write_line(out, "pow2_largest_of_pairs(largest, %d, own, mirror, %d, access, thread >> %d);",
               1 << batch_bits, (1 << PAIR_BITS) >> batch_bits, preprocess->row_bits);
    emit_amax_of_registers(out, preprocess->schedule);
    close_function(out);
}

// A survey needs the pairs only as they are. It folds the rows' ends while the tile is still on its
// way, and a thread with only one row keeps them for the second round.
static void emit_preprocess(writer *out, const real_step *preprocess) {
    open_real_step(
        out, preprocess,
        "preprocess(const pow2_arguments *pass, const pow2_tile *tile, const pow2_preprocess_round "
        "*real_step, fft_complex access[2])");
    if (preprocess->k_bits > 1) {
        write_open(out, "if (!real_step->finds_amax)");
        emit_pairs(out, preprocess, finds_amax_of_pairs(preprocess));
        write_close(out);
    }
    open_rows(out, preprocess);
    write_line(out, "if (exists%s)",
               trips_over_rows(preprocess) > 1 ? "" : " && (real_step->finds_amax || !pass->bf16)");
    write_line(out, "    pow2_preprocess_row_ends(pass, tile, &row, access);");
    write_open(out, "if (real_step->finds_amax && trip == 0)");
    write_line(out, "tc_cp_async_wait();");
    write_line(out, "tc_block_sync();");
    write_close(out);
    write_line(out, "if (exists)");
    write_line(out, "    pow2_keep_row_ends(pass, real_step, &row, access);");
    write_close(out);
    close_function(out);
}

static void emit_postprocess(writer *out, const real_step *preprocess) {
    open_real_step(out, preprocess,
                   "postprocess(const pow2_arguments *pass, const pow2_tile *tile)");
    if (preprocess->k_bits > 1)
        emit_pairs(out, preprocess, false);
    open_rows(out, preprocess);
    write_line(out, "if (!exists)");
    write_line(out, "    break;");
    write_line(out, "uint32_t factors = pass->bf16 ? pow2_factors(%d, row.transform) : 0;",
               range_factors_offset(preprocess->schedule));
    write_open(out, "if (packed)");
    write_line(
        out, "uint32_t word = pow2_postprocess_middle(pass, factors, row.slots[1] ^ row.middle);");
    write_line(out, "tc_global_store(tile->out + ((index >> %d) * %d + %d), &word, 1);",
               preprocess->k_bits, packed_pitch(preprocess), 1 << preprocess->k_bits);
    write_else_if(out, "index <= other");
    write_line(out, "pow2_postprocess_rows(pass, tile, factors, &row);");
    write_close(out);
    write_close(out);
    close_function(out);
}

void emit_real_functions(writer *out, const gen_schedule *schedule) {
    real_step in = real_step_for(schedule, FFT_INPUT);
    real_step result = real_step_for(schedule, FFT_OUTPUT);
    emit_slot_function(out, &in);
    emit_slot_function(out, &result);
    if (finds_amax_of_pairs(&in))
        emit_amax_of_pairs(out, &in);
    emit_preprocess(out, &in);
    emit_postprocess(out, &result);
}
