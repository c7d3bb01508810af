#include "fft/kernels/smooth/tile/places.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fft/kernels/smooth/tile/chirp.h"

static void fill_places(const smooth_layout *layout, const smooth_range *ranges, int range_count,
                        bool frequencies, uint16_t *along, uint16_t *places) {
    uint32_t count = 1;
    places[0] = 0;
    for (const smooth_range *range = ranges; range < ranges + range_count; range++) {
        if (range->dimension != SMOOTH_BATCH_DIMENSION)
            smooth_dimension_places(layout, range->dimension, frequencies, along);
        for (uint32_t i = range->length; i-- > 0;) { // downwards, since the first is the source
            uint32_t place = range->dimension == SMOOTH_BATCH_DIMENSION
                                 ? i * layout->transform_stride
                                 : along[range->first + i];
            for (uint32_t lower = 0; lower < count; lower++)
                places[i * count + lower] = (uint16_t)(places[lower] + place);
        }
        count *= range->length;
    }
}

// Each gap shows where the places first leave what the shorter periods predict.
static void find_gaps(const uint16_t *places, uint32_t count, smooth_access *access) {
    uint32_t left[SMOOTH_MAX_GAPS];
    int gaps = 0;
    uint32_t expected = 0;
    access->in_vectors = count >= 4;
    for (uint32_t point = 0; point < count; point++, expected++) {
        for (int i = 0; i < gaps; i++) {
            if (--left[i] == 0) {
                left[i] = access->gap_periods[i].divisor;
                expected += access->gap_bytes[i] / 4;
            }
        }
        if (places[point] == expected)
            continue;
        if (places[point] < expected || gaps == SMOOTH_MAX_GAPS || point == 0) {
            access->in_vectors = false;
            return;
        }
        left[gaps] = point;
        access->gap_periods[gaps] = smooth_divider_of(point);
        access->gap_bytes[gaps++] = 4 * (places[point] - expected);
        access->in_vectors &= point % 4 == 0 && (places[point] - expected) % 4 == 0;
        expected = places[point];
    }
    access->in_order = true;
}

tc_status smooth_plan_places(const smooth_layout *layout, const smooth_range *ranges,
                             int range_count, bool frequencies, fft_tables *tables,
                             smooth_access *access) {
    size_t count = 1;
    for (int i = 0; i < range_count; i++)
        count *= ranges[i].length;
    void *places = NULL;
    void *along = NULL;
    TC_TRY(fft_tables_add(tables, 2 * (count + SMOOTH_SPARE_PLACES), &access->places, &places));
    TC_TRY(fft_scratch(2 * (size_t)layout->words, &along));
    fill_places(layout, ranges, range_count, frequencies, along, places);
    memset((uint16_t *)places + count, 0, 2 * (size_t)SMOOTH_SPARE_PLACES);
    free(along);
    find_gaps(places, (uint32_t)count, access);
    return TC_OK;
}

smooth_chirp smooth_time_range(const smooth_layout *layout, int dimension, uint32_t first,
                               uint32_t length) {
    uint32_t start = smooth_time_place(layout, dimension, first) / 4;
    uint32_t last = smooth_time_place(layout, dimension, first + length - 1) / 4;
    return (smooth_chirp){.first = 16 * start, .bytes = 16 * (last + 1 - start)};
}

tc_status smooth_plan_chirp(const smooth_layout *layout, smooth_range range, int64_t u,
                            int64_t period, fft_tables *tables, smooth_chirp *chirp) {
    *chirp = smooth_time_range(layout, 0, range.first, range.length);
    void *memory = NULL;
    TC_TRY(fft_tables_add(tables, chirp->bytes, &chirp->table, &memory));
    memset(memory, 0, chirp->bytes);
    smooth_chirp_source source = smooth_chirp_from(u, period);
    for (uint32_t i = 0; i < range.length; i++)
        ((uint32_t *)memory)[smooth_time_place(layout, 0, range.first + i) - chirp->first / 4] =
            smooth_take_chirp(&source);
    return TC_OK;
}

tc_status smooth_plan_pairs(const smooth_layout *layout, fft_tables *tables,
                            smooth_arguments *args) {
    uint32_t points = layout->digits[0].radix * layout->digits[0].after;
    bool postprocesses = args->real_step == FFT_POSTPROCESS;
    args->pair_count = smooth_divider_of(points / 2 + 1);
    void *memory = NULL;
    void *scratch = NULL;
    TC_TRY(fft_tables_add(tables, 8 * (size_t)args->pair_count.divisor, &args->pairs, &memory));
    TC_TRY(fft_scratch(2 * (size_t)layout->words, &scratch));
    uint16_t *places = scratch;
    uint32_t *entries = memory;
    smooth_dimension_places(layout, 0, postprocesses, places);
    for (size_t k = 0; k < args->pair_count.divisor; k++) {
        float angle = (float)((postprocesses ? -M_PI : M_PI) * ((double)k / points + 0.5));
        entries[2 * k] = places[k] | (uint32_t)places[points - k] << 16;
        memcpy(&entries[2 * k + 1], &angle, sizeof angle);
    }
    free(scratch);
    return TC_OK;
}
