// Where a transform lies in memory, and what both kernels do to its elements on load and store.
#ifndef FFT_KERNELS_PRIMES_DEVICE_ACCESS_H
#define FFT_KERNELS_PRIMES_DEVICE_ACCESS_H

#include "fft/kernels/common/exponent.h"
#include "fft/kernels/common/pinned.h"
#include "fft/kernels/io/formats.h"
#include "fft/kernels/primes/device/arguments.h"

TC_DEVICE uint32_t prime_transform_in(const prime_arguments *pass, uint32_t slot) {
    return (tc_block() << pass->slot_bits) + slot;
}

TC_DEVICE int64_t prime_offset_of(const prime_arguments *pass, fft_io io, uint32_t transform) {
    int64_t offset = 0;
    uint32_t level = 0;
    TC_ROLLED
    for (; level + 1 < pass->loop_count; level++)
        offset +=
            fft_take_digit(&transform, &pass->loops[level].length) * pass->loops[level].steps[io];
    return offset + transform * pass->loops[level].steps[io];
}

// A transform past the last has no elements.
TC_DEVICE uint32_t prime_count_of(const prime_arguments *pass, fft_io io, uint32_t transform) {
    return transform < pass->transforms ? pass->access[io].count : 0;
}

TC_DEVICE uint8_t *prime_element(const prime_access *access, uint8_t *first, uint32_t element) {
    return first + (int64_t)(int32_t)tc_pin_word((uint32_t)access->stride) * (int32_t)element;
}

// For a dense input, if there is such a transform.
TC_DEVICE void prime_prefetch(const prime_arguments *pass, uint32_t transform) {
    const prime_access *in = &pass->access[FFT_INPUT];
    if (pass->lead && transform + pass->lead < pass->transforms)
        tc_prefetch_l2_bulk(in->data + prime_offset_of(pass, FFT_INPUT, transform + pass->lead),
                            in->count * (uint32_t)in->stride / 16 * 16);
}

// A transform of a half spectrum, and the one with the negative frequencies on the other axes.
typedef struct {
    uint8_t *own, *mirror;
    uint32_t count; // of its elements, or 0 if none is DC or Nyquist
} prime_edges;

TC_DEVICE prime_edges prime_edges_of(const prime_arguments *pass, uint32_t transform) {
    int64_t offsets[2] = {0, 0};
    uint32_t count = prime_count_of(pass, FFT_INPUT, transform);
    TC_ROLLED
    for (uint32_t level = 0; level < pass->loop_count; level++) {
        const prime_loop *loop = &pass->loops[level];
        const uint32_t x = fft_take_digit(&transform, &loop->length);
        const bool is_mirrored = loop->real_length && !loop->halved && x;
        offsets[0] += x * loop->steps[FFT_INPUT];
        offsets[1] += (is_mirrored ? loop->real_length - x : x) * loop->steps[FFT_INPUT];
        count = loop->halved && x && 2 * x != loop->real_length ? 0 : count;
    }
    uint8_t *data = pass->access[FFT_INPUT].data;
    const prime_edges edges = {data + offsets[0], data + offsets[1], count};
    return edges;
}

// Those that one of `lanes` threads takes.
#define PRIME_FOR_EACH_EDGE(element, pass, edges, lane, lanes)                     \
    TC_ROLLED                                                                      \
    for (uint32_t element = (lane) * (pass)->edge_step; (element) < (edges).count; \
         (element) += (lanes) * (pass)->edge_step)

// (X[k] + conj X[-k]) / 2. Unless the two are the same element, they are FP16.
TC_DEVICE uint32_t prime_hermitian_part(const prime_arguments *pass, const prime_edges *edges,
                                        uint32_t element) {
    const prime_access *in = &pass->access[FFT_INPUT];
    const uint8_t *own = prime_element(in, edges->own, element);
    const uint8_t *mirror =
        prime_element(in, edges->mirror,
                      element && pass->mirror_length ? pass->mirror_length - element : element);
    if (own == mirror)
        return fft_read(own, 2);
    const fft_complex a = fft_unpack(fft_read(own, 4));
    const fft_complex b = fft_unpack(fft_read(mirror, 4));
    return tc_pack((a.re + b.re) / 2, (a.im - b.im) / 2);
}

TC_DEVICE fft_complex prime_unpack_bf16(uint32_t word) {
    fft_complex value;
    tc_unpack_bf16(word, &value.re, &value.im);
    return value;
}

TC_DEVICE float prime_largest_bf16(uint32_t word) {
    return fft_absmax(prime_unpack_bf16(word), 0);
}

// The factors are powers of two, so this rounds only what is 2^-28 of the amax or less.
TC_DEVICE uint32_t prime_bf16_to_fp16(uint32_t word, fft_factors factors) {
    return fft_pack(fft_scaled(fft_scaled(prime_unpack_bf16(word), factors.first), factors.second));
}

// For the result of data that gained `exponent` on load.
TC_DEVICE fft_factors prime_output_factors(const prime_arguments *pass, int32_t exponent) {
    fft_factors factors = fft_split_power(pass->exponent - exponent);
    factors.first *= pass->gain;
    return factors;
}

#endif
