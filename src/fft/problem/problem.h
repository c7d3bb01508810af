// A transform request, after the API has checked it.
#ifndef FFT_PROBLEM_PROBLEM_H
#define FFT_PROBLEM_PROBLEM_H

#include <stdbool.h>
#include <stdint.h>

#include "fft/problem/format.h"

enum {
    FFT_MAX_RANK = 3,
    FFT_MAX_POINTS_LOG2 = 27, // in one transform
    FFT_MAX_TOTAL_LOG2 = 40,  // points in the whole batch
    FFT_HALF_BYTES = 2,       // a 16-bit real number
    FFT_POINT_BYTES = 4
};

typedef enum { FFT_C2C, FFT_R2C, FFT_C2R, FFT_R2R } fft_kind; // the last only with a filter

// Every stride counts real numbers of its side's format.
typedef struct {
    int64_t length;
    int64_t stride[FFT_IO]; // even on an interleaved complex side; never negative
} fft_span;

// What one side does besides plain loading or storing. All zero is nothing.
typedef struct {
    int64_t plane;                     // from a real part to its imaginary part; 0 if interleaved
    int64_t start[FFT_MAX_RANK];       // of the input among its padding, or of the output's crop
    int64_t length[FFT_MAX_RANK];      // the values that a transform has on this side; 0 for all
    const float *window[FFT_MAX_RANK]; // finite; valid only while planning
    bool shifted;                      // on every axis but the halved one of a half spectrum
    bool gated; // each value is multiplied by that of a second real array, which lies alike
} fft_side_options;

// What follows the power of a transform of rank 1.
typedef struct {
    int64_t count;        // 0 without bands
    const float *weights; // [count][values kept], finite; valid only while planning
    float log_floor;      // 0 without a logarithm
} fft_bands;

// Rank 1 only. An index of the batch is a signal of `count` transforms.
typedef struct {
    int64_t hop; // 0 without frames
    int64_t count;
    int64_t signal_length;
    int64_t first;  // where frame 0 starts in the signal: 0, or less
    int64_t stride; // from frame to frame on the other side, unless they are summed
    fft_io signal;  // FFT_OUTPUT is overlap-add
    bool reflects;  // no frame then reaches further out than one mirror image
    bool summed;    // with power, or
    bool crosses;   // X conj(Y) of two inputs that lie alike, as complex FP32
    bool divides;   // by the overlap-added squares of the output's window, where that is not 0
    bool window_per_call; // the signal's side has a window, which each call brings
    bool varies;          // a call may bring fewer frames and a shorter signal
    bool dense[FFT_IO];   // that side's batch strides then follow the call's lengths
} fft_frames;

// With a filter the axes are the data's, and the output's `start` and `length` pick from the whole
// result: n + taps - 1 values if linear, n if circular. It excludes frames, shifts, an input
// `length` and windows.
typedef struct {
    int64_t taps[FFT_MAX_RANK]; // all 0 without a filter; at most n if circular
    fft_format format;
    bool correlates;
    bool circular;
    bool per_channel; // a filter for each index of the last batch axis
    // The taps are the result: their gradient. The output's side is then a second input.
    bool is_gradient;
    bool
        is_transposed; // it is a caller's problem with the sides exchanged, for the data's gradient
} fft_filter;

// Axes come slowest first. The last one of a real transform has the real length n, and n/2 + 1
// values on the complex side.
typedef struct {
    fft_kind kind;
    fft_format format[FFT_IO];
    bool single; // FP32 arithmetic is required; otherwise half precision's digits are enough
    int rank;
    fft_span axes[FFT_MAX_RANK];
    int batch_rank; // at least 1; only the first may have length 0
    fft_span batch[FFT_MAX_RANK];
    bool pads_in_place; // a real transform in the default layout, whose rows grow when in place
    // Unless this is set, both sides of fft_problem_placed(problem, true) have the same strides,
    // but for the last axis of a real transform, along which both are dense. They also have numbers
    // of one size and all their values; there are no frames, no power and no linear filter.
    bool out_of_place_only;

    // Only the input of rank 1 may have a `length` over n. Its value j then adds to value j mod n.
    fft_side_options sides[FFT_IO];
    bool real_input;     // of a C2C, whose imaginary parts are then zeros
    bool nibbles;        // each of the input's int8 is one complex value of 4-bit parts
    float input_offset;  // of integers
    bool power;          // the output is real FP32
    bool flags_overflow; // calls may bring a flag
    fft_bands bands;
    fft_frames frames;
    fft_filter filter;
} fft_problem;

// Gives the problem the strides of dense row-major arrays, for a call out of place. A side whose
// `plane` is not 0 gets its planes one after the other. What overflows becomes INT64_MAX.
void fft_problem_make_dense(fft_problem *problem);
// Drops batch axes of length 1, and joins neighbours that step evenly. The order stays, and the
// axis of a filter's channels stays apart.
void fft_problem_join_batch(fft_problem *problem);
// For a problem whose frames have been given a call's count and signal length.
void fft_problem_close_up(fft_problem *problem);
// The problem as a call sees it.
fft_problem fft_problem_placed(const fft_problem *problem, bool in_place);

// Whether the side's elements are single numbers.
bool fft_problem_is_real(const fft_problem *problem, fft_io io);
// How many values the axis has on that side before any padding or crop, and with them.
int64_t fft_problem_whole_length(const fft_problem *problem, int axis, fft_io io);
int64_t fft_problem_length(const fft_problem *problem, int axis, fft_io io);
// The same as it lies in memory: a signal's length, or the count of bands, on a side that has them.
int64_t fft_problem_stored_length(const fft_problem *problem, int axis, fft_io io);
// Whether the side has an axis of frames, between the batch and the values.
bool fft_problem_stores_frames(const fft_problem *problem, fft_io io);
// The numbers in one element that lie next to each other: 2 if complex and interleaved, or else 1.
// Two nibbles count as one.
int fft_problem_element_numbers(const fft_problem *problem, fft_io io);
int64_t fft_problem_points(const fft_problem *problem);
// The batch's size, in which a signal counts once.
int64_t fft_problem_transforms(const fft_problem *problem);

// The run of a band's weights from the first that is not 0 to the last. Only those values count, so
// a NaN elsewhere does not reach the band.
typedef struct {
    int64_t first, count;
} fft_support;

fft_support fft_band_support(const fft_bands *bands, int64_t band, int64_t values);

static inline bool fft_problem_filters(const fft_problem *problem) {
    return problem->filter.taps[0] > 0;
}

static inline bool fft_problem_takes_window(const fft_problem *problem, fft_io io) {
    return problem->frames.window_per_call && problem->frames.signal == io;
}

static inline int64_t fft_problem_batch_bytes(const fft_problem *problem, int axis, fft_io io) {
    return problem->batch[axis].stride[io] * FFT_FORMAT_BYTES(problem->format[io]);
}

static inline int64_t fft_least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t fft_most(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t fft_clamp(int64_t value, int64_t least, int64_t most) {
    return fft_most(fft_least(value, most), least);
}

// Both operands are at least 0.
static inline int64_t fft_saturated_product(int64_t a, int64_t b) {
    int64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

#endif
