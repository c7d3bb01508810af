// Two passes in one launch, which meet in L2. A block's ticket gives it one tile of one of them.
#ifndef FFT_KERNELS_PLAIN_DEVICE_RELAY_H
#define FFT_KERNELS_PLAIN_DEVICE_RELAY_H

#include "fft/kernels/plain/device/pass.h"
#include "fft/kernels/relay/tickets.h"

// From the first transform to the ticket's. Through a shuffle the compiler knows that the lanes
// agree on it, and keeps what follows from it out of their registers.
TC_DEVICE int64_t plain_turn_shift(const plain_relay *relay, const fft_ticket *ticket,
                                   uint32_t second, fft_io io) {
    const uint32_t turn =
        second + io == 1 ? fft_relay_place(&relay->turns, ticket) : ticket->transform;
    return tc_value_of_lane(turn, 0) * relay->distances[second + io];
}

TC_DEVICE void plain_run_relay(const plain_relay *relay, int largest_radix) {
    fft_ticket ticket = fft_relay_draw(&relay->turns, relay->mailbox);
    if (!tc_value_of_lane(ticket.exists, 0))
        return;
    const uint32_t second = tc_value_of_lane(ticket.second, 0);
    const plain_arguments *pass = &relay->passes[second];
    const int64_t shift = plain_turn_shift(relay, &ticket, second, FFT_INPUT);
    if (second) {
        fft_relay_await_written(&relay->turns, &ticket);
        tc_block_sync();
    } else if (tc_thread() == 0) {
        plain_prefetch(pass, ticket.tile, shift, false);
    }
    plain_walk_side(pass, FFT_INPUT, tc_value_of_lane(ticket.tile, 0), shift, false);
    tc_cp_async_wait();
    plain_run_stages(pass, largest_radix);

    // The stages have no registers to spare for the ticket.
    ticket = fft_relay_read(&relay->turns, relay->mailbox);
    if (second)
        fft_relay_signal_fetched(&relay->turns, &ticket);
    else if (ticket.earlier)
        fft_relay_await_free(&relay->turns, &ticket);
    tc_block_sync();
    plain_walk_side(pass, FFT_OUTPUT, tc_value_of_lane(ticket.tile, 0),
                    plain_turn_shift(relay, &ticket, second, FFT_OUTPUT), false);
    if (second)
        return;
    tc_block_sync();
    ticket = fft_relay_read(&relay->turns, relay->mailbox);
    fft_relay_signal_written(&relay->turns, &ticket);
}

#endif
