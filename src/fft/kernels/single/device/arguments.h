// A block takes a tile through a list of steps, in place in shared memory, with a barrier between
// them. A table says where each of a step's jobs lies, in the tile and in memory, so the kernel
// knows nothing of ranks, digit reversal or padding.
//
// A place counts the floats of the tile. A tile has lines, of which the last tile may lack some.
// An inverse transform is conj(F(conj x)), so every butterfly is a forward one.
#ifndef FFT_KERNELS_SINGLE_DEVICE_ARGUMENTS_H
#define FFT_KERNELS_SINGLE_DEVICE_ARGUMENTS_H

#include "fft/kernels/io/map.h"
#include "fft/kernels/relay/arguments.h"

enum {
    SINGLE_MAX_LOOPS = 10,
    SINGLE_MAX_STEPS = 20,
    SINGLE_MAX_THREADS = 1024,
    SINGLE_LARGEST_RADIX = 16, // but for the primes up to 31, in a kernel with half the threads
    SINGLE_POINT_BYTES = 8,
    SINGLE_NO_LINE = 0xffff
};

// clang-format off
#define SINGLE_FOR_EACH_RADIX(visit)                                                       \
    visit(1) visit(2) visit(3) visit(4) visit(5) visit(6) visit(7) visit(8) visit(9)       \
    visit(10) visit(11) visit(12) visit(13) visit(14) visit(15) visit(16) visit(17)        \
    visit(19) visit(23) visit(29) visit(31)
// clang-format on

// The spectrum that a pass multiplies by is a third side, after the input and the output.
enum { SINGLE_SPECTRUM = FFT_IO, SINGLE_SIDES };

// A cursor has a coordinate for each axis, and then the frame's number.
enum { SINGLE_FRAME = 3, SINGLE_COORDINATES };

// The words of a job follow each kind. The first is always place | line << 16.
typedef enum {
    // Butterflies: the index of their twiddle | u << 16; the offset in the input or the spectrum,
    // or else v; the offset in the output, or else v. An inner stage has the first two words
    // of two jobs, which are as many apart as there are threads.
    SINGLE_STAGE,
    // The real step on a point and its mirror image: the latter's place | k << 16; -i w^k.
    SINGLE_FOLD,
    SINGLE_PAIRED, // that and a stage, on a butterfly and its mirror image; as a fold
    SINGLE_AMAX,   // of each line, and of its spectrum; as a stage
    // The sweeps move single points: the offset.
    SINGLE_COPY,
    SINGLE_CHIRP,   // and then a factor. An odd offset's imaginary part is ignored.
    SINGLE_MIRROR,  // and then -i w^k. It loads the mirror image too, for half a real step.
    SINGLE_MAP,     // see single_options for its further tables
    SINGLE_REFLECT, // from the conjugate at the place that it has for an offset
    SINGLE_CLEAR    // its count is of vectors, and it ignores its table
} single_kind;

enum {
    SINGLE_LOADS = 1,
    SINGLE_STORES = 2,
    SINGLE_POSTPROCESSES = 4,
    // Before the butterflies.
    SINGLE_NORMALISES = 8,  // by the line's exponent
    SINGLE_MULTIPLIES = 16, // by the spectrum
    SINGLE_EXTENDS = 32,    // the upper half of the legs is the conjugate of the lower
    // After them.
    SINGLE_ROTATES = 64,   // by the output's phase
    SINGLE_RESTORES = 128, // the exponents
    SINGLE_UNROTATES = 256 // by the input's phase, on loading
};

// What the kernel switches on: one of these, plus the radix or the kind.
enum {
    SINGLE_ANY_STAGE = 0,
    SINGLE_INNER_STAGE = 32, // it has no flags
    SINGLE_PAIRED_LOAD = 64,
    SINGLE_PAIRED_STORE = 80,
    SINGLE_OTHER = 96
};

enum { SINGLE_LEAST_PAIRED = 3, SINGLE_LARGEST_PAIRED = 8 };
// clang-format off
#define SINGLE_FOR_EACH_PAIRED(visit) visit(3) visit(4) visit(5) visit(6) visit(7) visit(8)
// clang-format on

typedef struct {
    uint32_t code, flags;
    uint32_t jobs, twiddles; // tables; the second holds w and w^4, and may be 0 for none
    uint32_t count;          // of the jobs
    uint32_t leg;            // bytes between a butterfly's points in the tile
    float gain;
    uint16_t kind, radix;
} single_step;

typedef enum {
    SINGLE_JOINED, // a point's two numbers are one aligned access
    SINGLE_APART,
    SINGLE_REAL
} single_form;

// Distances are bytes.
typedef struct {
    uint8_t *data;
    int64_t imaginary;
    int64_t distance; // to the next transform of a relay
    int32_t leg;      // between a butterfly's points
    // For the real step: from one k and line to the next, and to k = M. A spectrum's `point` is
    // the leg of the search for its amax.
    int32_t point, line, nyquist;
    float gains[2]; // of the real and imaginary parts
    single_form form;
} single_side;

// From one tile to the next.
typedef struct {
    int64_t address[SINGLE_SIDES];
    fft_divider length;
    int32_t coordinate; // the one that it moves
    int32_t x[FFT_IO], u[FFT_IO], v[FFT_IO];
} single_loop;

typedef struct {
    const uint8_t *tables;
    single_side sides[SINGLE_SIDES];
    fft_phase phases[FFT_IO];
    uint32_t leg_u[FFT_IO]; // what a leg adds to u in the stage that rotates
    uint32_t threads, step_count, loop_count;
    uint32_t lines, all_lines; // of a tile, and along the first loop
    // A dense input of `span` bytes is asked of L2 in even parts, `lead` bytes ahead of the tiles.
    uint32_t ahead_bytes, lead;
    uint64_t span;
    // In a convolution each line has two words there: the amax of its data and of its spectrum.
    uint32_t amax_place, searches_spectrum;
    int32_t exponent; // that the result takes besides theirs
    float edge_gain;  // of the real step, on DC and Nyquist
    single_step steps[SINGLE_MAX_STEPS];
    single_loop loops[SINGLE_MAX_LOOPS];
} single_pass;

// What a sweep needs to load or store through a view's maps.
typedef struct {
    fft_map maps[3];
    int64_t hop;
    uint32_t *overflow_flag; // or NULL
    int32_t x[3], u, v;      // of the first tile
    uint32_t mapped;         // a bit for each axis whose map counts
    // Tables with two words for each job, or 0: x[0] and x[1]; x[2]; u and v.
    uint32_t slow_coordinates, last_coordinates, phases;
    fft_format format;
    float offset, conjugation, edge_weight;
    uint8_t rank, is_pairs; // each number of a pair is a job
    uint8_t line_hops;      // a tile's lines are frames
    uint8_t is_weighted, power;
    uint8_t drops_imaginary; // of a half spectrum's values that are their own mirror images
} single_options;

typedef struct {
    single_pass pass;
    single_options options[FFT_IO];
} single_arguments;

// Two passes without options that meet in L2, or in the shared memory of a cluster. In a relay each
// describes the first transform alone.
typedef struct {
    single_pass passes[2];
    fft_relay turns;
    uint32_t mailbox;  // past the tile: the relay's ticket, or a word for each thread of a cluster
    uint32_t leg_bits; // log2 of the legs that a butterfly finds in each block of the cluster
} single_pair;

// The real step as a pass of its own. A job is a point and its mirror image.
enum { SINGLE_MIRROR_THREADS = 128, SINGLE_MIRROR_BURST = 4 };

typedef struct {
    single_side sides[FFT_IO];
    int64_t strides[FFT_IO][3 + 3];     // along the batch, and then the axes; bytes
    fft_divider lengths[3 + 2], blocks; // the latter of one row
    uint32_t rows, lane_bits;           // the latter is log2 of the threads that share a row
    uint32_t preprocesses;
    uint32_t half; // M
    float edge_gain;
    fft_phase phase;
} single_mirror_arguments;

#endif
