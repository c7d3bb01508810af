// The table that tells a stage's warps which columns to take, in an order that avoids bank
// conflicts.
#ifndef FFT_KERNELS_SMOOTH_TILE_COLUMNS_H
#define FFT_KERNELS_SMOOTH_TILE_COLUMNS_H

#include "fft/kernels/common/tables.h"
#include "fft/kernels/smooth/tile/layout.h"

typedef struct {
    int digit;
    bool returning;    // from frequencies to times, after a filter, the last digit first
    mix_finish finish; // if it needs no twiddles
    mix_side_entry factor;
    uint32_t warps;
} mix_stage_spec;

// The instructions that the busiest of so many warps takes to go through all forward stages.
uint32_t mix_expected_time(const mix_layout *layout, uint32_t warps);

// Fills in all of `stage` but its sign and its scale.
tc_status mix_plan_stage(const mix_layout *layout, const mix_stage_spec *spec, mix_tables *tables,
                         mix_stage *stage);

#endif
