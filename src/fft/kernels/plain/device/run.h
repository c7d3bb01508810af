// A walk over a run: points that follow each other in memory.
#ifndef FFT_KERNELS_PLAIN_DEVICE_RUN_H
#define FFT_KERNELS_PLAIN_DEVICE_RUN_H

#include "fft/kernels/plain/device/points.h"

// What a loop is compiled for. Every field is a constant.
typedef struct {
    fft_io io;
    plain_move move;
    int width;
    bool has_table;
    bool has_flags;
} plain_way;

// An entry of the table stands for the slot 4 entry + base + (its highest bit) flag.
typedef struct {
    uint32_t base, flag;
} plain_decoder;

TC_DEVICE uint32_t plain_run_slot(plain_decoder decoder, uint32_t entry, plain_way way) {
    return !way.has_table  ? entry
           : way.has_flags ? (entry >> PLAIN_FLAG_SHIFT) * decoder.flag + (4 * entry + decoder.base)
                           : 4 * entry + decoder.base;
}

// The `count` units from `unit` on that lie a warp's width apart. `count` is a constant.
TC_DEVICE void plain_move_burst(const plain_arguments *pass, const plain_walk *walk,
                                const plain_part *part, plain_decoder decoder, uint32_t unit, int count, plain_way way) {
    uint8_t *data = part->data + (uint64_t)unit * (4 * way.width);
    const uint8_t *table = pass->tables + walk->lanes + (uint64_t)unit * (2 * way.width);
    uint32_t entries[PLAIN_BURST][2];
    uint32_t words[PLAIN_BURST][4];
    TC_UNROLL
    for (int i = 0; i < count; i++) {
        const uint32_t point = (unit + 32 * i) * way.width;
        if (way.has_table)
            tc_global_read(entries[i], table + 64 * i * way.width, 2 * way.width);
        else
            entries[i][0] =
                part->slot + 4 * point + smooth_quotient(point, &walk->gap) * walk->gap_bytes;
        if (way.move == PLAIN_AMENDED)
            tc_l2_load(words[i], data + 128 * i, 1);
    }
    uint32_t slots[PLAIN_BURST];
    TC_UNROLL
    for (int i = 0; i < count && way.io == FFT_INPUT; i++) {
        slots[i] = plain_run_slot(decoder, entries[i][0], way);
        if (way.move == PLAIN_POINTS)
            tc_cp_async(slots[i], data + 128 * i * way.width, way.width);
    }
    if (way.move == PLAIN_AMENDED)
        plain_amend(words, slots, count, 1);
    TC_UNROLL
    for (int i = 0; i < count && way.move == PLAIN_AMENDED; i++)
        tc_shared_store_if(entries[i][0] != PLAIN_NOWHERE, slots[i] & PLAIN_PLACE, words[i][0]);
    TC_UNROLL
    for (int i = 0; i < count && way.io == FFT_OUTPUT; i++) {
        if (!way.has_table)
            tc_shared_load(words[i], entries[i][0], way.width);
        TC_UNROLL
        for (int j = 0; j < way.width && way.has_table; j++) {
            const uint32_t entry =
                way.width == 1 ? entries[i][0] : entries[i][j / 2] >> j % 2 * 16 & 0xffffU;
            const uint32_t slot = plain_run_slot(decoder, entry, way);
            words[i][j] = way.has_flags
                              ? smooth_shared_word(slot & PLAIN_PLACE) ^ (slot & PLAIN_CONJUGATED)
                              : smooth_shared_word(slot);
        }
    }
    TC_UNROLL
    for (int i = 0; i < count && way.io == FFT_OUTPUT; i++)
        tc_global_store(data + 128 * i * way.width, words[i], way.width);
}

// A warp takes a burst of neighbours at a time, so that they lie at constant distances.
TC_DEVICE void plain_move_run(const plain_arguments *pass, const plain_walk *walk,
                              const plain_part *part, plain_way way) {
    const int burst = way.width == 1 ? PLAIN_BURST : PLAIN_BURST / 2;
    const uint32_t units = part->lanes / way.width;
    const uint32_t bursts_end = units - units % (32 * burst);
    // Pinned, the load's first index does not wait in a register for the store.
    const uint32_t thread = tc_pin_word(tc_thread());
    plain_decoder decoder = {part->slot, 0};
    if (way.has_flags) {
        decoder.base = tc_pin_word(part->slot + walk->flags);
        decoder.flag = tc_pin_word(walk->flag ? walk->flag - (4U << PLAIN_FLAG_SHIFT) : 0);
    }
    TC_ROLLED
    for (uint32_t unit = thread / 32 * (32 * burst) + thread % 32; unit < bursts_end;
         unit += burst * pass->threads)
        plain_move_burst(pass, walk, part, decoder, unit, burst, way);
    // The last warps had the fewest bursts.
    TC_ROLLED
    for (uint32_t unit = bursts_end + (pass->threads - 1 - (thread ^ 31)); unit < units;
         unit += pass->threads)
        plain_move_burst(pass, walk, part, decoder, unit, 1, way);
}

TC_DEVICE void plain_move_run_by(const plain_arguments *pass, const plain_walk *walk,
                                 const plain_part *part, fft_io io, int width, bool has_table,
                                 bool has_flags) {
    const plain_way way = {io, has_flags && io == FFT_INPUT ? PLAIN_AMENDED : PLAIN_POINTS, width,
                           has_table, has_flags};
    plain_move_run(pass, walk, part, way);
}

// Vectors are loaded only where the places are even, and have no flags.
TC_DEVICE void plain_walk_run(const plain_arguments *pass, const plain_walk *walk,
                              const plain_part *part, fft_io io, bool lean) {
    const bool in_vectors = walk->width == 4 && part->lanes % 4 == 0;
    if (in_vectors && !walk->gathers)
        plain_move_run_by(pass, walk, part, io, 4, false, false);
    else if (in_vectors && io == FFT_OUTPUT)
        plain_move_run_by(pass, walk, part, io, 4, true, false);
    else if (io == FFT_INPUT && walk->gap.divisor)
        plain_move_run_by(pass, walk, part, io, 1, false, false);
    else if (!lean && (walk->flag || walk->flags))
        plain_move_run_by(pass, walk, part, io, 1, true, true);
    else
        plain_move_run_by(pass, walk, part, io, 1, true, false);
}

#endif
