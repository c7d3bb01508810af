// How a block takes its turn in a relay whose two passes share their code.
#ifndef FFT_KERNELS_RELAY_TURN_H
#define FFT_KERNELS_RELAY_TURN_H

#include "fft/kernels/relay/tickets.h"
#include "fft/problem/format.h"

typedef struct {
    bool exists;
    uint32_t second; // which pass
    uint32_t tile;
    uint32_t transforms[FFT_IO]; // how many lie before its own, on each side
} fft_turn;

TC_CALLED void fft_await_ticket(const fft_relay *relay, uint32_t mailbox) {
    const fft_ticket ticket = fft_relay_read(relay, mailbox);
    if (ticket.second)
        fft_relay_await_written(relay, &ticket);
    else if (ticket.earlier)
        fft_relay_await_free(relay, &ticket);
}

// Until a first pass may store, or a second load. A barrier must follow.
TC_DEVICE void fft_await_turn(const fft_relay *relay, uint32_t mailbox) {
    if (tc_thread() == 0)
        fft_await_ticket(relay, mailbox);
}

// Through a shuffle the compiler knows that the lanes agree on the tile, and keeps what follows
// from it out of their registers.
TC_DEVICE fft_turn fft_turn_of(const fft_relay *relay, fft_ticket ticket) {
    fft_turn turn;
    turn.exists = tc_value_of_lane(ticket.exists, 0);
    turn.second = tc_value_of_lane(ticket.second, 0);
    const uint32_t transform = tc_value_of_lane(ticket.transform, 0);
    const uint32_t between = tc_value_of_lane(fft_relay_place(relay, &ticket), 0);
    turn.tile = tc_value_of_lane(ticket.tile, 0);
    turn.transforms[FFT_INPUT] = turn.second ? between : transform;
    turn.transforms[FFT_OUTPUT] = turn.second ? transform : between;
    return turn;
}

// For the block's first warp alone.
TC_DEVICE fft_turn fft_draw_turn(const fft_relay *relay, uint32_t mailbox) {
    if (tc_thread() == 0) {
        const uint32_t drawn = fft_relay_draws(relay, 1);
        tc_shared_store(mailbox, &drawn, 1);
    }
    tc_warp_sync();
    return fft_turn_of(relay, fft_relay_read(relay, mailbox));
}

// The block draws a tile, and waits until it may start.
TC_DEVICE fft_turn fft_begin_turn(const fft_relay *relay, uint32_t mailbox) {
    const fft_ticket ticket = fft_relay_draw(relay, mailbox);
    if (ticket.exists && (ticket.second || ticket.earlier))
        fft_await_turn(relay, mailbox);
    tc_block_sync();
    return fft_turn_of(relay, ticket);
}

// That a first pass has stored, or a second loaded. A barrier must come before.
TC_DEVICE void fft_signal_turn(const fft_relay *relay, uint32_t mailbox) {
    if (tc_thread() != 0)
        return;
    const fft_ticket ticket = fft_relay_read(relay, mailbox);
    if (ticket.second)
        fft_relay_signal_fetched(relay, &ticket);
    else
        fft_relay_signal_written(relay, &ticket);
}

// Nothing waits for the slots of the last transforms.
TC_DEVICE void fft_end_turn(const fft_relay *relay, uint32_t mailbox, const fft_turn *turn) {
    if (turn->second && turn->transforms[FFT_OUTPUT] + relay->slots.divisor >= relay->transforms)
        return;
    tc_block_sync();
    fft_signal_turn(relay, mailbox);
}

#endif
