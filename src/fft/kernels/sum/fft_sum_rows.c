// The kernel that ends an overlap-add, or a sum of power or of products. Each value of the output
// gathers from the rows that cover it, in a fixed order.
#include "fft/kernels/io/integers.h"
#include "fft/kernels/sum/arguments.h"

TC_DEVICE uint32_t parts_of(const sum_arguments *sum) {
    return sum->out.packing == FFT_REAL ? 1 : 2;
}

TC_DEVICE fft_complex sum_read(const sum_arguments *sum, const float *rows, int64_t value) {
    uint32_t words[2] = {0, 0};
    if (parts_of(sum) == 2)
        tc_global_read(words, rows + 2 * value, 8);
    else
        tc_global_read(words, rows + value, 4);
    return fft_decode(words, FFT_FP32);
}

// Adds every `lanes`th row that covers the position, from the `lane`th last one down.
TC_DEVICE fft_complex sum_gather(const sum_arguments *sum, uint32_t signal, int64_t position,
                                 uint32_t lane, uint32_t lanes, float *envelope) {
    const fft_map *map = &sum->out.maps[2];
    fft_complex total = {0, 0};
    int64_t last = sum->out.hop ? position / sum->out.hop : sum->rows;
    last = last < sum->rows ? last : sum->rows - 1;
    int64_t before = position - map->count;
    int64_t first = before < 0 || !sum->out.hop ? 0 : before / sum->out.hop + 1;
    for (int64_t row = last - lane; row >= first; row -= lanes) {
        int64_t along = position - row * sum->out.hop;
        const int64_t place = signal * sum->signal_step + row * sum->row_step + along;
        fft_complex value = sum_read(sum, sum->in, place);
        if (sum->conjugate) {
            fft_complex other = sum_read(sum, sum->conjugate, place);
            other.im = -other.im;
            value = fft_product(value, other);
        }
        total.re += value.re;
        total.im += value.im;
        float weight =
            sum->divides && map->weights ? tc_float_of(fft_read(map->weights + along, 4)) : 1;
        *envelope += weight * weight;
    }
    return total;
}

// What frames have at the mirror images of a sample, which are -index and 2 last - index.
TC_DEVICE fft_complex sum_gather_mirrored(const sum_arguments *sum, uint32_t signal,
                                          int64_t index) {
    const int64_t last = sum->length - 1;
    fft_complex total = {0, 0};
    TC_ROLLED
    for (int64_t edge = 0, side = 0; side < 2; side++, edge = last) {
        const int64_t position = 2 * edge - index - sum->out.maps[2].origin;
        if (index == edge || position < 0)
            continue;
        float envelope = 0;
        const fft_complex value = sum_gather(sum, signal, position, 0, 1, &envelope);
        total.re += value.re;
        total.im += value.im;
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

    float envelope = 0;
    fft_complex total = {0, 0};
    if (index < sum->length)
        total = sum_gather(sum, signal, index - map->origin, lane, lanes, &envelope);
    if (lanes > 1) { // not in an overlap-add, so there is no envelope
        uint32_t words[2] = {tc_bits_of(total.re), tc_bits_of(total.im)};
        tc_shared_store(8 * tc_thread(), words, 2);
        tc_block_sync();
        for (uint32_t other = 1; other < lanes && lane == 0; other++) {
            tc_shared_load(words, 8 * (tc_thread() + other * values), 2);
            total.re += tc_float_of(words[0]);
            total.im += tc_float_of(words[1]);
        }
    }
    if (lane || index >= sum->length)
        return;
    if (map->edges == FFT_REFLECT) {
        const fft_complex mirrored = sum_gather_mirrored(sum, signal, index);
        total.re += mirrored.re;
        total.im += mirrored.im;
    }
    if (sum->divides && envelope != 0) {
        total.re /= envelope;
        total.im /= envelope;
    }

    uint8_t *to = sum->out.data + index * map->stride;
    TC_UNROLL
    for (int axis = 2; axis >= 0; axis--)
        to += fft_take_digit(&signal, &sum->batch[axis]) * sum->out.batch[axis];
    for (uint32_t part = 0; part < parts_of(sum); part++) {
        float number = part ? total.im : total.re;
        uint8_t *own = to + part * sum->out.imaginary;
        if (sum->continues)
            number += tc_float_of(tc_global_load(own));
        fft_store_flagged(own, number, sum->out.format, sum->overflow_flag);
    }
}

TC_KERNEL(fft_sum_rows, sum_run, sum_arguments, SUM_THREADS, 1)
