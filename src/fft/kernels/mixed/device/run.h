// A walk over a run: points that follow each other in memory.
#ifndef FFT_KERNELS_MIXED_DEVICE_RUN_H
#define FFT_KERNELS_MIXED_DEVICE_RUN_H

#include "fft/kernels/mixed/device/points.h"

typedef enum { MIXED_EVEN, MIXED_LISTED, MIXED_FLAGGED } mixed_places;

// An entry of the table stands for the slot 4 entry + base + (its highest bit) flag.
typedef struct {
    mixed_places places; // a constant
    uint32_t base, flag;
} mixed_decoder;

TC_DEVICE uint32_t mixed_run_slot(mixed_decoder decoder, uint32_t entry) {
    return decoder.places == MIXED_EVEN ? entry
           : decoder.places == MIXED_FLAGGED
               ? (entry >> MIXED_FLAG_SHIFT) * decoder.flag + (4 * entry + decoder.base)
               : 4 * entry + decoder.base;
}

// In these two, the `count` units lie a warp's width apart. `count` is a constant.
TC_DEVICE void mixed_load_units(const mixed_arguments *pass, const uint8_t *data,
                                uint32_t entries[MIXED_BURST][2], mixed_decoder decoder, int count,
                                mixed_way way) {
    uint32_t words[MIXED_BURST][4];
    uint32_t slots[MIXED_BURST];
    TC_UNROLL
    for (int i = 0; i < count; i++) {
        slots[i] = mixed_run_slot(decoder, entries[i][0]);
        if (way.move == MIXED_POINTS)
            tc_cp_async(slots[i], data + 128 * i * way.width, way.width);
        else
            tc_l2_load(words[i], data + 128 * i, 1);
    }
    if (way.move == MIXED_POINTS)
        return;
    mixed_amend(pass, words, slots, count, way);
    TC_UNROLL
    for (int i = 0; i < count; i++)
        tc_shared_store_if(entries[i][0] != MIXED_NOWHERE, slots[i] & MIXED_PLACE, words[i][0]);
}

TC_DEVICE void mixed_store_units(const mixed_arguments *pass, uint8_t *data,
                                 uint32_t entries[MIXED_BURST][2], mixed_decoder decoder, int count,
                                 mixed_way way) {
    uint32_t words[MIXED_BURST][4];
    uint32_t slots[MIXED_BURST];
    TC_UNROLL
    for (int i = 0; i < count; i++) {
        if (decoder.places == MIXED_EVEN)
            tc_shared_load(words[i], entries[i][0], way.width);
        TC_UNROLL
        for (int j = 0; j < way.width && decoder.places != MIXED_EVEN; j++) {
            slots[i] =
                mixed_run_slot(decoder, way.width == 1 ? entries[i][0]
                                                       : entries[i][j / 2] >> j % 2 * 16 & 0xffffU);
            words[i][j] =
                decoder.places == MIXED_FLAGGED
                    ? smooth_shared_word(slots[i] & MIXED_PLACE) ^ (slots[i] & MIXED_CONJUGATED)
                    : smooth_shared_word(slots[i]);
        }
    }
    TC_UNROLL
    for (int i = 0; i < count; i++) {
        if (way.move == MIXED_POINTS) {
            tc_global_store(data + 128 * i * way.width, words[i], way.width);
            continue;
        }
        fft_write_point(data + 256 * i, mixed_widened(pass, words[i][0], slots[i]), FFT_FP32);
    }
}

TC_DEVICE void mixed_move_units(const mixed_arguments *pass, const mixed_walk *walk,
                                const mixed_part *part, mixed_decoder decoder, uint32_t unit,
                                int count, mixed_way way) {
    uint8_t *data = part->data + (uint64_t)unit * (2 * way.bytes * way.width);
    const uint8_t *table = pass->tables + walk->lanes + (uint64_t)unit * (2 * way.width);
    uint32_t entries[MIXED_BURST][2];
    TC_UNROLL
    for (int i = 0; i < count; i++) {
        const uint32_t point = (unit + 32 * i) * way.width;
        if (decoder.places == MIXED_EVEN)
            entries[i][0] =
                part->slot + 4 * point + smooth_quotient(point, &walk->gap) * walk->gap_bytes;
        else
            tc_global_read(entries[i], table + 64 * i * way.width, 2 * way.width);
    }
    if (way.io == FFT_INPUT)
        mixed_load_units(pass, data, entries, decoder, count, way);
    else
        mixed_store_units(pass, data, entries, decoder, count, way);
}

// A warp takes a burst of neighbours at a time, so that they lie at constant distances.
TC_DEVICE void mixed_move_run(const mixed_arguments *pass, const mixed_walk *walk,
                              const mixed_part *part, mixed_way way, mixed_places places) {
    const int burst = way.width == 1 ? MIXED_BURST : MIXED_BURST / 2;
    const uint32_t units = part->lanes / way.width;
    const uint32_t bursts_end = units - units % (32 * burst);
    // Pinned, the load's first index does not wait in a register for the store.
    const uint32_t thread = tc_pin_word(tc_thread());
    mixed_decoder decoder = {places, part->slot, 0};
    if (places == MIXED_FLAGGED) {
        decoder.base = tc_pin_word(part->slot + walk->flags);
        decoder.flag = tc_pin_word(walk->flag ? walk->flag - (4U << MIXED_FLAG_SHIFT) : 0);
    }
    TC_ROLLED
    for (uint32_t unit = thread / 32 * (32 * burst) + thread % 32; unit < bursts_end;
         unit += burst * pass->threads)
        mixed_move_units(pass, walk, part, decoder, unit, burst, way);
    // The last warps had the fewest bursts.
    TC_ROLLED
    for (uint32_t unit = bursts_end + (pass->threads - 1 - (thread ^ 31)); unit < units;
         unit += pass->threads)
        mixed_move_units(pass, walk, part, decoder, unit, 1, way);
}

// Vectors have no flags, and are loaded only where the places are even. No run is of integers.
TC_DEVICE void mixed_walk_run(const mixed_arguments *pass, const mixed_walk *walk,
                              const mixed_part *part, fft_io io, mixed_level level) {
    const mixed_way vectors = {io, level, MIXED_POINTS, 4, 2};
    const mixed_way words = {io, level, MIXED_POINTS, 1, 2};
    const mixed_way amended = {io, level, io == FFT_INPUT ? MIXED_AMENDED : MIXED_POINTS, 1, 2};
    const mixed_way widened = {io, level, MIXED_CONVERTED, 1, 4};
    const bool in_vectors = mixed_has_width(walk, part, 4, 4);
    if (level == MIXED_MAPPED && io == FFT_OUTPUT && walk->move == MIXED_CONVERTED)
        mixed_move_run(pass, walk, part, widened, MIXED_FLAGGED);
    else if (in_vectors && !walk->gathers)
        mixed_move_run(pass, walk, part, vectors, MIXED_EVEN);
    else if (in_vectors && io == FFT_OUTPUT)
        mixed_move_run(pass, walk, part, vectors, MIXED_LISTED);
    else if (io == FFT_INPUT && walk->gap.divisor)
        mixed_move_run(pass, walk, part, words, MIXED_EVEN);
    else if (level > MIXED_LEAN && (walk->flag || walk->flags))
        mixed_move_run(pass, walk, part, amended, MIXED_FLAGGED);
    else
        mixed_move_run(pass, walk, part, words, MIXED_LISTED);
}

#endif
