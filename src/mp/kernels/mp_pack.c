// Gathers the pieces of an array into messages, with the four-step twiddle if there is one.
#include <math.h>

#include "device/exact_root.h"
#include "mp/kernels/group.h"

enum { INFINITE_BITS = 0x7f800000, LARGEST_UNDER_2_15 = 32752 };

TC_DEVICE void twiddle(const mp_packing *args, uint64_t steps, int words, uint32_t point[2]) {
    const uint64_t phase = steps * args->step + (steps * args->step_fraction >> 24);
    float cosine;
    float sine;
    tc_exact_root((uint32_t)(phase >> 32), args->sign, &cosine, &sine);
    float re = tc_float_of(point[0]);
    float im = tc_float_of(point[1]);
    if (words == 1 && args->format == TCFFT_FP16)
        tc_unpack(point[0], &re, &im);
    else if (words == 1)
        tc_unpack_bf16(point[0], &re, &im);
    const float turned[2] = {re * cosine - im * sine, re * sine + im * cosine};
    point[0] = words == 2                   ? tc_bits_of(turned[0])
               : args->format == TCFFT_FP16 ? tc_pack(turned[0], turned[1])
                                            : tc_pack_bf16(turned[0], turned[1]);
    point[1] = tc_bits_of(turned[1]);
}

TC_DEVICE uint32_t raise_amax(uint32_t amax, uint32_t bits) {
    const uint32_t magnitude = bits & 0x7fffffffU;
    return magnitude > amax && magnitude < INFINITE_BITS ? magnitude : amax;
}

// A finite part must not round up to 2^15, which the largest unit would make infinite.
TC_DEVICE float scaled(uint32_t bits, float scale) {
    const float value = tc_float_of(bits) * scale;
    return fabsf(value) > LARGEST_UNDER_2_15 && fabsf(value) < 0x1p15F
               ? copysignf(LARGEST_UNDER_2_15, value)
               : value;
}

// The scale brings the group's amax into [2^14, 2^15), or is 2^126 if that takes more.
TC_DEVICE void store_narrowed(const mp_group *group, uint32_t points[MP_LANE_POINTS][2]) {
    uint32_t amax = 15 << 23;
    TC_UNROLL
    for (uint32_t i = 0; i < MP_LANE_POINTS; i++)
        amax = raise_amax(raise_amax(amax, points[i][0]), points[i][1]);
    const uint32_t unit = (tc_warp_max(amax) & INFINITE_BITS) - (14 << 23);
    const float scale = tc_float_of((254U << 23) - unit);
    if (tc_thread() % 32 == 0)
        tc_global_store(group->unit, &unit, 1);
    TC_UNROLL
    for (uint32_t i = 0; i < MP_LANE_POINTS; i++) {
        const uint32_t word = tc_pack(scaled(points[i][0], scale), scaled(points[i][1], scale));
        if (i < group->count)
            tc_global_store(mp_in_message(group, i, 1), &word, 1);
    }
}

TC_DEVICE void pack_points(const mp_packing *args, int words) {
    mp_group group;
    if (!mp_find_group(args, words, &group))
        return;
    uint32_t points[MP_LANE_POINTS][2] = {{0}};
    TC_UNROLL
    for (uint32_t i = 0; i < MP_LANE_POINTS; i++)
        if (i < group.count)
            tc_read_once(points[i], mp_in_array(args, &group, i, words), 4 * words);
    if (args->sign != 0) {
        const uint64_t row = tc_global_load_long(&group.piece->start[0]) + group.middle;
        const uint64_t column = tc_global_load_long(&group.piece->start[1]);
        TC_UNROLL
        for (uint32_t i = 0; i < MP_LANE_POINTS; i++) {
            const mp_place at = mp_place_of(&group, i);
            twiddle(args, (row + at.rows) * (column + at.inner), words, points[i]);
        }
    }
    if (words == 2 && args->narrows) {
        store_narrowed(&group, points);
        return;
    }
    TC_UNROLL
    for (uint32_t i = 0; i < MP_LANE_POINTS; i++)
        if (i < group.count)
            tc_global_store(mp_in_message(&group, i, words), points[i], words);
}

TC_DEVICE void pack(const mp_packing *args) {
    if (args->format == TCFFT_FP32)
        pack_points(args, 2);
    else
        pack_points(args, 1);
}

TC_KERNEL(mp_pack, pack, mp_packing, MP_THREADS, 4)
