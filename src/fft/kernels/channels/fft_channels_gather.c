// Ends a long spectrometer: adds up its rows of sums, and transposes them to the order of the bins.
// A block has 32 neighbouring sums of each of 32 rows whose frequencies are neighbours.
#include "fft/kernels/channels/device/block.h"

enum { SIDE = CHAN_GATHER_SIDE, WARPS = CHAN_GATHER_THREADS / 32, EACH = SIDE / WARPS };

// The channel of a row's sum, which lie as chan_run_rows has them in its lanes' vectors.
TC_DEVICE uint32_t channel_at(uint32_t n, uint32_t position) {
    const uint32_t pieces = CHAN_PIECES(n), threads = CHAN_THREADS(n);
    const uint32_t thread = position / 4 & (threads - 1);
    const uint32_t vector = position / 4 >> tc_lowest_bit(threads), square = vector / 2;
    const uint32_t u = 2 * (thread % 4) + position % 2 + 8 * (vector % 2);
    const uint32_t v =
        (thread % 32 / 4 + 8 * (position / 2 % 2)) * pieces + (square & (pieces - 1));
    return thread / 32 * 2 + (square >> (pieces - 1)) + threads / 16 * (u + 16 * v);
}

// Among a share's sums. The mirror image of a real signal's bin has every later digit complemented.
TC_DEVICE uint32_t source_of(const chan_arguments *pass, uint32_t frequency, uint32_t position) {
    const uint32_t n = pass->row_length, second_factor = pass->factors[1].divisor;
    const uint32_t first = frequency & (pass->first_factor - 1);
    const uint32_t rest = (frequency >> tc_lowest_bit(pass->first_factor)) * n + position;
    return first < pass->factors[0].divisor
               ? first * second_factor * n + rest
               : (pass->first_factor - first + 1) * second_factor * n - 1 - rest;
}

TC_DEVICE void gather_run(const chan_arguments *pass) {
    const uint32_t rows = pass->first_factor * pass->factors[1].divisor;
    uint32_t number = tc_block();
    const uint32_t frequency = SIDE * fft_take_digit(&number, &pass->sharers);
    const uint32_t position = SIDE * fft_take_digit(&number, &pass->spread);
    const chan_block at = chan_locate(pass, number, CHAN_PIECE_POINTS, 1, CHAN_POWER);
    const uint32_t warp = tc_thread() / 32;
    const uint8_t *sources[EACH];
    float sums[EACH] = {0};
    TC_UNROLL
    for (uint32_t i = 0; i < EACH; i++)
        sources[i] = at.signal +
                     (size_t)4 * source_of(pass, frequency + EACH * warp + i, position + at.lane);
    for (int64_t share = 0; share < pass->frames; share++) {
        TC_UNROLL
        for (uint32_t i = 0; i < EACH; i++)
            sums[i] += tc_float_of(fft_read(sources[i] + share * pass->hop, 4));
    }
    TC_UNROLL
    for (uint32_t i = 0; i < EACH; i++) {
        const uint32_t bits = tc_bits_of(sums[i]);
        tc_shared_store(4 * ((EACH * warp + i) * (SIDE + 1) + at.lane), &bits, 1);
    }
    tc_block_sync();
    TC_UNROLL
    for (uint32_t i = 0; i < EACH; i++) {
        uint32_t bits;
        tc_shared_load(&bits, 4 * (at.lane * (SIDE + 1) + EACH * warp + i), 1);
        const uint32_t channel = channel_at(pass->row_length, position + EACH * warp + i);
        const fft_element found =
            fft_find(&pass->channels, (int32_t)(frequency + at.lane + rows * channel), 0);
        const float gain = at.gain * found.weight, power = tc_float_of(bits) * gain * gain;
        if (found.exists && pass->overflow_flag)
            fft_flag_overflow(pass->overflow_flag, power, FFT_FP32);
        if (found.exists)
            fft_write_number(at.out + found.address, power, FFT_FP32);
    }
}

TC_KERNEL(fft_channels_gather, gather_run, chan_arguments, CHAN_GATHER_THREADS, 6)
