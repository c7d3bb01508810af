#include "codegen/fft/pow2/layout/tile.h"

gen_tile tile_of(const pow2_shape *shape) {
    gen_tile result = {.shape = *shape};
    const int lengths[TILE_AXES] = {shape->bits[POW2_INNER],
                                    shape->bits[POW2_OUTER] - shape->depth_bits, shape->depth_bits};
    int first = 0;
    for (int axis = 0; axis < TILE_AXES; first += lengths[axis++]) {
        for (int i = 0; i < lengths[axis]; i++) {
            list_add(&result.along[FFT_INPUT][axis], first + i);
            list_add(&result.along[FFT_OUTPUT][axis], first + lengths[axis] - 1 - i);
        }
        result.axis[axis] = list_set(&result.along[FFT_INPUT][axis]);
    }
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        result.index[io][POW2_INNER] = result.along[io][0];
        result.index[io][POW2_OUTER] = list_joined(result.along[io][1], result.along[io][2]);
        for (int i = 0; i < shape->bits[POW2_BATCH]; i++)
            list_add(&result.index[io][POW2_BATCH], first + i);
    }
    for (int dimension = 0; dimension < POW2_DIMENSIONS; dimension++)
        result.dimension[dimension] = list_set(&result.index[FFT_INPUT][dimension]);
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
    for (int axis = 0; axis < TILE_AXES; axis++) {
        int frequency = list_find(&tile->along[FFT_OUTPUT][axis], done);
        int time = list_find(&tile->along[FFT_INPUT][axis], pending);
        int bits = set_size(tile->axis[axis]);
        if (frequency >= 0 && time >= 0 && frequency + time < bits)
            return 1U << (32 - bits + frequency + time);
    }
    return 0;
}
