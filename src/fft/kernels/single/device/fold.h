// The real step of common/real.h, without its halving. On conjugated data a C2R's is an R2C's.
#ifndef FFT_KERNELS_SINGLE_DEVICE_FOLD_H
#define FFT_KERNELS_SINGLE_DEVICE_FOLD_H

#include "fft/kernels/single/device/access.h"

enum { SINGLE_FOLD_BURST = 4 };

// `pair` is a point and its mirror image, and `root` is -i w^k.
TC_DEVICE void single_fold_pair(fft_complex pair[2], fft_complex root) {
    const fft_complex even = {pair[0].re + pair[1].re, pair[0].im - pair[1].im};
    const fft_complex difference = {pair[0].re - pair[1].re, pair[0].im + pair[1].im};
    const fft_complex odd = fft_product(difference, root);
    pair[0].re = even.re + odd.re;
    pair[0].im = even.im + odd.im;
    pair[1].re = even.re - odd.re;
    pair[1].im = odd.im - even.im;
}

// A C2R's DC or Nyquist, if it `is_edge`: what is imaginary of those does not count.
TC_DEVICE fft_complex single_real_edge(const single_pass *pass, fft_complex point, bool is_edge) {
    const fft_complex edge = {point.re * pass->edge_gain, 0};
    return is_edge ? edge : point;
}

// Of the point, or of its mirror image.
TC_DEVICE int32_t single_fold_offset(const single_side *side, const uint32_t job[4], int mirrored) {
    const int32_t along = (int32_t)(job[1] >> 16) * side->point;
    return (int32_t)(job[0] >> 16) * side->line + (mirrored ? side->nyquist - along : along);
}

// `flags` is a constant. An R2C's Z[M] is its Z[0].
TC_DEVICE void single_fold_burst(const single_pass *pass, const single_step *step,
                                 const single_tile *tile, uint8_t *data, uint32_t first, int flags,
                                 bool is_joined) {
    const single_side *side = &pass->sides[flags & SINGLE_STORES ? FFT_OUTPUT : FFT_INPUT];
    uint32_t jobs[SINGLE_FOLD_BURST][4];
    fft_complex pairs[SINGLE_FOLD_BURST][2];
    single_read_jobs(jobs, SINGLE_FOLD_BURST, pass, step, first);
    TC_UNROLL
    for (int i = 0; i < 2 * SINGLE_FOLD_BURST; i++) {
        const uint32_t *job = jobs[i / 2];
        const bool wraps = flags & SINGLE_POSTPROCESSES && job[1] >> 16 == 0;
        pairs[i / 2][i % 2].re = pairs[i / 2][i % 2].im = 0;
        if (single_exists(job[0], tile))
            pairs[i / 2][i % 2] =
                flags & SINGLE_LOADS
                    ? single_load(side, data + single_fold_offset(side, job, i % 2), is_joined)
                    : single_get(single_place(wraps ? job[0] : job[i % 2]));
    }
    TC_UNROLL
    for (int i = 0; i < SINGLE_FOLD_BURST; i++) {
        const uint32_t *job = jobs[i];
        TC_UNROLL
        for (int j = 0; j < 2; j++) {
            if (flags & SINGLE_LOADS)
                pairs[i][j] = single_gained(side, pairs[i][j]);
            if (flags & SINGLE_POSTPROCESSES)
                pairs[i][j] = fft_scaled(pairs[i][j], job[1] >> 16 ? 1 : pass->edge_gain);
            else
                pairs[i][j] = single_real_edge(pass, pairs[i][j], job[1] >> 16 == 0);
        }
        single_fold_pair(pairs[i], single_point_of(&job[2]));
        TC_UNROLL
        for (int j = 0; j < 2; j++) {
            if (single_exists(job[0], tile) && flags & SINGLE_STORES)
                single_store(side, data + single_fold_offset(side, job, j),
                             single_gained(side, pairs[i][j]), is_joined);
            else if (single_exists(job[0], tile))
                single_put(single_place(job[j]), pairs[i][j]);
        }
    }
}

TC_DEVICE void single_fold_all(const single_pass *pass, const single_step *step,
                               const single_tile *tile, int flags, bool is_joined) {
    uint8_t *data = flags & SINGLE_LOADS    ? single_locate(pass, tile, FFT_INPUT).data
                    : flags & SINGLE_STORES ? single_locate(pass, tile, FFT_OUTPUT).data
                                            : NULL;
    TC_ROLLED
    for (uint32_t first = tc_thread(); first < step->count;
         first += SINGLE_FOLD_BURST * pass->threads)
        single_fold_burst(pass, step, tile, data, first, flags, is_joined);
}

TC_DEVICE void single_fold(const single_pass *pass, const single_step *step,
                           const single_tile *tile) {
    const int stores = SINGLE_POSTPROCESSES | SINGLE_STORES;
    if (step->flags & SINGLE_LOADS) {
        SINGLE_BY_FORM(&pass->sides[FFT_INPUT],
                       single_fold_all(pass, step, tile, SINGLE_LOADS, is_joined))
    } else if (step->flags & SINGLE_STORES) {
        SINGLE_BY_FORM(&pass->sides[FFT_OUTPUT],
                       single_fold_all(pass, step, tile, stores, is_joined))
    } else if (step->flags & SINGLE_POSTPROCESSES) {
        single_fold_all(pass, step, tile, SINGLE_POSTPROCESSES, true);
    } else {
        single_fold_all(pass, step, tile, 0, true);
    }
}

// A C2R's real step where the mirror images lie in other tiles: each tile loads them too, mostly
// from L2, and keeps its own half. The cursor's u is the k of the tile's first point.
TC_DEVICE void single_mirror_all(const single_pass *pass, const single_step *step,
                                 const single_tile *tile, bool is_joined) {
    const single_side *side = &pass->sides[FFT_INPUT];
    const single_cursor at = single_locate(pass, tile, FFT_INPUT);
    const uint8_t *image = at.data + (side->nyquist - 2 * at.u * side->point);
    const fft_complex root = single_phase_at(&pass->phases[FFT_INPUT], at.u, 1);
    TC_ROLLED
    for (uint32_t first = tc_thread(); first < step->count;
         first += SINGLE_FOLD_BURST * pass->threads) {
        uint32_t jobs[SINGLE_FOLD_BURST][4];
        fft_complex pairs[SINGLE_FOLD_BURST][2] = {{{0, 0}}};
        single_read_jobs(jobs, SINGLE_FOLD_BURST, pass, step, first);
        TC_UNROLL
        for (int i = 0; i < SINGLE_FOLD_BURST; i++) {
            if (single_exists(jobs[i][0], tile)) {
                pairs[i][0] = single_load(side, at.data + (int32_t)jobs[i][1], is_joined);
                pairs[i][1] = single_load(side, image - (int32_t)jobs[i][1], is_joined);
            }
        }
        TC_UNROLL
        for (int i = 0; i < SINGLE_FOLD_BURST; i++) {
            TC_UNROLL
            for (int j = 0; j < 2; j++) {
                pairs[i][j] = single_real_edge(pass, single_gained(side, pairs[i][j]),
                                               !(jobs[i][1] | (uint32_t)at.u));
            }
            single_fold_pair(pairs[i], fft_product(single_point_of(&jobs[i][2]), root));
            if (single_exists(jobs[i][0], tile))
                single_put(single_place(jobs[i][0]), pairs[i][0]);
        }
    }
}

TC_DEVICE void single_load_mirrored(const single_pass *pass, const single_step *step,
                                    const single_tile *tile) {
    SINGLE_BY_FORM(&pass->sides[FFT_INPUT], single_mirror_all(pass, step, tile, is_joined))
}

#endif
