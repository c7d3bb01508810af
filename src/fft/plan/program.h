// The steps of a job, and the portions of the batch that go through its workspace.
#ifndef FFT_PLAN_PROGRAM_H
#define FFT_PLAN_PROGRAM_H

#include "fft/kernels/smooth/lower.h"
#include "fft/plan/solvers/passes.h"

typedef struct {
    int step_count;
    mix_step *steps;
    int64_t batch[MIX_BATCH_AXES];   // as planned
    int64_t portion[MIX_BATCH_AXES]; // what one launch takes of that
    size_t work_bytes, sums_bytes;

    // The kernel that follows the steps if `sums_bytes` is not 0.
    tc_kernel sum_code;
    tc_function sum_function;
    mix_sum sum;
    uint32_t sum_window;             // table
    int64_t sum_steps[FFT_MAX_RANK]; // bytes in the output, along each batch axis
} mix_program;

// The job has its whole batch, and no view between its passes unless they can meet in the output.
// If the last pass stores to MIX_SUMS, `sum_rows` is the number of rows for each signal there.
tc_status mix_plan_program(mix_job job, int64_t sum_rows, const tc_device_limits *limits,
                           mix_tables *tables, mix_program *program);
void mix_free_program(mix_program *program);

#endif
