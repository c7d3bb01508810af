// A walk over a grid. A thread takes one unit of lanes through a burst of steps, and neighbouring
// threads take neighbouring units.
#ifndef FFT_KERNELS_PLAIN_DEVICE_GRID_H
#define FFT_KERNELS_PLAIN_DEVICE_GRID_H

#include <string.h>

#include "fft/kernels/plain/device/run.h"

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
    const fft_phase *phase = &pass->sides[way.io].phase;
    if (!way.has_flags || phase->sign == 0)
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
    uint32_t words[PLAIN_BURST][4];
    TC_UNROLL
    for (int i = 0; i < plain_burst_steps(way); i++) {
        if (way.move == PLAIN_AMENDED)
            tc_global_read(words[i], plain_address(burst, i, 0), 4 * way.width);
        else if (way.move == PLAIN_IN_PARTS)
            plain_read_parts(words[i], plain_address(burst, i, 0), plain_address(burst, i, 1),
                             burst->slots[i], way.width);
        else if (i == 0 || i < burst->count)
            tc_cp_async(burst->slots[i], plain_address(burst, i, 0), way.width);
    }
    if (way.move == PLAIN_AMENDED) {
        plain_twiddle(pass, tile, burst, words, way);
        plain_amend(words, burst->slots, plain_burst_steps(way), way.width);
    }
    TC_UNROLL
    for (int i = 0; i < plain_burst_steps(way); i++) {
        if (way.move == PLAIN_AMENDED)
            tc_shared_store(burst->slots[i] & PLAIN_PLACE, words[i], way.width);
        else if (way.move == PLAIN_IN_PARTS)
            plain_put_parts(words[i], burst->slots[i], way.width);
    }
}

TC_DEVICE void plain_store_burst(const plain_arguments *pass, const plain_walk *walk,
                                 const plain_tile *tile, const plain_burst *burst, plain_way way) {
    const uint32_t place = way.has_flags ? PLAIN_PLACE : 0xffffffffU;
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
    TC_UNROLL
    for (int i = 0; i < way.width * plain_burst_steps(way); i++)
        if (way.move == PLAIN_POINTS && way.has_flags)
            words[i / way.width][i % way.width] ^=
                burst->slots[i / way.width] & PLAIN_CONJUGATED;
    if (way.move == PLAIN_POINTS)
        plain_twiddle(pass, tile, burst, words, way);
    TC_UNROLL
    for (int i = 0; i < plain_burst_steps(way); i++) {
        if (way.move == PLAIN_POINTS)
            tc_global_store(plain_address(burst, i, 0), words[i], way.width);
        else
            plain_write_part(plain_address(burst, i, 0), words[i], 0, way.width);
        if (way.move == PLAIN_IN_PARTS && !(burst->slots[i] & PLAIN_ALONE))
            plain_write_part(plain_address(burst, i, 1), words[i], 1, way.width);
    }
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
    if (way.move == PLAIN_IN_PARTS)
        burst->data[1] = plain_pinned(burst->data[0] + pass->sides[way.io].imaginary);
    TC_UNROLL
    for (int i = 0; i < plain_burst_steps(way); i++) {
        burst->offsets[i] = steps[2 * i];
        burst->slots[i] = part->slot + lane[1] + steps[2 * i + 1];
    }
}

TC_DEVICE void plain_move_grid(const plain_arguments *pass, const plain_walk *walk,
                               const plain_tile *tile, const plain_part *part, fft_io io,
                               plain_move move, int width, bool lean) {
    const plain_way way = {io, move, width, true, !lean};
    const uint32_t steps = (uint32_t)plain_burst_steps(way);
    const smooth_divider *units = &walk->units[width > 1];
    const uint32_t items = (part->steps + steps - 1) / steps * units->divisor;
    plain_burst burst;
    TC_ROLLED
    for (uint32_t item = tc_pin_word(tc_thread()); item < items; item += pass->threads) {
        const uint32_t group = smooth_quotient(item, units);
        burst.lane = (item - group * units->divisor) * width;
        if (burst.lane >= part->lanes)
            continue;
        plain_open_burst(pass, walk, part, steps * group, way, &burst);
        if (io == FFT_INPUT)
            plain_load_burst(pass, tile, &burst, way);
        else
            plain_store_burst(pass, walk, tile, &burst, way);
    }
}

// Registers hold too few loads to cover the delay of memory, so L2 is asked for each step at once.
TC_DEVICE void plain_prefetch_steps(const plain_arguments *pass, const plain_walk *walk,
                                    const plain_part *part) {
    const uint8_t *first =
        part->data + fft_read(pass->tables + walk->lanes, 4);
    TC_ROLLED
    for (uint32_t step = tc_thread(); step < part->steps; step += pass->threads) {
        const uint8_t *row =
            first + fft_read(pass->tables + (walk->steps + 8 * step), 4);
        tc_prefetch_l2(row);
        tc_prefetch_l2(row + (walk->move == PLAIN_AMENDED ? 64 : pass->sides[FFT_INPUT].imaginary));
    }
}

TC_DEVICE void plain_walk_grid(const plain_arguments *pass, const plain_walk *walk,
                               const plain_tile *tile, const plain_part *part, fft_io io,
                               bool lean) {
    const uint32_t width = part->lanes & (walk->width - 1) ? 1 : walk->width;
    if (!lean && io == FFT_INPUT && walk->move != PLAIN_POINTS && !walk->compact_bytes)
        plain_prefetch_steps(pass, walk, part);
    TC_UNROLL
    for (int move = PLAIN_POINTS; move <= (lean ? PLAIN_POINTS : PLAIN_IN_PARTS); move++) {
        if ((!lean && move != (int)walk->move) || (move == PLAIN_AMENDED && io == FFT_OUTPUT))
            continue;
        if (width == 4)
            plain_move_grid(pass, walk, tile, part, io, (plain_move)move, 4, lean);
        else if (width == 2 && move == PLAIN_IN_PARTS)
            plain_move_grid(pass, walk, tile, part, io, (plain_move)move, 2, lean);
        else
            plain_move_grid(pass, walk, tile, part, io, (plain_move)move, 1, lean);
    }
}

#endif
