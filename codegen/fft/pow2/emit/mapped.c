#include "codegen/fft/pow2/emit/mapped.h"

#include "codegen/fft/pow2/emit/function.h"
#include "codegen/fft/pow2/emit/range.h"
#include "codegen/fft/pow2/emit/transfer.h"
#include "codegen/fft/pow2/layout/sweep.h"
#include "fft/kernels/pow2/device/mapped/arguments.h"

static gen_variables variables_of(const gen_sweep *walk) {
    return (gen_variables){
        3, {{"thread", walk->threads}, {"group", walk->groups}, {"round", walk->rounds}}};
}

// The number of a relay's tile lies in the dense index just above a strided pass's run, or else
// above the tile.
static int tile_number_place(const gen_schedule *schedule) {
    const pass_spec *spec = &schedule->spec;
    if (spec->role == PASS_ALONE)
        return pow2_transformed_bits(&spec->shape);
    if (spec->shape.pattern != POW2_ROWS)
        return spec->shape.bits[POW2_BATCH];
    return spec->axis_bits[0] ? pow2_tile_bits(&spec->shape) : spec->shape.bits[POW2_INNER];
}

static bit_map dense_index(const gen_schedule *schedule, fft_io io) {
    const pass_spec *spec = &schedule->spec;
    const bit_list *order = &schedule->tile.memory[io];
    bit_list own = exponent_bits(schedule);
    int gap = spec->role == PASS_ALONE ? 0 : spec_axes_bits(spec) - order->count;
    bit_map index = {{0}};
    for (int i = 0; i < order->count - own.count; i++)
        index.of[order->at[i]] = 1U << (i < tile_number_place(schedule) ? i : i + gap);
    return index;
}

// Declares the `transform` that has the group's exponent.
static void open_groups(writer *out, const gen_schedule *schedule, const gen_sweep *walk) {
    bit_list own = exponent_bits(schedule);
    bit_map transforms = map_to_index(&own);
    gen_variables from = variables_of(walk);
    write_loop(out, "TC_ROLLED", "group", 1 << walk->groups.count);
    write_line(out, "uint32_t transform = %s;",
               text_or_zero(map_expression(&transforms, &from)).chars);
}

// Declares the round's `vectors`.
static void open_rounds(writer *out, const gen_schedule *schedule, fft_io io, const gen_sweep *walk,
                        const char *buffer) {
    const int *bits = schedule->spec.axis_bits;
    const bit_map *offsets = &walk->place->offsets;
    bit_map index = dense_index(schedule, io);
    gen_variables from = variables_of(walk);
    write_loop(out, "TC_ROLLED", "round", 1 << walk->rounds.count);
    text slot = map_expression(offsets, &from);
    emit_rank(out, &walk->place->ranks, &from);
    text first = map_expression(&index, &from);
    if (schedule->spec.role != PASS_ALONE)
        text_join(&first, " | ", text_of("tile->index << %d", tile_number_place(schedule)).chars);
    write_line(out,
               "const pow2_vectors vectors = {%s, %s + %s, {0x%x, 0x%x}, {0x%x, 0x%x}, "
               "{%d, %d, %d}};",
               first.chars, buffer, slot.chars, map_value(&index, &walk->unrolled, 1),
               map_value(&index, &walk->unrolled, 2), map_value(offsets, &walk->unrolled, 1),
               map_value(offsets, &walk->unrolled, 2), bits[0], bits[1], bits[2]);
}

// A byte of `exponents` keeps that of each round from one sweep to the next.
static void emit_convert(writer *out, const char *prefix, const gen_schedule *schedule,
                         const gen_sweep *walk) {
    text place = text_of("8 * (group << %d | round)", walk->rounds.count);
    if (walk->groups.count + walk->rounds.count > 3)
        fail("a thread has too many vectors of a mapped tile");
    write_line(out, "// Converts the tile to FP16, and brings each transform to its exponent.");
    open_function(out, prefix, "convert(const pow2_options *options, const pow2_tile *tile)");
    write_line(out, "uint64_t exponents = 0;");
    open_groups(out, schedule, walk);
    write_line(out, "pow2_signal signal = {0, 0, 0, 0, 0, 0, 0, false};");
    write_line(out, "if (options->sides[FFT_INPUT].weighs)");
    write_line(out, "    signal = pow2_signal_of(options, FFT_INPUT, tile, transform);");
    write_line(out, "pow2_own_range range = {0, 0};");
    open_rounds(out, schedule, FFT_INPUT, walk, "0");
    write_line(out, "pow2_convert_vectors(options, &vectors, &signal, &range);");
    write_line(out, "exponents |= (uint64_t)(range.exponent + 127) << %s;", place.chars);
    write_close(out);
    write_open(out, "if (options->finds_amax)");
    write_line(out, "uint32_t amax[] = {tc_bits_of(range.amax) >> 16}; // as BF16");
    emit_amax_of_group(out, schedule);
    write_close(out);
    write_close(out);
    write_open(out, "if (options->finds_amax)");
    emit_factors_table(out, schedule);
    open_groups(out, schedule, walk);
    write_line(out, "int32_t exponent = pow2_exponent_of(options, %d, transform) + 127;",
               range_factors_offset(schedule));
    open_rounds(out, schedule, FFT_INPUT, walk, "0");
    write_line(out, "pow2_scale_vectors(&vectors, exponent - (int32_t)(exponents >> %s & 0xff));",
               place.chars);
    write_close(out);
    write_close(out);
    write_close(out);
    write_line(out, "tc_block_sync();");
    close_function(out);
}

void emit_mapped_load(writer *out, const char *prefix, const gen_schedule *schedule) {
    gen_sweep walk = sweep_for(schedule, FFT_INPUT);
    if (walk.unrolled.count < POW2_MAPPED_BITS)
        fail("a thread has too few vectors of a mapped transform");
    write_line(out, "// Starts to copy the block's share of the tile, in the input's format.");
    open_function(out, prefix, "load(const pow2_options *options, const pow2_tile *tile)");
    open_groups(out, schedule, &walk);
    write_line(out, "pow2_signal signal = pow2_signal_of(options, FFT_INPUT, tile, transform);");
    open_rounds(out, schedule, FFT_INPUT, &walk, "0");
    write_line(out, "pow2_fetch_vectors(options, &vectors, &signal);");
    write_close(out);
    write_close(out);
    close_function(out);
    emit_convert(out, prefix, schedule, &walk);
}

// The top bits of a point's time number the first pass's tile that it comes from.
void emit_rescaling(writer *out, const char *prefix, const gen_schedule *schedule) {
    gen_sweep walk = sweep_for(schedule, FFT_INPUT);
    const bit_list *time = &schedule->tile.index[FFT_INPUT][POW2_OUTER];
    int tile_bits = schedule->spec.first_tiles_bits;
    bit_list top = list_slice(time, time->count - tile_bits, tile_bits);
    bit_map tiles = map_to_index(&top);
    gen_variables from = variables_of(&walk);
    from.at[from.count++] = (gen_variable){"i", walk.unrolled};
    write_line(out, "// Brings the points to one exponent, unless they have it.");
    open_function(out, prefix, "rescale(void)");
    write_line(out, "uint32_t common;");
    write_line(out, "if (!pow2_common_factors(%d, %d, &common))", schedule->table_offset,
               1 << tile_bits);
    write_line(out, "    return;");
    write_loop(out, "TC_ROLLED", "round", 1 << walk.rounds.count);
    write_loop(out, "TC_UNROLL", "i", 1 << walk.unrolled.count);
    write_line(out, "pow2_rescale_vector(%s, pow2_factors(%d, %s), common);",
               map_expression(&walk.place->offsets, &from).chars, schedule->table_offset,
               map_expression(&tiles, &from).chars);
    write_close(out);
    write_close(out);
    write_line(out, "tc_block_sync();");
    close_function(out);
}

void emit_mapped_store(writer *out, const char *prefix, const gen_schedule *schedule) {
    gen_sweep walk = sweep_for(schedule, FFT_OUTPUT);
    write_line(out, "// Stores the block's share of the tile, in the output's format.");
    open_function(out, prefix,
                  "store(const pow2_options *options, const pow2_tile *tile, uint32_t buffer)");
    open_groups(out, schedule, &walk);
    write_line(out, "pow2_signal signal = pow2_signal_of(options, FFT_OUTPUT, tile, transform);");
    write_line(
        out,
        "int32_t exponent = options->result_exponent - pow2_exponent_of(options, %d, transform);",
        range_factors_offset(schedule));
    open_rounds(out, schedule, FFT_OUTPUT, &walk, "buffer");
    write_line(out, "pow2_store_vectors(options, &vectors, &signal, exponent);");
    write_close(out);
    write_close(out);
    close_function(out);
}
