// The codec's two kernels. A thread codes one cube in its registers. Its words pass through a
// column of shared memory, since the lanes of a warp reach each word at different times.
#ifndef STENCIL_KERNEL_CODEC_H
#define STENCIL_KERNEL_CODEC_H

#include "stencil/kernel/cube.h"

enum { WORD_STEP = 4 * THREADS };

// ---- Bits

typedef struct {
    uint64_t held;
    uint32_t count;
    uint32_t at; // the next word
} bit_stream;

TC_DEVICE void put_bits(bit_stream *stream, uint32_t value, uint32_t width) {
    stream->held |= (uint64_t)value << stream->count;
    stream->count += width;
    if (stream->count >= 32) {
        uint32_t word = (uint32_t)stream->held;
        tc_shared_store(stream->at, &word, 1);
        stream->at += WORD_STEP;
        stream->held >>= 32;
        stream->count -= 32;
    }
}

TC_DEVICE uint32_t get_bits(bit_stream *stream, uint32_t width) {
    if (stream->count < width) {
        uint32_t word;
        tc_shared_load(&word, stream->at, 1);
        stream->at += WORD_STEP;
        stream->held |= (uint64_t)word << stream->count;
        stream->count += 32;
    }
    uint32_t value = (uint32_t)(stream->held & (((uint64_t)1 << width) - 1));
    stream->held >>= width;
    stream->count -= width;
    return value;
}

#if REAL_BITS == 32
typedef int32_t signed_code;
#define put_code put_bits
#define get_code get_bits
#else
typedef int64_t signed_code;

TC_DEVICE void put_code(bit_stream *stream, uint64_t code, uint32_t width) {
    uint32_t low = width < 32 ? width : 32;
    put_bits(stream, (uint32_t)code, low);
    put_bits(stream, (uint32_t)(code >> 32), width - low);
}

TC_DEVICE uint64_t get_code(bit_stream *stream, uint32_t width) {
    uint32_t low = width < 32 ? width : 32;
    uint64_t code = get_bits(stream, low);
    return code | (uint64_t)get_bits(stream, width - low) << 32;
}
#endif

// ---- A cube's place

typedef struct {
    uint64_t offset;             // of its first cell in a field
    int32_t planes, rows, cells; // from there to the grid's ends
    uint32_t *packed;            // its first word
} cube_place;

// Returns false for a thread that has no cube.
TC_DEVICE bool find_cube(const stencil_coding *job, cube_place *place) {
    const stencil_grid *grid = &job->grid;
    uint32_t layer_blocks = (job->cubes + THREADS - 1) / THREADS;
    uint32_t layer = tc_block() / layer_blocks;
    uint32_t cube = tc_block() % layer_blocks * THREADS + tc_thread();
    int32_t z = job->first + (int32_t)layer * STENCIL_CUBE;
    int32_t y = (int32_t)(cube / job->cubes_across) * STENCIL_CUBE;
    int32_t x = (int32_t)(cube % job->cubes_across) * STENCIL_CUBE;
    place->offset = (uint64_t)(z % grid->ring) * grid->plane_bytes + (uint64_t)y * grid->row_bytes +
                    (uint64_t)x * sizeof(real);
    place->planes = grid->nz - z;
    place->rows = grid->ny - y;
    place->cells = grid->nx - x;
    place->packed = job->packed + (uint64_t)layer * job->cubes * job->words + cube;
    return cube < job->cubes;
}

// Past the grid's end the last row or plane stands in, which keeps the cube smooth.
TC_DEVICE uint64_t row_offset(const stencil_grid *grid, const cube_place *place, int row) {
    return place->offset + (uint32_t)clamp(row / 4, 0, place->planes - 1) * grid->plane_bytes +
           (uint32_t)clamp(row % 4, 0, place->rows - 1) * grid->row_bytes;
}

TC_DEVICE void load_row(real row[4], const char *from) {
    TC_UNROLL
    for (int i = 0; i < 4; i += LANES)
        load_global(row + i, from + i * sizeof(real));
}

// It is its own inverse.
TC_DEVICE void subtract_from_base(const stencil_coding *job, const cube_place *place, real *cube) {
    TC_UNROLL
    for (int row = 0; row < 16; row++) {
        real base[4];
        load_row(base, job->base + row_offset(&job->grid, place, row));
        TC_UNROLL
        for (int i = 0; i < 4; i++)
            cube[4 * row + i] = base[i] - cube[4 * row + i];
    }
}

// ---- Encoding

// The larger of `exponent` and the value's own, both biased.
TC_DEVICE int32_t larger_exponent(int32_t exponent, real value) {
    real_bits bits;
    memcpy(&bits, &value, sizeof bits);
    int32_t own = (int32_t)(bits >> FRACTION_BITS) & (2 * EXPONENT_BIAS + 1);
    return own > exponent ? own : exponent;
}

TC_DEVICE void load_cube(const stencil_coding *job, const cube_place *place, real *cube) {
    TC_UNROLL
    for (int row = 0; row < 16; row++)
        load_row(cube + 4 * row, job->field + row_offset(&job->grid, place, row));
    if (job->base)
        subtract_from_base(job, place, cube);
    if (place->cells < 4) {
        TC_UNROLL
        for (int i = 1; i < CUBE_VALUES; i++)
            if (i % 4 >= place->cells && i % 4 > 0)
                cube[i] = cube[i - 1];
    }
}

// Turns the values into coefficients. Returns false if one is not finite.
TC_DEVICE bool analyse(real *cube, cube_header *header) {
    int32_t exponent = 0;
    TC_UNROLL
    for (int i = 0; i < CUBE_VALUES; i++)
        exponent = larger_exponent(exponent, cube[i]);
    header->exponent = clamp(exponent, 1, 2 * EXPONENT_BIAS - 1);
    real scale = power_of_two(EXPONENT_BIAS - header->exponent);
    TC_UNROLL
    for (int i = 0; i < CUBE_VALUES; i++)
        cube[i] *= scale;
    transform_cube(cube, false);

    int32_t largest[BANDS] = {0};
    TC_UNROLL
    for (int i = 0; i < CUBE_VALUES; i++)
        largest[band_of(i)] = larger_exponent(largest[band_of(i)], cube[i]);
    TC_UNROLL
    for (int band = 0; band < BANDS; band++)
        header->drops[band] =
            clamp(TOP - 1 + EXPONENT_BIAS - largest[band], 0, (1 << DROP_BITS) - 1);
    return exponent <= 2 * EXPONENT_BIAS;
}

TC_DEVICE void stencil_encode_body(const stencil_coding *job) {
    cube_place place;
    if (!find_cube(job, &place))
        return;
    real cube[CUBE_VALUES];
    cube_header header;
    band_code codes[BANDS];
    load_cube(job, &place, cube);
    if (!analyse(cube, &header)) {
        raise_flag(job->not_finite);
        return;
    }
    share_out_bits(&header, 32 * (int32_t)job->words, codes);

    uint32_t column = 4 * tc_thread();
    bit_stream stream = {0, 0, column};
    put_bits(&stream, (uint32_t)header.exponent, EXPONENT_BITS);
    TC_UNROLL
    for (int band = 0; band < BANDS; band++)
        put_bits(&stream, (uint32_t)header.drops[band], DROP_BITS);
    TC_UNROLL
    for (int i = 0; i < CUBE_VALUES; i++) {
        const band_code *code = &codes[band_of(i)];
        real most = (real)code->zero;
        real steps = cube[i] * power_of_two(-code->step_exponent);
        steps = real_round(real_max(-most, real_min(steps, most)));
        put_code(&stream, (real_bits)(signed_code)steps + code->zero, code->width);
    }
    while (stream.at < column + job->words * WORD_STEP)
        put_bits(&stream, 0, 32);
    for (uint32_t w = 0; w < job->words; w++) {
        uint32_t word;
        tc_shared_load(&word, column + w * WORD_STEP, 1);
        tc_global_store_streaming(place.packed + (uint64_t)w * job->cubes, &word, 1);
    }
}

// ---- Decoding

TC_DEVICE void store_cube(const stencil_coding *job, const cube_place *place, real *cube) {
    TC_UNROLL
    for (int row = 0; row < 16; row++) {
        if (row / 4 >= place->planes || row % 4 >= place->rows)
            continue;
        char *to = job->field + row_offset(&job->grid, place, row);
        TC_UNROLL
        for (int i = 1; i < 4; i++)
            if (i >= place->cells)
                cube[4 * row + i] = 0;
        TC_UNROLL
        for (int i = 0; i < 4; i += LANES)
            store_global(to + i * sizeof(real), cube + 4 * row + i);
    }
}

TC_DEVICE void stencil_decode_body(const stencil_coding *job) {
    cube_place place;
    if (!find_cube(job, &place))
        return;
    bit_stream stream = {0, 0, 4 * tc_thread()};
    for (uint32_t w = 0; w < job->words; w++)
        tc_cp_async(stream.at + w * WORD_STEP, place.packed + (uint64_t)w * job->cubes, 1);
    tc_cp_async_wait();

    cube_header header;
    band_code codes[BANDS];
    header.exponent = (int32_t)get_bits(&stream, EXPONENT_BITS);
    TC_UNROLL
    for (int band = 0; band < BANDS; band++)
        header.drops[band] = (int32_t)get_bits(&stream, DROP_BITS);
    share_out_bits(&header, 32 * (int32_t)job->words, codes);

    real cube[CUBE_VALUES];
    TC_UNROLL
    for (int i = 0; i < CUBE_VALUES; i++) {
        const band_code *code = &codes[band_of(i)];
        signed_code steps = (signed_code)(get_code(&stream, code->width) - code->zero);
        cube[i] = (real)steps * power_of_two(code->step_exponent - ROUND_TRIP_BITS);
    }
    transform_cube(cube, true);
    real scale = power_of_two(header.exponent - EXPONENT_BIAS);
    TC_UNROLL
    for (int i = 0; i < CUBE_VALUES; i++)
        cube[i] *= scale;
    if (job->base)
        subtract_from_base(job, &place, cube);
    store_cube(job, &place, cube);
}

#endif
