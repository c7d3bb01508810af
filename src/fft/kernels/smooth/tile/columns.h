// The table that tells a stage's warps which columns to take, in an order that avoids bank
// conflicts.
#ifndef FFT_KERNELS_SMOOTH_TILE_COLUMNS_H
#define FFT_KERNELS_SMOOTH_TILE_COLUMNS_H

#include "fft/kernels/common/tables.h"
#include "fft/kernels/smooth/tile/layout.h"

typedef struct {
    int digit;
    bool returning;       // from frequencies to times, after a filter, the last digit first
    smooth_finish finish; // if it needs no twiddles
    smooth_scale_entry factor;
    uint32_t warps;
} smooth_stage_spec;

// The instructions that the busiest of so many warps takes to go through all forward stages.
uint32_t smooth_expected_time(const smooth_layout *layout, uint32_t warps);

// Fills in all of `stage` but its sign and its scale.
tc_status smooth_plan_stage(const smooth_layout *layout, const smooth_stage_spec *spec,
                            fft_tables *tables, smooth_stage *stage);

#endif
