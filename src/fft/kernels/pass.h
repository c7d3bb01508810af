// What one pass must do, in terms of axes and buffers, before it is cut into tiles.
#ifndef FFT_KERNELS_PASS_H
#define FFT_KERNELS_PASS_H

#include "fft/kernels/smooth/device/registry.h"
#include "fft/problem/problem.h"

// The batch axes are the problem's three, and then the frames.
enum { MIX_FRAMES = FFT_MAX_RANK, MIX_BATCH_AXES };

typedef enum {
    MIX_INPUT,
    MIX_OUTPUT,
    MIX_FILTER,
    MIX_TABLES, // which hold the 1 that a chirp is made from
    MIX_WORK,
    MIX_SUMS,
    MIX_BUFFERS
} mix_buffer;

// A buffer as one end of a pass sees it. Distances are bytes.
typedef struct {
    mix_buffer buffer;
    int64_t address;
    fft_format format;
    mix_packing packing;
    int64_t imaginary;
    float offset, edge_weight;
    mix_map maps[FFT_MAX_RANK];
    int32_t x[FFT_MAX_RANK]; // the coordinates at which every index is 0
    int64_t batch[MIX_BATCH_AXES];
    int64_t hop;    // what a frame adds to the origin of axis 0, instead of a distance
    int64_t frames; // how many take that hop
    bool conjugates;

    // Points are multiplied by exp(2 pi i sign u v / period), if the period is not 0.
    int64_t period;
    int sign;
    int32_t u, v;
    bool turns_with_direction;  // an inverse transform negates the sign
    bool conjugates_in_inverse; // so that one chirp's spectrum serves both directions
} mix_view;

enum { MIX_FIRST_BATCH_INDEX = FFT_MAX_RANK, MIX_LEAST_SHARE = 8 };

// A part of an axis. On each end, a step moves `step` along it, and adds to the phase's factors.
typedef struct {
    int axis; // a transform axis, or MIX_FIRST_BATCH_INDEX plus a batch axis
    int64_t length[FFT_ENDS];
    int64_t step[FFT_ENDS];
    int32_t u[FFT_ENDS], v[FFT_ENDS];
    int64_t filter_rows;
} mix_index;

typedef enum {
    MIX_TRANSFORM, // in the call's direction
    MIX_FORWARD,
    MIX_BACKWARD,
    MIX_CONVOLVE, // forward, times a filter's spectrum, and back
    MIX_PREPARE   // forward, to make that spectrum
} mix_action;

// How much of the call's scale s the data holds: max(s, 1 / points), or one of these.
enum { MIX_UNSCALED = 0, MIX_SCALED = -1 };

typedef struct {
    bool surveyed; // each side takes an exponent of its own, and means through the stages
    int64_t points[FFT_ENDS];
    double constant; // a further factor on the result
    int64_t taps;    // of the filter in a tile, at most
} mix_scaling;

typedef struct {
    mix_action action;
    fft_folding folding;
    mix_scaling scaling;
    bool power, flags_overflow;
    bool varies;  // each call sets the distances between signals, so no tile may span several
    int spectrum; // which of the plan's spectra it uses or makes
    uint32_t
        share; // the frames whose power a block sums: 0, or in tiles a multiple of MIX_LEAST_SHARE
    const mix_kernel *line; // that runs it, or that it prepares a spectrum for; or NULL
    mix_view views[FFT_ENDS];
    int dimension_count, loop_count;
    mix_index dimensions[MIX_MAX_DIMENSIONS]; // slowest first
    int64_t sizes[MIX_MAX_DIMENSIONS];        // of their FFTs
    mix_index loops[MIX_MAX_LOOPS];
} mix_task;

#endif
