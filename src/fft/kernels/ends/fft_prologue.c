// Loads what the transforms' own kernels cannot: 4-bit parts, a gate, and a polyphase sum
//
//     row[j] = sum_p window[j + p n] x[j + p n].
#include "fft/kernels/ends/element.h"

TC_DEVICE fft_complex prologue_read(const ends_arguments *pass, int64_t address) {
    const fft_operand *in = &pass->side;
    const uint8_t *from = in->data + address;
    fft_complex value = {0, 0};
    if (pass->nibbles) {
        value = fft_decode_nibbles(fft_read(from, 1));
    } else {
        value.re = fft_read_number(from, in->format);
        value.im = in->packing == FFT_REAL ? 0 : fft_read_number(from + in->imaginary, in->format);
    }
    value.re -= in->offset;
    value.im -= in->offset;
    return fft_scaled(value, ends_gate(pass, address));
}

TC_DEVICE void prologue_run(const ends_arguments *pass) {
    const fft_map *map = &pass->side.maps[2];
    TC_UNROLL
    for (int burst = 0; burst < ENDS_BURST; burst++) {
        const uint32_t element = ends_element(burst);
        if (element >= pass->elements)
            return;
        const ends_place at = ends_locate(pass, element);
        int64_t row = at.transform;
        float weight = 1;
        for (uint32_t axis = pass->side.first_map; axis < 2; axis++) {
            const fft_element found = fft_find(&pass->side.maps[axis], (int32_t)at.index[axis], 0);
            row += found.address;
            weight *= found.weight;
        }
        fft_complex sum = {0, 0};
        for (uint32_t j = at.index[2]; j < (uint32_t)map->count; j += pass->lengths[2].divisor) {
            const fft_element found = fft_find(map, (int32_t)j, at.origin);
            if (!found.exists)
                continue;
            const fft_complex value = prologue_read(pass, row + found.address);
            sum.re += value.re * found.weight;
            sum.im += value.im * found.weight;
        }
        sum = fft_scaled(sum, weight);
        uint8_t *to = (uint8_t *)(pass->rows + (size_t)element * ends_parts(pass));
        if (ends_parts(pass) == 2)
            fft_write_point(to, sum, FFT_FP32);
        else
            fft_write_number(to, sum.re, FFT_FP32);
    }
}

TC_KERNEL(fft_prologue, prologue_run, ends_arguments, ENDS_THREADS, ENDS_BLOCKS)
