// Filters of rank 1 by the right-angle transform, a row to a block; see arguments.h.
// plan/solvers/right_angle.c writes their passes.
#include "fft/kernels/cost.h"
#include "fft/kernels/right_angle/kernel.h"

static bool is_complex(const fft_pass *pass) {
    return pass->views[FFT_INPUT].buffer && pass->views[FFT_INPUT].packing == FFT_COMPLEX;
}

static int64_t vector_bytes(const fft_view *view) {
    return (int64_t)RA_VECTOR_VALUES * fft_element_bytes(view);
}

static ra_role role_of(const fft_pass *pass) {
    return pass->action == FFT_CONVOLVE  ? (is_complex(pass) ? RA_COMPLEX : RA_FILTER)
           : pass->action == FFT_PREPARE ? (is_complex(pass) ? RA_COMPLEX_TAPS : RA_TAPS)
           : pass->action == FFT_SUM     ? RA_PRODUCTS
                                         : RA_GRADIENT;
}

// The smallest that holds the transform, or NULL. Entries of a role come in order of size.
static const ra_kernel *kernel_for(const fft_pass *pass, const tc_device_limits *limits) {
    for (int i = 0; i < fft_kernel_count; i++) {
        const ra_kernel *kernel = (const ra_kernel *)fft_kernels[i];
        if (fft_kernels[i]->family == &ra_family && kernel->role == role_of(pass) &&
            (int64_t)kernel->shape.squares * RA_SQUARE_POINTS >= pass->sizes[0])
            return kernel->base.code.shared_bytes <= limits->shared_per_block ? kernel : NULL;
    }
    return NULL;
}

static int rows_in_block(const ra_kernel *kernel) {
    return kernel->shape.squares < RA_LEAST_TILE ? kernel->shape.warps : 1;
}

static bool fills(const fft_pass *pass, ra_shape shape) {
    return pass->sizes[0] == (int64_t)shape.squares * RA_SQUARE_POINTS;
}

static bool is_halved(const fft_pass *pass, const ra_kernel *kernel) {
    return kernel->role == RA_COMPLEX && RA_MAY_HALVE(kernel->shape) && fills(pass, kernel->shape);
}

// If its pointers are aligned too.
static bool has_vectors(const fft_view *view, const int64_t batch[FFT_BATCH_AXES]) {
    bool has = view->format != FFT_FP32 && view->maps[0].count % RA_VECTOR_VALUES == 0;
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
        has &= batch[axis] == 1 || view->batch[axis] % vector_bytes(view) == 0;
    return has;
}

// ---- Costs

// Instructions, from the machine code for 9.0: of a point in the inner stages, and besides of a
// value that is loaded or stored, in vectors or singly.
static const double inner_instructions[RA_ROLES] = {30, 30, 40, 40, 40, 45};
enum {
    LOAD = 7,
    STORE = 3,
    GATE = 3,
    SINGLY = 6,
    COMPLEX_MOVE = 4,
    WIDENING = 4,
    THREAD_INSTRUCTIONS = 320
};

static double side_instructions(const fft_pass *pass, ra_shape shape, fft_io io) {
    const fft_view *view = &pass->views[io];
    if (!view->buffer)
        return 0;
    if (is_complex(pass))
        return (double)(shape.squares * RA_SQUARE_POINTS) *
               (COMPLEX_MOVE + shape.squares / (fills(pass, shape) ? 4.0 : 2.5) +
                (view->format == FFT_BF16 && io == FFT_INPUT ? WIDENING : 0));
    const bool loads = io == FFT_INPUT || role_of(pass) == RA_PRODUCTS;
    const int64_t unit = (int64_t)(loads ? shape.squares : RA_BAND(shape)) * RA_SQUARE_POINTS;
    const int64_t values = (view->maps[0].count + unit - 1) / unit * unit;
    const double products = shape.squares / 32.0;
    const bool is_single = !has_vectors(view, pass->batch) || view->flags_overflow;
    return (double)values *
           ((loads ? LOAD : STORE) + products + (view->gate ? GATE : 0) + (is_single ? SINGLY : 0));
}

// Enough to fill the device twice. But one block adds up a channel's shares, each in about a
// quarter of a row's time.
static int64_t shares_of(const fft_pass *pass, const fft_kernel *kernel,
                         const tc_device_limits *limits) {
    const int64_t channels = fft_pass_channels(pass, pass->batch);
    const int64_t rows = fft_batch_size(pass->batch) / channels;
    const int64_t resident = (int64_t)limits->multiprocessors *
                             fft_resident_blocks(limits, &kernel->code, kernel->resident_threads);
    int64_t shares = fft_clamp(2 * resident / channels, 1, rows);
    while (shares * shares > 4 * rows)
        shares--;
    return shares;
}

static double cost(fft_pass *pass, const tc_device_limits *limits) {
    const ra_kernel *kernel = pass->family == &ra_family ? kernel_for(pass, limits) : NULL;
    if (!kernel || pass->sizes[0] % RA_SQUARE_POINTS || fft_batch_size(pass->batch) > INT32_MAX)
        return INFINITY;
    // Complex rows go singly only if a call's pointers make them, and slowly.
    for (fft_io io = FFT_INPUT; io < FFT_IO && kernel->role == RA_COMPLEX; io++)
        if (!has_vectors(&pass->views[io], pass->batch) || pass->views[io].flags_overflow)
            return INFINITY;
    pass->kernel = &kernel->base;
    const double rows = (double)fft_batch_size(pass->batch);
    double blocks = rows / rows_in_block(kernel);
    if (kernel->role == RA_PRODUCTS) {
        pass->filter_rows = shares_of(pass, &kernel->base, limits);
        blocks = (double)(pass->filter_rows * fft_pass_channels(pass, pass->batch));
    }
    const int64_t round = (int64_t)kernel->shape.warps / rows_in_block(kernel) * RA_SQUARE_POINTS;
    const int64_t points = (pass->sizes[0] + round - 1) / round * round;
    double instructions = (double)points * inner_instructions[kernel->role] +
                          (double)THREAD_INSTRUCTIONS * kernel->base.code.threads /
                              (rows_in_block(kernel) * rows_in_block(kernel));
    double bytes = 0;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const fft_view *view = &pass->views[io];
        instructions += side_instructions(pass, kernel->shape, io);
        bytes += (double)view->maps[0].count * fft_element_bytes(view) * (view->gate ? 2 : 1);
    }
    const double work = rows * fft_dearer(FFT_INSTRUCTION_COST * instructions, bytes);
    return fft_launch_cost(limits, work, work / blocks, FFT_TABLE_DELAY);
}

// ---- Launches

static tc_status lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables) {
    static const char *const deeds[RA_ROLES] = {"there and back",
                                                "there and back",
                                                "of the taps",
                                                "of the taps",
                                                "of both inputs, summing products",
                                                "back to taps"};
    (void)limits;
    const fft_pass *pass = launch->passes;
    const ra_kernel *kernel = (const ra_kernel *)pass->kernel;
    const int squares = (int)(pass->sizes[0] / RA_SQUARE_POINTS);
    launch->kernel = kernel->base;
    launch->spectrum_bytes = RA_SPECTRUM_BYTES((size_t)squares);
    FFT_APPEND(launch->texts[0], "%s transform %s, %lld points, radices %d 16 16",
               is_complex(pass) ? "complex" : "right-angle", deeds[kernel->role],
               (long long)pass->sizes[0], squares);
    return ra_make_tables(kernel->shape, squares, is_complex(pass), is_halved(pass, kernel), tables,
                          launch->state);
}

// The angle of z^(halves / 2), at the z of each frequency.
static ra_ramp ramp_of(const fft_pass *pass, int64_t halves) {
    const int64_t step = halves * (INT64_C(1) << 31) / pass->sizes[0];
    return (ra_ramp){is_complex(pass) ? 0 : (uint32_t)(step / 4), (uint32_t)step};
}

// The channels' axis is the slowest digit of a row's number.
static void bind_rows(const fft_pass *pass, const fft_binding *call, ra_arguments *args) {
    const int slowest = pass->channel_axis < 0 ? 0 : pass->channel_axis;
    const int axes[3] = {slowest == 2 ? 1 : 2, slowest ? 0 : 1, slowest};
    for (int i = 0; i < 2; i++)
        args->digits[i] = fft_divider_of((uint32_t)call->length[axes[i]]);
    args->channel_rows = fft_divider_of(
        (uint32_t)(fft_batch_size(call->length) / fft_pass_channels(pass, call->length)));
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const fft_view *view = &pass->views[io];
        ra_rows *rows = &args->rows[io];
        rows->data = view->buffer ? call->buffers[view->buffer] + view->address : NULL;
        rows->gate = view->gate ? call->buffers[view->gate] + view->address : NULL;
        for (int i = 0; i < 3; i++)
            rows->steps[i] = view->batch[axes[i]];
        rows->count = (uint32_t)view->maps[0].count;
        rows->bytes = rows->count * (uint32_t)fft_element_bytes(view);
        rows->format = view->format;
        if (view->flags_overflow)
            args->overflow_flag = call->overflow_flag;
        rows->in_vectors =
            has_vectors(view, call->length) && !args->overflow_flag &&
            ((uintptr_t)rows->data | (uintptr_t)rows->gate) % (uintptr_t)vector_bytes(view) == 0;
    }
}

static tc_status run(const fft_launch *launch, const fft_binding *call) {
    const fft_pass *pass = launch->passes;
    const ra_tables *own = launch->state;
    const uint8_t *tables = call->buffers[FFT_TABLES];
    const int64_t points = pass->sizes[0];
    const int64_t *delays = pass->placement.delays;
    ra_arguments args = {.shares = fft_divider_of((uint32_t)fft_most(pass->filter_rows, 1)),
                         .row_count = (uint32_t)fft_batch_size(call->length),
                         .lead = (uint32_t)(FFT_PREFETCH_LEAD / (points * FFT_POINT_BYTES)),
                         .squares = (uint32_t)(points / RA_SQUARE_POINTS),
                         .is_halved = is_halved(pass, (const ra_kernel *)pass->kernel),
                         .reciprocal = (float)RA_SQUARE_POINTS / (float)points,
                         .offset = is_complex(pass) ? 0 : 0.25F,
                         .outer_forward = tables + own->outer_forward,
                         .outer_inverse = tables + own->outer_inverse,
                         .second = tables + own->second,
                         .third = tables + own->third,
                         .spectra = call->buffers[FFT_SPECTRUM],
                         .delay = ramp_of(pass, delays[0] + delays[1]),
                         .cosine = ramp_of(pass, delays[0] - delays[1]),
                         .conjugation = pass->placement.is_reversed ? -1.0F : 1.0F};
    bind_rows(pass, call, &args);
    // Only the stage of a long filter comes in chunks.
    if (pass->channel_axis >= 0)
        args.spectra += call->first[pass->channel_axis] * (int64_t)launch->spectrum_bytes;
    const double copies = delays[0] == delays[1] ? 1 : 2;
    int exponent = 0;
    args.gain = (float)frexp(call->scale * copies / ((double)points * ra_cubed_gain()), &exponent);
    args.exponent = exponent;
    const int64_t blocks =
        role_of(pass) == RA_PRODUCTS
            ? fft_pass_channels(pass, call->length) * pass->filter_rows
            : (args.row_count - 1) / rows_in_block((const ra_kernel *)pass->kernel) + 1;
    return fft_start(call, blocks, &args);
}

const fft_family ra_family = {.cost = cost,
                              .lower = lower,
                              .state_bytes = sizeof(ra_tables),
                              .run = run,
                              .needs_tables = true};
