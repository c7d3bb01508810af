// Stores a band of a row, times its gate.
#ifndef FFT_KERNELS_RIGHT_ANGLE_DEVICE_STORE_H
#define FFT_KERNELS_RIGHT_ANGLE_DEVICE_STORE_H

#include "fft/kernels/common/pinned.h"
#include "fft/kernels/right_angle/device/row.h"

enum { RA_MOST_BAND_FOURS = 8 }; // that a lane has: [fragment][quad]

TC_DEVICE int ra_band_fours(ra_shape shape) {
    return ra_fragments(shape) * RA_BAND(shape) / 4;
}

TC_DEVICE int32_t ra_band_step(ra_shape shape, int four) {
    return ra_time_step(four / (RA_BAND(shape) / 4), four % (RA_BAND(shape) / 4));
}

TC_DEVICE void ra_store_vectors(ra_shape shape, const ra_rows *rows, ra_cursor to,
                                fft_format format, float values[][4]) {
    if (rows->gate) {
        uint32_t gate[RA_MOST_BAND_FOURS][2];
        TC_UNROLL
        for (int i = 0; i < ra_band_fours(shape); i++)
            ra_read_four_if(ra_band_step(shape, i) < to.left, gate[i],
                            rows->gate + to.at + 2 * ra_band_step(shape, i));
        TC_UNROLL
        for (int i = 0; i < 4 * ra_band_fours(shape); i++)
            values[i / 4][i % 4] *= ra_one_of_four(gate[i / 4], i % 4, format);
    }
    TC_UNROLL
    for (int i = 0; i < ra_band_fours(shape); i++) {
        const float *y = values[i];
        const bool is_half = format == FFT_FP16;
        const uint32_t words[2] = {is_half ? tc_pack(y[0], y[1]) : tc_pack_bf16(y[0], y[1]),
                                   is_half ? tc_pack(y[2], y[3]) : tc_pack_bf16(y[2], y[3])};
        tc_global_store_if(ra_band_step(shape, i) < to.left,
                           rows->data + to.at + 2 * ra_band_step(shape, i), words, 2);
    }
}

TC_DEVICE void ra_store_bursts(ra_shape shape, const ra_arguments *pass, ra_cursor to, float scale,
                               fft_format format) {
    const ra_rows *rows = &pass->rows[FFT_OUTPUT];
    const uint32_t squares = (uint32_t)(RA_BURST / ra_fragments(shape));
    TC_ROLLED
    for (uint32_t t1 = 0; t1 < (uint32_t)RA_BAND(shape) && to.left > 0; t1 += squares) {
        const uint32_t place = t1 * RA_PITCH + 4 * ra_burst_time(shape);
        float values[RA_BURST];
        TC_UNROLL
        for (int i = 0; i < RA_BURST; i++) {
            uint32_t bits;
            tc_shared_load(&bits, place + ra_place((uint32_t)ra_burst_step(shape, i)), 1);
            values[i] = tc_float_of(bits) * scale;
        }
        if (rows->gate)
            ra_gate_burst(shape, rows->gate + to.at, to.left, format, values);
        uint8_t *data = fft_pinned(rows->data + to.at);
        TC_UNROLL
        for (int i = 0; i < RA_BURST; i++)
            if (ra_burst_step(shape, i) < to.left)
                fft_write_number(data + ra_burst_step(shape, i) * FFT_FORMAT_BYTES(format),
                                 values[i], format);
        if (pass->overflow_flag) {
            TC_UNROLL
            for (int i = 0; i < RA_BURST; i++)
                fft_flag_overflow(pass->overflow_flag,
                                  ra_burst_step(shape, i) < to.left ? values[i] : 0, format);
        }
        to = ra_advanced(to, squares * RA_SQUARE_POINTS, FFT_FORMAT_BYTES(format));
    }
}

// Times `scale`. A warp uses only its own columns of the tile.
TC_DEVICE void ra_store_singly(ra_shape shape, const ra_arguments *pass, ra_cursor to, float scale,
                               float values[][4]) {
    const uint32_t place = ra_place(ra_first_time(shape));
    tc_warp_sync();
    TC_UNROLL
    for (int i = 0; i < ra_band_fours(shape); i++) {
        const uint32_t words[4] = {tc_bits_of(values[i][0]), tc_bits_of(values[i][1]),
                                   tc_bits_of(values[i][2]), tc_bits_of(values[i][3])};
        tc_shared_store(place + ra_place((uint32_t)ra_band_step(shape, i)), words, 4);
    }
    tc_warp_sync();
    if (pass->rows[FFT_OUTPUT].format == FFT_FP16)
        ra_store_bursts(shape, pass, to, scale, FFT_FP16);
    else if (pass->rows[FFT_OUTPUT].format == FFT_BF16)
        ra_store_bursts(shape, pass, to, scale, FFT_BF16);
    else
        ra_store_bursts(shape, pass, to, scale, FFT_FP32);
}

#endif
