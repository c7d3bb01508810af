#include "sparse/layer.h"

#include <string.h>

#include "runtime/sizes.h"
#include "sparse/checks.h"

enum { MAX_CHANNELS = 1 << 20, CHUNK_BYTES = 16 };
enum { INPUT, WEIGHTS, BIAS, OUTPUT, WORK_AREA, ARRAYS };

// Rows of halves.
typedef struct {
    const char *name;
    const tcsparseHalf *start;
    size_t rows, width, pitch;
} matrix;

static tc_status check_rows(long long given, uint32_t wanted, const char *side) {
    if (given == 0 || given == wanted)
        return TC_OK;
    return TC_FAIL(SPARSE_SHAPE_MISMATCH,
                   "the layer's %s has %lld rows of features, but the map has %u %s sites", side,
                   given, wanted, side);
}

static tc_status check_kernel(const int given[3], const sparse_window *window) {
    const int *wanted = window->kernel + SPARSE_X;
    for (int i = 0; i < 3; i++)
        if (given[i] != 0 && given[i] != wanted[i])
            return TC_FAIL(SPARSE_SHAPE_MISMATCH,
                           "the layer's weights are for a kernel of %d x %d x %d, but the map's is "
                           "%d x %d x %d",
                           given[0], given[1], given[2], wanted[0], wanted[1], wanted[2]);
    return TC_OK;
}

static tc_status check_channels(int channels, int pitch, const char *side) {
    if (channels < 1 || channels > MAX_CHANNELS)
        return TC_FAIL(TC_INVALID_SIZE, "layer->%sChannels is %d; it must be from 1 to %d", side,
                       channels, MAX_CHANNELS);
    if (pitch != 0 && pitch < channels)
        return TC_FAIL(SPARSE_SHAPE_MISMATCH,
                       "layer->%sPitch is %d, which is less than the %d channels of a row", side,
                       pitch, channels);
    return TC_OK;
}

static uintptr_t end_of(const matrix *array) {
    return (uintptr_t)array->start +
           sizeof(tcsparseHalf) * ((array->rows - 1) * array->pitch + array->width);
}

// Different columns of one wider array do not overlap.
static bool overlap(const matrix *one, const matrix *other) {
    if (one->rows == 0 || other->rows == 0)
        return false;
    bool in_order = (uintptr_t)one->start <= (uintptr_t)other->start;
    const matrix *low = in_order ? one : other;
    const matrix *high = in_order ? other : one;
    if (end_of(low) <= (uintptr_t)high->start)
        return false;
    size_t column =
        ((uintptr_t)high->start - (uintptr_t)low->start) / sizeof(tcsparseHalf) % low->pitch;
    return low->pitch != high->pitch || column < low->width || column + high->width > low->pitch;
}

static sparse_access widest_access(const matrix *array) {
    size_t halves = (uintptr_t)array->start / sizeof(tcsparseHalf) | array->width | array->pitch;
    if (halves % SPARSE_CHUNKS == 0)
        return SPARSE_CHUNKS;
    return halves % SPARSE_WORDS == 0 ? SPARSE_WORDS : SPARSE_HALVES;
}

static tc_status check_shapes(const sparse_map *map, const tcsparseLayer *layer) {
    TC_TRY(tc_check_flags(layer->flags, TCSPARSE_RELU, "layer->flags"));
    TC_TRY(check_rows(layer->inputRows, map->inputs, "input"));
    TC_TRY(check_rows(layer->outputRows, map->outputs, "output"));
    TC_TRY(check_kernel(layer->kernel, &map->window));
    TC_TRY(check_channels(layer->inputChannels, layer->inputPitch, "input"));
    return check_channels(layer->outputChannels, layer->outputPitch, "output");
}

static size_t padded_bytes(const matrix *array) {
    if (widest_access(array) == SPARSE_CHUNKS)
        return 0;
    return array->rows * tc_ceil_div(array->width, SPARSE_CHUNKS) * CHUNK_BYTES;
}

// Copies the caller's struct, which may end before the work area, and describes its arrays.
static tc_status read_layer(const sparse_map *map, const tcsparseLayer *given, tcsparseLayer *layer,
                            matrix *arrays) {
    TC_TRY(TC_CHECK_NOT_NULL(given, "layer", "the address of a tcsparseLayer"));
    TC_TRY(tc_check_struct_size(given, offsetof(tcsparseLayer, workArea), sizeof *layer, "layer",
                                "tcsparseLayer"));
    *layer = (tcsparseLayer){0};
    memcpy(layer, given, tc_min(given->size, sizeof *layer));
    TC_TRY(check_shapes(map, layer));
    size_t in = (size_t)layer->inputChannels;
    size_t out = (size_t)layer->outputChannels;
    arrays[INPUT] = (matrix){"layer->input", layer->input, map->inputs, in,
                             tc_max((size_t)layer->inputPitch, in)};
    arrays[WEIGHTS] =
        (matrix){"layer->weights", layer->weights, map->schedule.offsets * in, out, out};
    arrays[BIAS] = (matrix){"layer->bias", layer->bias, layer->bias != NULL, out, out};
    arrays[OUTPUT] = (matrix){"layer->output", layer->output, map->outputs, out,
                              tc_max((size_t)layer->outputPitch, out)};
    size_t work =
        (padded_bytes(&arrays[INPUT]) + padded_bytes(&arrays[WEIGHTS])) / sizeof(tcsparseHalf);
    arrays[WORK_AREA] =
        (matrix){"layer->workArea", layer->workArea, layer->workArea && work, work, work};
    return TC_OK;
}

tc_status sparse_layer_work_bytes(const sparse_map *map, const tcsparseLayer *given,
                                  size_t *bytes) {
    tcsparseLayer layer;
    matrix arrays[ARRAYS];
    TC_TRY(read_layer(map, given, &layer, arrays));
    *bytes = arrays[WORK_AREA].width * sizeof(tcsparseHalf);
    return TC_OK;
}

static tc_status check_arrays(const tc_device *device, const matrix *arrays, size_t work_bytes) {
    size_t needed = arrays[WORK_AREA].rows * arrays[WORK_AREA].width * sizeof(tcsparseHalf);
    if (work_bytes < needed)
        return TC_FAIL(TC_INVALID_VALUE,
                       "layer->workBytes is %zu, but tcsparseGetWorkSize asks for %zu", work_bytes,
                       needed);
    for (int i = 0; i < ARRAYS; i++) {
        TC_TRY(sparse_check_array(device, arrays[i].start, arrays[i].rows == 0,
                                  i == WORK_AREA ? CHUNK_BYTES : sizeof(tcsparseHalf),
                                  arrays[i].name));
        for (int other = 0; i >= OUTPUT && other < i; other++)
            if (overlap(&arrays[i], &arrays[other]))
                return TC_FAIL(TC_INVALID_VALUE, "%s overlaps %s; a layer cannot run in place",
                               arrays[i].name, arrays[other].name);
    }
    return TC_OK;
}

// Plans a copy of the array to `*room` if it needs one, and then describes the copy instead.
static sparse_pad_arguments plan_padding(matrix *array, char **room) {
    size_t bytes = padded_bytes(array);
    if (!*room || bytes == 0)
        return (sparse_pad_arguments){0};
    sparse_pad_arguments pad = {
        (const uint16_t *)array->start, (uint16_t *)*room,
        (uint32_t)array->rows,          (uint32_t)array->width,
        (uint32_t)array->pitch,         (uint32_t)tc_ceil_div(array->width, SPARSE_CHUNKS)};
    array->start = (const tcsparseHalf *)*room;
    array->width = array->pitch = tc_round_up(array->width, SPARSE_CHUNKS);
    *room += bytes;
    return pad;
}

tc_status sparse_layer_from(const sparse_map *map, const tcsparseLayer *given,
                            sparse_layer *layer) {
    tcsparseLayer fields;
    matrix arrays[ARRAYS];
    TC_TRY(read_layer(map, given, &fields, arrays));
    TC_TRY(check_arrays(&map->home.device, arrays, fields.workBytes));
    char *room = fields.workArea;
    layer->pads[0] = plan_padding(&arrays[WEIGHTS], &room);
    layer->pads[1] = plan_padding(&arrays[INPUT], &room);
    layer->tile = fields.tile;
    layer->product = (sparse_product_arguments){
        .schedule = map->schedule,
        .input = (const uint16_t *)arrays[INPUT].start,
        .weights = (const uint16_t *)arrays[WEIGHTS].start,
        .bias = (const uint16_t *)fields.bias,
        .output = (uint16_t *)fields.output,
        .input_channels = (uint32_t)fields.inputChannels,
        .output_channels = (uint32_t)fields.outputChannels,
        .input_pitch = (int32_t)arrays[INPUT].pitch,
        .output_pitch = (int32_t)arrays[OUTPUT].pitch,
        .weights_pitch = (uint32_t)arrays[WEIGHTS].pitch,
        .relu = fields.flags & TCSPARSE_RELU,
        .input_access = widest_access(&arrays[INPUT]),
        .weights_access = widest_access(&arrays[WEIGHTS]),
        .output_access = widest_access(&arrays[OUTPUT]),
    };
    return TC_OK;
}
