// The direct DFT with a matrix that stays in L1. Its time goes into waiting for loads, so a warp
// takes half of the block's transforms, which leaves registers for more blocks.
#include "fft/kernels/primes/device/direct.h"

TC_DEVICE void body(const prime_arguments *pass) {
    prime_run_direct(pass, PRIME_DIRECT_SLOTS / 2);
}

TC_KERNEL(fft_direct_dft, body, prime_arguments, PRIME_DIRECT_THREADS, PRIME_DIRECT_BLOCKS)
