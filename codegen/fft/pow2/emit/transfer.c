#include "codegen/fft/pow2/emit/transfer.h"

#include "codegen/fft/pow2/emit/function.h"

enum { UNROLLED_WORD_BITS = 4, POINT_BITS = 2 };

static const char *const io_names[] = {"FFT_INPUT", "FFT_OUTPUT"};
static const char *const dimension_names[] = {"POW2_INNER", "POW2_OUTER", "POW2_BATCH"};

static bool has_batch(const gen_schedule *schedule) {
    return schedule->tile.dimension[POW2_BATCH] != 0;
}

text index_along(const gen_schedule *schedule, fft_io io, pow2_dimension dimension,
                 const gen_variables *from) {
    bit_map index = map_to_index(&schedule->tile.index[io][dimension]);
    return map_expression(&index, from);
}

// The fastest dimension is known to be dense.
static text global_offset(const gen_schedule *schedule, fft_io io, const gen_variables *from) {
    text offset = {{0}};
    for (pow2_dimension dimension = POW2_INNER; dimension < POW2_DIMENSIONS; dimension++) {
        text index = index_along(schedule, io, dimension, from);
        if (!index.chars[0])
            continue;
        if (set_has(schedule->tile.dimension[dimension], schedule->tile.memory[io].at[0]))
            index = text_of("%s * 2", index.chars);
        else
            index = text_of("%s * pass->stride[%s][%s]", index.chars, io_names[io],
                            dimension_names[dimension]);
        text_join(&offset, " + ", index.chars);
    }
    return text_or_zero(offset);
}

static text in_whole_vectors(const gen_schedule *schedule, fft_io io, text condition) {
    bit_list vector = list_slice(&schedule->tile.memory[io], 0, POW2_VECTOR_BITS);
    int transforms = 1 << set_size(list_set(&vector) & schedule->tile.dimension[POW2_BATCH]);
    if (transforms > 1)
        text_join(&condition, " && ", text_of("tile->transforms %% %d == 0", transforms).chars);
    return condition;
}

text direct_condition(const gen_schedule *schedule) {
    return in_whole_vectors(schedule, FFT_OUTPUT, text_of("pass->direct"));
}

void emit_rank(writer *out, const bit_list *ranks, gen_variables *variables) {
    if (!ranks->count)
        return;
    write_line(out, "uint32_t rank = tc_block() %% %d;", 1 << ranks->count);
    variables->at[variables->count++] = (gen_variable){"rank", *ranks};
}

void emit_global_base(writer *out, const gen_schedule *schedule, fft_io io,
                      const gen_variables *by_thread) {
    write_line(out, "int64_t first = %s;", global_offset(schedule, io, by_thread).chars);
    if (has_batch(schedule))
        write_line(out, "int transforms = (int)(tile->transforms - %s);",
                   text_or_zero(index_along(schedule, io, POW2_BATCH, by_thread)).chars);
}

// Writes `call`, in which `at` is the global address, for the transforms that exist.
static void emit_guarded(writer *out, const gen_schedule *schedule, fft_io io,
                         const gen_variables *by_register, const char *call) {
    if (has_batch(schedule))
        write_open(out, "if ((int)%s < transforms)",
                   text_or_zero(index_along(schedule, io, POW2_BATCH, by_register)).chars);
    write_line(out, "%s *at = tile->%s + first + (%s);",
               io == FFT_INPUT ? "const uint16_t" : "uint16_t", io == FFT_INPUT ? "in" : "out",
               global_offset(schedule, io, by_register).chars);
    write_line(out, "%s;", call);
    if (has_batch(schedule))
        write_close(out);
}

void emit_global_store(writer *out, const gen_schedule *schedule, const gen_variables *by_register,
                       const char *words, int width_bits) {
    // What a relay has finished should leave L2 before what it has not.
    bool is_final = schedule->spec.role == PASS_SECOND;
    text call = text_of("tc_global_store%s(at, %s, %d)", is_final ? "_streaming" : "", words,
                        1 << width_bits);
    emit_guarded(out, schedule, FFT_OUTPUT, by_register, call.chars);
}

// A walk over a block's share of the tile: a rolled loop of rounds around an unrolled one.
typedef struct {
    gen_variables by_thread, by_register;
    text slot;
    int count; // of the unrolled loop
} transfer_walk;

static transfer_walk open_rounds(writer *out, const gen_schedule *schedule, fft_io io,
                                 int width_bits, int unrolled_bits) {
    const gen_placement *place = placement_at(schedule, io);
    gen_layout layout = transfer_layout(schedule, io, width_bits);
    if (!width_bits) {
        // A warp's words lie together, so that constants can address them.
        bit_list order = list_joined(layout.lanes, layout.registers);
        int warp_bits = schedule->spec.warp_bits;
        unrolled_bits = smaller(unrolled_bits, layout.registers.count);
        layout.lanes = list_joined(list_slice(&order, 0, LANE_BITS),
                                   list_slice(&order, LANE_BITS + unrolled_bits, warp_bits));
        layout.registers = list_filter(&order, ~list_set(&layout.lanes));
    }
    bit_list unrolled = list_slice(&layout.registers, width_bits, unrolled_bits);
    bit_list rounds = list_slice(&layout.registers, width_bits + unrolled_bits, MAX_BITS);
    transfer_walk walk = {.by_thread = {2, {{"thread", layout.lanes}, {"round", rounds}}},
                          .by_register = {1, {{"i", unrolled}}},
                          .count = 1 << unrolled.count};
    write_loop(out, "TC_ROLLED", "round", 1 << rounds.count);
    write_line(out, "uint32_t slot = buffer + %s;",
               map_expression(&place->offsets, &walk.by_thread).chars);
    emit_rank(out, &place->ranks, &walk.by_thread);
    walk.slot = text_of("pow2_slot(slot, %s)",
                        text_or_zero(map_expression(&place->offsets, &walk.by_register)).chars);
    return walk;
}

static void emit_dense_path(writer *out, const gen_schedule *schedule, fft_io io, int width_bits) {
    transfer_walk walk =
        open_rounds(out, schedule, io, width_bits, width_bits ? MAX_BITS : UNROLLED_WORD_BITS);
    int width = 1 << width_bits;
    emit_global_base(out, schedule, io, &walk.by_thread);
    write_loop(out, "TC_UNROLL", "i", walk.count);
    if (io == FFT_OUTPUT) {
        write_line(out, "uint32_t words[%d];", width);
        write_line(out, "tc_shared_load(words, %s, %d);", walk.slot.chars, width);
        emit_global_store(out, schedule, &walk.by_register, "words", width_bits);
    } else {
        text call = text_of("tc_cp_async(%s, at, %d)", walk.slot.chars, width);
        emit_guarded(out, schedule, io, &walk.by_register, call.chars);
    }
    write_close(out);
    write_close(out);
}

static void emit_general_path(writer *out, const gen_schedule *schedule, fft_io io) {
    transfer_walk walk = open_rounds(out, schedule, io, 0, POINT_BITS);
    gen_variables all = walk.by_thread;
    all.at[all.count++] = walk.by_register.at[0];
    write_line(out, "pow2_point points[POW2_POINTS_AT_ONCE];");
    write_loop(out, "TC_UNROLL", "i", walk.count);
    const char *const fields[] = {"inner", "outer", "transform"};
    for (pow2_dimension dimension = POW2_INNER; dimension < POW2_DIMENSIONS; dimension++)
        write_line(out, "points[i].%s = %s;", fields[dimension],
                   text_or_zero(index_along(schedule, io, dimension, &all)).chars);
    write_line(out, "points[i].slot = %s;", walk.slot.chars);
    write_close(out);
    write_line(out, "pow2_%s_points(pass, tile, points);", io == FFT_INPUT ? "load" : "store");
    write_close(out);
}

static void emit_transfer(writer *out, const char *prefix, const gen_schedule *schedule,
                          fft_io io) {
    open_function(out, text_of("%s%s", prefix, io == FFT_INPUT ? "load" : "store").chars,
                  "(const pow2_arguments *pass, const pow2_tile *tile, uint32_t buffer)");
    if (schedule->spec.mapped) {
        write_line(out, "// The workspace is aligned for vectors.");
        emit_dense_path(out, schedule, io, POW2_VECTOR_BITS);
        close_function(out);
        return;
    }
    text vectors = text_of("pass->path[%s] == POW2_BY_VECTORS", io_names[io]);
    write_open(out, "if (%s)", in_whole_vectors(schedule, io, vectors).chars);
    write_line(out, "// 16 bytes at a time.");
    emit_dense_path(out, schedule, io, POW2_VECTOR_BITS);
    write_else_if(out, text_of("pass->path[%s] <= POW2_BY_WORDS", io_names[io]).chars);
    write_line(out, "// A point at a time, along a dense fastest dimension.");
    emit_dense_path(out, schedule, io, 0);
    write_else_if(out, text_of("pass->path[%s] <= POW2_BY_HALVES", io_names[io]).chars);
    write_line(out, "// Any strides.");
    emit_general_path(out, schedule, io);
    if (io == FFT_INPUT && spec_pairs_columns(&schedule->spec)) {
        write_else_if(out, "pass->path[FFT_INPUT] == POW2_BY_COLUMN_PAIRS");
        write_line(out, "%sload_column_pairs(pass, tile);", prefix);
    }
    if (io == FFT_INPUT && spec_preprocesses(&schedule->spec)) {
        write_else(out);
        write_line(out, "%sprefetch(pass, tile);", prefix);
    }
    if (io == FFT_OUTPUT && spec_pairs_columns(&schedule->spec)) {
        write_else(out);
        write_line(out, "%sstore_postprocessed(pass, tile, buffer);", prefix);
    }
    write_close(out);
    close_function(out);
}

void emit_load(writer *out, const char *prefix, const gen_schedule *schedule) {
    write_line(out, "// Starts to copy the block's share of the tile to swizzled shared memory.");
    emit_transfer(out, prefix, schedule, FFT_INPUT);
}

void emit_store(writer *out, const char *prefix, const gen_schedule *schedule) {
    write_line(out, "// Stores the block's share of the tile from shared memory. The addresses "
                    "undo the digit reversal.");
    emit_transfer(out, prefix, schedule, FFT_OUTPUT);
}
