// How many transforms a tile takes, and how many threads its block.
#ifndef FFT_KERNELS_SMOOTH_FIT_H
#define FFT_KERNELS_SMOOTH_FIT_H

#include "fft/kernels/smooth/kernel.h"
#include "fft/kernels/smooth/tile/tile.h"

enum {
    SMOOTH_MOST_SUMMED = 8, // frames in a tile that sums their power
    SMOOTH_RUN_BYTES = 128  // that a tile should have together in memory
};

typedef struct {
    int64_t points;              // of one transform in the tile
    int64_t transforms;          // in the whole launch
    int64_t length;              // of the loop along which the tile lies
    int64_t run;                 // so many of its transforms have SMOOTH_RUN_BYTES together; or 0
    int64_t sector;              // and so many a sector; or 0
    int64_t tile_points;         // that a tile should have
    int scale_bytes, more_bytes; // after the tile: for each transform, and in all
    bool is_fused; // or a filter's, which take few transforms and load no vectors across them
    bool sums_power;
    bool keeps_padding; // as long as the tile fits at all
} smooth_request;

typedef struct {
    const smooth_kernel *kernel;
    smooth_layout layout;
    int threads;
    size_t shared_bytes;
} smooth_choice;

// The points that one block can hold.
int64_t smooth_capacity(const tc_device_limits *limits);
uint32_t smooth_wanted_transforms(const smooth_request *request, const tc_device_limits *limits);
// Sets the layout and the shared bytes, if they are no more than `room`.
bool smooth_try_layout(const smooth_request *request, const smooth_tile_shape *shape, bool padded,
                       size_t room, smooth_choice *choice);
// The same with as many transforms as suit it. False if not even one fits.
bool smooth_fit_tile(const smooth_request *request, smooth_tile_shape shape,
                     const tc_device_limits *limits, smooth_choice *choice);
// For `count` passes that share a kernel, and of which the first has so many transforms.
int smooth_threads_for(const smooth_choice *choices, int count, int64_t transforms,
                       const tc_device_limits *limits);

#endif
