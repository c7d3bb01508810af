// The index of (-z, -y, -k) in a tile ordered [batch][z][y][k]. Kernels and the generator share it.
#ifndef FFT_KERNELS_POW2_DEVICE_MIRROR_H
#define FFT_KERNELS_POW2_DEVICE_MIRROR_H

#define POW2_NEGATED(index, mask) (-((index) & (mask)) & (mask))
#define POW2_MIRROR_INDEX(index, k_mask, y_mask, z_mask)                           \
    (((index) & ~((k_mask) | (y_mask) | (z_mask))) | POW2_NEGATED(index, z_mask) | \
     POW2_NEGATED(index, y_mask) | (-(index) & (k_mask)))

#endif
