#include "runtime/emulator/control.h"

#define KIB ((size_t)1024)
#define H100_LIMITS                                                                  \
    {                                                                                \
        .multiprocessors = 132, .cluster_blocks = 16, .shared_per_block = 227 * KIB, \
        .shared_per_multiprocessor = 228 * KIB, .l2_bytes = 50 * KIB * KIB           \
    }

static _Thread_local tc_emu_controls controls = {.limits = H100_LIMITS};
static _Thread_local tc_emu_counters counters;

tc_emu_controls *tc_emu_control(void) {
    return &controls;
}

tc_emu_counters *tc_emu_counts(void) {
    return &counters;
}

void tc_emu_reset(void) {
    controls = (tc_emu_controls){.limits = H100_LIMITS};
    counters = (tc_emu_counters){0};
}
