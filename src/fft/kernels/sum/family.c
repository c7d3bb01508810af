// The pass that adds frames up.
#include "fft/kernels/cost.h"
#include "fft/kernels/sum/arguments.h"

FFT_WRITTEN_KERNEL(fft_sum_rows, SUM_THREADS, SUM_SHARED_BYTES, sum_arguments, 1024);

static double cost(fft_pass *pass, const tc_device_limits *limits) {
    const double work = 2 * fft_pass_bytes(pass, FFT_INPUT);
    return pass->action == FFT_SUM ? fft_launch_cost(limits, work, 0, 0) : INFINITY;
}

// A warp shares each value of a power that has many rows.
static uint32_t value_bits(const fft_view *views) {
    return (uint32_t)__builtin_ctz(!views[FFT_OUTPUT].hop && views->rows >= 32 ? 32 : SUM_THREADS);
}

static tc_status lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables) {
    (void)limits, (void)tables;
    const fft_pass *pass = launch->passes;
    launch->kernel = fft_sum_rows;
    FFT_APPEND(launch->texts[0], "adds up %lld rows a signal",
               (long long)pass->views[FFT_INPUT].rows);
    const int64_t signals = fft_batch_size(pass->batch) / pass->batch[FFT_FRAMES];
    const int64_t blocks = pass->views[FFT_OUTPUT].maps[0].extent >> value_bits(pass->views);
    return blocks < INT32_MAX / signals ? TC_OK : FFT_TOO_MANY_TILES();
}

static tc_status run(const fft_launch *launch, const fft_binding *call) {
    const fft_pass *pass = launch->passes;
    const fft_problem *shortened = call->shortened;
    fft_view out = pass->views[FFT_OUTPUT];
    for (int axis = 0; shortened && axis < shortened->batch_rank; axis++)
        out.batch[axis] = fft_problem_batch_bytes(shortened, axis, FFT_OUTPUT);
    const int64_t signal_length = shortened ? shortened->frames.signal_length : out.maps->extent;
    sum_arguments args = {.in = (const float *)call->buffers[FFT_SUMS],
                          .out = fft_operand_of(&out, 1, call),
                          .overflow_flag = call->overflow_flag,
                          .rows = shortened ? call->rows : pass->views[FFT_INPUT].rows,
                          .length = out.hop ? signal_length : out.maps->count,
                          .value_bits = value_bits(pass->views),
                          .divides = pass->divides};
    int64_t blocks = ((args.length - 1) >> args.value_bits) + 1;
    args.blocks = fft_divider_of((uint32_t)blocks);
    for (int axis = 0; axis < FFT_MAX_RANK; axis++) {
        args.batch[axis] = fft_divider_of((uint32_t)call->length[axis]);
        blocks *= call->length[axis];
    }
    return fft_start(call, blocks, &args);
}

const fft_family sum_family = {.cost = cost, .lower = lower, .run = run};
