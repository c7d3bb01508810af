// The general paths between global and shared memory, which find each point on its own.
#ifndef FFT_KERNELS_POW2_DEVICE_POINTS_H
#define FFT_KERNELS_POW2_DEVICE_POINTS_H

#include "fft/kernels/pow2/device/tiles.h"

enum { POW2_POINTS_AT_ONCE = 4 }; // their loads are under way together

TC_DEVICE void pow2_load_points(const pow2_arguments *pass, const pow2_tile *tile,
                                const pow2_point *points) {
    uint32_t halves[POW2_POINTS_AT_ONCE][2] = {{0}};
    bool in_words = pass->path[FFT_INPUT] != POW2_BY_HALVES;
    TC_UNROLL
    for (int i = 0; i < POW2_POINTS_AT_ONCE; i++) {
        if (points[i].transform >= tile->transforms)
            continue;
        const uint16_t *at = tile->in + pow2_offset(pass, tile, &points[i], FFT_INPUT);
        if (in_words)
            tc_cp_async(points[i].slot, at, 1);
        else
            halves[i][0] = tc_global_load_half(at);
        if (!in_words && pass->imaginary[FFT_INPUT] != POW2_NO_IMAGINARY)
            halves[i][1] = tc_global_load_half(at + pass->imaginary[FFT_INPUT]);
    }
    TC_UNROLL
    for (int i = 0; i < POW2_POINTS_AT_ONCE && !in_words; i++) {
        uint32_t word = halves[i][0] | halves[i][1] << 16;
        tc_shared_store(points[i].slot, &word, 1);
    }
}

TC_DEVICE void pow2_store_points(const pow2_arguments *pass, const pow2_tile *tile,
                                 const pow2_point *points) {
    uint32_t words[POW2_POINTS_AT_ONCE];
    TC_UNROLL
    for (int i = 0; i < POW2_POINTS_AT_ONCE; i++)
        tc_shared_load(&words[i], points[i].slot, 1);
    TC_UNROLL
    for (int i = 0; i < POW2_POINTS_AT_ONCE; i++) {
        if (points[i].transform >= tile->transforms)
            continue;
        uint16_t *at = tile->out + pow2_offset(pass, tile, &points[i], FFT_OUTPUT);
        if (pass->path[FFT_OUTPUT] != POW2_BY_HALVES) {
            tc_global_store(at, &words[i], 1);
            continue;
        }
        tc_global_store_half(at, words[i]);
        if (pass->imaginary[FFT_OUTPUT] != POW2_NO_IMAGINARY)
            tc_global_store_half(at + pass->imaginary[FFT_OUTPUT], words[i] >> 16);
    }
}

#endif
