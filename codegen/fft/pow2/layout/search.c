// Divides the sequence of bits into phases by dynamic programming. All that one phase leaves to the
// next is which two bits lie within a 16-byte vector: both must have them in their chunk.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "codegen/fft/pow2/layout/cost.h"
#include "codegen/fft/pow2/layout/schedule.h"
#include "codegen/fft/pow2/layout/twiddle.h"

enum { INPUT_VECTOR, OUTPUT_VECTOR, NEXT_BITS, LAST_BITS, VECTOR_CHOICES };

// The cheapest way on from some point, and its first phase.
typedef struct {
    bool known, direct;
    double cost;
    gen_phase phase;
    int consumed, vector;
} choice;

typedef struct {
    const gen_tile *tile;
    const pass_spec *spec;
    bit_list sequence;
    int exchange_at; // how many bits are consumed before the blocks exchange; 0 if they do not
    bit_list ranks[FFT_IO];
    choice best[MAX_BITS + 1][VECTOR_CHOICES];
} gen_search;

// One phase under consideration.
typedef struct {
    phase_request request;
    bit_list read, write; // the vectors
    bool last, exchanges;
} candidate;

static bit_list vector_at(const gen_search *search, int consumed, int which) {
    if (which == INPUT_VECTOR || which == OUTPUT_VECTOR)
        return list_slice(&search->tile->memory[which == OUTPUT_VECTOR], 0, POW2_VECTOR_BITS);
    int first = which == NEXT_BITS ? consumed : consumed - POW2_VECTOR_BITS;
    return first < 0 ? (bit_list){0} : list_slice(&search->sequence, first, POW2_VECTOR_BITS);
}

// The wish for accesses of 2^width_bits words.
static gen_wish wish_for(const bit_list *memory, int width_bits, int run_bits) {
    bit_list vector = list_slice(memory, 0, width_bits);
    return (gen_wish){list_slice(memory, width_bits, run_bits - width_bits), list_set(&vector)};
}

// Fills the chunk: with the output's fastest bits where it may be stored from registers, and else
// with bits that no twiddle depends on.
static bit_set filled_chunk(const gen_search *search, const candidate *next, bit_set reachable) {
    const gen_tile *tile = search->tile;
    bit_set chunk = next->request.chunk;
    bit_list fastest = list_slice(&tile->memory[FFT_OUTPUT], 0, next->last ? LANE_BITS : 0);
    bit_set preferences[] = {list_set(&fastest), tile->dimension[POW2_BATCH], next->request.before,
                             tile->dimension[POW2_INNER], tile->all};
    for (size_t i = 0; i < sizeof preferences / sizeof *preferences; i++) {
        bit_list spare =
            list_filter(&tile->memory[FFT_OUTPUT], preferences[i] & reachable & ~chunk);
        spare = list_slice(&spare, 0, search->spec->chunk_bits - set_size(chunk));
        chunk |= list_set(&spare);
    }
    return chunk;
}

static double output_cost(const gen_search *search, const candidate *next, choice *trial) {
    const gen_layout *out = phase_output(&trial->phase);
    trial->direct = false;
    if (next->exchanges)
        return remote_write_cost(out, &next->write, list_set(&search->ranks[FFT_OUTPUT]));
    double staged = write_cost(out, &next->write);
    if (!next->last)
        return staged;
    gen_access store = layout_access(out, &search->tile->memory[FFT_OUTPUT]);
    trial->direct = search->spec->direct && store.width_bits == POW2_VECTOR_BITS &&
                    store.run_bits >= search->spec->direct;
    return trial->direct ? staged + run_cost(store.run_bits) : staged + staging_cost();
}

// Tries each width of read and write, and keeps in `best` whatever beats it.
static void try_layouts(const gen_search *search, candidate *next, choice trial, choice *best) {
    const bit_list *written = next->last ? &search->tile->memory[FFT_OUTPUT] : &next->write;
    double onwards = trial.cost;
    for (int read = POW2_VECTOR_BITS; read >= 0; read--) {
        for (int write = POW2_VECTOR_BITS; write >= 0; write--) {
            bool to_global = next->last && write == POW2_VECTOR_BITS;
            next->request.read = wish_for(&next->read, read, POW2_VECTOR_BITS);
            next->request.write =
                wish_for(written, write, to_global ? LANE_BITS : POW2_VECTOR_BITS);
            if (next->exchanges) {
                bit_set ranks = list_set(&search->ranks[FFT_OUTPUT]);
                bit_list local = list_filter(&search->tile->memory[FFT_OUTPUT],
                                             ~(ranks | list_set(&next->write)));
                next->request.write.lanes = list_joined(next->request.write.lanes, local);
            }
            if (!phase_build(search->tile, &next->request, &trial.phase))
                continue;
            trial.cost = onwards + arithmetic_cost(search->tile, &trial.phase) +
                         read_cost(phase_input(&trial.phase), &next->read) +
                         output_cost(search, next, &trial);
            if (trial.cost < best->cost - 1e-9)
                *best = trial;
        }
    }
}

static const choice *best_from(gen_search *search, int consumed, int vector);

// Tries a phase with these radices, and each vector that it could leave.
// NOLINTNEXTLINE(misc-no-recursion): as deep as there are phases
static void try_radices(gen_search *search, int consumed, int vector, const int bits[3],
                        choice *best) {
    const bit_list *sequence = &search->sequence;
    int after = consumed + bits[0] + bits[1] + bits[2];
    bool early = consumed < search->exchange_at;
    if (after > (early ? search->exchange_at : sequence->count))
        return;
    bit_list before = list_slice(sequence, 0, consumed);
    bit_list own = list_slice(sequence, consumed, after - consumed);
    bit_set reachable =
        search->tile->all & ~list_set(&search->ranks[early ? FFT_INPUT : FFT_OUTPUT]);
    candidate next = {
        .request = {.before = list_set(&before),
                    .digits = {list_slice(&own, 0, bits[0]), list_slice(&own, bits[0], bits[1])},
                    .tail = list_slice(&own, bits[0] + bits[1], bits[2])},
        .read = vector_at(search, consumed, vector),
        .last = after == sequence->count,
        .exchanges = early && after == search->exchange_at};
    for (int leaves = 0; leaves < VECTOR_CHOICES; leaves++) {
        next.write = vector_at(search, after, leaves);
        bit_set needed = list_set(&own) | list_set(&next.read) | list_set(&next.write);
        if (next.write.count < POW2_VECTOR_BITS || (next.last && leaves != OUTPUT_VECTOR) ||
            (needed & ~reachable) || set_size(needed) > search->spec->chunk_bits)
            continue;
        choice trial = {.known = true, .consumed = after, .vector = leaves};
        trial.cost = next.last ? 0 : best_from(search, after, leaves)->cost;
        if (trial.cost >= best->cost)
            continue;
        next.request.chunk = needed;
        next.request.chunk = filled_chunk(search, &next, reachable);
        try_layouts(search, &next, trial, best);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as there are phases
static const choice *best_from(gen_search *search, int consumed, int vector) {
    static const int products[][2] = {{4, 4}, {4, 3}, {3, 4}, {3, 3}, {4, 0}, {3, 0}, {0, 0}};
    choice *best = &search->best[consumed][vector];
    if (best->known)
        return best;
    *best = (choice){.known = true, .cost = INFINITY};
    for (size_t i = 0; i < sizeof products / sizeof *products; i++) {
        for (int tail = 0; tail <= 2; tail++) {
            int bits[3] = {products[i][0], products[i][1], tail};
            // A transform of one point still takes a phase, to apply the scale.
            if (bits[0] + tail > 0 || search->sequence.count == 0)
                try_radices(search, consumed, vector, bits, best);
        }
    }
    return best;
}

// The blocks split the tile by the slowest bits that they can spare. Returns the price of the runs
// that this leaves them.
static double choose_ranks(gen_search *search) {
    double cost = 0;
    int count = search->spec->cluster_bits;
    bit_list early = list_slice(&search->sequence, 0, search->exchange_at);
    bit_set spare[FFT_IO] = {search->tile->transformed & ~list_set(&early), list_set(&early)};
    for (fft_io io = FFT_INPUT; io < FFT_IO && count; io++) {
        bit_list usable = list_filter(&search->tile->memory[io], spare[io]);
        search->ranks[io] = list_slice(&usable, usable.count - count, count);
        cost += run_cost(list_find(&search->tile->memory[io], search->ranks[io].at[0]));
    }
    return cost;
}

static void adopt(const gen_search *search, gen_schedule *schedule) {
    schedule->step_count = 0;
    schedule->exchange_step = -1;
    memcpy(schedule->ranks, search->ranks, sizeof schedule->ranks);
    for (const choice *at = &search->best[0][INPUT_VECTOR];;) {
        if (schedule->step_count == MAX_STEPS)
            fail("a pass needs more than %d phases", MAX_STEPS);
        if (search->exchange_at && at->consumed == search->exchange_at)
            schedule->exchange_step = schedule->step_count;
        schedule->steps[schedule->step_count++] =
            (gen_step){.phase = at->phase, .vector = vector_at(search, at->consumed, at->vector)};
        schedule->direct = at->direct;
        if (at->consumed == search->sequence.count)
            return;
        at = &search->best[at->consumed][at->vector];
    }
}

bool schedule_search(gen_schedule *schedule) {
    const gen_tile *tile = &schedule->tile;
    int cluster_bits = schedule->spec.cluster_bits;
    int latest = cluster_bits ? set_size(tile->transformed) - cluster_bits : 0;
    gen_search *state = malloc(sizeof *state);
    if (!state)
        fail("out of memory");
    schedule->cost = INFINITY;
    for (pow2_dimension first = tile->dimension[POW2_INNER] ? POW2_INNER : POW2_OUTER;
         first <= POW2_OUTER; first++) {
        for (int exchange_at = cluster_bits; exchange_at <= latest; exchange_at++) {
            memset(state, 0, sizeof *state);
            state->tile = tile;
            state->spec = &schedule->spec;
            state->sequence = tile_sequence(tile, first);
            state->exchange_at = exchange_at;
            double cost = choose_ranks(state);
            cost += best_from(state, 0, INPUT_VECTOR)->cost;
            if (cost < schedule->cost) {
                schedule->cost = cost;
                adopt(state, schedule);
            }
        }
    }
    free(state);
    return isfinite(schedule->cost);
}
