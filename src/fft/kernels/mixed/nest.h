// A pass's indices as steps through memory, with the loop along which its tiles lie.
#ifndef FFT_KERNELS_MIXED_NEST_H
#define FFT_KERNELS_MIXED_NEST_H

#include "fft/kernels/mixed/kernel.h"

// How a loop's mirror image steps.
typedef enum { MIXED_ALIKE, MIXED_NEGATED, MIXED_HALVED } mixed_mirror;

typedef struct {
    int axis; // of the transform, or FFT_MAX_RANK plus one of the batch
    int64_t length;
    int64_t kept;         // on the side of the frequencies
    int64_t unit[FFT_IO]; // the coordinates of its axis that a step passes
    int64_t step[FFT_IO]; // bytes
    int64_t v;            // that a step adds to the twiddle's
    int64_t inner;        // or that so many steps do
    int64_t axis_inner;   // the steps that share a coordinate, where faster axes have joined it
    mixed_mirror mirror;
} mixed_span;

typedef struct {
    const fft_pass *pass;
    fft_io times, frequencies; // the sides. A C2R goes back from the frequencies, stage by stage.
    bool is_relayed;
    bool is_real; // the times are
    int twiddled; // the dimension whose frequency is a twiddle's u, or -1
    int64_t address[FFT_IO];
    bool mapped[FFT_IO][FFT_MAX_RANK]; // its strides do not say all
    int dimension_count, loop_count;
    mixed_span dimensions[FFT_MAX_RANK];
    mixed_span loops[FFT_MAX_INDICES + FFT_BATCH_AXES]; // the tiles' batch first
    int64_t transforms;                                 // along all loops
    int ranged[FFT_IO];                                 // as in mixed_side
    // The bytes that lie together in one transform, and whether the next goes on from there.
    int64_t run[FFT_IO];
    bool batch_goes_on[FFT_IO];
    bool is_scattered[FFT_IO]; // no two values are neighbours
} mixed_nest;

// False if the family cannot do the pass. In a relay, the nest is that of one transform.
bool mixed_nest_of(const fft_pass *pass, bool in_relay, mixed_nest *nest);
// Of nest.c's spans, it picks the batch and the ranged loops. False if none will do.
bool mixed_choose_batch(mixed_nest *nest);

static inline bool mixed_is_batch(const mixed_span *span) {
    return span->axis >= FFT_MAX_RANK;
}

static inline bool mixed_is_mapped(const mixed_nest *nest, fft_io io, const mixed_span *span) {
    return !mixed_is_batch(span) && nest->mapped[io][span->axis];
}

// The dimension on that axis, or NULL.
static inline const mixed_span *mixed_dimension_on(const mixed_nest *nest, int axis) {
    for (int i = 0; i < nest->dimension_count; i++)
        if (nest->dimensions[i].axis == axis)
            return &nest->dimensions[i];
    return NULL;
}

static inline int64_t mixed_batch_step(const fft_view *view, int axis) {
    return axis == FFT_FRAMES && view->hop ? fft_saturated_product(view->hop, view->maps[0].stride)
                                           : view->batch[axis];
}

// Has the bits of the steps of all loops but the batch, and of a relay's from transform to
// transform.
static inline int64_t mixed_outer_steps(const mixed_nest *nest, fft_io io) {
    int64_t steps =
        nest->pass->batch[0] > 1 && nest->is_relayed ? nest->pass->views[io].batch[0] : 0;
    for (int i = 1; i < nest->loop_count; i++)
        steps |= nest->loops[i].step[io];
    return steps;
}

// Whether the side has the mirror images of its points in their stead.
static inline bool mixed_mirrors(const mixed_nest *nest, fft_io io) {
    return io == nest->frequencies && (nest->is_real || nest->pass->halved_length);
}

// Whether the two numbers of a word lie apart in memory.
static inline bool mixed_is_in_parts(const mixed_nest *nest, fft_io io) {
    const fft_view *view = &nest->pass->views[io];
    return (nest->is_real && io == nest->times) || view->is_planar ||
           (!view->power && view->imaginary != FFT_FORMAT_BYTES(view->format));
}

// What one lane of a walk has together in memory.
static inline int64_t mixed_lane_bytes(const mixed_nest *nest, fft_io io) {
    const fft_view *view = &nest->pass->views[io];
    return (int64_t)FFT_FORMAT_BYTES(view->format) *
           (view->power || mixed_is_in_parts(nest, io) ? 1 : 2);
}

#endif
