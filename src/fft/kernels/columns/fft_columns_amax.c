// Finds the amax of a segment of a dense signal of 16-bit floats. Each has a word of its own, so
// there is nothing to clear.
#include "fft/kernels/columns/arguments.h"
#include "fft/kernels/common/extremes.h"
#include "fft/kernels/io/formats.h"

enum { WARPS = COLUMNS_THREADS / 32, BURST = 8, STEP = 16 * COLUMNS_THREADS };

// `format` is a constant. The bytes before the first whole vector and after the last go singly.
TC_DEVICE float amax_of(const uint8_t *from, uint32_t bytes, fft_format format) {
    const uint32_t skipped = (0U - (uint32_t)(uintptr_t)from) % 16;
    const uint32_t head = skipped < bytes ? skipped : bytes, tail = bytes - (bytes - head) % 16;
    const uint32_t odd = 2 * tc_thread() < head ? 2 * tc_thread() : tail + 2 * tc_thread() - head;
    uint32_t most[2] = {0, 0};
    const uint32_t own = odd < bytes ? fft_read(from + odd, 2) : 0;
    TC_ROLLED
    for (uint32_t first = head + 16 * tc_thread(); first < tail; first += BURST * STEP) {
        uint32_t words[BURST][4];
        TC_UNROLL
        for (uint32_t i = 0; i < BURST; i++)
            tc_global_stream_if(first + i * STEP < tail, words[i], from + first + (size_t)i * STEP);
        TC_UNROLL
        for (int i = 0; i < 4 * BURST; i++)
            most[0] = fft_absmax_halves(most[0], words[i / 4][i % 4], format);
    }
    most[0] = fft_absmax_halves(most[0], own, format);
    return fft_absmax(fft_decode(most, format), 0);
}

TC_DEVICE void amax_run(const columns_arguments *pass) {
    uint32_t number = tc_block() >> pass->segment_bits;
    const uint32_t segment = tc_block() - (number << pass->segment_bits);
    const uint8_t *from = pass->real;
    TC_UNROLL
    for (int axis = 2; axis >= 0; axis--)
        from += fft_take_digit(&number, &pass->batch[axis]) * pass->real_steps[axis];
    const uint32_t values = (uint32_t)pass->columns.extent;
    const uint32_t share = values >> pass->segment_bits, first = segment * share;
    const uint32_t count = segment + 1 == 1U << pass->segment_bits ? values - first : share;
    from += (size_t)2 * first;
    const float own = pass->format == FFT_FP16 ? amax_of(from, 2 * count, FFT_FP16)
                                               : amax_of(from, 2 * count, FFT_BF16);
    const uint32_t amax = fft_block_max(tc_warp_max(tc_bits_of(own)), 0, WARPS);
    if (tc_thread() == 0)
        tc_global_store(pass->stage + (size_t)4 * tc_block(), &amax, 1);
}

TC_KERNEL(fft_columns_amax, amax_run, columns_arguments, COLUMNS_THREADS, 8)
