// What the host passes to each kernel of libtcsparse.
//
// A site's *position* is its place among the sorted keys, and its *row* is its place in the
// caller's arrays. A *slot* is an output's place in the order in which layers compute them.
#ifndef SPARSE_KERNELS_ARGUMENTS_H
#define SPARSE_KERNELS_ARGUMENTS_H

#include <stdbool.h>
#include <stdint.h>

enum { SPARSE_BATCH, SPARSE_X, SPARSE_Y, SPARSE_Z, SPARSE_AXES };

enum {
    SPARSE_MAX_KERNEL = 5,
    SPARSE_MAX_OFFSETS = SPARSE_MAX_KERNEL * SPARSE_MAX_KERNEL * SPARSE_MAX_KERNEL,
    SPARSE_THREADS = 256,    // in a block of the kernels that give each item a thread
    SPARSE_BOUNDS_SITES = 8, // for each thread of sparse_bounds
    SPARSE_SEARCH_THREADS = 128,
    SPARSE_SEARCH_QUERIES = 128, // for each warp of sparse_search
    SPARSE_BLOCK_KEYS = 256,     // that such a warp holds in shared memory
    SPARSE_GROUP_SLOTS = 16,     // the rows of one tensor-core product
    SPARSE_MASK_OFFSETS = 27,    // to a word of a group's mask
    SPARSE_SLOT_MULTIPLE = 256,  // the rows of every tile divide it
    SPARSE_STRETCHES = 256,      // of an offset's column, each of which one warp lists
    SPARSE_PEAKS = 128,          // blocks of sparse_measure for each array
    SPARSE_MEASURE_THREADS = 1024,
    SPARSE_MAX_COPIES = 3,
    SPARSE_GRADIENT_THREADS = 128,
    SPARSE_PARTS_AT_ONCE = 8, // that a warp of sparse_sum_parts loads
    SPARSE_FRAGMENT_FLOATS = 16 * 8
};

// Stands for a row or a position that does not exist. It is -1 as an int32_t.
#define SPARSE_NONE UINT32_MAX

// A key holds a site's distance from the low corner of its cloud's bounding box, in one field of
// bits for each axis. The batch has the highest, so keys sort as coordinates do.
typedef struct {
    int64_t low[SPARSE_AXES];
    uint32_t span[SPARSE_AXES]; // the largest distance
    uint32_t shift[SPARSE_AXES];
    uint32_t mask[SPARSE_AXES];
    uint32_t margin; // of empty voxels at each end of x, y and z, which the box includes
} sparse_box;

// Keys in ascending order, and after them SPARSE_BLOCK_KEYS more with every bit set.
typedef struct {
    uint64_t *keys;
    uint32_t *rows; // of each position, or NULL where the two are the same
    uint32_t count;
    sparse_box box;
} sparse_keys;

// What layers need of a map. `slots` is the count of outputs, rounded up.
typedef struct {
    uint32_t *output_rows; // [slots]
    uint32_t *input_rows;  // [offsets][slots]
    uint32_t *masks;       // [words][groups]: a bit for each offset that any slot of a group uses
    uint32_t slots, offsets;
} sparse_schedule;

typedef struct {
    uint32_t *words;
    uint64_t count; // of fours of words
} sparse_fill_arguments;

// The largest of each coordinate, and of its complement, with the sign bit flipped so that they
// compare as unsigned numbers. They start at zero.
typedef struct {
    uint32_t high[SPARSE_AXES], not_low[SPARSE_AXES];
} sparse_extremes;

// For sparse_bounds, sparse_encode and sparse_decode.
typedef struct {
    int32_t *coords;
    uint32_t columns;
    sparse_keys sites;
    sparse_extremes *extremes;
} sparse_coords_arguments;

typedef struct {
    sparse_keys sites;
    uint32_t *repeat; // raised to each position whose key is that of the one before
} sparse_repeats_arguments;

// Along one axis, a fine distance d past the margin has d + remainder = cell * stride + place. It
// feeds the coarse distance cell + lift - back[i] through each index i with place[i] == place, or
// in any place if there are no indices. That makes at most `choices` sites.
typedef struct {
    uint32_t stride, remainder, indices, choices;
    uint32_t place[SPARSE_MAX_KERNEL], back[SPARSE_MAX_KERNEL];
    int64_t lift;
} sparse_coarsening;

// Each fine site has a coarse key for each choice along all the axes. One that names no site has
// every bit set, as has one more at the end.
typedef struct {
    sparse_keys fine, coarse;
    sparse_coarsening axes[SPARSE_AXES];
} sparse_coarsen_arguments;

// Through kernel index i, a query at distance d looks for the target at distance
// d * stride + first + i * dilation. A segment is one offset's queries, or those of `run` offsets
// that are neighbours along z, and so ask for consecutive keys.
typedef struct {
    sparse_keys queries, targets;
    int64_t first[SPARSE_AXES];
    uint32_t stride[SPARSE_AXES], dilation[SPARSE_AXES];
    uint8_t index[SPARSE_MAX_OFFSETS][SPARSE_AXES]; // of each segment's first offset
    uint64_t
        key_step[SPARSE_MAX_OFFSETS]; // for sparse_search_near: from a site's key to that one's
    uint32_t segments, run;
    uint32_t *table; // [offsets][pitch]
    uint32_t pitch;
    bool transposed; // write queries at their targets' positions, and nothing for a miss
} sparse_search_arguments;

typedef struct {
    uint64_t pairs, padded_pairs;
    uint64_t fed_outputs; // those with a pair
} sparse_totals;

// For sparse_classify and sparse_arrange. A pattern is the sort key that says which offsets feed
// an output.
typedef struct {
    const uint32_t *table; // [offsets][slots]: the input's position, at the output's
    uint64_t *patterns;
    uint32_t *positions; // of the outputs that have those patterns
    uint32_t outputs, pattern_bits;
    uint8_t pattern_bit[SPARSE_MAX_OFFSETS];
    const uint32_t *input_rows, *output_rows; // as in sparse_keys
    sparse_schedule schedule;
    sparse_totals *totals;
} sparse_group_arguments;

typedef struct {
    sparse_schedule schedule;
    uint32_t outputs;
    int32_t *neighbors;
} sparse_neighbors_arguments;

// The rows that each offset joins, in the order of their positions, one offset after another.
typedef struct {
    uint32_t *input_rows, *output_rows;
} sparse_pairs;

// For sparse_count_pairs and sparse_list_pairs.
typedef struct {
    const uint32_t *table; // as in sparse_group_arguments
    uint32_t slots, outputs;
    uint32_t stretch;                         // positions, a multiple of 128
    uint32_t *counts;                         // [offsets][SPARSE_STRETCHES]
    uint64_t *totals;                         // [offsets], from zero
    const uint32_t *input_rows, *output_rows; // as in sparse_keys
    sparse_pairs pairs;
} sparse_pairs_arguments;

// The values of tcsparseFormat.
typedef enum { SPARSE_FP16, SPARSE_BF16, SPARSE_FP32 } sparse_format;

// The widest access, in values, that an array's address, width and pitch allow.
typedef enum { SPARSE_HALVES = 1, SPARSE_WORDS = 2, SPARSE_CHUNKS = 8 } sparse_access;

// Matrices of equal size in the caller's memory. Steps count values.
typedef struct {
    const char *start;
    int64_t matrix_step, row_step, column_step;
    uint32_t matrices, rows, columns;
    sparse_format format;
    bool in_chunks;
} sparse_view;

// A view's rows, written one after another as whole chunks of halves, padded with zeros.
typedef struct {
    sparse_view from;
    sparse_view gate; // unless its start is NULL, a value is kept only where this one is positive
    uint16_t *to;
    // Unless NULL, values are divided by 2^*exponent, which puts the largest in [2^14, 2^15).
    uint32_t *peaks;
    int32_t *exponent;
    uint32_t first_block; // of sparse_round
} sparse_copy;

// For sparse_measure and sparse_round.
typedef struct {
    sparse_copy copies[SPARSE_MAX_COPIES];
    uint32_t count;
    sparse_format format; // of all the copies
} sparse_copy_arguments;

// Rows of halves as a product reads them. They stand for themselves times 2^*exponent, if there is
// one. A row that is read in chunks has zeros from its last channel to the end of that chunk.
typedef struct {
    const uint16_t *rows;
    const int32_t *exponent;
    int64_t matrix_step; // from one offset's weights to the next's
    int32_t pitch;
    sparse_access access;
    bool transposed; // of weights: a row is an output channel's
} sparse_operand;

typedef struct {
    sparse_schedule schedule;
    sparse_operand input, weights;
    const char *bias;
    char *output;
    uint32_t input_channels, output_channels;
    int32_t output_pitch;
    uint32_t column_tiles;
    bool relu;
    sparse_format bias_format, output_format;
    sparse_access output_access;
} sparse_product_arguments;

// For the gradient kernels and sparse_sum_parts. Each offset's pairs are dealt to its parts, a step
// at a time. A part's sums are fragments of 16 input by 8 output channels, in the order of tc_mma's
// lanes.
typedef struct {
    sparse_pairs pairs;
    sparse_operand input, gradient; // in chunks
    float *sums;      // [parts][input_fragments][output_fragments][SPARSE_FRAGMENT_FLOATS]
    float *bias_sums; // [bias_parts][8 * output_fragments]
    float *weights, *bias;
    uint64_t offset_step, input_step, output_step; // of `weights`
    uint32_t input_channels, output_channels;
    uint32_t input_fragments, output_fragments;
    uint32_t row_tiles, column_tiles;
    uint32_t offsets;
    uint32_t first_bias_part; // of those that are the bias's too, or SPARSE_NONE
    uint32_t bias_parts;
    uint32_t bias_blocks, teams; // of sparse_sum_parts
    bool is_beside;              // the product that makes the input's gradient
    uint32_t first_part[SPARSE_MAX_OFFSETS + 1];
    uint64_t first_pair[SPARSE_MAX_OFFSETS + 1];
} sparse_gradient_arguments;

typedef struct {
    sparse_copy source; // its views only
    float *sums;        // as bias_sums above
    uint32_t parts;
    uint32_t row_lanes; // a power of two, up to 32
} sparse_rows_arguments;

#endif
