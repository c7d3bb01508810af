#include "fft/kernels/toeplitz/family.h"

#include "fft/kernels/common/roots.h"
#include "fft/kernels/cost.h"
#include "fft/kernels/toeplitz/arguments.h"
#include "runtime/half.h"

enum {
    RESIDENT = TOEPLITZ_THREADS * TOEPLITZ_BLOCKS,
    HYBRID_RESIDENT = HYBRID_THREADS * HYBRID_BLOCKS,
    STAGED_BYTES = TOEPLITZ_THREADS / 32 * TOEPLITZ_STAGED_ROWS * TOEPLITZ_STAGED_PITCH,
    VECTOR = 8,
    TALLEST = 256,
    HYBRID_BAND = 2 * TOEPLITZ_STAGED_ROWS // rows of results that cost the same
};

FFT_WRITTEN_KERNEL(fft_toeplitz, TOEPLITZ_THREADS, 0, toeplitz_arguments, RESIDENT);
FFT_WRITTEN_KERNEL(fft_toeplitz_taps, TOEPLITZ_THREADS, 0, toeplitz_arguments, RESIDENT);
FFT_WRITTEN_KERNEL(fft_hybrid, HYBRID_THREADS, HYBRID_SHARED_BYTES, toeplitz_arguments,
                   HYBRID_RESIDENT);
FFT_WRITTEN_KERNEL(fft_hybrid_taps, HYBRID_TAPS_THREADS, 32 + 8 * HYBRID_TAPS_THREADS,
                   toeplitz_arguments, RESIDENT);

typedef struct {
    toeplitz_arguments args;
    uint32_t matrices; // a table
} toeplitz_launch;

static bool is_hybrid(const fft_pass *pass) {
    return pass->family == &hybrid_family;
}

// The pass that prepares the taps has the image's origin in its output's map.
static int64_t delay_of(const fft_pass *pass) {
    return pass->views[pass->action == FFT_PREPARE ? FFT_OUTPUT : FFT_INPUT].maps[1].origin &
           (VECTOR - 1);
}

static int64_t steps_of(const fft_pass *pass) {
    return (pass->sizes[1] + delay_of(pass) + 14) / 16 + 1;
}

static size_t table_bytes(const fft_pass *pass) {
    return (size_t)(16 + (is_hybrid(pass)
                              ? HYBRID_ENTRIES(steps_of(pass)) * 8 * 2 * HYBRID_PAIRS
                              : 16 * pass->sizes[0] * TOEPLITZ_ROW_VECTORS(steps_of(pass))));
}

// As few tiles of at most `most` results as there can be, and all about as large.
static void cut_axis(toeplitz_arguments *args, int axis, uint32_t count, uint32_t most,
                     uint32_t granule) {
    const uint32_t even = (count - 1) / ((count - 1) / most + 1) + 1;
    args->results[axis] = (uint32_t)fft_least(((even - 1) / granule + 1L) * granule, most);
    args->tiles[axis] = fft_divider_of((count - 1) / args->results[axis] + 1);
}

static toeplitz_arguments arguments_of(const fft_pass *pass) {
    toeplitz_arguments args = {.tap_rows = (uint32_t)pass->sizes[0],
                               .steps = (uint32_t)steps_of(pass),
                               .delay = (uint32_t)delay_of(pass)};
    if (pass->channel_axis >= 0)
        args.table_steps[pass->channel_axis] = (int64_t)table_bytes(pass);
    if (pass->action == FFT_PREPARE)
        return args;
    const uint32_t rows = (uint32_t)pass->views[FFT_OUTPUT].maps[0].count;
    const uint32_t columns = (uint32_t)pass->views[FFT_OUTPUT].maps[1].count;
    const uint32_t overlap = 16 * (args.steps - 1);
    if (is_hybrid(pass)) {
        cut_axis(&args, 0, rows, HYBRID_HEIGHT + 1 - args.tap_rows, HYBRID_BAND);
        cut_axis(&args, 1, columns, TOEPLITZ_MOST_COLUMNS - overlap, TOEPLITZ_WARP_COLUMNS);
        args.loaded[0] = HYBRID_HEIGHT;
        args.loaded[1] = (args.results[1] + overlap + 31) / 32 * 32;
    } else {
        cut_axis(&args, 0, rows, TOEPLITZ_ROWS, TOEPLITZ_ROWS);
        cut_axis(&args, 1, columns, TOEPLITZ_COLUMNS, TOEPLITZ_WARP_COLUMNS);
        args.loaded[0] = TOEPLITZ_ROWS + args.tap_rows - 1;
        args.loaded[1] = args.results[1] + overlap;
    }
    args.pitch = 2 * args.loaded[1] + 16; // an odd number of vectors, for the banks
    args.plane = args.pitch * ((args.loaded[0] - 1) / TOEPLITZ_PHASES + 1);
    args.row_bytes = (int32_t)pass->views[FFT_INPUT].maps[0].stride;
    args.lead = FFT_PREFETCH_LEAD / (2 * args.results[0] * args.results[1]);
    return args;
}

static fft_kernel kernel_of(const fft_pass *pass, const toeplitz_arguments *args) {
    if (pass->action == FFT_PREPARE)
        return is_hybrid(pass) ? fft_hybrid_taps : fft_toeplitz_taps;
    fft_kernel direct = fft_toeplitz;
    direct.code.shared_bytes = (size_t)TOEPLITZ_PHASES * args->plane + STAGED_BYTES;
    return is_hybrid(pass) ? fft_hybrid : direct;
}

// The direct kernel stores four values at a time, and all else moves eight. `address` is where the
// call has the image.
static bool moves_vectors(const fft_pass *pass, fft_io io, uintptr_t address) {
    const fft_view *view = &pass->views[io];
    const int64_t values = io == FFT_INPUT || is_hybrid(pass) ? VECTOR : VECTOR / 2;
    const fft_map *columns = &view->maps[1];
    const int64_t offsets = (int64_t)address | view->batch[0] | view->batch[1] | view->batch[2] |
                            view->maps[0].stride |
                            2 * (io == FFT_INPUT ? columns->extent : columns->count);
    return (view->format == FFT_FP16 || (view->format == FFT_BF16 && is_hybrid(pass))) &&
           columns->stride == 2 && offsets % (2 * values) == 0 && !view->flags_overflow;
}

static int64_t blocks_of(const fft_pass *pass, const toeplitz_arguments *args,
                         const int64_t batch[FFT_BATCH_AXES]) {
    if (pass->action == FFT_PREPARE)
        return batch[0] * (is_hybrid(pass) ? HYBRID_PAIRS : 1);
    return fft_saturated_product(fft_batch_size(batch),
                                 (int64_t)args->tiles[0].divisor * args->tiles[1].divisor);
}

// FP16 holds the image as it is, and bytes too. Only the hybrid kernel gives a tile an exponent.
static bool fits(const fft_pass *pass) {
    const fft_format format = pass->views[FFT_INPUT].format;
    const bool is_held = format == FFT_FP16 || FFT_FORMAT_BYTES(format) == 1;
    return is_hybrid(pass)
               ? (is_held || format == FFT_BF16) && steps_of(pass) <= HYBRID_MOST_STEPS &&
                     pass->sizes[0] < HYBRID_HEIGHT
               : is_held && steps_of(pass) <= TOEPLITZ_MOST_STEPS && pass->sizes[0] <= TALLEST;
}

// Of a tile's products.
static double product_cost(const fft_pass *pass, const toeplitz_arguments *args) {
    // Of a multiply-add in direct sums; and of a column's DFTs, and a step along all rows.
    const double product = 0.012, column = 200, step = 12000;
    return is_hybrid(pass)
               ? column * args->loaded[1] + step * args->steps
               : product * args->results[0] * TOEPLITZ_COLUMNS * args->tap_rows * 16 * args->steps;
}

static double cost(fft_pass *pass, const tc_device_limits *limits) {
    const double by_vectors = 1.2, by_values = 4; // of each value that a tile moves
    if (pass->family != &toeplitz_family && !is_hybrid(pass))
        return INFINITY;
    if (pass->action == FFT_PREPARE)
        return fft_launch_cost(limits, 0, 0, 0);
    if (!fits(pass) || pass->views[FFT_INPUT].maps[0].stride > INT32_MAX)
        return INFINITY;
    const toeplitz_arguments args = arguments_of(pass);
    if (kernel_of(pass, &args).code.shared_bytes > limits->shared_per_block)
        return INFINITY;
    double each = product_cost(pass, &args);
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const fft_view *view = &pass->views[io];
        const uint32_t *moved = io == FFT_INPUT ? args.loaded : args.results;
        const bool scatters = view->maps[1].stride > fft_element_bytes(view);
        each += (double)moved[0] * moved[1] *
                (moves_vectors(pass, io, 0)
                     ? by_vectors
                     : by_values + scatters * FFT_SCATTERING_COST * fft_element_bytes(view));
    }
    return fft_launch_cost(limits, each * (double)blocks_of(pass, &args, pass->batch), 2 * each,
                           is_hybrid(pass) ? FFT_TABLE_DELAY : 0);
}

// Both ways have w^(-f t): the real part of a conjugate's product is a dot product.
static tc_status add_matrices(fft_tables *tables, uint32_t *table) {
    enum { PERIOD = 2 * HYBRID_HEIGHT, HALVES = 2 * HYBRID_MATRICES * 256 };
    fft_host_root roots[PERIOD];
    for (int i = 0; i < PERIOD; i++)
        roots[i] = fft_host_root_of(-i, PERIOD);
    void *memory = NULL;
    TC_TRY(fft_tables_add(tables, HALVES * sizeof(uint16_t), table, &memory));
    for (int i = 0; i < HALVES; i++) {
        const int matrix = i / 256 % HYBRID_MATRICES, lane = i / 8 % 32, word = i / 2 % 4;
        const int row = lane / 4 + word % 2 * 8, column = lane % 4 * 2 + word / 2 * 8 + i % 2;
        const bool is_back = i >= HALVES / 2;
        const int k =
            is_back ? matrix % 4 * 8 + column / 2 : matrix / 8 * 8 + HYBRID_FREQUENCY(row % 8);
        const int t = is_back ? matrix / 8 * HYBRID_BAND + 2 * row + matrix / 4 % 2
                              : matrix / 4 % 2 * 64 + TOEPLITZ_PHASES * column + matrix % 4;
        const fft_host_root root = roots[(2 * k + 1) * t % PERIOD];
        ((uint16_t *)memory)[i] =
            tc_float_to_half((float)((is_back ? column : word) % 2 ? root.im : root.re));
    }
    return TC_OK;
}

static tc_status lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables) {
    (void)limits;
    const fft_pass *pass = launch->passes;
    toeplitz_launch *own = launch->state;
    const bool prepares = pass->action == FFT_PREPARE;
    own->args = arguments_of(pass);
    launch->kernel = kernel_of(pass, &own->args);
    launch->spectrum_bytes = table_bytes(pass);
    FFT_APPEND(launch->texts[0], "%s %lld x %lld taps",
               prepares          ? "makes Toeplitz matrices of"
               : is_hybrid(pass) ? "transforms columns and sums along rows, for"
                                 : "sums directly over",
               (long long)pass->sizes[0], (long long)pass->sizes[1]);
    if (blocks_of(pass, &own->args, pass->batch) > INT32_MAX)
        return FFT_TOO_MANY_TILES();
    return is_hybrid(pass) && !prepares ? add_matrices(tables, &own->matrices) : TC_OK;
}

static tc_status run(const fft_launch *launch, const fft_binding *call) {
    const fft_pass *pass = launch->passes;
    const toeplitz_launch *own = launch->state;
    toeplitz_arguments args = own->args;
    args.table = fft_chunk_start(call, pass->spectrum, args.table_steps);
    args.sides[FFT_INPUT] = fft_operand_of(&pass->views[FFT_INPUT], 2, call);
    if (pass->action == FFT_PREPARE)
        return fft_start(call, blocks_of(pass, &args, call->length), &args);
    args.matrices = own->matrices ? call->buffers[FFT_TABLES] + own->matrices : NULL;
    args.sides[FFT_INPUT].maps[2].origin -= args.delay;
    args.sides[FFT_OUTPUT] = fft_operand_of(&pass->views[FFT_OUTPUT], 2, call);
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        args.in_vectors[io] = moves_vectors(pass, io, (uintptr_t)args.sides[io].data);
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
        args.batch[axis] = fft_divider_of((uint32_t)call->length[axis]);
    args.overflow_flag = pass->views[FFT_OUTPUT].flags_overflow ? call->overflow_flag : NULL;
    args.gain = (float)frexp(call->scale * pass->scaling.constant, &args.exponent);
    return fft_start(call, blocks_of(pass, &args, call->length), &args);
}

const fft_family toeplitz_family = {
    .cost = cost, .lower = lower, .state_bytes = sizeof(toeplitz_launch), .run = run};
const fft_family hybrid_family = {.cost = cost,
                                  .lower = lower,
                                  .state_bytes = sizeof(toeplitz_launch),
                                  .run = run,
                                  .needs_tables = true};
