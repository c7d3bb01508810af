#include "tests/sparse/reference.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/half.h"

enum { UNWRITTEN = 0xffff }; // a NaN

// The offset that joins the two sites, or -1.
static int offset_between(const int32_t *coarse, const int32_t *fine, int columns,
                          const tcsparseWindow *window) {
    if (columns == 4 && *coarse++ != *fine++)
        return -1;
    int offset = 0;
    for (int axis = 0; axis < 3; axis++) {
        int64_t size = window->kernel[axis];
        int64_t dilation = window->dilation[axis];
        int64_t step =
            fine[axis] - (int64_t)coarse[axis] * window->stride[axis] + size / 2 * dilation;
        if ((uint64_t)step >= (uint64_t)(size * dilation) || step % dilation)
            return -1;
        offset = (int)(offset * size + step / dilation);
    }
    return offset;
}

test_map brute_force_map(test_cloud input, test_cloud output, const tcsparseWindow *window) {
    int offsets = window->kernel[0] * window->kernel[1] * window->kernel[2];
    size_t entries = (size_t)offsets * output.count;
    test_map map = {test_allocate(entries, sizeof(int32_t)), input.count, output.count, offsets};
    memset(map.neighbors, 0xff, entries * sizeof(int32_t));
    bool transposed = window->flags & TCSPARSE_TRANSPOSED;
    for (int to = 0; to < output.count; to++) {
        const int32_t *target = output.coords + (size_t)to * output.columns;
        for (int from = 0; from < input.count; from++) {
            const int32_t *source = input.coords + (size_t)from * input.columns;
            int offset = offset_between(transposed ? source : target, transposed ? target : source,
                                        input.columns, window);
            if (offset >= 0)
                map.neighbors[(size_t)offset * output.count + to] = from;
        }
    }
    return map;
}

tcsparseMap plan_and_check(tcsparseSites input, tcsparseSites output, const tcsparseWindow *window,
                           test_map expected) {
    tcsparseMap map = NULL;
    tcsparseMapInfo info = {.size = sizeof info};
    WORKS(tcsparsePlan(&map, input, output, window, NULL));
    WORKS(tcsparseGetMapInfo(map, &info));
    ck_assert_int_eq(info.inputs, expected.inputs);
    ck_assert_int_eq(info.outputs, expected.outputs);
    ck_assert_int_eq(info.offsets, expected.offsets);

    size_t entries = (size_t)expected.offsets * expected.outputs;
    int32_t *memory = entries ? backend_allocate(entries * sizeof(int32_t)) : NULL;
    WORKS(tcsparseGetNeighbors(map, memory, NULL));
    int32_t *neighbors = download(memory, entries * sizeof(int32_t));
    long long pairs = 0;
    for (size_t i = 0; i < entries; i++) {
        REQUIRE(neighbors[i] == expected.neighbors[i], "offset %zu of output %zu reads %d, not %d",
                i / expected.outputs, i % expected.outputs, neighbors[i], expected.neighbors[i]);
        pairs += neighbors[i] >= 0;
    }
    ck_assert_int_eq(info.pairs, pairs);
    ck_assert(info.paddedPairs >= pairs && info.paddedPairs <= 16 * pairs);
    free(neighbors);
    backend_free(memory);
    return map;
}

// Rows of halves, with NaNs before and between them. The memory ends with the last row.
typedef struct {
    uint16_t *host, *memory;
    size_t start, pitch, halves;
} array;

static array make_array(size_t rows, size_t width, size_t gap, size_t start, test_random *random) {
    array made = {.start = start, .pitch = width + gap};
    made.halves = rows ? start + rows * made.pitch - gap : 0;
    made.host = test_allocate(made.halves, sizeof(uint16_t));
    memset(made.host, 0xff, made.halves * sizeof(uint16_t));
    for (size_t row = 0; random && row < rows; row++)
        for (size_t i = 0; i < width; i++)
            made.host[start + row * made.pitch + i] =
                tc_float_to_half((float)(random_bits(random) >> 40) * 0x1p-23F - 1);
    made.memory = upload(made.host, made.halves * sizeof(uint16_t));
    return made;
}

static tcsparseHalf *address_of(const array *values) {
    return values->memory ? (tcsparseHalf *)values->memory + values->start : NULL;
}

static double value_at(const array *values, size_t row, size_t column) {
    return tc_half_to_float(values->host[values->start + row * values->pitch + column]);
}

enum { INPUT, WEIGHTS, BIAS, OUTPUT, ARRAYS };

static void exact_row(test_map map, test_layer spec, const array *arrays, size_t row,
                      double *sums) {
    for (int j = 0; j < spec.out; j++)
        sums[j] = spec.bias ? value_at(&arrays[BIAS], 0, j) : 0;
    for (size_t offset = 0; offset < (size_t)map.offsets; offset++) {
        int32_t from = map.neighbors[offset * map.outputs + row];
        for (int i = 0; from >= 0 && i < spec.in; i++) {
            double feature = value_at(&arrays[INPUT], from, i);
            for (int j = 0; j < spec.out; j++)
                sums[j] += feature * value_at(&arrays[WEIGHTS], offset * spec.in + i, j);
        }
    }
    for (int j = 0; spec.relu && j < spec.out; j++)
        sums[j] = fmax(sums[j], 0);
}

static void check_values(test_map map, test_layer spec, const array *arrays) {
    double *exact = test_allocate(spec.out, sizeof *exact);
    double squared_error = 0;
    double squared_norm = 0;
    for (int row = 0; row < map.outputs; row += spec.row_step ? spec.row_step : 1) {
        exact_row(map, spec, arrays, row, exact);
        for (int j = 0; j < spec.out; j++) {
            double got = value_at(&arrays[OUTPUT], row, j);
            // A sum that cancels is held to the size of its terms, which is 1.
            REQUIRE(fabs(got - exact[j]) <= 1e-3 * fmax(fabs(exact[j]), 1),
                    "channel %d of row %d is %g, not %g", j, row, got, exact[j]);
            squared_error += (got - exact[j]) * (got - exact[j]);
            squared_norm += exact[j] * exact[j];
        }
    }
    ck_assert_double_le(sqrt(squared_error), 1e-3 * sqrt(squared_norm));
    if (spec.row_step)
        printf("%d sites, %d to %d channels: error %.2e against float64\n", map.outputs, spec.in,
               spec.out, sqrt(squared_error / squared_norm));
    free(exact);
}

static uint64_t digest_output(const array *output, size_t width) {
    uint64_t digest = 0;
    for (size_t i = 0; i < output->start && i < output->halves; i++)
        REQUIRE(output->host[i] == UNWRITTEN, "a half before the output was written");
    for (size_t row = output->start; row < output->halves; row += output->pitch) {
        for (size_t i = 0; i < output->pitch && row + i < output->halves; i++) {
            uint16_t half = output->host[row + i];
            REQUIRE((half == UNWRITTEN) == (i >= width), "half %zu of the output is %#x", row + i,
                    half);
            digest = i < width ? (digest ^ half) * 0x100000001b3U : digest;
        }
    }
    return digest;
}

uint64_t run_and_check(tcsparseMap map, test_map expected, test_layer spec) {
    test_random random = {spec.seed};
    array arrays[ARRAYS];
    size_t start = spec.misalignment;
    arrays[INPUT] = make_array(expected.inputs, spec.in, spec.input_gap, start, &random);
    arrays[WEIGHTS] = make_array((size_t)expected.offsets * spec.in, spec.out, 0, start, &random);
    arrays[BIAS] = make_array(spec.bias, spec.out, 0, start, &random);
    arrays[OUTPUT] = make_array(expected.outputs, spec.out, spec.output_gap, start, NULL);
    tcsparseLayer layer = {
        .size = sizeof layer,
        .input = address_of(&arrays[INPUT]),
        .weights = address_of(&arrays[WEIGHTS]),
        .bias = address_of(&arrays[BIAS]),
        .output = address_of(&arrays[OUTPUT]),
        .inputRows = expected.inputs,
        .outputRows = expected.outputs,
        .inputChannels = spec.in,
        .outputChannels = spec.out,
        .inputPitch = spec.input_gap ? spec.in + spec.input_gap : 0,
        .outputPitch = spec.output_gap ? spec.out + spec.output_gap : 0,
        .flags = spec.relu ? TCSPARSE_RELU : 0,
        .tile = spec.tile,
    };
    WORKS(tcsparseGetWorkSize(map, &layer, &layer.workBytes));
    if (spec.work_area && layer.workBytes) {
        layer.workArea = backend_allocate(layer.workBytes);
        backend_fill(layer.workArea, 0xff, layer.workBytes);
    }
    WORKS(tcsparseExec(map, &layer, NULL));
    free(arrays[OUTPUT].host);
    arrays[OUTPUT].host = download(arrays[OUTPUT].memory, arrays[OUTPUT].halves * sizeof(uint16_t));
    backend_free(layer.workArea);
    uint64_t digest = digest_output(&arrays[OUTPUT], spec.out);
    if (!spec.bits_only)
        check_values(expected, spec, arrays);
    for (int i = 0; i < ARRAYS; i++) {
        free(arrays[i].host);
        backend_free(arrays[i].memory);
    }
    return digest;
}

uint64_t check_submanifold(test_cloud cloud, int kernel, test_layer spec) {
    tcsparseWindow window = cubic_window(kernel, 1);
    tcsparseSites sites = sites_of(cloud);
    test_map expected = brute_force_map(cloud, cloud, &window);
    tcsparseMap map = plan_and_check(sites, sites, &window, expected);
    tcsparseDestroySites(sites);
    uint64_t digest = run_and_check(map, expected, spec);
    tcsparseDestroyMap(map);
    free(expected.neighbors);
    return digest;
}
