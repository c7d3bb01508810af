// Fits a program's launch arguments to a call that brings fewer frames and a shorter signal.
#ifndef FFT_KERNELS_SMOOTH_SHORTEN_H
#define FFT_KERNELS_SMOOTH_SHORTEN_H

#include "fft/plan/program.h"

// `problem` is the call's. How much of the first batch axis one launch then takes.
int64_t mix_shortened_portion(const mix_program *program, const fft_problem *problem);
// Each changes a copy of the program's own.
void mix_shorten_step(const mix_program *program, const fft_problem *problem, mix_step *step);
void mix_shorten_sum(const mix_program *program, const fft_problem *problem, mix_sum *sum,
                     int64_t steps[FFT_MAX_RANK]);

#endif
