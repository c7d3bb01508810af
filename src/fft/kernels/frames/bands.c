// A band matrix as the terms of device/bands.h: its weights that are not 0, in groups of 32 bands.
#include "fft/kernels/frames/launch.h"

enum { BANKS = 32, MOST_STEPS = 160 }; // of all groups; a denser matrix is left to an epilogue

static const float *weights_of(const fft_view *out, int64_t band) {
    return out->bands.weights + band * out->maps->count;
}

bool frames_count_terms(const fft_view *out, frames_arguments *args) {
    if (out->bands.count > (int64_t)32 * FRAMES_MOST_BAND_GROUPS)
        return false;
    args->bands = (uint32_t)out->bands.count;
    for (uint32_t band = 0; band < args->bands; band++) {
        uint32_t terms = 0;
        for (int32_t i = 0; i < out->maps->count; i++)
            terms += weights_of(out, band)[i] != 0;
        uint32_t *steps = &args->steps[(band + FRAMES_IDLE_LANES(args->bands)) / 32];
        args->term_count += terms > *steps ? 32 * (terms - *steps) : 0;
        *steps = terms > *steps ? terms : *steps;
    }
    return args->term_count <= 32 * MOST_STEPS;
}

// Reorders each lane's terms so that those of a step lie in different banks, or at one place, as
// far as a greedy choice gets.
static void avoid_conflicts(frames_term (*steps)[32], uint32_t count) {
    for (uint32_t step = 0; step < count; step++) {
        uint32_t taken[BANKS] = {0}; // by the place before this one
        for (int lane = 31; lane >= 0; lane--) {
            for (uint32_t later = step; later < count; later++) {
                const frames_term term = steps[later][lane];
                uint32_t *bank = &taken[term.place / 4 % BANKS];
                if (*bank && *bank != term.place + 1)
                    continue;
                *bank = term.place + 1;
                steps[later][lane] = steps[step][lane];
                steps[step][lane] = term;
                break;
            }
        }
    }
}

tc_status frames_add_terms(const fft_view *out, const frames_arguments *args, fft_tables *tables,
                           uint32_t *table) {
    const fft_map *map = out->maps;
    void *memory = NULL;
    TC_TRY(fft_tables_add(tables, args->term_count * sizeof(frames_term), table, &memory));
    frames_term(*steps)[32] = memory;
    for (uint32_t group = 0; 32 * group < args->bands; steps += args->steps[group++]) {
        for (uint32_t lane = 0; lane < 32; lane++) {
            const uint32_t band = 32 * group + lane - FRAMES_IDLE_LANES(args->bands);
            uint32_t step = 0;
            for (int32_t i = 0; i < map->count && band < args->bands; i++)
                if (weights_of(out, band)[i] != 0)
                    steps[step++][lane] =
                        (frames_term){weights_of(out, band)[i], 4 * (uint32_t)(map->start + i)};
            while (step < args->steps[group])
                steps[step++][lane] = (frames_term){0, 4 * (uint32_t)map->length};
        }
        avoid_conflicts(steps, args->steps[group]);
    }
    return TC_OK;
}
