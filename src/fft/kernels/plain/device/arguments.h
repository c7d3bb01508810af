// Launch arguments of the plain mixed-radix kernels. A block loads its tile, takes it through the
// stages of smooth/device/stage.h, and stores it. A load or a store is a few "walks", each of which
// moves some points between memory and their places, as its tables say.
#ifndef FFT_KERNELS_PLAIN_DEVICE_ARGUMENTS_H
#define FFT_KERNELS_PLAIN_DEVICE_ARGUMENTS_H

#include "fft/kernels/relay/arguments.h"
#include "fft/kernels/smooth/device/arguments.h"

enum { PLAIN_MAX_STAGES = 10, PLAIN_MAX_LOOPS = 8, PLAIN_MAX_WALKS = 6, PLAIN_BURST = 8 };

// A point's "slot" is its byte offset in the tile, with these in the other bits. A marked point
// becomes the mean of itself and what its place holds, or on store is its own mirror image.
#define PLAIN_PLACE 0x3fffcU
#define PLAIN_MARKED 1U
#define PLAIN_CONJUGATED 0x80000000U
#define PLAIN_ALONE PLAIN_CONJUGATED // on a real side: the word has no second value
// The u of its twiddle W^(u v).
enum { PLAIN_U_SHIFT = 18, PLAIN_U_COUNT = 1 << 13 };
// In a run's table, 16 bits hold a place's word. The highest may stand for the walk's `flag`.
enum { PLAIN_FLAG_SHIFT = 15, PLAIN_NOWHERE = 0xffff };

typedef enum {
    PLAIN_POINTS,   // of a word each
    PLAIN_AMENDED,  // the same on load, through registers, for what a slot or a twiddle asks
    PLAIN_IN_PARTS, // a word's two halves lie apart in memory
} plain_move;

// A "run" is contiguous in memory, and has a table of places unless they are evenly spaced. In a
// "grid", a point is the sum of a lane and a step. Their tables have a byte offset and a slot
// for each, and the tile's transforms are the slowest index of one of the two.
typedef struct {
    plain_move move;
    uint32_t width;           // of the units, in lanes, where the pointer and a tile's end allow it
    uint32_t gathers;         // a unit's places do not follow each other
    uint32_t lanes, steps;    // tables; a run has no steps
    uint32_t lane_count[2];   // is [0] + [1] * the transforms that it takes
    uint32_t step_count[2];   // likewise
    smooth_divider units[2];  // in a whole tile's lanes: of 1, and of `width`
    smooth_divider gap;       // a run without a table has `gap_bytes` after each so many places
    uint32_t gap_bytes;
    uint32_t flags, flag;     // of all a run's slots, and of some
    uint32_t compact_bytes;   // of each transform, if those are about all that it spans
    uint32_t waits;           // for the walks before it
    uint32_t is_image;        // it goes to the mirror images of the tile's transforms
    uint32_t transforms;      // in its tables; an image's are in falling order
    int32_t first, end;       // the frequencies of the halved loop that it is for
} plain_walk;

// How a loop's mirror image steps.
typedef enum { PLAIN_ALIKE, PLAIN_NEGATED, PLAIN_HALVED } plain_mirror;

// One level of the nest of loops that leads from tile to tile. The first walks the tiles' batch.
typedef struct {
    int64_t step[FFT_IO]; // bytes
    fft_divider count;
    uint32_t v;
    plain_mirror mirror;
} plain_loop;

typedef struct {
    uint8_t *data;
    int64_t imaginary;     // bytes between the parts of a word
    int64_t halved_step;   // bytes
    int32_t halved_length; // as in fft_pass, on the side of the half spectrum
    uint32_t first_walk, end_walk;
    fft_phase phase;
} plain_side;

typedef struct {
    const uint8_t *tables;
    uint32_t threads;
    uint32_t transforms, transform_bytes; // in a tile, and between them there
    int64_t batch_length;                 // its last tile may be partial
    fft_divider inner;                    // so many transforms along it share a v
    uint32_t lead;                        // a block asks L2 for the input so many blocks on
    uint32_t loop_count, stage_count;
    plain_side sides[FFT_IO];
    plain_walk walks[PLAIN_MAX_WALKS];
    plain_loop loops[PLAIN_MAX_LOOPS];
    smooth_stage stages[PLAIN_MAX_STAGES];
} plain_arguments;

// Each pass describes the first transform alone.
typedef struct {
    plain_arguments passes[2];
    int64_t distances[3]; // to the next transform: in the input, between the passes, in the output
    fft_relay turns;
    uint32_t mailbox;
} plain_relay;

#endif
