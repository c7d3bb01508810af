// Sums the power of windowed frames. A lane keeps its weights and its channels' sums in registers,
// and a round has one barrier: the next one's transforms go to the other side of shared memory.
#ifndef FFT_KERNELS_CHANNELS_DEVICE_SPECTROMETER_H
#define FFT_KERNELS_CHANNELS_DEVICE_SPECTROMETER_H

#include "fft/kernels/channels/device/results.h"
#include "fft/kernels/channels/device/samples.h"
#include "fft/kernels/common/extremes.h"

enum { CHAN_MOST_FRAMES = 4 }; // of a round

typedef struct {
    chan_stages stages;
    uint32_t weights[CHAN_MOST_PIECES * CHAN_MOST_SPLITS][4][2]; // with the fold's sign
    chan_sums sums[2];                                           // for each polarisation
} chan_spectrometer;

// Real samples take two frames to a transform, as its real and its imaginary parts.
TC_DEVICE uint32_t chan_frames_in_transform(chan_kind kind) {
    return kind == CHAN_REAL ? 2 : 1;
}

TC_DEVICE uint32_t chan_frames_in_round(const chan_block *at, chan_kind kind) {
    return CHAN_STREAMS(at->n, at->polarisations) / at->polarisations *
           chan_frames_in_transform(kind);
}

// A lane's quads of one piece of a frame, as they were in memory: [f][quad].
typedef struct {
    uint32_t quads[CHAN_MOST_SPLITS][4][4];
} chan_frame;

// Windows and folds one polarisation of them.
TC_DEVICE void chan_window_piece(uint32_t x[4][4], const chan_block *at,
                                 const chan_spectrometer *own, chan_decoder decoder, chan_kind kind,
                                 const chan_frame *frame, uint32_t polarisation, uint32_t piece) {
    TC_UNROLL
    for (uint32_t i = 0; i < 16 * CHAN_SPLITS(at->n); i++) {
        const uint32_t f = i / 16;
        const uint32_t quad = i / 4 % 4;
        const uint32_t byte = (i % 4 * at->polarisations + polarisation) * CHAN_SAMPLE_BYTES(kind);
        const uint32_t *words = frame->quads[f][quad];
        const uint32_t sample =
            kind == CHAN_REAL
                ? chan_decode_parts(decoder, words, frame[1].quads[f][quad], byte, 0x00ff00ff)
                : chan_decode(decoder, kind, words, byte);
        const uint32_t weight =
            chan_weight(own->weights[piece + f * CHAN_PIECES(at->n)][quad], i % 4);
        x[quad][i % 4] = f ? tc_multiply_add_halves(sample, weight, x[quad][i % 4])
                           : tc_multiply_halves(sample, weight);
    }
}

// That piece of `count` frames, which is a constant.
TC_DEVICE void chan_read_frames(chan_frame *frames, uint32_t count, const chan_block *at,
                                const chan_reader *reader, chan_kind kind, uint32_t piece,
                                uint32_t from) {
    const uint32_t splits = CHAN_SPLITS(at->n);
    TC_UNROLL
    for (uint32_t i = 0; i < count * splits * 4; i++) {
        const uint32_t frame = i / 4 / splits;
        const uint32_t f = i / 4 % splits;
        chan_read_quad(frames[frame].quads[f][i % 4], reader, chan_joined(at->n, reader->step),
                       from + frame * reader->step * at->n, piece + f * CHAN_PIECES(at->n), i % 4);
        if (at->interleaved > at->polarisations)
            chan_pick_polarisation(frames[frame].quads[f][i % 4], at, kind);
    }
}

// Those of a transform's halves whose frames exist, if it starts with that frame of a round that
// has `left`.
TC_DEVICE uint32_t chan_present(chan_kind kind, uint32_t frame, uint32_t left) {
    const uint32_t last = frame + chan_frames_in_transform(kind) - 1;
    return !last || last < left ? ~0U : frame < left ? 0xffffU : 0;
}

// Takes a piece of each of a round's transforms from its samples through the outer stage. The last
// round may have fewer frames `left`.
TC_DEVICE void chan_begin_piece(const chan_arguments *pass, const chan_block *at,
                                const chan_spectrometer *own, const chan_reader *reader,
                                chan_kind kind, uint32_t piece, uint32_t left, uint32_t from,
                                uint32_t to) {
    chan_frame frames[CHAN_MOST_FRAMES];
    chan_read_frames(frames, chan_frames_in_round(at, kind), at, reader, kind, piece, from);
    TC_UNROLL
    for (uint32_t stream = 0; stream < CHAN_STREAMS(at->n, at->polarisations); stream++) {
        const uint32_t frame = stream / at->polarisations * chan_frames_in_transform(kind);
        const uint32_t present = chan_present(kind, frame, left);
        uint32_t x[4][4];
        if (kind == CHAN_HALVES) {
            TC_UNROLL
            for (uint32_t i = 0; i < 16; i++)
                x[i / 4][i % 4] = frames[frame].quads[0][i / 4][i % 4] & present;
        } else {
            chan_window_piece(x, at, own, chan_decoder_of(pass, present), kind, &frames[frame],
                              stream % at->polarisations, piece);
        }
        chan_outer_stage(at, &own->stages, piece, x, to + stream * CHAN_TRANSFORM_BYTES(at->n));
    }
}

// `kind` is a constant.
TC_DEVICE void chan_sum_frames(const chan_arguments *pass, const chan_block *at,
                               chan_spectrometer *own, chan_kind kind) {
    const uint32_t streams = CHAN_STREAMS(at->n, at->polarisations);
    const uint32_t count = chan_frames_in_round(at, kind);
    const chan_reader reader =
        chan_reader_of(pass, at, CHAN_SAMPLE_BYTES(kind) * at->interleaved, at->frames);
    const uint32_t ring = 2 * streams * CHAN_TRANSFORM_BYTES(at->n);
    const uint32_t round_bytes = count * reader.step * at->n;
    TC_ROLLED
    for (uint32_t side = 0; side < 2; side++)
        chan_fetch(pass, at, &reader, side * count, count, ring + side * round_bytes);
    TC_ROLLED
    for (uint32_t first = 0, side = 0; first < at->frames; first += count, side ^= 1) {
        const uint32_t samples = ring + side * round_bytes;
        const uint32_t transforms = side * streams * CHAN_TRANSFORM_BYTES(at->n);
        tc_cp_async_wait_group(1);
        tc_warp_sync();
        TC_UNROLL
        for (uint32_t piece = 0; piece < CHAN_PIECES(at->n); piece++)
            chan_begin_piece(pass, at, own, &reader, kind, piece, at->frames - first, samples,
                             transforms);
        tc_block_sync();
        chan_fetch(pass, at, &reader, first + 2 * count, count, samples);
        TC_UNROLL
        for (uint32_t stream = 0; stream < streams; stream++)
            chan_add_power(&own->sums[stream % at->polarisations], at, &own->stages,
                           transforms + stream * CHAN_TRANSFORM_BYTES(at->n));
    }
    tc_cp_async_wait();
}

TC_DEVICE void chan_start_spectrometer(chan_spectrometer *own, const chan_arguments *pass,
                                       const chan_block *at) {
    own->sums[0] = own->sums[1] = chan_no_sums();
    chan_prepare_stages(&own->stages, pass, at);
    TC_UNROLL
    for (uint32_t i = 0; i < 4 * chan_tiles(at->n); i++) {
        const bool is_negated = at->split && i / 4 >= CHAN_PIECES(at->n);
        chan_load_weights(own->weights[i / 4][i % 4], pass, chan_quad(at, i / 4, i % 4),
                          is_negated ? -at->window_scale : at->window_scale);
    }
}

// Enters a signal that the block's stretch meets, and has L2 fetch its first rounds. Returns its
// row of sums.
TC_DEVICE uint32_t chan_enter_stretch(chan_block *at, const chan_arguments *pass, uint32_t stretch,
                                      uint32_t signal) {
    const uint32_t start = signal * pass->laid_frames.divisor;
    const uint32_t begin = stretch * pass->stretch.divisor, from = begin > start ? begin : start;
    const uint32_t row = stretch - fft_divide(start, &pass->stretch);
    chan_enter(at, pass, signal, from - start, begin + pass->stretch.divisor - from, row);
    const int64_t line = (pass->samples.origin + at->first * pass->hop) * pass->samples.stride +
                         128 * (int64_t)tc_thread();
    if ((uint64_t)line < (uint64_t)pass->signal_bytes)
        tc_prefetch_l2(at->signal + line);
    return row;
}

// It zeros the `spare` rows that follow, which no block has sums for.
TC_DEVICE void chan_end_stretch(const chan_arguments *pass, const chan_block *at,
                                const chan_spectrometer *own, uint32_t spare) {
    TC_UNROLL
    for (uint32_t i = 0; i < at->polarisations; i++) {
        const uint32_t polarisation = at->first_polarisation + i;
        if (polarisation && pass->polarisations == 1)
            break;
        uint8_t *out = at->out + polarisation * pass->polarisation_step;
        chan_store_sums(pass, at, &own->sums[i], false, out);
        TC_ROLLED
        for (uint32_t row = 1; row <= spare && !at->split; row++) {
            TC_ROLLED
            for (int32_t j = (int32_t)tc_thread(); j < pass->channels.count;
                 j += (int32_t)CHAN_THREADS(at->n))
                fft_write_number(out + row * pass->row_step + j * pass->channels.stride, 0,
                                 FFT_FP32);
        }
    }
    tc_block_sync();
}

TC_DEVICE void chan_run_spectrometer(const chan_arguments *pass, uint32_t n,
                                     uint32_t polarisations) {
    const uint32_t stretch = tc_block() / CHAN_SHARERS(n, polarisations);
    const uint32_t end = fft_smaller((stretch + 1) * pass->stretch.divisor, pass->all_frames);
    uint32_t signal = fft_divide(stretch * pass->stretch.divisor, &pass->laid_frames);
    chan_block at = chan_block_of(pass, tc_block(), n, polarisations);
    uint32_t row = chan_enter_stretch(&at, pass, stretch, signal);
    chan_spectrometer own;
    chan_start_spectrometer(&own, pass, &at);
    TC_ROLLED
    for (bool goes_on = true; goes_on; own.sums[0] = own.sums[1] = chan_no_sums()) {
        if (pass->kind == CHAN_BYTES)
            chan_sum_frames(pass, &at, &own, CHAN_BYTES);
        else if (pass->kind == CHAN_NIBBLES)
            chan_sum_frames(pass, &at, &own, CHAN_NIBBLES);
        else
            chan_sum_frames(pass, &at, &own, CHAN_REAL);
        const chan_block done = at;
        const uint32_t next = ++signal * pass->laid_frames.divisor;
        const uint32_t spare = next <= end ? pass->rows - 1 - row : 0;
        goes_on = next < end;
        if (goes_on)
            row = chan_enter_stretch(&at, pass, stretch, signal);
        chan_end_stretch(pass, &done, &own, spare);
    }
}

// Sums the power of one row of a long spectrometer's stage. Its sums go from chunk to chunk as its
// lanes have them.
TC_DEVICE void chan_run_rows(const chan_arguments *pass, uint32_t n) {
    uint32_t number = tc_block();
    const uint32_t second = fft_take_digit(&number, &pass->factors[1]);
    const uint32_t first = fft_take_digit(&number, &pass->factors[0]);
    const size_t row = 4 * (size_t)(n * (first * pass->factors[1].divisor + second));
    chan_block at = chan_locate(pass, number, n, 1, CHAN_POWER);
    at.signal += row;
    uint8_t *sums = at.out + row + (size_t)16 * tc_thread();
    TC_UNROLL
    for (uint32_t i = 0; i < 2 && i < at.frames; i++)
        if (tc_thread() == 0)
            tc_prefetch_l2_bulk(at.signal + 4 * (at.first + i) * pass->hop, 4 * n);
    chan_spectrometer own;
    TC_UNROLL
    for (uint32_t i = 0; i < 4 * CHAN_PIECES(n); i++) {
        uint32_t words[4];
        tc_global_stream_if(pass->continues, words, sums + (size_t)16 * CHAN_THREADS(n) * i);
        TC_UNROLL
        for (uint32_t j = 0; j < 4; j++)
            own.sums->squares[i / 2][i % 2 * 4 + j] = tc_float_of(words[j]);
    }
    chan_prepare_stages(&own.stages, pass, &at);
    chan_sum_frames(pass, &at, &own, CHAN_HALVES);
    TC_UNROLL
    for (uint32_t i = 0; i < 4 * CHAN_PIECES(n); i++) {
        uint32_t words[4];
        TC_UNROLL
        for (uint32_t j = 0; j < 4; j++)
            words[j] = tc_bits_of(own.sums->squares[i / 2][i % 2 * 4 + j]);
        tc_global_store(sums + (size_t)16 * CHAN_THREADS(n) * i, words, 4);
    }
}

#endif
