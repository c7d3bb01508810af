// Writes the schedule, from the outputs in the order of their patterns.
#include "sparse/kernels/common.h"

enum { LOADS_AT_ONCE = 9, COUNT_BITS = 12 };

// Writes the slot's inputs for the offsets of one word of the masks, and returns its own mask.
TC_DEVICE uint32_t arrange_inputs(const sparse_group_arguments *job, uint32_t first,
                                  uint32_t position, uint64_t used) {
    const sparse_schedule *schedule = &job->schedule;
    uint32_t mask = 0;
    for (uint32_t bit = 0; bit < SPARSE_MASK_OFFSETS; bit += LOADS_AT_ONCE) {
        uint32_t inputs[LOADS_AT_ONCE];
        TC_UNROLL
        for (uint32_t i = 0; i < LOADS_AT_ONCE; i++) {
            size_t offset = first + bit + i;
            // These loads are scattered, and the pattern shows that most would find nothing.
            bool wanted = offset < schedule->offsets && (used >> job->pattern_bit[offset] & 1U);
            inputs[i] = wanted ? tc_global_load(job->table + offset * schedule->slots + position)
                               : SPARSE_NONE;
        }
        TC_UNROLL
        for (uint32_t i = 0; i < LOADS_AT_ONCE; i++)
            inputs[i] = sparse_row(job->input_rows, inputs[i]);
        TC_UNROLL
        for (uint32_t i = 0; i < LOADS_AT_ONCE; i++) {
            size_t offset = first + bit + i;
            if (offset < schedule->offsets)
                sparse_store(schedule->input_rows + offset * schedule->slots + sparse_item(),
                             inputs[i]);
            mask |= (uint32_t)(inputs[i] != SPARSE_NONE) << (bit + i);
        }
    }
    return mask;
}

TC_DEVICE void body(const sparse_group_arguments *job) {
    const sparse_schedule *schedule = &job->schedule;
    uint32_t slot = sparse_item();
    uint32_t position = SPARSE_NONE;
    uint64_t used = 0;
    if (slot < job->outputs) {
        position = tc_global_load(job->positions + slot);
        used = tc_global_load_long(job->patterns + slot) ^ UINT64_MAX >> (64 - job->pattern_bits);
        used ^= used >> 1;
    }
    sparse_store(schedule->output_rows + slot, sparse_row(job->output_rows, position));

    uint32_t *group_mask = schedule->masks + slot / SPARSE_GROUP_SLOTS;
    uint32_t counts = (uint32_t)(used != 0) << 2 * COUNT_BITS; // the fields of sparse_totals
    for (uint32_t first = 0; first < schedule->offsets; first += SPARSE_MASK_OFFSETS) {
        uint32_t mask = arrange_inputs(job, first, position, used);
        counts += tc_count_bits(mask);
        TC_UNROLL
        for (uint32_t lanes = 1; lanes < SPARSE_GROUP_SLOTS; lanes *= 2)
            mask |= tc_shuffle(mask, lanes);
        counts += tc_count_bits(mask) << COUNT_BITS;
        if (slot % SPARSE_GROUP_SLOTS == 0)
            sparse_store(group_mask, mask);
        group_mask += schedule->slots / SPARSE_GROUP_SLOTS;
    }
    TC_UNROLL
    for (uint32_t lanes = 1; lanes < 32; lanes *= 2)
        counts += tc_shuffle(counts, lanes);
    uint32_t field = slot % 32;
    if (field < sizeof *job->totals / sizeof(uint64_t))
        tc_global_atomic_add((uint64_t *)job->totals + field,
                             (counts >> COUNT_BITS * field) % (1U << COUNT_BITS));
}

SPARSE_KERNEL(sparse_arrange, sparse_group_arguments)
