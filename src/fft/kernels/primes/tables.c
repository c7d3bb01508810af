// The DFT matrix, or Bluestein's chirp and its spectrum. The host makes them in FP64, so each entry
// is rounded once.
#include <stdlib.h>

#include "fft/kernels/primes/family.h"
#include "fft/kernels/smooth/tile/tile.h"

enum { LANES = 32, INNER_RADIX = 16 };

static uint32_t word_of(fft_host_root value, double gain) {
    return tc_float_to_half((float)(gain * value.re)) |
           (uint32_t)tc_float_to_half((float)(gain * value.im)) << 16;
}

// roots[k] = exp(-2 pi i k / period).
static void list_roots(fft_host_root *roots, int64_t period) {
    const fft_host_root step = fft_host_root_of(-1, period);
    roots[0] = (fft_host_root){1, 0};
    for (int64_t k = 1; k < period; k++)
        roots[k] = fft_host_root_product(roots[k - 1], step);
}

// What an element of the input weighs: a C2R doubles its result, and so halves DC and Nyquist.
static double weight_of(const fft_pass *pass, uint32_t element) {
    const fft_view *in = &pass->views[FFT_INPUT];
    const bool is_edge = !element || 2 * (int64_t)element == prime_length_of(pass);
    return in->maps[pass->indices->axis].halved && is_edge ? in->edge_weight : 1;
}

// ---- The direct DFT

// What the input's number `from` adds to the result's number `to`.
static uint32_t entry_of(const fft_pass *pass, const prime_arguments *args,
                         const fft_host_root *roots, uint32_t from, uint32_t to) {
    const prime_access *in = &args->access[FFT_INPUT];
    const prime_access *out = &args->access[FFT_OUTPUT];
    const uint32_t t = from >> !in->is_real;
    const uint32_t k = to >> !out->is_real;
    const bool from_imaginary = !in->is_real && from % 2;
    const bool to_imaginary = !out->is_real && to % 2;
    if (t >= in->count || k >= out->count)
        return 0;
    const fft_host_root root = roots[t * k % (uint32_t)prime_length_of(pass)];
    const double entry = from_imaginary == to_imaginary ? root.re
                         : to_imaginary                 ? root.im
                                                        : -root.im;
    return tc_float_to_half((float)(entry * weight_of(pass, t)));
}

// As tc_mma's `b`: [strip][step][16 columns][lane][4] words.
tc_status prime_direct_tables(const fft_pass *pass, fft_tables *tables, prime_arguments *args) {
    enum { STEP_WORDS = PRIME_STEP_NUMBERS * PRIME_STRIP_NUMBERS / 2 };
    const uint32_t steps = PRIME_PARTS(&args->access[FFT_INPUT], PRIME_STEP_NUMBERS);
    const uint32_t count =
        PRIME_PARTS(&args->access[FFT_OUTPUT], PRIME_STRIP_NUMBERS) * steps * STEP_WORDS;
    fft_host_root roots[PRIME_LONGEST_DIRECT];
    list_roots(roots, prime_length_of(pass));
    uint32_t *words = NULL;
    TC_TRY(
        fft_tables_add(tables, 4 * ((size_t)count + STEP_WORDS), &args->matrix, (void **)&words));
    for (uint32_t i = 0; i < count + STEP_WORDS; i++) {
        const uint32_t lane = i / 4 % LANES;
        const uint32_t from =
            i / STEP_WORDS % steps * PRIME_STEP_NUMBERS + i % 2 * 8 + lane % 4 * 2;
        const uint32_t to = i / STEP_WORDS / steps * PRIME_STRIP_NUMBERS +
                            i % STEP_WORDS / (4 * LANES) * 16 + i / 2 % 2 * 8 + lane / 4;
        words[i] = entry_of(pass, args, roots, from, to) | entry_of(pass, args, roots, from + 1, to)
                                                               << 16;
    }
    return TC_OK;
}

// ---- Bluestein's algorithm

// c[t] = exp(-pi i t^2 / n). The differences of squares grow evenly, so two products give each.
static void list_chirp(fft_host_root *chirp, uint32_t count, int64_t length) {
    const fft_host_root growth = fft_host_root_of(-1, length);
    fft_host_root step = fft_host_root_of(-1, 2 * length);
    chirp[0] = (fft_host_root){1, 0};
    for (uint32_t t = 1; t < count; t++) {
        chirp[t] = fft_host_root_product(chirp[t - 1], step);
        step = fft_host_root_product(step, growth);
    }
}

// The DFT of every `stride`-th value, by radix 2 down to an odd length. `roots` are of the whole.
static void transform(const fft_host_root *in, size_t length, size_t stride,
                      const fft_host_root *roots, fft_host_root *out) {
    if (length % 2) {
        for (size_t k = 0; k < length; k++) {
            out[k] = in[0];
            for (size_t t = 1; t < length; t++) {
                const fft_host_root term =
                    fft_host_root_product(in[t * stride], roots[t * k % length * stride]);
                out[k] = (fft_host_root){out[k].re + term.re, out[k].im + term.im};
            }
        }
        return;
    }
    const size_t half = length / 2;
    transform(in, half, 2 * stride, roots, out);
    transform(in + stride, half, 2 * stride, roots, out + half);
    for (size_t k = 0; k < half; k++) {
        const fft_host_root even = out[k];
        const fft_host_root odd = fft_host_root_product(out[half + k], roots[k * stride]);
        out[k] = (fft_host_root){even.re + odd.re, even.im + odd.im};
        out[half + k] = (fft_host_root){even.re - odd.re, even.im - odd.im};
    }
}

// It fills the whole quads that the outer stage works on, and the round that is read ahead.
static tc_status add_chirp(const fft_pass *pass, fft_io io, reg_shape shape,
                           const fft_host_root *chirp, fft_tables *tables, prime_access *access) {
    const uint32_t count = (uint32_t)PRIME_CAPACITY(shape) + LANES * (uint32_t)shape.warps;
    uint32_t *words = NULL;
    TC_TRY(fft_tables_add(tables, 4 * (size_t)count, &access->chirp, (void **)&words));
    for (uint32_t t = 0; t < count; t++)
        words[t] =
            t < access->count ? word_of(chirp[t], io == FFT_INPUT ? weight_of(pass, t) : 1) : 0;
    return TC_OK;
}

// The taps are conj c[k - t], the negative lags wrapped to the end. Their spectrum has parts below
// a half, by the factor `*gain`, and lies in the order of the lanes. `room` is for three FFTs.
static tc_status add_spectrum(const reg_kernel *kernel, const fft_host_root *chirp,
                              fft_host_root *room, fft_tables *tables, prime_arguments *args,
                              double *gain) {
    const uint32_t size = (uint32_t)kernel->length;
    fft_host_root *taps = room;
    fft_host_root *roots = room + size;
    fft_host_root *spectrum = roots + size;
    for (int64_t lag = 1 - (int64_t)args->access[FFT_INPUT].count;
         lag < args->access[FFT_OUTPUT].count; lag++)
        taps[(lag + size) % size] = (fft_host_root){chirp[llabs(lag)].re, -chirp[llabs(lag)].im};
    list_roots(roots, size);
    transform(taps, size, 1, roots, spectrum);
    *gain = 1;
    for (uint32_t k = 0; k < size; k++)
        while (*gain * fabs(spectrum[k].re) >= 0.5 || *gain * fabs(spectrum[k].im) >= 0.5)
            *gain /= 2;
    const int tile_bytes = REG_TILE_BYTES(kernel->shape);
    const size_t bytes = (size_t)tile_bytes;
    uint32_t *words = NULL;
    TC_TRY(fft_tables_add(tables, bytes, &args->spectrum, (void **)&words));
    memset(words, 0, bytes);
    for (uint32_t k = 0; k < size; k++)
        words[reg_lane_word(kernel->shape, k)] = word_of(spectrum[k], *gain);
    return TC_OK;
}

// The way there takes means but for one inner matrix's gain. The way back has that gain too, sums
// the outer stage with its gain, and takes the mean of the inner FFT.
tc_status prime_bluestein_tables(const reg_kernel *kernel, fft_pass *pass, fft_tables *tables,
                                 prime_arguments *args) {
    const reg_shape shape = kernel->shape;
    prime_access *access = args->access;
    TC_TRY(smooth_matrix_table(tables, (uint32_t)shape.rows, &args->matrix));
    TC_TRY(reg_inner_table(shape, tables, &args->inner));
    const size_t size = (size_t)kernel->length;
    fft_host_root *chirp = NULL;
    TC_TRY(fft_zeros(4 * size * sizeof *chirp, (void **)&chirp));
    list_chirp(chirp, (uint32_t)fft_most(access[FFT_INPUT].count, access[FFT_OUTPUT].count),
               prime_length_of(pass));
    double gain = 1;
    tc_status status = add_spectrum(kernel, chirp, chirp + size, tables, args, &gain);
    for (fft_io io = FFT_INPUT; io < FFT_IO && status == TC_OK; io++)
        status = add_chirp(pass, io, shape, chirp, tables, &access[io]);
    free(chirp);
    const double outer = smooth_matrix_gain((uint32_t)shape.rows);
    const double inner = smooth_matrix_gain(INNER_RADIX);
    args->outer_scale = (float)(1 / (shape.rows * outer));
    pass->scaling.constant *= REG_SQUARE_POINTS * shape.tail / (inner * inner * outer * gain);
    return status;
}
