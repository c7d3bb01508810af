// Sums the power of several tiles in shared memory, a float for each word of the tile, after it.
// Every sum has a fixed order, so the bits are the same on every run.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_POWER_H
#define FFT_KERNELS_SMOOTH_DEVICE_POWER_H

#include "fft/kernels/smooth/device/rows.h"
#include "fft/kernels/smooth/device/sweeps.h"

// For a half spectrum; the last stage sums any other itself. Starts with a barrier.
TC_DEVICE void smooth_add_power(const smooth_arguments *pass, const smooth_tile *tile) {
    tc_block_sync();
    SMOOTH_FOR_EACH_TRANSFORM(transform, pass, tile->transforms) {
        const float factor = smooth_scale_float(pass, transform, SMOOTH_OUTPUT_FACTOR);
        const uint32_t origin = transform * pass->transform_bytes;
        for (uint32_t at = origin + 16 * smooth_sweep_lane(pass);
             at < origin + pass->transform_bytes; at += 16 << pass->sweep_bits) {
            uint32_t words[4];
            uint32_t sums[4];
            tc_shared_load(words, at, 4);
            tc_shared_load(sums, pass->tile_bytes + at, 4);
            TC_UNROLL
            for (int i = 0; i < 4; i++)
                sums[i] = tc_bits_of(fft_power(fft_unpack(words[i])) * factor * factor +
                                     tc_float_of(sums[i]));
            tc_shared_store(pass->tile_bytes + at, sums, 4);
        }
    }
}

// Stores the sum over all transforms as one row, times the square of `factor`.
TC_DEVICE void smooth_store_power(const smooth_arguments *pass, const smooth_tile *tile,
                                  float factor) {
    const smooth_access *access = &pass->access[FFT_OUTPUT];
    smooth_row row = smooth_open_row(access, tile, 0);
    TC_ROLLED
    for (int32_t point = (int32_t)tc_thread(); point < row.points;
         point += (int32_t)pass->threads) {
        fft_element found = fft_find(&access->maps[0], row.x + point, 0);
        if (!found.exists)
            continue;
        uint32_t offset = pass->tile_bytes + smooth_place(pass, row.places, (uint32_t)point);
        float sum = 0;
        for (uint32_t transform = 0; transform < pass->transforms; transform++)
            sum += tc_float_of(smooth_shared_word(offset + transform * pass->transform_bytes));
        sum = sum * factor * factor;
        fft_write_number(row.data + found.address, sum * found.weight * found.weight, FFT_FP32);
    }
}

#endif
