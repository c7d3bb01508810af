// Finds the values of a tile's rows through the maps of their axes, for loading and storing alike.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_ROWS_H
#define FFT_KERNELS_SMOOTH_DEVICE_ROWS_H

#include "fft/kernels/smooth/device/range.h"

// A row, as one of the threads that share it sees it.
typedef struct {
    uint8_t *data; // but for the first map
    int64_t origin;
    int32_t x, u, v;
    uint32_t transform;
    uint32_t places; // table
    int32_t points;  // 0 if the row does not exist
    float weight;
    bool is_edge;    // on all of the other maps
    bool is_on_edge; // one of them is halved, and at its edge
} smooth_row;

// Or, if `mirrored`, its mirror image on the other maps.
TC_DEVICE smooth_row smooth_open_image(const smooth_access *access, const smooth_tile *tile,
                                       uint32_t number, bool mirrored) {
    smooth_cursor at = tile->at;
    smooth_row row;
    row.places = access->places + 2 * number * access->run.divisor;
    row.transform = 0;
    TC_ROLLED
    for (uint32_t i = 0; i < access->dimension_count; i++) {
        const smooth_dimension *dimension = &access->dimensions[i];
        uint32_t rest = smooth_quotient(number, &dimension->length);
        uint32_t index = number - rest * dimension->length.divisor;
        smooth_advance(&at, &dimension->step, index);
        row.transform = i == access->batch_dimension ? index : row.transform;
        number = rest;
    }
    bool exists = row.transform < tile->transforms;
    row.weight = 1;
    row.is_edge = access->real_edges;
    row.is_on_edge = false;
    TC_ROLLED
    for (uint32_t map = 1; map < access->map_count; map++) {
        int32_t x = map == 1 ? at.x[1] : map == 2 ? at.x[2] : at.x[3];
        x = mirrored ? fft_mirrored(&access->maps[map], x) : x;
        fft_element value = fft_find(&access->maps[map], x, 0);
        row.is_on_edge |= value.is_edge && access->maps[map].halved;
        at.address += value.address;
        row.weight *= value.weight;
        row.is_edge &= value.is_edge;
        exists &= value.exists;
    }
    row.data = access->data + at.address;
    row.origin = at.origin;
    row.x = at.x[0];
    row.u = at.u;
    row.v = at.v;
    row.points =
        !exists ? 0 : (int32_t)(access->transform_points ? access->run.divisor : tile->transforms);
    return row;
}

TC_DEVICE smooth_row smooth_open_row(const smooth_access *access, const smooth_tile *tile,
                                     uint32_t number) {
    return smooth_open_image(access, tile, number, false);
}

// A shift splits a row into two segments. In a segment's span, points step evenly and all exist.
// The others are edge elements, which are found one by one.
typedef struct {
    int32_t first, end;
    int32_t span_first, span_end;
    int32_t index; // into the window, of the row's point 0 as the span counts
    uint8_t *data; // likewise
} smooth_segment;

TC_DEVICE int32_t smooth_within(int64_t value, int32_t least, int32_t most) {
    return value < least ? least : value > most ? most : (int32_t)value;
}

TC_DEVICE smooth_segment smooth_open_segment(const smooth_access *access, const smooth_row *row,
                                             bool wrapped) {
    const fft_map *map = &access->maps[0];
    smooth_segment segment;
    segment.index = row->x + map->shift - (wrapped ? map->length : 0) - map->start;
    int64_t position = row->origin + map->origin + segment.index;
    segment.data = row->data + position * map->stride;
    if ((uint64_t)position < (uint64_t)access->straight_starts && !row->is_on_edge) {
        segment.first = segment.span_first = 0;
        segment.end = segment.span_end = row->points;
        return segment;
    }

    const int32_t pairs = access->packing == FFT_PAIRS;
    const int32_t values = row->points << pairs;
    const bool steps_evenly = access->run_step == 1 << pairs;
    const int32_t wrap = map->shift && steps_evenly ? map->length - map->shift - row->x : values;
    int32_t split = smooth_within(wrap, 0, values) >> pairs;
    segment.first = wrapped ? split : 0;
    segment.end = wrapped ? row->points : split;

    int32_t least = smooth_within((int32_t)map->halved - row->x, 0, values);
    int32_t most = (map->halved ? (map->real_length + 1) / 2 : map->length) - row->x;
    most = smooth_within(most, least, values);
    least = smooth_within(-segment.index, least, most);
    least = smooth_within(wrapped ? wrap : 0, least, most);
    least = smooth_within(-position, least, most);
    most = smooth_within(map->count - segment.index, least, most);
    most = smooth_within(map->extent - position, least, most);
    segment.span_first = smooth_within((least + pairs) >> pairs, segment.first, segment.end);
    segment.span_end = steps_evenly && !row->is_on_edge
                           ? smooth_within(most >> pairs, segment.span_first, segment.end)
                           : segment.span_first;
    return segment;
}

// The segment's `count`th edge element, or segment->end or more.
TC_DEVICE int32_t smooth_edge_point(const smooth_segment *segment, int32_t count) {
    int32_t point = segment->first + count;
    return point < segment->span_first ? point : point + segment->span_end - segment->span_first;
}

// A point of a row, times its chirp or twiddle if it has one.
TC_DEVICE fft_complex smooth_with_phase(const smooth_access *access, const smooth_row *row,
                                        int32_t point, fft_complex value) {
    if (access->phase.sign == 0)
        return value;
    return fft_product(value, fft_phase_at(&access->phase, row->u + point * access->run_u,
                                           row->v + point * access->run_v));
}

// A thread's burst: points of a span that lie as far apart as there are threads to the row.
typedef struct {
    int32_t first, spread;
    bool wanted[SMOOTH_ROW_BURST];
} smooth_burst;

TC_DEVICE smooth_burst smooth_first_burst(const smooth_access *access,
                                          const smooth_segment *segment) {
    const int32_t lanes = 1 << access->lane_bits;
    smooth_burst burst = {
        segment->span_first + ((int32_t)tc_thread() & (lanes - 1)), lanes, {false}};
    return burst;
}

// Whether any of the burst is in the span.
TC_DEVICE bool smooth_open_burst(smooth_burst *burst, const smooth_segment *segment) {
    TC_UNROLL
    for (int i = 0; i < SMOOTH_ROW_BURST; i++)
        burst->wanted[i] = i == 0 || i * burst->spread < segment->span_end - burst->first;
    return burst->first < segment->span_end;
}

// The burst's first point stands in for those that are not wanted.
TC_DEVICE int32_t smooth_burst_point(const smooth_burst *burst, int i) {
    return burst->wanted[i] ? burst->first + i * burst->spread : burst->first;
}

TC_DEVICE void smooth_window_burst(const smooth_access *access, const smooth_segment *segment,
                                   const smooth_burst *burst,
                                   fft_complex values[SMOOTH_ROW_BURST]) {
    TC_UNROLL
    for (int i = 0; i < SMOOTH_ROW_BURST && access->maps[0].window; i++) {
        int32_t index = segment->index + smooth_burst_point(burst, i) * access->run_step;
        values[i].re *= fft_window(&access->maps[0], index);
        values[i].im *= fft_window(&access->maps[0], index + (access->packing == FFT_PAIRS));
    }
}

#endif
