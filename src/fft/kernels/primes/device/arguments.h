// Launch arguments of the kernels that transform an axis with a large prime factor. A "table" is a
// byte offset into the plan's tables.
#ifndef FFT_KERNELS_PRIMES_DEVICE_ARGUMENTS_H
#define FFT_KERNELS_PRIMES_DEVICE_ARGUMENTS_H

#include "fft/kernels/common/divider.h"
#include "fft/problem/format.h"

enum { PRIME_MAX_LOOPS = 12 };

// The load or the store of a transform: `count` elements of 16-bit numbers, and zeros after them.
typedef struct {
    uint8_t *data;
    int32_t stride; // bytes
    uint32_t count;
    uint32_t is_real, is_bf16;
    uint32_t across;   // neighbours in memory belong to different transforms
    float conjugation; // 1, or -1 to conjugate
    uint32_t chirp;    // table
} prime_access;

// A digit of a transform's number.
typedef struct {
    int64_t steps[FFT_IO]; // bytes
    fft_divider length;
    uint32_t real_length, halved; // as in fft_map
} prime_loop;

typedef struct {
    prime_access access[FFT_IO];
    uint32_t transforms, loop_count;
    uint32_t slot_bits; // log2 of a block's transforms
    uint32_t lead;      // a block asks L2 for the input so many transforms on; or 0
    // Of a half spectrum, the elements whose Hermitian part alone counts lie so far apart; or 0.
    uint32_t edge_step;
    uint32_t mirror_length; // of the transform, unless its own axis is the halved one; else 0
    float gain;             // times 2^exponent, on the result
    int32_t exponent;

    const uint8_t *tables;
    uint32_t matrix, inner, spectrum; // tables
    float outer_scale;

    prime_loop loops[PRIME_MAX_LOOPS]; // fastest first
} prime_arguments;

// The direct DFT's block has a row of shared memory for each transform's input, and one for its
// result. A warp's product takes a step of the former at a time, and makes a strip of the latter.
enum {
    PRIME_DIRECT_THREADS = 256,
    PRIME_DIRECT_BLOCKS = 4,
    PRIME_LONG_DIRECT_BLOCKS = 2,
    PRIME_DIRECT_SLOT_BITS = 6,
    PRIME_DIRECT_SLOTS = 1 << PRIME_DIRECT_SLOT_BITS,
    PRIME_STEP_NUMBERS = 16,
    PRIME_STRIP_NUMBERS = 32,
    PRIME_RECORD_BYTES = 24 // of each slot, before the rows: two offsets and two factors
};

#define PRIME_NUMBERS(access) ((access)->count << !(access)->is_real)
#define PRIME_PARTS(access, numbers) ((PRIME_NUMBERS(access) - 1) / (numbers) + 1)
// An odd count of vectors, so that eight rows cover the banks.
#define PRIME_PITCH(access, numbers) (PRIME_PARTS(access, numbers) * 2 * (numbers) + 16)

#endif
