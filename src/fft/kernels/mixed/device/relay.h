// Two passes in one launch, which meet in L2. A block's turn gives it one tile of one of them.
#ifndef FFT_KERNELS_MIXED_DEVICE_RELAY_H
#define FFT_KERNELS_MIXED_DEVICE_RELAY_H

#include "fft/kernels/mixed/device/pass.h"
#include "fft/kernels/relay/turn.h"

TC_DEVICE void mixed_run_relay(const mixed_relay *relay, int largest_radix, mixed_level level) {
    const fft_turn turn = fft_begin_turn(&relay->turns, relay->mailbox);
    if (!turn.exists)
        return;
    const mixed_arguments *pass = &relay->passes[turn.second];
    const mixed_work work = {turn.tile,
                             turn.second ? turn.transforms[FFT_OUTPUT] : turn.transforms[FFT_INPUT],
                             {turn.transforms[FFT_INPUT] * relay->distances[turn.second],
                              turn.transforms[FFT_OUTPUT] * relay->distances[turn.second + 1]}};
    if (tc_thread() == 0 && !turn.second)
        mixed_prefetch(pass, &work, level);
    mixed_load(pass, &work, level);
    mixed_run_stages(pass, largest_radix, level);
    mixed_store(pass, &work, level);
    fft_end_turn(&relay->turns, relay->mailbox, &turn);
}

#endif
