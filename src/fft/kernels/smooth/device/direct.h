// The short way through an end with maps, for the commonest tiles: each side is one dense row that
// lies wholly inside the data. Every loop here is compiled for one format.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_DIRECT_H
#define FFT_KERNELS_SMOOTH_DEVICE_DIRECT_H

#include "fft/kernels/io/formats.h"
#include "fft/kernels/smooth/device/prefetch.h"
#include "fft/kernels/smooth/device/sweeps.h"

// The first row of the tile, or null if it must go the long way.
TC_DEVICE uint8_t *mix_direct_rows(const mix_end *end, const mix_tile *tile) {
    const mix_map *map = &end->maps[0];
    const int64_t first = tile->at.origin + map->origin + tile->at.x[0] - map->start;
    const int64_t last = first + (tile->sides - 1) * end->direct_hop;
    const bool inside = end->direct && first >= 0 && last < end->straight_starts;
    return inside ? end->data + tile->at.address + first * map->stride : 0;
}

enum { MIX_DIRECT_BATCH = 4 };

// What a side's four points at a time go through. `windows` is a constant: the factors a point.
typedef struct {
    const float *window;
    uint32_t origin; // the side's first point, in the order of the load
    mix_factors factors;
    float bias;
} mix_direct_side;

TC_DEVICE void mix_put_vector(const mix_end *end, const mix_direct_side *side, uint32_t vector,
                              fft_complex values[4], fft_format format, int windows) {
    uint32_t weights[8];
    TC_UNROLL
    for (int i = 0; i < windows; i++)
        tc_global_read(&weights[4 * i], side->window + 4 * (windows * vector + i), 16);
    uint32_t words[4];
    TC_UNROLL
    for (int i = 0; i < 4; i++) {
        fft_complex value = {values[i].re * side->factors.first + side->bias,
                             values[i].im * side->factors.first + side->bias};
        if (!FFT_FORMAT_IS_INTEGER(format))
            value = fft_scaled(value, side->factors.second);
        if (windows) {
            value.re *= tc_float_of(weights[windows * i]);
            value.im *= tc_float_of(weights[windows * i + windows - 1]);
        }
        words[i] = fft_pack(value);
    }
    tc_shared_store(mix_even_place(end, side->origin + 4 * vector, MIX_MAX_GAPS), words, 4);
}

// `format`, `windows` and `surveys` are constants.
TC_DEVICE void mix_load_direct_as(const mix_pass *pass, const mix_tile *tile, const uint8_t *rows,
                                  fft_format format, int windows, bool surveys) {
    const mix_end *end = &pass->ends[FFT_INPUT];
    const uint32_t lanes = 1U << pass->sweep_bits;
    const uint32_t vectors = end->run.divisor / 4;
    const uint32_t vector_bytes = 8 * FFT_FORMAT_BYTES(format);
    MIX_FOR_EACH_SIDE(number, pass, tile->sides) {
        const uint8_t *row = rows + number * end->direct_step;
        mix_direct_side side = {end->maps[0].weights, number * end->run.divisor, {1, 1}, 0};
        if (!surveys)
            side.factors = mix_input_factors(pass, number);
        if (FFT_FORMAT_IS_INTEGER(format)) {
            side.factors.first *= side.factors.second;
            side.bias = -end->offset * side.factors.first;
        }
        float peak = 0;
        TC_ROLLED
        for (uint32_t first = mix_sweep_lane(pass); first < vectors;
             first += MIX_DIRECT_BATCH * lanes) {
            // Past the row's end, a thread reads its first vector again.
            uint32_t raw[MIX_DIRECT_BATCH][8];
            TC_UNROLL
            for (int i = 0; i < MIX_DIRECT_BATCH; i++) {
                const uint32_t vector = first + i * lanes;
                mix_read_neighbours(
                    raw[i], row + (uint64_t)(vector < vectors ? vector : first) * vector_bytes,
                    format);
            }
            TC_UNROLL
            for (int i = 0; i < MIX_DIRECT_BATCH; i++) {
                if (!surveys && i && first + i * lanes >= vectors)
                    break;
                fft_complex values[4];
                mix_decode_neighbours(values, raw[i], format);
                TC_UNROLL
                for (int j = 0; j < 4 && surveys; j++)
                    peak = fmaxf(peak,
                                 mix_larger_part(values[j],
                                                 FFT_FORMAT_IS_INTEGER(format) ? end->offset : 0));
                if (!surveys)
                    mix_put_vector(end, &side, first + i * lanes, values, format, windows);
            }
        }
        if (surveys)
            mix_raise_peak(pass, number, MIX_PEAK, mix_windowed_peak(pass, peak));
    }
}

TC_DEVICE void mix_load_direct_of(const mix_pass *pass, const mix_tile *tile, const uint8_t *rows,
                                  fft_format format, bool surveys) {
    const mix_end *end = &pass->ends[FFT_INPUT];
    if (surveys || !end->maps[0].window)
        mix_load_direct_as(pass, tile, rows, format, 0, surveys);
    else if (end->packing == MIX_PAIRS)
        mix_load_direct_as(pass, tile, rows, format, 2, false);
    else
        mix_load_direct_as(pass, tile, rows, format, 1, false);
}

// Loads the tile, or if the constant `surveys` is set, only raises its sides' peaks.
TC_DEVICE void mix_load_direct(const mix_pass *pass, const mix_tile *tile, const uint8_t *rows,
                               bool surveys) {
    TC_UNROLL
    for (int format = FFT_FP16; format <= FFT_INT16; format++)
        if (format == (int)pass->ends[FFT_INPUT].format &&
            (!surveys || mix_may_be_surveyed(format)))
            mix_load_direct_of(pass, tile, rows, (fft_format)format, surveys);
}

// For an input that has a lead only if its rows follow each other, or overlap.
TC_DEVICE void mix_prefetch_direct(const mix_pass *pass) {
    const mix_end *end = &pass->ends[FFT_INPUT];
    if (!mix_looks_ahead(pass))
        return;
    const mix_tile later = mix_later_tile(pass);
    const uint8_t *rows = mix_direct_rows(end, &later);
    if (rows)
        mix_prefetch(rows, (later.sides - 1) * (uint32_t)end->direct_step +
                               end->run.divisor * (uint32_t)end->point_step);
}

// Starts the next tile of a block that takes several on its way from memory.
TC_DEVICE void mix_foresee_direct(const mix_pass *pass, const mix_tile *tile, const uint8_t *rows) {
    const mix_end *end = &pass->ends[FFT_INPUT];
    const uint32_t bytes = end->run.divisor * (uint32_t)end->point_step;
    MIX_FOR_EACH_SIDE(side, pass, tile->sides) {
        TC_ROLLED
        for (uint32_t at = 64 * mix_sweep_lane(pass); at < bytes; at += 64 << pass->sweep_bits)
            tc_global_foresee(rows + (pass->sides + side) * end->direct_step + at);
    }
}

// `format` and `power` are constants from here on. Power needs only the first factor.
TC_DEVICE mix_factors mix_direct_factors(const mix_pass *pass, uint32_t side, bool power) {
    if (!power)
        return mix_output_factors(pass, side);
    mix_factors factors = {mix_side_float(pass, side, MIX_OUTPUT_FACTOR), 1};
    return factors;
}

TC_DEVICE void mix_put_direct(uint8_t *to, uint32_t word, mix_factors factors, fft_format format,
                              bool power) {
    const fft_complex value = fft_unpack(word);
    if (power)
        mix_write_number(to, mix_squared(value) * factors.first * factors.first, FFT_FP32);
    else
        mix_write_point(to, fft_scaled(fft_scaled(value, factors.first), factors.second), format);
}

// Whole warps share a side, and take a batch of its points at a time.
TC_DEVICE void mix_store_long_rows(const mix_pass *pass, const mix_tile *tile, uint8_t *rows,
                                   fft_format format, bool power) {
    const mix_end *end = &pass->ends[FFT_OUTPUT];
    const uint32_t point_bytes = FFT_FORMAT_BYTES(format) * (power ? 1 : 2);
    const uint32_t lane = mix_sweep_lane(pass);
    const uint32_t points = end->run.divisor;
    MIX_FOR_EACH_SIDE(side, pass, tile->sides) {
        const mix_factors factors = mix_direct_factors(pass, side, power);
        uint8_t *row = rows + side * end->direct_step;
        TC_ROLLED
        for (uint32_t first = lane / 32 * (MIX_DIRECT_BATCH * 32) + lane % 32; first < points;
             first += MIX_DIRECT_BATCH << pass->sweep_bits) {
            // Every side has the places of the first. Those past its end are read, but not used.
            const uint8_t *places = pass->tables + end->places + 2 * (uint64_t)first;
            uint8_t *to = row + (uint64_t)first * point_bytes;
            uint32_t words[MIX_DIRECT_BATCH];
            TC_UNROLL
            for (int i = 0; i < MIX_DIRECT_BATCH; i++)
                words[i] = mix_read(places + 2 * 32 * i, 2);
            TC_UNROLL
            for (int i = 0; i < MIX_DIRECT_BATCH; i++)
                tc_shared_load_if(first + 32 * i < points, &words[i],
                                  side * pass->side_bytes + 4 * words[i]);
            TC_UNROLL
            for (int i = 0; i < MIX_DIRECT_BATCH; i++)
                if (first + 32 * i < points)
                    mix_put_direct(to + 32 * i * point_bytes, words[i], factors, format, power);
        }
    }
}

// A thread takes one point of a batch of sides. The last side stands in for those past it.
TC_DEVICE void mix_store_short_rows(const mix_pass *pass, const mix_tile *tile, uint8_t *rows,
                                    fft_format format, bool power) {
    const mix_end *end = &pass->ends[FFT_OUTPUT];
    const uint32_t point_bytes = FFT_FORMAT_BYTES(format) * (power ? 1 : 2);
    const uint32_t count =
        (tile->sides + MIX_DIRECT_BATCH - 1) / MIX_DIRECT_BATCH * end->run.divisor;
    TC_ROLLED
    for (uint32_t index = tc_thread(); index < count; index += pass->threads) {
        const uint32_t group = mix_quotient(index, &end->run);
        const uint32_t point = index - group * end->run.divisor;
        const uint32_t first = group * MIX_DIRECT_BATCH;
        const uint32_t place = mix_place(pass, end->places, point);
        uint32_t words[MIX_DIRECT_BATCH];
        mix_factors factors[MIX_DIRECT_BATCH];
        TC_UNROLL
        for (uint32_t i = 0; i < MIX_DIRECT_BATCH; i++) {
            const uint32_t side = first + i < tile->sides ? first + i : tile->sides - 1;
            factors[i] = mix_direct_factors(pass, side, power);
            words[i] = mix_shared_word(side * pass->side_bytes + place);
        }
        uint8_t *to = rows + first * end->direct_step + point * point_bytes;
        TC_UNROLL
        for (uint32_t i = 0; i < MIX_DIRECT_BATCH; i++, to += end->direct_step)
            if (i == 0 || first + i < tile->sides)
                mix_put_direct(to, words[i], factors[i], format, power);
    }
}

TC_DEVICE void mix_store_direct_as(const mix_pass *pass, const mix_tile *tile, uint8_t *rows,
                                   fft_format format, bool power) {
    if (pass->sweep_bits < 5)
        mix_store_short_rows(pass, tile, rows, format, power);
    else
        mix_store_long_rows(pass, tile, rows, format, power);
}

TC_DEVICE void mix_store_direct(const mix_pass *pass, const mix_tile *tile, uint8_t *rows) {
    const fft_format format = pass->ends[FFT_OUTPUT].format;
    if (pass->power)
        mix_store_direct_as(pass, tile, rows, FFT_FP32, true);
    else if (format == FFT_FP32)
        mix_store_direct_as(pass, tile, rows, FFT_FP32, false);
    else if (format == FFT_FP16)
        mix_store_direct_as(pass, tile, rows, FFT_FP16, false);
    else
        mix_store_direct_as(pass, tile, rows, FFT_BF16, false);
}

#endif
