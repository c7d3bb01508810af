// The table that tells a stage's warps which columns to take, in an order that avoids bank
// conflicts.
#include <stdlib.h>
#include <string.h>

#include "fft/kernels/smooth/tile/tile.h"

enum { BANKS = 32, OCTET = 8, NONE = -1 }; // one access of a warp reaches eight columns

typedef struct {
    uint32_t place, transform;
    uint32_t power; // the t2 of its twiddles; see device/stage.h
    int32_t next;   // in its bank's list
} column;

// One of the indices that tell a stage's columns apart: another digit, or the batch.
typedef struct {
    uint32_t length;
    column step;
} column_index;

// A twiddle depends on the digits of its dimension that later stages will transform.
static int list_indices(const smooth_layout *layout, const smooth_stage_spec *spec,
                        column_index *indices) {
    int count = 0;
    for (int i = layout->digit_count - 1; i >= 0; i--) {
        const smooth_digit *other = &layout->digits[i];
        bool pending = other->dimension == layout->digits[spec->digit].dimension &&
                       (i < spec->digit) == spec->returning;
        uint32_t power = !pending ? 0 : spec->returning ? other->before : other->after;
        if (i != spec->digit)
            indices[count++] = (column_index){other->radix, {other->stride, 0, power, 0}};
    }
    indices[count++] =
        (column_index){layout->shape.transforms, {layout->transform_stride, 1, 0, 0}};
    return count;
}

static uint32_t groups_of(uint32_t columns) {
    return (columns + SMOOTH_GROUP_COLUMNS - 1) / SMOOTH_GROUP_COLUMNS;
}

static uint32_t rotated(uint32_t banks, uint32_t by) {
    return banks << by % BANKS | banks >> -by % BANKS;
}

// The banks that those reach, with so many steps.
static uint32_t spread(uint32_t banks, uint32_t step, uint32_t length) {
    for (uint32_t done = 1; done < length && done < BANKS; done *= 2)
        banks |= rotated(banks, step * (done < length - done ? done : length - done));
    return banks;
}

// The instructions of the busiest warp. The table has `columns`, which start in those `banks`.
// Where their accesses reach too few, each further wavefront counts as some instructions.
static uint32_t expected_time(const smooth_stage *stage, uint32_t columns, uint32_t banks,
                              uint32_t copies, uint32_t warps) {
    enum { QUAD_CONFLICT_COST = 12 };
    const uint32_t rounds = (groups_of(columns) + warps - 1) / warps;
    const uint32_t reached = (uint32_t)__builtin_popcount(spread(banks, stage->stride / 4, 4));
    const uint32_t quad = (stage->finish == SMOOTH_TWIDDLED ? 20 : 14) +
                          QUAD_CONFLICT_COST * (BANKS - reached) / reached;
    const uint32_t each = (stage->radix + 3) / 4 * quad + 5;
    return rounds * ((stage->finish == SMOOTH_TWIDDLED ? 55 : 20) + copies * each);
}

// Columns that differ only in an index without twiddles share the work of finding those. Takes the
// high part of such an index out of the table. Returns the expected time.
static uint32_t choose_copies(column_index *indices, int count, uint32_t warps,
                              smooth_stage *stage) {
    uint32_t columns = 1;
    for (int i = 0; i < count; i++)
        columns *= indices[i].length;
    column_index *chosen = indices;
    uint32_t least = UINT32_MAX;
    for (column_index *index = indices + count; index-- > indices;) {
        uint32_t others = 1;
        for (const column_index *other = indices; other < indices + count; other++)
            others = other == index ? others : spread(others, other->step.place, other->length);
        const uint32_t most = index->step.power ? 1 : index->length;
        for (uint32_t copies = 1; copies <= most; copies++) {
            if (index->length % copies)
                continue;
            const uint32_t banks = spread(others, index->step.place, index->length / copies);
            const uint32_t time = expected_time(stage, columns / copies, banks, copies, warps);
            chosen = time < least ? index : chosen;
            stage->copies = time < least ? copies : stage->copies;
            least = time < least ? time : least;
        }
    }
    chosen->length /= stage->copies;
    stage->copy_stride = 4 * chosen->length * chosen->step.place;
    stage->copy_transforms = chosen->length * chosen->step.transform;
    return least;
}

// The columns that are left, by the bank of their first point, and the table that they go to.
typedef struct {
    column *columns;
    int32_t first[BANKS];
    uint32_t counts[BANKS];
    uint32_t taken;
    uint32_t *entries;
    double angle;
    bool has_transforms;
} dealer;

static void take(dealer *deal, uint32_t bank) {
    const column *next = &deal->columns[deal->first[bank]];
    deal->first[bank] = next->next;
    deal->counts[bank]--;
    uint32_t within = deal->taken % SMOOTH_GROUP_COLUMNS;
    uint32_t *entry =
        &deal->entries[2 * (size_t)(deal->taken++ - within + within % OCTET * 2 + within / OCTET)];
    float angle = (float)(deal->angle * next->power);
    entry[0] =
        4 * next->place | (deal->has_transforms ? next->transform << SMOOTH_TRANSFORM_SHIFT : 0);
    memcpy(&entry[1], &angle, sizeof angle);
}

// Steps of `stride` go round the banks in cycles. Columns that start every fourth step of every
// cycle cover each bank once.
static void deal_perfect_octets(dealer *deal, uint32_t stride) {
    uint32_t cycles = stride & -stride;
    if (cycles > OCTET)
        return;
    for (uint32_t start = 0; start < 4; start++) {
        uint32_t banks[OCTET];
        uint32_t octets = UINT32_MAX;
        for (uint32_t i = 0; i < OCTET; i++) {
            banks[i] = (i % cycles + (i / cycles * 4 + start) * stride) % BANKS;
            octets = deal->counts[banks[i]] < octets ? deal->counts[banks[i]] : octets;
        }
        for (uint32_t i = 0; i < octets * OCTET; i++)
            take(deal, banks[i % OCTET]);
    }
}

static void deal_the_rest(dealer *deal, uint32_t stride, uint32_t count) {
    uint32_t reached[BANKS] = {0};
    for (uint32_t i = 0; i < 4 * BANKS; i++)
        reached[i / 4] |= 1U << (i / 4 + i % 4 * stride) % BANKS;
    uint32_t once = 0;
    uint32_t twice = 0;
    while (deal->taken < count) {
        if (deal->taken % OCTET == 0)
            once = twice = 0;
        uint32_t best = 0;
        uint32_t best_merit = 0;
        for (uint32_t bank = 0; bank < BANKS; bank++) {
            uint32_t rank = !(reached[bank] & once) ? 2 : !(reached[bank] & twice);
            uint32_t merit = deal->counts[bank] ? rank * count + deal->counts[bank] : 0;
            best = merit > best_merit ? bank : best;
            best_merit = merit > best_merit ? merit : best_merit;
        }
        twice |= once & reached[best];
        once |= reached[best];
        take(deal, best);
    }
}

static void deal_columns(dealer *deal, uint32_t stride, uint32_t count) {
    for (int bank = 0; bank < BANKS; bank++)
        deal->first[bank] = NONE;
    for (int32_t i = (int32_t)count - 1; i >= 0; i--) {
        uint32_t bank = deal->columns[i].place % BANKS;
        deal->columns[i].next = deal->first[bank];
        deal->first[bank] = i;
        deal->counts[bank]++;
    }
    deal_perfect_octets(deal, stride);
    deal_the_rest(deal, stride, count);
}

uint32_t smooth_expected_time(const smooth_layout *layout, uint32_t warps) {
    uint32_t time = 0;
    for (int digit = 0; digit < layout->digit_count; digit++) {
        const smooth_digit *own = &layout->digits[digit];
        smooth_stage stage = {.radix = own->radix,
                              .stride = 4 * own->stride,
                              .copies = 1,
                              .finish = own->after > 1 ? SMOOTH_TWIDDLED : SMOOTH_SCALED_ALIKE};
        column_index indices[SMOOTH_MAX_DIMENSIONS * SMOOTH_MAX_DIGITS];
        int count = list_indices(layout, &(smooth_stage_spec){.digit = digit}, indices);
        time += choose_copies(indices, count, warps, &stage);
    }
    return time;
}

tc_status smooth_plan_stage(const smooth_layout *layout, const smooth_stage_spec *spec,
                            fft_tables *tables, smooth_stage *stage) {
    const smooth_digit *own = &layout->digits[spec->digit];
    uint32_t pending = spec->returning ? own->before : own->after;
    *stage = (smooth_stage){.radix = own->radix,
                            .stride = 4 * own->stride,
                            .finish = pending > 1 ? SMOOTH_TWIDDLED : spec->finish,
                            .copies = 1,
                            .factor = spec->factor};
    column_index indices[SMOOTH_MAX_DIMENSIONS * SMOOTH_MAX_DIGITS];
    int index_count = list_indices(layout, spec, indices);
    choose_copies(indices, index_count, spec->warps, stage);
    uint32_t count = 1;
    for (int i = 0; i < index_count; i++)
        count *= indices[i].length;
    stage->groups = groups_of(count);
    const uint32_t real = smooth_real_radix(layout, own);
    TC_TRY(real ? smooth_real_matrix_table(tables, real, spec->returning, &stage->matrix)
           : spec->is_mirrored ? smooth_mirrored_matrix_table(tables, own->radix, &stage->matrix)
                               : smooth_matrix_table(tables, own->radix, &stage->matrix));

    size_t words = (size_t)stage->groups * SMOOTH_GROUP_BYTES / 4;
    void *entries = NULL;
    void *columns = NULL;
    TC_TRY(fft_tables_add(tables, 4 * words, &stage->columns, &entries));
    TC_TRY(fft_zeros(count * sizeof(column), &columns));
    dealer deal = {.columns = columns,
                   .entries = entries,
                   .angle = 2 * M_PI / (smooth_digit_length(layout, own) * pending),
                   .has_transforms = stage->finish >= SMOOTH_SCALED_BY_TRANSFORM};
    for (size_t word = (size_t)(stage->groups - 1) * SMOOTH_GROUP_BYTES / 4; word < words; word++)
        deal.entries[word] = word % 2 ? 0 : SMOOTH_NO_COLUMN;
    for (uint32_t i = 0, listed = 1; i < (uint32_t)index_count; listed *= indices[i++].length) {
        const column step = indices[i].step;
        for (column *from = deal.columns;
             from < deal.columns + (size_t)listed * (indices[i].length - 1); from++)
            from[listed] = (column){from->place + step.place, from->transform + step.transform,
                                    from->power + step.power, 0};
    }
    deal_columns(&deal, own->stride, count);
    free(columns);
    // Each warp reads one group past its last, which may be of the next stage's table.
    if (!spec->is_last)
        return TC_OK;
    const size_t spare = (size_t)spec->warps * SMOOTH_GROUP_BYTES;
    TC_TRY(fft_tables_add(tables, spare, &(uint32_t){0}, &entries));
    memset(entries, 0, spare);
    return TC_OK;
}
