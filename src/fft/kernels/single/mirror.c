// The real step as a pass of its own, between a complex transform and the half spectrum.
#include "fft/kernels/cost.h"
#include "fft/kernels/single/launch.h"

FFT_WRITTEN_KERNEL(fft_single_mirror, SINGLE_MIRROR_THREADS, 0, single_mirror_arguments, 1024);

double single_mirror_cost(const fft_pass *pass, const tc_device_limits *limits) {
    const double work = 1.07 * 2 * fft_pass_bytes(pass, FFT_INPUT);
    return pass->views->format == FFT_FP32 ? fft_launch_cost(limits, work, 0, 0) : INFINITY;
}

// Sets how blocks share so many rows, and returns how many that takes.
static int64_t share_rows(const fft_pass *pass, int64_t rows, single_mirror_arguments *args) {
    const int64_t threads = pass->sizes[pass->dimension_count - 1] / 2 / SINGLE_MIRROR_BURST + 1;
    while (1 << args->lane_bits < fft_least(threads, SINGLE_MIRROR_THREADS))
        args->lane_bits++;
    args->rows = (uint32_t)rows;
    args->blocks = fft_divider_of((uint32_t)((threads - 1) >> args->lane_bits) + 1);
    return ((rows - 1) / (SINGLE_MIRROR_THREADS >> args->lane_bits) + 1) * args->blocks.divisor;
}

tc_status single_lower_mirror(fft_launch *launch) {
    const fft_pass *pass = launch->passes;
    launch->kernel = fft_single_mirror;
    FFT_APPEND(launch->texts[0], pass->real_step == FFT_POSTPROCESS
                                     ? "turns the result into the half spectrum"
                                     : "turns the half spectrum into a complex one");
    const int64_t rows = (int64_t)fft_pass_points(pass) / pass->sizes[pass->dimension_count - 1];
    const int64_t blocks = share_rows(pass, rows, &(single_mirror_arguments){0});
    return fft_most(blocks, rows + SINGLE_MIRROR_THREADS) <= INT32_MAX ? TC_OK
                                                                       : FFT_TOO_MANY_TILES();
}

tc_status single_run_mirror(const fft_launch *launch, const fft_binding *call) {
    const fft_pass *pass = launch->passes;
    const int last = pass->dimension_count - 1;
    single_mirror_arguments args = {
        .preprocesses = pass->real_step == FFT_PREPROCESS,
        .half = (uint32_t)pass->sizes[last],
        .edge_gain = pass->edge_gain,
        .phase = fft_phase_of(&(fft_view){.period = 2 * pass->sizes[last], .sign = -1})};
    int64_t rows = 1;
    for (int i = 0; i < 2 * FFT_MAX_RANK - 1; i++) {
        const int axis = i - FFT_MAX_RANK;
        const int64_t length = axis < 0 ? call->length[i] : axis < last ? pass->sizes[axis] : 1;
        args.lengths[i] = fft_divider_of((uint32_t)length);
        rows *= length;
        for (fft_io io = FFT_INPUT; io < FFT_IO && length > 1; io++)
            args.strides[io][i] =
                axis < 0 ? pass->views[io].batch[i] : pass->views[io].maps[axis].stride;
    }
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const fft_view *view = &pass->views[io];
        const float gain =
            io == FFT_INPUT
                ? (float)single_held_scale(pass->scaling.points[FFT_OUTPUT], call->scale)
                : 1;
        uint8_t *data = fft_chunk_start(call, view->buffer, view->batch) + view->address;
        uint64_t offsets = (uintptr_t)data;
        args.strides[io][2 * FFT_MAX_RANK - 1] = view->maps[last].stride;
        for (int i = 0; i < 2 * FFT_MAX_RANK; i++)
            offsets |= (uint64_t)args.strides[io][i];
        const bool is_joined =
            2 * view->imaginary == SINGLE_POINT_BYTES && offsets % SINGLE_POINT_BYTES == 0;
        args.sides[io] =
            (single_side){data, view->imaginary, .gains = {gain, args.preprocesses ? -gain : gain},
                          .form = is_joined ? SINGLE_JOINED : SINGLE_APART};
    }
    return fft_start(call, share_rows(pass, rows, &args), &args);
}
