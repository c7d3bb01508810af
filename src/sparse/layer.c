#include "sparse/layer.h"

#include "runtime/sizes.h"
#include "sparse/checks.h"

enum { MAX_CHANNELS = 1 << 20 };

_Static_assert((int)SPARSE_BF16 == (int)TCSPARSE_BF16 && (int)SPARSE_FP32 == (int)TCSPARSE_FP32,
               "a format is cast");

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

tc_status sparse_check_pitch(int pitch, size_t channels, const char *owner, const char *side) {
    if (pitch == 0 || pitch >= (int)channels)
        return TC_OK;
    return TC_FAIL(SPARSE_SHAPE_MISMATCH,
                   "%s->%sPitch is %d, which is less than the %zu channels of a row", owner, side,
                   pitch, channels);
}

static tc_status check_channels(int channels, int pitch, const char *side) {
    if (channels < 1 || channels > MAX_CHANNELS)
        return TC_FAIL(TC_INVALID_SIZE, "layer->%sChannels is %d; it must be from 1 to %d", side,
                       channels, MAX_CHANNELS);
    return sparse_check_pitch(pitch, (size_t)channels, "layer", side);
}

static tc_status check_format(int format, const char *array) {
    if (format >= TCSPARSE_FP16 && format <= TCSPARSE_FP32)
        return TC_OK;
    return TC_FAIL(
        TC_INVALID_VALUE,
        "layer->%sFormat is %d; it must be TCSPARSE_FP16, TCSPARSE_BF16 or TCSPARSE_FP32", array,
        format);
}

static tc_status check_fields(const sparse_map *map, const tcsparseLayer *layer) {
    TC_TRY(tc_check_flags(layer->flags, TCSPARSE_RELU | TCSPARSE_REVERSED | TCSPARSE_OUTPUT_MAJOR,
                          "layer->flags"));
    bool reversed = layer->flags & TCSPARSE_REVERSED;
    if (reversed && !(map->window.flags & TCSPARSE_BACKWARD))
        return TC_FAIL(TC_INVALID_VALUE,
                       "a reversed layer needs a map that was planned with TCSPARSE_BACKWARD");
    TC_TRY(check_rows(layer->inputRows, map->ways[reversed].inputs, "input"));
    TC_TRY(check_rows(layer->outputRows, map->ways[reversed].outputs, "output"));
    TC_TRY(check_kernel(layer->kernel, &map->window));
    TC_TRY(check_channels(layer->inputChannels, layer->inputPitch, "input"));
    TC_TRY(check_channels(layer->outputChannels, layer->outputPitch, "output"));
    TC_TRY(check_format(layer->inputFormat, "input"));
    TC_TRY(check_format(layer->weightsFormat, "weights"));
    TC_TRY(check_format(layer->biasFormat, "bias"));
    return check_format(layer->outputFormat, "output");
}

static sparse_array array_of(const char *name, const void *start, int format, size_t rows,
                             int width, int pitch) {
    return (sparse_array){name, start,         (sparse_format)format,
                          rows, (size_t)width, tc_max((size_t)pitch, (size_t)width)};
}

static void describe_arrays(sparse_layer *layer) {
    const tcsparseLayer *given = &layer->fields;
    const sparse_way *way = &layer->map->ways[layer->reversed];
    int64_t offsets = way->schedule.offsets;
    int in = given->inputChannels;
    int out = given->outputChannels;
    layer->input = array_of("layer->input", given->input, given->inputFormat, way->inputs, in,
                            given->inputPitch);
    layer->weights = array_of("layer->weights", given->weights, given->weightsFormat,
                              (size_t)(offsets * in), out, 0);
    layer->bias =
        array_of("layer->bias", given->bias, given->biasFormat, given->bias != NULL, out, 0);
    layer->output = array_of("layer->output", given->output, given->outputFormat, way->outputs, out,
                             given->outputPitch);
    bool output_major = given->flags & TCSPARSE_OUTPUT_MAJOR;
    layer->offset_step = output_major ? in : (int64_t)in * out;
    layer->input_step = output_major ? 1 : out;
    layer->output_step = output_major ? offsets * in : 1;
}

tc_status sparse_layer_from(const sparse_map *map, const tcsparseLayer *given,
                            sparse_layer *layer) {
    TC_TRY(TC_CHECK_NOT_NULL(given, "layer", "the address of a tcsparseLayer"));
    layer->map = map;
    TC_TRY(tc_read_struct(&layer->fields, given, offsetof(tcsparseLayer, workArea), sizeof *given,
                          "layer", "tcsparseLayer"));
    TC_TRY(check_fields(map, &layer->fields));
    layer->reversed = layer->fields.flags & TCSPARSE_REVERSED;
    layer->format = layer->fields.inputFormat == TCSPARSE_BF16 ? SPARSE_BF16 : SPARSE_FP16;
    describe_arrays(layer);
    layer->scaled = layer->input.format == SPARSE_FP32 ||
                    (layer->format == SPARSE_FP16 && layer->weights.format == SPARSE_BF16);
    return TC_OK;
}

sparse_view sparse_layer_weights(const sparse_layer *layer, const sparse_way *way,
                                 bool transposed) {
    uint32_t in = (uint32_t)layer->input.width;
    uint32_t out = (uint32_t)layer->output.width;
    sparse_view view = {.start = layer->weights.start,
                        .matrix_step = layer->offset_step,
                        .row_step = transposed ? layer->output_step : layer->input_step,
                        .column_step = transposed ? layer->input_step : layer->output_step,
                        .matrices = way->schedule.offsets,
                        .rows = transposed ? out : in,
                        .columns = transposed ? in : out,
                        .format = layer->weights.format};
    if (way->mirrored) {
        size_t last = (view.matrices - 1) * (size_t)view.matrix_step;
        view.start = view.start ? view.start + last * sparse_value_bytes(view.format) : NULL;
        view.matrix_step = -view.matrix_step;
    }
    return view;
}
