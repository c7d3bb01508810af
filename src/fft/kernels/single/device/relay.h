// The tile of a block's turn, in a kernel whose two passes meet in L2.
#ifndef FFT_KERNELS_SINGLE_DEVICE_RELAY_H
#define FFT_KERNELS_SINGLE_DEVICE_RELAY_H

#include "fft/kernels/relay/turn.h"
#include "fft/kernels/single/device/steps.h"

TC_DEVICE single_tile single_tile_of_turn(const single_pair *pair, const fft_turn *turn) {
    single_tile tile = single_tile_of(&pair->passes[turn->second], turn->tile);
    tile.turns[FFT_INPUT] = turn->transforms[FFT_INPUT];
    tile.turns[FFT_OUTPUT] = turn->transforms[FFT_OUTPUT];
    return tile;
}

#endif
