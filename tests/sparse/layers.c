#include "tests/sparse/layers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/sparse/arrays.h"

typedef struct {
    tcsparseMap map;
    test_map expected;
    test_layer spec;
    test_random random;
    test_array arrays[ARRAYS], gradients[ARRAYS];
    tcsparseLayer layer;
} layer_run;

static array_shape shape_of(const layer_run *run, int array) {
    const test_layer *spec = &run->spec;
    const size_t rows[] = {run->expected.inputs, (size_t)run->expected.offsets * spec->in,
                           spec->bias, run->expected.outputs};
    const size_t gaps[] = {spec->input_gap, 0, 0, spec->output_gap};
    return (array_shape){spec->formats[array], rows[array],        array ? spec->out : spec->in,
                         gaps[array],          spec->misalignment, spec->exponents[array]};
}

static size_t weight_index(const layer_run *run, size_t offset, size_t input, size_t output) {
    if (run->spec.flags & TCSPARSE_OUTPUT_MAJOR)
        return (output * run->expected.offsets + offset) * run->spec.in + input;
    return (offset * run->spec.in + input) * run->spec.out + output;
}

static double weight_at(const layer_run *run, size_t offset, size_t input, size_t output) {
    return value_at(&run->arrays[WEIGHTS], 0, weight_index(run, offset, input, output));
}

// Whether the array reaches the products with fewer digits than it has.
static bool is_rounded(const test_layer *spec, int array) {
    int format = spec->formats[array];
    return format == TCSPARSE_FP32 ||
           (spec->formats[INPUT] == TCSPARSE_BF16 && format == TCSPARSE_FP16);
}

static double bound_of(const test_layer *spec, int result_format, bool has_rounded_operand) {
    bool rounds_operand = has_rounded_operand && spec->formats[INPUT] == TCSPARSE_BF16;
    return rounds_operand || result_format == TCSPARSE_BF16 ? 4e-3 : 1e-3;
}

static void exact_row(const layer_run *run, size_t row, double *sums) {
    const test_layer *spec = &run->spec;
    for (int j = 0; j < spec->out; j++)
        sums[j] = spec->bias ? value_at(&run->arrays[BIAS], 0, j) : 0;
    for (size_t offset = 0; offset < (size_t)run->expected.offsets; offset++) {
        int32_t from = run->expected.neighbors[offset * run->expected.outputs + row];
        for (int i = 0; from >= 0 && i < spec->in; i++) {
            double feature = value_at(&run->arrays[INPUT], from, i);
            for (int j = 0; j < spec->out; j++)
                sums[j] += feature * weight_at(run, offset, i, j);
        }
    }
    for (int j = 0; spec->flags & TCSPARSE_RELU && j < spec->out; j++)
        sums[j] = fmax(sums[j], 0);
}

static void check_output(const layer_run *run) {
    const test_layer *spec = &run->spec;
    bool rounds = is_rounded(spec, INPUT) || is_rounded(spec, WEIGHTS);
    double bound = bound_of(spec, spec->formats[OUTPUT], rounds);
    // A sum that cancels is held to the size of its terms, and if they are rounded, of them all.
    double least = ldexp(rounds ? sqrt(spec->in * run->expected.offsets) : 1,
                         spec->exponents[INPUT] + spec->exponents[WEIGHTS]);
    double *exact = test_allocate(spec->out, sizeof *exact);
    double squared_error = 0;
    double squared_norm = 0;
    for (int row = 0; row < run->expected.outputs; row += spec->row_step ? spec->row_step : 1) {
        exact_row(run, row, exact);
        for (int j = 0; j < spec->out; j++) {
            double got = value_at(&run->arrays[OUTPUT], row, j);
            REQUIRE(fabs(got - exact[j]) <= bound * fmax(fabs(exact[j]), least),
                    "channel %d of row %d is %g, not %g", j, row, got, exact[j]);
            squared_error += (got - exact[j]) * (got - exact[j]);
            squared_norm += exact[j] * exact[j];
        }
    }
    ck_assert_double_le(sqrt(squared_error), bound * sqrt(squared_norm));
    if (spec->row_step)
        printf("%d sites, %d to %d channels: error %.2e against float64\n", run->expected.outputs,
               spec->in, spec->out, sqrt(squared_error / squared_norm));
    free(exact);
}

static void *poisoned(size_t bytes) {
    void *memory = bytes ? backend_allocate(bytes) : NULL;
    if (memory)
        backend_fill(memory, 0xff, bytes);
    return memory;
}

static uint64_t run_forward(layer_run *run) {
    const test_layer *spec = &run->spec;
    for (int i = 0; i < ARRAYS; i++)
        run->arrays[i] = make_array(shape_of(run, i), i == OUTPUT ? NULL : &run->random);
    run->layer = (tcsparseLayer){
        .size = sizeof run->layer,
        .input = address_of(&run->arrays[INPUT]),
        .weights = address_of(&run->arrays[WEIGHTS]),
        .bias = address_of(&run->arrays[BIAS]),
        .output = address_of(&run->arrays[OUTPUT]),
        .inputRows = run->expected.inputs,
        .outputRows = run->expected.outputs,
        .inputChannels = spec->in,
        .outputChannels = spec->out,
        .inputPitch = spec->input_gap ? spec->in + spec->input_gap : 0,
        .outputPitch = spec->output_gap ? spec->out + spec->output_gap : 0,
        .flags = spec->flags,
        .tile = spec->tile,
        .inputFormat = spec->formats[INPUT],
        .weightsFormat = spec->formats[WEIGHTS],
        .biasFormat = spec->formats[BIAS],
        .outputFormat = spec->formats[OUTPUT],
    };
    tcsparseLayer layer = run->layer;
    WORKS(tcsparseGetWorkSize(run->map, &layer, &layer.workBytes));
    layer.workArea = spec->work_area ? poisoned(layer.workBytes) : NULL;
    WORKS(tcsparseExec(run->map, &layer, NULL));
    uint64_t digest = fetch_result(&run->arrays[OUTPUT]);
    backend_free(layer.workArea);
    if (!spec->bits_only)
        check_output(run);
    return digest;
}

// Adds what one row of the output gives to each gradient, in its own array's order.
static void add_exact_gradients(const layer_run *run, size_t row, double *given,
                                double *const exact[]) {
    const test_layer *spec = &run->spec;
    for (int j = 0; j < spec->out; j++) {
        bool is_cut = spec->flags & TCSPARSE_RELU && value_at(&run->arrays[OUTPUT], row, j) <= 0;
        given[j] = is_cut ? 0 : value_at(&run->gradients[OUTPUT], row, j);
        exact[BIAS][j] += given[j];
    }
    for (size_t offset = 0; offset < (size_t)run->expected.offsets; offset++) {
        int32_t from = run->expected.neighbors[offset * run->expected.outputs + row];
        for (int i = 0; from >= 0 && i < spec->in; i++) {
            double feature = value_at(&run->arrays[INPUT], from, i);
            for (int j = 0; j < spec->out; j++)
                exact[WEIGHTS][weight_index(run, offset, i, j)] += feature * given[j];
            for (int j = 0; spec->gradients & 1 << INPUT && j < spec->out; j++)
                exact[INPUT][(size_t)from * spec->in + i] +=
                    given[j] * weight_at(run, offset, i, j);
        }
    }
}

static void check_gradients(const layer_run *run) {
    const test_layer *spec = &run->spec;
    double *exact[OUTPUT];
    for (int i = 0; i < OUTPUT; i++)
        exact[i] =
            test_allocate(shape_of(run, i).rows + 1, shape_of(run, i).width * sizeof(double));
    double *given = test_allocate(spec->out, sizeof *given);
    for (size_t row = 0; row < (size_t)run->expected.outputs; row++)
        add_exact_gradients(run, row, given, exact);
    free(given);
    for (int i = 0; i < OUTPUT; i++) {
        const array_shape *shape = &run->gradients[i].shape;
        double squared_error = 0;
        double squared_norm = 0;
        for (size_t at = 0; at < shape->rows * shape->width; at++) {
            double got = value_at(&run->gradients[i], at / shape->width, at % shape->width);
            squared_error += (got - exact[i][at]) * (got - exact[i][at]);
            squared_norm += exact[i][at] * exact[i][at];
        }
        double bound = bound_of(spec, shape->format, is_rounded(spec, OUTPUT) || i == INPUT);
        bound = i == BIAS ? 1e-5 : bound; // nothing is rounded before its sum
        REQUIRE(sqrt(squared_error) <= bound * sqrt(squared_norm), "gradient %d has the error %g",
                i, sqrt(squared_error / squared_norm));
        free(exact[i]);
    }
}

static uint64_t run_backward(layer_run *run) {
    const test_layer *spec = &run->spec;
    for (int i = 0; i < ARRAYS; i++) {
        array_shape shape = shape_of(run, i);
        shape.format = i == WEIGHTS || i == BIAS ? TCSPARSE_FP32 : shape.format;
        shape.rows = i == BIAS ? 1 : shape.rows;
        shape.rows *= i == OUTPUT || spec->gradients & 1U << i;
        run->gradients[i] = make_array(shape, i == OUTPUT ? &run->random : NULL);
    }
    tcsparseGradients gradients = {.size = sizeof gradients,
                                   .output = address_of(&run->gradients[OUTPUT]),
                                   .input = address_of(&run->gradients[INPUT]),
                                   .weights = address_of(&run->gradients[WEIGHTS]),
                                   .bias = address_of(&run->gradients[BIAS]),
                                   .inputPitch = run->layer.inputPitch,
                                   .outputPitch = run->layer.outputPitch,
                                   .tile = spec->tile};
    // What the header says is not read need not be there.
    tcsparseLayer layer = run->layer;
    layer.input = gradients.weights ? layer.input : NULL;
    layer.weights = gradients.input ? layer.weights : NULL;
    layer.output = spec->flags & TCSPARSE_RELU ? layer.output : NULL;
    WORKS(tcsparseGetBackwardWorkSize(run->map, &layer, &gradients, &gradients.workBytes));
    gradients.workArea = poisoned(gradients.workBytes);
    WORKS(tcsparseExecBackward(run->map, &layer, &gradients, NULL));
    uint64_t digest = 0;
    for (int i = 0; i < OUTPUT; i++)
        digest = 3 * digest + fetch_result(&run->gradients[i]);
    backend_free(gradients.workArea);
    if (!spec->bits_only)
        check_gradients(run);
    for (int i = 0; i < ARRAYS; i++)
        free_array(&run->gradients[i]);
    return digest;
}

uint64_t run_and_check(tcsparseMap map, test_map expected, test_layer spec) {
    layer_run run = {.map = map, .expected = expected, .spec = spec, .random = {spec.seed}};
    uint64_t digest = run_forward(&run);
    if (spec.gradients)
        digest ^= run_backward(&run);
    for (int i = 0; i < ARRAYS; i++)
        free_array(&run.arrays[i]);
    return digest;
}

uint64_t check_submanifold(test_cloud cloud, int kernel, test_layer spec) {
    tcsparseWindow window = cubic_window(kernel, 1);
    window.flags = spec.gradients ? TCSPARSE_BACKWARD : 0;
    tcsparseSites sites = sites_of(cloud);
    test_map expected = brute_force_map(cloud, cloud, &window);
    tcsparseMap map = plan_and_check(sites, sites, &window, expected);
    tcsparseDestroySites(sites);
    uint64_t digest = run_and_check(map, expected, spec);
    tcsparseDestroyMap(map);
    free(expected.neighbors);
    return digest;
}
