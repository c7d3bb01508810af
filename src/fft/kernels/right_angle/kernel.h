// The right-angle kernels: their entries in the registry.
#ifndef FFT_KERNELS_RIGHT_ANGLE_KERNEL_H
#define FFT_KERNELS_RIGHT_ANGLE_KERNEL_H

#include "fft/kernels/family.h"
#include "fft/kernels/right_angle/arguments.h"

typedef enum {
    RA_FILTER,       // convolves real rows
    RA_COMPLEX,      // and complex ones
    RA_TAPS,         // makes the spectra for the first
    RA_COMPLEX_TAPS, // and for the second
    RA_PRODUCTS,     // sums the products of two inputs' spectra
    RA_GRADIENT,     // takes those sums back to taps
    RA_ROLES
} ra_role;

typedef struct {
    fft_kernel base;
    ra_role role;
    ra_shape shape;
} ra_kernel;

extern const fft_family ra_family;

// As in ra_arguments.
typedef struct {
    uint32_t outer_forward, outer_inverse, second, third;
} ra_tables;

tc_status ra_make_tables(ra_shape shape, int squares, bool is_complex, bool is_halved,
                         fft_tables *tables, ra_tables *made);
// What three transforms by those tables multiply by.
double ra_cubed_gain(void);

#endif
