// Sums power to bands on tensor cores. A row then has halves, in *slots* of the 16 columns c of one
// k as the core's lanes have them, and after those its gain. A step multiplies one slot of all a
// round's rows by the weights that a tile of 16 bands has there.
#ifndef FFT_KERNELS_FRAMES_DEVICE_BAND_PRODUCTS_H
#define FFT_KERNELS_FRAMES_DEVICE_BAND_PRODUCTS_H

#include "fft/kernels/frames/device/output.h"

// Padded so that neighbouring rows meet other banks.
#define FRAMES_SLOTS_PITCH(slots) (FRAMES_SLOT_BYTES * ((slots) + 1))

// The first `frames` of the round's rows are stored. `slots` is a constant.
TC_DEVICE void frames_multiply_bands(const frames_arguments *args, uint8_t *to, uint32_t rows,
                                     uint32_t slots, uint32_t frames) {
    const uint32_t g = frames_lane() / 4, t = frames_lane() % 4;
    const uint32_t pitch = FRAMES_SLOTS_PITCH(slots);
    const uint32_t powers = rows + fft_smaller(g, frames - 1) * pitch + 8 * t;
    float gains[2];
    uint8_t *outputs[2];
    TC_UNROLL
    for (uint32_t i = 0; i < 2; i++) {
        frames_get(&gains[i],
                   rows + fft_smaller(2 * t + i, frames - 1) * pitch + slots * FRAMES_SLOT_BYTES,
                   1);
        outputs[i] = to + (2 * t + i) * args->out.batch[3] + sizeof(float) * g;
    }
    uint32_t weights = args->layout.table + 16 * frames_lane(), step = 0;
    uint32_t places[2] = {args->slots[0], args->slots[1]};
    TC_ROLLED
    for (uint32_t tile = 0; 16 * tile < args->bands; tile++) {
        float sums[8] = {0};
        TC_ROLLED
        for (const uint32_t end = step + args->steps[tile]; step < end;
             step += 2, weights += 2 * 16 * 32) {
            uint32_t a[2][4], b[2][4] = {{0}};
            TC_UNROLL
            for (uint32_t i = 0; i < 2; i++) {
                tc_shared_load(a[i], weights + 16 * 32 * i, 4);
                tc_shared_load(b[i], powers + places[i], 2);
                places[i] = args->slots[step + 2 + i];
            }
            tc_mma(sums, a[0], b[0]);
            tc_mma(sums, a[1], b[1]);
        }
        TC_UNROLL
        for (int i = 0; i < 4; i++)
            sums[i] = sums[i] * gains[i % 2] * gains[i % 2];
        if (args->log_floor != 0) {
            TC_UNROLL
            for (int i = 0; i < 4; i++)
                sums[i] = frames_logarithm(args, sums[i], false);
        }
        bool kept[4];
        TC_UNROLL
        for (uint32_t i = 0; i < 4; i++) {
            kept[i] = 2 * t + i % 2 < frames && 16 * tile + g + i / 2 * 8 < args->bands;
            if (kept[i])
                fft_write_number(outputs[i % 2] + sizeof(float) * (i / 2 * 8), sums[i], FFT_FP32);
        }
        outputs[0] += 16 * sizeof(float);
        outputs[1] += 16 * sizeof(float);
        if (args->overflow_flag) {
            TC_UNROLL
            for (int i = 0; i < 4; i++)
                fft_flag_overflow(args->overflow_flag, kept[i] ? sums[i] : 0, FFT_FP32);
        }
    }
}

#endif
