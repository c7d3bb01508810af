#include "fft/kernels/short_rows/family.h"

#include "fft/kernels/cost.h"
#include "fft/kernels/short_rows/arguments.h"

#define ROWS_KERNEL(name, blocks)                                                \
    FFT_WRITTEN_KERNEL(name, SHORT_THREADS, SHORT_SHARED_BYTES, short_arguments, \
                       (blocks)*SHORT_THREADS)

ROWS_KERNEL(fft_short_few, SHORT_FEW_BLOCKS);
ROWS_KERNEL(fft_short_some, SHORT_SOME_BLOCKS);
ROWS_KERNEL(fft_short_many, SHORT_MANY_BLOCKS);
FFT_WRITTEN_KERNEL(fft_short_taps, SHORT_THREADS, 0, short_arguments, SHORT_THREADS);

enum { VECTOR_BYTES = 16, MOST_OUTPUTS = 1024, MOST_TAPS = 1 << 29 };

static int64_t parts_of(const fft_view *view) {
    return view->packing == FFT_COMPLEX ? 2 : 1;
}

static int64_t segments_of(const fft_pass *pass, fft_io io) {
    return (pass->indices->length[io] * parts_of(pass->views) - 1) / SHORT_NUMBERS + 1;
}

static int64_t floor_quotient(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

// The taps that reach a result. Those of a circular filter all do.
static fft_support support_of(const fft_pass *pass) {
    const fft_placement *at = &pass->placement;
    const int64_t before = pass->indices->length[FFT_INPUT] - 1 + at->delays[0];
    const int64_t after = pass->indices->length[FFT_OUTPUT] - 1 - at->delays[0];
    if (at->delays[0] != at->delays[1])
        return (fft_support){0, pass->scaling.taps};
    const int64_t first = fft_most(at->is_reversed ? -after : -before, 0);
    return (fft_support){
        first, fft_least(pass->scaling.taps - 1, at->is_reversed ? before : after) + 1 - first};
}

// The diagonals that are left out have only zeros.
static short_arguments matrix_of(const fft_pass *pass) {
    const fft_placement *at = &pass->placement;
    const fft_support taps = support_of(pass);
    const int32_t direction = at->is_reversed ? -1 : 1;
    const int64_t delays[2] = {at->delays[0] + direction * taps.first,
                               at->delays[1] + direction * taps.first};
    const int64_t least = fft_least(delays[0], delays[1]) - (at->is_reversed ? taps.count - 1 : 0);
    const int64_t most = fft_most(delays[0], delays[1]) + (at->is_reversed ? 0 : taps.count - 1);
    const int64_t values = SHORT_NUMBERS / parts_of(pass->views);
    const int64_t first =
        fft_most(floor_quotient(-most, values), 1 - segments_of(pass, FFT_OUTPUT));
    const int64_t last =
        fft_least(-floor_quotient(least, values), segments_of(pass, FFT_INPUT) - 1);
    return (short_arguments){.first_diagonal = (int32_t)first,
                             .diagonals = (uint32_t)(last - first + 1),
                             .delays = {(int32_t)delays[0], (int32_t)delays[1]},
                             .direction = direction,
                             .taps = (uint32_t)taps.count,
                             .is_complex = parts_of(pass->views) == 2};
}

static int64_t groups_of(const fft_pass *pass, const int64_t batch[FFT_BATCH_AXES]) {
    return (fft_batch_size(batch) / fft_pass_channels(pass, batch) - 1) / SHORT_ROWS + 1;
}

// `address` is where the call has the array.
static bool moves_vectors(const fft_view *view, const int64_t batch[FFT_BATCH_AXES],
                          uintptr_t address) {
    int64_t offsets = (int64_t)address | (int64_t)view->maps->count * fft_element_bytes(view);
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
        offsets |= batch[axis] > 1 ? view->batch[axis] : 0;
    return view->format != FFT_FP32 && !view->flags_overflow && offsets % VECTOR_BYTES == 0;
}

static double cost(fft_pass *pass, const tc_device_limits *limits) {
    // Of a warp: to start, for a block of the matrix, and for a segment that moves singly. The last
    // is as dear for real rows, but the other kernels take twice their estimates on those.
    const double start = 1700, block = 290, singly = parts_of(pass->views) == 2 ? 1500 : 300;
    if (pass->family != &short_family)
        return INFINITY;
    if (pass->action == FFT_PREPARE)
        return fft_launch_cost(limits, 0, 0, 0);
    if (segments_of(pass, FFT_INPUT) > SHORT_MANY ||
        pass->indices->length[FFT_OUTPUT] > MOST_OUTPUTS || pass->scaling.taps > MOST_TAPS ||
        fft_batch_size(pass->batch) > INT32_MAX - SHORT_ROWS)
        return INFINITY;
    const short_arguments matrix = matrix_of(pass);
    double each = start;
    for (int64_t out = 0; out < segments_of(pass, FFT_OUTPUT); out++) {
        const int64_t first = out + matrix.first_diagonal;
        each += block *
                (double)fft_most(fft_least(first + matrix.diagonals, segments_of(pass, FFT_INPUT)) -
                                     fft_most(first, 0),
                                 0);
    }
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        if (!moves_vectors(&pass->views[io], pass->batch, 0))
            each += singly * (double)segments_of(pass, io);
    const double warps =
        (double)(fft_pass_channels(pass, pass->batch) * groups_of(pass, pass->batch));
    const double bytes = fft_pass_bytes(pass, FFT_INPUT) + fft_pass_bytes(pass, FFT_OUTPUT);
    return fft_launch_cost(limits, fft_dearer(each * warps, bytes), SHORT_WARPS * each, 0);
}

static tc_status lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables) {
    (void)limits, (void)tables;
    const fft_pass *pass = launch->passes;
    const short_arguments matrix = *(short_arguments *)launch->state = matrix_of(pass);
    const bool prepares = pass->action == FFT_PREPARE;
    launch->kernel = prepares                                     ? fft_short_taps
                     : segments_of(pass, FFT_INPUT) <= SHORT_FEW  ? fft_short_few
                     : segments_of(pass, FFT_INPUT) <= SHORT_SOME ? fft_short_some
                                                                  : fft_short_many;
    launch->spectrum_bytes = SHORT_TABLE_BYTES((size_t)matrix.diagonals);
    FFT_APPEND(launch->texts[0], "%s %lld taps",
               prepares ? "makes a Toeplitz matrix of" : "sums directly over",
               (long long)pass->scaling.taps);
    return TC_OK;
}

// The digits of a row's number are the batch's axes, fastest first, but for the channels'.
static void bind_side(const fft_pass *pass, fft_io io, const fft_binding *call,
                      short_arguments *args) {
    const fft_view *view = &pass->views[io];
    short_side *side = &args->sides[io];
    side->data = call->buffers[view->buffer] + view->address;
    for (int digit = 0; digit < 3; digit++)
        side->steps[digit] = view->batch[2 - digit];
    side->channel_step = pass->channel_axis < 0 ? 0 : view->batch[pass->channel_axis];
    side->numbers = (uint32_t)(view->maps->count * parts_of(view));
    side->format = view->format;
    side->in_vectors = moves_vectors(view, call->length, (uintptr_t)side->data);
    if (view->flags_overflow)
        args->overflow_flag = call->overflow_flag;
}

// Warps go from channel to channel, and within one along the fastest axis that has several rows.
static void bind_leads(const fft_pass *pass, const fft_binding *call, short_arguments *args) {
    const int64_t rows = FFT_PREFETCH_LEAD / (2 * (int64_t)args->sides->numbers);
    const int64_t channels = pass->channel_axis < 0 ? 0 : rows / args->rows;
    int axis = FFT_MAX_RANK - 1;
    while (axis && (axis == pass->channel_axis || call->length[axis] == 1))
        axis--;
    args->rows_lead =
        channels ? channels * args->sides->channel_step : rows * pass->views->batch[axis];
    args->tables_lead = channels * SHORT_TABLE_BYTES(args->diagonals);
}

static tc_status run(const fft_launch *launch, const fft_binding *call) {
    const fft_pass *pass = launch->passes;
    short_arguments args = *(const short_arguments *)launch->state;
    const int64_t channels = fft_pass_channels(pass, call->length);
    args.tables = call->buffers[FFT_SPECTRUM];
    bind_side(pass, FFT_INPUT, call, &args);
    if (pass->action == FFT_CONVOLVE)
        bind_side(pass, FFT_OUTPUT, call, &args);
    else
        args.sides->data += support_of(pass).first * fft_element_bytes(pass->views);
    for (int digit = 0; digit < 2; digit++)
        args.digits[digit] =
            fft_divider_of(2 - digit == pass->channel_axis ? 1 : (uint32_t)call->length[2 - digit]);
    args.rows = (uint32_t)(fft_batch_size(call->length) / channels);
    args.groups = fft_divider_of((uint32_t)groups_of(pass, call->length));
    args.warps = (uint32_t)channels * args.groups.divisor;
    bind_leads(pass, call, &args);
    args.gain = (float)frexp(call->scale * pass->scaling.constant, &args.exponent);
    return fft_start(call, (args.warps - 1) / SHORT_WARPS + 1, &args);
}

const fft_family short_family = {
    .cost = cost, .lower = lower, .state_bytes = sizeof(short_arguments), .run = run};
