#include "fft/kernels/toeplitz/family.h"

#include "fft/kernels/cost.h"
#include "fft/kernels/toeplitz/arguments.h"

enum { RESIDENT = TOEPLITZ_THREADS * TOEPLITZ_BLOCKS, VECTOR = 8, TALLEST = 256 };

FFT_WRITTEN_KERNEL(fft_toeplitz, TOEPLITZ_THREADS, 0, toeplitz_arguments, RESIDENT);
FFT_WRITTEN_KERNEL(fft_toeplitz_taps, TOEPLITZ_THREADS, 0, toeplitz_arguments, RESIDENT);

// The pass that prepares the taps has the image's origin in its output's map.
static toeplitz_arguments arguments_of(const fft_pass *pass) {
    const fft_view *image = &pass->views[pass->action == FFT_PREPARE ? FFT_OUTPUT : FFT_INPUT];
    const fft_map *out = pass->views[FFT_OUTPUT].maps;
    toeplitz_arguments args = {.tap_rows = (uint32_t)pass->sizes[0],
                               .delay = (uint32_t)(image->maps[1].origin & (VECTOR - 1))};
    args.steps = (uint32_t)((pass->sizes[1] + args.delay + 14) / 16 + 1);
    args.tiles[0] = fft_divider_of((uint32_t)(out[0].count - 1) / TOEPLITZ_ROWS + 1);
    args.tiles[1] = fft_divider_of((uint32_t)(out[1].count - 1) / TOEPLITZ_COLUMNS + 1);
    args.pitch =
        2 * TOEPLITZ_COLUMNS + 32 * args.steps - 16; // an odd number of vectors, for the banks
    args.plane = args.pitch * ((TOEPLITZ_ROWS + args.tap_rows - 2) / TOEPLITZ_PHASES + 1);
    const int axis = pass->channel_axis;
    if (axis >= 0)
        args.table_steps[axis] =
            16 + (int64_t)16 * args.tap_rows * TOEPLITZ_ROW_VECTORS(args.steps);
    return args;
}

// The input moves eight values at a time, and the output four. `address` is where the call has it.
static bool moves_vectors(const fft_view *view, fft_io io, uintptr_t address) {
    const int64_t values = io == FFT_INPUT ? VECTOR : VECTOR / 2;
    const fft_map *columns = &view->maps[1];
    const int64_t offsets = (int64_t)address | view->batch[0] | view->batch[1] | view->batch[2] |
                            view->maps[0].stride |
                            2 * (io == FFT_INPUT ? columns->extent : columns->count);
    return view->format == FFT_FP16 && columns->stride == 2 && offsets % (2 * values) == 0 &&
           !view->flags_overflow;
}

static double cost(fft_pass *pass, const tc_device_limits *limits) {
    // Of a multiply-add on tensor cores; and of a tile's each value, by vectors or else.
    const double product = 0.012, by_vectors = 1.2, by_values = 6;
    if (pass->family != &toeplitz_family)
        return INFINITY;
    if (pass->action == FFT_PREPARE)
        return fft_launch_cost(limits, 0, 0, 0);
    if (pass->sizes[0] > TALLEST || pass->sizes[1] > 16 * (TOEPLITZ_MOST_STEPS - 1) - VECTOR)
        return INFINITY;
    const toeplitz_arguments args = arguments_of(pass);
    if ((size_t)TOEPLITZ_PHASES * args.plane > limits->shared_per_block)
        return INFINITY;
    const double loaded = (double)TOEPLITZ_PHASES * args.plane / 2;
    const double results = TOEPLITZ_ROWS * TOEPLITZ_COLUMNS;
    double each = results * product * args.tap_rows * 16 * args.steps;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const fft_view *view = &pass->views[io];
        const bool scatters = view->maps[1].stride > fft_element_bytes(view);
        each += (io == FFT_INPUT ? loaded : results) *
                (moves_vectors(view, io, 0)
                     ? by_vectors
                     : by_values + scatters * FFT_SCATTERING_COST * fft_element_bytes(view));
    }
    const double tiles =
        (double)fft_batch_size(pass->batch) * args.tiles[0].divisor * args.tiles[1].divisor;
    return fft_launch_cost(limits, each * tiles, 2 * each, 0);
}

static int64_t blocks_of(const toeplitz_arguments *args, const int64_t batch[FFT_BATCH_AXES]) {
    return fft_saturated_product(fft_batch_size(batch),
                                 (int64_t)args->tiles[0].divisor * args->tiles[1].divisor);
}

static tc_status lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables) {
    (void)limits, (void)tables;
    const fft_pass *pass = launch->passes;
    const toeplitz_arguments args = *(toeplitz_arguments *)launch->state = arguments_of(pass);
    const bool prepares = pass->action == FFT_PREPARE;
    launch->kernel = prepares ? fft_toeplitz_taps : fft_toeplitz;
    launch->kernel.code.shared_bytes = prepares ? 0 : (size_t)TOEPLITZ_PHASES * args.plane;
    launch->spectrum_bytes = 16 + (size_t)16 * args.tap_rows * TOEPLITZ_ROW_VECTORS(args.steps);
    FFT_APPEND(launch->texts[0], "%s %lld x %lld taps",
               prepares ? "makes Toeplitz matrices of" : "sums directly over",
               (long long)pass->sizes[0], (long long)pass->sizes[1]);
    return (prepares ? pass->batch[0] : blocks_of(&args, pass->batch)) <= INT32_MAX
               ? TC_OK
               : FFT_TOO_MANY_TILES();
}

static tc_status run(const fft_launch *launch, const fft_binding *call) {
    const fft_pass *pass = launch->passes;
    toeplitz_arguments args = *(const toeplitz_arguments *)launch->state;
    args.table = fft_chunk_start(call, pass->spectrum, args.table_steps);
    args.sides[FFT_INPUT] = fft_operand_of(&pass->views[FFT_INPUT], 2, call);
    if (pass->action == FFT_PREPARE)
        return fft_start(call, call->length[0], &args);
    args.sides[FFT_INPUT].maps[2].origin -= args.delay;
    args.sides[FFT_OUTPUT] = fft_operand_of(&pass->views[FFT_OUTPUT], 2, call);
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        args.in_vectors[io] = moves_vectors(&pass->views[io], io, (uintptr_t)args.sides[io].data);
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
        args.batch[axis] = fft_divider_of((uint32_t)call->length[axis]);
    args.overflow_flag = pass->views[FFT_OUTPUT].flags_overflow ? call->overflow_flag : NULL;
    args.gain = (float)frexp(call->scale * pass->scaling.constant, &args.exponent);
    return fft_start(call, blocks_of(&args, call->length), &args);
}

const fft_family toeplitz_family = {
    .cost = cost, .lower = lower, .state_bytes = sizeof(toeplitz_arguments), .run = run};
