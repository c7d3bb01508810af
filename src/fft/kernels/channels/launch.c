// From a pass to the arguments of its kernel.
#include "fft/kernels/channels/launch.h"

#include "fft/kernels/cost.h"
#include "runtime/sizes.h"

fft_kernel chan_kernel_for(const chan_kernel *kernel, const chan_samples *samples) {
    fft_kernel own = kernel->base;
    const size_t groups = (samples->taps + CHAN_GROUP - 1) / CHAN_GROUP;
    if (kernel->is_bank)
        own.code.shared_bytes =
            CHAN_BANK_BYTES((size_t)kernel->length, groups, CHAN_SAMPLE_BYTES(samples->kind));
    return own;
}

int chan_frames_at_once(const chan_kernel *kernel, chan_kind kind) {
    const uint32_t transforms =
        kernel->result == CHAN_CROSS
            ? 1
            : CHAN_STREAMS(kernel->length, kernel->polarisations) / chan_own_polarisations(kernel);
    return kernel->is_bank ? CHAN_GROUP : (int)transforms * (kind == CHAN_REAL ? 2 : 1);
}

// The least time in whole waves of blocks, each of which first spends about a frame on each tap.
int64_t chan_bank_share(int64_t signals, int64_t frames, uint32_t taps, int64_t resident_blocks) {
    enum { MOST_WAVES = 8 };
    int64_t best = 0;
    int64_t best_time = INT64_MAX;
    for (int64_t waves = 1; waves <= MOST_WAVES; waves++) {
        const int64_t shares = fft_most(waves * resident_blocks / signals, 1);
        const int64_t share = ((frames - 1) / shares / CHAN_GROUP + 1) * CHAN_GROUP;
        const int64_t blocks = signals * ((frames - 1) / share + 1);
        const int64_t time = ((blocks - 1) / resident_blocks + 1) * (share + taps);
        best = time < best_time ? share : best;
        best_time = fft_least(time, best_time);
    }
    return best;
}

// Samples are below a half and weights at most 2^15, so FP16 has room for four of their products.
// The outer stage then lifts the largest sum to 2^15, as common/amax.h asks.
double chan_plan_range(const chan_samples *samples, uint32_t terms, int32_t *headroom) {
    *headroom = 0;
    while (terms > 4U << *headroom)
        ++*headroom;
    int exponent = 0;
    const double fraction = frexp(ldexp(samples->bound * terms, -*headroom), &exponent);
    return ldexp(1, (fraction == 0.5) - exponent);
}

static tc_status add_window_amax(const fft_map *map, fft_tables *tables, uint32_t *table) {
    const bool is_planned = map->window && map->window != FFT_WINDOW_OF_CALL;
    float amax = is_planned ? 0 : 1;
    for (int32_t i = 0; i < map->count && is_planned; i++) {
        const float weight = fabsf(((const float *)(tables->bytes + map->window))[i]);
        amax = weight > amax ? weight : amax;
    }
    void *memory = NULL;
    TC_TRY(fft_tables_add(tables, sizeof amax, table, &memory));
    memcpy(memory, &amax, sizeof amax);
    return TC_OK;
}

void chan_begin_launch(fft_launch *launch, const chan_samples *samples,
                       const tc_device_limits *limits) {
    const fft_view *in = &launch->passes->views[FFT_INPUT];
    chan_launch *own = launch->state;
    own->polarisation_axis = samples->polarisation_axis;
    own->resident_blocks =
        (int64_t)limits->multiprocessors *
        fft_resident_blocks(limits, &launch->kernel.code, launch->kernel.resident_threads);
    own->args = (chan_arguments){.hop = in->hop,
                                 .kind = samples->kind,
                                 .decoder = samples->decoder,
                                 .zero = samples->zero,
                                 .window_length = (uint32_t)in->maps->count,
                                 .taps = samples->taps};
}

tc_status chan_lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables) {
    const fft_pass *pass = launch->passes;
    const fft_view *in = &pass->views[FFT_INPUT];
    const chan_kernel *kernel = chan_kernel_of(pass);
    const uint32_t n = kernel->length;
    chan_launch *own = launch->state;
    chan_samples samples = {0};
    (void)chan_samples_of(in, pass->batch, &samples);
    launch->kernel = chan_kernel_for(kernel, &samples);
    launch->frames_at_once = pass->share ? chan_frames_at_once(kernel, samples.kind) : 0;
    chan_begin_launch(launch, &samples, limits);
    const double lift =
        chan_plan_range(&samples, samples.taps * CHAN_SPLITS(n), &own->args.headroom);
    TC_TRY(add_window_amax(in->maps, tables, &own->window_amax));
    TC_TRY(chan_add_matrices(n, lift, tables, &own->matrices));
    own->args.gain = pass->scaling.constant / (chan_gain(n, lift) * samples.unit);
    FFT_APPEND(launch->texts[0], "%u points, radices %u 16 %u", n, CHAN_SPLITS(n) * CHAN_ROWS(n),
               16 * CHAN_PIECES(n));
    if (kernel->is_bank)
        FFT_APPEND(launch->texts[0], ", after %u taps", samples.taps);
    return TC_OK;
}

// The frames from `origin` on that start before `end`.
static int64_t frames_before(int64_t origin, int64_t end, int64_t hop) {
    return end > origin ? (end - origin - 1) / hop + 1 : 0;
}

// The inverse transform is the conjugate of the conjugate's forward one.
static void bind_direction(const fft_binding *call, chan_arguments *args) {
    const bool conjugates = call->inverse && args->kind != CHAN_REAL;
    args->decoder.scale ^= conjugates ? 0x80000000U : 0;
    args->decoder.bias ^= conjugates ? 0x80000000U : 0;
    args->conjugation = conjugates ? -1.0F : 1.0F;
}

// A call of only one of two polarisations may end before the last sample's other one.
void chan_bind_samples(const fft_launch *launch, const fft_binding *call, chan_arguments *args) {
    const fft_view in = fft_view_in_call(&launch->passes->views[FFT_INPUT], FFT_INPUT, call);
    fft_map *map = &args->samples;
    *map = in.maps[0];
    map->origin += call->first[FFT_FRAMES] * in.hop;
    map->count = map->length;
    map->window = 0;
    args->signal_bytes =
        (map->extent - 1) * map->stride + (int64_t)args->polarisations * fft_element_bytes(&in);
    args->inside[0] = frames_before(map->origin, 0, in.hop);
    args->inside[1] =
        frames_before(map->origin, args->signal_bytes / map->stride - map->length + 1, in.hop);
    args->in = fft_chunk_start(call, in.buffer, in.batch) + in.address;
    args->window = fft_window_at(call, in.maps->window);
    bind_direction(call, args);
}

int64_t chan_bind_batch(const fft_launch *launch, const fft_binding *call, chan_arguments *args) {
    const chan_launch *own = launch->state;
    const fft_view in = fft_view_in_call(&launch->passes->views[FFT_INPUT], FFT_INPUT, call);
    const fft_view out = fft_view_in_call(&launch->passes->views[FFT_OUTPUT], FFT_OUTPUT, call);
    args->polarisations = 1;
    int64_t signals = 1;
    for (int axis = 0; axis < FFT_FRAMES; axis++) {
        const bool alternates = axis == own->polarisation_axis;
        if (alternates) {
            args->polarisations = (uint32_t)call->length[axis];
            args->polarisation_step = out.batch[axis];
        }
        args->batch[axis] = fft_divider_of(alternates ? 1 : (uint32_t)call->length[axis]);
        args->steps[FFT_INPUT][axis] = in.batch[axis];
        args->steps[FFT_OUTPUT][axis] = out.batch[axis];
        signals *= args->batch[axis].divisor;
    }
    args->frames = call->length[FFT_FRAMES];
    args->matrices = (const uint32_t *)(call->buffers[FFT_TABLES] + own->matrices);
    args->out = fft_chunk_start(call, out.buffer, out.batch) + out.address;
    args->channels = out.maps[0];
    args->channels.weights = fft_window_at(call, out.maps->window);
    args->row_step = out.batch[FFT_FRAMES];
    args->overflow_flag = out.flags_overflow ? call->overflow_flag : NULL;
    return signals;
}

// One that alternates with the first is read as its second polarisation, in aligned vectors.
static void bind_second_input(const fft_binding *call, chan_arguments *args) {
    const int64_t bytes = CHAN_SAMPLE_BYTES(args->kind);
    args->second_offset =
        (int64_t)((uintptr_t)call->buffers[FFT_SECOND_IN] - (uintptr_t)call->buffers[FFT_IN]);
    if (args->samples.stride > bytes && args->second_offset == bytes) {
        args->second_offset = 0;
        args->polarisations = 2;
        args->signal_bytes += bytes;
    }
}

// The shortest stretch that makes one wave of blocks, and meets a signal in at most so many `rows`.
// Returns how many there are.
static int64_t bind_stretches(const fft_launch *launch, int64_t signals, int64_t rows,
                              chan_arguments *args) {
    const chan_launch *own = launch->state;
    const size_t round = (size_t)launch->frames_at_once;
    const size_t laid = tc_max(tc_round_up((size_t)args->frames, round), 1),
                 all = (size_t)signals * laid;
    const size_t blocks =
        tc_max((size_t)own->resident_blocks / chan_sharers(chan_kernel_of(launch->passes)), 1);
    const size_t even = tc_ceil_div(all, blocks);
    const size_t stretch =
        rows == 1 ? tc_round_up(even, laid)
                  : tc_round_up(tc_max(even, tc_ceil_div(laid - round, (size_t)rows - 1)), round);
    args->laid_frames = fft_divider_of((uint32_t)laid);
    args->stretch = fft_divider_of((uint32_t)stretch);
    args->all_frames = (uint32_t)all;
    args->rows = (uint32_t)rows;
    return (int64_t)tc_ceil_div(all, stretch);
}

// Returns the shares of all signals.
static int64_t bind_shares(const fft_launch *launch, const fft_binding *call, int64_t signals,
                           chan_arguments *args) {
    const fft_pass *pass = launch->passes;
    const chan_launch *own = launch->state;
    args->share = (uint32_t)(!pass->share      ? chan_bank_share(signals, args->frames, args->taps,
                                                                 own->resident_blocks)
                             : call->shortened ? call->share
                                               : pass->share);
    args->shares = fft_divider_of((uint32_t)((args->frames - 1) / args->share + 1));
    return signals * args->shares.divisor;
}

tc_status chan_run(const fft_launch *launch, const fft_binding *call) {
    const fft_pass *pass = launch->passes;
    const chan_launch *own = launch->state;
    chan_arguments args = own->args;
    const int64_t signals = chan_bind_batch(launch, call, &args);
    chan_bind_samples(launch, call, &args);
    if (chan_kernel_of(pass)->result == CHAN_CROSS)
        bind_second_input(call, &args);
    args.window_amax = pass->views[FFT_INPUT].maps->window == FFT_WINDOW_OF_CALL
                           ? (const float *)call->buffers[FFT_FILTER_AMAX]
                           : (const float *)(call->buffers[FFT_TABLES] + own->window_amax);
    args.gain *= call->scale;
    const int64_t rows = call->shortened ? call->rows : pass->views[FFT_OUTPUT].rows;
    const int64_t parts = chan_takes_stretches(chan_kernel_of(pass))
                              ? bind_stretches(launch, signals, rows, &args)
                              : bind_shares(launch, call, signals, &args);
    return fft_start(call, parts * chan_sharers(chan_kernel_of(pass)), &args);
}
