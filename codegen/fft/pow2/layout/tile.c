#include "codegen/fft/pow2/layout/tile.h"

gen_tile tile_of(const pow2_shape *shape) {
    gen_tile result = {.shape = *shape};
    int first = 0;
    for (int dimension = 0; dimension < POW2_DIMENSIONS; dimension++) {
        int bits = shape->bits[dimension];
        for (int i = 0; i < bits; i++) {
            list_add(&result.index[FFT_INPUT][dimension], first + i);
            list_add(&result.index[FFT_OUTPUT][dimension],
                     first + (dimension == POW2_BATCH ? i : bits - 1 - i));
        }
        result.dimension[dimension] = list_set(&result.index[FFT_INPUT][dimension]);
        first += bits;
    }
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        for (int place = 0; place < POW2_DIMENSIONS; place++)
            result.memory[io] = list_joined(
                result.memory[io], result.index[io][pow2_dimension_at(shape->pattern, io, place)]);
    result.transformed = result.dimension[POW2_INNER] | result.dimension[POW2_OUTER];
    result.all = result.transformed | result.dimension[POW2_BATCH];
    return result;
}

bit_list tile_sequence(const gen_tile *tile, pow2_dimension first) {
    const bit_list *frequency = tile->index[FFT_OUTPUT];
    return list_joined(frequency[first], frequency[first == POW2_INNER ? POW2_OUTER : POW2_INNER]);
}

uint32_t tile_phase(const gen_tile *tile, int done, int pending) {
    for (int dimension = POW2_INNER; dimension <= POW2_OUTER; dimension++) {
        int frequency = list_find(&tile->index[FFT_OUTPUT][dimension], done);
        int time = list_find(&tile->index[FFT_INPUT][dimension], pending);
        int bits = tile->shape.bits[dimension];
        if (frequency >= 0 && time >= 0 && frequency + time < bits)
            return 1U << (32 - bits + frequency + time);
    }
    return 0;
}
