// The two sides of a transform, and the numbers that they may hold.
#ifndef FFT_PROBLEM_FORMAT_H
#define FFT_PROBLEM_FORMAT_H

typedef enum { FFT_INPUT, FFT_OUTPUT, FFT_IO } fft_io; // the last counts the two

// Only those up to FFT_FP32 can be stored.
typedef enum { FFT_FP16, FFT_BF16, FFT_FP32, FFT_INT8, FFT_UINT8, FFT_INT16 } fft_format;
#define FFT_FORMAT_NAMES "FP16", "BF16", "FP32", "int8", "uint8", "int16"
enum { FFT_FORMATS = FFT_INT16 + 1 };

// Macros, so that kernels and the host share them.
#define FFT_FORMAT_BYTES(format) \
    ((format) == FFT_FP32 ? 4 : (format) == FFT_INT8 || (format) == FFT_UINT8 ? 1 : 2)
#define FFT_FORMAT_IS_INTEGER(format) ((format) >= FFT_INT8 && (format) <= FFT_INT16)
#define FFT_FORMAT_LEAST(integer) \
    ((integer) == FFT_UINT8 ? 0 : -(1 << (8 * FFT_FORMAT_BYTES(integer) - 1)))
#define FFT_FORMAT_MOST(integer) \
    (FFT_FORMAT_LEAST(integer) + (1 << 8 * FFT_FORMAT_BYTES(integer)) - 1)

#endif
