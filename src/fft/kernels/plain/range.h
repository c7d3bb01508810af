// What a pass does to keep its values in FP16's range, and the weights that go with that: see
// device/sweeps.h.
#ifndef FFT_KERNELS_PLAIN_RANGE_H
#define FFT_KERNELS_PLAIN_RANGE_H

#include "fft/kernels/plain/nest.h"
#include "fft/kernels/smooth/tile/tile.h"

// Whether a transform of so many points needs the amax of that input.
bool plain_needs_amax(const fft_view *in, int64_t points);
plain_amax_source plain_amax_source_of(const plain_nest *nest);
bool plain_sweeps(const plain_nest *nest, fft_io io);
// Whether the side's values are multiplied by anything, on that axis.
bool plain_has_weights(const plain_nest *nest, fft_io io, int axis);
bool plain_takes_weights(const plain_nest *nest);
// The leanest that can do the pass, if it were specialised.
plain_level plain_level_of(const plain_nest *nest);

// Fills in the options, but for what a call brings, and the sides' formats, sweeps and weights.
tc_status plain_plan_options(const plain_nest *nest, const smooth_layout *layout,
                             fft_tables *tables, plain_arguments *args);

#endif
