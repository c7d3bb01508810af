// The index of (-row, -k) in a tile ordered [batch][row][k]. Kernels and the generator share it.
#ifndef FFT_KERNELS_POW2_DEVICE_MIRROR_H
#define FFT_KERNELS_POW2_DEVICE_MIRROR_H

#define POW2_MIRROR_INDEX(index, k_mask, row_mask)                                   \
    (((index) & ~((k_mask) | (row_mask))) | (-((index) & (row_mask)) & (row_mask)) | \
     (-(index) & (k_mask)))

#endif
