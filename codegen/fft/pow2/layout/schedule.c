#include "codegen/fft/pow2/layout/schedule.h"

#include "codegen/fft/pow2/layout/swizzle.h"
#include "codegen/fft/pow2/layout/twiddle.h"

bit_list local_bits(const gen_schedule *schedule, fft_io io) {
    return list_filter(&schedule->tile.memory[io], ~list_set(&schedule->ranks[io]));
}

gen_layout transfer_layout(const gen_schedule *schedule, fft_io io, int width_bits) {
    bit_list local = local_bits(schedule, io);
    int thread_bits = LANE_BITS + schedule->spec.warp_bits;
    return (gen_layout){list_slice(&local, width_bits, thread_bits),
                        list_joined(list_slice(&local, 0, width_bits),
                                    list_slice(&local, width_bits + thread_bits, MAX_BITS))};
}

// Warps take the bits that twiddles depend on, so that the loop can reuse its twiddles.
static bool share_out(const gen_schedule *schedule, gen_step *step, const gen_placement *read) {
    const gen_layout *in = phase_input(&step->phase);
    bit_set outside =
        list_set(&read->positions) & ~list_set(&in->lanes) & ~list_set(&in->registers);
    gen_twiddle last =
        twiddle_before_rounding(&schedule->tile, &step->phase, step->phase.stage_count - 1);
    bit_list order = list_joined(list_filter(&read->positions, outside & twiddle_bits(&last)),
                                 list_filter(&read->positions, outside & ~twiddle_bits(&last)));
    step->warps = list_slice(&order, 0, schedule->spec.warp_bits);
    step->loops = list_slice(&order, schedule->spec.warp_bits, MAX_BITS);
    return step->warps.count == schedule->spec.warp_bits;
}

// Only bits of the chunk trade places, so a warp writes just the words that it has read.
static gen_placement after_step(gen_placement read, const gen_step *step) {
    for (int i = 0; i < POW2_VECTOR_BITS; i++) {
        read.positions.at[list_find(&read.positions, step->vector.at[i])] = read.positions.at[i];
        read.positions.at[i] = step->vector.at[i];
    }
    return read;
}

// The exchange fills a second buffer, laid out so that each warp writes long runs.
static gen_placement after_exchange(const gen_schedule *schedule, const gen_step *step) {
    bit_list rest = local_bits(schedule, FFT_OUTPUT);
    bit_list lanes =
        list_filter(&phase_output(&step->phase)->lanes, list_set(&rest) & ~list_set(&step->vector));
    bit_list positions = list_joined(step->vector, lanes);
    positions = list_joined(positions, list_filter(&rest, ~list_set(&positions)));
    return (gen_placement){.ranks = schedule->ranks[FFT_OUTPUT], .positions = positions};
}

// One swizzle serves all the placements of a buffer, since steps work in place.
static bool swizzle_buffer(gen_schedule *schedule, int first, int last) {
    swizzle_needs needs = {0};
    for (int i = first; i <= last; i++) {
        const bit_list *positions = &schedule->placements[i].positions;
        gen_layout written = i == 0 ? transfer_layout(schedule, FFT_INPUT, POW2_VECTOR_BITS)
                                    : *phase_output(&schedule->steps[i - 1].phase);
        gen_layout read = i == schedule->step_count
                              ? transfer_layout(schedule, FFT_OUTPUT, POW2_VECTOR_BITS)
                              : *phase_input(&schedule->steps[i].phase);
        swizzle_need(&needs, &written, positions);
        swizzle_need(&needs, &read, positions);
    }
    bit_map by_position;
    if (!swizzle_solve(&needs, &by_position))
        return false;
    for (int i = first; i <= last; i++) {
        gen_placement *place = &schedule->placements[i];
        for (int position = 0; position < place->positions.count; position++)
            place->offsets.of[place->positions.at[position]] = by_position.of[position];
    }
    return true;
}

bool schedule_place(gen_schedule *schedule) {
    gen_placement *places = schedule->placements;
    places[0] = (gen_placement){.ranks = schedule->ranks[FFT_INPUT],
                                .positions = local_bits(schedule, FFT_INPUT)};
    for (int i = 0; i < schedule->step_count; i++) {
        gen_step *current = &schedule->steps[i];
        if (!share_out(schedule, current, &places[i]))
            return false;
        places[i + 1] = i == schedule->exchange_step ? after_exchange(schedule, current)
                                                     : after_step(places[i], current);
    }
    return (schedule->exchange_step < 0 || swizzle_buffer(schedule, 0, schedule->exchange_step)) &&
           swizzle_buffer(schedule, schedule->exchange_step + 1, schedule->step_count);
}

gen_schedule schedule_for(const char *name, const pass_spec *spec) {
    gen_schedule result = {.spec = *spec, .tile = tile_of(&spec->shape)};
    if (!schedule_search(&result))
        fail("%s: no sequence of butterflies fits its tile, chunk and cluster", name);
    if (!schedule_place(&result))
        fail("%s: its tile is too small for its warps, or no swizzle avoids bank conflicts", name);
    return result;
}
