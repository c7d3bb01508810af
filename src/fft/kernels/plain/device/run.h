// A walk over a run: points that follow each other in memory.
#ifndef FFT_KERNELS_PLAIN_DEVICE_RUN_H
#define FFT_KERNELS_PLAIN_DEVICE_RUN_H

#include "fft/kernels/plain/device/points.h"

typedef enum { PLAIN_EVEN, PLAIN_LISTED, PLAIN_FLAGGED } plain_places;

// An entry of the table stands for the slot 4 entry + base + (its highest bit) flag.
typedef struct {
    plain_places places; // a constant
    uint32_t base, flag;
} plain_decoder;

TC_DEVICE uint32_t plain_run_slot(plain_decoder decoder, uint32_t entry) {
    return decoder.places == PLAIN_EVEN ? entry
           : decoder.places == PLAIN_FLAGGED
               ? (entry >> PLAIN_FLAG_SHIFT) * decoder.flag + (4 * entry + decoder.base)
               : 4 * entry + decoder.base;
}

// In these two, the `count` units lie a warp's width apart. `count` is a constant.
TC_DEVICE void plain_load_units(const plain_arguments *pass, const uint8_t *data,
                                uint32_t entries[PLAIN_BURST][2], plain_decoder decoder, int count,
                                plain_way way) {
    uint32_t words[PLAIN_BURST][4];
    uint32_t slots[PLAIN_BURST];
    TC_UNROLL
    for (int i = 0; i < count; i++) {
        slots[i] = plain_run_slot(decoder, entries[i][0]);
        if (way.move == PLAIN_POINTS)
            tc_cp_async(slots[i], data + 128 * i * way.width, way.width);
        else
            tc_l2_load(words[i], data + 128 * i, 1);
    }
    if (way.move == PLAIN_POINTS)
        return;
    plain_amend(pass, words, slots, count, way);
    TC_UNROLL
    for (int i = 0; i < count; i++)
        tc_shared_store_if(entries[i][0] != PLAIN_NOWHERE, slots[i] & PLAIN_PLACE, words[i][0]);
}

TC_DEVICE void plain_store_units(const plain_arguments *pass, uint8_t *data,
                                 uint32_t entries[PLAIN_BURST][2], plain_decoder decoder, int count,
                                 plain_way way) {
    uint32_t words[PLAIN_BURST][4];
    uint32_t slots[PLAIN_BURST];
    TC_UNROLL
    for (int i = 0; i < count; i++) {
        if (decoder.places == PLAIN_EVEN)
            tc_shared_load(words[i], entries[i][0], way.width);
        TC_UNROLL
        for (int j = 0; j < way.width && decoder.places != PLAIN_EVEN; j++) {
            slots[i] =
                plain_run_slot(decoder, way.width == 1 ? entries[i][0]
                                                       : entries[i][j / 2] >> j % 2 * 16 & 0xffffU);
            words[i][j] =
                decoder.places == PLAIN_FLAGGED
                    ? smooth_shared_word(slots[i] & PLAIN_PLACE) ^ (slots[i] & PLAIN_CONJUGATED)
                    : smooth_shared_word(slots[i]);
        }
    }
    TC_UNROLL
    for (int i = 0; i < count; i++) {
        if (way.move == PLAIN_POINTS) {
            tc_global_store(data + 128 * i * way.width, words[i], way.width);
            continue;
        }
        fft_write_point(data + 256 * i, plain_widened(pass, words[i][0], slots[i]), FFT_FP32);
    }
}

TC_DEVICE void plain_move_units(const plain_arguments *pass, const plain_walk *walk,
                                const plain_part *part, plain_decoder decoder, uint32_t unit,
                                int count, plain_way way) {
    uint8_t *data = part->data + (uint64_t)unit * (2 * way.bytes * way.width);
    const uint8_t *table = pass->tables + walk->lanes + (uint64_t)unit * (2 * way.width);
    uint32_t entries[PLAIN_BURST][2];
    TC_UNROLL
    for (int i = 0; i < count; i++) {
        const uint32_t point = (unit + 32 * i) * way.width;
        if (decoder.places == PLAIN_EVEN)
            entries[i][0] =
                part->slot + 4 * point + smooth_quotient(point, &walk->gap) * walk->gap_bytes;
        else
            tc_global_read(entries[i], table + 64 * i * way.width, 2 * way.width);
    }
    if (way.io == FFT_INPUT)
        plain_load_units(pass, data, entries, decoder, count, way);
    else
        plain_store_units(pass, data, entries, decoder, count, way);
}

// A warp takes a burst of neighbours at a time, so that they lie at constant distances.
TC_DEVICE void plain_move_run(const plain_arguments *pass, const plain_walk *walk,
                              const plain_part *part, plain_way way, plain_places places) {
    const int burst = way.width == 1 ? PLAIN_BURST : PLAIN_BURST / 2;
    const uint32_t units = part->lanes / way.width;
    const uint32_t bursts_end = units - units % (32 * burst);
    // Pinned, the load's first index does not wait in a register for the store.
    const uint32_t thread = tc_pin_word(tc_thread());
    plain_decoder decoder = {places, part->slot, 0};
    if (places == PLAIN_FLAGGED) {
        decoder.base = tc_pin_word(part->slot + walk->flags);
        decoder.flag = tc_pin_word(walk->flag ? walk->flag - (4U << PLAIN_FLAG_SHIFT) : 0);
    }
    TC_ROLLED
    for (uint32_t unit = thread / 32 * (32 * burst) + thread % 32; unit < bursts_end;
         unit += burst * pass->threads)
        plain_move_units(pass, walk, part, decoder, unit, burst, way);
    // The last warps had the fewest bursts.
    TC_ROLLED
    for (uint32_t unit = bursts_end + (pass->threads - 1 - (thread ^ 31)); unit < units;
         unit += pass->threads)
        plain_move_units(pass, walk, part, decoder, unit, 1, way);
}

// Vectors have no flags, and are loaded only where the places are even. No run is of integers.
TC_DEVICE void plain_walk_run(const plain_arguments *pass, const plain_walk *walk,
                              const plain_part *part, fft_io io, plain_level level) {
    const plain_way vectors = {io, level, PLAIN_POINTS, 4, 2};
    const plain_way words = {io, level, PLAIN_POINTS, 1, 2};
    const plain_way amended = {io, level, io == FFT_INPUT ? PLAIN_AMENDED : PLAIN_POINTS, 1, 2};
    const plain_way widened = {io, level, PLAIN_CONVERTED, 1, 4};
    const bool in_vectors = plain_has_width(walk, part, 4, 4);
    if (level == PLAIN_MAPPED && io == FFT_OUTPUT && walk->move == PLAIN_CONVERTED)
        plain_move_run(pass, walk, part, widened, PLAIN_FLAGGED);
    else if (in_vectors && !walk->gathers)
        plain_move_run(pass, walk, part, vectors, PLAIN_EVEN);
    else if (in_vectors && io == FFT_OUTPUT)
        plain_move_run(pass, walk, part, vectors, PLAIN_LISTED);
    else if (io == FFT_INPUT && walk->gap.divisor)
        plain_move_run(pass, walk, part, words, PLAIN_EVEN);
    else if (level > PLAIN_LEAN && (walk->flag || walk->flags))
        plain_move_run(pass, walk, part, amended, PLAIN_FLAGGED);
    else
        plain_move_run(pass, walk, part, words, PLAIN_LISTED);
}

#endif
