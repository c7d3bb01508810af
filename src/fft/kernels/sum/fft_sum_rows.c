// The kernel that ends an overlap-add or a sum of power. Each value of the output gathers from the
// rows that cover it, in a fixed order.
#include "fft/kernels/io/formats.h"
#include "fft/kernels/sum/arguments.h"

TC_DEVICE uint32_t parts_of(const sum_arguments *sum) {
    return sum->out.packing == FFT_REAL ? 1 : 2;
}

// Adds every `lanes`th row that covers the position, from the `lane`th last one down.
TC_DEVICE fft_complex sum_gather(const sum_arguments *sum, const float *rows, int64_t position,
                                 uint32_t lane, uint32_t lanes, float *envelope) {
    const fft_map *map = &sum->out.maps[2];
    fft_complex total = {0, 0};
    int64_t last = sum->out.hop ? position / sum->out.hop : sum->rows;
    last = last < sum->rows ? last : sum->rows - 1;
    int64_t before = position - map->count;
    int64_t first = before < 0 || !sum->out.hop ? 0 : before / sum->out.hop + 1;
    for (int64_t row = last - lane; row >= first; row -= lanes) {
        int64_t along = position - row * sum->out.hop;
        const float *value = rows + (row * map->count + along) * parts_of(sum);
        total.re += tc_float_of(fft_read(value, 4));
        if (parts_of(sum) == 2)
            total.im += tc_float_of(fft_read(value + 1, 4));
        float weight =
            sum->divides && map->weights ? tc_float_of(fft_read(map->weights + along, 4)) : 1;
        *envelope += weight * weight;
    }
    return total;
}

TC_DEVICE void sum_run(const sum_arguments *sum) {
    const fft_map *map = &sum->out.maps[2];
    uint32_t signal = fft_divide(tc_block(), &sum->blocks);
    const uint32_t values = 1U << sum->value_bits;
    const uint32_t lanes = SUM_THREADS >> sum->value_bits;
    const uint32_t lane = tc_thread() >> sum->value_bits;
    int64_t index =
        (int64_t)(tc_block() - signal * sum->blocks.divisor) * values + tc_thread() % values;
    const float *rows = sum->in + signal * sum->rows * map->count * parts_of(sum);

    float envelope = 0;
    fft_complex total = {0, 0};
    if (index < sum->length)
        total = sum_gather(sum, rows, index - map->origin, lane, lanes, &envelope);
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

    uint8_t *to = sum->out.data + index * map->stride;
    TC_UNROLL
    for (int axis = 2; axis >= 0; axis--) {
        uint32_t rest = fft_divide(signal, &sum->batch[axis]);
        to += (signal - rest * sum->batch[axis].divisor) * sum->out.batch[axis];
        signal = rest;
    }
    for (uint32_t part = 0; part < parts_of(sum); part++) {
        float number = part ? total.im : total.re;
        if (sum->overflow_flag)
            fft_flag_overflow(sum->overflow_flag, number, sum->out.format);
        fft_write_number(to + part * sum->out.imaginary, number, sum->out.format);
    }
}

TC_KERNEL(fft_sum_rows, sum_run, sum_arguments, SUM_THREADS, 1)
