// Sums X conj(Y) over the frames of two inputs. It is the spectrometer with a transform of each
// input in a round, and with the product's two parts for its two sums.
#ifndef FFT_KERNELS_CHANNELS_DEVICE_CROSS_H
#define FFT_KERNELS_CHANNELS_DEVICE_CROSS_H

#include "fft/kernels/channels/device/spectrometer.h"

TC_DEVICE void chan_add_products(chan_spectrometer *own, const chan_block *at, uint32_t from) {
    chan_square x[2], y[2];
    chan_finish_piece(x, at, &own->stages, 0, from);
    chan_finish_piece(y, at, &own->stages, 0, from + CHAN_TRANSFORM_BYTES(at->n));
    TC_UNROLL
    for (uint32_t i = 0; i < 16; i++) {
        const fft_complex a = {x[i / 8].re[i % 8], x[i / 8].im[i % 8]};
        const fft_complex b = {y[i / 8].re[i % 8], y[i / 8].im[i % 8]};
        float *re = &own->sums[0].squares[i / 8][i % 8], *im = &own->sums[1].squares[i / 8][i % 8];
        *re = fmaf(a.re, b.re, fmaf(a.im, b.im, *re));
        *im = fmaf(a.im, b.re, fmaf(-a.re, b.im, *im));
    }
}

// `kind` and `interleaved` are constants.
TC_DEVICE void chan_sum_products(const chan_arguments *pass, const chan_block *first_input,
                                 chan_spectrometer *own, chan_kind kind, uint32_t interleaved) {
    chan_block at[2] = {*first_input, *first_input};
    at[0].interleaved = at[1].interleaved = interleaved;
    at[1].signal += pass->second_offset;
    at[1].first_polarisation = pass->polarisations - 1;
    const uint32_t count = chan_frames_in_transform(kind);
    const uint32_t step = CHAN_SAMPLE_BYTES(kind) * interleaved;
    const chan_reader readers[2] = {chan_reader_of(pass, &at[0], step, at->frames),
                                    chan_reader_of(pass, &at[1], step, at->frames)};
    const uint32_t transform = CHAN_TRANSFORM_BYTES(at->n), slot = count * step * at->n;
    // The first two rounds only fetch.
    TC_ROLLED
    for (uint32_t next = 0, side = 0; next < at->frames + 2 * count; next += count, side ^= 1) {
        const uint32_t samples = 4 * transform + 2 * side * slot;
        if (next >= 2 * count) {
            const chan_decoder decoder =
                chan_decoder_of(pass, chan_present(kind, 0, at->frames + 2 * count - next));
            tc_cp_async_wait_group(2);
            tc_warp_sync();
            TC_UNROLL
            for (uint32_t input = 0; input < 2; input++) {
                chan_frame frames[2];
                uint32_t x[4][4];
                chan_read_frames(frames, count, &at[input], &readers[input], kind, 0,
                                 samples + input * slot);
                chan_window_piece(x, at, own, decoder, kind, frames, 0, 0);
                chan_outer_stage(at, &own->stages, 0, x, (2 * side + input) * transform);
            }
            tc_block_sync();
        }
        TC_UNROLL
        for (uint32_t input = 0; input < 2; input++)
            chan_fetch(pass, &at[input], &readers[input], next, count, samples + input * slot);
        if (next >= 2 * count)
            chan_add_products(own, at, 2 * side * transform);
    }
    tc_cp_async_wait();
}

TC_DEVICE void chan_run_cross(const chan_arguments *pass, uint32_t n) {
    const chan_block at = chan_locate(pass, tc_block(), n, 1, CHAN_POWER);
    chan_spectrometer own;
    chan_start_spectrometer(&own, pass, &at);
    CHAN_FOR_ITS_SAMPLES(chan_sum_products, pass, &at, &own);
    chan_store_sums(pass, &at, &own.sums[0], false, at.out);
    chan_store_sums(pass, &at, &own.sums[1], true, at.out + sizeof(float));
}

#endif
