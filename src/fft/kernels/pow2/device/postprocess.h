// R2C post-processing as a pass of its own, in place in the output, where the last pass cannot
// take pairs of columns.
#ifndef FFT_KERNELS_POW2_DEVICE_POSTPROCESS_H
#define FFT_KERNELS_POW2_DEVICE_POSTPROCESS_H

#include "fft/kernels/pow2/device/real.h"

// A row and its mirror have two points at k = 0 and two at M/2, which one thread takes.
TC_DEVICE void pow2_postprocess_row_ends(const pow2_arguments *pass, uint16_t *data,
                                         const pow2_rows *rows) {
    int64_t last = pass->spectrum.stride[0] << pass->spectrum.bits[0];
    uint16_t *starts[2] = {data + rows->own, data + rows->mirror};
    bool has_middle = pass->spectrum.bits[0] > 0;
    uint32_t dc[2];
    uint32_t middle[2] = {0, 0};
    TC_UNROLL
    for (int i = 0; i < 2; i++) {
        dc[i] = tc_global_load(starts[i]);
        if (has_middle)
            middle[i] = tc_global_load(starts[i] + last / 2);
    }
    TC_UNROLL
    for (int i = 0; i < 2; i++) {
        pow2_pair ends =
            pow2_real_butterfly_at_dc(pow2_unpack_pair(pass->bf16, dc[i], dc[1 - i]), -1);
        uint32_t words[2] = {pow2_pack_as(pass->bf16, ends.own),
                             pow2_pack_as(pass->bf16, ends.mirror)};
        uint32_t middle_word = pow2_pack_as(
            pass->bf16,
            pow2_real_butterfly_at_middle(pow2_unpack_as(pass->bf16, middle[1 - i]), 1));
        tc_global_store(starts[i], &words[0], 1);
        tc_global_store(starts[1 - i] + last, &words[1], 1);
        if (has_middle)
            tc_global_store(starts[i] + last / 2, &middle_word, 1);
    }
}

// The pairs are numbered [transform][row][k], with k below M/2.
TC_DEVICE void pow2_postprocess_body(const pow2_arguments *pass) {
    enum { EACH = POW2_POSTPROCESS_PAIRS / POW2_POSTPROCESS_THREADS };
    const pow2_spectrum *spectrum = &pass->spectrum;
    uint32_t k_bits = POW2_PAIR_K_BITS(spectrum);
    uint32_t pair_bits = POW2_PAIR_BITS(spectrum);
    uint16_t *data[EACH];
    pow2_rows rows[EACH];
    bool exists[EACH];
    uint32_t words[EACH][2] = {{0}};
    TC_UNROLL
    for (uint32_t i = 0; i < EACH; i++) {
        uint64_t pair = ((uint64_t)tc_block() * EACH + i) * POW2_POSTPROCESS_THREADS + tc_thread();
        uint32_t within = (uint32_t)pair & ((1U << pair_bits) - 1);
        exists[i] = pair >> pair_bits < pass->tile_count;
        data[i] = pow2_locate(pass, exists[i] ? (uint32_t)(pair >> pair_bits) : 0, 0).out;
        rows[i] = pow2_rows_at(spectrum, (within >> k_bits << spectrum->bits[0]) |
                                             (within & ((1U << k_bits) - 1)));
        if (exists[i] && rows[i].k) {
            words[i][0] = tc_global_load(data[i] + pow2_own_offset(spectrum, &rows[i]));
            words[i][1] = tc_global_load(data[i] + pow2_mirror_offset(spectrum, &rows[i]));
        }
    }
    TC_UNROLL
    for (uint32_t i = 0; i < EACH; i++) {
        if (exists[i] && rows[i].k) {
            pow2_pair out =
                pow2_real_butterfly(pow2_unpack_pair(pass->bf16, words[i][0], words[i][1]),
                                    pow2_real_root(rows[i].k, spectrum->bits[0], -1));
            words[i][0] = pow2_pack_as(pass->bf16, out.own);
            words[i][1] = pow2_pack_as(pass->bf16, out.mirror);
            tc_global_store(data[i] + pow2_own_offset(spectrum, &rows[i]), &words[i][0], 1);
            tc_global_store(data[i] + pow2_mirror_offset(spectrum, &rows[i]), &words[i][1], 1);
        } else if (exists[i] && rows[i].is_first_of_two) {
            pow2_postprocess_row_ends(pass, data[i], &rows[i]);
        }
    }
}

#endif
