// A mapped load. Numbers land in their vector's slot as they lie in memory, and are then converted
// there to FP16: (x - offset) window 2^e. So the input is read once, and e follows the window.
// A thread's vectors first take the exponent of their own amax, and then their transform's.
#ifndef FFT_KERNELS_POW2_DEVICE_MAPPED_LOAD_H
#define FFT_KERNELS_POW2_DEVICE_MAPPED_LOAD_H

#include <stddef.h>

#include "fft/kernels/pow2/device/mapped/vectors.h"

// The vector i, a number at a time.
TC_DEVICE void pow2_gather_vector(const pow2_side *side, const pow2_vectors *vectors,
                                  const pow2_signal *signal, uint32_t i) {
    const bool is_narrow = FFT_FORMAT_BYTES(side->operand.format) == 1;
    const uint8_t *row = signal->data + pow2_place_of(side, vectors, signal, i).row;
    uint32_t parts[4][2] = {{0}};
    TC_UNROLL
    for (int j = 0; j < 4; j++) {
        const fft_element point = pow2_find_point(side, vectors, signal, i, j);
        TC_UNROLL
        for (int part = 0; part < 2; part++) {
            const uint8_t *from = row + point.address + part * side->operand.imaginary;
            if (point.exists)
                parts[j][part] = is_narrow ? fft_read(from, 1) : fft_read(from, 2);
        }
    }
    uint32_t words[4];
    TC_UNROLL
    for (int j = 0; j < 4; j++)
        words[j] = parts[j][0] | parts[j][1] << (is_narrow ? 8 : 16);
    if (is_narrow) {
        words[0] |= words[1] << 16;
        words[1] = words[2] | words[3] << 16;
    }
    if (side->has_planes)
        pow2_part_planes(words);
    tc_shared_store(pow2_slot_of(vectors, i), words, 4);
}

// Starts to copy the whole vectors, and zeros for the others. Then gathers those that are cut.
TC_DEVICE void pow2_fetch_vectors(const pow2_options *options, const pow2_vectors *vectors,
                                  const pow2_signal *signal) {
    const pow2_side *side = &options->sides[FFT_INPUT];
    uint8_t *from[POW2_VECTORS];
    bool is_whole[POW2_VECTORS];
    pow2_find_vectors(side, vectors, signal, from, is_whole);
    if (side->words == 4 && is_whole[0] && is_whole[1] && is_whole[2] && is_whole[3]) {
        TC_UNROLL
        for (uint32_t i = 0; i < POW2_VECTORS; i++)
            tc_cp_async(pow2_slot_of(vectors, i), from[i], 4);
        return;
    }
    if (!signal->starts) { // the addresses may be misaligned
        const uint32_t zeros[4] = {0, 0, 0, 0};
        TC_UNROLL
        for (uint32_t i = 0; i < POW2_VECTORS; i++)
            tc_shared_store(pow2_slot_of(vectors, i), zeros, 4);
    } else if (side->words == 4) {
        TC_UNROLL
        for (uint32_t i = 0; i < POW2_VECTORS; i++)
            tc_cp_async_or_zero(pow2_slot_of(vectors, i), from[i], 4, is_whole[i]);
    } else {
        TC_UNROLL
        for (uint32_t i = 0; i < POW2_VECTORS; i++)
            tc_cp_async_or_zero(pow2_slot_of(vectors, i), from[i], 2, is_whole[i]);
        TC_UNROLL
        for (uint32_t i = 0; i < POW2_VECTORS && side->second; i++)
            tc_cp_async_or_zero(pow2_slot_of(vectors, i) + 8, from[i] + side->second, 2,
                                is_whole[i]);
    }
    uint32_t cut = pow2_cut_vectors(side, vectors, signal);
    if (cut)
        tc_cp_async_wait(); // for their zeros
    TC_ROLLED
    for (; cut; cut &= cut - 1)
        pow2_gather_vector(side, vectors, signal, tc_lowest_bit(cut));
}

// `format` is a constant.
TC_DEVICE void pow2_decode_as(fft_format format, float offset, uint32_t words[POW2_VECTORS][4],
                              fft_complex values[POW2_VECTORS][4]) {
    TC_UNROLL
    for (int i = 0; i < POW2_VECTORS; i++) {
        const uint32_t raw[8] = {words[i][0], words[i][1], words[i][2], words[i][3]};
        fft_decode_vector(values[i], raw, format);
        TC_UNROLL
        for (int j = 0; j < 4 && FFT_FORMAT_IS_INTEGER(format); j++) {
            values[i][j].re -= offset;
            values[i][j].im -= offset;
        }
    }
}

TC_DEVICE void pow2_decode_vectors(const fft_operand *operand, uint32_t words[POW2_VECTORS][4],
                                   fft_complex values[POW2_VECTORS][4]) {
    if (operand->format == FFT_FP16)
        pow2_decode_as(FFT_FP16, 0, words, values);
    else if (operand->format == FFT_BF16)
        pow2_decode_as(FFT_BF16, 0, words, values);
    else if (operand->format == FFT_INT8)
        pow2_decode_as(FFT_INT8, operand->offset, words, values);
    else if (operand->format == FFT_UINT8)
        pow2_decode_as(FFT_UINT8, operand->offset, words, values);
    else
        pow2_decode_as(FFT_INT16, operand->offset, words, values);
}

// 0x64 above a byte b is the FP16 number 1024 + b. Flipping a signed byte's top bit adds 128.
TC_DEVICE void pow2_convert_bytes(const fft_operand *operand, float factor,
                                  uint32_t words[POW2_VECTORS][4]) {
    const bool is_signed = operand->format == FFT_INT8;
    const float bias = is_signed ? -1152 : -1024;
    const float offset = -operand->offset * factor;
    TC_UNROLL
    for (int i = 0; i < POW2_VECTORS; i++) {
        const uint32_t flips = is_signed ? 0x80808080U : 0;
        const uint32_t bytes[2] = {words[i][0] ^ flips, words[i][1] ^ flips};
        TC_UNROLL
        for (int j = 0; j < 4; j++) {
            const uint32_t biased = tc_pick_bytes(bytes[j / 2], 0x64, j % 2 ? 0x4342 : 0x4140);
            words[i][j] = tc_multiply_add_halves(
                tc_multiply_add_halves(biased, 0x3c003c00U, tc_pack(bias, bias)),
                tc_pack(factor, factor), tc_pack(offset, offset));
        }
    }
}

// The weights of the points that exist in the vectors that are cut.
TC_DEVICE void pow2_weigh_cut(const pow2_side *side, const pow2_vectors *vectors,
                              const pow2_signal *signal, pow2_weights *weights) {
    const fft_map *map = &side->operand.maps[2];
    TC_UNROLL
    for (uint32_t i = 0; i < POW2_VECTORS; i++) {
        const pow2_place place = pow2_place_of(side, vectors, signal, i);
        if (place.is_whole || !place.has_any)
            continue;
        weights->rows[i] = pow2_row_weight(side, vectors, &place);
        TC_UNROLL
        for (int j = 0; j < 4; j++) {
            const int32_t x = place.index[2] + j;
            const bool exists = x >= signal->first && x < signal->end;
            weights->points[i][j] = exists && map->window ? fft_window(map, x) : (float)exists;
        }
    }
}

// What a thread knows of its vectors between the two sweeps.
typedef struct {
    float amax;       // so far in this transform
    int32_t exponent; // of the latest vectors
} pow2_own_range;

// `weights` is a constant, and NULL for none. They take 2^e before the numbers do, so that no
// product is subnormal on the way.
TC_DEVICE void pow2_round_vectors(const pow2_options *options, fft_complex values[POW2_VECTORS][4],
                                  const pow2_weights *weights, pow2_own_range *range,
                                  uint32_t words[POW2_VECTORS][4]) {
    if (options->finds_amax) {
        float amax = 0;
        TC_UNROLL
        for (int i = 0; i < POW2_VECTORS; i++) {
            float own = 0;
            TC_UNROLL
            for (int j = 0; j < 4; j++)
                own = fmaxf(own, fft_absmax(values[i][j], 0) *
                                     (weights ? fabsf(weights->points[i][j]) : 1));
            amax = fmaxf(amax, weights ? own * fabsf(weights->rows[i]) : own);
        }
        range->amax = fmaxf(range->amax, amax);
        range->exponent = fft_clamped(fft_exponent_for(tc_bits_of(amax)), 126);
    }
    const float factor = fft_power_of_two(range->exponent);
    TC_UNROLL
    for (int i = 0; i < 4 * POW2_VECTORS; i++)
        words[i / 4][i % 4] = fft_pack(fft_scaled(
            values[i / 4][i % 4],
            weights ? factor * weights->rows[i / 4] * weights->points[i / 4][i % 4] : factor));
}

// The first sweep. FP16 without weights stays as it is, and counts as 2^-16 at least, so that two
// factors in FP16 can make up its 2^e.
TC_DEVICE void pow2_convert_vectors(const pow2_options *options, const pow2_vectors *vectors,
                                    const pow2_signal *signal, pow2_own_range *range) {
    const pow2_side *side = &options->sides[FFT_INPUT];
    uint32_t words[POW2_VECTORS][4];
    TC_UNROLL
    for (uint32_t i = 0; i < POW2_VECTORS; i++)
        tc_shared_load(words[i], pow2_slot_of(vectors, i), 4);
    TC_UNROLL
    for (int i = 0; i < POW2_VECTORS && side->has_planes; i++)
        pow2_join_planes(words[i]);
    range->exponent = options->exponent;
    if (side->operand.format == FFT_FP16 && !side->weighs) {
        uint32_t amax = 0x0100;
        TC_UNROLL
        for (int i = 0; i < 4 * POW2_VECTORS && options->finds_amax; i++)
            amax = tc_absmax_f16x2(amax, words[i / 4][i % 4]);
        range->amax = fmaxf(range->amax, fft_absmax(fft_unpack(amax), 0));
        if (!side->has_planes)
            return;
    } else if (options->in_halves) {
        pow2_convert_bytes(&side->operand, fft_power_of_two(options->exponent), words);
    } else if (side->weighs) {
        pow2_weights weights;
        fft_complex values[POW2_VECTORS][4];
        pow2_weigh(side, vectors, signal, &weights);
        if (signal->may_cut)
            pow2_weigh_cut(side, vectors, signal, &weights);
        pow2_decode_vectors(&side->operand, words, values);
        pow2_round_vectors(options, values, &weights, range, words);
    } else {
        fft_complex values[POW2_VECTORS][4];
        pow2_decode_vectors(&side->operand, words, values);
        pow2_round_vectors(options, values, NULL, range, words);
    }
    TC_UNROLL
    for (uint32_t i = 0; i < POW2_VECTORS; i++)
        tc_shared_store(pow2_slot_of(vectors, i), words[i], 4);
}

// The second sweep multiplies by 2^exponent.
TC_DEVICE void pow2_scale_vectors(const pow2_vectors *vectors, int32_t exponent) {
    if (!exponent)
        return;
    uint32_t words[POW2_VECTORS][4];
    TC_UNROLL
    for (uint32_t i = 0; i < POW2_VECTORS; i++)
        tc_shared_load(words[i], pow2_slot_of(vectors, i), 4);
    TC_ROLLED
    for (int factors = 0; factors < 2 && exponent; factors++) {
        const int32_t part = fft_within(exponent, POW2_LEAST_EXPONENT, POW2_MOST_EXPONENT);
        TC_UNROLL
        for (int i = 0; i < POW2_VECTORS; i++)
            pow2_scale_vector(words[i], fft_power_of_two(part));
        exponent -= part;
    }
    TC_UNROLL
    for (uint32_t i = 0; i < POW2_VECTORS; i++)
        tc_shared_store(pow2_slot_of(vectors, i), words[i], 4);
}

#endif
