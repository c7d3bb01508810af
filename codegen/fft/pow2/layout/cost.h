// What the search minimises: roughly instructions a point, with prices on shared-memory traffic
// and on lost accuracy in the same unit.
#ifndef CODEGEN_FFT_POW2_LAYOUT_COST_H
#define CODEGEN_FFT_POW2_LAYOUT_COST_H

#include "codegen/fft/pow2/layout/phase.h"

double arithmetic_cost(const gen_tile *tile, const gen_phase *phase);
double read_cost(const gen_layout *layout, const bit_list *vector);
double write_cost(const gen_layout *layout, const bit_list *vector);
// Writing to the blocks that the bits `ranks` choose.
double remote_write_cost(const gen_layout *layout, const bit_list *vector, bit_set ranks);
// Moving the tile from shared to global memory, which a store from registers saves.
double staging_cost(void);
// Global memory accessed in runs of 2^run_bits points.
double run_cost(int run_bits);

#endif
