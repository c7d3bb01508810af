// The one description that every planning call becomes, and the checks that turn it into a problem.
#ifndef FFT_API_REQUEST_H
#define FFT_API_REQUEST_H

#include <stdbool.h>

#include "fft/problem/problem.h"
#include "runtime/status.h"
#include "tcfft.h"

typedef enum { FFT_DENSE, FFT_EMBEDDED, FFT_STRIDED } fft_layout_form;

// One side, in its own elements.
typedef struct {
    fft_layout_form form;
    // FFT_EMBEDDED is cuFFT's advanced layout.
    long long embed[FFT_MAX_RANK];
    long long stride;
    long long distance;
    // FFT_STRIDED is tcfftProblem's.
    long long strides[FFT_MAX_RANK];
    long long batch_strides[FFT_MAX_RANK];
    long long frame_stride;
    long long plane;
} fft_layout;

// The caller's values, unchecked, except that both ranks fit their arrays.
typedef struct {
    int rank;
    int batch_rank;
    long long n[FFT_MAX_RANK];
    long long batch[FFT_MAX_RANK];
    const char *const *length_names; // for messages; NULL means n[0], n[1] and n[2]
    fft_layout layout[FFT_IO];
    // Calls with data type arguments set `typed` and those three; the others set `type` and
    // `format`.
    bool typed;
    tcfftDataType data_type[FFT_IO];
    tcfftDataType execution_type;
    tcfftType type;
    tcfftFormat format[FFT_IO];
    // For its flags and its fields from `inputOffset` on. All zero in the other planning calls.
    tcfftProblem options;
} fft_request;

// A problem, or the reason why the arguments describe none.
typedef struct {
    tc_status status;
    fft_problem problem;
    const char *why_not_in_place; // NULL unless the problem is out of place only
    const void *filter;
    void *overflow_flag;
    size_t memory_budget;
    bool tracks_calls;
} fft_parsed;

// It does not touch the device.
fft_parsed fft_request_check(const fft_request *request);

#endif
