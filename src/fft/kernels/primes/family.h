// An axis with a large prime factor, in one pass on tensor cores: a short one by its DFT matrix,
// and a longer one by Bluestein's algorithm. Either side may be real or complex, FP16 or BF16, at
// any strides, and cut short at its far end.
#ifndef FFT_KERNELS_PRIMES_FAMILY_H
#define FFT_KERNELS_PRIMES_FAMILY_H

#include "fft/kernels/primes/device/arguments.h"
#include "fft/kernels/registers/kernel.h"

extern const fft_family prime_family;

enum { PRIME_LONGEST_DIRECT = 512 };

// The elements that a Bluestein kernel can load, and store.
#define PRIME_CAPACITY(shape) (4LL * REG_SIGNAL_QUADS(shape) * REG_SQUARE_POINTS * (shape).tail)

// ---- arguments.c

// Whether the kernels can follow the pass's views.
bool prime_can_access(const fft_pass *pass);
// Its load and store, as far as no call changes them.
prime_arguments prime_arguments_of(const fft_pass *pass);
// Sets the loops for a batch with these lengths, and which sides go across transforms.
void prime_set_loops(const fft_pass *pass, const int64_t batch[FFT_BATCH_AXES],
                     prime_arguments *args);

static inline int64_t prime_length_of(const fft_pass *pass) {
    return pass->views[FFT_INPUT].period / 2;
}

// ---- tables.c

// Both note their tables in `args`. The second's have gains, which it has the pass's constant undo.
tc_status prime_direct_tables(const fft_pass *pass, fft_tables *tables, prime_arguments *args);
tc_status prime_bluestein_tables(const reg_kernel *kernel, fft_pass *pass, fft_tables *tables,
                                 prime_arguments *args);

#endif
