// Stores what the transforms' own kernels cannot: bands of power, a logarithm, a gate, and int8.
#include "fft/kernels/ends/element.h"

TC_DEVICE float epilogue_band(const ends_arguments *pass, uint32_t row, uint32_t number) {
    uint32_t words[4];
    tc_global_read(words, &pass->bands[number], 16);
    const ends_band band = {words[0], words[1], words[2], 0};
    const float *values = pass->rows + (size_t)row * pass->row_values + band.first;
    const float *weights = (const float *)pass->bands + band.weights;
    float sum = 0;
    for (uint32_t i = 0; i < band.count; i++)
        sum += tc_float_of(fft_read(&weights[i], 4)) * tc_float_of(fft_read(&values[i], 4));
    return sum;
}

TC_DEVICE void epilogue_run(const ends_arguments *pass) {
    const fft_operand *out = &pass->side;
    TC_UNROLL
    for (int burst = 0; burst < ENDS_BURST; burst++) {
        const uint32_t element = ends_element(burst);
        if (element >= pass->elements)
            return;
        const ends_place at = ends_locate(pass, element);
        int64_t address = at.transform;
        TC_UNROLL
        for (int axis = 0; axis < 3; axis++)
            address += at.index[axis] * out->maps[axis].stride;
        for (uint32_t part = 0; part < ends_parts(pass); part++) {
            float value =
                pass->bands
                    ? epilogue_band(pass, fft_divide(element, &pass->lengths[2]), at.index[2])
                    : tc_float_of(
                          fft_read(pass->rows + (size_t)element * ends_parts(pass) + part, 4));
            if (pass->log_floor != 0)
                value = log10f(value < pass->log_floor ? pass->log_floor : value);
            fft_store_flagged(out->data + address + part * out->imaginary,
                              value * ends_gate(pass, address), out->format, pass->overflow_flag);
        }
    }
}

TC_KERNEL(fft_epilogue, epilogue_run, ends_arguments, ENDS_THREADS, ENDS_BLOCKS)
