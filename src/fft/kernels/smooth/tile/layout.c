#include "fft/kernels/smooth/tile/layout.h"

static void list_digits(smooth_layout *layout, int dimension) {
    const smooth_radices *radices = &layout->shape.radices[dimension];
    uint32_t after = 1;
    for (int i = 0; i < radices->count; i++)
        after *= (uint32_t)radices->at[i];
    uint32_t before = 1;
    for (int i = 0; i < radices->count; i++) {
        uint32_t radix = (uint32_t)radices->at[i];
        after /= radix;
        layout->digits[layout->digit_count++] = (smooth_digit){dimension, radix, 0, before, after};
        before *= radix;
    }
}

static uint32_t whole_vectors(uint32_t words) {
    return (words + 3) / 4 * 4;
}

smooth_layout smooth_lay_out(const smooth_tile_shape *shape, bool padded) {
    smooth_layout layout = {.shape = *shape};
    for (int dimension = 0; dimension < shape->dimension_count; dimension++)
        list_digits(&layout, dimension);
    uint32_t stride = shape->order == SMOOTH_BATCH_FASTEST ? shape->transforms : 1;
    uint32_t points = shape->transforms;
    for (int i = layout.digit_count - 1; i >= 0; i--) {
        layout.digits[i].stride = padded ? smooth_padded_stride(stride) : stride;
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

void smooth_dimension_places(const smooth_layout *layout, int dimension, bool frequencies,
                             uint16_t *places) {
    uint32_t count = 1;
    places[0] = 0;
    for (int i = 0; i < layout->digit_count; i++) {
        const smooth_digit *digit = &layout->digits[frequencies ? i : layout->digit_count - 1 - i];
        if (digit->dimension != dimension)
            continue;
        for (uint32_t value = 1; value < digit->radix; value++)
            for (uint32_t lower = 0; lower < count; lower++)
                places[value * count + lower] = (uint16_t)(places[lower] + value * digit->stride);
        count *= digit->radix;
    }
    if (layout->shape.has_nyquist)
        places[count] = (uint16_t)layout->nyquist;
}

uint32_t smooth_time_place(const smooth_layout *layout, int dimension, uint32_t time) {
    uint32_t place = 0;
    for (const smooth_digit *digit = layout->digits; digit < layout->digits + layout->digit_count;
         digit++)
        if (digit->dimension == dimension)
            place += time / digit->after % digit->radix * digit->stride;
    return place;
}
