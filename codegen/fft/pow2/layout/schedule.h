// The schedule of a pass: its steps from shared memory to shared memory, which warps run them, and
// where points lie in between.
#ifndef CODEGEN_FFT_POW2_LAYOUT_SCHEDULE_H
#define CODEGEN_FFT_POW2_LAYOUT_SCHEDULE_H

#include "codegen/fft/pow2/layout/phase.h"
#include "codegen/fft/pow2/spec.h"

enum { MAX_STEPS = 5 };

// Where the tile lies in the shared memory of a cluster's blocks.
typedef struct {
    bit_list ranks;     // the bits that choose the block
    bit_list positions; // the bits of the word address, before the swizzle
    bit_map offsets;    // to the byte offset
} gen_placement;

typedef struct {
    gen_phase phase;
    bit_list vector;       // the bits that it leaves at positions 0 and 1
    bit_list warps, loops; // the bits outside its chunk: by warp, and one after another
} gen_step;

typedef struct {
    pass_spec spec;
    gen_tile tile;
    int step_count;
    gen_step steps[MAX_STEPS];
    gen_placement placements[MAX_STEPS + 1]; // step i reads the i-th and writes the next
    int exchange_step;                       // writes to other blocks; -1 without a cluster
    bit_list ranks[FFT_IO];                  // before and after it
    bool direct;                             // the last step can store straight to global memory
    int table_offset;                        // of the shared memory that follows the buffers
    double cost;
} gen_schedule;

// Finds the cheapest phases. False if there are none.
bool schedule_search(gen_schedule *schedule);
// Completes them with warps, loops, and placements free of bank conflicts. False if there are none.
bool schedule_place(gen_schedule *schedule);
// Both, or failure.
gen_schedule schedule_for(const char *name, const pass_spec *spec);

// The bits of a block's share of the tile, fastest in memory first.
bit_list local_bits(const gen_schedule *schedule, fft_io io);

static inline const gen_placement *placement_at(const gen_schedule *schedule, fft_io io) {
    return &schedule->placements[io == FFT_INPUT ? 0 : schedule->step_count];
}

// How a block's threads move its share of the tile to or from global memory, 2^width_bits
// neighbours at a time. `lanes` holds the whole thread number.
gen_layout transfer_layout(const gen_schedule *schedule, fft_io io, int width_bits);

#endif
