// Sums the magnitudes of a segment of a filter's taps, and stores that sum's biased exponent. No
// result is larger than the data's amax times the whole sum, and few filters' results are far
// smaller.
#include "fft/kernels/columns/arguments.h"
#include "fft/kernels/io/formats.h"

enum { HEADROOM_BITS = 32, BURST = 32 };

// The same in every thread, in a fixed order.
TC_DEVICE float block_sum(float value, uint32_t place) {
    TC_UNROLL
    for (uint32_t lanes = 1; lanes < 32; lanes *= 2)
        value += tc_float_of(tc_shuffle(tc_bits_of(value), lanes));
    uint32_t words[COLUMNS_THREADS / 32] = {tc_bits_of(value)};
    if (tc_thread() % 32 == 0)
        tc_shared_store(place + tc_thread() / 32 * 4, words, 1);
    tc_block_sync();
    tc_shared_load(words, place, COLUMNS_THREADS / 32);
    return tc_float_of(words[0]) + tc_float_of(words[1]) + tc_float_of(words[2]) +
           tc_float_of(words[3]);
}

// Adds to the sum, and to a small one that cannot overflow. `format` is a constant.
TC_DEVICE void add_taps(const columns_arguments *pass, fft_format format, float *sum,
                        float *small_sum) {
    const uint8_t *taps = pass->real + tc_block() / COLUMNS_SEGMENTS * pass->real_steps[0];
    const uint32_t count = (uint32_t)pass->columns.extent;
    TC_ROLLED
    for (uint32_t first = tc_block() % COLUMNS_SEGMENTS * BURST * COLUMNS_THREADS + tc_thread();
         first < count; first += COLUMNS_SEGMENTS * BURST * COLUMNS_THREADS) {
        const uint8_t *from = taps + (size_t)first * FFT_FORMAT_BYTES(format);
        uint32_t words[BURST][2] = {{0}};
        TC_UNROLL
        for (uint32_t i = 0; i < BURST; i++)
            if (first + i * COLUMNS_THREADS < count)
                tc_global_read(words[i],
                               from + (size_t)i * COLUMNS_THREADS * FFT_FORMAT_BYTES(format),
                               FFT_FORMAT_BYTES(format));
        TC_UNROLL
        for (uint32_t i = 0; i < BURST; i++) {
            const float size = fabsf(fft_decode(words[i], format).re);
            *sum += size;
            *small_sum += size * (1.0F / (float)(1ULL << HEADROOM_BITS));
        }
    }
}

TC_DEVICE void norm_run(const columns_arguments *pass) {
    float sum = 0, small_sum = 0;
    if (pass->format == FFT_FP16)
        add_taps(pass, FFT_FP16, &sum, &small_sum);
    else if (pass->format == FFT_BF16)
        add_taps(pass, FFT_BF16, &sum, &small_sum);
    else
        add_taps(pass, FFT_FP32, &sum, &small_sum);
    sum = block_sum(sum, 0);
    small_sum = block_sum(small_sum, 16);
    const uint32_t exponent =
        small_sum < 1 ? tc_bits_of(sum) >> 23 : (tc_bits_of(small_sum) >> 23 & 255) + HEADROOM_BITS;
    if (tc_thread() == 0)
        tc_global_store(pass->stage + (size_t)4 * tc_block(), &exponent, 1);
}

TC_KERNEL(fft_columns_norm, norm_run, columns_arguments, COLUMNS_THREADS, COLUMNS_BLOCKS)
