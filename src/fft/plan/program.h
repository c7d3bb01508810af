// The steps of a job, and the portions of the batch that go through its workspace.
#ifndef FFT_PLAN_PROGRAM_H
#define FFT_PLAN_PROGRAM_H

#include "fft/kernels/smooth/lower.h"
#include "fft/kernels/sum/arguments.h"
#include "fft/plan/solvers/passes.h"

typedef struct {
    int step_count;
    smooth_launch *steps;
    int64_t batch[FFT_BATCH_AXES]; // as planned
    int64_t chunk[FFT_BATCH_AXES]; // what one launch takes of that
    size_t work_bytes, sums_bytes;

    // The kernel that follows the steps if `sums_bytes` is not 0.
    tc_kernel sum_code;
    tc_function sum_function;
    sum_arguments sum;
    uint32_t sum_window;             // table
    int64_t sum_steps[FFT_MAX_RANK]; // bytes in the output, along each batch axis
} smooth_program;

// The job has its whole batch, and no view between its passes unless they can meet in the output.
// If the last pass stores to FFT_SUMS, `sum_rows` is the number of rows for each signal there.
tc_status smooth_plan_program(smooth_job job, int64_t sum_rows, const tc_device_limits *limits,
                              fft_tables *tables, smooth_program *program);
void smooth_free_program(smooth_program *program);

#endif
