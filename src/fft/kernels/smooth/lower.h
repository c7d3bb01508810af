// A task as a kernel and its arguments, but for what each call brings.
#ifndef FFT_KERNELS_SMOOTH_LOWER_H
#define FFT_KERNELS_SMOOTH_LOWER_H

#include "fft/kernels/smooth/access.h"

enum { SMOOTH_LEAD_BYTES = 4 << 20 }; // how far ahead of the blocks L2 fetches

typedef struct {
    tc_kernel code; // with this step's threads and shared memory
    tc_function function;
    fft_action action;
    fft_scaling scaling;
    bool flags_overflow;
    int spectrum;
    int64_t spectrum_bytes;                 // that it uses or makes
    int64_t spectrum_steps[FFT_BATCH_AXES]; // bytes
    int batch_loops[FFT_BATCH_AXES];        // the loop that runs along each, or -1
    smooth_access_rules access[FFT_IO];
    smooth_arguments args;
} smooth_launch;

tc_status smooth_lower(const fft_pass *pass, const tc_device_limits *limits, fft_tables *tables,
                       smooth_launch *step);

// Gives a loop that length, in sides for the first.
void smooth_set_loop_length(smooth_arguments *args, int loop, int64_t length);
int64_t smooth_block_count(const smooth_arguments *args);

#endif
