// A critically sampled polyphase filter bank. Frame m is the DFT of
//
//     y[j] = sum_tap window[j + tap n] x[j + (m + tap) n].
//
// Blocks of n samples go round a ring in shared memory, so each is fetched once. A lane filters a
// group of frames together, and decodes a sample once for all of them.
#ifndef FFT_KERNELS_CHANNELS_DEVICE_FILTER_BANK_H
#define FFT_KERNELS_CHANNELS_DEVICE_FILTER_BANK_H

#include "fft/kernels/channels/device/results.h"
#include "fft/kernels/channels/device/samples.h"

typedef struct {
    bool is_wide;    // a constant: it sums in FP32, which all results but int8 need
    uint32_t groups; // of taps
    uint32_t ring, ring_end, group_bytes;
    chan_reader reader;
} chan_bank;

// Each thread has its own weights of a tap, in two vectors of two quads.
TC_DEVICE uint32_t chan_weights_place(uint32_t n, uint32_t tap, uint32_t quad) {
    return CHAN_GROUP * CHAN_TRANSFORM_BYTES(n) + 16 * tc_thread() + n * (2 * tap + quad / 2);
}

TC_DEVICE void chan_keep_weights(const chan_arguments *pass, const chan_block *at, uint32_t taps) {
    TC_ROLLED
    for (uint32_t tap = 0; tap < taps; tap++) {
        uint32_t words[8];
        TC_UNROLL
        for (uint32_t i = 0; i < 8; i += 2)
            chan_load_weights(&words[i], pass, tap * at->n + chan_quad(at, 0, i / 2),
                              at->window_scale);
        tc_shared_store(chan_weights_place(at->n, tap, 0), words, 4);
        tc_shared_store(chan_weights_place(at->n, tap, 2), words + 4, 4);
    }
}

TC_DEVICE uint32_t chan_next_group(const chan_bank *bank, uint32_t group) {
    return group + bank->group_bytes == bank->ring_end ? bank->ring : group + bank->group_bytes;
}

// The reader, with a step that is a constant.
TC_DEVICE chan_reader chan_bank_reader(const chan_bank *bank, chan_kind kind) {
    chan_reader reader = bank->reader;
    reader.step = CHAN_SAMPLE_BYTES(kind);
    return reader;
}

// The filter takes two quads at a time. A word has one complex sample, or two real ones.
TC_DEVICE uint32_t chan_quad_words(chan_kind kind) {
    return kind == CHAN_REAL ? 2 : 4;
}

TC_DEVICE void chan_read_two_quads(uint32_t x[8], const chan_arguments *pass,
                                   const chan_reader *reader, chan_kind kind, uint32_t block,
                                   uint32_t quad) {
    const uint32_t count = chan_quad_words(kind);
    TC_UNROLL
    for (uint32_t own = 0; own < 2; own++) {
        uint32_t words[2];
        chan_read_quad(words, reader, 1, block, 0, quad + own);
        TC_UNROLL
        for (uint32_t i = 0; i < count; i++)
            x[count * own + i] =
                chan_decode(pass->decoder, kind, words, 4 * reader->step / count * i);
    }
}

// A filter's sum, as one or the other.
typedef struct {
    uint32_t halves;
    fft_complex floats;
} chan_tap_sum;

TC_DEVICE void chan_add_tap(chan_tap_sum *sum, bool is_wide, uint32_t x, uint32_t weight) {
    if (is_wide) {
        sum->floats.re = fmaf(fft_unpack(x).re, fft_unpack(weight).re, sum->floats.re);
        sum->floats.im = fmaf(fft_unpack(x).im, fft_unpack(weight).im, sum->floats.im);
    } else {
        sum->halves = tc_multiply_add_halves(x, weight, sum->halves);
    }
}

// Filters `quad` and the next, for the frames that start in the ring's `group`. Block b of the
// samples waits in x[b % 4] while four taps pass over it.
TC_DEVICE void chan_filter_quads(uint32_t y[CHAN_GROUP][4][4], const chan_arguments *pass,
                                 const chan_block *at, const chan_bank *bank, chan_kind kind,
                                 uint32_t group, uint32_t quad) {
    const uint32_t count = 2 * chan_quad_words(kind);
    const chan_reader reader = chan_bank_reader(bank, kind);
    const uint32_t block_bytes = reader.step * at->n;
    chan_tap_sum sums[CHAN_GROUP][8] = {{{0, {0, 0}}}};
    uint32_t x[CHAN_GROUP][8];
    TC_UNROLL
    for (uint32_t block = 0; block < CHAN_GROUP - 1; block++)
        chan_read_two_quads(x[block], pass, &reader, kind, group + block * block_bytes, quad);
    TC_ROLLED
    for (uint32_t first = 0; first < CHAN_GROUP * bank->groups; first += CHAN_GROUP) {
        TC_UNROLL
        for (uint32_t tap = 0; tap < CHAN_GROUP; tap++) {
            const uint32_t newest = (tap + CHAN_GROUP - 1) % CHAN_GROUP;
            group = newest ? group : chan_next_group(bank, group);
            chan_read_two_quads(x[newest], pass, &reader, kind, group + newest * block_bytes, quad);
            uint32_t weights[4];
            tc_shared_load(weights, chan_weights_place(at->n, first + tap, quad), 4);
            TC_UNROLL
            for (uint32_t i = 0; i < count; i++) {
                const uint32_t weight = kind == CHAN_REAL ? weights[i] : chan_weight(weights, i);
                TC_UNROLL
                for (uint32_t frame = 0; frame < CHAN_GROUP; frame++)
                    chan_add_tap(&sums[frame][i], bank->is_wide, x[(frame + tap) % CHAN_GROUP][i],
                                 weight);
            }
        }
    }
    TC_UNROLL
    for (uint32_t i = 0; i < 8 * CHAN_GROUP; i++) {
        const chan_tap_sum sum = sums[i / 8][i % 8 * count / 8];
        const uint32_t word = bank->is_wide ? fft_pack(sum.floats) : sum.halves;
        y[i / 8][quad + i / 4 % 2][i % 4] =
            kind == CHAN_REAL ? tc_join_halves(word, 0, (int)(i % 2)) : word;
    }
}

// Filters a group of frames, and takes them through the outer stage once the block is done with
// the last group's transforms. The oldest samples then make room. `kind` is a constant.
TC_DEVICE void chan_filter_group(const chan_arguments *pass, const chan_block *at,
                                 const chan_bank *bank, const chan_stages *stages, chan_kind kind,
                                 uint32_t first, uint32_t group) {
    uint32_t y[CHAN_GROUP][4][4];
    chan_filter_quads(y, pass, at, bank, kind, group, 0);
    chan_filter_quads(y, pass, at, bank, kind, group, 2);
    tc_block_sync();
    const chan_reader reader = chan_bank_reader(bank, kind);
    chan_fetch(pass, at, &reader, first + CHAN_GROUP * (bank->groups + 1), CHAN_GROUP, group);
    TC_UNROLL
    for (uint32_t frame = 0; frame < CHAN_GROUP; frame++)
        chan_outer_stage(at, stages, 0, y[frame], frame * CHAN_TRANSFORM_BYTES(at->n));
}

TC_DEVICE void chan_run_filter_bank(const chan_arguments *pass, uint32_t n, chan_result result) {
    const chan_block at = chan_locate(pass, tc_block(), n, 1, result);
    const uint32_t needed = at.frames + pass->taps - 1;
    chan_bank bank;
    bank.is_wide = result != CHAN_INT8;
    bank.groups = (pass->taps + CHAN_GROUP - 1) / CHAN_GROUP;
    bank.reader = pass->kind == CHAN_BYTES ? chan_reader_of(pass, &at, 2, needed)
                                           : chan_reader_of(pass, &at, 1, needed);
    bank.group_bytes = CHAN_GROUP * n * bank.reader.step;
    bank.ring = CHAN_GROUP * (CHAN_TRANSFORM_BYTES(n) + 2 * n * bank.groups);
    bank.ring_end = bank.ring + (bank.groups + 1) * bank.group_bytes;
    TC_ROLLED
    for (uint32_t group = 0; group <= bank.groups; group++) {
        const uint32_t to = bank.ring + group * bank.group_bytes;
        const chan_reader wide = chan_bank_reader(&bank, CHAN_BYTES);
        const chan_reader narrow = chan_bank_reader(&bank, CHAN_REAL);
        if (pass->kind == CHAN_BYTES)
            chan_fetch(pass, &at, &wide, CHAN_GROUP * group, CHAN_GROUP, to);
        else
            chan_fetch(pass, &at, &narrow, CHAN_GROUP * group, CHAN_GROUP, to);
    }
    chan_stages stages;
    chan_prepare_stages(&stages, pass, &at);
    chan_keep_weights(pass, &at, CHAN_GROUP * bank.groups);
    const chan_writer writer = chan_writer_of(pass, &at);

    chan_sums sums = chan_no_sums();
    uint32_t misfits = 0;
    uint32_t group = bank.ring;
    TC_ROLLED
    for (uint32_t first = 0; first < at.frames; first += CHAN_GROUP) {
        tc_cp_async_wait();
        tc_warp_sync();
        if (pass->kind == CHAN_BYTES)
            chan_filter_group(pass, &at, &bank, &stages, CHAN_BYTES, first, group);
        else if (pass->kind == CHAN_NIBBLES)
            chan_filter_group(pass, &at, &bank, &stages, CHAN_NIBBLES, first, group);
        else
            chan_filter_group(pass, &at, &bank, &stages, CHAN_REAL, first, group);
        group = chan_next_group(&bank, group);
        tc_block_sync();

        const uint32_t frames = at.frames - first < CHAN_GROUP ? at.frames - first : CHAN_GROUP;
        TC_ROLLED
        for (uint32_t frame = 0; frame < frames; frame++) {
            if (result == CHAN_POWER)
                chan_add_power(&sums, &at, &stages, frame * CHAN_TRANSFORM_BYTES(n));
            else
                chan_leave_spectrum(pass, &at, &stages, &writer, result,
                                    frame * CHAN_TRANSFORM_BYTES(n));
        }
        if (result == CHAN_POWER)
            continue;
        tc_block_sync();
        TC_ROLLED
        for (uint32_t frame = 0; frame < frames; frame++)
            misfits |= chan_store_spectrum(&writer, n, result, frame * CHAN_TRANSFORM_BYTES(n),
                                           at.out + (first + frame) * pass->row_step);
    }
    tc_cp_async_wait();
    const uint32_t set = 1;
    if (result == CHAN_POWER)
        chan_store_sums(pass, &at, &sums, false, at.out);
    else if (misfits && pass->overflow_flag)
        tc_global_store(pass->overflow_flag, &set, 1);
}

#endif
