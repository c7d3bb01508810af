#include "codegen/fft/pow2/layout/swizzle.h"

enum { GROUP_BITS = BANK_BITS - POW2_VECTOR_BITS, GROUPS = 1 << GROUP_BITS };

void swizzle_need(swizzle_needs *needs, const gen_layout *layout, const bit_list *positions) {
    bit_list spread = {0};
    for (int i = 0; i < LANE_BITS && spread.count < GROUP_BITS; i++) {
        int position = list_find(positions, layout->lanes.at[i]);
        if (position >= POW2_VECTOR_BITS)
            list_add(&spread, position);
    }
    if (needs->count == MAX_ACCESSES)
        fail("more than %d accesses to one buffer", MAX_ACCESSES);
    needs->spread[needs->count++] = spread;
}

// Whether the positions up to `last` are linearly independent in every access.
static bool conflict_free(const swizzle_needs *needs, const bit_map *groups, int last) {
    for (int i = 0; i < needs->count; i++) {
        bit_list settled = list_filter(&needs->spread[i], 2 * set_of(last) - 1);
        for (uint32_t lanes = 1; lanes < 1U << settled.count; lanes++)
            if (map_value(groups, &settled, lanes) == 0)
                return false;
    }
    return true;
}

// Tries first what is cheapest to compute: nothing, then the shift of the position before.
// NOLINTNEXTLINE(misc-no-recursion): as deep as an address has bits
static bool settle(const swizzle_needs *needs, bit_map *groups, int position, bit_set involved) {
    if (position == MAX_BITS)
        return true;
    uint32_t follows = groups->of[position - 1] << 1 & (GROUPS - 1);
    const uint32_t trials[] = {0, follows, 1, 2, 4, 3, 6, 5, 7};
    size_t count = set_has(involved, position) ? sizeof trials / sizeof *trials : 1;
    for (size_t i = 0; i < count; i++) {
        groups->of[position] = trials[i];
        if (conflict_free(needs, groups, position) && settle(needs, groups, position + 1, involved))
            return true;
    }
    return false;
}

bool swizzle_solve(const swizzle_needs *needs, bit_map *offsets) {
    bit_map groups = {{0}};
    for (int i = 0; i < GROUP_BITS; i++)
        groups.of[POW2_VECTOR_BITS + i] = 1U << i;
    bit_set involved = 0;
    for (int i = 0; i < needs->count; i++)
        involved |= list_set(&needs->spread[i]);
    if (!settle(needs, &groups, BANK_BITS, involved))
        return false;
    for (int position = 0; position < MAX_BITS; position++)
        offsets->of[position] =
            (uint32_t)sizeof(uint32_t) * (1U << position | groups.of[position] << POW2_VECTOR_BITS);
    return true;
}
