// Launch arguments of the spectrometers and the filter banks.
#ifndef FFT_KERNELS_CHANNELS_DEVICE_ARGUMENTS_H
#define FFT_KERNELS_CHANNELS_DEVICE_ARGUMENTS_H

#include "fft/kernels/common/divider.h"
#include "fft/kernels/io/map.h"

// Complex samples of two bytes or of one, real ones, and what a pass over columns has left.
typedef enum { CHAN_BYTES, CHAN_NIBBLES, CHAN_REAL, CHAN_HALVES } chan_kind;
#define CHAN_SAMPLE_BYTES(kind) ((kind) == CHAN_HALVES ? 4U : (kind) == CHAN_BYTES ? 2U : 1U)

// What a kernel stores: the summed power, each frame's spectrum, or two inputs' summed products.
typedef enum { CHAN_POWER, CHAN_INT8, CHAN_FP16, CHAN_CROSS } chan_result;
#define CHAN_RESULT_BYTES(result) ((result) == CHAN_INT8 ? INT64_C(2) : INT64_C(4))

// An unsigned integer in the low bits of a half is a subnormal, of which one FMA makes the sample.
typedef struct {
    uint32_t flip;        // the sign bits, in each byte
    uint32_t scale, bias; // pairs of halves
} chan_decoder;

typedef struct {
    const uint8_t *in;
    int64_t second_offset; // from that to a second input
    uint8_t *out;
    int64_t steps[FFT_IO][3]; // bytes, along the batch axes
    fft_divider batch[3];     // with 1 for that of the polarisations
    fft_divider shares;       // of a signal's frames; a block has one
    uint32_t share;
    int64_t frames;
    // A spectrometer's blocks take even stretches of all signals' frames, laid end to end in whole
    // rounds. Each that meets a signal leaves it one of its rows of sums.
    fft_divider stretch, laid_frames; // of a block, and of a signal
    uint32_t all_frames, rows;

    fft_map samples;      // of n values, without the window
    int64_t hop;          // samples
    int64_t signal_bytes; // that may be read
    int64_t inside[2];    // the first frame that lies whole in them, and the end of those that do
    chan_kind kind;
    chan_decoder decoder;
    uint32_t zero;          // the byte that stands for samples outside the signal
    uint32_t polarisations; // that the call has; a second input may be the second

    const float *window; // or NULL for ones
    const float *window_amax;
    uint32_t window_length; // zeros follow
    uint32_t taps;          // blocks of n that it reaches into
    int32_t headroom;       // bits that the weights leave for their sum
    const uint32_t *matrices;

    fft_map channels;
    int64_t row_step;          // bytes to the next frame's spectrum, or to the next share's sums
    int64_t polarisation_step; // of the output
    double gain;               // but for the window's scale
    float conjugation;         // 1, or -1 to conjugate the spectra
    uint32_t *overflow_flag;

    // In a long spectrometer, faster digits of a block's number: its polarisation, its 16 columns,
    // and its frequency in each pass before.
    fft_divider sharers, spread, factors[2];
    // The first pass's length. Of real samples, it keeps only the frequencies up to half of that.
    uint32_t first_factor;
    uint32_t row_length;
    uint32_t continues; // the rows of sums have those of earlier chunks
    uint32_t lead;      // blocks ahead, whose weights L2 may fetch
} chan_arguments;

#endif
