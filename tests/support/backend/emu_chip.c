#include "runtime/emulator/control.h"
#include "tests/support/chip.h"
#include "tests/support/suites.h"

enum { SMALL_SHARED_BYTES = 16 << 10 };

void chip_make_small(bool small) {
    tc_emu_controls kept = *tc_emu_control();
    tc_emu_reset();
    kept.limits.shared_per_block =
        small ? SMALL_SHARED_BYTES : tc_emu_control()->limits.shared_per_block;
    *tc_emu_control() = kept;
}

void chip_shuffle(uint32_t seed) {
    tc_emu_controls *controls = tc_emu_control();
    controls->block_order = controls->warp_order = seed ? TC_EMU_SHUFFLED : TC_EMU_FORWARD;
    controls->interleaving = seed ? TC_EMU_RANDOM_TURNS : TC_EMU_RUN_AHEAD;
    controls->seed = seed;
}

void chip_begin_call(void) {
    *tc_emu_counts() = (tc_emu_counters){0};
}

void chip_end_call(void) {
    const tc_emu_counters *counts = tc_emu_counts();
    REQUIRE(!counts->awaits_follower, "the caller's next kernel could start before the call ends");
    REQUIRE(counts->followed_launches + 1 >= counts->launches,
            "a launch inside the call could not start early");
}
