// Divides shared memory among a block's warps, and a call's frames among the resident warps.
#include "fft/kernels/cost.h"
#include "fft/kernels/frames/launch.h"
#include "runtime/sizes.h"

enum {
    ALIGNMENT = 128, // bytes: all banks
    SKEW_ROOM = 16,  // bytes before a span or a row, up to an aligned address
    FEWEST_WARPS = 2,
    LONGEST_SPAN = 4096 // samples of a task; a longer one would save little overlap
};

size_t frames_shared_bytes(const frames_layout *layout) {
    return layout->first_warp + (size_t)layout->warps * layout->warp_bytes;
}

int64_t frames_hops(const fft_map *signal, int64_t hop) {
    return (signal->extent - signal->origin - 1) / hop + 1;
}

static uint32_t aligned(size_t bytes) {
    return (uint32_t)tc_round_up(bytes, ALIGNMENT);
}

// For `frames` in a warp's input at a time. That has room for a vector of bytes at either end, and
// for as many more, by which swizzled floats stay behind the numbers that they are widened from.
static void lay_out(const frames_kernel *kernel, uint32_t frames, frames_arguments *args) {
    const bool is_inverse = kernel->is_inverse;
    const size_t n = (size_t)kernel->length;
    const size_t numbers = (frames - 1) * (size_t)(is_inverse ? args->row_words : args->hop) +
                           (is_inverse && !kernel->is_single ? n / 2 : n) + 2;
    const size_t rows = kernel->is_single ? (size_t)kernel->radix * FRAMES_EXCHANGE_PITCH
                        : is_inverse
                            ? (size_t)kernel->round * n * sizeof(float)
                            : (size_t)kernel->round * (n / 2 + 2) * sizeof(float) + SKEW_ROOM;
    const size_t carried = is_inverse && args->samples > args->hop ? args->samples - args->hop : 0;
    const size_t table =
        is_inverse ? args->hop * sizeof(float) : args->term_count * sizeof(frames_term);
    frames_layout *layout = &args->layout;
    layout->table = aligned(n * sizeof(float));
    layout->first_warp = layout->table + aligned(table);
    layout->rows = aligned((numbers + 3 * (size_t)SKEW_ROOM) * sizeof(float));
    layout->carry = layout->rows + aligned(rows);
    layout->warp_bytes = layout->carry + aligned(carried * sizeof(float));
}

// As many warps as there is room for. An STFT's tasks then take the room that is left.
static bool share_memory(const frames_kernel *kernel, size_t room, frames_arguments *args) {
    frames_layout *layout = &args->layout;
    lay_out(kernel, args->round, args);
    layout->warps = (uint32_t)kernel->base.code.threads / 32;
    while (layout->warps >= FEWEST_WARPS && frames_shared_bytes(layout) > room)
        layout->warps--;
    if (layout->warps < FEWEST_WARPS)
        return false;
    args->run = kernel->is_inverse ? INT32_MAX / 2 / args->round * args->round : args->round;
    while (!kernel->is_inverse &&
           (args->run + args->round) * fft_most(args->hop, kernel->length / 8) <= LONGEST_SPAN) {
        frames_arguments longer = *args;
        lay_out(kernel, longer.run += args->round, &longer);
        if (frames_shared_bytes(&longer.layout) > room)
            break;
        *args = longer;
    }
    return true;
}

static bool fit_stft(const frames_kernel *kernel, const fft_view *out, frames_arguments *args) {
    args->power = out->power;
    args->log_floor = out->bands.log_floor;
    args->round /= !kernel->is_single && !out->power ? 2 : 1;
    args->is_dense = !out->bands.count && args->log_floor == 0 &&
                     out->maps->count == out->maps->length &&
                     out->batch[FFT_FRAMES] == out->maps->length * out->maps->stride;
    return (args->log_floor == 0 || isnormal(args->log_floor)) &&
           (frames_count_slots(kernel, out, args) || frames_count_terms(out, args));
}

static bool fit_istft(const fft_pass *pass, frames_arguments *args) {
    const fft_view *in = &pass->views[FFT_INPUT];
    const int64_t bytes = pass->batch[FFT_FRAMES] > 1 ? in->batch[FFT_FRAMES] : 0;
    args->spectrum_format = in->format;
    args->row_words = (uint32_t)(bytes / 4);
    args->halo = (uint32_t)tc_round_up((args->samples - 1) / args->hop, args->round);
    args->divides = pass->divides;
    return bytes <= 2 * in->maps->stride * in->maps->length; // the gaps between rows are loaded too
}

bool frames_fit(const fft_pass *pass, const tc_device_limits *limits, frames_arguments *args) {
    // The bits that FP32 butterflies keep in hand: for the real step, or for means if some of their
    // results are dropped, which may be of any size.
    enum { HEADROOM = 3, HEADROOM_FOR_MEANS = 13 };
    const frames_kernel *kernel = frames_kernel_of(pass);
    const bool is_inverse = kernel->is_inverse;
    const fft_view *signal = &pass->views[is_inverse ? FFT_OUTPUT : FFT_INPUT];
    const fft_view *out = &pass->views[FFT_OUTPUT];
    *args = (frames_arguments){.round = (uint32_t)kernel->round,
                               .hop = (uint32_t)signal->hop,
                               .samples = (uint32_t)signal->maps->count,
                               .edge_gain = pass->edge_gain,
                               .headroom = fft_view_drops(out) ? HEADROOM_FOR_MEANS : HEADROOM};
    return (is_inverse ? fit_istft(pass, args) : fit_stft(kernel, out, args)) &&
           share_memory(kernel, limits->shared_per_block, args);
}

// The tasks at a signal's ends wait for its numbers one by one. With a step that is prime to its
// runs, every warp gets its share of them.
static int64_t step_for(int64_t runs, int64_t warps) {
    enum { WARPS_FOR_AN_IDLE_ONE = 64 };
    for (int64_t idle = 0; idle <= warps / WARPS_FOR_AN_IDLE_ONE; idle++)
        if (tc_common_divisor(warps - idle, runs) == 1)
            return warps - idle;
    return warps;
}

// Takes the run with which the busiest warp ends first. Starting a task takes about as long as a
// frame, besides the inverse's halo.
void frames_share(const frames_kernel *kernel, frames_arguments *args, int64_t signals,
                  int64_t frames, int64_t warps) {
    enum { MOST_WAVES = 8 };
    const int64_t longest = args->run;
    const size_t granule = kernel->is_single || kernel->is_inverse ? args->round : 1;
    int64_t best_time = INT64_MAX;
    for (int64_t waves = 0; waves <= MOST_WAVES; waves++) {
        const int64_t even = (frames - 1) / fft_most(waves * warps / signals, 1) + 1;
        const int64_t run = fft_least(longest, (int64_t)tc_round_up((size_t)even, granule));
        const int64_t runs = fft_most((frames - 1) / run + 1, 1);
        const bool has_many = !kernel->is_inverse && signals * runs > 2 * warps;
        const int64_t step = has_many ? step_for(runs, warps) : warps;
        const int64_t time =
            ((signals * runs - 1) / step + 1) * (run + 1 + (runs > 1 ? args->halo : 0));
        if (time >= best_time)
            continue;
        best_time = time;
        args->run = (uint32_t)run;
        args->runs = fft_divider_of((uint32_t)runs);
        args->task_step = (uint32_t)step;
        args->tasks = (uint32_t)(signals * runs);
    }
}
