// How the blocks of a relay, two passes in one launch, hand transforms from the first pass to the
// second. A block draws a ticket when it starts, and waits only for work with earlier tickets. That
// work is running or done, so the launch ends however few blocks the device runs at once.
//
// It also ends if others clear or write the counters meanwhile, though its result is then
// undefined. Each draw adds the launch's own odd number, `stamp`, so draws = tickets / stamp (mod
// 2^32). A stranger's draws or data make that absurd, and clearing takes it below a waiting block's
// ticket.
#ifndef FFT_KERNELS_POW2_DEVICE_RELAY_H
#define FFT_KERNELS_POW2_DEVICE_RELAY_H

#include "fft/kernels/pow2/device/tiles.h"

typedef struct {
    bool second; // which pass
    bool exists; // the last rounds have work for the second pass only
    uint32_t tile;
    uint32_t transform;
    uint32_t slot;
    uint32_t earlier; // how many transforms have had the slot before
    uint32_t mailbox; // holds the ticket
} pow2_ticket;

TC_DEVICE uint32_t pow2_relay_draws(const pow2_relay *relay, uint32_t more) {
    return tc_counter_draw(&relay->counters->tickets, more * relay->stamp) * relay->stamp_inverse;
}

// `mailbox` is a word of shared memory that nothing else uses.
TC_DEVICE pow2_ticket pow2_relay_draw(const pow2_relay *relay, uint32_t mailbox) {
    uint32_t drawn = 0;
    if (tc_thread() == 0) {
        drawn = pow2_relay_draws(relay, 1);
        tc_shared_store(mailbox, &drawn, 1);
    }
    tc_block_sync();
    tc_shared_load(&drawn, mailbox, 1);

    // With F and S tiles a transform in the two passes, the first `lead` tickets take the first
    // pass's tiles in order. Ticket lead + round * (F + S) + place then takes
    //     if place < F:  tile lead + round * F + place of the first pass, over all transforms
    //     otherwise:     tile place - F of the second pass of transform `round`
    bool leads = drawn < relay->lead;
    uint32_t round = leads ? 0 : fft_divide(drawn - relay->lead, &relay->round);
    uint32_t place = drawn - relay->lead - round * relay->round.divisor;
    uint32_t first_tiles = relay->first_tiles.divisor;
    pow2_ticket ticket;
    ticket.second = !leads && place >= first_tiles;
    if (ticket.second) {
        ticket.transform = round;
        ticket.tile = place - first_tiles;
    } else {
        uint32_t number = drawn - round * relay->passes[1].tile_count;
        ticket.transform = fft_divide(number, &relay->first_tiles);
        ticket.tile = number - ticket.transform * first_tiles;
    }
    ticket.exists = drawn < tc_block_count() && ticket.transform < relay->transforms;
    ticket.mailbox = mailbox;
    ticket.earlier = fft_divide(ticket.transform, &relay->slots);
    ticket.slot = ticket.transform - ticket.earlier * relay->slots.divisor;
    return ticket;
}

TC_DEVICE pow2_tile pow2_relay_locate(const pow2_relay *relay, const pow2_ticket *ticket, int pass,
                                      int batch_bits) {
    pow2_tile tile = pow2_locate(&relay->passes[pass], ticket->tile, batch_bits);
    int64_t between = (relay->ring ? ticket->slot : ticket->transform) * relay->distance[1];
    tile.in += pass ? between : ticket->transform * relay->distance[0];
    tile.out += pass ? ticket->transform * relay->distance[2] : between;
    return tile;
}

// Damage that spares the tickets looks like a slow block. After ten seconds or more of polling, an
// error is better than a hang, or than going on without the data.
TC_DEVICE void pow2_relay_await(const pow2_relay *relay, const pow2_ticket *ticket,
                                const uint32_t *counter, uint32_t value) {
    const uint32_t most_timeouts = 1U << 20;
    TC_ROLLED
    for (uint32_t timeouts = 0; !tc_counter_await(counter, value); timeouts++) {
        const uint32_t draws = pow2_relay_draws(relay, 0);
        uint32_t drawn;
        tc_shared_load(&drawn, ticket->mailbox, 1);
        if (draws <= drawn || draws > tc_block_count())
            return;
        if (timeouts == most_timeouts)
            tc_trap();
    }
}

// A block barrier must follow each await, and precede each signal.

TC_DEVICE void pow2_relay_await_free(const pow2_relay *relay, const pow2_ticket *ticket) {
    if (tc_thread() == 0)
        pow2_relay_await(relay, ticket, &relay->counters->fetched[ticket->slot],
                         ticket->earlier * relay->passes[1].tile_count);
}

TC_DEVICE void pow2_relay_signal_written(const pow2_relay *relay, const pow2_ticket *ticket) {
    if (tc_thread() == 0)
        tc_counter_signal(&relay->counters->written[ticket->slot]);
}

TC_DEVICE void pow2_relay_await_written(const pow2_relay *relay, const pow2_ticket *ticket) {
    if (tc_thread() == 0)
        pow2_relay_await(relay, ticket, &relay->counters->written[ticket->slot],
                         (ticket->earlier + 1) * relay->passes[0].tile_count);
}

TC_DEVICE void pow2_relay_signal_fetched(const pow2_relay *relay, const pow2_ticket *ticket) {
    if (tc_thread() == 0)
        tc_counter_signal(&relay->counters->fetched[ticket->slot]);
}

#endif
