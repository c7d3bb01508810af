// A task as a kernel and its arguments, but for what each call brings.
#ifndef FFT_KERNELS_SMOOTH_LOWER_H
#define FFT_KERNELS_SMOOTH_LOWER_H

#include "fft/kernels/smooth/access.h"

enum { MIX_LEAD_BYTES = 4 << 20 }; // how far ahead of the blocks L2 fetches

typedef struct {
    tc_kernel code; // with this step's threads and shared memory
    tc_function function;
    mix_action action;
    mix_scaling scaling;
    bool flags_overflow;
    int spectrum;
    int64_t spectrum_bytes;                 // that it uses or makes
    int64_t spectrum_steps[MIX_BATCH_AXES]; // bytes
    int batch_loops[MIX_BATCH_AXES];        // the loop that runs along each, or -1
    mix_end_rules ends[FFT_ENDS];
    mix_pass pass;
} mix_step;

tc_status mix_plan_step(const mix_task *task, const tc_device_limits *limits, mix_tables *tables,
                        mix_step *step);

// Gives a loop that length, in sides for the first.
void mix_set_loop_length(mix_pass *pass, int loop, int64_t length);
int64_t mix_block_count(const mix_pass *pass);

#endif
