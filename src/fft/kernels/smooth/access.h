// Plans the load or the store of a pass.
#ifndef FFT_KERNELS_SMOOTH_ACCESS_H
#define FFT_KERNELS_SMOOTH_ACCESS_H

#include "fft/kernels/smooth/nest.h"
#include "fft/kernels/smooth/tile/places.h"

// What a call needs to finish an end's arguments.
typedef struct {
    fft_buffer buffer;
    uint64_t offsets;       // the OR of all that is ever added to its pointer
    uint64_t point_offsets; // the same for what its maps add
    uint64_t row_offsets;   // the same for where a direct row starts along its map
    int first_map;          // where the map of axis 0 lies among the end's, or -1
    bool follows_direction, conjugates_in_inverse;
    smooth_cursor batch_steps[FFT_BATCH_AXES];
} smooth_access_rules;

// Whether the end is FP16 points at no more than two nested strides. It may have a phase.
bool smooth_access_is_plain(const smooth_nest *nest, fft_io io);

// Sets the pass's end and its loops' steps there, with the fastest path that some pointer allows.
// The pass has its sides and threads.
tc_status smooth_plan_access(const smooth_nest *nest, fft_io io, bool plain,
                             const smooth_layout *layout, fft_tables *tables,
                             smooth_arguments *args, smooth_access_rules *rules);

#endif
