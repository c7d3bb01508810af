// A step of a long spectrometer; see long.c. Of rows of R M points, with R = n / 16,
//
//     z[k][m] = W_RM^(k m) sum_t W_R^(k t) window[M t + m] x[M t + m],
//
// which are the outer and the middle stage of shape.h for Q = M. A block has 16 neighbouring m, and
// keeps their weights and twiddles from frame to frame.
#ifndef FFT_KERNELS_CHANNELS_DEVICE_COLUMNS_H
#define FFT_KERNELS_CHANNELS_DEVICE_COLUMNS_H

#include "fft/kernels/channels/device/samples.h"
#include "fft/kernels/channels/device/stages.h"

typedef struct {
    chan_stages stages;
    uint32_t weights[4][2];
    fft_complex twiddles[2][2][4]; // [square][half of its u][b], with the gain
    uint8_t *to;                   // of the first
} chan_columns;

// The frequency k of a lane's results.
TC_DEVICE uint32_t chan_column_frequency(const chan_block *at, uint32_t square, uint32_t half) {
    return 2 * at->warp + square + CHAN_ROWS(at->n) * (at->g + 8 * half);
}

// A real sample is a complex one without its imaginary part. `kind` is a constant.
TC_DEVICE void chan_window_columns(uint32_t x[4][4], const chan_arguments *pass,
                                   const chan_block *at, const chan_columns *own,
                                   const chan_reader *reader, chan_kind kind, uint32_t from) {
    const chan_decoder decoder = chan_decoder_of(pass, kind == CHAN_REAL ? 0xffffU : ~0U);
    TC_UNROLL
    for (uint32_t quad = 0; quad < 4; quad++) {
        uint32_t words[4];
        chan_read_quad(words, reader, 1, from, 0, quad);
        if (reader->step > CHAN_SAMPLE_BYTES(kind))
            chan_pick_polarisation(words, at, kind);
        TC_UNROLL
        for (uint32_t i = 0; i < 4; i++) {
            const uint32_t byte = i * CHAN_SAMPLE_BYTES(kind);
            x[quad][i] =
                kind == CHAN_HALVES
                    ? words[i]
                    : tc_multiply_halves(kind == CHAN_REAL
                                             ? chan_decode_parts(decoder, words, words, byte, 0xff)
                                             : chan_decode(decoder, kind, words, byte),
                                         chan_weight(own->weights[quad], i));
        }
    }
}

// The middle stage, with sums and twiddles in FP32. `kind` is a constant.
TC_DEVICE void chan_store_columns(const chan_block *at, const chan_columns *own, chan_kind kind,
                                  uint32_t square, uint32_t from, uint8_t *to) {
    float sums[2][8] = {{0}, {0}};
    TC_UNROLL
    for (uint32_t half = 0; half < 2; half++) {
        uint32_t b[4];
        chan_read_square(b, &own->stages, square, square, half, from);
        TC_UNROLL
        for (int part = 0; part < 2; part++)
            tc_mma(sums[part], own->stages.middle[square][part][half], b);
    }
    TC_UNROLL
    for (uint32_t half = 0; half < 2; half++) {
        uint32_t words[4];
        TC_UNROLL
        for (uint32_t b = 0; b < 4; b++) {
            const uint32_t i = b % 2 * 4 + 2 * half + b / 2;
            const fft_complex sum = {sums[0][i], sums[1][i]};
            words[b] = fft_pack(fft_product(sum, own->twiddles[square][half][b]));
        }
        if (kind != CHAN_REAL || chan_column_frequency(at, square, half) <= at->n / 32)
            tc_global_store(to + 64 * at->spread * (square + 8 * CHAN_ROWS(at->n) * half), words,
                            4);
    }
}

// `kind` and `interleaved` are constants.
TC_DEVICE void chan_transform_columns(const chan_arguments *pass, const chan_block *at,
                                      const chan_columns *own, chan_kind kind,
                                      uint32_t interleaved) {
    const chan_reader reader =
        chan_reader_of(pass, at, CHAN_SAMPLE_BYTES(kind) * interleaved, at->frames);
    const uint32_t ring = 2 * CHAN_TRANSFORM_BYTES(at->n), slot = reader.step * at->n;
    uint8_t *to = own->to;
    // The first rounds only fetch.
    TC_ROLLED
    for (uint32_t round = 0; round < at->frames + CHAN_COLUMN_SLOTS; round++) {
        const uint32_t samples = ring + round % CHAN_COLUMN_SLOTS * slot;
        const uint32_t transform = round % 2 * CHAN_TRANSFORM_BYTES(at->n);
        if (round >= CHAN_COLUMN_SLOTS) {
            uint32_t x[4][4];
            tc_cp_async_wait_group(CHAN_COLUMN_SLOTS - 1);
            tc_warp_sync();
            chan_window_columns(x, pass, at, own, &reader, kind, samples);
            chan_outer_stage(at, &own->stages, 0, x, transform);
            tc_block_sync();
            TC_UNROLL
            for (uint32_t square = 0; square < 2; square++)
                chan_store_columns(at, own, kind, square, transform, to);
            to += pass->row_step;
        }
        chan_fetch(pass, at, &reader, round, 1, samples);
    }
    tc_cp_async_wait();
}

// With few frames, a block would wait longer to start than it works. So L2 fetches its first frames
// meanwhile, and a later block's weights. A lane has one run of samples.
TC_DEVICE void chan_prefetch_columns(const chan_arguments *pass, const chan_block *at) {
    const uint32_t run =
        at->spread * chan_run(at->n, at->warp, 0, at->lane / 2, at->lane % 2) + at->column;
    for (uint32_t frame = 0; frame < CHAN_COLUMN_SLOTS && frame < at->frames; frame++)
        tc_prefetch_l2(at->signal + (pass->samples.origin + (at->first + frame) * pass->hop + run) *
                                        pass->samples.stride);
    if (pass->window && run + 16 * pass->lead < pass->window_length)
        tc_prefetch_l2(pass->window + (run + 16 * pass->lead));
}

TC_DEVICE void chan_run_columns(const chan_arguments *pass, uint32_t n) {
    uint32_t number = tc_block();
    const uint32_t polarisation = fft_take_digit(&number, &pass->sharers);
    const uint32_t column = 16 * fft_take_digit(&number, &pass->spread);
    const uint32_t row = fft_take_digit(&number, &pass->factors[0]);
    chan_block at = chan_locate(pass, number, n, 1, CHAN_FP16);
    at.first_polarisation = polarisation;
    at.spread = pass->spread.divisor;
    at.column = column;
    at.signal += 4 * (size_t)(row * n * at.spread);

    uint32_t weights[4][4];
    TC_UNROLL
    for (uint32_t quad = 0; quad < 4; quad++)
        chan_read_weights(weights[quad], pass, chan_quad(&at, 0, quad));
    chan_columns own;
    chan_prepare_stages(&own.stages, pass, &at);
    chan_prefetch_columns(pass, &at);
    const uint32_t first = column + 4 * at.t;
    own.to = at.out + polarisation * pass->polarisation_step +
             4 * (size_t)((row * n + 16 * chan_column_frequency(&at, 0, 0)) * at.spread + first);
    const uint32_t unit = (0x80000000U >> tc_lowest_bit(n * at.spread)) * 2; // 2^32 / R M
    TC_UNROLL
    for (uint32_t i = 0; i < 16; i++)
        own.twiddles[i / 8][i / 4 % 2][i % 4] = fft_scaled(
            fft_root(chan_column_frequency(&at, i / 8, i / 4 % 2) * (first + i % 4) * unit, -1),
            (float)pass->gain);
    TC_UNROLL
    for (uint32_t quad = 0; quad < 4; quad++)
        chan_round_weights(own.weights[quad], weights[quad], pass, chan_quad(&at, 0, quad),
                           at.window_scale);

    if (pass->kind == CHAN_HALVES)
        chan_transform_columns(pass, &at, &own, CHAN_HALVES, 1);
    else
        CHAN_FOR_ITS_SAMPLES(chan_transform_columns, pass, &at, &own);
}

#endif
