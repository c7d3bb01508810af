// What the parts of the mixed-radix family share; family.c says how they fit together.
#ifndef FFT_KERNELS_MIXED_LAUNCH_H
#define FFT_KERNELS_MIXED_LAUNCH_H

#include "fft/kernels/mixed/choice.h"
#include "fft/kernels/relay/relay.h"

// What a call needs to finish a pass's arguments.
typedef struct {
    int64_t address[FFT_IO];
    int64_t batch_steps[FFT_IO][FFT_BATCH_AXES];
    int batch_loops[FFT_BATCH_AXES]; // the loop that runs along each, or -1
    int real_stage;                  // or -1
    uint32_t real_radix;
} mixed_rules;

typedef struct {
    mixed_relay args; // of which a lone pass has only the first
    mixed_rules rules[2];
    fft_relay_size relay;
} mixed_launch;

// The bytes by which a relay's first pass should lead.
static inline int64_t mixed_relay_lead(const tc_device_limits *limits) {
    return (int64_t)limits->l2_bytes / 3;
}

bool mixed_takes_task(const fft_progress *at);
void mixed_offer(fft_progress *at);
tc_status mixed_lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables);
tc_status mixed_run(const fft_launch *launch, const fft_binding *call);
// Finishes a copy of a pass's arguments.
void mixed_bind(const fft_pass *pass, const mixed_rules *rules, const fft_binding *call,
                mixed_arguments *args);

// Gives a loop that length, in transforms for the first.
void mixed_set_loop_length(mixed_arguments *args, int loop, int64_t length);
int64_t mixed_tile_count(const mixed_arguments *args);

// ---- Walks

// A point of a transform.
typedef struct {
    int64_t offset; // bytes
    uint32_t slot;  // as in device/arguments.h
} mixed_point;

typedef struct {
    mixed_point *points; // in the order of memory, from the offset 0
    uint32_t count;
    int64_t lane_bytes;
    int64_t step;       // in memory, from one transform to the next
    uint32_t slot_step; // likewise
    bool along_batch;   // it has twiddles, so its course must be across the transforms
    bool mirrors;       // it is of a half spectrum
    int64_t starts;     // has each bit that the address of a tile's first point may have
    bool is_carried;    // its tables must be small
    bool has_marks;
    int step_count;
    int64_t steps[2 * MIXED_MAX_STAGES]; // through memory, that its lanes might take
} mixed_list;

// Appends the side's walks to the arguments.
tc_status mixed_plan_side(const mixed_nest *nest, const smooth_layout *layout, fft_io io,
                          fft_tables *tables, mixed_arguments *args);
// These make the tables of a walk that has its move and its transforms. They may change the list.
tc_status mixed_plan_walk(mixed_list *list, fft_io io, uint32_t threads, fft_tables *tables,
                          mixed_walk *walk);
tc_status mixed_plan_lanes(mixed_list *list, fft_io io, uint32_t threads, fft_tables *tables,
                           mixed_walk *walk);

#endif
