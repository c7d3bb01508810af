// A stage and the real step in one. Of B butterflies a thread takes number k, whose legs are the
// frequencies k + j B, and number B - k, which has their mirror images in reverse. Butterfly 0 is
// its own mirror image, one leg on.
#ifndef FFT_KERNELS_SINGLE_DEVICE_PAIRED_H
#define FFT_KERNELS_SINGLE_DEVICE_PAIRED_H

#include "fft/kernels/single/device/fold.h"
#include "fft/kernels/single/device/legs.h"

// W_(2 radix)^j. The generator writes it.
TC_DEVICE fft_complex single_half_root(int radix, int j);

// y[j] is the mirror image of x[j].
TC_DEVICE void single_fold_legs(fft_complex *x, fft_complex *y, int radix, fft_complex root) {
    TC_UNROLL
    for (int j = 0; j < radix; j++) {
        const fft_complex quarter = {root.im, -root.re};
        fft_complex pair[2] = {x[j], y[j]};
        single_fold_pair(pair, j == 0           ? root
                               : 2 * j == radix ? quarter
                                                : fft_product(root, single_half_root(radix, j)));
        x[j] = pair[0];
        y[j] = pair[1];
    }
}

// A C2R's first stage. The job's second place is that of the mirror image's last leg.
TC_DEVICE void single_paired_first(const single_pass *pass, const single_step *step,
                                   const uint8_t *data, const uint32_t job[4], int radix) {
    const single_side *side = &pass->sides[FFT_INPUT];
    fft_complex x[SINGLE_LARGEST_PAIRED];
    fft_complex y[SINGLE_LARGEST_PAIRED];
    if (step->flags & SINGLE_LOADS) {
        single_load_legs(side, data + single_fold_offset(side, job, 0), side->leg, x, radix);
        single_load_legs(side, data + single_fold_offset(side, job, 1), -side->leg, y, radix);
        single_gain_legs(side, x, radix);
        single_gain_legs(side, y, radix);
    } else {
        single_get_legs(single_place(job[0]), step->leg, x, radix);
        single_get_legs(single_place(job[1]), -step->leg, y, radix);
        if (step->gain != 1) {
            single_scale_legs(x, radix, step->gain);
            single_scale_legs(y, radix, step->gain);
        }
    }
    const bool is_first = job[1] >> 16 == 0;
    x[0] = single_real_edge(pass, x[0], is_first);
    y[0] = single_real_edge(pass, y[0], is_first);
    single_fold_legs(x, y, radix, single_point_of(&job[2]));
    single_dft(x, radix);
    single_put_legs(single_place(job[0]), step->leg, x, radix);
    TC_UNROLL
    for (int j = 0; j < radix; j++)
        x[j] = y[radix - 1 - j];
    single_dft(x, radix);
    if (!is_first)
        single_put_legs(single_place(job[1]) - step->leg * (uint32_t)(radix - 1), step->leg, x,
                        radix);
}

// An R2C's last stage. The mirror image's twiddles are W_radix^j times the conjugates of the
// butterfly's own, and that factor only moves its results along by one. At k = 0 the job's second
// place is Nyquist's.
TC_DEVICE void single_paired_last(const single_pass *pass, const single_step *step, uint8_t *data,
                                  const uint32_t job[4], int radix) {
    const single_side *side = &pass->sides[FFT_OUTPUT];
    const bool is_first = job[1] >> 16 == 0;
    uint32_t twiddles[4];
    fft_complex x[SINGLE_LARGEST_PAIRED];
    fft_complex y[SINGLE_LARGEST_PAIRED];
    fft_complex z[SINGLE_LARGEST_PAIRED];
    single_read_job(twiddles, pass, step->twiddles, job[1] >> 16);
    single_get_legs(single_place(job[0]), step->leg, x, radix);
    single_get_legs(is_first ? single_place(job[0])
                             : single_place(job[1]) - step->leg * (uint32_t)(radix - 1),
                    step->leg, z, radix);
    if (step->gain != 1) {
        single_scale_legs(x, radix, step->gain);
        single_scale_legs(z, radix, step->gain);
    }
    const fft_complex w = single_point_of(twiddles);
    const fft_complex w4 = single_point_of(&twiddles[2]);
    single_twiddle(x, radix, w, w4, NULL);
    single_twiddle(z, radix, single_conjugate(w), single_conjugate(w4), NULL);
    single_dft(x, radix);
    single_dft(z, radix);
    TC_UNROLL
    for (int j = 0; j < radix; j++)
        y[j] = z[(radix - j) % radix];
    x[0] = fft_scaled(x[0], is_first ? pass->edge_gain : 1);
    y[0] = fft_scaled(y[0], is_first ? pass->edge_gain : 1);
    single_fold_legs(x, y, radix, single_point_of(&job[2]));
    if (step->flags & SINGLE_STORES) {
        single_store_legs(side, data + single_fold_offset(side, job, 0), side->leg, x, radix);
        single_store_legs(side, data + single_fold_offset(side, job, 1), -side->leg, y, radix);
        return;
    }
    single_put_legs(single_place(job[0]), step->leg, x, radix);
    single_put(single_place(job[1]), y[0]);
    if (!is_first)
        single_put_legs(single_place(job[1]) - step->leg, -step->leg, &y[1], radix - 1);
}

// `io` is a constant: the side that has the half spectrum.
TC_DEVICE void single_paired(const single_pass *pass, const single_step *step,
                             const single_tile *tile, uint32_t job[4], int radix, int io) {
    uint8_t *data = NULL;
    if (step->flags & (SINGLE_LOADS | SINGLE_STORES))
        data = single_locate(pass, tile, io).data;
    SINGLE_FOR_EACH_JOB(pass, step, tile, job,
                        io == FFT_INPUT ? single_paired_first(pass, step, data, job, radix)
                                        : single_paired_last(pass, step, data, job, radix))
}

#endif
