#include "fft/kernels/relay/relay.h"

#include <stdatomic.h>

// The slots have room for the lead, and for what the second pass is reading.
fft_relay_size fft_size_relay(int64_t wanted, int64_t transform, int64_t tile) {
    const int64_t most =
        fft_clamp((FFT_WORKSPACE_BUDGET - FFT_RELAY_COUNTER_BYTES) / transform, 2, FFT_MAX_SLOTS);
    const int64_t lead = fft_clamp(wanted, tile, (most - 1) * transform);
    const int64_t slots = fft_clamp((lead * 3 / 2 + transform - 1) / transform + 1, 2, most);
    return (fft_relay_size){(int)(lead / tile), (int)slots};
}

// An odd number that has nothing to do with the last launch's, and its inverse by Newton's method:
// x = stamp is right to 3 bits, and each x (2 - stamp x) doubles them.
static void stamp(fft_relay *relay) {
    static atomic_uint launches;
    uint32_t hash = atomic_fetch_add_explicit(&launches, 1, memory_order_relaxed) + 1;
    for (int round = 0; round < 2; round++) {
        hash *= 0x9E3779B1U;
        hash ^= hash >> 15;
    }
    relay->stamp = relay->stamp_inverse = hash | 1;
    for (int bits = 3; bits < 32; bits *= 2)
        relay->stamp_inverse *= 2 - relay->stamp * relay->stamp_inverse;
}

tc_status fft_start_relay(const fft_launch *launch, const fft_binding *call, fft_relay_size size,
                          const uint32_t tiles[2], fft_relay *relay, const void *arguments) {
    *relay = (fft_relay){.counters = (fft_relay_counters *)call->buffers[FFT_COUNTERS],
                         .transforms = (uint32_t)fft_batch_size(call->length),
                         .lead = (uint32_t)size.lead,
                         .ring = launch->passes[1].views[FFT_INPUT].buffer == FFT_WORK,
                         .slots = fft_divider_of((uint32_t)size.slots),
                         .first_tiles = fft_divider_of(tiles[0]),
                         .second_tiles = tiles[1],
                         .round = fft_divider_of(tiles[0] + tiles[1])};
    stamp(relay);
    TC_TRY(tc_device_zero(call->device, relay->counters, sizeof *relay->counters, call->stream));
    return fft_start(call, relay->lead + relay->transforms * relay->round.divisor, arguments);
}
