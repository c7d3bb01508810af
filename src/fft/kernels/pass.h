// A pass is one trip of the data through the multiprocessors, in terms of axes and views. Solvers
// write passes, and kernel families turn them into launches.
#ifndef FFT_KERNELS_PASS_H
#define FFT_KERNELS_PASS_H

#include <math.h>

#include "fft/kernels/common/real.h"
#include "fft/kernels/io/view.h"

enum { FFT_MAX_INDICES = 10 };

typedef enum {
    FFT_TRANSFORM, // in the call's direction
    FFT_FORWARD,
    FFT_BACKWARD,
    FFT_CONVOLVE,  // forward, times a spectrum, and back
    FFT_PREPARE,   // forward, to make that spectrum
    FFT_REAL_STEP, // only pre- or post-processes
    FFT_COPY,      // only loads and stores; times a spectrum, if it names one
    FFT_FIND_AMAX, // of what that would store
    FFT_SUM,       // adds up frames, or products of spectra
    FFT_PROLOGUE,  // loads the caller's input as FP32
    FFT_EPILOGUE   // stores FP32 results as the caller's output
} fft_action;

// A factor of an axis. On load and on store, a step moves `step` along the axis, and adds to the u
// and v of the view's phase.
typedef struct {
    int axis;
    int64_t length[FFT_IO];
    int64_t step[FFT_IO];
    int32_t u[FFT_IO], v[FFT_IO];
    int64_t filter_rows; // what it adds to the row of the spectrum
} fft_index;

#define FFT_WHOLE_AXIS(axis, length) ((fft_index){axis, {length, length}, .step = {1, 1}})

// Of the call's scale s, the data holds about max(s, 1 / points); or with these `points`, none or
// all.
enum { FFT_UNSCALED = 0, FFT_SCALED = -1 };

typedef struct {
    bool dynamic; // each transform of a tile takes an exponent of its own; see common/amax.h
    int64_t points[FFT_IO];
    bool keeps_means;   // FP32 then holds 1 / points, as results that are dropped may be any size
    fft_real_step real; // of the transform, if two real values make each of these points
    double constant;    // a further factor on the result
    // Of the transform's input: the exponent of an integer format's bound, and whether it is BF16.
    int loaded_exponent;
    bool is_wide;
    int64_t taps; // of the filter in a tile, at most
} fft_scaling;

// A sum of m points is at most m times the largest input, and no larger than the largest unscaled
// output. So with this much of the scale it cannot overflow, if neither of those does. It is
// rounded down to 2^k / m. The sum of a constant is then exact, whose roundings would all go one
// way and add up from stage to stage.
static inline double fft_safe_scale(double scale, double points) {
    int exponent = 0;
    (void)frexp(scale * points * (1 + 1e-9), &exponent); // 1 / m may have been rounded down
    return ldexp(0.5, exponent > 1 ? exponent : 1) / points;
}

static inline double fft_held_scale(int64_t points, double scale) {
    return points == FFT_UNSCALED ? 1
           : points == FFT_SCALED ? scale
                                  : fft_safe_scale(scale, (double)points);
}

// The taps' polynomial h(z), or reversed h(1/z), acts times z^delay for each different delay.
typedef struct {
    int64_t delays[2];
    bool is_reversed;
} fft_placement;

typedef struct {
    fft_action action;
    const struct fft_family *family; // NULL until the search has chosen one
    const struct fft_kernel *kernel; // NULL leaves the choice to the family
    fft_view views[FFT_IO];
    int64_t batch[FFT_BATCH_AXES]; // of a chunk

    // The first indices are dimensions, slowest first, of which a tile has all. The rest are loops,
    // which lead from tile to tile as the batch does.
    int dimension_count, index_count;
    fft_index indices[FFT_MAX_INDICES];
    int64_t sizes[FFT_MAX_RANK]; // of the dimensions' FFTs

    fft_real_step real_step;
    float edge_gain; // on its DC and Nyquist; only FP32 kernels get another than 1
    int64_t real_lengths[FFT_MAX_RANK]; // of the axes that it mirrors; else 0
    // Where a real factor has left only the frequencies up to halved_length / 2 of this loop, the
    // side that has the half spectrum also moves their mirror images. The length is 0 elsewhere.
    int halved_loop;
    int64_t halved_length;
    fft_scaling scaling;
    double scale;       // a child plan's own, or 0 for the call's
    int sign;           // of the exponent, likewise
    bool takes_parts;   // its batch is that of its input's parts; see fft_view
    bool relays;        // the next pass shares its launch
    int cluster_blocks; // unless 0, the two meet in a cluster of so many; both have it

    fft_buffer spectrum;  // that it multiplies by, or prepares
    int channel_axis;     // the batch axis along which that changes, or -1
    int64_t filter_rows;  // that one channel has there
    fft_buffer amax;      // that it finds; a copy or a transform scales by it
    unsigned undoes;      // 1 << each buffer of amax whose scaling a copy takes back
    uint32_t share;       // the frames whose power one block sums; or 0
    fft_buffer conjugate; // a sum multiplies by that of its values, which lie as the input's
    bool divides;         // an overlap-add divides by its window's summed squares

    fft_placement placement; // of a filter over whole rows
} fft_pass;

// Its transforms along a batch axis, for each of the sequence's.
static inline int64_t fft_pass_parts(const fft_pass *pass, int axis) {
    return pass->takes_parts ? fft_parts(pass->views, axis) : 1;
}

// How many filters there are in `batch`, which is the pass's or a call's.
static inline int64_t fft_pass_channels(const fft_pass *pass, const int64_t batch[FFT_BATCH_AXES]) {
    return pass->channel_axis < 0 ? 1 : batch[pass->channel_axis];
}

// As a dimension of that size, or with 0 as a loop.
void fft_add_index(fft_pass *pass, fft_index index, int64_t size);
// The product of the sizes.
int64_t fft_tile_points(const fft_pass *pass);
// Those of all tiles of a chunk.
double fft_pass_points(const fft_pass *pass);
// The coordinates of an axis that it visits.
int64_t fft_pass_reach(const fft_pass *pass, fft_io io, int axis);
// What it loads or stores of a chunk, if it moves each value once, however frames overlap.
double fft_pass_bytes(const fft_pass *pass, fft_io io);

#endif
