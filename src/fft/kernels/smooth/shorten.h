// Fits a program's launch arguments to a call that brings fewer frames and a shorter signal.
#ifndef FFT_KERNELS_SMOOTH_SHORTEN_H
#define FFT_KERNELS_SMOOTH_SHORTEN_H

#include "fft/plan/program.h"

// `problem` is the call's. How much of the first batch axis one launch then takes.
int64_t smooth_shortened_portion(const smooth_program *program, const fft_problem *problem);
// Each changes a copy of the program's own.
void smooth_shorten_step(const smooth_program *program, const fft_problem *problem,
                         smooth_launch *step);
void smooth_shorten_sum(const smooth_program *program, const fft_problem *problem,
                        sum_arguments *sum, int64_t steps[FFT_MAX_RANK]);

#endif
