// A walk over lanes. A thread stays with its transforms, and takes a lane in each round. It reads
// the next one's entry before it moves the points of this one.
#ifndef FFT_KERNELS_MIXED_DEVICE_LANES_H
#define FFT_KERNELS_MIXED_DEVICE_LANES_H

#include "fft/kernels/mixed/device/steps.h"

// What a thread adds to each of its entries.
typedef struct {
    uint8_t *data;
    uint32_t place;
    uint32_t transform;
    int32_t most;   // steps
    uint32_t table; // the offset of its entry
    uint32_t entry[4];
} mixed_seat;

// Where the walk's units are too wide for this tile, 2^split threads share each.
TC_DEVICE mixed_seat mixed_open_seat(const mixed_arguments *pass, const mixed_walk *walk,
                                     const mixed_part *part, uint32_t split, uint32_t number) {
    const uint32_t within = (number & ((1U << split) - 1)) << (walk->width_bits - split);
    const bool exists = number >> split < walk->seats;
    number = exists ? number >> split : 0;
    const uint32_t row = smooth_quotient(number, &walk->inner);
    const uint32_t outer = smooth_quotient(row, &walk->groups);
    const uint32_t first = (row - outer * walk->groups.divisor) * walk->group;
    const uint32_t across = walk->course == MIXED_ACROSS ? within : 0;
    mixed_seat seat;
    seat.transform = first + across;
    seat.data = part->data + (first * walk->transform_step + (within << walk->element_bits));
    seat.place =
        part->slot + seat.transform * (uint32_t)walk->transform_place + 4 * (within - across);
    seat.most = (int32_t)((exists ? part->transforms : 0) - seat.transform) *
                (walk->course == MIXED_THROUGH ? 1 : MIXED_MOST_STEPS);
    seat.table = walk->lanes + 16 * (number - (row - outer) * walk->inner.divisor);
    smooth_read_table(seat.entry, mixed_tables(pass) + seat.table, 16);
    return seat;
}

// The four-step twiddle is W_N^(u v): u is this factor's frequency, and v the time of the later
// ones. Returns v / N, in units of 2^-32.
TC_DEVICE uint32_t mixed_turns_of(const mixed_arguments *pass, const mixed_tile *tile,
                                  uint32_t transform) {
    const uint32_t v = tile->v + fft_divide(tile->column + transform, &pass->inner);
    return v * pass->phase.step[0] + (uint32_t)((uint64_t)v * pass->phase.step[1] >> 32);
}

// The entry's words are a mixed_entry's.
TC_DEVICE mixed_lane mixed_open_lane(const mixed_arguments *pass, const mixed_walk *walk,
                                     const mixed_seat *seat, const uint32_t turns[4],
                                     mixed_way way) {
    const uint32_t *entry = seat->entry;
    const int32_t count = (int32_t)(entry[3] & 0xffffU);
    const uint32_t flags =
        way.move == MIXED_CONVERTED_PARTS && pass->sides[way.io].is_real ? 0 : entry[1];
    mixed_lane lane;
    lane.parts[0] = seat->data + entry[0];
    lane.parts[1] = lane.parts[0] + walk->imaginary;
    lane.step = walk->step;
    lane.place = seat->place + (entry[1] & MIXED_PLACE);
    lane.slot = entry[1];
    lane.place_step = (int32_t)entry[2];
    lane.count = count < seat->most ? count : seat->most;
    if (way.move == MIXED_AMENDED && !(flags & MIXED_FLAGS))
        lane.count = 0;
    lane.is_marked = flags & MIXED_MARKED;
    lane.kept = flags & MIXED_REAL ? 0xffffU : 0xffffffffU;
    lane.flipped = flags & MIXED_CONJUGATED & lane.kept;
    TC_UNROLL
    for (int j = 0; j < 4; j++) {
        const uint32_t u = entry[1] >> MIXED_U_SHIFT & (MIXED_U_COUNT - 1);
        lane.angles[j] = fft_angle_of(u * turns[j], pass->phase.sign);
        lane.angle_steps[j] =
            fft_angle_of((uint32_t)(int16_t)(entry[3] >> 16) * turns[j], pass->phase.sign);
    }
    return lane;
}

TC_DEVICE void mixed_move_lanes(const mixed_arguments *pass, const mixed_walk *walk,
                                mixed_seat seat, mixed_way way) {
    uint32_t turns[4] = {0, 0, 0, 0};
    if (mixed_is_twiddled(pass, way)) {
        const mixed_tile tile = mixed_posted_tile(pass, way.io, MIXED_GENERAL);
        TC_UNROLL
        for (int j = 0; j < way.width; j++)
            turns[j] = mixed_turns_of(pass, &tile, seat.transform + j);
    }
    uint32_t left = walk->rounds - (way.mends ? walk->plain_rounds : 0);
    TC_ROLLED
    do {
        const mixed_lane lane = mixed_open_lane(pass, walk, &seat, turns, way);
        seat.table += 16U * walk->round_lanes;
        if (--left)
            smooth_read_table(seat.entry, mixed_tables(pass) + seat.table, 16);
        mixed_move_lane(pass, walk, lane, way);
    } while (left);
}

// With the widest units that there are loops for.
TC_DEVICE void mixed_move_units(const mixed_arguments *pass, const mixed_walk *walk, uint32_t bits,
                                mixed_seat seat, mixed_way way, mixed_move move, int bytes) {
    const mixed_way ways[3] = {{way.io, way.level, move, 1, bytes, way.mends},
                               {way.io, way.level, move, 2, bytes, way.mends},
                               {way.io, way.level, move, 4, bytes, way.mends}};
    if (move < (way.io == FFT_INPUT ? MIXED_ZEROS : MIXED_CONVERTED) && move != MIXED_AVERAGED &&
        bits == 2)
        mixed_move_lanes(pass, walk, seat, ways[2]);
    else if (move == MIXED_IN_PARTS && (bits == 1 || way.mends))
        mixed_move_lanes(pass, walk, seat, ways[1]);
    else
        mixed_move_lanes(pass, walk, seat, ways[0]);
}

// These three turn the walk's move into a constant. A unit has 2^bits points.
TC_DEVICE void mixed_convert_seat(const mixed_arguments *pass, const mixed_walk *walk,
                                  uint32_t bits, mixed_seat seat, mixed_way way) {
    const bool has_halves = FFT_FORMAT_BYTES(pass->sides[way.io].format) == 2;
    const int others = way.io == FFT_INPUT ? 1 : 4;
    if (way.io == FFT_INPUT && has_halves && walk->move == MIXED_CONVERTED)
        mixed_move_units(pass, walk, bits, seat, way, MIXED_CONVERTED, 2);
    else if (walk->move == MIXED_CONVERTED)
        mixed_move_units(pass, walk, bits, seat, way, MIXED_CONVERTED, others);
    else if (has_halves)
        mixed_move_units(pass, walk, bits, seat, way, MIXED_CONVERTED_PARTS, 2);
    else
        mixed_move_units(pass, walk, bits, seat, way, MIXED_CONVERTED_PARTS, others);
}

TC_DEVICE void mixed_load_seat(const mixed_arguments *pass, const mixed_walk *walk, uint32_t bits,
                               mixed_seat seat, mixed_level level) {
    mixed_way way = {FFT_INPUT, level, MIXED_POINTS, 1, 2, false};
    const uint32_t move = level == MIXED_LEAN ? (uint32_t)MIXED_POINTS : walk->move;
    if (move < MIXED_AVERAGED)
        mixed_move_units(pass, walk, bits, seat, way, MIXED_POINTS, 2);
    else if (move == MIXED_AVERAGED)
        mixed_move_units(pass, walk, bits, seat, way, MIXED_AVERAGED, 2);
    else if (level < MIXED_MAPPED || move == MIXED_IN_PARTS)
        mixed_move_units(pass, walk, bits, seat, way, MIXED_IN_PARTS, 2);
    else
        mixed_convert_seat(pass, walk, bits, seat, way);
    if (move == MIXED_POINTS || !MIXED_IS_COPIED(move, 1 << bits))
        return;
    seat.table += 16U * walk->round_lanes * walk->plain_rounds;
    smooth_read_table(seat.entry, mixed_tables(pass) + seat.table, 16);
    tc_cp_async_wait();
    way.mends = true;
    if (move == MIXED_AMENDED)
        mixed_move_units(pass, walk, bits, seat, way, MIXED_AMENDED, 2);
    else if (move == MIXED_TWIDDLED)
        mixed_move_units(pass, walk, bits, seat, way, MIXED_TWIDDLED, 2);
    else
        mixed_move_units(pass, walk, bits, seat, way, MIXED_IN_PARTS, 2);
}

TC_DEVICE void mixed_store_seat(const mixed_arguments *pass, const mixed_walk *walk, uint32_t bits,
                                mixed_seat seat, mixed_level level) {
    const mixed_way way = {FFT_OUTPUT, level, MIXED_GATHERED, 4, 2, false};
    const uint32_t move = level == MIXED_LEAN ? (uint32_t)MIXED_POINTS : walk->move;
    if (walk->gathers && bits)
        mixed_move_lanes(pass, walk, seat, way);
    else if (move == MIXED_POINTS)
        mixed_move_units(pass, walk, bits, seat, way, MIXED_POINTS, 2);
    else if (move == MIXED_TWIDDLED)
        mixed_move_units(pass, walk, bits, seat, way, MIXED_TWIDDLED, 2);
    else if (move == MIXED_ZEROS)
        mixed_move_units(pass, walk, bits, seat, way, MIXED_ZEROS, 2);
    else if (level < MIXED_MAPPED || move == MIXED_IN_PARTS)
        mixed_move_units(pass, walk, bits, seat, way, MIXED_IN_PARTS, 2);
    else
        mixed_convert_seat(pass, walk, bits, seat, way);
}

// Most walks have no more seats than threads. The first entry is on its way while the block
// `waits`.
TC_DEVICE void mixed_walk_lanes(const mixed_arguments *pass, uint32_t number, uint32_t split,
                                fft_io io, mixed_level level, bool waits) {
    const mixed_walk *walk = &pass->walks[number];
    uint32_t first = 32 * tc_warp();
    TC_ROLLED
    do {
        const mixed_part part = mixed_posted_part(pass, number);
        const mixed_seat seat =
            mixed_open_seat(pass, walk, &part, split, first + tc_pin_word(tc_thread()) % 32);
        mixed_wait(waits, io);
        waits = false;
        if (first >= walk->seats << split)
            return;
        if (io == FFT_INPUT)
            mixed_load_seat(pass, walk, walk->width_bits - split, seat, level);
        else
            mixed_store_seat(pass, walk, walk->width_bits - split, seat, level);
        first += pass->threads;
    } while (first < walk->seats << split);
}

#endif
