// Which frames a block has, and where a lane is in its warp's pieces.
#ifndef FFT_KERNELS_CHANNELS_DEVICE_BLOCK_H
#define FFT_KERNELS_CHANNELS_DEVICE_BLOCK_H

#include <float.h>

#include "fft/kernels/channels/device/arguments.h"
#include "fft/kernels/channels/device/shape.h"
#include "fft/kernels/common/arithmetic.h"
#include "fft/kernels/common/exponent.h"
#include "fft/kernels/io/elements.h"

typedef struct {
    uint32_t n, interleaved, polarisations; // constants; the last are the block's own
    uint32_t split, first_polarisation;
    uint32_t spread, column; // its runs of 16 samples lie so many runs apart, from this one on
    uint32_t warp, lane;
    uint32_t g, t; // as in tc_mma

    const uint8_t *signal;
    int64_t first; // of its frames
    uint32_t frames;
    uint8_t *out;

    float window_scale; // which brings the largest weight to 2^15, less the headroom
    float gain;
} chan_block;

// All but its frames, which chan_enter sets.
TC_DEVICE chan_block chan_block_of(const chan_arguments *pass, uint32_t number, uint32_t n,
                                   uint32_t polarisations) {
    chan_block at;
    at.n = n;
    at.interleaved = polarisations;
    at.polarisations = CHAN_OWN_POLARISATIONS(n, polarisations);
    at.split = number % CHAN_SPLITS(n);
    at.first_polarisation = number % CHAN_SHARERS(n, polarisations) / CHAN_SPLITS(n);
    at.spread = 1;
    at.column = 0;
    at.warp = tc_thread() / 32 % CHAN_WARPS(n);
    at.lane = tc_thread() % 32;
    at.g = at.lane / 4;
    at.t = at.lane % 4;

    // With its largest weight at a power of two, a flat window is exact.
    const uint32_t amax = fft_read(pass->window_amax, 4);
    const float fraction = tc_float_of((amax & 0x007fffffU) | tc_bits_of(0.5F));
    const int32_t exponent = fft_clamped(fft_exponent_for(amax) - pass->headroom, 126);
    at.window_scale = fft_power_of_two(exponent) / fraction;
    const float gain = (float)(pass->gain * fraction * fft_power_of_two(-exponent));
    at.gain = fmaxf(fminf(gain, FLT_MAX), -FLT_MAX); // so that zeros stay zeros
    return at;
}

// Gives the block up to `most` of a signal's frames from the `first` on, and a row of the output.
TC_DEVICE void chan_enter(chan_block *at, const chan_arguments *pass, uint32_t signal,
                          int64_t first, uint32_t most, int64_t row) {
    at->first = first;
    at->frames = (uint32_t)fft_within(pass->frames - first, 0, (int32_t)most);
    at->signal = pass->in;
    at->out = pass->out + row * pass->row_step;
    TC_UNROLL
    for (int axis = 2; axis >= 0; axis--) {
        const uint32_t digit = fft_take_digit(&signal, &pass->batch[axis]);
        at->signal += digit * pass->steps[FFT_INPUT][axis];
        at->out += digit * pass->steps[FFT_OUTPUT][axis];
    }
}

// A block that has one share of one signal.
TC_DEVICE chan_block chan_locate(const chan_arguments *pass, uint32_t number, uint32_t n,
                                 uint32_t polarisations, chan_result result) {
    chan_block at = chan_block_of(pass, number, n, polarisations);
    uint32_t signal = number / CHAN_SHARERS(n, polarisations);
    const int64_t share = fft_take_digit(&signal, &pass->shares), first = share * pass->share;
    chan_enter(&at, pass, signal, first, pass->share, result == CHAN_POWER ? share : first);
    return at;
}

// Returns its argument, by way of a shuffle. The assembler sees through tc_pin_word, and would work
// a lane's place out anew in every round. All 32 lanes call it together.
TC_DEVICE uint32_t chan_keep(uint32_t place) {
    return tc_value_of_lane(place, tc_thread() % 32);
}

// Slots take the rows in turn. Each P of them make a span, which is their pair of a and their 16 b.
TC_DEVICE uint32_t chan_span(uint32_t n, uint32_t warp, uint32_t piece, uint32_t slot) {
    return (warp * CHAN_PIECES(n) + piece) * (16 / CHAN_ROWS(n)) + slot / CHAN_ROWS(n);
}

// A warp has a tile of samples for each of its pieces, and again for each further f.
TC_DEVICE uint32_t chan_tiles(uint32_t n) {
    return CHAN_PIECES(n) * CHAN_SPLITS(n);
}

// The first of a slot's 16 neighbouring samples whose a is even, or `odd`.
TC_DEVICE uint32_t chan_run(uint32_t n, uint32_t warp, uint32_t tile, uint32_t slot, uint32_t odd) {
    const uint32_t pieces = CHAN_PIECES(n);
    const uint32_t span = chan_span(n, warp, tile % pieces, slot);
    const uint32_t a = 2 * (span / pieces) + odd;
    return tile / pieces * CHAN_POINTS(n) +
           16 * (pieces * (16 * (slot % CHAN_ROWS(n)) + a) + span % pieces);
}

// Of each tile, a lane has four quads: four neighbouring samples, in every fourth slot.
TC_DEVICE uint32_t chan_quad(const chan_block *at, uint32_t tile, uint32_t quad) {
    return at->spread * chan_run(at->n, at->warp, 0, at->t, at->g % 2) + at->column +
           4 * (at->g / 2) + at->spread * chan_run(at->n, 0, tile, 4 * quad, 0);
}

// Those of four neighbouring samples, or of the last in place of any beyond.
TC_DEVICE void chan_read_weights(uint32_t bits[4], const chan_arguments *pass, uint32_t first) {
    if (pass->window && (uintptr_t)pass->window % 16 == 0 && first + 4 <= pass->window_length) {
        tc_global_read(bits, pass->window + first, 16);
        return;
    }
    TC_UNROLL
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t index =
            first + i < pass->window_length ? first + i : pass->window_length - 1;
        bits[i] = pass->window ? fft_read(pass->window + index, 4) : tc_bits_of(1);
    }
}

// From those, to halves.
TC_DEVICE void chan_round_weights(uint32_t words[2], const uint32_t bits[4],
                                  const chan_arguments *pass, uint32_t first, float scale) {
    float weights[4];
    TC_UNROLL
    for (uint32_t i = 0; i < 4; i++)
        weights[i] = first + i < pass->window_length ? scale * tc_float_of(bits[i]) : 0;
    words[0] = tc_pack(weights[0], weights[1]);
    words[1] = tc_pack(weights[2], weights[3]);
}

TC_DEVICE void chan_load_weights(uint32_t words[2], const chan_arguments *pass, uint32_t first,
                                 float scale) {
    uint32_t bits[4];
    chan_read_weights(bits, pass, first);
    chan_round_weights(words, bits, pass, first, scale);
}

// One of those, for both parts of its sample.
TC_DEVICE uint32_t chan_weight(const uint32_t *words, uint32_t i) {
    return tc_pick_halves(words[i / 2], (int)(i % 2), (int)(i % 2));
}

#endif
