// Chooses the radices, the kernel and the tiles of a launch, and prices it.
#ifndef FFT_KERNELS_MIXED_CHOICE_H
#define FFT_KERNELS_MIXED_CHOICE_H

#include "fft/kernels/mixed/nest.h"
#include "fft/kernels/smooth/fit.h"

typedef struct {
    int count; // 2 in a relay
    mixed_level level;
    double cost;
    mixed_nest nests[2];
    smooth_choice tiles[2]; // but for their threads
    double stages[2];       // instructions for each word of a tile
} mixed_choice;

// False if the family cannot do the pass, or the two of a relay.
bool mixed_choose(const fft_pass *pass, const tc_device_limits *limits, mixed_choice *best);
// As fft_family.cost.
double mixed_launch_cost(const mixed_choice *choice, const tc_device_limits *limits);

// The values that a load or a store is likely to move at once: 1, 2 or 4. `more` is a further
// distance in bytes that it has to cross.
int mixed_likely_width(const mixed_nest *nest, fft_io io, int64_t more);

// Of one transform in the tile.
static inline int64_t mixed_words(const smooth_tile_shape *shape) {
    int64_t words = 1;
    for (const smooth_radices *own = shape->radices; own < shape->radices + shape->dimension_count;
         own++)
        for (int i = 0; i < own->count; i++)
            words *= own->at[i];
    return words;
}

#endif
