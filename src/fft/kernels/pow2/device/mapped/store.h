// A mapped store, from the FP16 results in shared memory: 2^exponent, windows, power, format and
// the overflow flag. The last stage has applied the rest of the scale, so FP16 rounds only once.
#ifndef FFT_KERNELS_POW2_DEVICE_MAPPED_STORE_H
#define FFT_KERNELS_POW2_DEVICE_MAPPED_STORE_H

#include "fft/kernels/pow2/device/mapped/vectors.h"

// The vector i, a number at a time.
TC_DEVICE void pow2_scatter_vector(const pow2_options *options, const pow2_vectors *vectors,
                                   const pow2_signal *signal, uint32_t i, fft_factors factors) {
    const pow2_side *side = &options->sides[FFT_OUTPUT];
    const pow2_place place = pow2_place_of(side, vectors, signal, i);
    const float weight = pow2_row_weight(side, vectors, &place) * factors.second;
    TC_ROLLED
    for (int32_t j = 0; j < 4; j++) {
        const fft_element point = pow2_find_point(side, vectors, signal, i, j);
        uint32_t word;
        tc_shared_load(&word, pow2_slot_of(vectors, i) + 4 * (uint32_t)j, 1);
        const fft_complex value =
            fft_scaled(fft_scaled(fft_unpack(word), factors.first), weight * point.weight);
        TC_ROLLED
        for (uint32_t part = 0; part < 2 - options->power && point.exists; part++) {
            const float number = options->power ? fft_power(value) : part ? value.im : value.re;
            fft_write_number(signal->data + place.row + point.address +
                                 part * side->operand.imaginary,
                             number, side->operand.format);
            if (options->overflow_flag)
                fft_flag_overflow(options->overflow_flag, number, side->operand.format);
        }
    }
}

// Stores the whole vectors, which are `count` words each. That is a constant.
TC_DEVICE void pow2_write_vectors(const pow2_options *options, const pow2_vectors *vectors,
                                  const pow2_signal *signal, uint32_t words[POW2_VECTORS][8],
                                  int count) {
    const pow2_side *side = &options->sides[FFT_OUTPUT];
    uint8_t *to[POW2_VECTORS];
    bool is_whole[POW2_VECTORS];
    pow2_find_vectors(side, vectors, signal, to, is_whole);
    if (count == 4 && side->has_planes) {
        TC_UNROLL
        for (int i = 0; i < POW2_VECTORS; i++) {
            pow2_part_planes(words[i]);
            tc_global_store_if(is_whole[i], to[i], words[i], 2);
            tc_global_store_if(is_whole[i], to[i] + side->second, &words[i][2], 2);
        }
    } else {
        TC_UNROLL
        for (int i = 0; i < POW2_VECTORS; i++) {
            tc_global_store_if(is_whole[i], to[i], words[i], 4);
            if (count == 8)
                tc_global_store_if(is_whole[i], to[i] + side->second, &words[i][4], 4);
        }
    }
    if (!options->overflow_flag)
        return;
    uint32_t carries = 0;
    TC_UNROLL
    for (int i = 0; i < POW2_VECTORS; i++) {
        uint32_t own = 0;
        TC_UNROLL
        for (int j = 0; j < count; j++)
            own |= fft_exponent_carries(words[i][j], side->operand.format);
        carries |= is_whole[i] ? own : 0;
    }
    const uint32_t set = 1;
    if (carries & FFT_NOT_FINITE)
        tc_global_store(options->overflow_flag, &set, 1);
}

// Returns how many words each vector has.
TC_DEVICE int pow2_encode_vectors(const pow2_options *options, fft_complex values[POW2_VECTORS][4],
                                  uint32_t words[POW2_VECTORS][8]) {
    const fft_operand *operand = &options->sides[FFT_OUTPUT].operand;
    if (options->power) {
        TC_UNROLL
        for (int i = 0; i < 4 * POW2_VECTORS; i++)
            words[i / 4][i % 4] = tc_bits_of(fft_power(values[i / 4][i % 4]));
    } else if (operand->format == FFT_FP16) {
        TC_UNROLL
        for (int i = 0; i < 4 * POW2_VECTORS; i++)
            words[i / 4][i % 4] = pow2_pack_as(0, values[i / 4][i % 4]);
    } else if (operand->format == FFT_BF16) {
        TC_UNROLL
        for (int i = 0; i < 4 * POW2_VECTORS; i++)
            words[i / 4][i % 4] = pow2_pack_as(1, values[i / 4][i % 4]);
    } else {
        const bool is_joined = operand->imaginary == sizeof(float);
        TC_UNROLL
        for (int i = 0; i < 8 * POW2_VECTORS; i++) {
            const fft_complex *vector = values[i / 8];
            const int j = i % 8;
            const float joined = j % 2 ? vector[j / 2].im : vector[j / 2].re;
            const float planar = j / 4 ? vector[j % 4].im : vector[j % 4].re;
            words[i / 8][j] = tc_bits_of(is_joined ? joined : planar);
        }
        return 8;
    }
    return 4;
}

TC_DEVICE void pow2_weigh_results(const pow2_side *side, const pow2_vectors *vectors,
                                  const pow2_signal *signal, float factor,
                                  fft_complex values[POW2_VECTORS][4]) {
    pow2_weights weights;
    pow2_weigh(side, vectors, signal, &weights);
    TC_UNROLL
    for (int i = 0; i < 4 * POW2_VECTORS; i++)
        values[i / 4][i % 4] = fft_scaled(values[i / 4][i % 4], factor * weights.rows[i / 4] *
                                                                    weights.points[i / 4][i % 4]);
}

TC_DEVICE void pow2_store_vectors(const pow2_options *options, const pow2_vectors *vectors,
                                  const pow2_signal *signal, int32_t exponent) {
    const pow2_side *side = &options->sides[FFT_OUTPUT];
    fft_factors factors = fft_split_power(exponent);
    if (exponent == fft_clamped(exponent, 64)) { // one will do
        factors.first *= factors.second;
        factors.second = 1;
    }
    uint32_t words[POW2_VECTORS][8] = {{0}};
    TC_UNROLL
    for (uint32_t i = 0; i < POW2_VECTORS; i++)
        tc_shared_load(words[i], pow2_slot_of(vectors, i), 4);
    int width = 4;
    if (side->operand.format == FFT_FP16 && !side->weighs && exponent >= POW2_LEAST_EXPONENT &&
        exponent <= POW2_MOST_EXPONENT) {
        TC_UNROLL
        for (int i = 0; i < POW2_VECTORS; i++)
            pow2_scale_vector(words[i], fft_power_of_two(exponent));
    } else {
        fft_complex values[POW2_VECTORS][4];
        TC_UNROLL
        for (int i = 0; i < 4 * POW2_VECTORS; i++)
            values[i / 4][i % 4] = fft_scaled(fft_unpack(words[i / 4][i % 4]), factors.first);
        if (side->weighs || factors.second != 1)
            pow2_weigh_results(side, vectors, signal, factors.second, values);
        width = pow2_encode_vectors(options, values, words);
    }
    if (width == 8)
        pow2_write_vectors(options, vectors, signal, words, 8);
    else
        pow2_write_vectors(options, vectors, signal, words, 4);
    TC_ROLLED
    for (uint32_t cut = pow2_cut_vectors(side, vectors, signal); cut; cut &= cut - 1)
        pow2_scatter_vector(options, vectors, signal, tc_lowest_bit(cut), factors);
}

#endif
