// The fast path of a load or store with maps, for the commonest tiles: each transform is one dense
// row that lies wholly inside the data. Every loop here is compiled for one format.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_DIRECT_H
#define FFT_KERNELS_SMOOTH_DEVICE_DIRECT_H

#include "fft/kernels/smooth/device/prefetch.h"
#include "fft/kernels/smooth/device/sweeps.h"

// The first row of the tile, or null if it needs the general path.
TC_DEVICE uint8_t *smooth_direct_rows(const smooth_access *access, const smooth_tile *tile) {
    const fft_map *map = &access->maps[0];
    const int64_t first = tile->at.origin + map->origin + tile->at.x[0] - map->start;
    const int64_t last = first + (tile->transforms - 1) * access->direct_hop;
    const bool inside = access->direct && first >= 0 && last < access->straight_starts;
    return inside ? access->data + tile->at.address + first * map->stride : 0;
}

enum { SMOOTH_DIRECT_BURST = 4 };

// What a transform's input goes through, four points at a time. `windows` is a constant: the
// window's weights a point.
typedef struct {
    const float *window;
    uint32_t origin; // the transform's first point, in the order of the load
    fft_factors factors;
    float bias;
} smooth_direct_input;

TC_DEVICE void smooth_put_vector(const smooth_access *access, const smooth_direct_input *input,
                                 uint32_t vector, fft_complex values[4], fft_format format,
                                 int windows) {
    uint32_t weights[8];
    TC_UNROLL
    for (int i = 0; i < windows; i++)
        tc_global_read(&weights[4 * i], input->window + 4 * (windows * vector + i), 16);
    uint32_t words[4];
    TC_UNROLL
    for (int i = 0; i < 4; i++) {
        fft_complex value = {values[i].re * input->factors.first + input->bias,
                             values[i].im * input->factors.first + input->bias};
        if (!FFT_FORMAT_IS_INTEGER(format))
            value = fft_scaled(value, input->factors.second);
        if (windows) {
            value.re *= tc_float_of(weights[windows * i]);
            value.im *= tc_float_of(weights[windows * i + windows - 1]);
        }
        words[i] = fft_pack(value);
    }
    tc_shared_store(smooth_even_place(access, input->origin + 4 * vector, SMOOTH_MAX_GAPS), words,
                    4);
}

// `format`, `windows` and `finds_amax` are constants.
TC_DEVICE void smooth_load_direct_as(const smooth_arguments *pass, const smooth_tile *tile,
                                     const uint8_t *rows, fft_format format, int windows,
                                     bool finds_amax) {
    const smooth_access *access = &pass->access[FFT_INPUT];
    const uint32_t lanes = 1U << pass->sweep_bits;
    const uint32_t vectors = access->run.divisor / 4;
    const uint32_t vector_bytes = 8 * FFT_FORMAT_BYTES(format);
    SMOOTH_FOR_EACH_TRANSFORM(transform, pass, tile->transforms) {
        const uint8_t *row = rows + transform * access->direct_step;
        smooth_direct_input input = {
            access->maps[0].weights, transform * access->run.divisor, {1, 1}, 0};
        if (!finds_amax)
            input.factors = smooth_input_factors(pass, transform);
        if (FFT_FORMAT_IS_INTEGER(format)) {
            input.factors.first *= input.factors.second;
            input.bias = -access->offset * input.factors.first;
        }
        float amax = 0;
        TC_ROLLED
        for (uint32_t first = smooth_sweep_lane(pass); first < vectors;
             first += SMOOTH_DIRECT_BURST * lanes) {
            // Past the row's end, a thread reads its first vector again.
            uint32_t raw[SMOOTH_DIRECT_BURST][8];
            TC_UNROLL
            for (int i = 0; i < SMOOTH_DIRECT_BURST; i++) {
                const uint32_t vector = first + i * lanes;
                fft_read_vector(raw[i],
                                row + (uint64_t)(vector < vectors ? vector : first) * vector_bytes,
                                format);
            }
            TC_UNROLL
            for (int i = 0; i < SMOOTH_DIRECT_BURST; i++) {
                if (!finds_amax && i && first + i * lanes >= vectors)
                    break;
                fft_complex values[4];
                fft_decode_vector(values, raw[i], format);
                TC_UNROLL
                for (int j = 0; j < 4 && finds_amax; j++)
                    amax =
                        fmaxf(amax, fft_absmax(values[j],
                                               FFT_FORMAT_IS_INTEGER(format) ? access->offset : 0));
                if (!finds_amax)
                    smooth_put_vector(access, &input, first + i * lanes, values, format, windows);
            }
        }
        if (finds_amax)
            smooth_raise_amax(pass, transform, SMOOTH_AMAX, smooth_windowed_amax(pass, amax));
    }
}

TC_DEVICE void smooth_load_direct_of(const smooth_arguments *pass, const smooth_tile *tile,
                                     const uint8_t *rows, fft_format format, bool finds_amax) {
    const smooth_access *access = &pass->access[FFT_INPUT];
    if (finds_amax || !access->maps[0].window)
        smooth_load_direct_as(pass, tile, rows, format, 0, finds_amax);
    else if (access->packing == FFT_PAIRS)
        smooth_load_direct_as(pass, tile, rows, format, 2, false);
    else
        smooth_load_direct_as(pass, tile, rows, format, 1, false);
}

// Loads the tile, or if the constant `finds_amax` is set, only raises its transforms' amax.
TC_DEVICE void smooth_load_direct(const smooth_arguments *pass, const smooth_tile *tile,
                                  const uint8_t *rows, bool finds_amax) {
    TC_UNROLL
    for (int format = FFT_FP16; format < FFT_FORMATS; format++)
        if (format == (int)pass->access[FFT_INPUT].format &&
            (!finds_amax || fft_may_need_amax(format)))
            smooth_load_direct_of(pass, tile, rows, (fft_format)format, finds_amax);
}

// For an input that has a lead only if its rows follow each other, or overlap.
TC_DEVICE void smooth_prefetch_direct(const smooth_arguments *pass) {
    const smooth_access *access = &pass->access[FFT_INPUT];
    if (!smooth_looks_ahead(pass))
        return;
    const smooth_tile later = smooth_later_tile(pass);
    const uint8_t *rows = smooth_direct_rows(access, &later);
    if (rows)
        smooth_prefetch(rows, (later.transforms - 1) * (uint32_t)access->direct_step +
                                  access->run.divisor * (uint32_t)access->point_step);
}

// Starts the next tile of a block that takes several on its way from memory.
TC_DEVICE void smooth_prefetch_next_direct(const smooth_arguments *pass, const smooth_tile *tile,
                                           const uint8_t *rows) {
    const smooth_access *access = &pass->access[FFT_INPUT];
    const uint32_t bytes = access->run.divisor * (uint32_t)access->point_step;
    SMOOTH_FOR_EACH_TRANSFORM(transform, pass, tile->transforms) {
        TC_ROLLED
        for (uint32_t at = 64 * smooth_sweep_lane(pass); at < bytes; at += 64 << pass->sweep_bits)
            tc_prefetch_l2(rows + (pass->transforms + transform) * access->direct_step + at);
    }
}

// `format` and `power` are constants from here on. Power needs only the first factor.
TC_DEVICE fft_factors smooth_direct_factors(const smooth_arguments *pass, uint32_t transform,
                                            bool power) {
    if (!power)
        return smooth_output_factors(pass, transform);
    fft_factors factors = {smooth_scale_float(pass, transform, SMOOTH_OUTPUT_FACTOR), 1};
    return factors;
}

TC_DEVICE void smooth_put_direct(uint8_t *to, uint32_t word, fft_factors factors, fft_format format,
                                 bool power) {
    const fft_complex value = fft_unpack(word);
    if (power)
        fft_write_number(to, fft_power(value) * factors.first * factors.first, FFT_FP32);
    else
        fft_write_point(to, fft_scaled(fft_scaled(value, factors.first), factors.second), format);
}

// Whole warps share a transform, and take a burst of its points at a time.
TC_DEVICE void smooth_store_long_rows(const smooth_arguments *pass, const smooth_tile *tile,
                                      uint8_t *rows, fft_format format, bool power) {
    const smooth_access *access = &pass->access[FFT_OUTPUT];
    const uint32_t point_bytes = FFT_FORMAT_BYTES(format) * (power ? 1 : 2);
    const uint32_t lane = smooth_sweep_lane(pass);
    const uint32_t points = access->run.divisor;
    SMOOTH_FOR_EACH_TRANSFORM(transform, pass, tile->transforms) {
        const fft_factors factors = smooth_direct_factors(pass, transform, power);
        uint8_t *row = rows + transform * access->direct_step;
        TC_ROLLED
        for (uint32_t first = lane / 32 * (SMOOTH_DIRECT_BURST * 32) + lane % 32; first < points;
             first += SMOOTH_DIRECT_BURST << pass->sweep_bits) {
            // Every transform has the places of the first. Those past its end are read, but not
            // used.
            const uint8_t *places = pass->tables + access->places + 2 * (uint64_t)first;
            uint8_t *to = row + (uint64_t)first * point_bytes;
            uint32_t words[SMOOTH_DIRECT_BURST];
            TC_UNROLL
            for (int i = 0; i < SMOOTH_DIRECT_BURST; i++)
                words[i] = fft_read(places + 2 * 32 * i, 2);
            TC_UNROLL
            for (int i = 0; i < SMOOTH_DIRECT_BURST; i++)
                tc_shared_load_if(first + 32 * i < points, &words[i],
                                  transform * pass->transform_bytes + 4 * words[i]);
            TC_UNROLL
            for (int i = 0; i < SMOOTH_DIRECT_BURST; i++)
                if (first + 32 * i < points)
                    smooth_put_direct(to + 32 * i * point_bytes, words[i], factors, format, power);
        }
    }
}

// A thread takes one point of a burst of transforms. The last one stands in for those past it.
TC_DEVICE void smooth_store_short_rows(const smooth_arguments *pass, const smooth_tile *tile,
                                       uint8_t *rows, fft_format format, bool power) {
    const smooth_access *access = &pass->access[FFT_OUTPUT];
    const uint32_t point_bytes = FFT_FORMAT_BYTES(format) * (power ? 1 : 2);
    const uint32_t count =
        (tile->transforms + SMOOTH_DIRECT_BURST - 1) / SMOOTH_DIRECT_BURST * access->run.divisor;
    TC_ROLLED
    for (uint32_t index = tc_thread(); index < count; index += pass->threads) {
        const uint32_t group = smooth_quotient(index, &access->run);
        const uint32_t point = index - group * access->run.divisor;
        const uint32_t first = group * SMOOTH_DIRECT_BURST;
        const uint32_t place = smooth_place(pass, access->places, point);
        uint32_t words[SMOOTH_DIRECT_BURST];
        fft_factors factors[SMOOTH_DIRECT_BURST];
        TC_UNROLL
        for (uint32_t i = 0; i < SMOOTH_DIRECT_BURST; i++) {
            const uint32_t transform =
                first + i < tile->transforms ? first + i : tile->transforms - 1;
            factors[i] = smooth_direct_factors(pass, transform, power);
            words[i] = smooth_shared_word(transform * pass->transform_bytes + place);
        }
        uint8_t *to = rows + first * access->direct_step + point * point_bytes;
        TC_UNROLL
        for (uint32_t i = 0; i < SMOOTH_DIRECT_BURST; i++, to += access->direct_step)
            if (i == 0 || first + i < tile->transforms)
                smooth_put_direct(to, words[i], factors[i], format, power);
    }
}

TC_DEVICE void smooth_store_direct_as(const smooth_arguments *pass, const smooth_tile *tile,
                                      uint8_t *rows, fft_format format, bool power) {
    if (pass->sweep_bits < 5)
        smooth_store_short_rows(pass, tile, rows, format, power);
    else
        smooth_store_long_rows(pass, tile, rows, format, power);
}

TC_DEVICE void smooth_store_direct(const smooth_arguments *pass, const smooth_tile *tile,
                                   uint8_t *rows) {
    const fft_format format = pass->access[FFT_OUTPUT].format;
    if (pass->power)
        smooth_store_direct_as(pass, tile, rows, FFT_FP32, true);
    else if (format == FFT_FP32)
        smooth_store_direct_as(pass, tile, rows, FFT_FP32, false);
    else if (format == FFT_FP16)
        smooth_store_direct_as(pass, tile, rows, FFT_FP16, false);
    else
        smooth_store_direct_as(pass, tile, rows, FFT_BF16, false);
}

#endif
