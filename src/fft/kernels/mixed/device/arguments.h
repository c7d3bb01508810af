// Launch arguments of the mixed-radix transforms. A block loads its tile, takes it through the
// stages of smooth/device/stage.h, and stores it. A load or a store is a few "walks", each of which
// moves some points between memory and their places, as its tables say. Around the stages, "sweeps"
// over the tile apply exponents, windows and 16-bit formats.
#ifndef FFT_KERNELS_MIXED_DEVICE_ARGUMENTS_H
#define FFT_KERNELS_MIXED_DEVICE_ARGUMENTS_H

#include "fft/kernels/relay/arguments.h"
#include "fft/kernels/smooth/device/arguments.h"

enum { MIXED_MAX_STAGES = 8, MIXED_MAX_LOOPS = 6, MIXED_MAX_WALKS = 10 };

// What a kernel is compiled for.
typedef enum {
    MIXED_LEAN,    // whole FP16 points, with nothing done to them, in one walk a side
    MIXED_GENERAL, // also real data and twiddles
    MIXED_MAPPED   // also formats and options
} mixed_level;

// A point's "slot" is its byte offset in the tile, with these in the other bits. On load, a marked
// point becomes the mean of itself and what its place holds. A real one is its own mirror image.
#define MIXED_PLACE 0x3fffcU
#define MIXED_MARKED 1U
#define MIXED_REAL 2U
#define MIXED_CONJUGATED 0x80000000U
#define MIXED_FLAGS (MIXED_MARKED | MIXED_REAL | MIXED_CONJUGATED)
// On a real side, the same bits say that memory lacks one of a word's two values.
#define MIXED_NO_FIRST MIXED_MARKED
#define MIXED_NO_SECOND MIXED_CONJUGATED
// The u of its twiddle W^(u v).
enum { MIXED_U_SHIFT = 18, MIXED_U_COUNT = 1 << 13 };

typedef enum {
    MIXED_POINTS,          // of a word each
    MIXED_GATHERED,        // the same on store, where a unit's places do not follow each other
    MIXED_AMENDED,         // the same on load, with what a slot asks but for a mean
    MIXED_TWIDDLED,        // likewise on either side, with a twiddle
    MIXED_AVERAGED,        // likewise on load, with means
    MIXED_IN_PARTS,        // a word's two halves lie apart in memory
    MIXED_CONVERTED,       // from integers, or to FP32
    MIXED_CONVERTED_PARTS, // any format, in parts, with whatever a slot asks
    MIXED_ZEROS            // stored as imaginary parts
} mixed_move;

// A "lane" is what a thread moves for one entry of a table: points with the same flags, at even
// steps through memory, the tile and the twiddle's u. A table has those of the first transform.
// Each step may be a "unit" of a few neighbours in memory.
typedef struct {
    uint32_t offset, slot; // of the first
    int32_t place_step;
    uint16_t count;
    int16_t u_step;
} mixed_entry;

enum { MIXED_MOST_STEPS = 32 };

// A load copies what it can to the tile as it is, since copies wait for nothing. Each thread then
// mends its own points there.
#define MIXED_IS_COPIED(move, width) \
    ((move) < MIXED_AVERAGED || ((move) == MIXED_IN_PARTS && (width) > 1))

// How the lanes reach the tile's other transforms.
typedef enum {
    MIXED_ALONG,  // each has the same lanes again
    MIXED_ACROSS, // likewise, but a unit's neighbours are of different ones
    MIXED_THROUGH // the steps of a lane go from one to the next
} mixed_course;

// Threads take "seats" in turn: `inner` lanes, then the same of the next group of transforms, and
// after all groups the next lanes. Each further round is so many lanes on. Where the points follow
// each other in memory, they may go as a "run" of vectors instead, which has a table of 16-bit
// places unless those are evenly spaced.
typedef struct {
    int64_t address;         // of its first point, at `first`; for an image, at `end` - 1
    int64_t imaginary;       // bytes between the parts of a word
    int32_t first, end;      // the part of the side's ranged loop that it is for
    uint32_t step;           // of a lane in memory
    uint32_t transform_step; // likewise
    int32_t transform_place; // the same in the tile
    uint32_t lanes;          // table
    uint32_t seats;
    smooth_divider inner, groups;
    uint32_t run_places; // table, or 0
    smooth_divider gap;  // without one, the places have `gap_bytes` after each so many
    uint32_t gap_bytes;
    uint32_t compact_bytes; // of each transform, if those are about all that it spans
    uint16_t rounds, round_lanes;
    uint16_t run_points; // of each transform, or 0
    uint16_t transforms; // that it is planned for; an image's are in falling order
    uint8_t group;       // transforms
    uint8_t course, move;
    uint8_t width_bits;   // log2 of a unit's points, where the pointer and a tile's end allow it
    uint8_t element_bits; // log2 of the bytes that a point has together in memory
    uint8_t plain_rounds; // the first so many have no flags
    uint8_t gathers : 1;  // a unit's places do not follow each other
    uint8_t waits : 1;    // for the walks before it
    uint8_t is_image : 1; // it goes to the mirror images of the tile's transforms
} mixed_walk;

// As fft_map, for an axis that is a loop.
typedef struct {
    uint32_t shift, length, start, count;
    uint32_t window; // table
} mixed_map;

// One level of the nest of loops that leads from tile to tile. The first walks the tiles' batch.
typedef struct {
    int64_t step[FFT_IO]; // bytes; 0 where the loop is ranged
    fft_divider count;
    uint32_t v;
    uint32_t items;      // the transforms of the call that a step passes
    uint16_t is_negated; // in the mirror image
    uint16_t map;        // 1 + its number among the maps, or 0
} mixed_loop;

// One loop of a side may be "ranged": each walk is then for a range of it, in which memory is even.
typedef struct {
    uint8_t *data;
    int64_t ranged_step; // bytes
    int32_t ranged_loop; // or -1
    uint32_t first_walk, end_walk;
    fft_format format;
    uint32_t is_real;
    uint32_t sweeps;
    uint32_t weights;        // table of a float for each value of the tile, or 0
    uint32_t shares_weights; // it has those of one row, for all
    uint32_t weight_step;    // bytes that it goes on by, with each tile along the ranged loop
} mixed_side;

// How a pass knows the power of two that brings each transform's amax into [2^14, 2^15).
typedef enum { MIXED_AMAX_KNOWN, MIXED_AMAX_OF_TILE, MIXED_AMAX_GIVEN } mixed_amax_source;

enum { MIXED_SWEEP_VECTORS = 4, MIXED_SWEEP_LANES = 8 }; // see mixed_item

// After the tile, shared memory has each of these for all of its transforms in turn.
// A stage without twiddles multiplies by one of the last two.
enum {
    MIXED_AMAX,
    MIXED_FIRST_FACTOR,
    MIXED_SECOND_FACTOR,
    MIXED_ONE,
    MIXED_LAST_FACTOR,
    MIXED_SCALE_WORDS
};

// A row of columns may end with a vector of padding.
#define MIXED_SCALED_TRANSFORMS(transforms) (((transforms) + 7) & ~3U)

typedef struct {
    const uint32_t *amax; // of each transform of the chunk, if it is given
    uint32_t *overflow_flag;
    mixed_amax_source source;
    int32_t loaded_exponent;    // that integers gain as they are loaded
    int32_t most_exponent;      // that the input gains in all
    uint32_t most_deferred;     // an exponent up to this may wait for the last stage
    uint32_t scales_last_stage; // with the result's factor too
    int32_t exponent;           // of the result, besides
    float unit, bias;           // an integer without its sign bit loads as number * unit + bias
    uint32_t sign_bits;
    uint32_t clears, tile_bytes;
    uint32_t is_columns;  // the tile's transforms are its fastest index
    smooth_divider line;  // vectors between the values of its slowest
    smooth_divider items; // of a sweep, that a line has
    uint32_t item_count;
    fft_io mapped_side;      // of the loops
    fft_divider batch_inner; // so many transforms along the batch share a value of its axis
    mixed_map maps[2];
} mixed_options;

typedef struct {
    const uint8_t *tables;
    uint32_t threads;
    uint32_t transforms, transform_bytes; // in a tile, and between them there
    uint32_t lead;                        // a block asks L2 for the input so many blocks on
    int64_t batch_length;                 // its last tile may be partial
    fft_phase phase;                      // of the twiddle, on the side that has one
    fft_io twiddled_side;
    fft_divider inner; // so many transforms along the batch share its v
    uint32_t loop_count, stage_count;
    uint32_t board; // its offset in shared memory
    mixed_side sides[FFT_IO];
    mixed_walk walks[MIXED_MAX_WALKS];
    mixed_loop loops[MIXED_MAX_LOOPS];
    smooth_stage stages[MIXED_MAX_STAGES];
    mixed_options options;
} mixed_arguments;

// It ends shared memory. Its last vector is a relay's mailbox.
enum { MIXED_BOARD_BYTES = 16 * (2 * FFT_IO + MIXED_MAX_WALKS + 1) };

enum { MIXED_CARRIED_BYTES = 30 << 10 };

// For a plan that may own no tables.
typedef struct {
    mixed_arguments pass;
    __attribute__((aligned(16))) uint8_t tables[MIXED_CARRIED_BYTES];
} mixed_carried;

// Each pass describes the first transform alone.
typedef struct {
    mixed_arguments passes[2];
    int64_t distances[3]; // to the next transform: in the input, between the passes, in the output
    fft_relay turns;
    uint32_t mailbox;
} mixed_relay;

#endif
