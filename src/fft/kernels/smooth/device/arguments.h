// Launch arguments of the mixed-radix kernels. A "table" is a byte offset into the plan's tables,
// or 0 for none. A "place" is a point's word in shared memory.
#ifndef FFT_KERNELS_SMOOTH_DEVICE_ARGUMENTS_H
#define FFT_KERNELS_SMOOTH_DEVICE_ARGUMENTS_H

#include "fft/kernels/common/amax.h"
#include "fft/kernels/common/divider.h"
#include "fft/kernels/common/real.h"
#include "fft/kernels/io/map.h"

enum {
    SMOOTH_MAX_RADIX = 32,
    SMOOTH_MAX_STAGES = 14,
    SMOOTH_MAX_DIMENSIONS = 3,
    SMOOTH_MAX_LOOPS = 11,
    SMOOTH_MAX_GAPS = 3,
    SMOOTH_MAX_MAPS = 4
};

// A warp takes 16 columns of a stage at once. A column's entry in the stage's table is its byte
// offset with its transform's number above that, or SMOOTH_NO_COLUMN, and then the angle of its
// twiddle for frequency 1.
enum {
    SMOOTH_GROUP_COLUMNS = 16,
    SMOOTH_GROUP_BYTES = 8 * SMOOTH_GROUP_COLUMNS,
    SMOOTH_TRANSFORM_SHIFT = 18,
    SMOOTH_MAX_TRANSFORMS = 4096
};
#define SMOOTH_NO_COLUMN 0x80000000U

// The words that each transform has in a table in shared memory, by their offsets.
typedef enum {
    SMOOTH_AMAX = 0,          // of the input
    SMOOTH_SPECTRUM_AMAX = 4, // of a filter's spectrum
    SMOOTH_NO_FACTOR = 8,     // 1
    SMOOTH_FILTER_EXPONENT = 12,
    SMOOTH_OUTPUT_PARTS = 16,  // two floats whose product is the result's factor, at any exponent
    SMOOTH_OUTPUT_FACTOR = 24, // that product, clamped
    SMOOTH_INPUT_FACTOR = 28,
    SMOOTH_SCALE_BYTES = 32
} smooth_scale_entry;

// A stage's epilogue: what follows its DFT.
typedef enum {
    SMOOTH_TWIDDLED,
    SMOOTH_SCALED_ALIKE,
    SMOOTH_SCALED_BY_TRANSFORM, // times a word of each transform's
    SMOOTH_SUMMED               // likewise, and then its power is added to the sums after the tile
} smooth_finish;

// The DFTs along one radix digit of the tile, in place; see stage.h.
typedef struct {
    uint32_t radix;
    uint32_t stride; // bytes
    uint32_t groups;
    uint32_t copies;                       // of each column of the table, with the same twiddles
    uint32_t copy_stride, copy_transforms; // what each adds to its offset and to its transform
    uint32_t columns, matrix;              // tables
    smooth_finish finish;
    uint32_t factor; // the offset of that word from a transform's first
    float scale;
    float sign; // of the exponent
} smooth_stage;

// Divides numbers below 2^16 by one that is too; see smooth_quotient.
typedef struct {
    uint32_t divisor, multiplier;
} smooth_divider;

// Where a point is, or what a step along an index adds to that.
typedef struct {
    int64_t address; // bytes
    int64_t origin;  // of a frame, on the first map
    int32_t x[SMOOTH_MAX_MAPS];
    int32_t u, v; // their product gives the phase
} smooth_cursor;

// A load or store of FP16 points at two nested strides needs no conversion, and takes the fastest
// of the first three paths that its pointer allows.
typedef enum { SMOOTH_BY_VECTORS, SMOOTH_BY_WORDS, SMOOTH_BY_HALVES, SMOOTH_BY_MAPS } smooth_path;

typedef struct {
    smooth_cursor step;
    smooth_divider length;
} smooth_dimension;

// With maps, a thread moves this many points of a row at once, so that their delays overlap.
enum { SMOOTH_ROW_BURST = 4 };
// A direct store reads so many places past its last.
enum { SMOOTH_SPARE_PLACES = 128 };

// The load or the store of a tile: `rows` of `run` points, in the order of memory.
typedef struct {
    uint8_t *data;
    smooth_cursor base;
    smooth_path path;
    smooth_divider run;
    uint32_t rows;
    uint32_t transform_points; // between transforms in that order; 0 if the run is the batch
    uint32_t places;           // table of 16 bits for each point
    // Where the tile has the order of memory, a place is the point's number plus a gap after each
    // so many.
    uint32_t in_order, in_vectors; // the latter if each four points are one vector there too
    smooth_divider gap_periods[SMOOTH_MAX_GAPS];
    uint32_t gap_bytes[SMOOTH_MAX_GAPS];
    uint32_t row_stride, point_stride; // bytes, for the paths without maps

    fft_format format;
    fft_packing packing;
    uint32_t joined;   // a point's two numbers are one aligned access
    int64_t imaginary; // bytes from a point's first number to its second
    float offset;
    float conjugation;               // 1, or -1 to conjugate
    uint32_t real_edges;             // some map has a real_length
    float edge_weight;               // on the values at their edges
    uint32_t lane_bits;              // log2 of the threads that share a row
    int64_t point_step;              // bytes
    int64_t straight_starts;         // a row that starts at a position below this is all one span
    uint32_t direct;                 // see direct.h
    int64_t direct_step, direct_hop; // between transforms: bytes, and along the first map
    int32_t run_step, run_u, run_v;  // what the next point of a row adds; the first to x[0]
    uint32_t dimension_count;        // of the rows, fastest first
    uint32_t batch_dimension;
    smooth_dimension dimensions[SMOOTH_MAX_DIMENSIONS];
    uint32_t map_count;
    fft_map maps[SMOOTH_MAX_MAPS];
    fft_phase phase;
} smooth_access;

// One level of the nest of loops that leads from tile to tile.
typedef struct {
    smooth_cursor step[FFT_IO];
    int64_t filter_step; // bytes
    fft_divider count;
} smooth_loop;

// How a pass finds the power of two that brings each transform's amax into [2^14, 2^15).
typedef enum {
    SMOOTH_AMAX_KNOWN,     // `amax` is known
    SMOOTH_AMAX_OF_MEMORY, // it reads the input twice
    SMOOTH_AMAX_OF_TILE    // the input is FP16, and a stage applies the power
} smooth_amax_source;

// Complex halves to multiply part of each transform by, as they lie in the tile.
typedef struct {
    uint32_t table, first, bytes;
} smooth_chirp;

// A filter's spectrum is kept as it lies in the tile, after a vector that starts with its exponent.
enum { SMOOTH_SPECTRUM_HEADER_BYTES = 16 };

typedef struct {
    const uint8_t *tables;
    uint32_t threads;
    uint32_t transforms;  // independent transforms in a tile
    int64_t batch_length; // the first loop walks the batch; its last tile may be partial
    uint32_t loop_count;
    uint32_t stage_count;
    uint32_t tile_bytes;
    uint32_t transform_bytes; // between transforms in the tile
    uint32_t sweep_bits;      // log2 of the threads that share a transform in sweeps.h

    fft_real_step real_step;
    uint32_t pairs; // table: two places and an angle for each pair of frequencies
    smooth_divider pair_count;
    float real_gain;

    uint32_t clears;       // the load leaves gaps, which must be zero
    uint32_t loaded_bytes; // of each transform, from its start, hold all of the input
    smooth_amax_source amax_source;
    uint32_t amax; // a float's bits: the least that a transform's is taken to be
    float gain;    // times 2^exponent, on top of the stages' scales
    int32_t exponent;
    uint32_t scale_table; // its byte offset in shared memory

    uint8_t *spectrum;
    uint32_t filter_stage; // the stage before which the tile is multiplied by it; 0 for none
    smooth_chirp chirps[FFT_IO];
    uint32_t prepares;        // the tile is stored to it instead
    uint32_t spectrum_bytes;  // of each transform's, after its header
    uint32_t spectrum_places; // table, unless it lies as the tile does

    uint32_t inner; // table, of a register-resident FFT's inner stages
    uint32_t lead;  // a block asks L2 for the input so many blocks on; or 0

    uint32_t power;
    uint32_t repeats; // tiles whose power a block sums, after the tile in shared memory; or 0
    uint32_t *overflow_flag;
    const float *window_amax; // of an input window that planning could not scale to 1; or NULL

    smooth_stage stages[SMOOTH_MAX_STAGES];
    smooth_loop loops[SMOOTH_MAX_LOOPS];
    smooth_access access[FFT_IO];
} smooth_arguments;

#endif
