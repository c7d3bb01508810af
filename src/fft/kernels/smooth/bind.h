// Launches a program's kernels.
#ifndef FFT_KERNELS_SMOOTH_BIND_H
#define FFT_KERNELS_SMOOTH_BIND_H

#include "fft/plan/program.h"

typedef struct {
    const tc_device *device;
    void *stream;
    uint8_t *buffers[FFT_BUFFERS];
    uint8_t *filter_spectrum;
    uint8_t *chirp_spectra[FFT_MAX_RANK];
    uint32_t *overflow_flag;
    const float *window, *window_amax; // the call's own; the peak is only an input window's
    const fft_problem *shortened;      // as in fft_call
    double scale;
    bool inverse;
    bool is_followed; // of the program's last launch
} smooth_call;

// `count` is the length of the first batch axis: from 1 to the planned one.
tc_status smooth_run_program(const smooth_program *program, const smooth_call *call, int64_t count);

#endif
