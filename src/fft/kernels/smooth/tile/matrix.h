// The DFT matrices of the stages, in the order in which lanes hold them.
#ifndef FFT_KERNELS_SMOOTH_TILE_MATRIX_H
#define FFT_KERNELS_SMOOTH_TILE_MATRIX_H

#include <stdbool.h>

#include "fft/kernels/common/roots.h"
#include "fft/kernels/common/tables.h"

// A matrix is multiplied by this before it is rounded, so a stage must divide by it.
double smooth_matrix_gain(uint32_t radix);

// The word that multiplies a point's two parts, to give the real or the imaginary part of its
// product with a root.
uint32_t smooth_matrix_word(fft_host_root root, double gain, bool imaginary);

// The table holds the forward matrix, and smooth_matrix_bytes later the inverse one.
tc_status smooth_matrix_table(fft_tables *tables, uint32_t radix, uint32_t *table);
uint32_t smooth_matrix_bytes(uint32_t radix);

#endif
