// What tests can change and observe in the emulator. All of it belongs to the calling host thread.
#ifndef TC_RUNTIME_EMULATOR_CONTROL_H
#define TC_RUNTIME_EMULATOR_CONTROL_H

#include <stdbool.h>
#include <stdint.h>

#include "runtime/device.h"

enum { TC_EMU_DEVICES = 2 };

typedef enum { TC_EMU_FORWARD, TC_EMU_REVERSE, TC_EMU_SHUFFLED } tc_emu_order;

// How long a resident block runs before the next one has its turn.
typedef enum {
    TC_EMU_RUN_AHEAD,   // until it ends or must wait for another block
    TC_EMU_TAKE_TURNS,  // up to its next barrier
    TC_EMU_RANDOM_TURNS // for a random number of barriers, which may be none
} tc_emu_interleaving;

typedef struct {
    tc_emu_order block_order; // in which clusters start, and the blocks of a cluster run
    tc_emu_order warp_order;  // TC_EMU_REVERSE reverses the lanes of each warp too
    tc_emu_interleaving interleaving;
    uint32_t seed; // for whatever is shuffled or random

    // A block without a cluster counts as one. 0 means two clusters, or three lone blocks.
    // tc_device_load reports it and tc_device_launch obeys it, so lowering it in between gives a
    // kernel less of the device than it was promised.
    int resident_clusters;

    tc_device_limits limits; // what tc_device_open reports; an H100's by default
    int current_device;      // with none from 0 to TC_EMU_DEVICES - 1, tc_device_open fails
    bool count_accesses;     // slow
    const void *watched;     // memory whose loads are also counted apart
    size_t watched_bytes;

    bool pins_host_memory; // all host memory counts as pinned, not as pageable
} tc_emu_controls;

typedef struct {
    uint64_t launches;
    uint64_t followed_launches; // which let the next one start early
    bool awaits_follower;       // the last one did
    uint64_t blocks;
    uint64_t matrix_products; // one for each warp's tc_mma
    uint64_t bytes_uploaded, bytes_downloaded;

    // The rest needs count_accesses.
    uint64_t global_bytes_loaded; // by cp.async
    uint64_t watched_bytes_loaded;
    uint64_t global_bytes_stored;
    uint64_t table_bytes_loaded;
    uint64_t shared_wavefronts; // of loads, stores, cp.async and cluster stores
    uint64_t excess_wavefronts; // those of them that are due to bank conflicts
    int conflict_line;          // the kernel's line with the first conflict, or 0
} tc_emu_counters;

// Change the fields in place.
tc_emu_controls *tc_emu_control(void);
tc_emu_counters *tc_emu_counts(void);

// Restores the default controls and zeroes the counters.
void tc_emu_reset(void);

#endif
