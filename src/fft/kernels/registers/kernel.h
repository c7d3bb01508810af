// The register-resident kernels: their entries in the registry.
#ifndef FFT_KERNELS_REGISTERS_KERNEL_H
#define FFT_KERNELS_REGISTERS_KERNEL_H

#include "fft/kernels/family.h"
#include "fft/kernels/registers/device/shape.h"

typedef enum {
    REG_CONVOLVER,    // convolves dense rows of complex FP16
    REG_SPECTROMETER, // sums the power of frames of complex integers
    REG_BLUESTEIN     // belongs to the family in primes/
} reg_role;

typedef struct {
    fft_kernel base;
    reg_role role;
    int length;
    reg_shape shape;
} reg_kernel;

extern const fft_family reg_family;

tc_status reg_inner_table(reg_shape shape, fft_tables *tables, uint32_t *table);

// The word that a frequency has in a spectrum or in sums that lie in the order of the lanes.
uint32_t reg_lane_word(reg_shape shape, uint32_t frequency);

#endif
