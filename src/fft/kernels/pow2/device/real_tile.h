// C2R pre-processing and R2C post-processing in a tile of whole transforms, whose index is
// [batch][row][k].
#ifndef FFT_KERNELS_POW2_DEVICE_REAL_TILE_H
#define FFT_KERNELS_POW2_DEVICE_REAL_TILE_H

#include "fft/kernels/pow2/device/real.h"

// ---- The pairs

// A thread's pairs. Pair i has the root `first` times steps[i % step_count].
typedef struct {
    int count, step_count;
    bool by_product;
    fft_complex first;
    const fft_complex *steps;
} pow2_pairs;

TC_DEVICE void pow2_real_pairs(uint32_t *own, uint32_t *mirror, const pow2_pairs *pairs, float gain,
                               uint32_t from_bf16, uint32_t to_bf16) {
    fft_complex first = fft_scaled(pairs->first, gain);
    pow2_pair_sums sums[2];
    TC_UNROLL
    for (int i = 0; i < pairs->count; i++) {
        if (!pairs->by_product)
            sums[i % 2] = pow2_sums_of(pow2_unpack_pair(from_bf16, own[i], mirror[i]));
        else if (i % 2 == 0)
            pow2_sums_by_product(from_bf16, sums, &own[i], &mirror[i]);
        int step = i % pairs->step_count;
        pow2_pair out = pow2_real_sums(sums[i % 2],
                                       step ? fft_product(first, pairs->steps[step]) : first, gain);
        own[i] = pow2_pack_as(to_bf16, out.own);
        mirror[i] = pow2_pack_as(to_bf16, out.mirror);
    }
}

// The BF16 amax of a thread's transforms, which have so many pairs `each`. The pre-processed `ends`
// of a row belong to `transform`.
TC_DEVICE void pow2_amax_of_pairs(uint32_t *amax, uint32_t transforms, const uint32_t *own,
                                  const uint32_t *mirror, uint32_t each, const fft_complex ends[2],
                                  uint32_t transform) {
    uint32_t of_ends = tc_absmax_bf16x2(pow2_pack_as(1, ends[0]), pow2_pack_as(1, ends[1]));
    TC_UNROLL
    for (uint32_t which = 0; which < transforms; which++) {
        amax[which] = which == transform ? of_ends : 0;
        TC_UNROLL
        for (uint32_t i = which * each; i < (which + 1) * each; i++)
            amax[which] = tc_absmax_bf16x2(amax[which], tc_absmax_bf16x2(own[i], mirror[i]));
    }
}

// ---- A row's ends: k = 0, k = M/2, and the half spectrum's last column, which has no slot

typedef struct {
    uint32_t transform, row, mirror_row;
    uint32_t slots[2]; // at k = 0, of the row and of its mirror
    uint32_t middle;   // flips a slot to that of k = M/2
} pow2_tile_row;

TC_DEVICE pow2_rows pow2_rows_in_tile(const pow2_arguments *pass, const pow2_tile *tile,
                                      const pow2_tile_row *at, fft_io io) {
    pow2_point start = {0, 0, at->transform, 0};
    int64_t first = pow2_offset(pass, tile, &start, io);
    int64_t stride = pass->stride[io][POW2_OUTER];
    pow2_rows rows = {first + at->row * stride, first + at->mirror_row * stride, 0,
                      at->row == at->mirror_row, at->row <= at->mirror_row};
    return rows;
}

// The pre-processed points at k = 0 and at k = M/2.
TC_DEVICE void pow2_preprocess_row_ends(const pow2_arguments *pass, const pow2_tile *tile,
                                        const pow2_tile_row *at, fft_complex ends[2]) {
    pow2_rows rows = pow2_rows_in_tile(pass, tile, at, FFT_INPUT);
    int64_t half_way = pass->spectrum.stride[0] << (pass->spectrum.bits[0] - 1);
    uint32_t middle = tc_global_load(tile->in + rows.mirror + half_way);
    ends[0] = pow2_load_preprocessed_dc(pass, tile->in, &rows);
    ends[1] =
        pow2_real_butterfly_at_middle(pow2_unpack_as(pass->bf16, middle), pass->spectrum.gain);
}

TC_DEVICE void pow2_store_row_ends(const pow2_arguments *pass, const pow2_preprocess_round *round,
                                   const pow2_tile_row *at, const fft_complex ends[2]) {
    TC_UNROLL
    for (int i = 0; i < 2; i++) {
        uint32_t word = pow2_pack_preprocessed(pass->bf16, round, at->transform, ends[i]);
        tc_shared_store(at->slots[0] ^ (i ? at->middle : 0), &word, 1);
    }
}

// `factors` counts only for BF16.
TC_DEVICE uint32_t pow2_pack_postprocessed(const pow2_arguments *pass, uint32_t factors,
                                           fft_complex value) {
    uint32_t wide = pow2_pack_as(1, fft_scaled(value, pass->spectrum.gain));
    return pass->bf16 ? pow2_scale_result(wide, factors) : fft_pack(value);
}

// The result at k = M/2 of the mirror of the row whose slot this is.
TC_DEVICE uint32_t pow2_postprocess_middle(const pow2_arguments *pass, uint32_t factors,
                                           uint32_t slot) {
    uint32_t word;
    tc_shared_load(&word, slot, 1);
    return pow2_pack_postprocessed(pass, factors,
                                   pow2_real_butterfly_at_middle(fft_unpack(word), 1));
}

// One thread takes a row and its mirror, since each reads what the other overwrites.
TC_DEVICE void pow2_postprocess_rows(const pow2_arguments *pass, const pow2_tile *tile,
                                     uint32_t factors, const pow2_tile_row *at) {
    pow2_rows rows = pow2_rows_in_tile(pass, tile, at, FFT_OUTPUT);
    uint16_t *last = tile->out + (pass->spectrum.stride[0] << pass->spectrum.bits[0]);
    uint32_t dc[2];
    uint32_t middles[2];
    TC_UNROLL
    for (int i = 0; i < 2; i++) {
        tc_shared_load(&dc[i], at->slots[i], 1);
        middles[1 - i] = pow2_postprocess_middle(pass, factors, at->slots[i] ^ at->middle);
    }
    TC_UNROLL
    for (int i = 0; i < 2; i++) {
        if (i && rows.is_own_mirror)
            break;
        pow2_pair ends = pow2_real_butterfly_at_dc(pow2_unpack_pair(0, dc[i], dc[1 - i]), -1);
        uint32_t words[2] = {pow2_pack_postprocessed(pass, factors, ends.own),
                             pow2_pack_postprocessed(pass, factors, ends.mirror)};
        tc_shared_store(at->slots[i], &words[0], 1);
        tc_shared_store(at->slots[i] ^ at->middle, &middles[i], 1);
        tc_global_store(last + (i ? rows.own : rows.mirror), &words[1], 1);
    }
}

#endif
