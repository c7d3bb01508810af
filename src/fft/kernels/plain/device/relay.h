// Two passes in one launch, which meet in L2. A block's turn gives it one tile of one of them.
#ifndef FFT_KERNELS_PLAIN_DEVICE_RELAY_H
#define FFT_KERNELS_PLAIN_DEVICE_RELAY_H

#include "fft/kernels/plain/device/pass.h"
#include "fft/kernels/relay/turn.h"

TC_DEVICE void plain_run_relay(const plain_relay *relay, int largest_radix) {
    const fft_turn turn = fft_begin_turn(&relay->turns, relay->mailbox);
    if (!turn.exists)
        return;
    const plain_arguments *pass = &relay->passes[turn.second];
    const int64_t shift = turn.transforms[FFT_INPUT] * relay->distances[turn.second];
    if (tc_thread() == 0 && !turn.second)
        plain_prefetch(pass, turn.tile, shift, false);
    plain_walk_side(pass, FFT_INPUT, turn.tile, shift, false);
    tc_cp_async_wait();
    plain_run_stages(pass, largest_radix);
    tc_block_sync();
    plain_walk_side(pass, FFT_OUTPUT, turn.tile,
                    turn.transforms[FFT_OUTPUT] * relay->distances[turn.second + 1], false);
    fft_end_turn(&relay->turns, relay->mailbox, &turn);
}

#endif
