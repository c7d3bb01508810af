// The kernel that ends an overlap-add or a sum of power. Each value of the output gathers from the
// rows that cover it, in a fixed order.
#ifndef FFT_KERNELS_SUM_SUM_H
#define FFT_KERNELS_SUM_SUM_H

#include "fft/kernels/io/formats.h"
#include "fft/kernels/sum/arguments.h"

// Adds every `lanes`th row that covers the position, from the `lane`th last one down.
TC_DEVICE fft_complex sum_gather(const sum_arguments *sum, const float *rows, int64_t position,
                                 uint32_t lane, uint32_t lanes, float *envelope) {
    fft_complex total = {0, 0};
    int64_t last = sum->hop ? position / sum->hop : sum->rows;
    last = last < sum->rows ? last : sum->rows - 1;
    int64_t before = position - sum->width;
    int64_t first = before < 0 ? 0 : before / sum->hop + 1;
    for (int64_t row = last - lane; row >= first; row -= lanes) {
        int64_t along = position - row * sum->hop;
        const float *value = rows + (row * sum->width + along) * sum->parts;
        total.re += tc_float_of(fft_read(value, 4));
        if (sum->parts == 2)
            total.im += tc_float_of(fft_read(value + 1, 4));
        float weight = sum->window ? tc_float_of(fft_read(sum->window + along, 4)) : 1;
        *envelope += weight * weight;
    }
    return total;
}

TC_DEVICE void sum_run(const sum_arguments *sum) {
    uint32_t signal = fft_divide(tc_block(), &sum->blocks);
    const uint32_t values = 1U << sum->value_bits;
    const uint32_t lanes = SUM_THREADS >> sum->value_bits;
    const uint32_t lane = tc_thread() >> sum->value_bits;
    int64_t index =
        (int64_t)(tc_block() - signal * sum->blocks.divisor) * values + tc_thread() % values;
    const float *rows = sum->in + signal * sum->rows * sum->width * sum->parts;

    float envelope = 0;
    fft_complex total = {0, 0};
    if (index < sum->length)
        total = sum_gather(sum, rows, index - sum->first, lane, lanes, &envelope);
    if (lanes > 1) { // only for power, which is real and has no envelope
        uint32_t word = tc_bits_of(total.re);
        tc_shared_store(4 * tc_thread(), &word, 1);
        tc_block_sync();
        for (uint32_t other = 1; other < lanes && lane == 0; other++) {
            tc_shared_load(&word, 4 * (tc_thread() + other * values), 1);
            total.re += tc_float_of(word);
        }
    }
    if (lane || index >= sum->length)
        return;
    if (sum->divides && envelope != 0) {
        total.re /= envelope;
        total.im /= envelope;
    }

    uint8_t *to = sum->out + index * sum->stride;
    TC_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        uint32_t rest = fft_divide(signal, &sum->batch[axis]);
        to += (signal - rest * sum->batch[axis].divisor) * sum->batch_stride[axis];
        signal = rest;
    }
    for (uint32_t part = 0; part < sum->parts; part++) {
        float number = part ? total.im : total.re;
        if (sum->overflow_flag)
            fft_flag_overflow(sum->overflow_flag, number, sum->format);
        fft_write_number(to + part * sum->imaginary, number, sum->format);
    }
}

#endif
