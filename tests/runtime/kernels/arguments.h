// What the kernels that run on both back ends share with the host.
#ifndef TESTS_RUNTIME_KERNELS_ARGUMENTS_H
#define TESTS_RUNTIME_KERNELS_ARGUMENTS_H

#include <stdint.h>

// Each thread has WORDS words of the input and of the output.
enum { THREADS = 128, BLOCKS = 32, WORDS = 16, BLOCK_WORDS = THREADS * WORDS };
enum { ALL_WORDS = BLOCKS * BLOCK_WORDS, COUNTERS = 2, EXCHANGE_ROUNDS = 3 };

typedef enum {
    TRIAL_POSITION,
    TRIAL_PACK,
    TRIAL_UNPACK,
    TRIAL_SHARED,
    TRIAL_TABLE,
    TRIAL_NARROW,
    TRIAL_STREAMING,
    TRIAL_PAIRS,
    TRIAL_HALVES,
    TRIAL_SHUFFLE,
    TRIAL_BF16,
    TRIAL_HALF_SUMS,
    TRIAL_FORMATS,
    TRIAL_CHAIN,
    TRIAL_SINCOS,
    TRIAL_MMA,
    TRIAL_MMA_BF16,
    TRIAL_MMA_NARROW,
    TRIAL_MMA_BY_SYNC,
    TRIAL_MMA_BY_WMMA,
    TRIAL_EXCHANGE,
    TRIAL_GATHER,
    TRIAL_GATHER_PAIRS
} trial_kind;

typedef struct {
    const uint32_t *in;
    uint32_t *out;
    uint32_t *counters;
    trial_kind kind;
    uint32_t cluster_blocks;
} trial_arguments;

#endif
