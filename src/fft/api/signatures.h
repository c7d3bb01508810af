// From each form of a planning call's arguments, through a request, to a checked problem.
#ifndef FFT_API_SIGNATURES_H
#define FFT_API_SIGNATURES_H

#include "fft/api/request.h"

// cuFFT's (embed, stride, dist) for one side.
typedef struct {
    const int *embed;
    int stride;
    int distance;
} fft_side;

typedef struct {
    const long long *embed;
    long long stride;
    long long distance;
} fft_side64;

typedef struct {
    tcfftDataType input;
    tcfftDataType output;
    tcfftDataType execution;
} fft_data_types;

fft_parsed fft_parse_problem(const tcfftProblem *problem);
fft_parsed fft_parse_1d(int nx, tcfftType type, int batch);
fft_parsed fft_parse_2d(int nx, int ny, tcfftType type);
fft_parsed fft_parse_3d(int nx, int ny, int nz, tcfftType type);
fft_parsed fft_parse_many(int rank, const int *n, fft_side input, fft_side output, tcfftType type,
                          int batch);
fft_parsed fft_parse_many64(int rank, const long long *n, fft_side64 input, fft_side64 output,
                            tcfftType type, long long batch);
fft_parsed fft_parse_typed(int rank, const long long *n, fft_side64 input, fft_side64 output,
                           fft_data_types types, long long batch);

#endif
