// A walk over a grid. A thread takes one unit of lanes through a burst of steps, and neighbouring
// threads take neighbouring units.
#ifndef FFT_KERNELS_PLAIN_DEVICE_GRID_H
#define FFT_KERNELS_PLAIN_DEVICE_GRID_H

#include <string.h>

#include "fft/kernels/plain/device/points.h"

typedef struct {
    uint8_t *data[2]; // of each part
    uint32_t lane;
    int32_t count; // of the steps, that exist
    uint32_t offsets[PLAIN_BURST];
    uint32_t slots[PLAIN_BURST];
} plain_burst;

TC_DEVICE int plain_burst_steps(plain_way way) {
    return way.width == 4 ? PLAIN_BURST / 2 : PLAIN_BURST;
}

// Or the compiler would add up each address from all its terms.
TC_DEVICE uint8_t *plain_pinned(uint8_t *pointer) {
    uint32_t words[2];
    memcpy(words, (const void *)&pointer, sizeof words);
    words[0] = tc_pin_word(words[0]);
    words[1] = tc_pin_word(words[1]);
    memcpy((void *)&pointer, words, sizeof words);
    return pointer;
}

TC_DEVICE uint8_t *plain_address(const plain_burst *burst, int i, int part) {
    return burst->data[part] + burst->offsets[i];
}

// The four-step twiddle W_N^(u v): u is this factor's frequency, and v the time of the later ones.
// The lanes are then the tile's transforms.
TC_DEVICE void plain_twiddle(const plain_arguments *pass, const plain_tile *tile,
                             const plain_burst *burst, uint32_t words[PLAIN_BURST][4],
                             plain_way way) {
    const fft_phase *phase = &pass->phase;
    if (way.level == PLAIN_LEAN || pass->twiddled_side != way.io)
        return;
    TC_UNROLL
    for (int j = 0; j < way.width; j++) {
        const uint32_t v = tile->v + fft_divide(tile->column + burst->lane + j, &pass->inner);
        const uint32_t turns = v * phase->step[0] + (uint32_t)((uint64_t)v * phase->step[1] >> 32);
        TC_UNROLL
        for (int i = 0; i < plain_burst_steps(way); i++)
            words[i][j] = plain_twiddled(words[i][j], burst->slots[i], turns, phase->sign);
    }
}

TC_DEVICE void plain_load_burst(const plain_arguments *pass, const plain_tile *tile,
                                const plain_burst *burst, plain_way way) {
    const bool has_parts = plain_has_parts(way);
    uint32_t words[PLAIN_BURST][4] = {{0}};
    TC_UNROLL
    for (int i = 0; i < plain_burst_steps(way); i++) {
        if (way.move == PLAIN_POINTS && (i == 0 || i < burst->count))
            tc_cp_async(burst->slots[i], plain_address(burst, i, 0), way.width);
        TC_UNROLL
        for (int part = 0; part <= has_parts && way.move != PLAIN_POINTS; part++)
            if (!has_parts || plain_has_part(pass, burst->slots[i], part, way))
                tc_global_read(&words[i][2 * part], plain_address(burst, i, part),
                               way.width * way.bytes * (has_parts ? 1 : 2));
    }
    if (way.move == PLAIN_POINTS)
        return;
    TC_UNROLL
    for (int i = 0; i < plain_burst_steps(way) && way.move != PLAIN_AMENDED; i++)
        plain_join(pass, words[i], burst->slots[i], way);
    if (way.move == PLAIN_AMENDED)
        plain_twiddle(pass, tile, burst, words, way);
    if (way.move == PLAIN_AMENDED ||
        (way.move != PLAIN_IN_PARTS && way.width == 1 && !pass->sides->is_real))
        plain_amend(pass, words, burst->slots, plain_burst_steps(way), way);
    TC_UNROLL
    for (int i = 0; i < plain_burst_steps(way); i++)
        tc_shared_store(burst->slots[i] & PLAIN_PLACE, words[i], way.width);
}

TC_DEVICE void plain_store_unit(const plain_arguments *pass, const plain_burst *burst, int i,
                                const uint32_t words[4], plain_way way) {
    const fft_complex wide =
        way.bytes == 4 ? plain_widened(pass, words[0], burst->slots[i]) : fft_unpack(words[0]);
    if (way.move == PLAIN_POINTS)
        tc_global_store(plain_address(burst, i, 0), words, way.width);
    if (way.move == PLAIN_CONVERTED)
        fft_write_point(plain_address(burst, i, 0), wide, FFT_FP32);
    TC_UNROLL
    for (int part = 0; part < 2 && plain_has_parts(way); part++) {
        if (!plain_has_part(pass, burst->slots[i], part, way))
            continue;
        if (way.bytes == 4)
            fft_write_number(plain_address(burst, i, part), part ? wide.im : wide.re, FFT_FP32);
        else
            plain_write_part(plain_address(burst, i, part), words, part, way.width);
    }
}

TC_DEVICE void plain_store_burst(const plain_arguments *pass, const plain_walk *walk,
                                 const plain_tile *tile, const plain_burst *burst, plain_way way) {
    const uint32_t place = way.level > PLAIN_LEAN ? PLAIN_PLACE : 0xffffffffU;
    uint32_t words[PLAIN_BURST][4];
    if (way.move == PLAIN_POINTS && way.width == 4 && walk->gathers) {
        uint32_t lanes[8];
        tc_global_read(lanes, pass->tables + (walk->lanes + 8 * burst->lane), 16);
        tc_global_read(&lanes[4], pass->tables + (walk->lanes + 8 * burst->lane) + 16, 16);
        TC_UNROLL
        for (int i = 0; i < 4 * plain_burst_steps(way); i++)
            words[i / 4][i % 4] = smooth_shared_word((burst->slots[i / 4] & place) +
                                                     (lanes[i % 4 * 2 + 1] - lanes[1]));
    } else {
        TC_UNROLL
        for (int i = 0; i < plain_burst_steps(way); i++)
            tc_shared_load(words[i], burst->slots[i] & place, way.width);
    }
    const bool conjugates = way.level > PLAIN_LEAN && way.move != PLAIN_IN_PARTS &&
                            (!plain_has_parts(way) || !pass->sides[FFT_OUTPUT].is_real);
    TC_UNROLL
    for (int i = 0; i < way.width * plain_burst_steps(way); i++)
        words[i / way.width][i % way.width] ^=
            burst->slots[i / way.width] & (conjugates ? PLAIN_CONJUGATED : 0);
    if (way.move == PLAIN_POINTS)
        plain_twiddle(pass, tile, burst, words, way);
    TC_UNROLL
    for (int i = 0; i < plain_burst_steps(way); i++)
        plain_store_unit(pass, burst, i, words[i], way);
}

// The first step stands in for those that do not exist, which spares the others their checks.
TC_DEVICE void plain_open_burst(const plain_arguments *pass, const plain_walk *walk,
                                const plain_part *part, uint32_t first, plain_way way,
                                plain_burst *burst) {
    uint32_t lane[2];
    uint32_t steps[2 * PLAIN_BURST];
    tc_global_read(lane, pass->tables + (walk->lanes + 8 * burst->lane), 8);
    const uint8_t *table = pass->tables + (walk->steps + 8 * first);
    burst->count = (int32_t)(part->steps - first);
    if (burst->count >= plain_burst_steps(way) ||
        (way.io == FFT_INPUT && way.move == PLAIN_POINTS)) {
        TC_UNROLL
        for (int i = 0; i < plain_burst_steps(way); i += 2)
            tc_global_read(&steps[2 * i], table + 8 * i, 16);
    } else {
        TC_UNROLL
        for (int i = 0; i < plain_burst_steps(way); i++)
            tc_global_read(&steps[2 * i], table + (i && i < burst->count ? 8 * i : 0), 8);
    }
    burst->data[0] = plain_pinned(part->data + lane[0]);
    if (plain_has_parts(way))
        burst->data[1] = plain_pinned(burst->data[0] + walk->imaginary);
    TC_UNROLL
    for (int i = 0; i < plain_burst_steps(way); i++) {
        burst->offsets[i] = steps[2 * i];
        burst->slots[i] = part->slot + lane[1] + steps[2 * i + 1];
    }
}

// For the width that the walk has, or for half of it, or for 1.
TC_DEVICE void plain_move_grid(const plain_arguments *pass, const plain_walk *walk,
                               const plain_tile *tile, const plain_part *part, plain_way way) {
    const uint32_t steps = (uint32_t)plain_burst_steps(way);
    smooth_divider units = walk->units[way.width > 1];
    if (way.width == 2 && walk->width == 4) {
        units.divisor *= 2;
        units.multiplier /= 2;
    }
    const uint32_t items = (part->steps + steps - 1) / steps * units.divisor;
    TC_ROLLED
    for (uint32_t item = tc_pin_word(tc_thread()); item < items; item += pass->threads) {
        const uint32_t group = smooth_quotient(item, &units);
        plain_burst burst;
        burst.lane = (item - group * units.divisor) * way.width;
        if (burst.lane >= part->lanes)
            continue;
        plain_open_burst(pass, walk, part, steps * group, way, &burst);
        if (way.io == FFT_INPUT)
            plain_load_burst(pass, tile, &burst, way);
        else
            plain_store_burst(pass, walk, tile, &burst, way);
    }
}

// With the widest units that there are loops for.
TC_DEVICE void plain_move_widest(const plain_arguments *pass, const plain_walk *walk,
                                 const plain_tile *tile, const plain_part *part, plain_way way) {
    const plain_way fours = {way.io, way.level, way.move, 4, way.bytes};
    const plain_way twos = {way.io, way.level, way.move, 2, way.bytes};
    const uint32_t bytes = (uint32_t)way.bytes * (plain_has_parts(way) ? 1 : 2);
    if ((way.io == FFT_INPUT || way.move < PLAIN_CONVERTED) &&
        plain_has_width(walk, part, 4, bytes))
        plain_move_grid(pass, walk, tile, part, fours);
    else if (way.move == PLAIN_IN_PARTS && plain_has_width(walk, part, 2, bytes))
        plain_move_grid(pass, walk, tile, part, twos);
    else
        plain_move_grid(pass, walk, tile, part, way);
}

// Registers hold too few loads to cover the delay of memory, so L2 is asked for each step at once.
TC_DEVICE void plain_prefetch_steps(const plain_arguments *pass, const plain_walk *walk,
                                    const plain_part *part) {
    TC_ROLLED
    for (uint32_t step = tc_thread(); step < part->steps; step += pass->threads) {
        const uint8_t *row = part->data + fft_read(pass->tables + (walk->steps + 8 * step), 4);
        tc_prefetch_l2(row);
        tc_prefetch_l2(row + (walk->imaginary ? walk->imaginary : 64));
    }
}

// Points that are their own mirror images are real, whatever the roundings have left there. Their
// walk comes after the one that has stored them.
TC_DEVICE void plain_store_zeros(const plain_arguments *pass, const plain_walk *walk,
                                 const plain_part *part) {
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

TC_DEVICE void plain_walk_grid(const plain_arguments *pass, const plain_walk *walk,
                               const plain_tile *tile, const plain_part *part, fft_io io,
                               plain_level level) {
    const int last = level == PLAIN_LEAN      ? PLAIN_POINTS
                     : level == PLAIN_GENERAL ? PLAIN_IN_PARTS
                                              : PLAIN_CONVERTED_PARTS;
    if (level > PLAIN_LEAN && io == FFT_INPUT && walk->move != PLAIN_POINTS && !walk->compact_bytes)
        plain_prefetch_steps(pass, walk, part);
    if (level > PLAIN_LEAN && io == FFT_OUTPUT && walk->move == PLAIN_ZEROS &&
        tile->own == tile->image && !tile->lacks)
        plain_store_zeros(pass, walk, part);
    TC_UNROLL
    for (int move = PLAIN_POINTS; move <= last; move++) {
        if ((level > PLAIN_LEAN && move != walk->move) ||
            (move == PLAIN_AMENDED && io == FFT_OUTPUT))
            continue;
        const plain_way halves = {io, level, (plain_move)move, 1, 2};
        const plain_way others = {io, level, (plain_move)move, 1, io == FFT_INPUT ? 1 : 4};
        if (move < PLAIN_CONVERTED || ((io == FFT_INPUT || move == PLAIN_CONVERTED_PARTS) &&
                                       FFT_FORMAT_BYTES(pass->sides[io].format) == 2))
            plain_move_widest(pass, walk, tile, part, halves);
        else
            plain_move_widest(pass, walk, tile, part, others);
    }
}

#endif
