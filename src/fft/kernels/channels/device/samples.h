// Each warp copies its own tiles of samples to shared memory as they are, and decodes them from
// there. `step` is the bytes from a sample to the next, a constant: 1, 2 or 4.
#ifndef FFT_KERNELS_CHANNELS_DEVICE_SAMPLES_H
#define FFT_KERNELS_CHANNELS_DEVICE_SAMPLES_H

#include "fft/kernels/channels/device/block.h"
#include "fft/kernels/common/pinned.h"

// A lane's part in that.
typedef struct {
    uint32_t step;
    const uint8_t *from; // its first vector of the block's first frame, if that is in the signal
    uint32_t to, quad;   // where that vector and its first quad lie in the copy of a frame
    int32_t first, end;  // of the frames that are aligned, and whole in the signal
    uint32_t needed;     // frames
} chan_reader;

// The tiles whose runs are copied together: a warp's two pieces, where one's would not fill 64
// bytes.
TC_DEVICE uint32_t chan_joined(uint32_t n, uint32_t step) {
    return step < 4 ? CHAN_PIECES(n) : 1;
}

// Where a vector of a run lies in those tiles, so that quads have no bank conflicts. A copy that
// parts the vectors of a sector among rows of banks takes a cycle for each lane.
TC_DEVICE uint32_t chan_vector_place(uint32_t vectors, uint32_t slot, uint32_t odd,
                                     uint32_t vector) {
    return 16 * (((2 * slot + odd) * vectors + vector) ^ slot % 4 * vectors / 4);
}

TC_DEVICE chan_reader chan_reader_of(const chan_arguments *pass, const chan_block *at,
                                     uint32_t step, uint32_t needed) {
    const uint32_t vectors = step * chan_joined(at->n, step); // of a run
    const uint32_t slot = at->lane / (2 * vectors);
    const uint32_t odd = at->lane / vectors % 2;
    const uint32_t vector = at->lane % vectors;
    const uint32_t tiles = step * CHAN_PIECE_POINTS * chan_tiles(at->n) * at->warp;
    const uint32_t byte = 4 * step * (at->g / 2);
    const int64_t start = step * (pass->samples.origin + at->first * pass->hop);
    const bool is_aligned = (((uintptr_t)at->signal + start) | step * pass->hop) % 16 == 0;
    const int64_t own =
        start +
        (step * (at->spread * chan_run(at->n, at->warp, 0, slot, odd) + at->column) + 16 * vector);
    const chan_reader reader = {
        step,
        fft_pinned((uint8_t *)at->signal + own),
        chan_keep(tiles + chan_vector_place(vectors, slot, odd, vector)),
        chan_keep(tiles + chan_vector_place(vectors, at->t, at->g % 2, byte / 16) + byte % 16),
        fft_within(pass->inside[0] - at->first, 0, (int32_t)needed),
        is_aligned ? fft_within(pass->inside[1] - at->first, 0, (int32_t)needed) : 0,
        needed};
    return reader;
}

// The bytes from a lane's first vector of a frame to its `i`th. It has `step` for each tile.
TC_DEVICE uint32_t chan_vector_offset(const chan_block *at, uint32_t step, uint32_t i) {
    const uint32_t joined = chan_joined(at->n, step), vectors = step * joined;
    return step * at->spread *
           chan_run(at->n, 0, i / vectors * joined, 16 / vectors * (i % vectors), 0);
}

// Four bytes from `position` on, which may be outside the signal.
TC_DEVICE uint32_t chan_edge_word(const chan_arguments *pass, const uint8_t *signal, uint32_t step,
                                  int64_t position) {
    uint32_t word = 0;
    TC_ROLLED
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t part = i % step;
        const fft_element found = fft_find(&pass->samples, (int32_t)(i / step),
                                           position / (int32_t)step - pass->samples.origin);
        const bool exists = found.exists && found.address + part < pass->signal_bytes;
        word |= (exists ? fft_read(signal + found.address + part, 1) : pass->zero) << 8 * i;
    }
    return word;
}

// For any `position` in bytes. A vector that is not aligned comes from the five words around it.
TC_DEVICE void chan_fetch_vector(const chan_arguments *pass, const uint8_t *signal, uint32_t step,
                                 int64_t position, uint32_t to) {
    const uint32_t excess = (uint32_t)((uintptr_t)signal + (uint64_t)position) % 16;
    const int64_t first = position - excess % 4;
    if (first < 0 || first + (excess ? 20 : 16) > pass->signal_bytes) {
        TC_ROLLED
        for (uint32_t i = 0; i < 16; i += 4) {
            const uint32_t word = chan_edge_word(pass, signal, step, position + i);
            tc_shared_store(to + i, &word, 1);
        }
    } else if (excess) {
        uint32_t words[5];
        TC_UNROLL
        for (int64_t i = 0; i < 5; i++)
            words[i] = fft_read(signal + first + 4 * i, 4);
        TC_UNROLL
        for (int i = 0; i < 4; i++)
            words[i] = tc_pick_bytes(words[i], words[i + 1], 0x3210 + 0x1111 * (excess % 4));
        tc_shared_store(to, words, 4);
    } else {
        tc_cp_async(to, signal + position, 4);
    }
}

// Starts one group of copies: those of `count` frames from the block's `first` on that are needed.
// `count` is a constant.
TC_DEVICE void chan_fetch(const chan_arguments *pass, const chan_block *at,
                          const chan_reader *reader, uint32_t first, uint32_t count, uint32_t to) {
    const uint32_t step = reader->step;
    const uint32_t vectors = chan_tiles(at->n) * step; // of a frame
    const int64_t hop = step * pass->hop;
    const uint8_t *from = reader->from + first * hop;
    to += reader->to;
    if ((int32_t)first >= reader->first && (int32_t)(first + count) <= reader->end) {
        TC_UNROLL
        for (uint32_t frame = 0; frame < count; frame++, from += hop) {
            TC_UNROLL
            for (uint32_t i = 0; i < vectors; i++)
                tc_cp_async(to + frame * step * at->n + 32 * 16 * i,
                            from + chan_vector_offset(at, step, i), 4);
        }
    } else {
        TC_ROLLED
        for (uint32_t i = 0; i < count * vectors && first + i / vectors < reader->needed; i++) {
            const uint8_t *own =
                from + i / vectors * hop + chan_vector_offset(at, step, i % vectors);
            // These loads wait, so the next group's should find their bytes in L2.
            if ((uint64_t)(own - at->signal + count * hop) < (uint64_t)pass->signal_bytes)
                tc_prefetch_l2(own + count * hop);
            chan_fetch_vector(pass, at->signal, step, own - at->signal,
                              to + i / vectors * step * at->n + 32 * 16 * (i % vectors));
        }
    }
    tc_cp_async_commit();
}

// `step` words, of the frame that was fetched to `frame`. `joined` is chan_joined.
TC_DEVICE void chan_read_quad(uint32_t *words, const chan_reader *reader, uint32_t joined,
                              uint32_t frame, uint32_t tile, uint32_t quad) {
    const uint32_t offset =
        reader->step * joined * (CHAN_PIECE_POINTS * (tile / joined) + 128 * quad);
    tc_shared_load(words, (reader->quad ^ 16 * reader->step * (tile % joined)) + frame + offset,
                   (int)reader->step);
}

// Leaves a quad of two polarisations as if only the block's own had been in memory.
TC_DEVICE void chan_pick_polarisation(uint32_t words[4], const chan_block *at, chan_kind kind) {
    const uint32_t bytes = CHAN_SAMPLE_BYTES(kind);
    const uint32_t picks = (bytes > 1 ? 0x5410 : 0x6420) + 0x1111 * bytes * at->first_polarisation;
    TC_UNROLL
    for (size_t i = 0; i < bytes; i++)
        words[i] = tc_pick_bytes(words[2 * i], words[2 * i + 1], picks);
}

// It decodes to zeros in the halves that are not `present`.
TC_DEVICE chan_decoder chan_decoder_of(const chan_arguments *pass, uint32_t present) {
    const chan_decoder decoder = {pass->decoder.flip, pass->decoder.scale & present,
                                  pass->decoder.bias & present};
    return decoder;
}

// Two neighbouring bytes as a pair of halves. `byte` is a constant, here and below.
TC_DEVICE uint32_t chan_decode_pair(chan_decoder decoder, const uint32_t *words, uint32_t byte) {
    const uint32_t bits =
        tc_pick_bytes(words[byte / 4] ^ decoder.flip, 0, 0x4140 + 0x0101 * (byte % 4));
    return tc_multiply_add_halves(bits, decoder.scale, decoder.bias);
}

// The bits in `mask` of the same byte of two quads.
TC_DEVICE uint32_t chan_decode_parts(chan_decoder decoder, const uint32_t *low,
                                     const uint32_t *high, uint32_t byte, uint32_t mask) {
    const uint32_t bits =
        tc_pick_bytes(low[byte / 4], high[byte / 4], 0x4400 + 0x1111 * (byte % 4));
    return tc_multiply_add_halves((bits ^ decoder.flip) & mask, decoder.scale, decoder.bias);
}

// The complex sample at that byte.
TC_DEVICE uint32_t chan_decode(chan_decoder decoder, chan_kind kind, const uint32_t *words,
                               uint32_t byte) {
    return kind == CHAN_NIBBLES ? chan_decode_parts(decoder, words, words, byte, 0x000f00f0)
                                : chan_decode_pair(decoder, words, byte);
}

// Calls `function` with the other arguments, and then two constants: the kind of the samples, and
// how many signals alternate among them.
#define CHAN_FOR_ITS_SAMPLES(function, pass, ...)                                         \
    do {                                                                                  \
        const bool alternates = (pass)->samples.stride > CHAN_SAMPLE_BYTES((pass)->kind); \
        if ((pass)->kind == CHAN_BYTES && alternates)                                     \
            function(pass, __VA_ARGS__, CHAN_BYTES, 2);                                   \
        else if ((pass)->kind == CHAN_BYTES)                                              \
            function(pass, __VA_ARGS__, CHAN_BYTES, 1);                                   \
        else if ((pass)->kind == CHAN_NIBBLES && alternates)                              \
            function(pass, __VA_ARGS__, CHAN_NIBBLES, 2);                                 \
        else if ((pass)->kind == CHAN_NIBBLES)                                            \
            function(pass, __VA_ARGS__, CHAN_NIBBLES, 1);                                 \
        else if (alternates)                                                              \
            function(pass, __VA_ARGS__, CHAN_REAL, 2);                                    \
        else                                                                              \
            function(pass, __VA_ARGS__, CHAN_REAL, 1);                                    \
    } while (0)

#endif
