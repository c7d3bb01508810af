// Counts the wavefronts of shared-memory accesses. The hardware serves 128 bytes at a time: a whole
// warp of 4-byte accesses, half a warp of 8-byte ones, or a quarter of 16-byte ones. Such a group
// takes as many wavefronts as the most different words that it asks of one of the 32 banks.
#include "runtime/emulator/machine.h"

enum { BANKS = 32 };

// Lanes run one after another, so the nth access of each at a line makes up one instruction.
void tc_emu_note_access(emu_thread *thread, const emu_block *block, uint32_t offset, int count,
                        int line) {
    emu_launch *launch = thread->launch;
    uint32_t lane = thread->index % EMU_LANES;
    size_t i = 0;
    while (i < launch->access_count &&
           (launch->accesses[i].line != line || launch->accesses[i].count != count ||
            launch->accesses[i].lanes >> lane & 1U))
        i++;
    if (i == launch->access_capacity)
        launch->accesses = tc_emu_grow(thread, launch->accesses, &launch->access_capacity,
                                       sizeof *launch->accesses);
    emu_access *access = &launch->accesses[i];
    if (i == launch->access_count) {
        *access = (emu_access){.line = line, .count = count};
        launch->access_count++;
    }
    access->lanes |= 1U << lane;
    access->blocks[lane] = block;
    access->offsets[lane] = offset;
}

// Aligned accesses of one size share either all their banks or none, so first words suffice.
static uint32_t group_wavefronts(const emu_access *access, uint32_t lanes) {
    uint32_t most = 0;
    while (lanes) {
        int leader = __builtin_ctz(lanes);
        uint32_t words[EMU_LANES];
        uint32_t different = 0;
        for (uint32_t rest = lanes; rest; rest &= rest - 1) {
            int lane = __builtin_ctz(rest);
            uint32_t word = access->offsets[lane] / 4;
            if (access->blocks[lane] != access->blocks[leader] ||
                word % BANKS != access->offsets[leader] / 4 % BANKS)
                continue;
            lanes &= ~(1U << lane);
            uint32_t seen = 0;
            while (seen < different && words[seen] != word)
                seen++;
            if (seen == different)
                words[different++] = word;
        }
        most = different > most ? different : most;
    }
    return most;
}

void tc_emu_count_wavefronts(emu_launch *launch) {
    tc_emu_counters *counters = launch->counters;
    for (size_t i = 0; i < launch->access_count; i++) {
        const emu_access *access = &launch->accesses[i];
        int group_lanes = EMU_LANES / access->count;
        for (int first = 0; first < EMU_LANES; first += group_lanes) {
            uint32_t group = UINT32_MAX >> (EMU_LANES - group_lanes) << first;
            uint32_t wavefronts = group_wavefronts(access, access->lanes & group);
            counters->shared_wavefronts += wavefronts;
            if (wavefronts > 1) {
                counters->excess_wavefronts += wavefronts - 1;
                if (!counters->conflict_line)
                    counters->conflict_line = access->line;
            }
        }
    }
    launch->access_count = 0;
}
