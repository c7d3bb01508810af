// What one pass must do, in terms of axes and buffers, before it is cut into tiles.
#ifndef FFT_KERNELS_PASS_H
#define FFT_KERNELS_PASS_H

#include "fft/kernels/smooth/device/registry.h"
#include "fft/problem/problem.h"

// The batch axes are the problem's three, and then the frames.
enum { FFT_FRAMES = FFT_MAX_RANK, FFT_BATCH_AXES };

typedef enum {
    FFT_IN,
    FFT_OUT,
    FFT_TAPS,
    FFT_TABLES, // which hold the 1 that a chirp is made from
    FFT_WORK,
    FFT_SUMS,
    FFT_BUFFERS
} fft_buffer;

// A buffer as one end of a pass sees it. Distances are bytes.
typedef struct {
    fft_buffer buffer;
    int64_t address;
    fft_format format;
    fft_packing packing;
    int64_t imaginary;
    float offset, edge_weight;
    fft_map maps[FFT_MAX_RANK];
    int32_t x[FFT_MAX_RANK]; // the coordinates at which every index is 0
    int64_t batch[FFT_BATCH_AXES];
    int64_t hop;    // what a frame adds to the origin of axis 0, instead of a distance
    int64_t frames; // how many take that hop
    bool conjugates;

    // Points are multiplied by exp(2 pi i sign u v / period), if the period is not 0.
    int64_t period;
    int sign;
    int32_t u, v;
    bool follows_direction;     // an inverse transform negates the sign
    bool conjugates_in_inverse; // so that one chirp's spectrum serves both directions
} fft_view;

enum { FFT_FIRST_BATCH_AXIS = FFT_MAX_RANK, SMOOTH_LEAST_SHARE = 8 };

// A part of an axis. On each end, a step moves `step` along it, and adds to the phase's factors.
typedef struct {
    int axis; // a transform axis, or FFT_FIRST_BATCH_AXIS plus a batch axis
    int64_t length[FFT_IO];
    int64_t step[FFT_IO];
    int32_t u[FFT_IO], v[FFT_IO];
    int64_t filter_rows;
} fft_index;

typedef enum {
    FFT_TRANSFORM, // in the call's direction
    FFT_FORWARD,
    FFT_BACKWARD,
    FFT_CONVOLVE, // forward, times a filter's spectrum, and back
    FFT_PREPARE   // forward, to make that spectrum
} fft_action;

// How much of the call's scale s the data holds: max(s, 1 / points), or one of these.
enum { FFT_UNSCALED = 0, FFT_SCALED = -1 };

typedef struct {
    bool dynamic; // each side takes an exponent of its own, and means through the stages
    int64_t points[FFT_IO];
    double constant; // a further factor on the result
    int64_t taps;    // of the filter in a tile, at most
} fft_scaling;

typedef struct {
    fft_action action;
    fft_real_step real_step;
    fft_scaling scaling;
    bool power, flags_overflow;
    bool varies;    // each call sets the distances between signals, so no tile may span several
    int spectrum;   // which of the plan's spectra it uses or makes
    uint32_t share; // the frames whose power a block sums: 0, or in tiles a multiple of
                    // SMOOTH_LEAST_SHARE
    const smooth_kernel *line; // that runs it, or that it prepares a spectrum for; or NULL
    fft_view views[FFT_IO];
    int dimension_count, loop_count;
    fft_index dimensions[SMOOTH_MAX_DIMENSIONS]; // slowest first
    int64_t sizes[SMOOTH_MAX_DIMENSIONS];        // of their FFTs
    fft_index loops[SMOOTH_MAX_LOOPS];
} fft_pass;

#endif
