// A plan's tables, as they grow on the host. They reach the device as one block.
#ifndef FFT_KERNELS_COMMON_TABLES_H
#define FFT_KERNELS_COMMON_TABLES_H

#include <stddef.h>
#include <stdint.h>

#include "runtime/status.h"

enum { FFT_MAX_RADIX = 32 };

// Start it with zeros. Unless it stays empty, it begins with the float 1.
typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
    uint32_t matrices[FFT_MAX_RADIX + 1]; // those that it has, by radix
} fft_tables;

// Appends room that is aligned for vectors, and gives its offset, which is not 0. `*memory` is
// valid until the next call.
tc_status fft_tables_add(fft_tables *tables, size_t bytes, uint32_t *table, void **memory);
void fft_tables_free(fft_tables *tables);

// Host memory, to be freed by the caller.
tc_status fft_zeros(size_t bytes, void **memory);

#endif
