// Between a mapped relay's passes lie FP16, and the factors of range.h for each tile of the first.
// The second pass brings all of a transform's tiles to the exponent of the one with the largest
// amax.
#ifndef FFT_KERNELS_POW2_DEVICE_MAPPED_RELAY_H
#define FFT_KERNELS_POW2_DEVICE_MAPPED_RELAY_H

#include "fft/kernels/pow2/device/mapped/vectors.h"
#include "fft/kernels/pow2/device/relay.h"

// On the caller's side, the maps find the tile from its number and its transform.
TC_DEVICE pow2_tile pow2_mapped_locate(const pow2_relay *relay, const fft_ticket *ticket, int pass,
                                       int batch_bits) {
    pow2_tile tile = pow2_relay_locate(relay, ticket, pass, batch_bits);
    tile.index = ticket->tile;
    tile.first_transform = ticket->transform;
    return tile;
}

// The slot must be free.
TC_DEVICE void pow2_hand_on_factors(const pow2_options *options, const fft_ticket *ticket,
                                    uint32_t table, uint32_t tiles) {
    if (!options->finds_amax || tc_thread())
        return;
    const uint32_t factors = pow2_factors(table, 0);
    tc_global_store(options->factors + (ticket->slot * tiles + ticket->tile), &factors, 1);
}

// Starts to copy the factors of the transform's tiles, which are a multiple of 4.
TC_DEVICE void pow2_fetch_factors(const pow2_options *options, const fft_ticket *ticket,
                                  uint32_t table, uint32_t tiles) {
    const uint32_t first = 4 * tc_thread();
    if (options->finds_amax && first < tiles)
        tc_cp_async(table + 4 * first, options->factors + (ticket->slot * tiles + first), 4);
}

// Those of the largest amax, which it also leaves after the table. Returns whether any differ.
TC_DEVICE bool pow2_common_factors(uint32_t table, uint32_t tiles, uint32_t *common) {
    uint32_t most = 0;
    uint32_t least = ~0U;
    TC_UNROLL
    for (uint32_t first = 0; first < tiles; first += 32) {
        const uint32_t factors = pow2_factors(table, (first + tc_thread() % 32) % tiles);
        most = factors > most ? factors : most;
        least = factors < least ? factors : least;
    }
    *common = tc_warp_max(most);
    if (tc_thread() == 0)
        tc_shared_store(table + 4 * tiles, common, 1);
    return tc_vote(least != *common);
}

// The vector in that slot comes from a tile with these `factors`.
TC_DEVICE void pow2_rescale_vector(uint32_t slot, uint32_t factors, uint32_t common) {
    uint32_t words[4];
    tc_shared_load(words, slot, 4);
    pow2_scale_vector(words, pow2_unpack_as(1, factors).im * pow2_unpack_as(1, common).re);
    tc_shared_store(slot, words, 4);
}

#endif
