// Two passes in one launch, which meet in L2. A block's turn gives it one tile of one of them.
#ifndef FFT_KERNELS_MIXED_DEVICE_RELAY_H
#define FFT_KERNELS_MIXED_DEVICE_RELAY_H

#include "fft/kernels/mixed/device/pass.h"
#include "fft/kernels/relay/turn.h"

enum { MIXED_NO_PASS = 2 };

// The first warp draws the turn. The word after the mailbox tells the others its pass.
TC_DEVICE void mixed_post_turn(const mixed_relay *relay, mixed_level level) {
    const fft_turn turn = fft_draw_turn(&relay->turns, relay->mailbox);
    const mixed_work work = {turn.tile,
                             turn.second ? turn.transforms[FFT_OUTPUT] : turn.transforms[FFT_INPUT],
                             {turn.transforms[FFT_INPUT] * relay->distances[turn.second],
                              turn.transforms[FFT_OUTPUT] * relay->distances[turn.second + 1]}};
    tc_shared_store_if(tc_thread() == 0, relay->mailbox + 4,
                       turn.exists ? turn.second : (uint32_t)MIXED_NO_PASS);
    if (turn.exists)
        mixed_post(&relay->passes[turn.second], &work, level);
    if (turn.exists && turn.second)
        fft_await_turn(&relay->turns, relay->mailbox);
}

// A slot is free again as soon as the second pass has loaded it, so the ring can be short.
TC_DEVICE void mixed_run_relay(const mixed_relay *relay, int largest_radix, mixed_level level) {
    if (tc_warp() == 0)
        mixed_post_turn(relay, level);
    tc_block_sync();
    const uint32_t second = tc_value_of_lane(smooth_shared_word(relay->mailbox + 4), 0);
    if (second == MIXED_NO_PASS)
        return;
    const mixed_arguments *pass = &relay->passes[second];
    mixed_start_load(pass, level);
    if (!second)
        fft_await_turn(&relay->turns, relay->mailbox);
    mixed_wait(true, FFT_INPUT);
    if (second)
        fft_signal_turn(&relay->turns, relay->mailbox);
    mixed_end_load(pass, level);
    mixed_run_stages(pass, largest_radix, level);
    mixed_finish(pass, level);
    if (second)
        return;
    tc_block_sync();
    fft_signal_turn(&relay->turns, relay->mailbox);
}

#endif
