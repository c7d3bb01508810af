#include "codegen/fft/pow2/emit/transfer.h"

#include "codegen/fft/pow2/emit/function.h"

enum { UNROLLED_WORD_BITS = 4, POINT_BITS = 2 };

static const char *const end_names[] = {"FFT_INPUT", "FFT_OUTPUT"};
static const char *const dimension_names[] = {"FFT_INNER", "FFT_OUTER", "FFT_SIDE"};

static bool has_sides(const gen_schedule *schedule) {
    return schedule->tile.dimension[FFT_SIDE] != 0;
}

text index_along(const gen_schedule *schedule, fft_end end, fft_dimension dimension,
                 const gen_variables *from) {
    bit_map index = map_to_index(&schedule->tile.index[end][dimension]);
    return map_expression(&index, from);
}

// The fastest dimension is known to be dense.
static text global_offset(const gen_schedule *schedule, fft_end end, const gen_variables *from) {
    text offset = {{0}};
    for (fft_dimension dimension = FFT_INNER; dimension < FFT_DIMENSIONS; dimension++) {
        text index = index_along(schedule, end, dimension, from);
        if (!index.chars[0])
            continue;
        if (set_has(schedule->tile.dimension[dimension], schedule->tile.memory[end].at[0]))
            index = text_of("%s * 2", index.chars);
        else
            index = text_of("%s * pass->stride[%s][%s]", index.chars, end_names[end],
                            dimension_names[dimension]);
        text_join(&offset, " + ", index.chars);
    }
    return text_or_zero(offset);
}

static text in_whole_vectors(const gen_schedule *schedule, fft_end end, text condition) {
    bit_list vector = list_slice(&schedule->tile.memory[end], 0, FFT_VECTOR_BITS);
    int sides = 1 << set_size(list_set(&vector) & schedule->tile.dimension[FFT_SIDE]);
    if (sides > 1)
        text_join(&condition, " && ", text_of("tile->sides %% %d == 0", sides).chars);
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

void emit_global_base(writer *out, const gen_schedule *schedule, fft_end end,
                      const gen_variables *by_thread) {
    write_line(out, "int64_t first = %s;", global_offset(schedule, end, by_thread).chars);
    if (has_sides(schedule))
        write_line(out, "int sides = (int)(tile->sides - %s);",
                   text_or_zero(index_along(schedule, end, FFT_SIDE, by_thread)).chars);
}

// Writes `call`, in which `at` is the global address, for the transforms that exist.
static void emit_guarded(writer *out, const gen_schedule *schedule, fft_end end,
                         const gen_variables *by_register, const char *call) {
    if (has_sides(schedule))
        write_open(out, "if ((int)%s < sides)",
                   text_or_zero(index_along(schedule, end, FFT_SIDE, by_register)).chars);
    write_line(out, "%s *at = tile->%s + first + (%s);",
               end == FFT_INPUT ? "const uint16_t" : "uint16_t", end == FFT_INPUT ? "in" : "out",
               global_offset(schedule, end, by_register).chars);
    write_line(out, "%s;", call);
    if (has_sides(schedule))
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

static transfer_walk open_rounds(writer *out, const gen_schedule *schedule, fft_end end,
                                 int width_bits, int unrolled_bits) {
    const gen_placement *place = placement_at(schedule, end);
    gen_layout layout = transfer_layout(schedule, end, width_bits);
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
    walk.slot = text_of("fft_slot(slot, %s)",
                        text_or_zero(map_expression(&place->offsets, &walk.by_register)).chars);
    return walk;
}

static void emit_dense_path(writer *out, const gen_schedule *schedule, fft_end end,
                            int width_bits) {
    transfer_walk walk =
        open_rounds(out, schedule, end, width_bits, width_bits ? MAX_BITS : UNROLLED_WORD_BITS);
    int width = 1 << width_bits;
    emit_global_base(out, schedule, end, &walk.by_thread);
    write_loop(out, "TC_UNROLL", "i", walk.count);
    if (end == FFT_OUTPUT) {
        write_line(out, "uint32_t words[%d];", width);
        write_line(out, "tc_shared_load(words, %s, %d);", walk.slot.chars, width);
        emit_global_store(out, schedule, &walk.by_register, "words", width_bits);
    } else {
        text call = text_of("tc_fetch(%s, at, %d)", walk.slot.chars, width);
        emit_guarded(out, schedule, end, &walk.by_register, call.chars);
    }
    write_close(out);
    write_close(out);
}

static void emit_general_path(writer *out, const gen_schedule *schedule, fft_end end,
                              const char *call) {
    transfer_walk walk = open_rounds(out, schedule, end, 0, POINT_BITS);
    gen_variables all = walk.by_thread;
    all.at[all.count++] = walk.by_register.at[0];
    write_line(out, "fft_point points[FFT_POINTS_AT_ONCE];");
    write_loop(out, "TC_UNROLL", "i", walk.count);
    const char *const fields[] = {"inner", "outer", "side"};
    for (fft_dimension dimension = FFT_INNER; dimension < FFT_DIMENSIONS; dimension++)
        write_line(out, "points[i].%s = %s;", fields[dimension],
                   text_or_zero(index_along(schedule, end, dimension, &all)).chars);
    write_line(out, "points[i].slot = %s;", walk.slot.chars);
    write_close(out);
    write_line(out, "%s;", call);
    write_close(out);
}

static void emit_transfer(writer *out, const char *name, const gen_schedule *schedule,
                          fft_end end) {
    open_function(out, name, "(const fft_pass *pass, const fft_tile *tile, uint32_t buffer)");
    text vectors = text_of("pass->path[%s] == FFT_BY_VECTORS", end_names[end]);
    write_open(out, "if (%s)", in_whole_vectors(schedule, end, vectors).chars);
    emit_dense_path(out, schedule, end, FFT_VECTOR_BITS);
    write_else_if(out, text_of("pass->path[%s] <= FFT_BY_WORDS", end_names[end]).chars);
    emit_dense_path(out, schedule, end, 0);
    write_else_if(out, text_of("pass->path[%s] != FFT_BY_FOLDING", end_names[end]).chars);
    emit_general_path(out, schedule, end,
                      end == FFT_INPUT ? "fft_load_points(pass, tile, points)"
                                       : "fft_store_points(pass, tile, points)");
    write_close(out);
    close_function(out);
}

void emit_load(writer *out, const char *prefix, const gen_schedule *schedule) {
    emit_transfer(out, text_of("%sload", prefix).chars, schedule, FFT_INPUT);
}

void emit_folding_load(writer *out, const char *prefix, const gen_schedule *schedule) {
    open_function(out, prefix,
                  "load_folded(const fft_pass *pass, const fft_tile *tile, "
                  "const fft_folding_round *folding)");
    write_line(out, "uint32_t buffer = 0;");
    emit_general_path(out, schedule, FFT_INPUT,
                      "fft_load_folded_points(pass, tile, folding, points)");
    close_function(out);
}

void emit_store(writer *out, const char *prefix, const gen_schedule *schedule) {
    emit_transfer(out, text_of("%sstore", prefix).chars, schedule, FFT_OUTPUT);
}
