// Keeps each transform of a tile in FP16's range with a power of two of its own (common/amax.h),
// and applies the options that change values. The tile holds the caller's 16-bit format before the
// input's sweep and after the output's, and FP16 between them.
#ifndef FFT_KERNELS_MIXED_DEVICE_SWEEPS_H
#define FFT_KERNELS_MIXED_DEVICE_SWEEPS_H

#include "fft/kernels/mixed/device/board.h"

// What a sweep is compiled for. Both are constants.
typedef struct {
    fft_format format; // FP32 is power
    int weights;       // for each word: 0, 1, or on a real side 2
} mixed_sweep;

TC_DEVICE uint32_t mixed_scale_word(const mixed_arguments *pass, uint32_t which,
                                    uint32_t transform) {
    return pass->options.tile_bytes +
           4 * (which * MIXED_SCALED_TRANSFORMS(pass->transforms) + transform);
}

TC_DEVICE fft_factors mixed_factors_at(const mixed_arguments *pass, uint32_t place) {
    const uint32_t line = smooth_quotient(place / 16, &pass->options.line);
    const uint32_t transform =
        pass->options.is_columns ? place / 4 - 4 * line * pass->options.line.divisor : line;
    const fft_factors factors = {
        tc_float_of(smooth_shared_word(mixed_scale_word(pass, MIXED_FIRST_FACTOR, transform))),
        tc_float_of(smooth_shared_word(mixed_scale_word(pass, MIXED_SECOND_FACTOR, transform)))};
    return factors;
}

// The tile, or only the words of the amax. A barrier must follow.
TC_DEVICE void mixed_clear(const mixed_arguments *pass) {
    const uint32_t zeros[4] = {0, 0, 0, 0};
    TC_ROLLED
    for (uint32_t at = (pass->options.clears ? 0 : pass->options.tile_bytes) + 16 * tc_thread();
         at < mixed_scale_word(pass, MIXED_FIRST_FACTOR, 0); at += 16 * pass->threads)
        tc_shared_store(at, zeros, 4);
}

// Sets each transform's factors for that side, with the weights of its loops. On input the
// first is at least 1, so that no product with a window is subnormal on the way. A barrier must
// follow.
TC_DEVICE void mixed_set_factors(const mixed_arguments *pass, const mixed_tile *tile, fft_io io) {
    const mixed_options *options = &pass->options;
    TC_ROLLED
    for (uint32_t transform = tc_thread(); transform < MIXED_SCALED_TRANSFORMS(pass->transforms);
         transform += pass->threads) {
        const bool exists = transform < (uint32_t)tile->transforms;
        int32_t exponent = options->loaded_exponent;
        if (options->source == MIXED_AMAX_OF_TILE)
            exponent +=
                fft_exponent_for(smooth_shared_word(mixed_scale_word(pass, MIXED_AMAX, transform)));
        if (options->source == MIXED_AMAX_GIVEN && exists)
            exponent = fft_exponent_for(
                tc_global_load(options->amax + (tile->item + transform * pass->loops->items)));
        exponent = exponent < options->most_exponent ? exponent : options->most_exponent;
        float weight = exists ? tile->weight : 0;
        if (pass->loops->map && io == options->mapped_side) {
            const mixed_map *map = &options->maps[pass->loops->map - 1];
            const uint32_t x = fft_divide(tile->column + transform, &options->batch_inner);
            weight *= exists ? mixed_map_weight(pass, map, mixed_map_index(map, x)) : 0;
        }
        fft_factors factors = fft_split_power(options->exponent - exponent);
        if (io == FFT_INPUT) {
            const int32_t all = exponent - options->loaded_exponent;
            const int32_t deferred = (uint32_t)all <= options->most_deferred ? all : 0;
            const int32_t more = all - deferred;
            const int32_t early = fft_within(more, pass->sides->format == FFT_BF16 ? 0 : -126, 126);
            const int32_t late =
                deferred + (options->scales_last_stage ? options->exponent - exponent : 0);
            factors.first = fft_power_of_two(early);
            factors.second = fft_power_of_two(fft_clamped(more - early, 126));
            smooth_set_shared_word(mixed_scale_word(pass, MIXED_ONE, transform), tc_bits_of(1));
            smooth_set_shared_word(mixed_scale_word(pass, MIXED_LAST_FACTOR, transform),
                                   tc_bits_of(fft_power_of_two(fft_clamped(late, 100))));
        }
        smooth_set_shared_word(mixed_scale_word(pass, MIXED_FIRST_FACTOR, transform),
                               tc_bits_of(factors.first * weight));
        smooth_set_shared_word(mixed_scale_word(pass, MIXED_SECOND_FACTOR, transform),
                               tc_bits_of(factors.second));
    }
}

// Those of a vector of the table.
TC_DEVICE void mixed_read_weights(float weights[8], const uint8_t *table, uint32_t vector,
                                  mixed_sweep sweep) {
    uint32_t words[8];
    TC_UNROLL
    for (int i = 0; i < sweep.weights; i++)
        tc_global_read(&words[4 * i], table + 16 * sweep.weights * vector + 16 * i, 16);
    TC_UNROLL
    for (int i = 0; i < 8; i++)
        weights[i] = sweep.weights ? tc_float_of(words[sweep.weights == 2 ? i : i / 2]) : 1;
}

TC_DEVICE fft_complex mixed_decoded(uint32_t word, fft_format format) {
    const uint32_t words[2] = {word, 0};
    return fft_decode(words, format);
}

// A thread takes a few vectors of the same transforms at a time: along a row with its neighbours
// between them, or down four columns. The first stands in for those past the end.
typedef struct {
    bool exists;
    uint32_t transform;
    uint32_t vectors[MIXED_SWEEP_VECTORS];
    uint32_t weights; // what the table's vectors lie before the tile's
} mixed_item;

TC_DEVICE mixed_item mixed_item_at(const mixed_arguments *pass, uint32_t number, fft_io io) {
    const mixed_options *options = &pass->options;
    const uint32_t line = options->line.divisor;
    const uint32_t slow = smooth_quotient(number, &options->items);
    const uint32_t fast = number - slow * options->items.divisor;
    const uint32_t lane = fast % MIXED_SWEEP_LANES;
    const uint32_t first = options->is_columns
                               ? slow * MIXED_SWEEP_VECTORS * line + fast
                               : slow * line + (fast - lane) * MIXED_SWEEP_VECTORS + lane;
    const uint32_t step = options->is_columns ? line : MIXED_SWEEP_LANES;
    const uint32_t end = options->is_columns ? options->tile_bytes / 16 : (slow + 1) * line;
    mixed_item item = {first < end,
                       options->is_columns ? 4 * fast : slow,
                       {0},
                       pass->sides[io].shares_weights ? slow * line : 0};
    TC_UNROLL
    for (uint32_t i = 0; i < MIXED_SWEEP_VECTORS; i++)
        item.vectors[i] = i && first + i * step < end ? first + i * step : first;
    return item;
}

#define MIXED_FOR_EACH_ITEM(number, pass)                                      \
    TC_ROLLED                                                                  \
    for (uint32_t number = tc_thread(); (number) < (pass)->options.item_count; \
         (number) += (pass)->threads)

// The amax comes after the window, and only in rows. A NaN loses to any number.
TC_DEVICE void mixed_find_amax(const mixed_arguments *pass, mixed_sweep sweep) {
    MIXED_FOR_EACH_ITEM(number, pass) {
        const mixed_item item = mixed_item_at(pass, number, FFT_INPUT);
        if (!item.exists)
            continue;
        uint32_t packed = 0;
        float amax = 0;
        TC_UNROLL
        for (int i = 0; i < MIXED_SWEEP_VECTORS; i++) {
            uint32_t words[4];
            float weights[8];
            mixed_read_weights(weights, pass->tables + pass->sides->weights,
                               item.vectors[i] - item.weights, sweep);
            tc_shared_load(words, 16 * item.vectors[i], 4);
            TC_UNROLL
            for (int j = 0; j < 4; j++) {
                const fft_complex value = mixed_decoded(words[j], sweep.format);
                if (sweep.weights == 1)
                    amax = fmaxf(amax, fft_absmax(value, 0) * fabsf(weights[2 * j]));
                else if (sweep.weights)
                    amax = fmaxf(amax, fmaxf(fabsf(value.re * weights[2 * j]),
                                             fabsf(value.im * weights[2 * j + 1])));
                else
                    packed = sweep.format == FFT_BF16 ? tc_absmax_bf16x2(packed, words[j])
                                                      : tc_absmax_f16x2(packed, words[j]);
            }
        }
        if (!sweep.weights)
            amax = fmaxf(amax, fft_absmax(mixed_decoded(packed, sweep.format), 0));
        tc_shared_atomic_max(mixed_scale_word(pass, MIXED_AMAX, item.transform), tc_bits_of(amax));
    }
}

// FP16 input needs only its first factor.
TC_DEVICE uint32_t mixed_converted(uint32_t word, const float weights[2], float first, float second,
                                   fft_io io, mixed_sweep sweep) {
    fft_complex value = mixed_decoded(word, io == FFT_INPUT ? sweep.format : FFT_FP16);
    value.re *= sweep.weights ? weights[0] * first : first;
    value.im *= sweep.weights ? weights[1] * first : first;
    if (io == FFT_OUTPUT || sweep.format == FFT_BF16)
        value = fft_scaled(value, second);
    return io == FFT_INPUT || sweep.format == FFT_FP16 ? fft_pack(value)
           : sweep.format == FFT_BF16                  ? tc_pack_bf16(value.re, value.im)
                                                       : tc_bits_of(fft_power(value));
}

TC_DEVICE uint32_t mixed_not_finite(uint32_t words[MIXED_SWEEP_VECTORS][4], fft_format format) {
    uint32_t carries = 0;
    TC_UNROLL
    for (int i = 0; i < 4 * MIXED_SWEEP_VECTORS; i++)
        carries |= fft_exponent_carries(words[i / 4][i % 4], format);
    return carries & FFT_NOT_FINITE;
}

TC_DEVICE void mixed_convert(const mixed_arguments *pass, const mixed_tile *tile, fft_io io,
                             mixed_sweep sweep) {
    const mixed_side *side = &pass->sides[io];
    const uint32_t block =
        side->ranged_loop ? (uint32_t)tile->ranged : (uint32_t)tile->ranged / pass->transforms;
    const uint8_t *table = pass->tables + (side->weights + block * side->weight_step);
    MIXED_FOR_EACH_ITEM(number, pass) {
        const mixed_item item = mixed_item_at(pass, number, io);
        if (!item.exists)
            continue;
        uint32_t factors[2][4] = {{0}};
        TC_UNROLL
        for (uint32_t i = 0; i <= (io == FFT_OUTPUT || sweep.format == FFT_BF16); i++) {
            const uint32_t at = mixed_scale_word(pass, MIXED_FIRST_FACTOR + i, item.transform);
            if (pass->options.is_columns)
                tc_shared_load(factors[i], at, 4);
            else
                factors[i][0] = factors[i][1] = factors[i][2] = factors[i][3] =
                    smooth_shared_word(at);
        }
        if (io == FFT_INPUT && pass->options.most_deferred && factors[0][0] == tc_bits_of(1))
            continue;
        uint32_t words[MIXED_SWEEP_VECTORS][4];
        TC_UNROLL
        for (int i = 0; i < MIXED_SWEEP_VECTORS; i++) {
            float weights[8];
            mixed_read_weights(weights, table, item.vectors[i] - item.weights, sweep);
            tc_shared_load(words[i], 16 * item.vectors[i], 4);
            TC_UNROLL
            for (int j = 0; j < 4; j++)
                words[i][j] =
                    mixed_converted(words[i][j], &weights[2 * j], tc_float_of(factors[0][j]),
                                    tc_float_of(factors[1][j]), io, sweep);
        }
        TC_UNROLL
        for (int i = 0; i < MIXED_SWEEP_VECTORS; i++)
            tc_shared_store(16 * item.vectors[i], words[i], 4);
        const uint32_t set = 1;
        if (io == FFT_OUTPUT && pass->options.overflow_flag &&
            mixed_not_finite(words, sweep.format))
            tc_global_store(pass->options.overflow_flag, &set, 1);
    }
}

// For FP16 results that the last stage has scaled.
TC_DEVICE void mixed_find_overflow(const mixed_arguments *pass) {
    const uint32_t set = 1;
    uint32_t carries = 0;
    MIXED_FOR_EACH_ITEM(number, pass) {
        const mixed_item item = mixed_item_at(pass, number, FFT_OUTPUT);
        if (!item.exists)
            continue;
        uint32_t words[MIXED_SWEEP_VECTORS][4];
        TC_UNROLL
        for (int i = 0; i < MIXED_SWEEP_VECTORS; i++)
            tc_shared_load(words[i], 16 * item.vectors[i], 4);
        carries |= mixed_not_finite(words, FFT_FP16);
    }
    if (carries)
        tc_global_store(pass->options.overflow_flag, &set, 1);
}

// `finds_amax` is a constant. Integers are FP16 by now.
TC_DEVICE void mixed_sweep_tile(const mixed_arguments *pass, const mixed_tile *tile, fft_io io,
                                bool finds_amax) {
    const mixed_side *side = &pass->sides[io];
    const int format = side->format > FFT_FP32 ? (int)FFT_FP16 : (int)side->format;
    const int weights = side->weights ? 1 + (int)side->is_real : 0;
    TC_UNROLL
    for (int i = 0; i < (io == FFT_INPUT ? 6 : 8); i++) {
        const mixed_sweep sweep = {(fft_format)(i / 3), i % 3};
        if (i != 3 * format + weights)
            continue;
        if (finds_amax)
            mixed_find_amax(pass, sweep);
        else
            mixed_convert(pass, tile, io, sweep);
    }
}

#endif
