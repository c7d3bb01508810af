// The passes of a spectrometer that is too long for a block; plan/solvers/long_spectrometer.c
// writes them. Each has one dimension, after loops for the factors before it. A pass over columns
// has a last loop for those after it. The pass that gathers has the indices of the one over rows.
#include "fft/kernels/channels/launch.h"
#include "fft/kernels/cost.h"
#include "fft/kernels/smooth/tile/tile.h"

FFT_WRITTEN_KERNEL(fft_channels_gather, CHAN_GATHER_THREADS, CHAN_GATHER_BYTES, chan_arguments,
                   6 * CHAN_GATHER_THREADS);

// The largest weight, as chan_locate leaves it.
#define WEIGHT 0x1p15

static bool takes_columns(const fft_pass *pass) {
    return pass->views[FFT_OUTPUT].buffer == FFT_STAGE;
}

static const chan_kernel *kernel_for(const fft_pass *pass, const tc_device_limits *limits) {
    for (int i = 0; i < fft_kernel_count; i++) {
        const chan_kernel *kernel = (const chan_kernel *)fft_kernels[i];
        if (fft_kernels[i]->family == &chan_long_family &&
            (kernel->result != CHAN_POWER) == takes_columns(pass) &&
            kernel->length == pass->sizes[0] * (takes_columns(pass) ? 16 : 1))
            return kernel->base.code.shared_bytes <= limits->shared_per_block ? kernel : NULL;
    }
    return NULL;
}

static bool samples_of(const fft_pass *pass, chan_samples *samples) {
    *samples = (chan_samples){.kind = CHAN_HALVES, .polarisation_axis = -1, .taps = 1};
    return pass->views->buffer != FFT_IN ||
           (chan_samples_of(pass->views, pass->batch, samples) && samples->taps == 1);
}

static uint32_t factor_before(const fft_pass *pass, int which) {
    return 1 + which < pass->index_count - takes_columns(pass)
               ? (uint32_t)pass->indices[1 + which].length[FFT_INPUT]
               : 1;
}

static double cost(fft_pass *pass, const tc_device_limits *limits) {
    const double slowdown = 1.15;
    chan_samples samples;
    const chan_kernel *kernel = pass->family == &chan_long_family ? kernel_for(pass, limits) : NULL;
    if (!kernel || !samples_of(pass, &samples))
        return INFINITY;
    pass->kernel = &kernel->base;
    double bytes = 0;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        bytes += fft_pass_bytes(pass, io) /
                 (pass->real_lengths[0] && fft_holds_one_chunk(pass->views[io].buffer) ? 2 : 1);
    const double share =
        pass->action == FFT_SUM ? (double)pass->batch[FFT_FRAMES] / (double)pass->views->frames : 1;
    return share * fft_launch_cost(limits, slowdown * bytes, 8.0 * kernel->length, FFT_TABLE_DELAY);
}

// A pass over columns takes means. The first also leaves its samples and their weights, over the
// largest, times its constant. The sums of rows stay unscaled until they are gathered.
static tc_status lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables) {
    const fft_pass *pass = launch->passes;
    const chan_kernel *kernel = chan_kernel_of(pass);
    chan_launch *own = launch->state;
    chan_arguments *args = &own->args;
    chan_samples samples;
    (void)samples_of(pass, &samples);
    launch->kernel = pass->action == FFT_SUM ? fft_channels_gather : kernel->base;
    chan_begin_launch(launch, &samples, limits);
    const int64_t columns =
        takes_columns(pass) ? pass->indices[pass->index_count - 1].length[0] : 16;
    args->spread = fft_divider_of((uint32_t)columns / 16);
    args->first_factor = factor_before(pass, 0);
    args->factors[0] =
        fft_divider_of(pass->real_lengths[0] ? args->first_factor / 2 + 1 : args->first_factor);
    args->factors[1] = fft_divider_of(factor_before(pass, 1));
    if (pass->action == FFT_SUM) {
        args->row_length = kernel->length;
        args->gain = pass->scaling.constant * WEIGHT / chan_gain(kernel->length, 1);
        FFT_APPEND(launch->texts[0], "adds up %lld rows a signal, after its last chunk",
                   (long long)pass->views->rows);
        return TC_OK;
    }
    const bool is_first = samples.kind != CHAN_HALVES;
    const double lift = is_first ? chan_plan_range(&samples, 1, &args->headroom) : 1;
    args->gain = pass->scaling.constant * smooth_matrix_gain(16) /
                 (chan_gain(kernel->length, lift) * (double)pass->sizes[0] *
                  (is_first ? WEIGHT * samples.unit : 1));
    FFT_APPEND(launch->texts[0], "%s of %lld points", takes_columns(pass) ? "columns" : "rows",
               (long long)pass->sizes[0]);
    return chan_add_matrices(kernel->length, lift, tables, &own->matrices);
}

// The stage has each frame whole, so is a signal whose hop is a frame.
static void bind_stage(const fft_view *stage, const fft_binding *call, chan_arguments *args) {
    args->samples = stage->maps[0];
    args->hop = stage->maps->length;
    args->samples.extent = args->frames * args->hop;
    args->signal_bytes = args->samples.extent * FFT_POINT_BYTES;
    args->inside[1] = args->frames;
    args->in = call->buffers[stage->buffer];
}

// Its frames are the rows of sums, and its hop their distance in bytes.
static tc_status gather(const fft_view *sums, const fft_binding *call, int64_t signals,
                        chan_arguments *args) {
    const int64_t frames = call->shortened ? call->shortened->frames.count : sums->frames;
    if (call->first[FFT_FRAMES] + call->length[FFT_FRAMES] < frames)
        return TC_OK;
    args->in = call->buffers[sums->buffer];
    args->frames = sums->rows;
    args->hop = sums->batch[FFT_FRAMES];
    args->gain *= call->scale;
    args->shares = fft_divider_of(1);
    args->sharers =
        fft_divider_of(args->first_factor * args->factors[1].divisor / CHAN_GATHER_SIDE);
    args->spread = fft_divider_of(args->row_length / CHAN_GATHER_SIDE);
    return fft_start(call, signals * args->sharers.divisor * args->spread.divisor, args);
}

static tc_status run(const fft_launch *launch, const fft_binding *call) {
    enum { SETUP_FRAMES = 6 };
    const fft_pass *pass = launch->passes;
    const chan_launch *own = launch->state;
    chan_arguments args = own->args;
    int64_t blocks = chan_bind_batch(launch, call, &args);
    // The tables start with a 1.
    args.window_amax = (const float *)call->buffers[pass->amax ? pass->amax : FFT_TABLES];
    if (pass->action == FFT_SUM)
        return gather(pass->views, call, blocks, &args);
    if (args.kind == CHAN_HALVES)
        bind_stage(pass->views, call, &args);
    else
        chan_bind_samples(launch, call, &args);
    args.sharers = fft_divider_of(args.polarisations);
    args.continues = call->first[FFT_FRAMES] > 0;
    args.lead = (uint32_t)own->resident_blocks / args.polarisations;
    blocks *= (int64_t)args.polarisations * args.spread.divisor * args.factors[0].divisor *
              args.factors[1].divisor;
    const int64_t rows = pass->views[FFT_OUTPUT].rows;
    args.share =
        (uint32_t)(rows ? (args.frames - 1) / rows + 1
                        : chan_bank_share(blocks, args.frames, SETUP_FRAMES, own->resident_blocks));
    args.shares = fft_divider_of((uint32_t)(rows ? rows : (args.frames - 1) / args.share + 1));
    return fft_start(call, blocks * args.shares.divisor, &args);
}

const fft_family chan_long_family = {.cost = cost,
                                     .lower = lower,
                                     .state_bytes = sizeof(chan_launch),
                                     .run = run,
                                     .needs_tables = true};
