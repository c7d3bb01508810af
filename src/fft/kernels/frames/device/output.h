// Stores floats in the output's format, and rows of them from shared memory.
#ifndef FFT_KERNELS_FRAMES_DEVICE_OUTPUT_H
#define FFT_KERNELS_FRAMES_DEVICE_OUTPUT_H

#include "device/logarithm.h"
#include "fft/kernels/frames/device/warp.h"

enum { FRAMES_STORE_BURST = 4 };

TC_DEVICE uint32_t frames_output_bytes(const frames_arguments *args) {
    return args->out.format == FFT_FP32 ? 4 : 2;
}

// How many numbers an address lies past a vector of four.
TC_DEVICE uint32_t frames_skew(const frames_arguments *args, const uint8_t *to) {
    return (uint32_t)((uintptr_t)to % 16) >> frames_output_bytes(args) / 2 & 3;
}

TC_DEVICE void frames_store_number(const frames_arguments *args, uint8_t *to, float value) {
    if (args->overflow_flag)
        fft_flag_overflow(args->overflow_flag, value, args->out.format);
    fft_write_number(to, value, args->out.format);
}

// `count` vectors of four, a warp's width apart. It is a constant.
TC_DEVICE void frames_store_vectors(const frames_arguments *args, uint8_t *to, const float *values,
                                    int count) {
    const fft_format format = args->out.format;
    if (args->overflow_flag) {
        TC_UNROLL
        for (int i = 0; i < 4 * count; i++)
            fft_flag_overflow(args->overflow_flag, values[i], format);
    }
    if (format == FFT_FP32) {
        TC_UNROLL
        for (int i = 0; i < 4 * count; i += 4) {
            const uint32_t words[4] = {tc_bits_of(values[i]), tc_bits_of(values[i + 1]),
                                       tc_bits_of(values[i + 2]), tc_bits_of(values[i + 3])};
            tc_global_store_streaming(to + (ptrdiff_t)32 * 4 * i, words, 4);
        }
        return;
    }
    TC_UNROLL
    for (int i = 0; i < 4 * count; i += 4) {
        const float *own = &values[i];
        const uint32_t words[2] = {
            format == FFT_FP16 ? tc_pack(own[0], own[1]) : tc_pack_bf16(own[0], own[1]),
            format == FFT_FP16 ? tc_pack(own[2], own[3]) : tc_pack_bf16(own[2], own[3])};
        tc_global_store_streaming(to + (ptrdiff_t)32 * 2 * i, words, 2);
    }
}

TC_DEVICE void frames_copy_vectors(const frames_arguments *args, uint8_t *to, uint32_t from,
                                   int count) {
    float values[4 * FRAMES_STORE_BURST];
    TC_UNROLL
    for (int i = 0; i < 4 * count; i += 4)
        frames_get(&values[i], from + 32 * 4 * i, 4);
    frames_store_vectors(args, to, values, count);
}

// The floats at `from` have the skew of `to`.
TC_DEVICE void frames_store_run(const frames_arguments *args, uint8_t *to, uint32_t from,
                                uint32_t count) {
    enum { STEP = 32 * 4, BURST = FRAMES_STORE_BURST };
    const uint32_t lane = frames_lane();
    const size_t bytes = frames_output_bytes(args);
    const uint32_t head = -frames_skew(args, to) % 4;
    const uint32_t tail = count - (count - head) % 4;
    uint32_t done = head;
    TC_ROLLED
    for (; done + BURST * STEP <= tail; done += BURST * STEP)
        frames_copy_vectors(args, to + (done + 4 * lane) * bytes, from + 4 * done + 16 * lane,
                            BURST);
    TC_ROLLED
    for (done += 4 * lane; done < tail; done += STEP)
        frames_copy_vectors(args, to + done * bytes, from + 4 * done, 1);
    const uint32_t odd = lane < head ? lane : tail + lane - head;
    if (odd < count) {
        float value;
        frames_get(&value, from + 4 * odd, 1);
        frames_store_number(args, to + odd * bytes, value);
    }
}

// A NaN stays one.
TC_DEVICE float frames_logarithm(const frames_arguments *args, float power, bool is_single) {
    return is_single ? log10f(power < args->log_floor ? args->log_floor : power)
                     : 0.30103F * tc_clamped_log2(power, args->log_floor);
}

// One row, with a crop or a logarithm.
TC_DEVICE void frames_store_row(const frames_arguments *args, uint8_t *to, uint32_t row,
                                bool is_single) {
    const fft_map *map = &args->out.maps[2];
    const uint32_t parts = args->power ? 1 : 2;
    for (uint32_t i = frames_lane(); i < parts * (uint32_t)map->count; i += 32) {
        float value;
        frames_get(&value, row + 4 * (parts * (uint32_t)map->start + i), 1);
        if (args->log_floor != 0)
            value = frames_logarithm(args, value, is_single);
        frames_store_number(args, to + (size_t)i * frames_output_bytes(args), value);
    }
}

#endif
