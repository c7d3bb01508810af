// The passes of a spectrometer that is too long for a block; plan/solvers/long_spectrometer.c
// writes them. Each has one dimension, after loops for the factors before it. A pass over columns
// has a last loop for those after it.
#include "fft/kernels/channels/launch.h"
#include "fft/kernels/cost.h"
#include "fft/kernels/smooth/tile/tile.h"

static bool sums_rows(const fft_pass *pass) {
    return pass->views[FFT_OUTPUT].power;
}

static const chan_kernel *kernel_for(const fft_pass *pass, const tc_device_limits *limits) {
    for (int i = 0; i < fft_kernel_count; i++) {
        const chan_kernel *kernel = (const chan_kernel *)fft_kernels[i];
        if (fft_kernels[i]->family == &chan_long_family &&
            (kernel->result == CHAN_POWER) == sums_rows(pass) &&
            kernel->length == pass->sizes[0] * (sums_rows(pass) ? 1 : 16))
            return kernel->base.code.shared_bytes <= limits->shared_per_block ? kernel : NULL;
    }
    return NULL;
}

static bool samples_of(const fft_pass *pass, chan_samples *samples) {
    *samples = (chan_samples){.kind = CHAN_HALVES, .polarisation_axis = -1, .taps = 1};
    return pass->views->buffer != FFT_IN ||
           (chan_samples_of(pass->views, pass->batch, samples) && samples->taps == 1);
}

static int64_t factor_before(const fft_pass *pass, int which) {
    return 1 + which < pass->index_count - !sums_rows(pass)
               ? pass->indices[1 + which].length[FFT_INPUT]
               : 1;
}

static int64_t columns_of(const fft_pass *pass) {
    return sums_rows(pass) ? 16 : pass->indices[pass->index_count - 1].length[FFT_INPUT];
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
                 (pass->real_lengths[0] && pass->views[io].buffer == FFT_STAGE ? 2 : 1);
    return fft_launch_cost(limits, slowdown * bytes, 8.0 * kernel->length, FFT_TABLE_DELAY);
}

// A pass over columns takes means. The first also leaves its samples and their weights, over the
// largest, times its constant. The last pass undoes the weights' scale.
static tc_status lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables) {
    const double weights = 0x1p15;
    const fft_pass *pass = launch->passes;
    const chan_kernel *kernel = chan_kernel_of(pass);
    chan_launch *own = launch->state;
    chan_samples samples;
    (void)samples_of(pass, &samples);
    launch->kernel = kernel->base;
    launch->frames_at_once = 1;
    chan_begin_launch(launch, &samples, limits);
    own->args.spread = fft_divider_of((uint32_t)columns_of(pass) / 16);
    own->args.first_factor = (uint32_t)factor_before(pass, 0);
    own->args.factors[0] = fft_divider_of(pass->real_lengths[0] ? own->args.first_factor / 2 + 1
                                                                : own->args.first_factor);
    own->args.factors[1] = fft_divider_of((uint32_t)factor_before(pass, 1));
    const bool is_first = samples.kind != CHAN_HALVES;
    const double lift = is_first ? chan_plan_range(&samples, 1, &own->args.headroom) : 1;
    double gain = 1;
    TC_TRY(chan_add_matrices(kernel->length, lift, tables, &own->matrices, &gain));
    if (!sums_rows(pass))
        gain *= (double)pass->sizes[0] / smooth_matrix_gain(16);
    own->args.gain = pass->scaling.constant / gain *
                     (sums_rows(pass) ? weights
                      : is_first      ? 1 / (weights * samples.unit)
                                      : 1);
    FFT_APPEND(launch->texts[0], "%s of %lld points", sums_rows(pass) ? "rows" : "columns",
               (long long)pass->sizes[0]);
    return TC_OK;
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

// The last pass leaves as many rows of sums as the plan has, unless the chunk has fewer frames.
static tc_status run(const fft_launch *launch, const fft_binding *call) {
    enum { SETUP_FRAMES = 6 };
    const fft_pass *pass = launch->passes;
    const chan_launch *own = launch->state;
    chan_arguments args = own->args;
    int64_t blocks = chan_bind_batch(launch, call, &args);
    if (args.kind == CHAN_HALVES)
        bind_stage(pass->views, call, &args);
    else
        chan_bind_samples(launch, call, &args);
    args.window_amax =
        (const float *)call->buffers[pass->amax ? pass->amax : FFT_TABLES]; // which start with 1
    args.gain *= sums_rows(pass) ? call->scale : 1;
    args.sharers = fft_divider_of(args.polarisations);
    blocks *= (int64_t)args.polarisations * args.spread.divisor * args.factors[0].divisor *
              args.factors[1].divisor;
    const int64_t rows =
        fft_least(call->shortened ? call->rows : pass->views[FFT_OUTPUT].rows, args.frames);
    args.share = (uint32_t)(sums_rows(pass) ? (args.frames - 1) / rows + 1
                                            : chan_bank_share(blocks, args.frames, SETUP_FRAMES,
                                                              own->resident_blocks));
    args.shares =
        fft_divider_of((uint32_t)(sums_rows(pass) ? rows : (args.frames - 1) / args.share + 1));
    return fft_start(call, blocks * args.shares.divisor, &args);
}

const fft_family chan_long_family = {.cost = cost,
                                     .lower = lower,
                                     .state_bytes = sizeof(chan_launch),
                                     .run = run,
                                     .needs_tables = true};
