#include "codegen/fft/pow2/emit/range.h"

#include "codegen/fft/pow2/emit/function.h"
#include "codegen/fft/pow2/emit/transfer.h"
#include "codegen/fft/pow2/layout/sweep.h"

// Each warp leaves the amax of its part of a transform in a first table. A mapped relay's second
// pass has the first's factors there instead.
static int table_words(const gen_schedule *schedule) {
    if (schedule->spec.mapped && schedule->spec.role == PASS_SECOND)
        return 1 << schedule->spec.first_tiles_bits;
    return 1 << (exponent_bits(schedule).count + sweep_for(schedule, FFT_INPUT).parts.count);
}

// Reading other blocks' memory is slow, so a block with a long table first combines its parts.
static bool combines_before_gathering(const gen_schedule *schedule) {
    return schedule->spec.cluster_bits && table_words(schedule) > 32 &&
           sweep_for(schedule, FFT_INPUT).parts.count;
}

static int combined_offset(const gen_schedule *schedule) {
    return schedule->table_offset + 4 * table_words(schedule);
}

int range_factors_offset(const gen_schedule *schedule) {
    return combined_offset(schedule) +
           (combines_before_gathering(schedule) ? 4 << exponent_bits(schedule).count : 0);
}

int range_table_bytes(const gen_schedule *schedule) {
    int end = range_factors_offset(schedule) + (4 << exponent_bits(schedule).count);
    return (end - schedule->table_offset + 15) / 16 * 16;
}

// Of the thread's transform number `own`.
static text transform_of(const gen_schedule *schedule, const gen_sweep *walk) {
    gen_variables from = {
        3, {{"thread", walk->threads}, {"group", walk->groups}, {"own", walk->vector_batch}}};
    bit_list own = exponent_bits(schedule);
    bit_map transforms = map_to_index(&own);
    return text_or_zero(map_expression(&transforms, &from));
}

// Which of the thread's transforms the word `j` of a vector belongs to.
static text owner_of_word(const gen_sweep *walk) {
    bit_map owners = map_to_index(&walk->vector_batch);
    return text_or_zero(map_expression(&owners, &(gen_variables){1, {{"j", walk->vector}}}));
}

static text slot_of(const gen_sweep *walk) {
    gen_variables from = {1, {{"i", walk->unrolled}}};
    return text_of("pow2_slot(slot, %s)",
                   text_or_zero(map_expression(&walk->place->offsets, &from)).chars);
}

// Runs `statement` on each of a group's words, words[i][j].
static void emit_for_words(writer *out, const gen_sweep *walk, text statement) {
    gen_variables from = {
        3, {{"thread", walk->threads}, {"group", walk->groups}, {"round", walk->rounds}}};
    int count = 1 << walk->unrolled.count;
    write_loop(out, "TC_ROLLED", "round", 1 << walk->rounds.count);
    write_line(out, "uint32_t slot = %s;", map_expression(&walk->place->offsets, &from).chars);
    write_line(out, "uint32_t words[%d][4];", count);
    write_loop(out, "TC_UNROLL", "i", count);
    write_line(out, "tc_shared_load(words[i], %s, 4);", slot_of(walk).chars);
    write_close(out);
    write_loop(out, "TC_UNROLL", "i", count);
    write_loop(out, "TC_UNROLL", "j", 4);
    write_line(out, "%s;", statement.chars);
    write_close(out);
    write_close(out);
    write_close(out);
}

void emit_amax_of_group(writer *out, const gen_schedule *schedule) {
    gen_sweep walk = sweep_for(schedule, FFT_INPUT);
    bit_list own = exponent_bits(schedule);
    uint32_t sharing_lanes = 0;
    for (int i = 0; i < LANE_BITS; i++)
        sharing_lanes |= (uint32_t)(list_find(&own, walk.threads.at[i]) < 0) << i;
    bit_map parts = map_to_index(&walk.parts);
    text part = map_expression(&parts, &(gen_variables){1, {{"thread", walk.threads}}});
    write_loop(out, "TC_UNROLL", "own", 1 << walk.vector_batch.count);
    write_line(out, "uint32_t word = pow2_amax_of_lanes(amax[own], %u);", sharing_lanes);
    write_line(out, "if (!(thread & %u))", sharing_lanes);
    write_line(out, "    tc_shared_store(%d + 4 * (%s * %d + %s), &word, 1);",
               schedule->table_offset, transform_of(schedule, &walk).chars, 1 << walk.parts.count,
               text_or_zero(part).chars);
    write_close(out);
}

static void emit_scan(writer *out, const gen_schedule *schedule, const gen_sweep *walk) {
    text amax = text_of("amax[%s]", owner_of_word(walk).chars);
    write_line(out, "// The amax of each warp's part of each transform.");
    write_loop(out, "TC_ROLLED", "group", 1 << walk->groups.count);
    write_line(out, "uint32_t amax[%d] = {0};", 1 << walk->vector_batch.count);
    emit_for_words(out, walk,
                   text_of("%s = tc_absmax_bf16x2(%s, words[i][j])", amax.chars, amax.chars));
    emit_amax_of_group(out, schedule);
    write_close(out);
}

// Opens a loop that finds each transform's `combined` amax among 2^part_bits neighbouring words of
// the `table`, in so many `blocks`. Whole warps take part, a lane a word.
static void open_combining(writer *out, const gen_schedule *schedule, int table, int part_bits,
                           int blocks) {
    int words = 1 << (exponent_bits(schedule).count + part_bits);
    write_line(out, "TC_ROLLED");
    write_open(out, "for (uint32_t word = thread; word < %d; word += %d)", larger(words, 32),
               32 << schedule->spec.warp_bits);
    write_line(out, "uint32_t at = %d + word %% %d * 4;", table, words);
    write_line(out, "uint32_t combined = 0;");
    if (blocks > 1) {
        write_loop(out, "TC_UNROLL", "rank", blocks);
        write_line(out, "combined = tc_absmax_bf16x2(combined, tc_cluster_load(rank, at));");
        write_close(out);
    } else {
        write_line(out, "tc_shared_load(&combined, at, 1);");
    }
    write_line(out, "combined = pow2_amax_of_lanes(combined, %d);", (1 << part_bits) - 1);
    write_line(out, "if (word >= %d || word %% %d)", words, 1 << part_bits);
    write_line(out, "    continue;");
}

void emit_factors_table(writer *out, const gen_schedule *schedule) {
    int part_bits = sweep_for(schedule, FFT_INPUT).parts.count;
    int table = schedule->table_offset;
    if (combines_before_gathering(schedule)) {
        write_line(
            out,
            "// Combine the block's own parts first, since other blocks' memory is slow to read.");
        write_line(out, "tc_block_sync();");
        open_combining(out, schedule, table, part_bits, 1);
        table = combined_offset(schedule);
        write_line(out, "tc_shared_store(%d + (word >> %d) * 4, &combined, 1);", table, part_bits);
        write_close(out);
        part_bits = 0;
    }
    write_line(out,
               "// Combine the parts of the whole %s, and keep each transform's scale factors.",
               schedule->spec.cluster_bits ? "cluster" : "block");
    if (schedule->spec.cluster_bits) {
        write_line(out, "tc_cluster_arrive_local();");
        write_line(out, "tc_cluster_wait();");
    } else {
        write_line(out, "tc_block_sync();");
    }
    open_combining(out, schedule, table, part_bits, 1 << schedule->spec.cluster_bits);
    write_line(out, "uint32_t factors = pow2_factors_for(combined);");
    write_line(out, "tc_shared_store(%d + (word >> %d) * 4, &factors, 1);",
               range_factors_offset(schedule), part_bits);
    write_close(out);
    write_line(out, "tc_block_sync();");
}

void emit_range_functions(writer *out, const char *prefix, const gen_schedule *schedule) {
    gen_sweep walk = sweep_for(schedule, FFT_INPUT);
    write_line(out, "// BF16: finds each transform's amax, and the power of two that brings it "
                    "into [2^14, 2^15).");
    open_function(out, prefix, "find_amax(const pow2_arguments *pass)");
    emit_scan(out, schedule, &walk);
    emit_factors_table(out, schedule);
    if (spec_pairs_columns(&schedule->spec)) {
        write_line(out, "if (pass->path[FFT_INPUT] == POW2_BY_COLUMN_PAIRS)");
        write_line(out, "    pow2_share_factors(%d, %d, %d);", range_factors_offset(schedule),
                   1 << (schedule->spec.shape.bits[POW2_BATCH] - 1),
                   32 << schedule->spec.warp_bits);
    } else {
        write_line(out, "(void)pass;");
    }
    close_function(out);
}

bool range_amax_by_warps(const gen_schedule *schedule) {
    return sweep_for(schedule, FFT_INPUT).parts.count == schedule->spec.warp_bits;
}

void emit_amax_of_registers(writer *out, const gen_schedule *schedule) {
    write_loop(out, "TC_UNROLL", "transform", 1 << schedule->spec.shape.bits[POW2_BATCH]);
    write_line(out, "uint32_t word = pow2_amax_of_lanes(amax[transform], 31);");
    write_line(out, "if (thread %% 32 == 0)");
    write_line(out, "    tc_shared_store(%d + 4 * (transform * %d + thread / 32), &word, 1);",
               schedule->table_offset, 1 << schedule->spec.warp_bits);
    write_close(out);
    emit_factors_table(out, schedule);
}

void emit_transform_scaling(writer *out, const gen_schedule *schedule, fft_io io,
                            const bit_list *registers, const gen_variables *by_thread,
                            const char *words) {
    bit_set batch = schedule->tile.dimension[POW2_BATCH];
    gen_variables point = *by_thread;
    gen_variables by_register = {
        2, {{"own", list_filter(registers, batch)}, {"i", list_filter(registers, ~batch)}}};
    point.at[point.count++] = by_register.at[0];
    text transform = text_or_zero(index_along(schedule, io, POW2_BATCH, &point));
    bit_map indices = map_to_index(registers);
    text word = text_of("%s[%s]", words, map_expression(&indices, &by_register).chars);

    write_loop(out, "TC_UNROLL", "own", 1 << by_register.at[0].bits.count);
    write_line(out, "uint32_t factors = pow2_factors(%d, %s);", range_factors_offset(schedule),
               transform.chars);
    write_loop(out, "TC_UNROLL", "i", 1 << by_register.at[1].bits.count);
    write_line(out, "%s = pow2_scale_%s(%s, factors);", word.chars,
               io == FFT_INPUT ? "input" : "result", word.chars);
    write_close(out);
    write_close(out);
}
