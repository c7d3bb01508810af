// A walk over a run: vectors that follow each other in memory.
#ifndef FFT_KERNELS_MIXED_DEVICE_RUN_H
#define FFT_KERNELS_MIXED_DEVICE_RUN_H

#include "fft/kernels/mixed/device/points.h"

enum { MIXED_RUN_BURST = 4 };

// The `count` vectors lie a warp's width apart. The last three are constants.
TC_DEVICE void mixed_move_vectors(const mixed_arguments *pass, const mixed_walk *walk,
                                  const mixed_part *part, uint32_t vector, int count, fft_io io,
                                  bool is_listed) {
    uint8_t *data = part->data + (uint64_t)vector * 16;
    uint32_t words[MIXED_RUN_BURST][4];
    uint32_t places[MIXED_RUN_BURST][2];
    TC_UNROLL
    for (int i = 0; i < count && is_listed; i++)
        smooth_read_table(places[i], mixed_tables(pass) + (walk->run_places + 8 * vector) + 256 * i,
                          8);
    TC_UNROLL
    for (int i = 0; i < count; i++) {
        const uint32_t point = 4 * (vector + 32 * i);
        const uint32_t place =
            part->slot + 4 * point + smooth_quotient(point, &walk->gap) * walk->gap_bytes;
        if (io == FFT_INPUT)
            tc_cp_async(place, data + 512 * i, 4);
        else if (!is_listed)
            tc_shared_load(words[i], place, 4);
        TC_UNROLL
        for (int j = 0; j < 4 && is_listed; j++)
            words[i][j] =
                smooth_shared_word(part->slot + 4 * (places[i][j / 2] >> j % 2 * 16 & 0xffffU));
    }
    TC_UNROLL
    for (int i = 0; i < count && io == FFT_OUTPUT; i++)
        tc_global_store(data + 512 * i, words[i], 4);
}

// A warp takes a burst of neighbours at a time, so that they lie at constant distances.
TC_DEVICE void mixed_move_run(const mixed_arguments *pass, const mixed_walk *walk,
                              const mixed_part *part, fft_io io, bool is_listed) {
    const uint32_t vectors = walk->run_points * part->transforms / 4;
    const uint32_t bursts_end = vectors - vectors % (32 * MIXED_RUN_BURST);
    // Pinned, the load's first index does not wait in a register for the store.
    const uint32_t thread = tc_pin_word(tc_thread());
    TC_ROLLED
    for (uint32_t vector = thread / 32 * (32 * MIXED_RUN_BURST) + thread % 32; vector < bursts_end;
         vector += MIXED_RUN_BURST * pass->threads)
        mixed_move_vectors(pass, walk, part, vector, MIXED_RUN_BURST, io, is_listed);
    // The last warps had the fewest bursts.
    TC_ROLLED
    for (uint32_t vector = bursts_end + (pass->threads - 1 - (thread ^ 31)); vector < vectors;
         vector += pass->threads)
        mixed_move_vectors(pass, walk, part, vector, 1, io, is_listed);
}

// Only a store may have a table.
TC_DEVICE void mixed_walk_run(const mixed_arguments *pass, const mixed_walk *walk,
                              const mixed_part *part, fft_io io, bool waits) {
    mixed_wait(waits, io);
    if (io == FFT_OUTPUT && walk->run_places)
        mixed_move_run(pass, walk, part, io, true);
    else
        mixed_move_run(pass, walk, part, io, false);
}

#endif
