// Spectrometers and polyphase filter banks for radio's integer samples: which tasks they take
// whole, and at what cost.
#include "fft/kernels/channels/launch.h"
#include "fft/kernels/cost.h"

// For int8 results, taps are summed in halves, with a rounding for each. Under a flat window a
// constant's would all go one way, but so many of them are exact, or with a fractional offset few.
enum { MOST_TAPS_IN_HALVES = 16, MOST_ROUNDED_TAPS = 8 };
// Frames and blocks are counted in 32 bits.
enum { MOST_FRAMES = 1 << 30 };

// Whether it has none of the options that solvers give a view, nor one that a filter does.
static bool is_bare(const fft_view *view) {
    return !view->period && !view->conjugates && !view->conjugates_in_inverse &&
           !view->preprocesses && !view->gate && !view->bands.count && view->bands.log_floor == 0 &&
           !view->x[0] && !view->maps->real_length && view->maps->edges != FFT_WRAP;
}

bool chan_suits_task(const fft_task *task, int64_t n) {
    return !task->single && !task->in_place && !task->real_step && !task->axes[0].chirped &&
           (task->kind == FFT_C2C || task->kind == FFT_R2C) &&
           task->views[FFT_INPUT].maps->length == n && is_bare(&task->views[FFT_INPUT]) &&
           is_bare(&task->views[FFT_OUTPUT]) && !task->views[FFT_OUTPUT].hop &&
           fft_batch_size(task->batch) < MOST_FRAMES;
}

// A window that the call brings may hold a NaN, which the kernels would not turn into an int8 of 0.
static bool stores(const fft_task *task, chan_result result) {
    const fft_view *out = &task->views[FFT_OUTPUT];
    if (result == CHAN_POWER || result == CHAN_CROSS)
        return task->sums_power && out->power == (result == CHAN_POWER);
    if (result == CHAN_INT8 && task->views[FFT_INPUT].maps->window == FFT_WINDOW_OF_CALL)
        return false;
    return out->buffer == FFT_OUT && out->format == (result == CHAN_INT8 ? FFT_INT8 : FFT_FP16) &&
           out->packing == FFT_COMPLEX && fft_view_is_dense(out) && !out->maps->window &&
           !out->power;
}

static bool suits(const fft_task *task, const chan_samples *samples, const chan_kernel *kernel) {
    if (kernel->length != task->axes[0].size || !stores(task, kernel->result) ||
        (kernel->polarisations > 1) != (samples->polarisation_axis >= 0))
        return false;
    if (samples->alternates && kernel->polarisations == 1 && kernel->result != CHAN_CROSS)
        return false;
    if (!kernel->is_bank)
        return samples->taps == 1;
    const uint32_t most_taps = samples->has_zero ? MOST_TAPS_IN_HALVES : MOST_ROUNDED_TAPS;
    return samples->taps > 1 && task->views[FFT_INPUT].hop == kernel->length &&
           (kernel->result != CHAN_INT8 || samples->taps <= most_taps);
}

static void offer_whole(fft_progress *at) {
    const fft_task *task = at->task;
    chan_samples samples;
    if (!chan_suits_task(task, task->axes[0].size) ||
        !chan_samples_of(&task->views[FFT_INPUT], task->batch, &samples))
        return;
    for (int i = 0; i < fft_kernel_count; i++) {
        const chan_kernel *kernel = (const chan_kernel *)fft_kernels[i];
        if (fft_kernels[i]->family != &chan_family || !fft_may_offer(at, &kernel->base) ||
            !suits(task, &samples, kernel))
            continue;
        const fft_kernel sized = chan_kernel_for(kernel, &samples);
        if (sized.code.shared_bytes > at->limits->shared_per_block)
            continue;
        fft_tile tile = {{kernel->length},
                         &chan_family,
                         &kernel->base,
                         .summing_frames = chan_frames_at_once(kernel, samples.kind),
                         .sums_stretches = chan_takes_stretches(kernel)};
        // The planner counts a block for each polarisation.
        tile.summing_blocks = fft_resident_blocks(at->limits, &sized.code, sized.resident_threads) *
                              (int)chan_own_polarisations(kernel);
        at->take(at, &tile, 1, 0);
    }
}

// For each sample of a frame, as counted in the code for compute capability 9.0.
static double instructions(const chan_kernel *kernel, const chan_samples *samples) {
    const double parts = samples->kind == CHAN_REAL ? 0.5 : 1;
    if (kernel->result == CHAN_CROSS)
        return parts * 27;
    if (!kernel->is_bank)
        return parts * (12.5 + (kernel->length > 2048) + 4 * (CHAN_SPLITS(kernel->length) - 1));
    const uint32_t groups = (samples->taps + CHAN_GROUP - 1) / CHAN_GROUP;
    const double filter = kernel->result == CHAN_INT8 ? 2.7 + 7.8 * groups : 4 + 16.3 * groups;
    return parts * filter + (kernel->result == CHAN_POWER ? 9 : 16);
}

// More of them, if frames do not start on vectors.
static double realignment(const fft_view *in, const chan_kernel *kernel) {
    const bool is_aligned = (in->hop | in->maps->origin) * in->maps->stride % 16 == 0;
    return is_aligned ? 0 : 4.0 * fft_element_bytes(in) * CHAN_SPLITS(kernel->length);
}

static double cost(fft_pass *pass, const tc_device_limits *limits) {
    enum { SETUP_INSTRUCTIONS = 600 }; // of a thread
    const double instruction =
        FFT_INSTRUCTION_COST / 0.7; // with so few warps, some slots stay empty
    const fft_view *in = &pass->views[FFT_INPUT];
    const chan_kernel *kernel = chan_kernel_of(pass);
    chan_samples samples;
    if (!kernel || kernel->base.family != &chan_family ||
        !chan_samples_of(in, pass->batch, &samples))
        return INFINITY;
    const fft_kernel sized = chan_kernel_for(kernel, &samples);
    const int64_t frames = pass->batch[FFT_FRAMES];
    const int64_t signals = (fft_batch_size(pass->batch) / frames - 1) / kernel->polarisations + 1;
    const int64_t resident = (int64_t)limits->multiprocessors *
                             fft_resident_blocks(limits, &sized.code, sized.resident_threads);
    const int64_t share =
        pass->share ? pass->share : chan_bank_share(signals, frames, samples.taps, resident);
    const int64_t blocks = chan_sharers(kernel) * (chan_takes_stretches(kernel)
                                                       ? (signals * frames - 1) / share + 1
                                                       : signals * ((frames - 1) / share + 1));

    const double each = instructions(kernel, &samples);
    const double all = (each + realignment(in, kernel)) * fft_pass_points(pass) +
                       (double)blocks * sized.code.threads * SETUP_INSTRUCTIONS;
    const double bytes = (kernel->result == CHAN_CROSS ? 2 : 1) * fft_pass_bytes(pass, FFT_INPUT) +
                         fft_pass_bytes(pass, FFT_OUTPUT);
    const int64_t block_points =
        fft_least(share, frames) * chan_own_polarisations(kernel) * CHAN_POINTS(kernel->length);
    return fft_launch_cost(limits, fft_dearer(instruction * all, bytes),
                           instruction * each * (double)block_points, FFT_TABLE_DELAY);
}

const fft_family chan_family = {.offer_whole = offer_whole,
                                .cost = cost,
                                .lower = chan_lower,
                                .state_bytes = sizeof(chan_launch),
                                .run = chan_run,
                                .needs_tables = true,
                                .ends_sums = true};
