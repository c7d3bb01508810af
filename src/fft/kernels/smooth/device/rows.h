// Finds the values of a tile's rows through the maps of their axes, for loading and storing alike.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_ROWS_H
#define FFT_KERNELS_SMOOTH_DEVICE_ROWS_H

#include "fft/kernels/smooth/device/range.h"

// One value along one map.
typedef struct {
    int64_t address;
    float weight;
    bool exists;
    bool is_edge; // DC or Nyquist, or on a map that does not tell
} mix_value;

TC_DEVICE float mix_window(const mix_map *map, int32_t index) {
    return tc_float_of(mix_read(map->weights + (uint32_t)index, 4));
}

TC_DEVICE mix_value mix_find(const mix_map *map, int32_t x, int64_t origin) {
    mix_value value = {0, 1, (uint32_t)x < (uint32_t)map->length, false};
    value.is_edge = !map->real_length || x == 0 || 2 * x == map->real_length;
    x += map->shift;
    x -= (x >= map->length ? map->length : 0) + map->start;
    int64_t position = origin + map->origin + x;
    if (map->edges != MIX_ZEROS && (uint64_t)position >= (uint64_t)map->extent) {
        int64_t reflected = position < 0 ? -position : 2 * (map->extent - 1) - position;
        int64_t wrapped = position < 0 ? position + map->extent : position - map->extent;
        position = map->edges == MIX_REFLECT ? reflected : wrapped;
    }
    value.exists = value.exists && (uint32_t)x < (uint32_t)map->count &&
                   (uint64_t)position < (uint64_t)map->extent;
    value.address = value.exists ? position * map->stride : 0;
    if (map->window && value.exists)
        value.weight = mix_window(map, x);
    return value;
}

// A row, as one of the threads that share it sees it.
typedef struct {
    uint8_t *data; // but for the first map
    int64_t origin;
    int32_t x, u, v;
    uint32_t side;
    uint32_t places; // table
    int32_t points;  // 0 if the row does not exist
    float weight;
    bool is_edge;    // on all of the other maps
    bool is_on_edge; // one of them is halved, and at its edge
} mix_row;

// The negative frequency, on an axis that a half spectrum has whole.
TC_DEVICE int32_t mix_mirrored(const mix_map *map, int32_t x) {
    return !map->halved && x > 0 && x < map->real_length ? map->real_length - x : x;
}

// Or, if `mirrored`, its mirror image on the other maps.
TC_DEVICE mix_row mix_open_image(const mix_end *end, const mix_tile *tile, uint32_t number,
                                 bool mirrored) {
    mix_cursor at = tile->at;
    mix_row row;
    row.places = end->places + 2 * number * end->run.divisor;
    row.side = 0;
    TC_ROLLED
    for (uint32_t i = 0; i < end->dimension_count; i++) {
        const mix_dimension *dimension = &end->dimensions[i];
        uint32_t rest = mix_quotient(number, &dimension->length);
        uint32_t index = number - rest * dimension->length.divisor;
        mix_advance(&at, &dimension->step, index);
        row.side = i == end->side_dimension ? index : row.side;
        number = rest;
    }
    bool exists = row.side < tile->sides;
    row.weight = 1;
    row.is_edge = end->real_edges;
    row.is_on_edge = false;
    TC_ROLLED
    for (uint32_t map = 1; map < end->map_count; map++) {
        int32_t x = map == 1 ? at.x[1] : map == 2 ? at.x[2] : at.x[3];
        x = mirrored ? mix_mirrored(&end->maps[map], x) : x;
        mix_value value = mix_find(&end->maps[map], x, 0);
        row.is_on_edge |= value.is_edge && end->maps[map].halved;
        at.address += value.address;
        row.weight *= value.weight;
        row.is_edge &= value.is_edge;
        exists &= value.exists;
    }
    row.data = end->data + at.address;
    row.origin = at.origin;
    row.x = at.x[0];
    row.u = at.u;
    row.v = at.v;
    row.points = !exists ? 0 : (int32_t)(end->side_points ? end->run.divisor : tile->sides);
    return row;
}

TC_DEVICE mix_row mix_open_row(const mix_end *end, const mix_tile *tile, uint32_t number) {
    return mix_open_image(end, tile, number, false);
}

// A shift cuts a row into two pieces. In a piece's span, points step evenly and all exist.
typedef struct {
    int32_t first, end;
    int32_t span_first, span_end;
    int32_t index; // into the window, of the row's point 0 as the span counts
    uint8_t *data; // likewise
} mix_piece;

TC_DEVICE int32_t mix_within(int64_t value, int32_t least, int32_t most) {
    return value < least ? least : value > most ? most : (int32_t)value;
}

TC_DEVICE mix_piece mix_open_piece(const mix_end *end, const mix_row *row, bool wrapped) {
    const mix_map *map = &end->maps[0];
    mix_piece piece;
    piece.index = row->x + map->shift - (wrapped ? map->length : 0) - map->start;
    int64_t position = row->origin + map->origin + piece.index;
    piece.data = row->data + position * map->stride;
    if ((uint64_t)position < (uint64_t)end->straight_starts && !row->is_on_edge) {
        piece.first = piece.span_first = 0;
        piece.end = piece.span_end = row->points;
        return piece;
    }

    const int32_t pairs = end->packing == MIX_PAIRS;
    const int32_t values = row->points << pairs;
    const bool steps_evenly = end->run_step == 1 << pairs;
    const int32_t wrap = map->shift && steps_evenly ? map->length - map->shift - row->x : values;
    int32_t cut = mix_within(wrap, 0, values) >> pairs;
    piece.first = wrapped ? cut : 0;
    piece.end = wrapped ? row->points : cut;

    int32_t least = mix_within((int32_t)map->halved - row->x, 0, values);
    int32_t most = (map->halved ? (map->real_length + 1) / 2 : map->length) - row->x;
    most = mix_within(most, least, values);
    least = mix_within(-piece.index, least, most);
    least = mix_within(wrapped ? wrap : 0, least, most);
    least = mix_within(-position, least, most);
    most = mix_within(map->count - piece.index, least, most);
    most = mix_within(map->extent - position, least, most);
    piece.span_first = mix_within((least + pairs) >> pairs, piece.first, piece.end);
    piece.span_end = steps_evenly && !row->is_on_edge
                         ? mix_within(most >> pairs, piece.span_first, piece.end)
                         : piece.span_first;
    return piece;
}

// The piece's `count`th point outside its span, or piece->end or more.
TC_DEVICE int32_t mix_stray_point(const mix_piece *piece, int32_t count) {
    int32_t point = piece->first + count;
    return point < piece->span_first ? point : point + piece->span_end - piece->span_first;
}

// A point of a row, times its chirp or twiddle if it has one.
TC_DEVICE fft_complex mix_turned(const mix_end *end, const mix_row *row, int32_t point,
                                 fft_complex value) {
    if (end->phase_sign == 0)
        return value;
    return fft_product(value,
                       mix_phase_of(end, row->u + point * end->run_u, row->v + point * end->run_v));
}

// A thread's batch: points of a span that lie as far apart as there are threads to the row.
typedef struct {
    int32_t first, spread;
    bool wanted[MIX_ROW_BATCH];
} mix_batch;

TC_DEVICE mix_batch mix_first_batch(const mix_end *end, const mix_piece *piece) {
    const int32_t lanes = 1 << end->lane_bits;
    mix_batch batch = {piece->span_first + ((int32_t)tc_thread() & (lanes - 1)), lanes, {false}};
    return batch;
}

// Whether any of the batch is in the span.
TC_DEVICE bool mix_open_batch(mix_batch *batch, const mix_piece *piece) {
    TC_UNROLL
    for (int i = 0; i < MIX_ROW_BATCH; i++)
        batch->wanted[i] = i == 0 || i * batch->spread < piece->span_end - batch->first;
    return batch->first < piece->span_end;
}

// The batch's first point stands in for those that are not wanted.
TC_DEVICE int32_t mix_batch_point(const mix_batch *batch, int i) {
    return batch->wanted[i] ? batch->first + i * batch->spread : batch->first;
}

TC_DEVICE void mix_window_batch(const mix_end *end, const mix_piece *piece, const mix_batch *batch,
                                fft_complex values[MIX_ROW_BATCH]) {
    TC_UNROLL
    for (int i = 0; i < MIX_ROW_BATCH && end->maps[0].window; i++) {
        int32_t index = piece->index + mix_batch_point(batch, i) * end->run_step;
        values[i].re *= mix_window(&end->maps[0], index);
        values[i].im *= mix_window(&end->maps[0], index + (end->packing == MIX_PAIRS));
    }
}

#endif
