// Bluestein's algorithm, for a length n with a large prime factor. With the chirp c[t] = exp(-pi i
// t^2 / n),
//
//     X[k] = c[k] sum_t (x[t] c[t]) conj(c[k - t])
//
// and the sum is a convolution, by a register-resident FFT. Such lengths are seldom aligned, so
// elements go between global and shared memory one by one. A block takes one row, or neighbouring
// columns. An inverse transform conjugates on load and on store.
#ifndef FFT_KERNELS_PRIMES_DEVICE_BLUESTEIN_H
#define FFT_KERNELS_PRIMES_DEVICE_BLUESTEIN_H

#include "fft/kernels/primes/device/access.h"
#include "fft/kernels/registers/device/filter.h"
#include "fft/kernels/smooth/device/halves.h"

enum { PRIME_BURST = 8 }; // elements of a thread that are skipped together, past the last

// The fragments that a warp takes in one piece of code. With few rows, a loop would add a sixth to
// their instructions. Such an FFT has one warp.
TC_DEVICE int prime_unrolled_fragments(reg_shape shape) {
    return REG_QUADS(shape) <= 2 ? REG_SQUARE_POINTS / REG_FRAGMENT_COLUMNS : 1;
}

// This warp's fragments: each is the constant `fragment`, below `unrolled`, from the column
// `first`.
#define PRIME_FOR_EACH_FRAGMENT(first, fragment, unrolled, shape)                     \
    TC_ROLLED                                                                         \
    for (uint32_t first = prime_first_column(shape); first < reg_inner_length(shape); \
         first += (uint32_t)((shape).warps * (unrolled)) * REG_FRAGMENT_COLUMNS)      \
        TC_UNROLL                                                                     \
    for (int fragment = 0; fragment < (unrolled); fragment++)

TC_DEVICE uint32_t prime_first_column(reg_shape shape) {
    return shape.warps > 1 ? reg_warp(shape) * REG_FRAGMENT_COLUMNS : 0;
}

TC_DEVICE uint32_t prime_lanes(reg_shape shape) {
    return 32 * (uint32_t)shape.warps;
}

// The elements that a thread can load or store.
TC_DEVICE int prime_share_length(reg_shape shape) {
    return 4 * reg_signal_quads(shape) * (int)(reg_inner_length(shape) / prime_lanes(shape));
}

// Every prime_lanes-th element of one transform, which across columns is not the thread's own.
typedef struct {
    uint8_t *data;
    uint32_t place;
    int32_t left; // elements from its first to the transform's end
} prime_share;

TC_DEVICE prime_share prime_share_of(const prime_arguments *pass, fft_io io, reg_shape shape) {
    const prime_access *access = &pass->access[io];
    uint32_t element = tc_thread() % prime_lanes(shape);
    if (access->across) {
        element = tc_thread() >> pass->slot_bits;
        shape.slot = tc_thread() - (element << pass->slot_bits);
    }
    const uint32_t transform = prime_transform_in(pass, shape.slot);
    const prime_share share = {
        fft_pinned(
            prime_element(access, access->data + prime_offset_of(pass, io, transform), element)),
        reg_fft_place(shape, element), (int32_t)(prime_count_of(pass, io, transform) - element)};
    return share;
}

// A real value becomes a point without an imaginary part.
TC_DEVICE void prime_load(const prime_arguments *pass, reg_shape shape) {
    enum { AT_ONCE = 64 };
    const prime_access *in = &pass->access[FFT_INPUT];
    const prime_share share = prime_share_of(pass, FFT_INPUT, shape);
    if (!in->is_real) {
        TC_UNROLL
        for (int i = 0; i < prime_share_length(shape); i++) {
            const uint32_t step = (uint32_t)i * prime_lanes(shape);
            tc_cp_async_or_zero(reg_fft_step(shape, share.place, step),
                                prime_element(in, share.data, step), 1, (int32_t)step < share.left);
        }
        return;
    }
    uint32_t words[AT_ONCE];
    TC_UNROLL
    for (int i = 0; i < prime_share_length(shape); i++) {
        const uint32_t step = (uint32_t)i * prime_lanes(shape);
        words[i] =
            (int32_t)step < share.left ? fft_read(prime_element(in, share.data, step), 2) : 0;
    }
    TC_UNROLL
    for (int i = 0; i < prime_share_length(shape); i++)
        smooth_set_shared_word(reg_fft_step(shape, share.place, (uint32_t)i * prime_lanes(shape)),
                               words[i]);
}

TC_DEVICE void prime_take_hermitian_parts(const prime_arguments *pass, reg_shape shape) {
    const prime_edges edges = prime_edges_of(pass, prime_transform_in(pass, shape.slot));
    PRIME_FOR_EACH_EDGE(element, pass, edges, tc_thread() % prime_lanes(shape), prime_lanes(shape))
    smooth_set_shared_word(reg_fft_place(shape, element),
                           prime_hermitian_part(pass, &edges, element));
    tc_block_sync();
}

TC_DEVICE uint32_t prime_lane_column(uint32_t first) {
    return first + tc_thread() % 32 / 4 * 4;
}

// `is_bf16` is a constant.
TC_DEVICE float prime_loaded_amax(reg_shape shape, bool is_bf16) {
    uint32_t amaxes[4] = {1, 0, 0, 0};
    PRIME_FOR_EACH_FRAGMENT(first, fragment, prime_unrolled_fragments(shape), shape) {
        reg_fragment x;
        reg_read_quads(shape, prime_lane_column(first), fragment, reg_signal_quads(shape), &x);
        if (!is_bf16)
            reg_fragment_amax(shape, &x, amaxes);
        TC_UNROLL
        for (int i = 0; i < 4 * reg_signal_quads(shape) && is_bf16; i++)
            amaxes[0] = tc_absmax_bf16x2(amaxes[0], x.quads[i / 4][i % 4]);
    }
    return is_bf16 ? prime_largest_bf16(amaxes[0]) : reg_largest(amaxes);
}

// In place, each point by the thread that will take it through the outer stage.
TC_DEVICE void prime_convert_loaded(reg_shape shape, int32_t exponent) {
    const fft_factors factors = fft_split_power(exponent);
    PRIME_FOR_EACH_FRAGMENT(first, fragment, 1, shape) {
        const uint32_t place =
            reg_fft_place(shape, reg_outer_point(shape, prime_lane_column(first)));
        reg_fragment x;
        reg_read_quads(shape, prime_lane_column(first), fragment, reg_signal_quads(shape), &x);
        TC_UNROLL
        for (int quad = 0; quad < reg_signal_quads(shape); quad++) {
            TC_UNROLL
            for (int i = 0; i < 4; i++)
                x.quads[quad][i] = prime_bf16_to_fp16(x.quads[quad][i], factors);
            tc_shared_store(reg_fft_step(shape, place, reg_outer_step(shape, fragment, quad)),
                            x.quads[quad], 4);
        }
    }
}

// The table goes on for a fragment of each warp past the last, since it is read a round ahead.
TC_DEVICE void prime_read_chirp(const prime_arguments *pass, fft_io io, reg_shape shape,
                                uint32_t first, reg_fragment *chirp) {
    const uint8_t *table = pass->tables + (pass->access[io].chirp +
                                           4 * reg_outer_point(shape, prime_lane_column(first)));
    TC_UNROLL
    for (int quad = 0; quad < reg_signal_quads(shape); quad++)
        tc_global_read(chirp->quads[quad], table + 4 * reg_outer_step(shape, 0, quad), 16);
}

// The product is in FP16, so as much of the exponent as FP16 can hold comes before it.
TC_DEVICE void prime_chirp_then_outer_stage(const prime_arguments *pass, reg_shape shape,
                                            const reg_outer_matrix *matrix, int32_t exponent,
                                            reg_fragment *chirp) {
    const int32_t early = fft_clamped(exponent, 15);
    const uint32_t powers = smooth_powers_of_two(early) ^
                            (tc_bits_of(pass->access[FFT_INPUT].conjugation) & 0x80000000U);
    const float scale = pass->outer_scale * fft_power_of_two(exponent - early);
    PRIME_FOR_EACH_FRAGMENT(first, fragment, prime_unrolled_fragments(shape), shape) {
        reg_fragment x;
        reg_read_quads(shape, prime_lane_column(first), fragment, reg_signal_quads(shape), &x);
        TC_UNROLL
        for (int i = 0; i < 4 * reg_signal_quads(shape); i++) {
            uint32_t *word = &x.quads[i / 4][i % 4];
            *word =
                smooth_complex_product(tc_multiply_add_halves(*word, powers, SMOOTH_NEGATIVE_ZEROS),
                                       chirp->quads[i / 4][i % 4]);
        }
        prime_read_chirp(pass, FFT_INPUT, shape,
                         first + (uint32_t)(fragment + 1) * prime_lanes(shape), chirp);
        reg_first_outer_stage(shape, matrix, &x, prime_lane_column(first), fragment, scale);
    }
}

// `is_bf16` is a constant. The two factors' product need fit FP32 only for FP16.
TC_DEVICE void prime_outer_stage_then_chirp(const prime_arguments *pass, reg_shape shape,
                                            const reg_outer_matrix *matrix, reg_fragment *chirp,
                                            int32_t exponent, bool is_bf16) {
    const fft_factors factors = prime_output_factors(pass, exponent);
    const float last =
        is_bf16 ? factors.second
                : pass->gain * fft_power_of_two(fft_clamped(pass->exponent - exponent, 110));
    const float last_imaginary = last * pass->access[FFT_OUTPUT].conjugation;
    PRIME_FOR_EACH_FRAGMENT(first, fragment, is_bf16 ? 1 : prime_unrolled_fragments(shape), shape) {
        const uint32_t place =
            reg_fft_place(shape, reg_outer_point(shape, prime_lane_column(first)));
        reg_fragment x;
        reg_read_fragment(shape, prime_lane_column(first), fragment, &x);
        fft_complex y[2][4];
        TC_UNROLL
        for (int quad = 0; quad < reg_signal_quads(shape); quad++) {
            if (quad % 2 == 0)
                reg_outer_octet(shape, matrix, &x, REG_QUADS(shape), 0, quad / 2, y);
            uint32_t words[4];
            TC_UNROLL
            for (int i = 0; i < 4; i++) {
                const fft_complex result = {y[quad % 2][i].re, -y[quad % 2][i].im};
                const fft_complex z = fft_product(result, fft_unpack(chirp->quads[quad][i]));
                words[i] = is_bf16 ? tc_pack_bf16(z.re * factors.first * last,
                                                  z.im * factors.first * last_imaginary)
                                   : tc_pack(z.re * last, z.im * last_imaginary);
            }
            tc_shared_store(reg_fft_step(shape, place, reg_outer_step(shape, fragment, quad)),
                            words, 4);
        }
        prime_read_chirp(pass, FFT_OUTPUT, shape,
                         first + (uint32_t)(fragment + 1) * prime_lanes(shape), chirp);
    }
}

// `is_real` is a constant.
TC_DEVICE void prime_store(const prime_access *out, reg_shape shape, const prime_share *share,
                           bool is_real) {
    TC_UNROLL
    for (int first = 0; first < prime_share_length(shape); first += PRIME_BURST) {
        if ((uint32_t)first * prime_lanes(shape) >= out->count)
            return;
        uint32_t words[PRIME_BURST];
        TC_UNROLL
        for (int i = 0; i < PRIME_BURST; i++)
            words[i] = smooth_shared_word(
                reg_fft_step(shape, share->place, (uint32_t)(first + i) * prime_lanes(shape)));
        TC_UNROLL
        for (int i = 0; i < PRIME_BURST; i++) {
            const uint32_t step = (uint32_t)(first + i) * prime_lanes(shape);
            uint8_t *to = prime_element(out, share->data, step);
            if ((int32_t)step < share->left && is_real)
                tc_global_store_half(to, words[i]);
            if ((int32_t)step < share->left && !is_real)
                tc_global_store(to, &words[i], 1);
        }
    }
}

TC_DEVICE void prime_run_bluestein(const prime_arguments *pass, reg_shape shape) {
    const prime_access *in = &pass->access[FFT_INPUT];
    const prime_access *out = &pass->access[FFT_OUTPUT];
    shape.slot = tc_warp() / (uint32_t)shape.warps;
    prime_load(pass, shape);
    if (tc_thread() % prime_lanes(shape) == 0)
        prime_prefetch(pass, prime_transform_in(pass, shape.slot));
    reg_outer_matrix matrix;
    reg_fragment chirp;
    reg_load_outer_matrix(pass->tables, pass->matrix, shape, &matrix);
    prime_read_chirp(pass, FFT_INPUT, shape, prime_first_column(shape), &chirp);
    tc_cp_async_wait();
    tc_block_sync();
    if (pass->edge_step)
        prime_take_hermitian_parts(pass, shape);
    const int32_t exponent = reg_fft_exponent(shape, in->is_bf16 ? prime_loaded_amax(shape, true)
                                                                 : prime_loaded_amax(shape, false));
    if (in->is_bf16)
        prime_convert_loaded(shape, exponent);
    prime_chirp_then_outer_stage(pass, shape, &matrix, in->is_bf16 ? 0 : exponent, &chirp);
    tc_block_sync();
    reg_filter_inner_ffts(reg_inner_table_of(pass->tables, pass->inner), shape,
                          pass->tables + pass->spectrum);

    reg_load_outer_matrix(pass->tables, pass->matrix, shape, &matrix);
    prime_read_chirp(pass, FFT_OUTPUT, shape, prime_first_column(shape), &chirp);
    tc_block_sync();
    if (out->is_bf16)
        prime_outer_stage_then_chirp(pass, shape, &matrix, &chirp, exponent, true);
    else
        prime_outer_stage_then_chirp(pass, shape, &matrix, &chirp, exponent, false);
    const prime_share share = prime_share_of(pass, FFT_OUTPUT, shape);
    tc_block_sync();
    if (out->is_real)
        prime_store(out, shape, &share, true);
    else
        prime_store(out, shape, &share, false);
}

#endif
