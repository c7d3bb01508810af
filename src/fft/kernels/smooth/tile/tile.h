// A tile's layout in shared memory, and the tables that describe it to its kernel.
// Stages work in place, by decimation in frequency, so the spectrum is left
// digit-reversed. With radices R1, R2 and R3, one place holds
//
//     the time (d1 R2 + d2) R3 + d3, and then the frequency (d3 R2 + d2) R1 + d1
//
// If the first stage is real, d1 is below Q = R1 / 2 + 1. A place then starts with the real values
// at d1 and at d1 + Q. The frequencies that it lacks are the mirror images of those that it has.
#ifndef FFT_KERNELS_SMOOTH_TILE_TILE_H
#define FFT_KERNELS_SMOOTH_TILE_TILE_H

#include "fft/kernels/common/roots.h"
#include "fft/kernels/common/tables.h"
#include "fft/kernels/smooth/tile/radices.h"
#include "runtime/half.h"

typedef struct {
    int dimension;
    uint32_t radix;
    uint32_t stride;        // words
    uint32_t before, after; // products of the earlier and of the later radices of its dimension
} smooth_digit;

typedef enum {
    SMOOTH_BATCH_FASTEST,
    SMOOTH_BATCH_SLOWEST,
    SMOOTH_BATCH_ALIGNED // slowest, and a whole number of vectors
} smooth_batch_order;

typedef struct {
    int dimension_count;
    smooth_radices radices[SMOOTH_MAX_DIMENSIONS]; // slowest first
    smooth_batch_order order;
    bool has_nyquist; // the one dimension has a place past its last
    uint32_t transforms;
} smooth_tile_shape;

typedef struct {
    smooth_tile_shape shape;
    int digit_count;
    smooth_digit digits[SMOOTH_MAX_DIMENSIONS * SMOOTH_MAX_DIGITS];
    uint32_t transform_stride, nyquist;
    uint32_t words; // a multiple of 4
    bool has_gaps;
} smooth_layout;

// `padded` spends room to avoid bank conflicts.
smooth_layout smooth_lay_out(const smooth_tile_shape *shape, bool padded);

// The radix of a real stage, or 0.
static inline uint32_t smooth_real_radix(const smooth_layout *layout, const smooth_digit *digit) {
    return digit->before == 1 ? (uint32_t)layout->shape.radices[digit->dimension].real : 0;
}

// The length of its DFTs.
static inline uint32_t smooth_digit_length(const smooth_layout *layout, const smooth_digit *digit) {
    const uint32_t real = smooth_real_radix(layout, digit);
    return real ? real : digit->radix;
}

// Of a time or a frequency of a dimension, or of its Nyquist value.
uint32_t smooth_place(const smooth_layout *layout, int dimension, bool is_frequency,
                      uint32_t index);

// A matrix is multiplied by this before it is rounded, so a stage must divide by it.
double smooth_matrix_gain(uint32_t radix);

// The word that multiplies a point's two parts, to give the real or the imaginary part of its
// product with a root.
uint32_t smooth_matrix_word(fft_host_root root, double gain, bool imaginary);

// The table holds the forward matrix, and smooth_matrix_bytes later the inverse one.
tc_status smooth_matrix_table(fft_tables *tables, uint32_t radix, uint32_t *table);
// The same for points of which the upper radix / 2 come as their conjugates.
tc_status smooth_mirrored_matrix_table(fft_tables *tables, uint32_t radix, uint32_t *table);
uint32_t smooth_matrix_bytes(uint32_t radix);

// The same for a real stage, whose table has one direction.
double smooth_real_matrix_gain(uint32_t radix);
tc_status smooth_real_matrix_table(fft_tables *tables, uint32_t radix, bool inverse,
                                   uint32_t *table);

typedef struct {
    int digit;
    bool returning;       // from frequencies to times, after a filter, the last digit first
    smooth_finish finish; // if it needs no twiddles
    uint32_t factor;      // as in smooth_stage
    uint32_t warps;
    bool is_last;     // to be planned
    bool is_mirrored; // see smooth_mirrored_matrix_table
} smooth_stage_spec;

// The instructions that the busiest of so many warps takes to go through all forward stages.
uint32_t smooth_expected_time(const smooth_layout *layout, uint32_t warps);

// Fills in all of `stage` but its sign and its scale.
tc_status smooth_plan_stage(const smooth_layout *layout, const smooth_stage_spec *spec,
                            fft_tables *tables, smooth_stage *stage);

enum { SMOOTH_BATCH_DIMENSION = -1 };

// The part of a dimension, or of the batch, that a load or store covers.
typedef struct {
    int dimension;
    uint32_t first, length;
} smooth_range;

// Sets the access's `places`, and its gaps if it has them. The ranges come fastest first.
tc_status smooth_plan_places(const smooth_layout *layout, const smooth_range *ranges,
                             int range_count, bool frequencies, fft_tables *tables,
                             smooth_access *access);

// The whole vectors of a transform that hold some times of its one dimension.
smooth_chirp smooth_time_range(const smooth_layout *layout, uint32_t first, uint32_t length);

// exp(-2 pi i u^2 / period) over a range of the one dimension, for u, u + 1, ...
tc_status smooth_plan_chirp(const smooth_layout *layout, smooth_range range, int64_t u,
                            int64_t period, fft_tables *tables, smooth_chirp *chirp);

// Sets the pass's `pairs` and `pair_count`, for its `real_step`.
tc_status smooth_plan_pairs(const smooth_layout *layout, fft_tables *tables,
                            smooth_arguments *args);

static inline smooth_divider smooth_divider_of(uint32_t divisor) {
    return (smooth_divider){divisor, UINT32_MAX / divisor};
}

#endif
