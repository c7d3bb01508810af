#include "codegen/fft/pow2/emit/real.h"

#include "codegen/fft/pow2/emit/function.h"
#include "codegen/fft/pow2/emit/pairs.h"
#include "codegen/fft/pow2/emit/range.h"

enum { LEAST_PACKED_BITS = 4 };

static real_step real_step_for(const gen_schedule *schedule, fft_io io) {
    const pow2_shape *shape = &schedule->spec.shape;
    int k_bits = shape->bits[shape->bits[POW2_INNER] ? POW2_INNER : POW2_OUTER];
    int row_bits = pow2_transformed_bits(shape) - k_bits;
    int y_bits = row_bits - shape->depth_bits;
    return (real_step){.schedule = schedule,
                       .io = io,
                       .offsets = &placement_at(schedule, io)->offsets,
                       .slot_of = io == FFT_INPUT ? "input_slot" : "output_slot",
                       .k_bits = k_bits,
                       .row_bits = row_bits,
                       .tile_bits = pow2_tile_bits(shape),
                       .thread_bits = LANE_BITS + schedule->spec.warp_bits,
                       .k_mask = (1U << k_bits) - 1,
                       .y_mask = ((1U << y_bits) - 1) << k_bits,
                       .z_mask = ((1U << shape->depth_bits) - 1) << (k_bits + y_bits)};
}

static int trips_over_rows(const real_step *real) {
    return 1 << larger(real->tile_bits - real->k_bits - real->thread_bits, 0);
}

// Whether a packed BF16 tile fits in registers, where its amax is then found.
static bool finds_amax_of_pairs(const real_step *real) {
    return real->io == FFT_INPUT && real->tile_bits == real->thread_bits + PAIR_BITS + 1 &&
           real->k_bits >= LEAST_PACKED_BITS && trips_over_rows(real) == 1 &&
           range_amax_by_warps(real->schedule);
}

// Short rows reach memory better through shared memory, and so do the results of a 2D tile.
text packed_condition(const gen_schedule *schedule, fft_io io) {
    if (!spec_has_real_step(&schedule->spec))
        return text_of("0");
    real_step real = real_step_for(schedule, io);
    int transforms = 1 << schedule->spec.shape.bits[POW2_BATCH];
    if (io == FFT_OUTPUT && !real.row_bits && real.k_bits > LANE_BITS)
        return text_of("pass->packed[FFT_OUTPUT] && tile->transforms == %d", transforms);
    if (io == FFT_INPUT && real.k_bits >= LEAST_PACKED_BITS)
        return text_of("pass->packed[FFT_INPUT] && tile->transforms == %d%s", transforms,
                       finds_amax_of_pairs(&real) ? "" : " && !pass->bf16");
    return text_of("0");
}

static void emit_slot_function(writer *out, const real_step *real) {
    const gen_schedule *schedule = real->schedule;
    gen_variables from = {1, {{"index", schedule->tile.memory[real->io]}}};
    write_line(out,
               "// The offset in shared memory of the point [transform][row][k], %s the stages.",
               real->io == FFT_INPUT ? "before" : "after");
    write_open(out, "TC_DEVICE uint32_t %s(uint32_t index)", real->slot_of);
    write_line(out, "return %s;", map_expression(real->offsets, &from).chars);
    write_close(out);
    write_blank(out);
}

// A loop over the rows, with `index` at k = 0 and `other` at its mirror.
static void open_rows(writer *out, const real_step *real) {
    int transform_shift = real->k_bits + real->row_bits;
    uint32_t row_mask = real->y_mask | real->z_mask;
    write_line(out, "// Each row's ends, k = 0 and k = %u.", (real->k_mask + 1) / 2);
    write_loop(out, "TC_ROLLED", "trip", trips_over_rows(real));
    write_line(out, "uint32_t index = (trip << %d | thread) << %d;", real->thread_bits,
               real->k_bits);
    write_line(out, "bool exists = index >> %d < tile->transforms;", transform_shift);
    write_line(out, "uint32_t other = %s;", mirror_of(real, "index").chars);
    write_line(out,
               "pow2_tile_row row = {index >> %d, (index & 0x%x) >> %d, (other & 0x%x) >> %d, "
               "{%s(index), %s(other)}, %s(%u)};",
               transform_shift, row_mask, real->k_bits, row_mask, real->k_bits, real->slot_of,
               real->slot_of, real->slot_of, (real->k_mask + 1) / 2);
}

static void emit_mirror_comment(writer *out, const real_step *real) {
    if (real->row_bits)
        write_line(out, "// The value at M - k is that of the row with the negated frequency.");
}

static void open_real_step(writer *out, const real_step *real, const char *signature) {
    open_function(out, "", signature);
    if (real->k_bits > 1 || real->io == FFT_OUTPUT)
        write_line(out, "bool packed = %s;", packed_condition(real->schedule, real->io).chars);
}

// The rows' ends count as they are once pre-processed, and are kept for later.
static void emit_amax_of_pairs(writer *out, const real_step *real) {
    int batch_bits = real->schedule->spec.shape.bits[POW2_BATCH];
    write_line(out, "// As find_amax, for a packed BF16 tile whose pairs are in registers.");
    open_function(
        out, "",
        "amax_of_pairs(const pow2_arguments *pass, const pow2_tile *tile, const uint32_t *own, "
        "const uint32_t *mirror, fft_complex ends[2])");
    open_rows(out, real);
    write_line(out, "if (exists)");
    write_line(out, "    pow2_preprocess_row_ends(pass, tile, &row, ends);");
    write_close(out);
    write_line(out, "uint32_t amax[%d];", 1 << batch_bits);
    write_line(out, "pow2_amax_of_pairs(amax, %d, own, mirror, %d, ends, thread >> %d);",
               1 << batch_bits, (1 << PAIR_BITS) >> batch_bits, real->row_bits);
    emit_amax_of_registers(out, real->schedule);
    close_function(out);
}

// The amax needs the pairs only as they are. Its round pre-processes the rows' ends while the tile
// is still on its way, and a thread with only one row keeps them for the second round.
static void emit_preprocess(writer *out, const real_step *real) {
    write_line(out,
               "// C2R pre-processing in the tile. With M = %d, X* = conj(X[M - k]) and w = exp(pi "
               "i / M):",
               1 << real->k_bits);
    write_line(out, "// Z[k] = gain ((X[k] + X*) + i w^k (X[k] - X*))");
    emit_mirror_comment(out, real);
    open_real_step(
        out, real,
        "preprocess(const pow2_arguments *pass, const pow2_tile *tile, const pow2_preprocess_round "
        "*preprocessing, fft_complex ends[2])");
    if (real->k_bits > 1) {
        write_open(out, "if (!preprocessing->finds_amax)");
        emit_pairs(out, real, finds_amax_of_pairs(real));
        write_close(out);
    }
    open_rows(out, real);
    write_line(out, "if (exists%s)",
               trips_over_rows(real) > 1 ? "" : " && (preprocessing->finds_amax || !pass->bf16)");
    write_line(out, "    pow2_preprocess_row_ends(pass, tile, &row, ends);");
    write_open(out, "if (preprocessing->finds_amax && trip == 0)");
    write_line(out, "tc_cp_async_wait();");
    write_line(out, "tc_block_sync();");
    write_close(out);
    write_line(out, "if (exists)");
    write_line(out, "    pow2_store_row_ends(pass, preprocessing, &row, ends);");
    write_close(out);
    close_function(out);
}

static void emit_postprocess(writer *out, const real_step *real) {
    write_line(out,
               "// R2C post-processing in the tile. With M = %d, Z* = conj(Z[M - k]) and w = "
               "exp(-pi i / M):",
               1 << real->k_bits);
    write_line(out,
               "// X[k] = (Z[k] + Z*) - i w^k (Z[k] - Z*), with the factor 1/2 among the scales");
    emit_mirror_comment(out, real);
    open_real_step(out, real, "postprocess(const pow2_arguments *pass, const pow2_tile *tile)");
    if (real->k_bits > 1)
        emit_pairs(out, real, false);
    open_rows(out, real);
    write_line(out, "if (!exists)");
    write_line(out, "    break;");
    write_line(out, "uint32_t factors = pass->bf16 ? pow2_factors(%d, row.transform) : 0;",
               range_factors_offset(real->schedule));
    write_open(out, "if (packed)");
    write_line(
        out, "uint32_t word = pow2_postprocess_middle(pass, factors, row.slots[1] ^ row.middle);");
    write_line(out, "tc_global_store(tile->out + ((index >> %d) * %d + %d), &word, 1);",
               real->k_bits, packed_pitch(real), 1 << real->k_bits);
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
