// Sums rows of power to bands, as a sparse product in FP32. A lane has one band of a group, for all
// the frames of a round. Bands with fewer terms than their group has steps are padded with terms
// that read a zero, so a NaN or an infinity reaches only those in which it has a weight.
#ifndef FFT_KERNELS_FRAMES_DEVICE_BANDS_H
#define FFT_KERNELS_FRAMES_DEVICE_BANDS_H

#include "fft/kernels/frames/device/output.h"

enum { FRAMES_MOST_ROUND = 8 };

// A block barrier must follow.
TC_DEVICE void frames_load_terms(const frames_arguments *args) {
    for (uint32_t i = 2 * tc_thread(); i < args->term_count; i += 64 * args->layout.warps)
        tc_cp_async(args->layout.table + i * (uint32_t)sizeof(frames_term), args->terms + i, 4);
    tc_cp_async_wait();
}

// Adds one or two `steps`, a constant, whose loads overlap. Returns the place of the next term.
TC_DEVICE uint32_t frames_add_steps(float sums[FRAMES_MOST_ROUND], uint32_t place, int steps,
                                    uint32_t rows, uint32_t pitch, int round) {
    uint32_t terms[2][2];
    float powers[2][FRAMES_MOST_ROUND];
    TC_UNROLL
    for (int i = 0; i < steps; i++, place += 32 * sizeof(frames_term))
        tc_shared_load(terms[i], place, 2);
    TC_UNROLL
    for (int i = 0; i < steps * round; i++)
        frames_get(&powers[i / round][i % round], rows + terms[i / round][1] + i % round * pitch,
                   1);
    TC_UNROLL
    for (int i = 0; i < steps * round; i++)
        sums[i % round] += tc_float_of(terms[i / round][0]) * powers[i / round][i % round];
    return place;
}

// `round` rows lie `pitch` bytes apart, and end with that zero. Both are constants. The first
// `frames` are stored.
TC_DEVICE void frames_store_bands(const frames_arguments *args, uint8_t *to, uint32_t rows,
                                  uint32_t pitch, int round, uint32_t frames, bool is_single) {
    uint32_t place = args->layout.table + frames_lane() * (uint32_t)sizeof(frames_term);
    TC_ROLLED
    for (uint32_t group = 0; 32 * group < args->bands; group++) {
        float sums[FRAMES_MOST_ROUND] = {0};
        uint32_t left = args->steps[group];
        TC_ROLLED
        for (; left >= 2; left -= 2)
            place = frames_add_steps(sums, place, 2, rows, pitch, round);
        if (left)
            place = frames_add_steps(sums, place, 1, rows, pitch, round);
        if (args->log_floor != 0) {
            TC_UNROLL
            for (int frame = 0; frame < round; frame++)
                sums[frame] = frames_logarithm(args, sums[frame], is_single);
        }
        const uint32_t band = 32 * group + frames_lane() - FRAMES_IDLE_LANES(args->bands);
        const int stored = band < args->bands ? (int)frames : 0;
        uint8_t *own = to + sizeof(float) * band;
        TC_UNROLL
        for (int frame = 0; frame < round; frame++, own += args->out.batch[3])
            if (frame < stored)
                fft_write_number(own, sums[frame], FFT_FP32);
        if (args->overflow_flag) {
            TC_UNROLL
            for (int frame = 0; frame < round; frame++)
                if (frame < stored)
                    fft_flag_overflow(args->overflow_flag, sums[frame], FFT_FP32);
        }
    }
}

#endif
