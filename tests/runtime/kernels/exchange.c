// In each round, a thread sends its nth four words to its mirror thread, n blocks further on in the
// cluster, in every width. Or it only reads word or pair n of its own place in that block.
#include <stddef.h>

#include "device/primitives.h"
#include "tests/runtime/kernels/arguments.h"

enum { INBOX = 4 * BLOCK_WORDS };

TC_DEVICE void send(const uint32_t *words, uint32_t blocks) {
    uint32_t rank = tc_block() % blocks;
    uint32_t at = 4 * WORDS * (THREADS - 1 - tc_thread());
    tc_cluster_send(rank, at, words, 4, INBOX);
    tc_cluster_send((rank + 1) % blocks, at + 16, words + 4, 4, INBOX);
    for (uint32_t i = 8; i < 12; i += 2)
        tc_cluster_send((rank + 2) % blocks, at + 4 * i, words + i, 2, INBOX);
    for (uint32_t i = 12; i < 16; i++)
        tc_cluster_send((rank + 3) % blocks, at + 4 * i, words + i, 1, INBOX);
}

TC_DEVICE void receive(uint32_t *words) {
    for (uint32_t i = 0; i < WORDS; i += 4)
        tc_shared_load(words + i, 4 * (tc_thread() * WORDS + i), 4);
}

TC_DEVICE void gather(uint32_t *words, uint32_t blocks, uint32_t width) {
    tc_cluster_arrive_local();
    tc_cluster_wait();
    for (uint32_t i = 0; i < WORDS; i += width) {
        uint32_t rank = (tc_block() + i / width) % blocks;
        uint32_t at = 4 * (tc_thread() * WORDS + i);
        if (width == 2)
            tc_cluster_load_pair(words + i, rank, at);
        else
            words[i] = tc_cluster_load(rank, at);
    }
}

TC_DEVICE void body(const trial_arguments *arguments) {
    size_t place = (size_t)tc_block() * BLOCK_WORDS + (size_t)tc_thread() * WORDS;
    uint32_t words[WORDS];
    for (uint32_t i = 0; i < WORDS; i += 4)
        tc_cp_async(4 * (tc_thread() * WORDS + i), arguments->in + place + i, 4);
    if (tc_thread() == 0)
        tc_inbox_open(INBOX);
    tc_cp_async_wait();
    receive(words);
    if (arguments->kind >= TRIAL_GATHER)
        gather(words, arguments->cluster_blocks, arguments->kind == TRIAL_GATHER_PAIRS ? 2 : 1);
    for (uint32_t round = 0; round < EXCHANGE_ROUNDS && arguments->kind == TRIAL_EXCHANGE;
         round++) {
        tc_cluster_arrive_local();
        tc_cluster_wait();
        send(words, arguments->cluster_blocks);
        if (tc_thread() == 0)
            tc_inbox_expect(INBOX, 4 * BLOCK_WORDS);
        tc_inbox_wait(INBOX, round);
        receive(words);
    }
    for (uint32_t i = 0; i < WORDS; i += 4)
        tc_global_store(arguments->out + place + i, words + i, 4);
    tc_cluster_arrive_local();
    tc_cluster_wait();
}

TC_KERNEL(exchange, body, trial_arguments, THREADS, 1)
