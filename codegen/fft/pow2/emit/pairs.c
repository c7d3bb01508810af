#include "codegen/fft/pow2/emit/pairs.h"

#include <math.h>

#include "codegen/fft/pow2/emit/range.h"
#include "fft/kernels/pow2/device/mirror.h"

// The pairs are numbered like the points, but for the top bit of k. Threads and rounds take the low
// bits of that number, so that the unrolled loop needs only constants for the high ones.
typedef struct {
    gen_variables low, high;
    bit_map to_index;
    uint32_t low_mask;
    uint32_t split;   // the bits of the axis in which the high ones start, if any
    uint32_t carries; // its low bits
    bit_list k_steps; // the high bits that belong to k
} pair_walk;

static pair_walk pair_walk_for(const real_step *real) {
    const bit_list *order = &real->schedule->tile.memory[real->io];
    bit_list bits = list_filter(order, ~set_of(order->at[real->k_bits - 1]));
    int spare = bits.count - real->thread_bits;
    int low_bits = bits.count - smaller(spare, PAIR_BITS);
    bit_list high = list_slice(&bits, low_bits, MAX_BITS);
    bit_list k = list_slice(order, 0, real->k_bits);
    pair_walk walk = {
        .low = {2,
                {{"thread", list_slice(&bits, 0, real->thread_bits)},
                 {"round", list_slice(&bits, real->thread_bits, low_bits - real->thread_bits)}}},
        .high = {1, {{"i", high}}},
        .to_index = map_to_index(order),
        .k_steps = list_filter(&high, list_set(&k))};
    walk.low_mask = 2 * walk.to_index.of[bits.at[low_bits - 1]] - 1;
    const uint32_t axes[] = {real->k_mask, real->y_mask, real->z_mask};
    for (int axis = 0; axis < TILE_AXES; axis++)
        walk.split |= (walk.low_mask + 1) & axes[axis] ? axes[axis] : 0;
    walk.carries = walk.split & walk.low_mask;
    return walk;
}

// The high bits' share of a pair's two offsets: its own, its mirror's, and what a carry from the
// low bits flips in that.
static void emit_high_slots(writer *out, const real_step *real, const pair_walk *walk) {
    const bit_list *order = &real->schedule->tile.memory[real->io];
    const bit_list *high = &walk->high.at[0].bits;
    write_open(out, "const uint32_t high[%d][3] =", 1 << high->count);
    for (uint32_t i = 0; i < 1U << high->count; i++) {
        uint32_t index = map_value(&walk->to_index, high, i);
        uint32_t slots[3] = {map_value(real->offsets, order, index)};
        for (int carry = 0; carry < 2; carry++) {
            uint32_t from = index | (carry ? walk->carries & -walk->carries : 0);
            uint32_t mirror = POW2_MIRROR_INDEX(from, real->k_mask, real->y_mask, real->z_mask);
            slots[1 + carry] = map_value(real->offsets, order, mirror & ~walk->low_mask);
        }
        write_line(out, "{0x%x, 0x%x, 0x%x},", slots[0], slots[1], slots[1] ^ slots[2]);
    }
    out->depth--;
    write_line(out, "};");
}

// Declares where the pairs lie in packed half spectra: pair i at own_at + far[i][0], and at
// mirror_at[far[i][2]] + far[i][1]. Along the axis that is split, 0 is its own mirror, so
// mirrors count from two starts.
static void emit_packed_offsets(writer *out, const real_step *real, const pair_walk *walk) {
    const bit_list *high = &walk->high.at[0].bits;
    int pitch = packed_pitch(real);
    uint32_t split = walk->split & ~real->k_mask;
    write_open(out, "const int far[%d][3] =", 1 << high->count);
    for (uint32_t i = 0; i < 1U << high->count; i++) {
        uint32_t index = map_value(&walk->to_index, high, i);
        int k = (int)(index & real->k_mask);
        uint32_t whole = POW2_MIRROR_INDEX(index & ~split, 0U, real->y_mask, real->z_mask);
        int mirror_row = (int)(whole >> real->k_bits) - (int)((index & split) >> real->k_bits);
        write_line(out, "{%d, %d, %d},", (int)(index >> real->k_bits) * pitch + 2 * k,
                   mirror_row * pitch - 2 * k, (index & split) > 0);
    }
    out->depth--;
    write_line(out, "};");
    const char *type = real->io == FFT_INPUT ? "const uint16_t" : "uint16_t";
    const char *base = real->io == FFT_INPUT ? "tile->in" : "tile->out";
    write_line(out, "%s *own_at = %s + ((low >> %d) * %d + 2 * k);", type, base, real->k_bits,
               pitch);
    write_line(out, "%s *mirror_at[2];", type);
    write_line(out, "mirror_at[0] = %s + ((%s >> %d) * %d + %d - 2 * k);", base,
               mirror_of(real, "low").chars, real->k_bits, pitch, pitch - 2);
    write_line(out, "mirror_at[1] = mirror_at[0] + (low & 0x%x ? 0 : %d);", split,
               pitch * (int)((split + (split & -split)) >> real->k_bits));
}

// Runs `statement` for each word, words[j][i]. Those at k = 0 also need `condition`, and share one
// branch.
static void emit_for_words(writer *out, const pair_walk *walk, const char *condition,
                           const char *statement) {
    for (int at_zero = walk->k_steps.count == 0; at_zero < 2; at_zero++) {
        if (at_zero)
            write_open(out, "if (%s)", condition);
        write_loop(out, "TC_UNROLL", "i", 1 << walk->high.at[0].bits.count);
        write_line(out, "TC_UNROLL");
        write_line(out, "for (uint32_t j = 0; j < 2; j++)");
        write_line(out, "    if (i %% %d %s 0)", 1 << walk->k_steps.count, at_zero ? "==" : "!=");
        write_line(out, "        %s;", statement);
        write_close(out);
    }
    write_close(out);
}

static void emit_shared_pairs(writer *out, const pair_walk *walk, bool reads,
                              const char *condition) {
    const char *slot =
        "j ? (mirror ^ (carry & high[i][2])) ^ high[i][1] : pow2_slot(slot, high[i][0])";
    text call = reads ? text_of("tc_shared_load(&words[j][i], %s, 1)", slot)
                      : text_of("tc_shared_store(%s, &words[j][i], 1)", slot);
    emit_for_words(out, walk, condition, call.chars);
}

// Reads or writes the pairs of the half spectrum. Post-processing to global memory takes k = 0 as a
// pair like any other.
static void emit_spectrum_pairs(writer *out, const real_step *real, const pair_walk *walk) {
    bool reads = real->io == FFT_INPUT;
    const char *at = "j ? mirror_at[far[i][2]] + far[i][1] : own_at + far[i][0]";
    text call = reads ? text_of("words[j][i] = tc_global_load(%s)", at)
                      : text_of("tc_global_store(%s, &words[j][i], 1)", at);
    write_open(out, "if (packed)");
    emit_packed_offsets(out, real, walk);
    emit_for_words(out, walk, reads ? "k" : "true", call.chars);
    write_else(out);
    emit_shared_pairs(out, walk, reads, "k");
    write_close(out);
}

static void emit_roots(writer *out, const real_step *real, const pair_walk *walk) {
    int sign = real->io == FFT_INPUT ? 1 : -1;
    int count = 1 << walk->k_steps.count;
    write_open(out, "const fft_complex steps[%d] =", count);
    for (int i = 0; i < count; i++) {
        uint32_t k = map_value(&walk->to_index, &walk->k_steps, (uint32_t)i);
        double angle = sign * M_PI * ldexp(k, -real->k_bits);
        write_line(out, "{%#.9gF, %#.9gF},", cos(angle), sin(angle));
    }
    out->depth--;
    write_line(out, "};");
    // The exact root keeps a real DC and Nyquist real.
    write_line(out, "const fft_complex exact = {0, %d};", sign);
    write_line(out,
               "pow2_pairs pairs = {%d, %d, %d, k ? pow2_real_root(k, %d, %d) : exact, steps};",
               1 << walk->high.at[0].bits.count, count, real->k_bits - 1 + real->row_bits >= 2,
               real->k_bits, sign);
}

static void emit_pair_scaling(writer *out, const real_step *real, const pair_walk *walk) {
    const bit_list *high = &walk->high.at[0].bits;
    for (int j = 0; j < 2; j++)
        emit_transform_scaling(out, real->schedule, real->io, high, &walk->low,
                               text_of("words[%d]", j).chars);
}

void emit_pairs(writer *out, const real_step *real, bool finds_amax) {
    pair_walk walk = pair_walk_for(real);
    bool preprocesses = real->io == FFT_INPUT;
    write_line(out, "// The pairs (k, M - k), for k below %d.", 1 << (real->k_bits - 1));
    emit_high_slots(out, real, &walk);
    write_loop(out, "TC_ROLLED", "round", 1 << walk.low.at[1].bits.count);
    write_line(out, "uint32_t low = %s;", map_expression(&walk.to_index, &walk.low).chars);
    write_line(out, "uint32_t k = low & 0x%x;", real->k_mask);
    write_line(out, "uint32_t slot = %s(low);", real->slot_of);
    write_line(out, "uint32_t mirror = %s(%s & 0x%x);", real->slot_of, mirror_of(real, "low").chars,
               walk.low_mask);
    write_line(out, "uint32_t carry = tc_pin_word(low & 0x%x ? ~0U : 0);", walk.carries);
    write_line(out, "// Read them%s.",
               preprocesses ? ", from global memory if the half spectra are packed" : "");
    write_line(out, "uint32_t words[2][%d] = {{0}};", 1 << walk.high.at[0].bits.count);
    if (preprocesses)
        emit_spectrum_pairs(out, real, &walk);
    else
        emit_shared_pairs(out, &walk, true, "k || packed");

    write_line(out, "// Their butterflies. BF16 also takes its scale factors here.");
    emit_roots(out, real, &walk);
    write_open(out, "if (pass->bf16)");
    if (finds_amax) {
        write_line(out, "if (packed)");
        write_line(out, "    amax_of_pairs(pass, tile, words[0], words[1], ends);");
    }
    if (preprocesses)
        emit_pair_scaling(out, real, &walk);
    write_line(out, "pow2_real_pairs(words[0], words[1], &pairs, pass->spectrum.gain, %d, %d);",
               preprocesses, !preprocesses);
    if (!preprocesses)
        emit_pair_scaling(out, real, &walk);
    write_else(out);
    write_line(out, "pow2_real_pairs(words[0], words[1], &pairs, %s, 0, 0);",
               preprocesses ? "pass->spectrum.gain" : "1");
    write_close(out);

    write_line(out, "// Write them%s.",
               preprocesses ? "" : ", to global memory if the half spectra are packed");
    if (preprocesses)
        emit_shared_pairs(out, &walk, false, "k");
    else
        emit_spectrum_pairs(out, real, &walk);
    write_close(out);
}
