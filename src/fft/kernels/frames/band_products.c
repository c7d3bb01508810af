// A band matrix as the operands of device/band_products.h.
#include "fft/kernels/frames/launch.h"
#include "runtime/half.h"

enum { TILE = 16, COLUMNS = 16, STEP_BYTES = 512 };

// The bin that a column of a slot has, or -1 if it has none, or one that another has too. See
// frames_put_row.
static int bin_of(const frames_kernel *kernel, int slot, int c) {
    const int n = kernel->length, radix = kernel->radix, slots = n / radix;
    const int bin = c + radix * (slot % 16);
    if (2 * slot < slots)
        return 2 * c <= radix ? bin : -1;
    return (c ? 2 * c < radix : 2 * slot == slots) ? 16 * radix - bin : -1;
}

static float weight_of(const fft_view *out, int64_t band, int bin) {
    const int index = bin - out->maps->start;
    return band < out->bands.count && bin >= 0 && index >= 0 && index < out->maps->count
               ? out->bands.weights[band * out->maps->count + index]
               : 0;
}

static bool has_weights(const frames_kernel *kernel, const fft_view *out, int tile, int slot) {
    for (int i = 0; i < TILE * COLUMNS; i++)
        if (weight_of(out, (int64_t)TILE * tile + i / COLUMNS, bin_of(kernel, slot, i % COLUMNS)) !=
            0)
            return true;
    return false;
}

// Sets half the exponent that brings the largest weight to [2^13, 2^15). False if some band's
// weights would then lack their digits in FP16.
static bool find_exponent(const fft_view *out, int32_t *half) {
    float most = 0, least = INFINITY;
    for (int64_t band = 0; band < out->bands.count; band++) {
        float own = 0;
        for (int32_t i = 0; i < out->maps->count; i++) {
            const float weight = fabsf(weight_of(out, band, out->maps->start + i));
            own = weight > own ? weight : own;
        }
        most = own > most ? own : most;
        least = own < least ? own : least;
    }
    int exponent = 0;
    (void)frexpf(most, &exponent);
    *half = (14 - exponent + (exponent & 1)) / 2;
    return least > 0x1p-16F * most;
}

bool frames_count_slots(const frames_kernel *kernel, const fft_view *out, frames_arguments *args) {
    frames_arguments own = *args;
    if (kernel->is_single || FRAMES_PACKS_NYQUIST(kernel->radix) || !out->bands.count ||
        out->bands.count > (int64_t)TILE * FRAMES_MOST_BAND_GROUPS ||
        !find_exponent(out, &own.weights_exponent))
        return false;
    own.bands = (uint32_t)out->bands.count;
    for (int tile = 0; TILE * tile < (int)own.bands; tile++) {
        for (int slot = 0; slot < kernel->length / kernel->radix; slot++) {
            if (!has_weights(kernel, out, tile, slot))
                continue;
            if (own.slot_steps == FRAMES_MOST_SLOT_STEPS)
                return false;
            own.slots[own.slot_steps++] = (uint32_t)slot * FRAMES_SLOT_BYTES;
            own.steps[tile]++;
        }
        // A slot that comes twice has no weights the second time.
        if (own.steps[tile] % 2) {
            own.slots[own.slot_steps] = own.slots[own.slot_steps - 1];
            own.slot_steps++;
            own.steps[tile]++;
        }
    }
    own.term_count = own.slot_steps * (uint32_t)(STEP_BYTES / sizeof(frames_term));
    *args = own;
    return true;
}

// A word of a slot has the columns c and c + 8, and lane t reads two neighbouring words.
tc_status frames_add_slot_weights(const frames_kernel *kernel, const fft_view *out,
                                  const frames_arguments *args, fft_tables *tables,
                                  uint32_t *table) {
    void *memory = NULL;
    TC_TRY(fft_tables_add(tables, (size_t)args->slot_steps * STEP_BYTES, table, &memory));
    uint16_t *halves = memory;
    const uint32_t *slot = args->slots;
    for (uint32_t tile = 0; TILE * tile < args->bands; tile++) {
        for (const uint32_t *end = slot + args->steps[tile]; slot < end; slot++) {
            const bool repeats = slot + 1 == end && slot[-1] == *slot;
            for (int i = 0; i < TILE * COLUMNS; i++) {
                const int lane = i / 8, word = i / 2 % 4;
                const int c = 2 * (lane % 4) + word / 2 + 8 * (i % 2);
                const float weight =
                    weight_of(out, TILE * (int64_t)tile + (lane / 4 + 8 * (word % 2)),
                              bin_of(kernel, (int)*slot / FRAMES_SLOT_BYTES, c));
                *halves++ =
                    repeats ? 0
                            : tc_float_to_half((float)ldexp(weight, 2 * args->weights_exponent));
            }
        }
    }
    return TC_OK;
}
