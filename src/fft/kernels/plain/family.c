// Plain FP16 transforms, real or complex, of any shape whose primes are radices. They take the
// smooth family's stages, with a load and a store of their own.
//
// offer.c cuts a transform into tiles. For each pass, nest.c finds its steps through memory,
// choice.c its radices and kernel, and cost.c its price. lower.c writes the arguments: sides.c lists
// the points that a load or a store moves, and walks.c makes tables of those.
#include "fft/kernels/plain/launch.h"

static double cost(fft_pass *pass, const tc_device_limits *limits) {
    plain_choice choice;
    return plain_choose(pass, limits, &choice) ? plain_launch_cost(&choice, limits) : INFINITY;
}

const fft_family plain_family = {plain_offer,          cost,
                                 plain_lower,          sizeof(plain_launch),
                                 plain_run,            .needs_tables = true,
                                 .has_real_factor = true};
