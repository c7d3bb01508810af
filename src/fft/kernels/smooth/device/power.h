// Sums the power of several tiles in shared memory, a float for each word of the tile, after it.
// Every sum has a fixed order, so the bits are the same on every run.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_POWER_H
#define FFT_KERNELS_SMOOTH_DEVICE_POWER_H

#include "fft/kernels/io/formats.h"
#include "fft/kernels/smooth/device/rows.h"
#include "fft/kernels/smooth/device/sweeps.h"

// For a half spectrum; the last stage sums any other itself. Starts with a barrier.
TC_DEVICE void mix_add_power(const mix_pass *pass, const mix_tile *tile) {
    tc_block_sync();
    MIX_FOR_EACH_SIDE(side, pass, tile->sides) {
        const float factor = mix_side_float(pass, side, MIX_OUTPUT_FACTOR);
        const uint32_t origin = side * pass->side_bytes;
        for (uint32_t at = origin + 16 * mix_sweep_lane(pass); at < origin + pass->side_bytes;
             at += 16 << pass->sweep_bits) {
            uint32_t words[4];
            uint32_t sums[4];
            tc_shared_load(words, at, 4);
            tc_shared_load(sums, pass->tile_bytes + at, 4);
            TC_UNROLL
            for (int i = 0; i < 4; i++)
                sums[i] = tc_bits_of(mix_squared(fft_unpack(words[i])) * factor * factor +
                                     tc_float_of(sums[i]));
            tc_shared_store(pass->tile_bytes + at, sums, 4);
        }
    }
}

// Stores the sum over all sides as one row, times the square of `factor`.
TC_DEVICE void mix_store_power(const mix_pass *pass, const mix_tile *tile, float factor) {
    const mix_end *end = &pass->ends[FFT_OUTPUT];
    mix_row row = mix_open_row(end, tile, 0);
    TC_ROLLED
    for (int32_t point = (int32_t)tc_thread(); point < row.points;
         point += (int32_t)pass->threads) {
        mix_value found = mix_find(&end->maps[0], row.x + point, 0);
        if (!found.exists)
            continue;
        uint32_t offset = pass->tile_bytes + mix_place(pass, row.places, (uint32_t)point);
        float sum = 0;
        for (uint32_t side = 0; side < pass->sides; side++)
            sum += tc_float_of(mix_shared_word(offset + side * pass->side_bytes));
        sum = sum * factor * factor;
        mix_write_number(row.data + found.address, sum * found.weight * found.weight, FFT_FP32);
    }
}

#endif
