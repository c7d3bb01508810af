// The part of a view that a pass reaches. An axis whose map would change nothing there loses it,
// and becomes plain strides.
#ifndef FFT_KERNELS_REGION_H
#define FFT_KERNELS_REGION_H

#include "fft/kernels/pass.h"

typedef struct {
    int64_t first[FFT_MAX_RANK], length[FFT_MAX_RANK]; // of each dimension's index, that may exist
    bool is_narrowed;                                  // that leaves some of them out
    // Where those first values lie. Only a mapped axis keeps its coordinate.
    int64_t address;
    int32_t x[FFT_MAX_RANK], u, v;
    bool mapped[FFT_MAX_RANK];
    bool straight[FFT_MAX_RANK]; // its map acts only through its window and its extent
} fft_region;

// With `keeps_maps`, every axis is mapped.
fft_region fft_region_of(const fft_pass *pass, fft_io io, bool keeps_maps);
// For a mapped axis, after a family has narrowed the region further.
void fft_drop_idle_map(const fft_pass *pass, fft_io io, int axis, fft_region *region);

#endif
