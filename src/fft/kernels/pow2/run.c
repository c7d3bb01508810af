// Launches a generated kernel.
#include "fft/kernels/pow2/kernel.h"
#include "fft/kernels/relay/relay.h"

static pow2_arguments bind(const fft_launch *launch, int number, const fft_binding *call,
                           const int64_t *chunk) {
    const fft_pass *pass = &launch->passes[number];
    const fft_view *views = pass->views;
    pow2_arguments args =
        pow2_bind(pass, number, chunk, fft_chunk_start(call, views[0].buffer, views[0].batch),
                  fft_chunk_start(call, views[1].buffer, views[1].batch))
            .args;
    args.inverse = call->inverse;
    args.sign = call->inverse ? 1.0F : -1.0F;
    if (pass->action == FFT_TRANSFORM)
        pow2_set_scales(pass, number, call->scale, &args);
    return args;
}

// Clusters loop over tiles, so a launch needs no more of them than the device holds.
tc_status pow2_start(const fft_launch *launch, const fft_binding *call, int64_t tiles,
                     const void *arguments) {
    const int cluster = launch->kernel.code.cluster_blocks;
    return fft_start(
        call, cluster > 1 ? fft_least(tiles * cluster, call->function->resident_blocks) : tiles,
        arguments);
}

tc_status pow2_start_relay(const fft_launch *launch, const fft_binding *call, pow2_relay *relay,
                           const void *arguments) {
    const uint32_t tiles[] = {relay->passes[0].tile_count, relay->passes[1].tile_count};
    return fft_start_relay(launch, call, *(const fft_relay_size *)launch->state, tiles,
                           &relay->turns, arguments);
}

static tc_status run_relay(const fft_launch *launch, const fft_binding *call) {
    const fft_view *last = launch->passes[1].views;
    const int64_t one[] = {1, 1, 1, 1};
    pow2_relay relay = {.passes = {bind(launch, 0, call, one), bind(launch, 1, call, one)},
                        .distance = {launch->passes->views[FFT_INPUT].batch[0] / FFT_HALF_BYTES,
                                     last[FFT_INPUT].batch[0] / FFT_HALF_BYTES,
                                     last[FFT_OUTPUT].batch[0] / FFT_HALF_BYTES}};
    return pow2_start_relay(launch, call, &relay, &relay);
}

tc_status pow2_run(const fft_launch *launch, const fft_binding *call) {
    if (launch->pass_count == 2)
        return run_relay(launch, call);
    const pow2_arguments args = bind(launch, 0, call, call->length);
    int64_t tiles = args.tile_count;
    if (launch->passes->action == FFT_REAL_STEP)
        tiles = ((tiles << POW2_PAIR_BITS(&args.spectrum)) - 1) / POW2_POSTPROCESS_PAIRS + 1;
    return pow2_start(launch, call, tiles, &args);
}
