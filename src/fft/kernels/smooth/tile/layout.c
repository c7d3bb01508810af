#include "fft/kernels/smooth/tile/tile.h"

static uint32_t whole_vectors(uint32_t words) {
    return (words + 3) / 4 * 4;
}

smooth_layout smooth_lay_out(const smooth_tile_shape *shape, bool padded) {
    smooth_layout layout = {.shape = *shape};
    for (int dimension = 0; dimension < shape->dimension_count; dimension++) {
        for (uint32_t i = 0, before = 1; i < (uint32_t)shape->radices[dimension].count; i++) {
            const uint32_t radix = (uint32_t)shape->radices[dimension].at[i];
            layout.digits[layout.digit_count++] = (smooth_digit){dimension, radix, 0, before, 1};
            for (uint32_t back = 2; back <= i + 1; back++)
                layout.digits[layout.digit_count - back].after *= radix;
            before *= smooth_digit_length(&layout, &layout.digits[layout.digit_count - 1]);
        }
    }
    uint32_t stride = shape->order == SMOOTH_BATCH_FASTEST ? shape->transforms : 1;
    uint32_t points = shape->transforms;
    for (int i = layout.digit_count - 1; i >= 0; i--) {
        // With the batch fastest, the tile stays whole rows of it.
        const bool is_rows = shape->order == SMOOTH_BATCH_FASTEST && i + 1 < layout.digit_count;
        const uint32_t row = stride % 16 ? 0 : layout.digits[layout.digit_count - 1].stride;
        layout.digits[i].stride = !padded   ? stride
                                  : is_rows ? stride + row
                                            : smooth_padded_stride(stride);
        stride = layout.digits[i].stride * layout.digits[i].radix;
        points *= layout.digits[i].radix;
    }
    layout.nyquist = stride;
    layout.transform_stride = 1;
    if (shape->order != SMOOTH_BATCH_FASTEST) {
        stride += shape->has_nyquist;
        stride = shape->order == SMOOTH_BATCH_ALIGNED ? whole_vectors(stride) : stride;
        // Transforms that start in other banks let the only stage, or a transposing load or store,
        // avoid conflicts.
        layout.transform_stride = padded && stride % 16 == 0 ? stride + 4 : stride;
        stride = layout.transform_stride * shape->transforms;
    }
    layout.words = whole_vectors(stride);
    layout.has_gaps = layout.words != points;
    return layout;
}

uint32_t smooth_place(const smooth_layout *layout, int dimension, bool is_frequency,
                      uint32_t index) {
    const smooth_digit *digit = layout->digits;
    uint32_t place =
        layout->shape.has_nyquist && index == digit->radix * digit->after ? layout->nyquist : 0;
    for (; digit < layout->digits + layout->digit_count; digit++)
        if (digit->dimension == dimension)
            place += index / (is_frequency ? digit->before : digit->after) %
                     smooth_digit_length(layout, digit) * digit->stride;
    return place;
}
