#include "codegen/fft/pow2/emit/series.h"

#include <math.h>

#include "codegen/fft/pow2/emit/function.h"
#include "codegen/fft/pow2/emit/range.h"
#include "codegen/fft/pow2/emit/transfer.h"

enum {
    SECTOR_BITS = 3,   // log2 of the points that lanes must take together
    PREFETCH_BITS = 4, // and of those that one prefetch brings
    RANK_SHIFT = 24    // of the block's rank, above a slot
};

// How a block's threads take its share of the tile: a series in each of a rolled loop's rounds.
typedef struct {
    const gen_schedule *schedule;
    fft_io io;
    pow2_dimension dimension;
    int shift;     // of the series within that
    bit_list bits; // of a series
    gen_variables by_thread;
} series_walk;

// Tries the highest neighbouring bits of an axis that are all `spare`.
static void try_axis(series_walk *walk, pow2_dimension dimension, bit_set spare) {
    const bit_list *index = &walk->schedule->tile.index[walk->io][dimension];
    for (int end = index->count; end > 0; end--) {
        int first = end;
        while (first > 0 && end - first < POW2_SERIES_BITS && set_has(spare, index->at[first - 1]))
            first--;
        if (end - first > walk->bits.count) {
            walk->dimension = dimension;
            walk->shift = first;
            walk->bits = list_slice(index, first, end - first);
        }
    }
}

// Lanes give up some of their run in memory for a longer series. The walk skips the bits `apart`.
static series_walk walk_for(const gen_schedule *schedule, fft_io io, bit_set apart) {
    const gen_tile *tile = &schedule->tile;
    series_walk walk = {.schedule = schedule, .io = io, .dimension = POW2_OUTER};
    bit_list local = local_bits(schedule, io);
    local = list_filter(&local, ~apart);
    for (int kept = LANE_BITS; kept >= SECTOR_BITS; kept--) {
        bit_list spare = list_slice(&local, kept, MAX_BITS);
        for (int axis = TILE_AXES - 1; axis >= 0; axis--)
            try_axis(&walk, axis ? POW2_OUTER : POW2_INNER, list_set(&spare) & tile->axis[axis]);
    }
    bit_list rest = list_filter(&local, ~list_set(&walk.bits));
    int thread_bits = LANE_BITS + schedule->spec.warp_bits;
    if (rest.count < thread_bits)
        fail("a tile of %d points is too small for its warps", 1 << local.count);
    walk.by_thread = (gen_variables){2,
                                     {{"thread", list_slice(&rest, 0, thread_bits)},
                                      {"round", list_slice(&rest, thread_bits, MAX_BITS)}}};
    return walk;
}

static const char *dimension_name(const series_walk *walk) {
    return walk->dimension == POW2_INNER ? "POW2_INNER" : "POW2_OUTER";
}

// `mixes` says that the tile's batch may be the caller's.
static void emit_series(writer *out, const series_walk *walk, bool mixes, const char *step) {
    const gen_schedule *schedule = walk->schedule;
    text slots = {{0}};
    for (uint32_t i = 0; i < 1U << walk->bits.count; i++) {
        uint32_t slot = map_value(&placement_at(schedule, walk->io)->offsets, &walk->bits, i);
        text_join(&slots, ", ", text_of("0x%x", slot).chars);
    }
    bit_list quad = list_slice(&walk->by_thread.at[0].bits, 0, 2);
    bool by_product = walk->bits.count && !(mixes && list_set(&quad) & ~schedule->tile.transformed);
    write_line(out, "const uint32_t slots[] = {%s};", slots.chars);
    // A dimension that lies along k is its top factor. In a first pass, only the fastest does.
    const int *bits = schedule->spec.shape.bits;
    double angle = ldexp(walk->io == FFT_INPUT ? M_PI : -M_PI, walk->shift - bits[walk->dimension]);
    if (walk->io == FFT_INPUT && walk->dimension == POW2_OUTER && bits[POW2_INNER])
        angle = 0;
    write_line(out, "const pow2_series series = {%d, %d, slots, {%#.9gF, %#.9gF}, %s};",
               1 << walk->bits.count, by_product, cos(angle), sin(angle), step);
}

// Declares `point`. The variables `from` have all bits but the rank's and those that are zero.
static void emit_point(writer *out, const gen_schedule *schedule, fft_io io, gen_variables from) {
    const gen_placement *place = placement_at(schedule, io);
    text slot = text_or_zero(map_expression(&place->offsets, &from));
    emit_rank(out, &place->ranks, &from);
    write_line(out, "const pow2_point point = {%s, %s, %s, %s};",
               text_or_zero(index_along(schedule, io, POW2_INNER, &from)).chars,
               text_or_zero(index_along(schedule, io, POW2_OUTER, &from)).chars,
               text_or_zero(index_along(schedule, io, POW2_BATCH, &from)).chars, slot.chars);
}

static void open_rounds(writer *out, const series_walk *walk) {
    write_loop(out, "TC_ROLLED", "round", 1 << walk->by_thread.at[1].bits.count);
    emit_point(out, walk->schedule, walk->io, walk->by_thread);
}

// The threads call `statement` on the first `count` points that the `bits` number.
static void emit_sweep(writer *out, const gen_schedule *schedule, bit_list bits, text count,
                       const char *statement) {
    write_line(out, "TC_ROLLED");
    write_open(out, "for (uint32_t number = thread; number < %s; number += %d)", count.chars,
               32 << schedule->spec.warp_bits);
    emit_point(out, schedule, FFT_INPUT, (gen_variables){1, {{"number", bits}}});
    write_line(out, "%s;", statement);
    write_close(out);
}

void emit_preprocessing_load(writer *out, const char *prefix, const gen_schedule *schedule) {
    const gen_tile *tile = &schedule->tile;
    bit_list local = local_bits(schedule, FFT_INPUT);
    bit_list pieces = list_slice(&local, PREFETCH_BITS, MAX_BITS);
    write_line(out, "// Asks L2 for what load_preprocessed will read.");
    open_function(out, prefix, "prefetch(const pow2_arguments *pass, const pow2_tile *tile)");
    emit_sweep(out, schedule, pieces, text_of("%d", 1 << pieces.count),
               "pow2_prefetch_point(pass, tile, &point)");
    close_function(out);

    series_walk walk = walk_for(schedule, FFT_INPUT, 0);
    write_line(out, "// Loads with C2R pre-processing: each point comes from X[k] and X[M - k] in "
                    "global memory.");
    open_function(out, prefix,
                  "load_preprocessed(const pow2_arguments *pass, const pow2_tile *tile, "
                  "const pow2_preprocess_round *preprocessing)");
    emit_series(
        out, &walk, tile->shape.pattern != POW2_TRANSPOSE,
        text_of("(uint32_t)pass->stride[POW2_INDEX][%s] << %d", dimension_name(&walk), walk.shift)
            .chars);
    write_open(out, "if (pass->spectrum.bits[0])");
    open_rounds(out, &walk);
    write_line(out, "pow2_preprocess_series(pass, tile, preprocessing, &series, point);");
    write_close(out);
    write_close(out);

    bit_set k = tile->dimension[tile->dimension[POW2_INNER] ? POW2_INNER : POW2_OUTER];
    bit_list rows = list_filter(&local, ~k);
    write_line(out, "// The points at k = 0: each row's first, or all if a row has no other.");
    emit_sweep(out, schedule, list_joined(rows, list_filter(&local, k)),
               text_of("(pass->spectrum.bits[0] ? %dU : %dU)", 1 << rows.count, 1 << local.count),
               "pow2_preprocess_dc(pass, tile, preprocessing, point)");
    close_function(out);
}

void emit_column_pair_load(writer *out, const char *prefix, const gen_schedule *schedule) {
    series_walk walk = walk_for(schedule, FFT_INPUT, 0);
    write_line(out, "// As load, for a tile of columns and their mirror images.");
    open_function(out, prefix,
                  "load_column_pairs(const pow2_arguments *pass, const pow2_tile *tile)");
    emit_series(out, &walk, false, "0");
    open_rounds(out, &walk);
    write_line(out,
               "pow2_load_column(pass, tile, &series, &point, %d, "
               "pass->stride[FFT_INPUT][%s] * %d);",
               schedule->spec.shape.bits[POW2_BATCH] - 1, dimension_name(&walk), 1 << walk.shift);
    write_close(out);
    close_function(out);
}

static void emit_place_function(writer *out, const char *prefix, const gen_schedule *schedule) {
    const gen_placement *place = placement_at(schedule, FFT_OUTPUT);
    const bit_list *index = schedule->tile.index[FFT_OUTPUT];
    bit_map places = place->offsets;
    for (int i = 0; i < place->ranks.count; i++) {
        places.of[place->ranks.at[i]] = 1U << (RANK_SHIFT + i);
        places.of[mirror_bit(&schedule->tile)] |= 1U << (RANK_SHIFT + i);
    }
    gen_variables from = {2,
                          {{"frequency", list_joined(index[POW2_INNER], index[POW2_OUTER])},
                           {"transform", index[POW2_BATCH]}}};
    write_line(out, "// The slot of a result%s.",
               place->ranks.count ? text_of(", and from bit %d up its block", RANK_SHIFT).chars
                                  : "");
    write_open(out, "TC_DEVICE uint32_t %splace_of(uint32_t frequency, uint32_t transform)",
               prefix);
    write_line(out, "return %s;", map_expression(&places, &from).chars);
    write_close(out);
    write_blank(out);
}

// Reads the series that starts at `results.index`, in the column `own`, and its mirror images in
// the column `other`.
static void emit_reads(writer *out, const char *prefix, const series_walk *walk, int place) {
    int count = 1 << walk->bits.count;
    write_line(out, "uint32_t mirrors[2];");
    write_loop(out, "TC_UNROLL", "i", 2);
    write_line(out,
               "mirrors[i] = pow2_negated(&pass->spectrum, results.index + i * series.step) >> "
               "pass->column_bits;");
    write_close(out);
    write_line(out, "bool borrows = mirrors[0] >> %d & 1;", place);
    write_line(
        out,
        "uint32_t slot = buffer + (point.slot ^ (%splace_of(0, own ^ point.transform) & 0x%x));",
        prefix, (1U << RANK_SHIFT) - 1);
    write_line(out, "uint32_t words[2][%d];", count);
    write_loop(out, "TC_UNROLL", "i", count);
    write_line(out, "uint32_t place = buffer + %splace_of(mirrors[i > 0], other);", prefix);
    write_line(out, "uint32_t flips = pow2_mirror_flips(&series, (int)i, borrows);");
    write_line(out, "tc_shared_load(&words[0][i], pow2_slot(slot, slots[i]), 1);");
    if (walk->schedule->spec.cluster_bits)
        write_line(out, "words[1][i] = tc_cluster_load(place >> %d, (place & 0x%x) ^ flips);",
                   RANK_SHIFT, (1U << RANK_SHIFT) - 1);
    else
        write_line(out, "tc_shared_load(&words[1][i], place ^ flips, 1);");
    write_close(out);
}

// A pair of columns that are their own mirror images takes a trip for each. In a cluster, a block
// has the second column's results of the block with the opposite rank.
static void open_trips(writer *out, const gen_schedule *schedule) {
    const bit_list *index = schedule->tile.index[FFT_OUTPUT];
    const bit_list *ranks = &schedule->ranks[FFT_OUTPUT];
    bit_list frequency = list_joined(index[POW2_INNER], index[POW2_OUTER]);
    bit_map frequencies = map_to_index(&frequency);
    int pairs = 1 << (index[POW2_BATCH].count - 1);
    write_line(out, "pow2_column_pair pair = pow2_column_pair_at(pass, tile, point.transform);");
    write_line(out, "uint32_t trips = tc_vote(pair.is_apart) ? 2 : 1;");
    write_line(out, "TC_ROLLED");
    write_open(out, "for (uint32_t trip = 0; trip < trips; trip++)");
    write_line(out, "uint32_t own = point.transform + trip * %d;", pairs);
    write_line(out, "uint32_t other = pair.is_apart ? own : own ^ %d;", pairs);
    write_line(out, "uint32_t frequency = (point.outer << %d | point.inner) ^ trip * 0x%x;",
               index[POW2_INNER].count, map_value(&frequencies, ranks, ~0U));
    write_line(out, "pow2_results results = pow2_results_of(pass, tile, &pair, trip, frequency);");
}

void emit_postprocessing_store(writer *out, const char *prefix, const gen_schedule *schedule) {
    series_walk walk = walk_for(schedule, FFT_OUTPUT, set_of(mirror_bit(&schedule->tile)));
    int place =
        walk.shift + (walk.dimension == POW2_OUTER ? schedule->spec.shape.bits[POW2_INNER] : 0);
    emit_place_function(out, prefix, schedule);
    write_line(out, "// Stores with R2C post-processing: X[k] comes from Z[k] and Z[M - k].");
    open_function(
        out, prefix,
        "store_postprocessed(const pow2_arguments *pass, const pow2_tile *tile, uint32_t buffer)");
    emit_series(out, &walk, false, text_of("%dU << pass->column_bits", 1 << place).chars);
    open_rounds(out, &walk);
    write_line(out, "uint32_t factors = pass->bf16 ? pow2_factors(%d, point.transform) : 0;",
               range_factors_offset(schedule));
    open_trips(out, schedule);
    emit_reads(out, prefix, &walk, place);
    write_line(out,
               "pow2_postprocess_series(pass, &series, &results, factors, words[0], words[1]);");
    write_close(out);
    write_close(out);
    close_function(out);
}
