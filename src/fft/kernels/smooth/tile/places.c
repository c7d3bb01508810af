// The tables that say where in the tile each point of a load or store, and each pair of a real
// step, lies.
#include "fft/kernels/smooth/tile/tile.h"

#include <math.h>
#include <string.h>

static void fill_places(const smooth_layout *layout, const smooth_range *ranges, int range_count,
                        bool frequencies, uint16_t *places) {
    uint32_t count = 1;
    places[0] = 0;
    for (const smooth_range *range = ranges; range < ranges + range_count; range++) {
        for (uint32_t i = range->length; i-- > 0;) { // downwards, since the first is the source
            uint32_t place =
                range->dimension == SMOOTH_BATCH_DIMENSION
                    ? i * layout->transform_stride
                    : smooth_place(layout, range->dimension, frequencies, range->first + i);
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
    TC_TRY(fft_tables_add(tables, 2 * (count + SMOOTH_SPARE_PLACES), &access->places, &places));
    fill_places(layout, ranges, range_count, frequencies, places);
    memset((uint16_t *)places + count, 0, 2 * (size_t)SMOOTH_SPARE_PLACES);
    find_gaps(places, (uint32_t)count, access);
    return TC_OK;
}

smooth_chirp smooth_time_range(const smooth_layout *layout, uint32_t first, uint32_t length) {
    uint32_t start = smooth_place(layout, 0, false, first) / 4;
    uint32_t last = smooth_place(layout, 0, false, first + length - 1) / 4;
    return (smooth_chirp){.first = 16 * start, .bytes = 16 * (last + 1 - start)};
}

tc_status smooth_plan_chirp(const smooth_layout *layout, smooth_range range, int64_t u,
                            int64_t period, fft_tables *tables, smooth_chirp *chirp) {
    *chirp = smooth_time_range(layout, range.first, range.length);
    void *memory = NULL;
    TC_TRY(fft_tables_add(tables, chirp->bytes, &chirp->table, &memory));
    memset(memory, 0, chirp->bytes);
    // The differences of squares grow evenly, so two products give each value.
    fft_host_root value = fft_host_root_of(-u * u, period);
    fft_host_root step = fft_host_root_of(-2 * u - 1, period);
    const fft_host_root growth = fft_host_root_of(-2, period);
    for (uint32_t i = 0; i < range.length; i++) {
        ((uint32_t *)memory)[smooth_place(layout, 0, false, range.first + i) - chirp->first / 4] =
            tc_float_to_half((float)value.re) | (uint32_t)tc_float_to_half((float)value.im) << 16;
        value = fft_host_root_product(value, step);
        step = fft_host_root_product(step, growth);
    }
    return TC_OK;
}

tc_status smooth_plan_pairs(const smooth_layout *layout, fft_tables *tables,
                            smooth_arguments *args) {
    uint32_t points = layout->digits[0].radix * layout->digits[0].after;
    bool postprocesses = args->real_step == FFT_POSTPROCESS;
    args->pair_count = smooth_divider_of(points / 2 + 1);
    void *memory = NULL;
    TC_TRY(fft_tables_add(tables, 8 * (size_t)args->pair_count.divisor, &args->pairs, &memory));
    uint32_t *entries = memory;
    for (size_t k = 0; k < args->pair_count.divisor; k++) {
        float angle = (float)((postprocesses ? -M_PI : M_PI) * ((double)k / points + 0.5));
        entries[2 * k] = smooth_place(layout, 0, postprocesses, k) |
                         smooth_place(layout, 0, postprocesses, points - k) << 16;
        memcpy(&entries[2 * k + 1], &angle, sizeof angle);
    }
    return TC_OK;
}
