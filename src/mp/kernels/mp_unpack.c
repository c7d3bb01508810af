// Scatters messages to their pieces of an array.
#include "mp/kernels/group.h"

// A point has `words` words in the array, and `sent` in a message.
TC_DEVICE void unpack_points(const mp_packing *args, int words, int sent) {
    mp_group group;
    if (!mp_find_group(args, words, &group))
        return;
    uint32_t points[MP_LANE_POINTS][2] = {{0}};
    TC_UNROLL
    for (uint32_t i = 0; i < MP_LANE_POINTS; i++)
        if (i < group.count)
            tc_read_once(points[i], mp_in_message(&group, i, sent), 4 * sent);
    if (sent < words) {
        const float unit = tc_float_of(tc_global_load(group.unit));
        TC_UNROLL
        for (uint32_t i = 0; i < MP_LANE_POINTS; i++) {
            float re;
            float im;
            tc_unpack(points[i][0], &re, &im);
            points[i][0] = tc_bits_of(re * unit);
            points[i][1] = tc_bits_of(im * unit);
        }
    }
    TC_UNROLL
    for (uint32_t i = 0; i < MP_LANE_POINTS; i++)
        if (i < group.count)
            tc_global_store(mp_in_array(args, &group, i, words), points[i], words);
}

TC_DEVICE void unpack(const mp_packing *args) {
    if (args->narrows)
        unpack_points(args, 2, 1);
    else if (args->format == TCFFT_FP32)
        unpack_points(args, 2, 2);
    else
        unpack_points(args, 1, 1);
}

TC_KERNEL(mp_unpack, unpack, mp_packing, MP_THREADS, 6)
