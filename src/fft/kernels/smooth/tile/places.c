#include "fft/kernels/smooth/tile/places.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fft/kernels/smooth/tile/chirp.h"

static void fill_places(const mix_layout *layout, const mix_range *ranges, int range_count,
                        bool frequencies, uint16_t *along, uint16_t *places) {
    uint32_t count = 1;
    places[0] = 0;
    for (const mix_range *range = ranges; range < ranges + range_count; range++) {
        if (range->dimension != MIX_SIDE_DIMENSION)
            mix_dimension_places(layout, range->dimension, frequencies, along);
        for (uint32_t i = range->length; i-- > 0;) { // downwards, since the first is the source
            uint32_t place = range->dimension == MIX_SIDE_DIMENSION ? i * layout->side_stride
                                                                    : along[range->first + i];
            for (uint32_t lower = 0; lower < count; lower++)
                places[i * count + lower] = (uint16_t)(places[lower] + place);
        }
        count *= range->length;
    }
}

// Each gap shows where the places first leave what the shorter periods predict.
static void find_gaps(const uint16_t *places, uint32_t count, mix_end *end) {
    uint32_t left[MIX_MAX_GAPS];
    int gaps = 0;
    uint32_t expected = 0;
    end->in_vectors = count >= 4;
    for (uint32_t point = 0; point < count; point++, expected++) {
        for (int i = 0; i < gaps; i++) {
            if (--left[i] == 0) {
                left[i] = end->gap_periods[i].divisor;
                expected += end->gap_bytes[i] / 4;
            }
        }
        if (places[point] == expected)
            continue;
        if (places[point] < expected || gaps == MIX_MAX_GAPS || point == 0) {
            end->in_vectors = false;
            return;
        }
        left[gaps] = point;
        end->gap_periods[gaps] = mix_divider_of(point);
        end->gap_bytes[gaps++] = 4 * (places[point] - expected);
        end->in_vectors &= point % 4 == 0 && (places[point] - expected) % 4 == 0;
        expected = places[point];
    }
    end->in_order = true;
}

tc_status mix_plan_places(const mix_layout *layout, const mix_range *ranges, int range_count,
                          bool frequencies, mix_tables *tables, mix_end *end) {
    size_t count = 1;
    for (int i = 0; i < range_count; i++)
        count *= ranges[i].length;
    void *places = NULL;
    void *along = NULL;
    TC_TRY(mix_tables_add(tables, 2 * (count + MIX_SPARE_PLACES), &end->places, &places));
    TC_TRY(mix_scratch(2 * (size_t)layout->words, &along));
    fill_places(layout, ranges, range_count, frequencies, along, places);
    memset((uint16_t *)places + count, 0, 2 * (size_t)MIX_SPARE_PLACES);
    free(along);
    find_gaps(places, (uint32_t)count, end);
    return TC_OK;
}

mix_chirp mix_time_range(const mix_layout *layout, int dimension, uint32_t first, uint32_t length) {
    uint32_t start = mix_time_place(layout, dimension, first) / 4;
    uint32_t last = mix_time_place(layout, dimension, first + length - 1) / 4;
    return (mix_chirp){.first = 16 * start, .bytes = 16 * (last + 1 - start)};
}

tc_status mix_plan_chirp(const mix_layout *layout, mix_range range, int64_t u, int64_t period,
                         mix_tables *tables, mix_chirp *chirp) {
    *chirp = mix_time_range(layout, 0, range.first, range.length);
    void *memory = NULL;
    TC_TRY(mix_tables_add(tables, chirp->bytes, &chirp->table, &memory));
    memset(memory, 0, chirp->bytes);
    mix_chirp_source source = mix_chirp_from(u, period);
    for (uint32_t i = 0; i < range.length; i++)
        ((uint32_t *)memory)[mix_time_place(layout, 0, range.first + i) - chirp->first / 4] =
            mix_take_chirp(&source);
    return TC_OK;
}

tc_status mix_plan_pairs(const mix_layout *layout, mix_tables *tables, mix_pass *pass) {
    uint32_t points = layout->digits[0].radix * layout->digits[0].after;
    bool unfolds = pass->folding == FFT_UNFOLD_LAST;
    pass->pair_count = mix_divider_of(points / 2 + 1);
    void *memory = NULL;
    void *scratch = NULL;
    TC_TRY(mix_tables_add(tables, 8 * (size_t)pass->pair_count.divisor, &pass->pairs, &memory));
    TC_TRY(mix_scratch(2 * (size_t)layout->words, &scratch));
    uint16_t *places = scratch;
    uint32_t *entries = memory;
    mix_dimension_places(layout, 0, unfolds, places);
    for (size_t k = 0; k < pass->pair_count.divisor; k++) {
        float angle = (float)((unfolds ? -M_PI : M_PI) * ((double)k / points + 0.5));
        entries[2 * k] = places[k] | (uint32_t)places[points - k] << 16;
        memcpy(&entries[2 * k + 1], &angle, sizeof angle);
    }
    free(scratch);
    return TC_OK;
}
