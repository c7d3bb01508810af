// A warp has every P-th channel. It leaves them where its squares were, a word each, and the block
// then stores neighbours together.
#ifndef FFT_KERNELS_CHANNELS_DEVICE_RESULTS_H
#define FFT_KERNELS_CHANNELS_DEVICE_RESULTS_H

#include "fft/kernels/channels/device/stages.h"
#include "fft/kernels/common/pinned.h"

// Of row p's result u + 16 v. The swizzle avoids bank conflicts along rows and across them.
TC_DEVICE uint32_t chan_result_place(uint32_t n, uint32_t row, uint32_t index) {
    const uint32_t swizzle = 8 * (index / 32 % (2 * CHAN_PIECES(n))) ^ row * (32 / CHAN_ROWS(n));
    return CHAN_SQUARE_BYTES * CHAN_PIECES(n) * row + 4 * (index ^ swizzle);
}

// Of the block's `channel`th.
TC_DEVICE uint32_t chan_channel_place(uint32_t n, uint32_t channel) {
    return chan_result_place(n, channel % CHAN_ROWS(n), channel / CHAN_ROWS(n));
}

// Of a lane's first results in a square, with u below 8 and from 8 on.
TC_DEVICE void chan_square_places(uint32_t places[2], const chan_block *at, uint32_t square) {
    const uint32_t pieces = CHAN_PIECES(at->n);
    const uint32_t v = at->g * pieces + square % pieces;
    TC_UNROLL
    for (uint32_t half = 0; half < 2; half++)
        places[half] = chan_keep(chan_result_place(at->n, 2 * at->warp + square / pieces,
                                                   2 * at->t + 8 * half + 16 * v));
}

// `words` are in the order of a chan_square.
TC_DEVICE void chan_leave_square(uint32_t n, const uint32_t places[2], const uint32_t words[8],
                                 uint32_t to) {
    TC_UNROLL
    for (uint32_t i = 0; i < 8; i += 2)
        tc_shared_store(places[i / 4] + to + CHAN_SQUARE_BYTES / 2 * CHAN_PIECES(n) * (i / 2 % 2),
                        &words[i], 2);
}

// ---- Summed power

typedef struct {
    float squares[2 * CHAN_MOST_PIECES][8];
} chan_sums;

TC_DEVICE chan_sums chan_no_sums(void) {
    const chan_sums sums = {{{0}}};
    return sums;
}

TC_DEVICE void chan_add_power(chan_sums *sums, const chan_block *at, const chan_stages *own,
                              uint32_t from) {
    TC_UNROLL
    for (uint32_t piece = 0; piece < CHAN_PIECES(at->n); piece++) {
        chan_square z[2];
        chan_finish_piece(z, at, own, piece, from);
        TC_UNROLL
        for (uint32_t i = 0; i < 16; i++) {
            float *sum = &sums->squares[2 * piece + i / 8][i % 8];
            const fft_complex value = {z[i / 8].re[i % 8], z[i / 8].im[i % 8]};
            *sum = fmaf(value.re, value.re, fmaf(value.im, value.im, *sum));
        }
    }
}

TC_DEVICE float chan_read_sum(uint32_t n, uint32_t channel) {
    uint32_t word;
    tc_shared_load(&word, chan_channel_place(n, channel), 1);
    return tc_float_of(word);
}

// Real frames A and B may have shared a transform Z, since |A|^2 + |B|^2 is the mean of |Z|^2 at k
// and at -k. An `imaginary` part of a product has the other sign there, and in an inverse
// transform. It uses the first transform's shared memory.
TC_DEVICE void chan_store_sums(const chan_arguments *pass, const chan_block *at,
                               const chan_sums *sums, bool imaginary, uint8_t *out) {
    enum { BURST = 4 };
    const uint32_t points = CHAN_POINTS(at->n);
    const fft_map *map = &pass->channels;
    tc_block_sync();
    TC_UNROLL
    for (uint32_t square = 0; square < 2 * CHAN_PIECES(at->n); square++) {
        uint32_t words[8];
        TC_UNROLL
        for (int i = 0; i < 8; i++)
            words[i] = tc_bits_of(sums->squares[square][i]);
        uint32_t places[2];
        chan_square_places(places, at, square);
        chan_leave_square(at->n, places, words, 0);
    }
    tc_block_sync();
    TC_ROLLED
    for (uint32_t first = tc_pin_word(tc_thread());
         CHAN_SPLITS(at->n) * first < (uint32_t)map->length; first += BURST * CHAN_THREADS(at->n)) {
        float totals[BURST];
        TC_UNROLL
        for (uint32_t i = 0; i < BURST; i++) {
            const uint32_t channel = first + i * CHAN_THREADS(at->n);
            totals[i] = chan_read_sum(at->n, channel);
            if (pass->kind == CHAN_REAL)
                totals[i] =
                    0.5F *
                    (totals[i] + (imaginary ? -1.0F : 1.0F) *
                                     chan_read_sum(at->n, (points - channel - at->split) % points));
        }
        TC_UNROLL
        for (uint32_t i = 0; i < BURST; i++) {
            const uint32_t channel = first + i * CHAN_THREADS(at->n);
            const int32_t x = (int32_t)(CHAN_SPLITS(at->n) * channel + at->split);
            const int32_t index = fft_index_of(map, x);
            if (x >= map->length || (uint32_t)index >= (uint32_t)map->count)
                continue;
            const float gain = map->window ? at->gain * fft_window(map, index) : at->gain;
            const float sum = totals[i] * gain * (imaginary ? pass->conjugation * gain : gain);
            fft_write_number(out + index * map->stride, sum, FFT_FP32);
            if (pass->overflow_flag)
                fft_flag_overflow(pass->overflow_flag, sum, FFT_FP32);
        }
    }
}

// ---- Spectra, where a warp has one piece

// Halves near 1536 are integers, so adding that rounds a value, and the low byte is then its int8.
#define CHAN_ROUNDER 1536.0F

// A thread stores every (n / 16)th channel from its own number on.
typedef struct {
    uint32_t squares[2][2]; // see chan_square_places
    uint32_t channels[4];   // the places of the first four
    uint32_t kept;          // a bit for each
    int32_t indices[2];     // of the first in each half of the spectrum, which a shift moves whole
} chan_writer;

TC_DEVICE chan_writer chan_writer_of(const chan_arguments *pass, const chan_block *at) {
    chan_writer writer;
    TC_UNROLL
    for (uint32_t i = 0; i < 2; i++) {
        chan_square_places(writer.squares[i], at, i);
        writer.indices[i] = fft_index_of(&pass->channels, (int32_t)(tc_thread() + i * at->n / 2));
    }
    TC_UNROLL
    for (uint32_t i = 0; i < 4; i++)
        writer.channels[i] =
            chan_keep(chan_channel_place(at->n, tc_thread() + i * CHAN_THREADS(at->n)));
    writer.kept = 0;
    TC_ROLLED
    for (uint32_t i = 0; i < 16; i++) {
        const int32_t channel = (int32_t)(tc_thread() + i * CHAN_THREADS(at->n));
        writer.kept |= (uint32_t)fft_find(&pass->channels, channel, 0).exists << i;
    }
    return writer;
}

// Replaces the warp's squares in the transform at `place` by their results, as halves.
TC_DEVICE void chan_leave_spectrum(const chan_arguments *pass, const chan_block *at,
                                   const chan_stages *own, const chan_writer *writer,
                                   chan_result result, uint32_t place) {
    const float bias = result == CHAN_INT8 ? CHAN_ROUNDER : 0;
    chan_square z[2];
    chan_finish_piece(z, at, own, 0, place);
    tc_warp_sync();
    TC_UNROLL
    for (uint32_t square = 0; square < 2; square++) {
        uint32_t words[8];
        TC_UNROLL
        for (int i = 0; i < 8; i++)
            words[i] = tc_pack(fmaf(z[square].re[i], at->gain, bias),
                               fmaf(z[square].im[i], at->gain * pass->conjugation, bias));
        chan_leave_square(at->n, writer->squares[square], words, place);
    }
}

// Stores those of eight channels that are `kept`. Returns bits that are set if one did not fit.
TC_DEVICE uint32_t chan_store_channels(const chan_writer *writer, uint32_t n, chan_result result,
                                       uint32_t kept, uint32_t from, uint8_t *out) {
    const uint32_t least = tc_pack(CHAN_ROUNDER - 128, CHAN_ROUNDER - 128);
    const uint32_t most = tc_pack(CHAN_ROUNDER + 127, CHAN_ROUNDER + 127);
    uint32_t words[8];
    TC_UNROLL
    for (uint32_t i = 0; i < 8; i++)
        tc_shared_load(&words[i], writer->channels[i % 4] + from + CHAN_SQUARE_BYTES / 4 * (i / 4),
                       1);
    uint32_t misfits = 0;
    TC_UNROLL
    for (uint32_t i = 0; i < 8; i++, out += CHAN_RESULT_BYTES(result) * CHAN_THREADS(n)) {
        if (!(kept >> i & 1))
            continue;
        if (result == CHAN_INT8) {
            const uint32_t clamped = tc_clamp_halves(words[i], least, most);
            misfits |= clamped ^ words[i];
            tc_global_store_half(out, tc_pick_bytes(clamped, 0, 0x4420));
        } else {
            misfits |= fft_exponent_carries(words[i], FFT_FP16);
            tc_global_store(out, &words[i], 1);
        }
    }
    return result == CHAN_INT8 ? misfits : misfits & FFT_NOT_FINITE;
}

// Likewise for the thread's share of a spectrum. Without a crop, no channel has to be tested.
TC_DEVICE uint32_t chan_store_spectrum(const chan_writer *writer, uint32_t n, chan_result result,
                                       uint32_t from, uint8_t *out) {
    uint32_t misfits = 0;
    TC_UNROLL
    for (uint32_t half = 0; half < 2; half++, from += CHAN_SQUARE_BYTES / 2) {
        const uint32_t kept = writer->kept >> 8 * half & 0xff;
        uint8_t *to = fft_pinned(out + CHAN_RESULT_BYTES(result) * writer->indices[half]);
        if (kept == 0xff)
            misfits |= chan_store_channels(writer, n, result, 0xff, from, to);
        else if (kept)
            misfits |= chan_store_channels(writer, n, result, kept, from, to);
    }
    return misfits;
}

#endif
