#include "codegen/fft/pow2/emit/real.h"

#include "codegen/fft/pow2/emit/function.h"
#include "codegen/fft/pow2/emit/pairs.h"
#include "codegen/fft/pow2/emit/range.h"

enum { LEAST_PACKED_BITS = 4 };

static folding folding_for(const gen_schedule *schedule, fft_end end) {
    const fft_pass_shape *shape = &schedule->spec.shape;
    int k_bits = shape->bits[shape->bits[FFT_INNER] ? FFT_INNER : FFT_OUTER];
    int row_bits = fft_transformed_bits(shape) - k_bits;
    return (folding){.schedule = schedule,
                     .end = end,
                     .offsets = &placement_at(schedule, end)->offsets,
                     .slot_of = end == FFT_INPUT ? "input_slot" : "output_slot",
                     .k_bits = k_bits,
                     .row_bits = row_bits,
                     .tile_bits = fft_tile_bits(shape),
                     .thread_bits = LANE_BITS + schedule->spec.warp_bits,
                     .k_mask = (1U << k_bits) - 1,
                     .row_mask = ((1U << row_bits) - 1) << k_bits};
}

static int trips_over_rows(const folding *fold) {
    return 1 << larger(fold->tile_bits - fold->k_bits - fold->thread_bits, 0);
}

// Whether a packed BF16 tile fits in registers, where it is then surveyed.
static bool surveys_pairs(const folding *fold) {
    return fold->end == FFT_INPUT && fold->tile_bits == fold->thread_bits + PAIR_BITS + 1 &&
           fold->k_bits >= LEAST_PACKED_BITS && trips_over_rows(fold) == 1 &&
           range_surveys_by_warps(fold->schedule);
}

// Short rows reach memory better through shared memory, and so do the results of a 2D tile.
text packed_condition(const gen_schedule *schedule, fft_end end) {
    if (!spec_folds(&schedule->spec))
        return text_of("0");
    folding fold = folding_for(schedule, end);
    int sides = 1 << schedule->spec.shape.bits[FFT_SIDE];
    if (end == FFT_OUTPUT && !fold.row_bits && fold.k_bits > LANE_BITS)
        return text_of("pass->packed[FFT_OUTPUT] && tile->sides == %d", sides);
    if (end == FFT_INPUT && fold.k_bits >= LEAST_PACKED_BITS)
        return text_of("pass->packed[FFT_INPUT] && tile->sides == %d%s", sides,
                       surveys_pairs(&fold) ? "" : " && !pass->bf16");
    return text_of("0");
}

static void emit_slot_function(writer *out, const folding *fold) {
    const gen_schedule *schedule = fold->schedule;
    gen_variables from = {1, {{"index", schedule->tile.memory[fold->end]}}};
    write_open(out, "TC_DEVICE uint32_t %s(uint32_t index)", fold->slot_of);
    write_line(out, "return %s;", map_expression(fold->offsets, &from).chars);
    write_close(out);
    write_blank(out);
}

// A loop over the rows, with `index` at k = 0 and `other` at its mirror.
static void open_rows(writer *out, const folding *fold) {
    int side_shift = fold->k_bits + fold->row_bits;
    write_loop(out, "TC_ROLLED", "trip", trips_over_rows(fold));
    write_line(out, "uint32_t index = (trip << %d | thread) << %d;", fold->thread_bits,
               fold->k_bits);
    write_line(out, "bool exists = index >> %d < tile->sides;", side_shift);
    write_line(out, "uint32_t other = %s;", mirror_of(fold, "index").chars);
    write_line(out,
               "fft_tile_row row = {index >> %d, (index & 0x%x) >> %d, (other & 0x%x) >> %d, "
               "{%s(index), %s(other)}, %s(%u)};",
               side_shift, fold->row_mask, fold->k_bits, fold->row_mask, fold->k_bits,
               fold->slot_of, fold->slot_of, fold->slot_of, (fold->k_mask + 1) / 2);
}

static void open_folding(writer *out, const folding *fold, const char *signature) {
    open_function(out, "", signature);
    if (fold->k_bits > 1 || fold->end == FFT_OUTPUT)
        write_line(out, "bool packed = %s;", packed_condition(fold->schedule, fold->end).chars);
}

// The rows' ends count as they are once folded, and are kept for later.
static void emit_survey_of_pairs(writer *out, const folding *fold) {
    int side_bits = fold->schedule->spec.shape.bits[FFT_SIDE];
    open_function(out, "",
                  "survey_pairs(const fft_pass *pass, const fft_tile *tile, const uint32_t *own, "
                  "const uint32_t *mirror, fft_complex ends[2])");
    open_rows(out, fold);
    write_line(out, "if (exists)");
    write_line(out, "    fft_fold_row_ends(pass, tile, &row, ends);");
    write_close(out);
    write_line(out, "uint32_t largest[%d];", 1 << side_bits);
    write_line(out, "fft_largest_of_pairs(largest, %d, own, mirror, %d, ends, thread >> %d);",
               1 << side_bits, (1 << PAIR_BITS) >> side_bits, fold->row_bits);
    emit_survey_of_registers(out, fold->schedule);
    close_function(out);
}

// A survey needs the pairs only as they are. It folds the rows' ends while the tile is still on its
// way, and a thread with only one row keeps them for the second round.
static void emit_fold(writer *out, const folding *fold) {
    open_folding(out, fold,
                 "fold(const fft_pass *pass, const fft_tile *tile, const fft_folding_round "
                 "*folding, fft_complex ends[2])");
    if (fold->k_bits > 1) {
        write_open(out, "if (!folding->is_survey)");
        emit_pairs(out, fold, surveys_pairs(fold));
        write_close(out);
    }
    open_rows(out, fold);
    write_line(out, "if (exists%s)",
               trips_over_rows(fold) > 1 ? "" : " && (folding->is_survey || !pass->bf16)");
    write_line(out, "    fft_fold_row_ends(pass, tile, &row, ends);");
    write_open(out, "if (folding->is_survey && trip == 0)");
    write_line(out, "tc_fetch_wait();");
    write_line(out, "tc_block_sync();");
    write_close(out);
    write_line(out, "if (exists)");
    write_line(out, "    fft_keep_row_ends(pass, folding, &row, ends);");
    write_close(out);
    close_function(out);
}

static void emit_unfold(writer *out, const folding *fold) {
    open_folding(out, fold, "unfold(const fft_pass *pass, const fft_tile *tile)");
    if (fold->k_bits > 1)
        emit_pairs(out, fold, false);
    open_rows(out, fold);
    write_line(out, "if (!exists)");
    write_line(out, "    break;");
    write_line(out, "uint32_t factors = pass->bf16 ? fft_factors(%d, row.side) : 0;",
               range_factors_offset(fold->schedule));
    write_open(out, "if (packed)");
    write_line(out, "uint32_t word = fft_unfold_middle(pass, factors, row.slots[1] ^ row.middle);");
    write_line(out, "tc_global_store(tile->out + ((index >> %d) * %d + %d), &word, 1);",
               fold->k_bits, packed_pitch(fold), 1 << fold->k_bits);
    write_else_if(out, "index <= other");
    write_line(out, "fft_unfold_rows(pass, tile, factors, &row);");
    write_close(out);
    write_close(out);
    close_function(out);
}

void emit_real_functions(writer *out, const gen_schedule *schedule) {
    folding in = folding_for(schedule, FFT_INPUT);
    folding result = folding_for(schedule, FFT_OUTPUT);
    emit_slot_function(out, &in);
    emit_slot_function(out, &result);
    if (surveys_pairs(&in))
        emit_survey_of_pairs(out, &in);
    emit_fold(out, &in);
    emit_unfold(out, &result);
}
