// Moves a tile of FP16 points between global and shared memory as they are.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_COPY_H
#define FFT_KERNELS_SMOOTH_DEVICE_COPY_H

#include "fft/kernels/smooth/device/tile.h"

// Places are read this many at a time, so that their delays overlap.
enum { SMOOTH_COPY_BURST = 4 };

// How points move. Four that follow each other in memory may be one vector in the tile too, or be
// gathered from four places. The first two find their places without a table.
typedef enum {
    SMOOTH_VECTORS,
    SMOOTH_EVEN_WORDS,
    SMOOTH_GATHERED,
    SMOOTH_WORDS,
    SMOOTH_HALVES
} smooth_unit;

TC_DEVICE uint32_t smooth_width(smooth_unit unit) {
    return unit == SMOOTH_VECTORS || unit == SMOOTH_GATHERED ? 4 : 1;
}

// The part of a tile that exists.
typedef struct {
    uint8_t *data;
    uint32_t points, run;
    smooth_unit unit;
} smooth_extent;

TC_DEVICE smooth_extent smooth_extent_of(const smooth_access *access, const smooth_tile *tile) {
    smooth_extent extent = {access->data + tile->at.address, access->rows * access->run.divisor,
                            tile->transforms,
                            access->path == SMOOTH_BY_HALVES ? SMOOTH_HALVES
                            : access->in_order               ? SMOOTH_EVEN_WORDS
                                                             : SMOOTH_WORDS};
    if (access->transform_points) {
        extent.points = tile->transforms * access->transform_points;
        extent.run = access->run.divisor;
    }
    if (access->path == SMOOTH_BY_VECTORS &&
        (access->transform_points ? extent.points : extent.run) % 4 == 0)
        extent.unit = access->in_vectors ? SMOOTH_VECTORS : SMOOTH_GATHERED;
    return extent;
}

// What a loop is compiled for. From here on, this and `io` are constants.
typedef struct {
    smooth_unit unit;
    bool dense; // the tile is one run in memory
    int gaps;
} smooth_way;

// Two words of places, or one offset in bytes.
TC_DEVICE void smooth_find_places(const smooth_arguments *pass, const smooth_access *access,
                                  smooth_way way, uint32_t index, int ahead, uint32_t places[2]) {
    const int bytes = way.unit == SMOOTH_GATHERED ? 8 : 2;
    if (way.unit <= SMOOTH_EVEN_WORDS)
        places[0] = smooth_even_place(access, (index + ahead) * smooth_width(way.unit), way.gaps);
    else
        tc_global_read(
            places, pass->tables + access->places + (uint64_t)index * bytes + ahead * bytes, bytes);
}

TC_DEVICE void smooth_move(fft_io io, smooth_way way, uint8_t *address, const uint32_t places[2]) {
    const int count = (int)smooth_width(way.unit);
    const uint32_t offset = way.unit <= SMOOTH_EVEN_WORDS ? places[0] : 4 * places[0];
    uint32_t words[4];
    if (io == FFT_INPUT) {
        if (way.unit == SMOOTH_HALVES)
            smooth_set_shared_word(offset, fft_read(address, 2) | fft_read(address + 2, 2) << 16);
        else
            tc_cp_async(offset, address, count);
        return;
    }
    TC_UNROLL
    for (int i = 0; i < 4 && way.unit == SMOOTH_GATHERED; i++)
        words[i] =
            smooth_shared_word(i % 2 ? places[i / 2] >> 16 << 2 : (places[i / 2] & 0xffffU) << 2);
    if (way.unit != SMOOTH_GATHERED)
        tc_shared_load(words, offset, count);
    if (way.unit == SMOOTH_HALVES) {
        tc_global_store_half(address, words[0]);
        tc_global_store_half(address + 2, words[0] >> 16);
    } else {
        tc_global_store(address, words, count);
    }
}

TC_DEVICE uint8_t *smooth_address(const smooth_access *access, const smooth_extent *extent,
                                  smooth_way way, uint32_t index, uint32_t *along) {
    const uint32_t width = smooth_width(way.unit);
    *along = 0;
    if (way.dense)
        return extent->data + (uint64_t)index * (4 * width);
    uint32_t row = smooth_quotient(index * width, &access->run);
    *along = index * width - row * access->run.divisor;
    return extent->data + (uint64_t)row * access->row_stride +
           (uint64_t)*along * (width == 4 ? 4 : access->point_stride);
}

// A warp takes a burst of neighbours at a time, so that they lie at constant distances. Whole
// bursts need no checks.
TC_DEVICE void smooth_move_all(const smooth_arguments *pass, const smooth_extent *extent, fft_io io,
                               smooth_way way) {
    const smooth_access *access = &pass->access[io];
    const uint32_t width = smooth_width(way.unit);
    const int burst = way.unit == SMOOTH_WORDS ? 2 * SMOOTH_COPY_BURST : SMOOTH_COPY_BURST;
    const uint32_t count = extent->points / width;
    const bool in_bursts =
        way.unit != SMOOTH_HALVES && (way.dense || extent->run == access->run.divisor);
    const uint32_t bursts_end = in_bursts ? count - count % (32 * burst) : 0;
    uint32_t along;
    uint32_t places[2 * SMOOTH_COPY_BURST][2];
    // Pinned, the load's first index does not wait in a register for the store.
    const uint32_t thread = tc_pin_word(tc_thread());
    TC_ROLLED
    for (uint32_t index = thread / 32 * (32 * burst) + thread % 32; index < bursts_end;
         index += burst * pass->threads) {
        uint8_t *first = smooth_address(access, extent, way, index, &along);
        TC_UNROLL
        for (int i = 0; i < burst; i++)
            smooth_find_places(pass, access, way, index, 32 * i, places[i]);
        TC_UNROLL
        for (int i = 0; i < burst; i++)
            smooth_move(io, way,
                        way.dense ? first + 128 * i * width
                                  : smooth_address(access, extent, way, index + 32 * i, &along),
                        places[i]);
    }
    // The last warps had the fewest bursts.
    TC_ROLLED
    for (uint32_t index = bursts_end + (pass->threads - 1 - (thread ^ 31)); index < count;
         index += pass->threads) {
        smooth_find_places(pass, access, way, index, 0, places[0]);
        uint8_t *address = smooth_address(access, extent, way, index, &along);
        if (way.dense || along < extent->run)
            smooth_move(io, way, address, places[0]);
    }
}

TC_DEVICE void smooth_move_by(const smooth_arguments *pass, const smooth_extent *extent, fft_io io,
                              smooth_unit unit) {
    const smooth_access *access = &pass->access[io];
    const smooth_way any = {unit, false, SMOOTH_MAX_GAPS};
    const smooth_way dense = {unit, true, SMOOTH_MAX_GAPS};
    const smooth_way simple = {unit, true, 1};
    if (unit == SMOOTH_HALVES || access->rows > 1 || !access->transform_points ||
        access->point_stride != 4)
        smooth_move_all(pass, extent, io, any);
    else if (unit > SMOOTH_EVEN_WORDS || access->gap_bytes[1])
        smooth_move_all(pass, extent, io, dense);
    else
        smooth_move_all(pass, extent, io, simple);
}

// A tile that is loaded is whole after tc_cp_async_wait and a barrier.
TC_DEVICE void smooth_copy(const smooth_arguments *pass, const smooth_tile *tile, fft_io io) {
    smooth_extent extent = smooth_extent_of(&pass->access[io], tile);
    if (extent.unit == SMOOTH_VECTORS)
        smooth_move_by(pass, &extent, io, SMOOTH_VECTORS);
    else if (extent.unit == SMOOTH_GATHERED && io == FFT_OUTPUT)
        smooth_move_by(pass, &extent, io, SMOOTH_GATHERED);
    else if (extent.unit == SMOOTH_EVEN_WORDS)
        smooth_move_by(pass, &extent, io, SMOOTH_EVEN_WORDS);
    else if (extent.unit == SMOOTH_HALVES)
        smooth_move_by(pass, &extent, io, SMOOTH_HALVES);
    else
        smooth_move_by(pass, &extent, io, SMOOTH_WORDS);
}

#endif
