// What a pass does to keep its values in FP16's range, and the weights that go with that: see
// device/sweeps.h.
#ifndef FFT_KERNELS_MIXED_RANGE_H
#define FFT_KERNELS_MIXED_RANGE_H

#include "fft/kernels/mixed/nest.h"
#include "fft/kernels/smooth/tile/tile.h"

// Whether a transform of so many points needs the amax of that input.
bool mixed_needs_amax(const fft_view *in, int64_t points);
mixed_amax_source mixed_amax_source_of(const mixed_nest *nest);
bool mixed_sweeps(const mixed_nest *nest, fft_io io);
// Whether the side's values are multiplied by anything, on that axis.
bool mixed_has_weights(const mixed_nest *nest, fft_io io, int axis);
bool mixed_takes_weights(const mixed_nest *nest);
// The leanest that can do the pass, if it were specialised.
mixed_level mixed_level_of(const mixed_nest *nest);

// Fills in the options, but for what a call brings, and the sides' formats, sweeps and weights.
tc_status mixed_plan_options(const mixed_nest *nest, const smooth_layout *layout,
                             fft_tables *tables, mixed_arguments *args);

#endif
