#include "codegen/fft/pow2/layout/tile.h"

gen_tile tile_of(const fft_pass_shape *shape) {
    gen_tile result = {.shape = *shape};
    int first = 0;
    for (int dimension = 0; dimension < FFT_DIMENSIONS; dimension++) {
        int bits = shape->bits[dimension];
        for (int i = 0; i < bits; i++) {
            list_add(&result.index[FFT_INPUT][dimension], first + i);
            list_add(&result.index[FFT_OUTPUT][dimension],
                     first + (dimension == FFT_SIDE ? i : bits - 1 - i));
        }
        result.dimension[dimension] = list_set(&result.index[FFT_INPUT][dimension]);
        first += bits;
    }
    for (fft_end end = FFT_INPUT; end < FFT_ENDS; end++)
        for (int place = 0; place < FFT_DIMENSIONS; place++)
            result.memory[end] =
                list_joined(result.memory[end],
                            result.index[end][fft_dimension_at(shape->pattern, end, place)]);
    result.transformed = result.dimension[FFT_INNER] | result.dimension[FFT_OUTER];
    result.all = result.transformed | result.dimension[FFT_SIDE];
    return result;
}

bit_list tile_sequence(const gen_tile *tile, fft_dimension first) {
    const bit_list *frequency = tile->index[FFT_OUTPUT];
    return list_joined(frequency[first], frequency[first == FFT_INNER ? FFT_OUTER : FFT_INNER]);
}

uint32_t tile_turn(const gen_tile *tile, int done, int pending) {
    for (int dimension = FFT_INNER; dimension <= FFT_OUTER; dimension++) {
        int frequency = list_find(&tile->index[FFT_OUTPUT][dimension], done);
        int time = list_find(&tile->index[FFT_INPUT][dimension], pending);
        int bits = tile->shape.bits[dimension];
        if (frequency >= 0 && time >= 0 && frequency + time < bits)
            return 1U << (32 - bits + frequency + time);
    }
    return 0;
}
