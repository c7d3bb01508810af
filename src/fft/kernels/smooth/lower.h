// Lowers a pass to a mixed-radix kernel: its indices become a nest of steps through memory
// (nest.c), it gets a kernel and a tile (choice.c, fit.c), a load and a store (access.c), and
// stages (lower.c).
#ifndef FFT_KERNELS_SMOOTH_LOWER_H
#define FFT_KERNELS_SMOOTH_LOWER_H

#include "fft/kernels/smooth/fit.h"

// The cursors here have a coordinate for each axis, in the axes' order.
typedef struct {
    int axis; // of the transform, or FFT_MAX_RANK plus one of the batch
    int64_t first[FFT_IO], length[FFT_IO];
    smooth_cursor step[FFT_IO];
    int64_t distance[FFT_IO]; // bytes in memory; INT64_MAX for an index that goes nowhere
    int64_t filter_rows;
} smooth_span;

typedef struct {
    const fft_pass *pass;
    smooth_cursor base[FFT_IO];
    bool mapped[FFT_IO][FFT_MAX_RANK];
    bool straight[FFT_IO][FFT_MAX_RANK]; // its map acts only through its window and its extent
    bool load_has_gaps;                  // it may leave out points of the tile
    smooth_span dimensions[SMOOTH_MAX_DIMENSIONS];
    smooth_span batch[FFT_BATCH_AXES];
    int64_t transforms; // along all loops
    int loop_count;
    smooth_span loops[FFT_MAX_INDICES + FFT_BATCH_AXES]; // the tile's batch first
    bool batch_is_run[FFT_IO];                           // its points are the nearest in memory
} smooth_nest;

smooth_nest smooth_nest_of(const fft_pass *pass);

// A product past the end of its index is never used, so it may wrap.
static inline int64_t smooth_wrapping_product(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

smooth_cursor smooth_cursor_times(const smooth_cursor *step, int64_t steps);

static inline bool smooth_is_batch(const smooth_span *span) {
    return span->axis >= FFT_MAX_RANK;
}

// What a call needs to finish a load or a store.
typedef struct {
    uint64_t offsets;       // the OR of all that is ever added to its pointer
    uint64_t point_offsets; // the same for what its maps add
    uint64_t row_offsets;   // the same for where a direct row starts along its map
    int first_map;          // where the map of axis 0 lies among its maps, or -1
    smooth_cursor batch_steps[FFT_BATCH_AXES];
} smooth_access_rules;

// Whether the load or the store is FP16 points at no more than two nested strides. It may have a
// phase.
bool smooth_access_is_plain(const smooth_nest *nest, fft_io io);

// Sets the load or the store, and the loops' steps there, with the fastest path that some pointer
// allows. `args` has its transforms and threads.
tc_status smooth_plan_access(const smooth_nest *nest, fft_io io, bool plain,
                             const smooth_layout *layout, fft_tables *tables,
                             smooth_arguments *args, smooth_access_rules *rules);

// The kernel has at least that role. `swept` asks for transforms of whole vectors.
tc_status smooth_choose(const smooth_nest *nest, smooth_role role, bool swept,
                        const tc_device_limits *limits, smooth_choice *choice);

smooth_request smooth_request_of(const smooth_nest *nest);

typedef struct {
    int64_t spectrum_steps[FFT_BATCH_AXES]; // bytes
    int batch_loops[FFT_BATCH_AXES];        // the loop that runs along each, or -1
    smooth_access_rules access[FFT_IO];
    smooth_arguments args;
} smooth_launch;

// The leanest kind of kernel that can do the pass.
smooth_role smooth_role_for(const smooth_nest *nest);
smooth_amax_source smooth_amax_source_for(const fft_pass *pass, smooth_role role);

// The first and the last step of lowering, which register-resident kernels share.
void smooth_begin_launch(smooth_role role, fft_launch *launch);
tc_status smooth_end_launch(const smooth_nest *nest, fft_launch *launch);
// All of it. `layout` gets the tile's.
tc_status smooth_lower(const smooth_nest *nest, smooth_role role, const tc_device_limits *limits,
                       fft_tables *tables, fft_launch *launch, smooth_layout *layout);

// Gives a loop that length, in transforms for the first.
void smooth_set_loop_length(smooth_arguments *args, int loop, int64_t length);
int64_t smooth_block_count(const smooth_arguments *args);
// Sets the scales of the stages, the real step's gain, and the gain and exponent of the result.
void smooth_set_scales(const fft_scaling *scaling, double scale, smooth_arguments *args);
tc_status smooth_run(const fft_launch *launch, const fft_binding *call);

#endif
