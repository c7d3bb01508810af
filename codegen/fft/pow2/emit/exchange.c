#include "codegen/fft/pow2/emit/exchange.h"

#include "codegen/fft/pow2/emit/butterfly.h"
#include "codegen/fft/pow2/emit/notation.h"
#include "codegen/fft/pow2/emit/transfer.h"

// A walk over a layout's registers, one access at a time.
typedef struct {
    int width_bits;
    gen_variables access; // "i"
    text word;            // the register of the access' word "j"
} register_walk;

static register_walk open_walk(writer *out, const gen_layout *layout, const bit_list *memory) {
    register_walk walk = {.width_bits = layout_access(layout, memory).width_bits};
    bit_list vector = list_slice(memory, 0, walk.width_bits);
    walk.access = (gen_variables){1, {{"i", list_filter(&layout->registers, ~list_set(&vector))}}};
    gen_variables both = {2, {walk.access.at[0], {"j", vector}}};
    bit_map registers = map_to_index(&layout->registers);
    walk.word = text_or_zero(map_expression(&registers, &both));
    write_loop(out, "TC_UNROLL", "i", 1 << walk.access.at[0].bits.count);
    write_line(out, "uint32_t words[%d];", 1 << walk.width_bits);
    return walk;
}

static void emit_word_copy(writer *out, const register_walk *walk, const char *to,
                           const char *from) {
    write_loop(out, "TC_UNROLL", "j", 1 << walk->width_bits);
    write_line(out, "%s = %s;", to, from);
    write_close(out);
}

static register_walk open_write(writer *out, const gen_phase *phase, const bit_list *memory) {
    register_walk walk = open_walk(out, phase_output(phase), memory);
    emit_word_copy(out, &walk, "words[j]",
                   text_of("x%d[%s]", phase->stage_count, walk.word.chars).chars);
    return walk;
}

static text register_offset(const gen_placement *place, const register_walk *walk) {
    return text_or_zero(map_expression(&place->offsets, &walk->access));
}

static void emit_read(writer *out, const gen_phase *phase, const gen_placement *place,
                      const gen_variables *worker) {
    const gen_layout *layout = phase_input(phase);
    gen_variables lanes = with_lanes(worker, layout);
    write_line(out, "// Read a chunk from shared memory.");
    write_line(out, "uint32_t x0[%d];", 1 << layout->registers.count);
    write_line(out, "uint32_t from = buffer + %s;", map_expression(&place->offsets, &lanes).chars);
    register_walk walk = open_walk(out, layout, &place->positions);
    write_line(out, "tc_shared_load(words, pow2_slot(from, %s), %d);",
               register_offset(place, &walk).chars, 1 << walk.width_bits);
    emit_word_copy(out, &walk, text_of("x0[%s]", walk.word.chars).chars, "words[j]");
    write_close(out);
}

// A result's mirror image mostly has the opposite rank. So where columns come in pairs, the second
// ones go to the opposite block, and meet their partners there.
static text owner_of(const gen_schedule *schedule, const gen_variables *from) {
    const bit_list *bits = &schedule->ranks[FFT_OUTPUT];
    bit_map ranks = map_to_index(bits);
    text owner = text_or_zero(map_expression(&ranks, from));
    if (!spec_pairs_columns(&schedule->spec))
        return owner;
    bit_map second = {{0}};
    second.of[mirror_bit(&schedule->tile)] = 1;
    return text_of("%s ^ (%s && pass->column_bits ? %d : 0)", owner.chars,
                   text_or_zero(map_expression(&second, from)).chars, (1 << bits->count) - 1);
}

static void emit_write(writer *out, const gen_schedule *schedule, int index,
                       const gen_variables *lanes) {
    const gen_phase *phase = &schedule->steps[index].phase;
    const gen_placement *place = &schedule->placements[index + 1];
    bool remote = index == schedule->exchange_step;
    write_line(out, "// %s",
               remote ? "Write each point to the shared memory of the block that takes it next."
                      : "Write the chunk back to shared memory, over the words that it came from.");
    write_line(out, "uint32_t to = target + %s;", map_expression(&place->offsets, lanes).chars);
    if (remote)
        write_line(out, "uint32_t owner = %s;", owner_of(schedule, lanes).chars);
    else
        write_line(out, "tc_warp_sync();");
    register_walk walk = open_write(out, phase, &place->positions);
    text store =
        remote ? text_of("tc_cluster_send(owner ^ %s, ", owner_of(schedule, &walk.access).chars)
               : text_of("tc_shared_store(");
    write_line(out, "%spow2_slot(to, %s), words, %d%s);", store.chars,
               register_offset(place, &walk).chars, 1 << walk.width_bits, remote ? ", INBOX" : "");
    write_close(out);
}

static void emit_direct_store(writer *out, const gen_schedule *schedule, const gen_phase *phase,
                              const gen_variables *lanes) {
    write_line(out, "// Store straight from registers.");
    emit_global_base(out, schedule, FFT_OUTPUT, lanes);
    register_walk walk = open_write(out, phase, &schedule->tile.memory[FFT_OUTPUT]);
    emit_global_store(out, schedule, &walk.access, "words", walk.width_bits);
    write_close(out);
}

static void emit_signature(writer *out, const char *prefix, const gen_phase *phase, int index) {
    text matrices = {{0}};
    for (int i = 0; i < phase->stage_count && phase->stages[i].digit.count; i++)
        text_join(&matrices, "", text_of(", uint32_t *matrix%d", i).chars);
    write_open(out,
               "TC_DEVICE void %sstep%d(const pow2_arguments *pass, const pow2_tile *tile, "
               "uint32_t buffer, uint32_t target%s)",
               prefix, index, matrices.chars);
    write_line(out, "(void)tile;");
}

static void emit_step_comment(writer *out, const gen_schedule *schedule, int index) {
    const gen_tile *tile = &schedule->tile;
    const gen_step *step = &schedule->steps[index];
    write_line(out, "// Step %d: radix %s, in registers. Each warp takes %d chunk(s) of %d points.",
               index, step_radices(&step->phase).chars, 1 << step->loops.count,
               1 << (LANE_BITS + phase_input(&step->phase)->registers.count));
    if (index == schedule->exchange_step)
        write_line(out,
                   "// It transposes across the cluster: %s picks the block before, and %s after.",
                   digit_formula(tile, FFT_INPUT, list_set(&schedule->ranks[FFT_INPUT])).chars,
                   digit_formula(tile, FFT_OUTPUT, list_set(&schedule->ranks[FFT_OUTPUT])).chars);
}

void emit_step(writer *out, const pass_code *pass, int index) {
    const gen_schedule *schedule = &pass->schedule;
    const gen_step *step = &schedule->steps[index];
    const gen_phase *phase = &step->phase;
    emit_step_comment(out, schedule, index);
    emit_signature(out, pass->prefix, phase, index);
    write_line(out, "uint32_t thread = tc_pin_word(tc_thread());");
    gen_variables worker = {2, {{"thread", step->warps}, {"chunk", step->loops}}};
    emit_rank(out, &schedule->placements[index].ranks, &worker);
    if (schedule->spec.cluster_bits)
        write_line(out, "(void)rank;");
    write_loop(out, "TC_ROLLED", "chunk", 1 << step->loops.count);
    emit_read(out, phase, &schedule->placements[index], &worker);
    for (int i = 0; i < phase->stage_count; i++) {
        write_blank(out);
        emit_stage(out, pass, index, i, &worker);
    }
    write_blank(out);

    gen_variables lanes = with_lanes(&worker, phase_output(phase));
    bool direct = schedule->direct && index + 1 == schedule->step_count;
    if (direct) {
        write_open(out, "if (%s)", direct_condition(schedule).chars);
        emit_direct_store(out, schedule, phase, &lanes);
        write_else(out);
    }
    emit_write(out, schedule, index, &lanes);
    if (direct)
        write_close(out);
    write_close(out);
    write_close(out);
    write_blank(out);
}
