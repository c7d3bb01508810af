// The family that multiplies on tensor cores.
#include "fft/kernels/cost.h"
#include "fft/kernels/short_rows/filter.h"

#define ROWS_KERNEL(name, blocks)                                                \
    FFT_WRITTEN_KERNEL(name, SHORT_THREADS, SHORT_SHARED_BYTES, short_arguments, \
                       (blocks)*SHORT_THREADS)

ROWS_KERNEL(fft_short_few, SHORT_FEW_BLOCKS);
ROWS_KERNEL(fft_short_some, SHORT_SOME_BLOCKS);
ROWS_KERNEL(fft_short_many, SHORT_MANY_BLOCKS);
ROWS_KERNEL(fft_short_most, SHORT_MOST_BLOCKS);
FFT_WRITTEN_KERNEL(fft_short_taps, SHORT_THREADS, 0, short_arguments, SHORT_THREADS);

static int64_t segments_of(const fft_pass *pass, fft_io io) {
    return (short_numbers(pass, io) - 1) / SHORT_NUMBERS + 1;
}

static int64_t groups_of(const fft_pass *pass, const int64_t batch[FFT_BATCH_AXES]) {
    return (fft_batch_size(batch) / fft_pass_channels(pass, batch) - 1) / SHORT_ROWS + 1;
}

static bool moves_vectors(const fft_view *view, const int64_t batch[FFT_BATCH_AXES],
                          uintptr_t address) {
    return view->format != FFT_FP32 && !view->flags_overflow &&
           short_access_bytes(view, batch, address) == 16;
}

static double cost(fft_pass *pass, const tc_device_limits *limits) {
    // Of a warp: to start, with a shared matrix or its own; for a block of that; and for a segment
    // that moves singly. The last is as dear for real rows, but the other kernels take twice their
    // estimates on those.
    const double start = pass->channel_axis < 0 ? 1150 : 4300;
    const double block = 290, singly = pass->views->packing == FFT_COMPLEX ? 1500 : 300;
    if (pass->family != &short_family)
        return INFINITY;
    if (pass->action == FFT_PREPARE)
        return fft_launch_cost(limits, 0, 0, 0);
    if (segments_of(pass, FFT_INPUT) > SHORT_MOST || !short_can_count(pass))
        return INFINITY;
    double each = start + block * (double)short_blocks(pass, SHORT_NUMBERS);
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
    const short_arguments matrix = *(short_arguments *)launch->state =
        short_matrix_of(pass, SHORT_NUMBERS);
    const bool prepares = pass->action == FFT_PREPARE;
    launch->kernel = prepares                                     ? fft_short_taps
                     : segments_of(pass, FFT_INPUT) <= SHORT_FEW  ? fft_short_few
                     : segments_of(pass, FFT_INPUT) <= SHORT_SOME ? fft_short_some
                     : segments_of(pass, FFT_INPUT) <= SHORT_MANY ? fft_short_many
                                                                  : fft_short_most;
    launch->spectrum_bytes = SHORT_TABLE_BYTES((size_t)matrix.diagonals);
    FFT_APPEND(launch->texts[0], "%s %lld taps",
               prepares ? "makes a Toeplitz matrix of" : "sums directly over",
               (long long)pass->scaling.taps);
    return TC_OK;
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
    short_bind(pass, call, &args);
    for (fft_io io = FFT_INPUT; io < FFT_IO && pass->action == FFT_CONVOLVE; io++)
        args.sides[io].in_vectors =
            moves_vectors(&pass->views[io], call->length, (uintptr_t)args.sides[io].data);
    args.groups = fft_divider_of((uint32_t)groups_of(pass, call->length));
    args.warps = (uint32_t)channels * args.groups.divisor;
    bind_leads(pass, call, &args);
    return fft_start(call, (args.warps - 1) / SHORT_WARPS + 1, &args);
}

const fft_family short_family = {
    .cost = cost, .lower = lower, .state_bytes = sizeof(short_arguments), .run = run};
