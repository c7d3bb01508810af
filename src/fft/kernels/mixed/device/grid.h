// A walk over a grid. A thread takes one unit of lanes through a burst of steps, and neighbouring
// threads take neighbouring units.
#ifndef FFT_KERNELS_MIXED_DEVICE_GRID_H
#define FFT_KERNELS_MIXED_DEVICE_GRID_H

#include "fft/kernels/common/pinned.h"
#include "fft/kernels/mixed/device/points.h"

typedef struct {
    uint8_t *data[2]; // of each part
    uint32_t lane;
    int32_t count; // of the steps, that exist
    uint32_t offsets[MIXED_BURST];
    uint32_t slots[MIXED_BURST];
} mixed_burst;

TC_DEVICE int mixed_burst_steps(mixed_way way) {
    return way.width == 4 ? MIXED_BURST / 2 : MIXED_BURST;
}

TC_DEVICE uint8_t *mixed_address(const mixed_burst *burst, int i, int part) {
    return burst->data[part] + burst->offsets[i];
}

// The four-step twiddle W_N^(u v): u is this factor's frequency, and v the time of the later ones.
// The lanes are then the tile's transforms.
TC_DEVICE void mixed_twiddle(const mixed_arguments *pass, const mixed_tile *tile,
                             const mixed_burst *burst, uint32_t words[MIXED_BURST][4],
                             mixed_way way) {
    const fft_phase *phase = &pass->phase;
    if (way.level == MIXED_LEAN || pass->twiddled_side != way.io)
        return;
    TC_UNROLL
    for (int j = 0; j < way.width; j++) {
        const uint32_t v = tile->v + fft_divide(tile->column + burst->lane + j, &pass->inner);
        const uint32_t turns = v * phase->step[0] + (uint32_t)((uint64_t)v * phase->step[1] >> 32);
        TC_UNROLL
        for (int i = 0; i < mixed_burst_steps(way); i++)
            words[i][j] = mixed_twiddled(words[i][j], burst->slots[i], turns, phase->sign);
    }
}

TC_DEVICE void mixed_load_burst(const mixed_arguments *pass, const mixed_tile *tile,
                                const mixed_burst *burst, mixed_way way) {
    const bool has_parts = mixed_has_parts(way);
    uint32_t words[MIXED_BURST][4] = {{0}};
    TC_UNROLL
    for (int i = 0; i < mixed_burst_steps(way); i++) {
        if (way.move == MIXED_POINTS && (i == 0 || i < burst->count))
            tc_cp_async(burst->slots[i], mixed_address(burst, i, 0), way.width);
        TC_UNROLL
        for (int part = 0; part <= has_parts && way.move != MIXED_POINTS; part++)
            if (!has_parts || mixed_has_part(pass, burst->slots[i], part, way))
                tc_global_read(&words[i][2 * part], mixed_address(burst, i, part),
                               way.width * way.bytes * (has_parts ? 1 : 2));
    }
    if (way.move == MIXED_POINTS)
        return;
    TC_UNROLL
    for (int i = 0; i < mixed_burst_steps(way) && way.move != MIXED_AMENDED; i++)
        mixed_join(pass, words[i], burst->slots[i], way);
    if (way.move == MIXED_AMENDED)
        mixed_twiddle(pass, tile, burst, words, way);
    if (way.move == MIXED_AMENDED ||
        (way.move != MIXED_IN_PARTS && way.width == 1 && !pass->sides->is_real))
        mixed_amend(pass, words, burst->slots, mixed_burst_steps(way), way);
    TC_UNROLL
    for (int i = 0; i < mixed_burst_steps(way); i++)
        tc_shared_store(burst->slots[i] & MIXED_PLACE, words[i], way.width);
}

TC_DEVICE void mixed_store_unit(const mixed_arguments *pass, const mixed_burst *burst, int i,
                                const uint32_t words[4], mixed_way way) {
    const fft_complex wide =
        way.bytes == 4 ? mixed_widened(pass, words[0], burst->slots[i]) : fft_unpack(words[0]);
    if (way.move == MIXED_POINTS)
        tc_global_store(mixed_address(burst, i, 0), words, way.width);
    if (way.move == MIXED_CONVERTED)
        fft_write_point(mixed_address(burst, i, 0), wide, FFT_FP32);
    TC_UNROLL
    for (int part = 0; part < 2 && mixed_has_parts(way); part++) {
        if (!mixed_has_part(pass, burst->slots[i], part, way))
            continue;
        if (way.bytes == 4)
            fft_write_number(mixed_address(burst, i, part), part ? wide.im : wide.re, FFT_FP32);
        else
            mixed_write_part(mixed_address(burst, i, part), words, part, way.width);
    }
}

TC_DEVICE void mixed_store_burst(const mixed_arguments *pass, const mixed_walk *walk,
                                 const mixed_tile *tile, const mixed_burst *burst, mixed_way way) {
    const uint32_t place = way.level > MIXED_LEAN ? MIXED_PLACE : 0xffffffffU;
    uint32_t words[MIXED_BURST][4];
    if (way.move == MIXED_POINTS && way.width == 4 && walk->gathers) {
        uint32_t lanes[8];
        tc_global_read(lanes, pass->tables + (walk->lanes + 8 * burst->lane), 16);
        tc_global_read(&lanes[4], pass->tables + (walk->lanes + 8 * burst->lane) + 16, 16);
        TC_UNROLL
        for (int i = 0; i < 4 * mixed_burst_steps(way); i++)
            words[i / 4][i % 4] = smooth_shared_word((burst->slots[i / 4] & place) +
                                                     (lanes[i % 4 * 2 + 1] - lanes[1]));
    } else {
        TC_UNROLL
        for (int i = 0; i < mixed_burst_steps(way); i++)
            tc_shared_load(words[i], burst->slots[i] & place, way.width);
    }
    const bool conjugates = way.level > MIXED_LEAN && way.move != MIXED_IN_PARTS &&
                            (!mixed_has_parts(way) || !pass->sides[FFT_OUTPUT].is_real);
    TC_UNROLL
    for (int i = 0; i < way.width * mixed_burst_steps(way); i++)
        words[i / way.width][i % way.width] ^=
            burst->slots[i / way.width] & (conjugates ? MIXED_CONJUGATED : 0);
    if (way.move == MIXED_POINTS)
        mixed_twiddle(pass, tile, burst, words, way);
    TC_UNROLL
    for (int i = 0; i < mixed_burst_steps(way); i++)
        mixed_store_unit(pass, burst, i, words[i], way);
}

// The first step stands in for those that do not exist, which spares the others their checks.
TC_DEVICE void mixed_open_burst(const mixed_arguments *pass, const mixed_walk *walk,
                                const mixed_part *part, uint32_t first, mixed_way way,
                                mixed_burst *burst) {
    uint32_t lane[2];
    uint32_t steps[2 * MIXED_BURST];
    tc_global_read(lane, pass->tables + (walk->lanes + 8 * burst->lane), 8);
    const uint8_t *table = pass->tables + (walk->steps + 8 * first);
    burst->count = (int32_t)(part->steps - first);
    if (burst->count >= mixed_burst_steps(way) ||
        (way.io == FFT_INPUT && way.move == MIXED_POINTS)) {
        TC_UNROLL
        for (int i = 0; i < mixed_burst_steps(way); i += 2)
            tc_global_read(&steps[2 * i], table + 8 * i, 16);
    } else {
        TC_UNROLL
        for (int i = 0; i < mixed_burst_steps(way); i++)
            tc_global_read(&steps[2 * i], table + (i && i < burst->count ? 8 * i : 0), 8);
    }
    burst->data[0] = fft_pinned(part->data + lane[0]);
    if (mixed_has_parts(way))
        burst->data[1] = fft_pinned(burst->data[0] + walk->imaginary);
    TC_UNROLL
    for (int i = 0; i < mixed_burst_steps(way); i++) {
        burst->offsets[i] = steps[2 * i];
        burst->slots[i] = part->slot + lane[1] + steps[2 * i + 1];
    }
}

// For the width that the walk has, or for half of it, or for 1.
TC_DEVICE void mixed_move_grid(const mixed_arguments *pass, const mixed_walk *walk,
                               const mixed_tile *tile, const mixed_part *part, mixed_way way) {
    const uint32_t steps = (uint32_t)mixed_burst_steps(way);
    smooth_divider units = walk->units[way.width > 1];
    if (way.width == 2 && walk->width == 4) {
        units.divisor *= 2;
        units.multiplier /= 2;
    }
    const uint32_t items = (part->steps + steps - 1) / steps * units.divisor;
    TC_ROLLED
    for (uint32_t item = tc_pin_word(tc_thread()); item < items; item += pass->threads) {
        const uint32_t group = smooth_quotient(item, &units);
        mixed_burst burst;
        burst.lane = (item - group * units.divisor) * way.width;
        if (burst.lane >= part->lanes)
            continue;
        mixed_open_burst(pass, walk, part, steps * group, way, &burst);
        if (way.io == FFT_INPUT)
            mixed_load_burst(pass, tile, &burst, way);
        else
            mixed_store_burst(pass, walk, tile, &burst, way);
    }
}

// With the widest units that there are loops for.
TC_DEVICE void mixed_move_widest(const mixed_arguments *pass, const mixed_walk *walk,
                                 const mixed_tile *tile, const mixed_part *part, mixed_way way) {
    const mixed_way fours = {way.io, way.level, way.move, 4, way.bytes};
    const mixed_way twos = {way.io, way.level, way.move, 2, way.bytes};
    const uint32_t bytes = (uint32_t)way.bytes * (mixed_has_parts(way) ? 1 : 2);
    if ((way.io == FFT_INPUT || way.move < MIXED_CONVERTED) &&
        mixed_has_width(walk, part, 4, bytes))
        mixed_move_grid(pass, walk, tile, part, fours);
    else if (way.move == MIXED_IN_PARTS && mixed_has_width(walk, part, 2, bytes))
        mixed_move_grid(pass, walk, tile, part, twos);
    else
        mixed_move_grid(pass, walk, tile, part, way);
}

// Registers hold too few loads to cover the delay of memory, so L2 is asked for each step at once.
TC_DEVICE void mixed_prefetch_steps(const mixed_arguments *pass, const mixed_walk *walk,
                                    const mixed_part *part) {
    TC_ROLLED
    for (uint32_t step = tc_thread(); step < part->steps; step += pass->threads) {
        const uint8_t *row = part->data + fft_read(pass->tables + (walk->steps + 8 * step), 4);
        tc_prefetch_l2(row);
        tc_prefetch_l2(row + (walk->imaginary ? walk->imaginary : 64));
    }
}

// Points that are their own mirror images are real, whatever the roundings have left there. Their
// walk comes after the one that has stored them.
TC_DEVICE void mixed_store_zeros(const mixed_arguments *pass, const mixed_walk *walk,
                                 const mixed_part *part) {
    const smooth_divider *units = &walk->units[0];
    TC_ROLLED
    for (uint32_t item = tc_thread(); item < part->steps * units->divisor; item += pass->threads) {
        const uint32_t step = smooth_quotient(item, units);
        const uint32_t lane = item - step * units->divisor;
        const uint32_t offset = fft_read(pass->tables + (walk->lanes + 8 * lane), 4) +
                                fft_read(pass->tables + (walk->steps + 8 * step), 4);
        if (lane < part->lanes)
            fft_write_number(part->data + offset + walk->imaginary, 0,
                             pass->sides[FFT_OUTPUT].format);
    }
}

TC_DEVICE void mixed_walk_grid(const mixed_arguments *pass, const mixed_walk *walk,
                               const mixed_tile *tile, const mixed_part *part, fft_io io,
                               mixed_level level) {
    const int last = level == MIXED_LEAN      ? MIXED_POINTS
                     : level == MIXED_GENERAL ? MIXED_IN_PARTS
                                              : MIXED_CONVERTED_PARTS;
    if (level > MIXED_LEAN && io == FFT_INPUT && walk->move != MIXED_POINTS && !walk->compact_bytes)
        mixed_prefetch_steps(pass, walk, part);
    if (level > MIXED_LEAN && io == FFT_OUTPUT && walk->move == MIXED_ZEROS &&
        tile->own == tile->image && !tile->lacks)
        mixed_store_zeros(pass, walk, part);
    TC_UNROLL
    for (int move = MIXED_POINTS; move <= last; move++) {
        if ((level > MIXED_LEAN && move != walk->move) ||
            (move == MIXED_AMENDED && io == FFT_OUTPUT))
            continue;
        const mixed_way halves = {io, level, (mixed_move)move, 1, 2};
        const mixed_way others = {io, level, (mixed_move)move, 1, io == FFT_INPUT ? 1 : 4};
        if (move < MIXED_CONVERTED || ((io == FFT_INPUT || move == MIXED_CONVERTED_PARTS) &&
                                       FFT_FORMAT_BYTES(pass->sides[io].format) == 2))
            mixed_move_widest(pass, walk, tile, part, halves);
        else
            mixed_move_widest(pass, walk, tile, part, others);
    }
}

#endif
