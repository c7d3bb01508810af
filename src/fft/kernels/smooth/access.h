// Plans the load or the store of a pass.
#ifndef FFT_KERNELS_SMOOTH_ACCESS_H
#define FFT_KERNELS_SMOOTH_ACCESS_H

#include "fft/kernels/smooth/nest.h"
#include "fft/kernels/smooth/tile/places.h"

// What a call needs to finish an end's arguments.
typedef struct {
    mix_buffer buffer;
    uint64_t offsets;       // the OR of all that is ever added to its pointer
    uint64_t point_offsets; // the same for what its maps add
    uint64_t row_offsets;   // the same for where a direct row starts along its map
    int first_map;          // where the map of axis 0 lies among the end's, or -1
    bool turns_with_direction, conjugates_in_inverse;
    mix_cursor batch_steps[MIX_BATCH_AXES];
} mix_end_rules;

// Whether the end is FP16 points at no more than two nested strides. It may have a phase.
bool mix_end_is_plain(const mix_nest *nest, fft_end which);

// Sets the pass's end and its loops' steps there, with the fastest path that some pointer allows.
// The pass has its sides and threads.
tc_status mix_plan_end(const mix_nest *nest, fft_end which, bool plain, const mix_layout *layout,
                       mix_tables *tables, mix_pass *pass, mix_end_rules *rules);

#endif
