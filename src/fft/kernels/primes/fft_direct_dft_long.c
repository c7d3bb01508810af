// The direct DFT with a matrix that comes from L2. A warp takes all of the block's transforms, so
// that the block reads it once.
#include "fft/kernels/primes/device/direct.h"

TC_DEVICE void body(const prime_arguments *pass) {
    prime_run_direct(pass, PRIME_DIRECT_SLOTS);
}

TC_KERNEL(fft_direct_dft_long, body, prime_arguments, PRIME_DIRECT_THREADS,
          PRIME_LONG_DIRECT_BLOCKS)
