// Moves a tile of FP16 points between global and shared memory as they are.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_COPY_H
#define FFT_KERNELS_SMOOTH_DEVICE_COPY_H

#include "fft/kernels/smooth/device/tile.h"

// Places are read this many at a time, so that their delays overlap.
enum { MIX_COPY_BATCH = 4 };

// How points move. Four that follow each other in memory may be one vector in the tile too, or be
// gathered from four places. The first two find their places without a table.
typedef enum { MIX_VECTORS, MIX_EVEN_WORDS, MIX_GATHERED, MIX_WORDS, MIX_HALVES } mix_unit;

TC_DEVICE uint32_t mix_width(mix_unit unit) {
    return unit == MIX_VECTORS || unit == MIX_GATHERED ? 4 : 1;
}

// The part of a tile that exists.
typedef struct {
    uint8_t *data;
    uint32_t points, run;
    mix_unit unit;
} mix_extent;

TC_DEVICE mix_extent mix_extent_of(const mix_end *end, const mix_tile *tile) {
    mix_extent extent = {end->data + tile->at.address, end->rows * end->run.divisor, tile->sides,
                         end->path == MIX_BY_HALVES ? MIX_HALVES
                         : end->in_order            ? MIX_EVEN_WORDS
                                                    : MIX_WORDS};
    if (end->side_points) {
        extent.points = tile->sides * end->side_points;
        extent.run = end->run.divisor;
    }
    if (end->path == MIX_BY_VECTORS && (end->side_points ? extent.points : extent.run) % 4 == 0)
        extent.unit = end->in_vectors ? MIX_VECTORS : MIX_GATHERED;
    return extent;
}

// What a loop is compiled for. From here on, this and `which` are constants.
typedef struct {
    mix_unit unit;
    bool dense; // the tile is one run in memory
    int gaps;
} mix_way;

// Two words of places, or one offset in bytes.
TC_DEVICE void mix_find_places(const mix_pass *pass, const mix_end *end, mix_way way,
                               uint32_t index, int ahead, uint32_t places[2]) {
    const int bytes = way.unit == MIX_GATHERED ? 8 : 2;
    if (way.unit <= MIX_EVEN_WORDS)
        places[0] = mix_even_place(end, (index + ahead) * mix_width(way.unit), way.gaps);
    else
        tc_global_read(places, pass->tables + end->places + (uint64_t)index * bytes + ahead * bytes,
                       bytes);
}

TC_DEVICE void mix_move(fft_end which, mix_way way, uint8_t *address, const uint32_t places[2]) {
    const int count = (int)mix_width(way.unit);
    const uint32_t offset = way.unit <= MIX_EVEN_WORDS ? places[0] : 4 * places[0];
    uint32_t words[4];
    if (which == FFT_INPUT) {
        if (way.unit == MIX_HALVES)
            mix_set_shared_word(offset, mix_read(address, 2) | mix_read(address + 2, 2) << 16);
        else
            tc_fetch(offset, address, count);
        return;
    }
    TC_UNROLL
    for (int i = 0; i < 4 && way.unit == MIX_GATHERED; i++)
        words[i] =
            mix_shared_word(i % 2 ? places[i / 2] >> 16 << 2 : (places[i / 2] & 0xffffU) << 2);
    if (way.unit != MIX_GATHERED)
        tc_shared_load(words, offset, count);
    if (way.unit == MIX_HALVES) {
        tc_global_store_half(address, words[0]);
        tc_global_store_half(address + 2, words[0] >> 16);
    } else {
        tc_global_store(address, words, count);
    }
}

TC_DEVICE uint8_t *mix_address(const mix_end *end, const mix_extent *extent, mix_way way,
                               uint32_t index, uint32_t *along) {
    const uint32_t width = mix_width(way.unit);
    *along = 0;
    if (way.dense)
        return extent->data + (uint64_t)index * (4 * width);
    uint32_t row = mix_quotient(index * width, &end->run);
    *along = index * width - row * end->run.divisor;
    return extent->data + (uint64_t)row * end->row_stride +
           (uint64_t)*along * (width == 4 ? 4 : end->point_stride);
}

// A warp takes a batch of neighbours at a time, so that they lie at constant distances. Whole
// batches need no checks.
TC_DEVICE void mix_move_all(const mix_pass *pass, const mix_extent *extent, fft_end which,
                            mix_way way) {
    const mix_end *end = &pass->ends[which];
    const uint32_t width = mix_width(way.unit);
    const int batch = way.unit == MIX_WORDS ? 2 * MIX_COPY_BATCH : MIX_COPY_BATCH;
    const uint32_t count = extent->points / width;
    const bool batches = way.unit != MIX_HALVES && (way.dense || extent->run == end->run.divisor);
    const uint32_t batched = batches ? count - count % (32 * batch) : 0;
    uint32_t along;
    uint32_t places[2 * MIX_COPY_BATCH][2];
    // Pinned, the load's first index does not wait in a register for the store.
    const uint32_t thread = tc_pin_word(tc_thread());
    TC_ROLLED
    for (uint32_t index = thread / 32 * (32 * batch) + thread % 32; index < batched;
         index += batch * pass->threads) {
        uint8_t *first = mix_address(end, extent, way, index, &along);
        TC_UNROLL
        for (int i = 0; i < batch; i++)
            mix_find_places(pass, end, way, index, 32 * i, places[i]);
        TC_UNROLL
        for (int i = 0; i < batch; i++)
            mix_move(which, way,
                     way.dense ? first + 128 * i * width
                               : mix_address(end, extent, way, index + 32 * i, &along),
                     places[i]);
    }
    // The last warps had the fewest batches.
    TC_ROLLED
    for (uint32_t index = batched + (pass->threads - 1 - (thread ^ 31)); index < count;
         index += pass->threads) {
        mix_find_places(pass, end, way, index, 0, places[0]);
        uint8_t *address = mix_address(end, extent, way, index, &along);
        if (way.dense || along < extent->run)
            mix_move(which, way, address, places[0]);
    }
}

TC_DEVICE void mix_move_by(const mix_pass *pass, const mix_extent *extent, fft_end which,
                           mix_unit unit) {
    const mix_end *end = &pass->ends[which];
    const mix_way any = {unit, false, MIX_MAX_GAPS};
    const mix_way dense = {unit, true, MIX_MAX_GAPS};
    const mix_way simple = {unit, true, 1};
    if (unit == MIX_HALVES || end->rows > 1 || !end->side_points || end->point_stride != 4)
        mix_move_all(pass, extent, which, any);
    else if (unit > MIX_EVEN_WORDS || end->gap_bytes[1])
        mix_move_all(pass, extent, which, dense);
    else
        mix_move_all(pass, extent, which, simple);
}

// A tile that is loaded is whole after tc_fetch_wait and a barrier.
TC_DEVICE void mix_copy(const mix_pass *pass, const mix_tile *tile, fft_end which) {
    mix_extent extent = mix_extent_of(&pass->ends[which], tile);
    if (extent.unit == MIX_VECTORS)
        mix_move_by(pass, &extent, which, MIX_VECTORS);
    else if (extent.unit == MIX_GATHERED && which == FFT_OUTPUT)
        mix_move_by(pass, &extent, which, MIX_GATHERED);
    else if (extent.unit == MIX_EVEN_WORDS)
        mix_move_by(pass, &extent, which, MIX_EVEN_WORDS);
    else if (extent.unit == MIX_HALVES)
        mix_move_by(pass, &extent, which, MIX_HALVES);
    else
        mix_move_by(pass, &extent, which, MIX_WORDS);
}

// Stores a digit of a long axis to the workspace, times the twiddles that its later digits need.
// The side is the run, and is whole vectors in the tile.
TC_DEVICE void mix_copy_twiddled(const mix_pass *pass, const mix_tile *tile) {
    const mix_end *end = &pass->ends[FFT_OUTPUT];
    const mix_extent extent = mix_extent_of(end, tile);
    const mix_way way = {MIX_GATHERED, false, 0};
    const uint32_t count = extent.points / 4;
    uint32_t next[2] = {0, 0};
    if (tc_thread() < count)
        mix_find_places(pass, end, way, tc_thread(), 0, next);
    TC_ROLLED
    for (uint32_t index = tc_thread(); index < count; index += pass->threads) {
        const uint32_t places[2] = {next[0], next[1]};
        if (index + pass->threads < count)
            mix_find_places(pass, end, way, index + pass->threads, 0, next);
        uint32_t along;
        uint8_t *to = mix_address(end, &extent, way, index, &along);
        const int32_t u = tile->at.u + (int32_t)mix_quotient(4 * index, &end->run);
        fft_complex twiddle = mix_phase_of(end, u, tile->at.v + (int32_t)along);
        const fft_complex step = mix_phase_of(end, u, 1);
        uint32_t words[4];
        tc_shared_load(words, (places[0] & 0xffffU) << 2, 4);
        TC_UNROLL
        for (int i = 0; i < 4; i++) {
            words[i] = fft_pack(fft_product(fft_unpack(words[i]), twiddle));
            twiddle = fft_product(twiddle, step);
        }
        if (end->path == MIX_BY_VECTORS && along + 4 <= extent.run) {
            tc_global_store(to, words, 4);
            continue;
        }
        TC_UNROLL
        for (uint32_t i = 0; i < 4; i++)
            if (along + i < extent.run)
                tc_global_store(to + 4 * i, &words[i], 1);
    }
}

#endif
