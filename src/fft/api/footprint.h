// The memory that one side of a problem occupies. Every distance here is in bytes.
#ifndef FFT_API_FOOTPRINT_H
#define FFT_API_FOOTPRINT_H

#include "fft/problem/problem.h"

enum { FFT_MAX_STEPS = 2 * FFT_MAX_RANK + 1, FFT_MAX_PERIODS = FFT_IO * FFT_MAX_STEPS };

typedef enum { FFT_ALONG_AXIS, FFT_ALONG_BATCH, FFT_ALONG_FRAMES, FFT_ALONG_PLANES } fft_step_kind;

typedef struct {
    int64_t length;
    int64_t stride;
    fft_step_kind kind;
    int axis;
} fft_step;

// Only the axes with several values have a step.
typedef struct {
    int64_t element;
    int count;
    fft_step steps[FFT_MAX_STEPS];
} fft_footprint;

// Each side keeps to the first `width` of every `length`, counted from its own start.
typedef struct {
    int64_t length;
    int64_t width[FFT_IO];
} fft_period;

fft_footprint fft_footprint_of(const fft_problem *problem, fft_io io);
// The same, but of a planar side's real parts alone.
fft_footprint fft_footprint_of_plane(const fft_problem *problem, fft_io io);
// From the start of the first element to the end of the last, or INT64_MAX if that overflows.
int64_t fft_footprint_extent(const fft_footprint *footprint);

// The rest is for footprints whose extents are within the limit.

// Some steps that are sure to reach one element twice, as a bit for each, or else 0. It finds
// every clash of up to two steps, and those of more that have too little room for their elements.
unsigned fft_footprint_find_clash(const fft_footprint *footprint);
// The periods that have room for both sides, next to each other. Returns how many there are.
int fft_footprint_find_periods(const fft_footprint sides[FFT_IO],
                               fft_period periods[FFT_MAX_PERIODS]);

#endif
