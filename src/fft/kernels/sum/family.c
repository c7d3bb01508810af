// The pass that adds up frames, or the products of two inputs' spectra.
#include "fft/kernels/cost.h"
#include "fft/kernels/sum/arguments.h"

FFT_WRITTEN_KERNEL(fft_sum_rows, SUM_THREADS, SUM_SHARED_BYTES, sum_arguments, 1024);

static double cost(fft_pass *pass, const tc_device_limits *limits) {
    const double work = (pass->conjugate ? 4 : 2) * fft_pass_bytes(pass, FFT_INPUT);
    return pass->action == FFT_SUM ? fft_launch_cost(limits, work, 0, 0) : INFINITY;
}

// The gradient of taps is summed over all of the batch but its channels.
static bool is_summed(const fft_pass *pass, int axis) {
    return pass->views[FFT_OUTPUT].buffer == FFT_SPECTRUM ? axis != pass->channel_axis
                                                          : axis == FFT_FRAMES;
}

// Blocks that sum power themselves leave fewer rows than frames.
static int64_t rows_of(const fft_pass *pass, const int64_t chunk[FFT_BATCH_AXES], int64_t most) {
    int64_t rows = 1;
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
        rows *= is_summed(pass, axis) ? chunk[axis] : 1;
    return most ? fft_least(rows, most) : rows;
}

// A thread waits for one row after another. So several warps share each value that has many rows,
// or a few where there are too few values to hide that wait.
static uint32_t value_bits(const fft_pass *pass) {
    enum { FEW_VALUES = 1 << 17 };
    const int64_t values =
        fft_batch_size(pass->batch) / rows_of(pass, pass->batch, 0) * pass->views->maps->count;
    const bool is_shared =
        !pass->views[FFT_OUTPUT].hop &&
        rows_of(pass, pass->batch, pass->views->rows) >= (values <= FEW_VALUES ? 4 : 32);
    return (uint32_t)__builtin_ctz(is_shared ? 32 : SUM_THREADS);
}

static tc_status lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables) {
    (void)limits, (void)tables;
    const fft_pass *pass = launch->passes;
    launch->kernel = fft_sum_rows;
    FFT_APPEND(launch->texts[0], "adds up %lld %s",
               (long long)rows_of(pass, pass->batch, pass->views->rows),
               pass->conjugate ? "products of spectra" : "rows a signal");
    const int64_t signals = fft_batch_size(pass->batch) / rows_of(pass, pass->batch, 0);
    const int64_t blocks = pass->views[FFT_OUTPUT].maps[0].extent >> value_bits(pass);
    return blocks < INT32_MAX / signals ? TC_OK : FFT_TOO_MANY_TILES();
}

static tc_status run(const fft_launch *launch, const fft_binding *call) {
    const fft_pass *pass = launch->passes;
    const fft_view out = fft_view_in_call(&pass->views[FFT_OUTPUT], FFT_OUTPUT, call);
    const bool ends_call = out.buffer == FFT_OUT;
    sum_arguments args = {
        .in = (const float *)call->buffers[pass->views->buffer],
        .conjugate = (const float *)call->buffers[pass->conjugate],
        .out = fft_operand_of(&out, 1, call),
        .overflow_flag = ends_call ? call->overflow_flag : NULL,
        .rows = rows_of(pass, call->length, call->shortened ? call->rows : pass->views->rows),
        .length = out.hop ? out.maps->extent : out.maps->count,
        .value_bits = value_bits(pass),
        .divides = pass->divides};
    int64_t signals = 1;
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++) {
        const int64_t length = is_summed(pass, axis) ? 1 : call->length[axis];
        args.continues |= is_summed(pass, axis) && call->first[axis];
        if (axis < FFT_FRAMES)
            args.batch[axis] = fft_divider_of((uint32_t)length);
        signals *= length;
    }
    args.signal_step = out.maps->count * (ends_call ? args.rows : 1);
    args.row_step = out.maps->count * (ends_call ? 1 : signals);
    args.blocks = fft_divider_of((uint32_t)((args.length - 1) >> args.value_bits) + 1);
    return fft_start(call, args.blocks.divisor * signals, &args);
}

const fft_family sum_family = {.cost = cost, .lower = lower, .run = run};
