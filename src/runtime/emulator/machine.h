// The state of a launch in progress, shared by the parts of the emulator.
//
// A thread runs until it needs others, and then hands over to the next lane of its warp. When no
// lane can run, the host takes over: it does what the warp stopped for (warp.c), releases block
// barriers (block.c), and chooses which block runs and which cluster starts (scheduler.c).
#ifndef TC_RUNTIME_EMULATOR_MACHINE_H
#define TC_RUNTIME_EMULATOR_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

#include "device/primitives.h"
#include "runtime/device.h"
#include "runtime/emulator/control.h"
#include "runtime/emulator/fiber.h"

enum { EMU_LANES = 32 };

// A NaN, whether read as halves or as a float.
#define EMU_POISON UINT32_MAX

typedef struct emu_warp emu_warp;
typedef struct emu_block emu_block;
typedef struct emu_cluster emu_cluster;
typedef struct emu_launch emu_launch;

// Why a thread is not running.
typedef enum {
    EMU_AT_MMA,
    EMU_AT_SHUFFLE,
    EMU_AT_WARP_SYNC,
    EMU_AT_BLOCK_SYNC,
    EMU_AT_CLUSTER_ARRIVE_LOCAL,
    EMU_AT_CLUSTER_WAIT,
    EMU_AT_COUNTER,
    EMU_AT_END
} emu_reason;

typedef struct {
    emu_reason reason;
    int line;
} emu_stop;

// Words on their way to shared memory.
typedef struct {
    uint32_t *to;
    const uint32_t *from; // the global source of a cp.async
    uint32_t words[4];
    int count;
    int line;
} emu_transfer;

typedef struct {
    emu_transfer *items;
    size_t count, capacity;
} emu_transfers;

typedef struct {
    tc_fiber fiber;
    emu_launch *launch;
    emu_block *block;
    emu_warp *warp;
    uint32_t index; // in its block
    emu_transfers async_copies;
    const uint32_t *awaited_counter;
    uint32_t awaited_value;
} emu_thread;

// The operands of a warp's tc_mma. A word holds two neighbours along k.
typedef struct {
    uint32_t a[16][8]; // [row][k / 2]
    uint32_t b[8][16]; // [k / 2][column]
    float product[16][16];
    bool bf16;
} emu_matrices;

struct emu_warp {
    emu_thread threads[EMU_LANES];
    emu_stop stops[EMU_LANES];
    uint32_t runnable; // a bit for each lane
    uint32_t awaiting; // the lanes in tc_counter_await
    uint32_t cluster_arrivals, cluster_waits;
    emu_matrices matrices;
    uint32_t offered[EMU_LANES], shuffled[EMU_LANES];
};

// What the cluster has sent to a block.
typedef struct {
    bool is_open;
    uint32_t offset;
    uint32_t expected, received; // bytes of this round; the former is 0 until it is known
    uint32_t rounds;             // that are complete
    emu_transfers transfers;     // that no thread has waited for
} emu_inbox;

struct emu_block {
    emu_cluster *cluster;
    emu_warp *warps;
    uint32_t *shared;
    emu_inbox inbox;
    uint32_t index; // in the grid
    bool running;
};

// A place for one resident cluster, which the launch's clusters take in turn.
struct emu_cluster {
    emu_block *blocks;
    uint32_t running_blocks;
    uint32_t arrived_warps;
    uint32_t barriers_completed;
};

// One shared-memory instruction, gathered from the lanes as they reach it.
typedef struct {
    int line, count;
    uint32_t lanes;
    const emu_block *blocks[EMU_LANES];
    uint32_t offsets[EMU_LANES];
} emu_access;

struct emu_launch {
    const tc_kernel *kernel;
    const void *arguments;
    uint32_t grid_blocks, cluster_blocks, block_warps;
    tc_emu_controls controls;
    tc_emu_counters *counters;
    uint64_t random_state;
    tc_status status;

    uint32_t resident_clusters;
    emu_cluster *clusters;
    emu_block *blocks;
    emu_warp *warps;
    void *stacks;
    tc_fiber host;

    emu_access *accesses; // of the running warp, since it last stopped
    size_t access_count, access_capacity;
};

// ---- thread.c

extern _Thread_local emu_thread *tc_emu_running;

void tc_emu_thread_main(void);
// From the host: runs the warp's runnable lanes until each has stopped.
void tc_emu_run_lanes(emu_launch *launch, emu_warp *warp);
// From a thread: returns when the host has made it runnable again.
void tc_emu_stop(emu_thread *thread, emu_reason reason, int line);

// ---- fault.c

// Fails the launch with a message about `thread`. Line 0 is none.
void tc_emu_report(const emu_thread *thread, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// From a thread, after a report: leaves it for good.
_Noreturn void tc_emu_abandon(emu_thread *thread);
#define EMU_FAULT(thread, ...) (tc_emu_report(thread, __VA_ARGS__), tc_emu_abandon(thread))

void tc_emu_report_divergence(const emu_thread *one, const emu_thread *other);
void tc_emu_report_deadlock(const emu_launch *launch);

// From a thread: doubles an array, or faults.
void *tc_emu_grow(emu_thread *thread, void *items, size_t *capacity, size_t item_bytes);

// ---- warp.c, block.c, scheduler.c and launch.c

// These two return whether anything happened. A warp runs until it needs other warps; a block
// runs each of its warps that far, and then releases its barrier if all are there.
bool tc_emu_run_warp(emu_launch *launch, emu_warp *warp);
bool tc_emu_step_block(emu_launch *launch, emu_block *block);
void tc_emu_start_block(emu_launch *launch, emu_block *block, uint32_t index);
void tc_emu_run_grid(emu_launch *launch);
tc_status tc_emu_launch(const tc_kernel *kernel, uint32_t blocks, const void *arguments);
uint32_t tc_emu_resident_clusters(const tc_kernel *kernel);

// ---- order.c

uint32_t tc_emu_random(emu_launch *launch);
// The item at `position` of `count`. Each key gives its own shuffle.
uint32_t tc_emu_ordered(tc_emu_order order, uint32_t position, uint32_t count, uint32_t key);

// ---- mma.c, memory.c and banks.c

void tc_emu_multiply(emu_matrices *matrices);
void tc_emu_land(emu_transfers *transfers);
void tc_emu_note_access(emu_thread *thread, const emu_block *block, uint32_t offset, int count,
                        int line);
void tc_emu_count_wavefronts(emu_launch *launch);

static inline bool tc_emu_same_stop(emu_stop one, emu_stop other) {
    return one.reason == other.reason && one.line == other.line;
}

#endif
