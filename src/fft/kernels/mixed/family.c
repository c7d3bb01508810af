// Transforms of 16-bit and integer data, real or complex, of any shape whose primes are radices.
// They take the smooth family's stages, with a load and a store of their own.
//
// offer.c cuts a transform into tiles. For each pass, nest.c and batch.c find its steps through
// memory, choice.c its radices, kernel and tile, and cost.c its price. lower.c writes the
// arguments: sides.c lists the points that a load or a store moves, walks.c and lanes.c make tables
// of those, and range.c plans the sweeps. carried.c is the same for plans that may own no tables.
#include "fft/kernels/mixed/launch.h"

static double cost(fft_pass *pass, const tc_device_limits *limits) {
    mixed_choice choice;
    return mixed_choose(pass, limits, &choice) ? choice.cost : INFINITY;
}

const fft_family mixed_family = {mixed_offer,
                                 cost,
                                 mixed_lower,
                                 sizeof(mixed_launch),
                                 mixed_run,
                                 .needs_tables = true,
                                 .has_real_factor = true};
