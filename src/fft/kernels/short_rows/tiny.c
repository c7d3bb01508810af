// The family in which a thread has a row.
#include "fft/kernels/cost.h"
#include "fft/kernels/short_rows/filter.h"
#include "runtime/sizes.h"

FFT_WRITTEN_KERNEL(fft_tiny_few, SHORT_THREADS, 0, tiny_arguments, TINY_FEW_BLOCKS *SHORT_THREADS);
FFT_WRITTEN_KERNEL(fft_tiny_many, SHORT_THREADS, 0, tiny_arguments,
                   TINY_MANY_BLOCKS *SHORT_THREADS);
FFT_WRITTEN_KERNEL(fft_tiny_packed, SHORT_THREADS, 0, tiny_arguments,
                   TINY_PACKED_BLOCKS *SHORT_THREADS);
FFT_WRITTEN_KERNEL(fft_tiny_taps, SHORT_THREADS, 0, tiny_arguments, SHORT_THREADS);

enum { MOST_PITCH = (48 << 10) / SHORT_THREADS };

static int64_t row_bytes(const fft_pass *pass, fft_io io) {
    return short_numbers(pass, io) * FFT_FORMAT_BYTES(pass->views[io].format);
}

static bool are_few(const fft_pass *pass) {
    return short_numbers(pass, FFT_INPUT) <= (int64_t)TINY_FEW * TINY_NUMBERS;
}

// As fft_tiny_packed.c has them.
static bool are_packed(const fft_pass *pass) {
    const int64_t bytes = row_bytes(pass, FFT_INPUT);
    bool are = (bytes == 8 || bytes == 16 || bytes == 32) && pass->channel_axis < 0 &&
               fft_batch_size(pass->batch) == pass->batch[0];
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const fft_view *view = &pass->views[io];
        are &= view->format == FFT_FP16 && !view->flags_overflow && row_bytes(pass, io) == bytes &&
               view->batch[0] == bytes;
    }
    return are;
}

// An odd number of vectors keeps the threads out of each other's banks.
static int64_t pitch_of(const fft_pass *pass) {
    const int64_t bytes = fft_most(row_bytes(pass, FFT_INPUT), row_bytes(pass, FFT_OUTPUT));
    return 16 * (((bytes - 1) / 16 + 2) | 1);
}

// Halves are loaded in pairs.
static int64_t units_of(const fft_pass *pass, fft_io io, uint32_t bytes) {
    return (row_bytes(pass, io) - 1) / (io == FFT_INPUT && bytes == 2 ? 4 : bytes) + 1;
}

static int64_t table_bytes(const fft_pass *pass) {
    return 16 * TINY_TABLE_VECTORS((int64_t)short_matrix_of(pass, TINY_NUMBERS).diagonals);
}

static double cost(fft_pass *pass, const tc_device_limits *limits) {
    // Of a thread, as instructions that take as long: to start, for a block of the matrix, for a
    // result, and for a unit.
    const double start = are_few(pass) ? 150 : 600, block = 24, result = 8, unit = 38;
    if (pass->family != &tiny_family)
        return INFINITY;
    if (pass->action == FFT_PREPARE)
        return fft_launch_cost(limits, 0, 0, 0);
    if (short_numbers(pass, FFT_INPUT) > (int64_t)TINY_MANY * TINY_NUMBERS ||
        pitch_of(pass) > MOST_PITCH || !short_can_count(pass))
        return INFINITY;
    double each = start + block * (double)short_blocks(pass, TINY_NUMBERS) +
                  result * (double)short_numbers(pass, FFT_OUTPUT);
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        each +=
            unit * (double)units_of(pass, io, short_access_bytes(&pass->views[io], pass->batch, 0));
    if (are_packed(pass)) // a block is then only its 16 multiplications
        each =
            (double)(16 * short_blocks(pass, TINY_NUMBERS) + 6 * short_numbers(pass, FFT_OUTPUT));
    each *= FFT_INSTRUCTION_COST;
    const double bytes = fft_pass_bytes(pass, FFT_INPUT) + fft_pass_bytes(pass, FFT_OUTPUT);
    return fft_launch_cost(limits, fft_dearer(each * (double)fft_batch_size(pass->batch), bytes),
                           SHORT_THREADS * each, 0);
}

static tc_status lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables) {
    (void)limits, (void)tables;
    const fft_pass *pass = launch->passes;
    tiny_arguments *args = launch->state;
    args->filter = short_matrix_of(pass, TINY_NUMBERS);
    args->plane_bytes = 16 * fft_pass_channels(pass, pass->batch);
    launch->spectrum_bytes = (size_t)table_bytes(pass);
    launch->kernel = fft_tiny_taps;
    if (pass->action == FFT_CONVOLVE) {
        args->pitch = (uint32_t)pitch_of(pass);
        launch->kernel = are_packed(pass) ? fft_tiny_packed
                         : are_few(pass)  ? fft_tiny_few
                                          : fft_tiny_many;
        launch->kernel.code.shared_bytes = (size_t)SHORT_THREADS * args->pitch;
    }
    FFT_APPEND(launch->texts[0], "%s %lld taps",
               pass->action == FFT_PREPARE ? "makes a table of" : "sums directly, in FP32, over",
               (long long)pass->scaling.taps);
    return TC_OK;
}

// A warp's rows are neighbours. Of many channels, all rows that share its tables come next.
static tc_status run(const fft_launch *launch, const fft_binding *call) {
    enum { MANY_CHANNELS = 256 };
    const fft_pass *pass = launch->passes;
    tiny_arguments args = *(const tiny_arguments *)launch->state;
    short_bind(pass, call, &args.filter);
    if (pass->action == FFT_CONVOLVE && are_packed(pass)) {
        const short_side *sides = args.filter.sides;
        const size_t bytes = (size_t)(call->length[0] * row_bytes(pass, FFT_INPUT));
        const bool are_whole =
            ((uintptr_t)sides[FFT_INPUT].data | (uintptr_t)sides[FFT_OUTPUT].data | bytes) % 16 ==
            0;
        args.vectors = are_whole ? bytes / 16 : 0;
    }
    if (args.vectors)
        return fft_start(call, (int64_t)tc_ceil_div(args.vectors, TINY_PACKED_VECTORS), &args);
    args.channels = (uint32_t)fft_pass_channels(pass, call->length);
    args.abreast = fft_divider_of(args.channels < MANY_CHANNELS ? args.channels : 32);
    args.filter.groups = fft_divider_of(args.filter.rows);
    for (fft_io io = FFT_INPUT; io < FFT_IO && pass->action == FFT_CONVOLVE; io++) {
        args.unit_bytes[io] = short_access_bytes(&pass->views[io], call->length,
                                                 (uintptr_t)args.filter.sides[io].data);
        args.units[io] = fft_divider_of((uint32_t)units_of(pass, io, args.unit_bytes[io]));
    }
    const size_t threads = tc_round_up(args.channels, args.abreast.divisor) * args.filter.rows;
    return fft_start(call, (int64_t)(threads - 1) / SHORT_THREADS + 1, &args);
}

const fft_family tiny_family = {
    .cost = cost, .lower = lower, .state_bytes = sizeof(tiny_arguments), .run = run};
