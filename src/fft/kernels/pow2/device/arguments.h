// Launch arguments. Strides count halves (16 bits), and a phase is an angle in units of 2^-32 of a
// circle.
#ifndef FFT_KERNELS_POW2_DEVICE_ARGUMENTS_H
#define FFT_KERNELS_POW2_DEVICE_ARGUMENTS_H

#include <stdint.h>

#include "fft/kernels/common/divider.h"
#include "fft/kernels/common/real.h"
#include "fft/kernels/pow2/device/shape.h"
#include "fft/kernels/relay/arguments.h"

enum { POW2_MAX_LOOPS = 8, POW2_MAX_ROUNDINGS = 6 };

// Strides in the input, in the output, and in the dense index of a transform's points.
enum { POW2_INDEX = FFT_IO, POW2_STRIDES };

enum { POW2_NO_IMAGINARY = -1 }; // on a real side whose rows have length 1

// How a pass loads or stores its tiles, fastest first.
typedef enum {
    POW2_BY_VECTORS, // 16 bytes at a time
    POW2_BY_WORDS,   // the fastest dimension is dense
    POW2_BY_POINTS,  // any strides that keep a point in one word
    POW2_BY_HALVES,  // any at all
    // The rest find points by their dense index; see series.h.
    POW2_BY_PREPROCESSING, // each point from two of a half spectrum's
    POW2_BY_COLUMN_PAIRS,  // columns, and their mirror images
    POW2_BY_POSTPROCESSING
} pow2_path;

// The complex side of a real transform, fastest axis first.
typedef struct {
    int64_t stride[3];
    uint32_t bits[3]; // the first axis has 2^bits + 1 values
    uint32_t tops;    // each axis' top bit in the dense index
    float gain;       // of C2R pre-processing, or of R2C post-processing before a store
} pow2_spectrum;

// One level of the nest of loops that leads from tile to tile.
typedef struct {
    int64_t stride[POW2_STRIDES];
    fft_divider count; // the outermost loop's is not used
    uint32_t phase;    // what a step adds to pow2_tile's
} pow2_loop;

// A batch axis much shorter than the tile's batch goes on along a second axis. All zero if it does
// not.
typedef struct {
    int64_t stride[POW2_STRIDES];
    fft_divider length;
    uint32_t tile_step; // the first loop then moves no pointer, but counts this many
} pow2_wrap;

// Where tiles follow each other in the input, a block asks L2 for a later block's tile.
typedef struct {
    int64_t distance; // to that tile
    uint32_t bytes;
    uint32_t blocks; // how many of the first do so
} pow2_prefetch;

typedef struct {
    const uint16_t *in;
    uint16_t *out;
    int64_t stride[POW2_STRIDES][POW2_DIMENSIONS];
    int64_t batch_length; // the first loop walks the batch; its last tile may be partial
    uint32_t batch_phase;
    uint32_t tile_count;
    uint32_t loop_count;
    pow2_path path[FFT_IO];
    uint32_t ready;  // the input needs nothing but loading
    uint32_t direct; // the last step's results are final, and can be stored by vectors
    fft_real_step real_step;
    uint32_t bf16;
    uint32_t narrows;        // the first stage reads BF16
    uint32_t widens;         // the last stage rounds to BF16
    uint32_t packed[FFT_IO]; // the tile's real step meets half spectra with no gaps between rows
    uint32_t inverse;        // 0 or 1
    float sign;              // of the exponent
    float scale[POW2_MAX_ROUNDINGS];
    pow2_loop loops[POW2_MAX_LOOPS];
    int64_t imaginary[FFT_IO]; // from a point's real part, or POW2_NO_IMAGINARY
    pow2_wrap wrap;
    pow2_spectrum spectrum;
    pow2_prefetch prefetch;
    uint32_t fold;        // these low bits of a tile's number count from both ends in turn
    uint32_t column_bits; // of the dense index, below those that POW2_BY_COLUMN_PAIRS transforms
    int64_t column_stride[3]; // of its input, as in `spectrum`
} pow2_arguments;

// The kernel that does R2C post-processing in a pass of its own takes a pow2_arguments whose tiles
// are transforms.
enum { POW2_POSTPROCESS_THREADS = 256, POW2_POSTPROCESS_PAIRS = 4 * POW2_POSTPROCESS_THREADS };

// Log2 of the pairs that it takes in one transform: k runs below M/2.
#define POW2_PAIR_K_BITS(spectrum) ((spectrum)->bits[0] - ((spectrum)->bits[0] > 0))
#define POW2_PAIR_BITS(spectrum) \
    (POW2_PAIR_K_BITS(spectrum) + (spectrum)->bits[1] + (spectrum)->bits[2])

// Each pass describes the first transform alone.
typedef struct {
    pow2_arguments passes[2];
    int64_t distance[3]; // to the next transform: in the input, between the passes, in the output
    fft_relay turns;
} pow2_relay;

#endif
