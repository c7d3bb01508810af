// Launch arguments of the kernels that do a whole STFT, or its inverse. Their warps are resident
// and independent. A warp's *task* is a run of one signal's frames, which it transforms a *round*
// of a few at a time.
#ifndef FFT_KERNELS_FRAMES_DEVICE_ARGUMENTS_H
#define FFT_KERNELS_FRAMES_DEVICE_ARGUMENTS_H

#include "fft/kernels/common/divider.h"
#include "fft/kernels/io/operand.h"

enum { FRAMES_MOST_BAND_GROUPS = 16 }; // of 32 bands, or tiles of 16
enum { FRAMES_SLOT_BYTES = 32, FRAMES_MOST_SLOT_STEPS = 64 };

// It is the first group that lacks some, since the first bands are mostly the narrowest.
#define FRAMES_IDLE_LANES(bands) (-(uint32_t)(bands) % 32)

// Shared memory has the window, a table that the block shares, and then each warp's own part: its
// input as FP32, its rows of results, and an overlap-add's unfinished sums. Distances are bytes.
typedef struct {
    uint32_t warps;
    uint32_t table, first_warp, warp_bytes;
    uint32_t rows, carry; // within a warp's part
} frames_layout;

// One product in a band's sum. The power lies so many bytes into a row.
typedef struct {
    float weight;
    uint32_t place;
} frames_term;

typedef struct {
    // The input's last map is that of all of a signal's numbers, and has no window. The inverse's
    // are words, which it moves as if they were FP32.
    fft_operand in, out;
    const float *window;       // or NULL for ones
    const uint32_t *constants; // of each lane
    uint32_t *overflow_flag;
    frames_layout layout;

    uint32_t tasks;
    uint32_t task_step;         // from one of a warp's to its next; so many warps have any
    fft_divider runs, batch[3]; // the digits of a task's number
    uint32_t run, round;        // the frames of a task, and of a round
    uint32_t frames;            // of a signal
    uint32_t hop, samples;      // a frame has up to n of those

    // Results are multiplied by mantissa 2^exponent. FP32 butterflies hold 2^headroom less.
    float mantissa;
    int32_t exponent, headroom;
    float edge_gain; // theirs on DC and Nyquist

    // Of an STFT.
    uint32_t power;
    uint32_t is_dense; // whole rows follow each other in the output, as they are
    float log_floor;
    uint32_t bands, term_count;
    const frames_term *terms;                // [group][step][lane]
    uint32_t steps[FRAMES_MOST_BAND_GROUPS]; // of each group
    // Unless there are no such steps, the terms' room has the operands of band_products.h instead:
    // the weights, times 4^weights_exponent, for the slots at these places in a row.
    uint32_t slot_steps;
    int32_t weights_exponent;
    uint32_t slots[FRAMES_MOST_SLOT_STEPS + 2]; // steps go in pairs, and read the next pair's

    // Of its inverse.
    fft_format spectrum_format;
    uint32_t row_words; // from one spectrum to the next
    uint32_t hops;      // that cover a signal
    uint32_t halo;      // earlier frames that reach into a task, in whole rounds
    uint32_t divides;
    uint32_t mirrors; // it adds sample i to what the output has at -i
} frames_arguments;

// ---- FP32 butterflies, whose first radix is at most 32

enum { FRAMES_EXCHANGE_PITCH = 34 * 8 }; // bytes of a point from each lane, and padding

// A lane's constants are two lists of so many complex floats: twiddles, and the real step's.
enum { FRAMES_LIST_POINTS = 32 };

// ---- Tensor cores

enum { FRAMES_MOST_TILES = 2 };

// A lane's constants: floats, and operands of tc_mma.
typedef struct {
    uint32_t first[2][2][4]; // [real, imaginary][16 times]
    struct {
        uint32_t twiddles[8][2];
        uint32_t second[3][4]; // real, imaginary, and that negated
        uint32_t nyquist[4];
    } tiles[FRAMES_MOST_TILES];
} frames_operands;

// Likewise for the inverse.
typedef struct {
    uint32_t second[2][2][4]; // [16 j][eight c], with their real parts and then their imaginary
    struct {
        uint32_t twiddles[8][2];
        uint32_t first[2][4]; // real, imaginary
        uint32_t nyquist[4];
    } tiles[2 * FRAMES_MOST_TILES];
} frames_inverse_operands;

// The time of the `i`th sample that a lane with this t then has of a row j. Few of their vectors
// share a bank.
#define FRAMES_INVERSE_TIME(tiles, t, i) \
    ((tiles) < 4 ? 4 * (tiles) * (t) + (i) : 8 * (t) + (i) % 8 + (i) / 8 * 32)

// Whether the first stage's real Nyquist term stands in for its DC term's imaginary part. It would
// otherwise take eight more rows.
#define FRAMES_PACKS_NYQUIST(radix) ((radix) % 16 == 0)

#endif
