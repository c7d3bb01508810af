#include "fft/kernels/columns/family.h"

#include <stdlib.h>

#include "fft/kernels/common/roots.h"
#include "fft/kernels/cost.h"
#include "runtime/half.h"

enum { RESIDENT = COLUMNS_THREADS * COLUMNS_BLOCKS, WARPS = COLUMNS_THREADS / 32 };

FFT_WRITTEN_KERNEL(fft_columns_forward, COLUMNS_THREADS, 0, columns_arguments, RESIDENT);
FFT_WRITTEN_KERNEL(fft_columns_backward, COLUMNS_THREADS, 0, columns_arguments, RESIDENT);
FFT_WRITTEN_KERNEL(fft_columns_norm, COLUMNS_THREADS, 32, columns_arguments, RESIDENT);
FFT_WRITTEN_KERNEL(fft_columns_amax, COLUMNS_THREADS, 16, columns_arguments, RESIDENT);

typedef struct {
    columns_arguments args;
    int64_t first_row; // of the tile's, that the product has
    uint32_t matrix;   // its table
} columns_launch;

static const fft_view *real_view(const fft_pass *pass) {
    return &pass->views[pass->action == FFT_BACKWARD ? FFT_OUTPUT : FFT_INPUT];
}

static const fft_view *stage_view(const fft_pass *pass) {
    return &pass->views[pass->action == FFT_BACKWARD ? FFT_INPUT : FFT_OUTPUT];
}

// The product has only the rows that the array does.
static columns_launch launch_of(const fft_pass *pass) {
    const fft_view *real = real_view(pass);
    const bool is_image = fft_view_rank(real) == 2;
    const fft_map *down = &real->maps[0], *along = &real->maps[is_image];
    const int64_t width = pass->sizes[1], row_values = is_image ? 1 : width;
    const int64_t end = down->start + fft_least(down->count, down->extent - down->origin);
    columns_launch own = {.first_row = down->start / row_values};
    columns_arguments *args = &own.args;
    args->real_rows = (uint32_t)((end - 1) / row_values + 1 - own.first_row);
    args->frequencies = (uint32_t)pass->sizes[0] / 2;
    args->rows = is_image
                     ? (columns_axis){down->stride, (int32_t)down->origin, (int32_t)down->extent}
                     : (columns_axis){0};
    args->hop = (int32_t)real->hop;
    args->wrap_bits = is_image ? 0 : (uint32_t)__builtin_ctzll((uint64_t)width);
    args->columns = (columns_axis){along->stride,
                                   (int32_t)((is_image ? 0 : own.first_row * width) - along->start),
                                   (int32_t)along->extent};
    args->row_step = is_image ? down->stride : width * along->stride;
    args->turns = is_image ? 0 : (UINT64_C(1) << 63) / (uint64_t)(pass->sizes[0] * width);
    const uint32_t real_matrices = (args->real_rows - 1) / 16 + 1;
    args->steps = pass->action == FFT_BACKWARD ? args->frequencies / 8 : real_matrices;
    const uint32_t matrices = pass->action == FFT_BACKWARD ? real_matrices : args->frequencies / 8;
    args->groups = fft_divider_of((matrices - 1) / COLUMNS_GROUP + 1);
    args->strips = fft_divider_of(
        (uint32_t)(((is_image ? along->start + along->extent : width) - 1) / COLUMNS_STRIP + 1));
    args->format = real->format;
    args->offset = real->offset;
    return own;
}

// A load takes four values, and a store eight. `address` is where the call has the array.
static bool moves_vectors(const fft_pass *pass, const columns_arguments *args, uintptr_t address) {
    const fft_view *real = real_view(pass);
    const int64_t offsets = (int64_t)address | real->batch[0] | real->batch[1] | real->batch[2] |
                            args->rows.stride |
                            2 * (int64_t)(args->columns.first | args->columns.extent);
    return real->format <= FFT_BF16 && args->columns.stride == 2 && !real->flags_overflow &&
           offsets % (pass->action == FFT_BACKWARD ? 16 : 8) == 0;
}

static int64_t warps_of(const fft_pass *pass, const columns_arguments *args,
                        const int64_t batch[FFT_BATCH_AXES]) {
    return fft_batch_size(batch) * fft_parts(stage_view(pass), FFT_FRAMES) * args->strips.divisor *
           args->groups.divisor;
}

static double cost(fft_pass *pass, const tc_device_limits *limits) {
    // Of a thread: to start, for a step, to twiddle four points, to store a row, and for a lone
    // value.
    enum { START = 160, STEP = 90, TWIDDLE = 50, ROW = 35, VALUE = 25 };
    if (pass->family != &columns_family)
        return INFINITY;
    if (pass->action == FFT_FIND_AMAX)
        return fft_launch_cost(
            limits, (pass->views[FFT_OUTPUT].buffer ? 1 : 2) * fft_pass_bytes(pass, FFT_INPUT), 0,
            0);
    const columns_arguments args = launch_of(pass).args;
    const bool is_backward = pass->action == FFT_BACKWARD;
    const double rows =
        (is_backward ? args.real_rows : args.frequencies) / 8.0 / args.groups.divisor;
    double instructions = START + STEP * args.steps + ROW * rows;
    instructions += args.turns ? TWIDDLE * (is_backward ? 2.0 * args.steps : rows) : 0;
    instructions +=
        moves_vectors(pass, &args, 0) ? 0 : VALUE * (is_backward ? 8 * rows : 16.0 * args.steps);
    const bool scatters = llabs(args.columns.stride) > FFT_FORMAT_BYTES(args.format);
    const double bytes = COLUMNS_STRIP * (4.0 * args.frequencies +
                                          (scatters ? 1 + FFT_SCATTERING_COST : 1) *
                                              FFT_FORMAT_BYTES(args.format) * args.real_rows);
    const double each = fft_dearer((1.05 + (double)fft_most(pass->sizes[0], 64) / 400) * bytes /
                                       args.groups.divisor,
                                   32 * instructions * FFT_INSTRUCTION_COST / 0.75);
    return fft_launch_cost(limits, each * (double)warps_of(pass, &args, pass->batch),
                           4 * WARPS * each, FFT_TABLE_DELAY);
}

// Both ways have exp(-pi i (2 k + 1) t / H): the real part of a conjugate's product is a dot
// product.
static tc_status add_matrix(const fft_pass *pass, columns_launch *own, fft_tables *tables) {
    const columns_arguments *args = &own->args;
    const int64_t period = 2 * pass->sizes[0];
    const size_t count = (size_t)256 * COLUMNS_GROUP * args->groups.divisor * args->steps;
    fft_root_table *roots = NULL;
    void *memory = NULL;
    TC_TRY(fft_tables_add(tables, 2 * count, &own->matrix, &memory));
    TC_TRY(fft_zeros(sizeof *roots, (void **)&roots));
    fft_tabulate_roots(roots, period, period);
    for (size_t i = 0; i < count; i++) {
        const int64_t word = (int64_t)(i / 2 % 4), lane = (int64_t)(i / 8 % 32);
        const int64_t row = 16 * (int64_t)(i / 256 / args->steps) + lane / 4 + word % 2 * 8;
        const int64_t column =
            16 * (int64_t)(i / 256 % args->steps) + lane % 4 * 2 + word / 2 * 8 + (int64_t)(i % 2);
        const bool is_backward = pass->action == FFT_BACKWARD;
        const int64_t k = is_backward ? column / 2 : row / 16 * 8 + row % 8;
        const int64_t t = own->first_row + (is_backward ? row : column);
        const fft_host_root root = fft_root_from(roots, (2 * k + 1) * t % period);
        ((uint16_t *)memory)[i] =
            tc_float_to_half((float)((is_backward ? column : word) % 2 ? root.im : root.re));
    }
    free(roots);
    return TC_OK;
}

static tc_status lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables) {
    (void)limits;
    const fft_pass *pass = launch->passes;
    columns_launch *own = launch->state;
    if (pass->action == FFT_FIND_AMAX && pass->views[FFT_OUTPUT].buffer) {
        launch->kernel = fft_columns_amax;
        FFT_APPEND(launch->texts[0], "finds the amax of the input");
        return TC_OK;
    }
    if (pass->action == FFT_FIND_AMAX) {
        launch->kernel = fft_columns_norm;
        launch->amax_bytes = COLUMNS_SEGMENTS * sizeof(uint32_t);
        FFT_APPEND(launch->texts[0], "sums the taps' magnitudes");
        return TC_OK;
    }
    *own = launch_of(pass);
    launch->kernel = pass->action == FFT_BACKWARD ? fft_columns_backward : fft_columns_forward;
    FFT_APPEND(launch->texts[0], "columns of %lld real points, by one matrix",
               (long long)pass->sizes[0]);
    return warps_of(pass, &own->args, pass->batch) <= INT32_MAX ? add_matrix(pass, own, tables)
                                                                : FFT_TOO_MANY_TILES();
}

static tc_status run_norm(const fft_view *taps, const fft_binding *call) {
    const int64_t bytes = FFT_FORMAT_BYTES(taps->format);
    const columns_arguments args = {.real = fft_chunk_start(call, taps->buffer, taps->batch),
                                    .real_steps = {taps->batch[0]},
                                    .stage = call->buffers[FFT_FILTER_AMAX] +
                                             call->first[0] * COLUMNS_SEGMENTS * sizeof(uint32_t),
                                    .columns = {bytes, 0, (int32_t)(taps->batch[0] / bytes)},
                                    .format = taps->format};
    return fft_start(call, call->length[0] * COLUMNS_SEGMENTS, &args);
}

static tc_status run_amax(const fft_pass *pass, const fft_binding *call) {
    const fft_view *in = pass->views;
    columns_arguments args = {.real = fft_chunk_start(call, in->buffer, in->batch),
                              .stage = call->buffers[FFT_AMAX],
                              .columns = {.extent = in->maps->count},
                              .format = in->format,
                              .segment_bits = (uint32_t)__builtin_ctzll(pass->filter_rows)};
    memcpy(args.real_steps, in->batch, sizeof args.real_steps);
    for (int axis = 0; axis < FFT_MAX_RANK; axis++)
        args.batch[axis] = fft_divider_of((uint32_t)call->length[axis]);
    return fft_start(call, fft_batch_size(call->length) * pass->filter_rows, &args);
}

// The data is scaled by its amax, the taps by their norm, and the way back undoes both.
static void bind_exponents(const fft_pass *pass, const fft_binding *call, columns_arguments *args) {
    const bool is_taps = real_view(pass)->buffer == FFT_TAPS;
    args->amax = is_taps ? NULL : (const uint32_t *)call->buffers[FFT_AMAX];
    args->segment_bits = (uint32_t)__builtin_ctzll(pass->filter_rows);
    for (int64_t axis = FFT_MAX_RANK - 1, step = pass->filter_rows; axis >= 0;
         step *= call->length[axis--])
        args->amax_steps[axis] = (uint32_t)step;
    if (!is_taps && pass->action == FFT_FORWARD)
        return;
    args->norms = (const uint32_t *)call->buffers[FFT_FILTER_AMAX] +
                  call->first[pass->channel_axis] * COLUMNS_SEGMENTS;
    args->norm_steps[pass->channel_axis] = COLUMNS_SEGMENTS;
}

static tc_status run(const fft_launch *launch, const fft_binding *call) {
    const fft_pass *pass = launch->passes;
    const fft_view *real = real_view(pass), *stage = stage_view(pass);
    if (pass->action == FFT_FIND_AMAX)
        return stage->buffer ? run_amax(pass, call) : run_norm(real, call);
    const columns_launch *own = launch->state;
    columns_arguments args = own->args;
    args.real = fft_chunk_start(call, real->buffer, real->batch) + real->address;
    args.stage = call->buffers[stage->buffer];
    args.matrix = call->buffers[FFT_TABLES] + own->matrix;
    args.frequency_step = stage->batch[pass->channel_axis];
    memcpy(args.real_steps, real->batch, sizeof args.real_steps);
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++) {
        const bool is_frames = axis == FFT_FRAMES;
        args.batch[axis] =
            fft_divider_of((uint32_t)(is_frames ? fft_parts(stage, axis) : call->length[axis]));
        args.stage_steps[axis] = stage->batch[axis] * (is_frames ? 1 : fft_parts(stage, axis));
    }
    args.warps = (uint32_t)warps_of(pass, &args, call->length);
    args.stage_bytes = (uint64_t)(args.stage_steps[0] * call->length[0]);
    args.block_bytes = (uint32_t)(args.stage_bytes * WARPS / args.warps / 16 * 16);
    args.lead_bytes = 2 * FFT_PREFETCH_LEAD;
    args.in_vectors = moves_vectors(pass, &args, (uintptr_t)args.real);
    args.overflow_flag = real->flags_overflow ? call->overflow_flag : NULL;
    args.gain = pass->action == FFT_BACKWARD
                    ? (float)frexp(call->scale * pass->scaling.constant, &args.exponent)
                    : (float)pass->scaling.constant;
    bind_exponents(pass, call, &args);
    return fft_start(call, (args.warps - 1) / WARPS + 1, &args);
}

const fft_family columns_family = {.cost = cost,
                                   .lower = lower,
                                   .state_bytes = sizeof(columns_launch),
                                   .run = run,
                                   .needs_tables = true};
