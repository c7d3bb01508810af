// Chooses between the direct DFT and the Bluestein kernels, and launches them.
#include "fft/kernels/primes/family.h"

#include "fft/kernels/cost.h"

enum {
    SECTOR_SLOT_BITS = 3,     // so many columns fill a sector
    CACHED_ENTRIES = 48 << 10 // of a matrix that stays in L1
};

FFT_WRITTEN_KERNEL(fft_direct_dft, PRIME_DIRECT_THREADS, 0, prime_arguments,
                   PRIME_DIRECT_BLOCKS *PRIME_DIRECT_THREADS);

FFT_WRITTEN_KERNEL(fft_direct_dft_long, PRIME_DIRECT_THREADS, 0, prime_arguments,
                   PRIME_LONG_DIRECT_BLOCKS *PRIME_DIRECT_THREADS);

static bool is_direct(const fft_kernel *kernel) {
    return kernel == &fft_direct_dft || kernel == &fft_direct_dft_long;
}

// With its padding.
static uint32_t matrix_entries(const prime_arguments *args) {
    return PRIME_PARTS(&args->access[FFT_INPUT], PRIME_STEP_NUMBERS) * PRIME_STEP_NUMBERS *
           PRIME_PARTS(&args->access[FFT_OUTPUT], PRIME_STRIP_NUMBERS) * PRIME_STRIP_NUMBERS;
}

// The kernels take the whole axis, whatever size the solver has in mind for its convolution.
static void offer(fft_progress *at) {
    const fft_task *task = at->task;
    const fft_task_axis *axis = &task->axes[at->axis];
    if (task->sorts_first || task->real_length || task->action != FFT_TRANSFORM || !axis->chirped ||
        at->left[at->axis] != axis->size)
        return;
    fft_tile tile = {.family = &prime_family, .kernel = at->only};
    tile.factors[at->axis] = axis->size;
    at->take(at, &tile, 1, 0);
}

// Gives the kernel its block, and `args` the slots. False if it cannot take the transform. A
// block that left no room for a second would have too long a matrix to read.
static bool fit_direct(const fft_pass *pass, const tc_device_limits *limits, prime_arguments *args,
                       tc_kernel *code) {
    args->slot_bits = PRIME_DIRECT_SLOT_BITS;
    code->shared_bytes =
        PRIME_DIRECT_SLOTS *
        ((size_t)PRIME_RECORD_BYTES + PRIME_PITCH(&args->access[FFT_INPUT], PRIME_STEP_NUMBERS) +
         PRIME_PITCH(&args->access[FFT_OUTPUT], PRIME_STRIP_NUMBERS));
    return prime_length_of(pass) <= PRIME_LONGEST_DIRECT &&
           fft_resident_blocks(limits, code, pass->kernel->resident_threads) > 1;
}

// Likewise. The chirp is even, so where both sides are as long, its two ends may share a tap.
static bool fit_bluestein(const reg_kernel *kernel, const tc_device_limits *limits,
                          prime_arguments *args, tc_kernel *code) {
    const int64_t in = args->access[FFT_INPUT].count;
    const int64_t out = args->access[FFT_OUTPUT].count;
    const bool across = args->access[FFT_INPUT].across || args->access[FFT_OUTPUT].across;
    for (args->slot_bits = 0;
         across && args->slot_bits < SECTOR_SLOT_BITS &&
         2 * code->threads <= kernel->base.resident_threads &&
         2 * code->shared_bytes <= limits->shared_per_block &&
         args->transforms >> args->slot_bits > (uint32_t)limits->multiprocessors;
         args->slot_bits++) {
        code->threads *= 2;
        code->shared_bytes *= 2;
    }
    return fft_most(in, out) <= PRIME_CAPACITY(kernel->shape) &&
           in + out - 1 - (in == out) <= kernel->length;
}

static bool fit(const fft_pass *pass, const tc_device_limits *limits, prime_arguments *args,
                tc_kernel *code) {
    *code = pass->kernel->code;
    const bool fits = is_direct(pass->kernel)
                          ? fit_direct(pass, limits, args, code)
                          : fit_bluestein((const reg_kernel *)pass->kernel, limits, args, code);
    return fits && code->shared_bytes <= limits->shared_per_block;
}

// Of one transform. A product of matrices has the time of an instruction for eight of its terms.
static double instructions(const fft_kernel *base, const prime_arguments *args) {
    const prime_access *in = &args->access[FFT_INPUT];
    const prime_access *out = &args->access[FFT_OUTPUT];
    if (is_direct(base))
        return 1200 + 14.0 * (in->count + out->count) + matrix_entries(args) / 8.0;
    const reg_kernel *kernel = (const reg_kernel *)base;
    const double inner =
        (kernel->shape.tail > 1 ? 64 : 40 + kernel->shape.rows / 2.0) * kernel->length;
    const int tile_bytes = REG_TILE_BYTES(kernel->shape);
    const double outer = 30.0 * tile_bytes / FFT_POINT_BYTES;
    return 14000 + inner + outer;
}

static double kernel_cost(const fft_pass *pass, const tc_device_limits *limits,
                          prime_arguments *args) {
    tc_kernel code;
    if (!fit(pass, limits, args, &code))
        return INFINITY;
    double bytes = 0;
    double scattered = 0;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const prime_access *access = &args->access[io];
        const double element = fft_element_bytes(&pass->views[io]);
        const double nearest =
            fabs((double)(access->across ? args->loops->steps[io] : access->stride));
        const bool is_short = access->across && args->slot_bits < SECTOR_SLOT_BITS - 1;
        bytes += element * access->count;
        scattered += nearest > element || is_short ? element * access->count : 0;
    }
    // A block that has a multiprocessor to itself computes nothing while it loads.
    const bool is_alone = fft_resident_blocks(limits, &code, pass->kernel->resident_threads) == 1;
    const double each =
        fft_dearer(1.1 * bytes, FFT_INSTRUCTION_COST * instructions(pass->kernel, args)) *
            (is_alone ? 1.25 : 1) +
        FFT_SCATTERING_COST * scattered;
    return fft_launch_cost(limits, each * args->transforms, each * (1 << args->slot_bits),
                           FFT_TABLE_DELAY);
}

static double cost(fft_pass *pass, const tc_device_limits *limits) {
    if (pass->family != &prime_family || !prime_can_access(pass))
        return INFINITY;
    prime_arguments args = prime_arguments_of(pass);
    if (pass->kernel)
        return kernel_cost(pass, limits, &args);
    const fft_kernel *best = pass->kernel =
        matrix_entries(&args) <= CACHED_ENTRIES ? &fft_direct_dft : &fft_direct_dft_long;
    double least = kernel_cost(pass, limits, &args);
    for (int i = 0; i < fft_kernel_count; i++) {
        pass->kernel = fft_kernels[i];
        const double own =
            pass->kernel->family == &prime_family ? kernel_cost(pass, limits, &args) : INFINITY;
        best = own < least ? pass->kernel : best;
        least = own < least ? own : least;
    }
    pass->kernel = best;
    return least;
}

static tc_status lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables) {
    fft_pass *pass = launch->passes;
    prime_arguments *args = launch->state;
    *args = prime_arguments_of(pass);
    if (args->transforms == INT32_MAX)
        return FFT_TOO_MANY_TILES();
    launch->kernel = *pass->kernel;
    fit(pass, limits, args, &launch->kernel.code);
    const prime_access *in = &args->access[FFT_INPUT];
    const uint32_t row_bytes = in->count * (uint32_t)in->stride;
    if (in->stride == fft_element_bytes(&pass->views[FFT_INPUT]) && row_bytes >= 16)
        args->lead = FFT_PREFETCH_LEAD / row_bytes;
    pass->spectrum = FFT_NO_BUFFER; // the tables have it
    if (is_direct(pass->kernel)) {
        FFT_APPEND(launch->texts[0], "%lld points, %d at a time, by their DFT matrix",
                   (long long)prime_length_of(pass), PRIME_DIRECT_SLOTS);
        return prime_direct_tables(pass, tables, args);
    }
    const reg_kernel *kernel = (const reg_kernel *)pass->kernel;
    FFT_APPEND(launch->texts[0],
               "%d points, %d at a time, radices %d 16 16%s, times a chirp's spectrum, and back",
               kernel->length, 1 << args->slot_bits, kernel->shape.rows,
               (const char *[]){"", " 2", " 4"}[kernel->shape.tail / 2]);
    return prime_bluestein_tables(kernel, pass, tables, args);
}

static tc_status run(const fft_launch *launch, const fft_binding *call) {
    const fft_pass *pass = launch->passes;
    prime_arguments args = *(const prime_arguments *)launch->state;
    prime_set_loops(pass, call->length, &args);
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const fft_view *view = &pass->views[io];
        prime_access *access = &args.access[io];
        access->data = fft_chunk_start(call, view->buffer, view->batch) + view->address;
        access->conjugation = call->inverse && !access->is_real ? -1 : 1;
    }
    const fft_scaling *scaling = &pass->scaling;
    double gain = scaling->constant;
    if (scaling->points[FFT_INPUT] != scaling->points[FFT_OUTPUT])
        gain *= fft_held_scale(scaling->points[FFT_OUTPUT], call->scale) /
                fft_held_scale(scaling->points[FFT_INPUT], call->scale);
    args.gain = (float)frexp(gain, &args.exponent);
    args.tables = call->buffers[FFT_TABLES];
    return fft_start(call, ((args.transforms - 1) >> args.slot_bits) + 1, &args);
}

const fft_family prime_family = {
    offer, cost, lower, sizeof(prime_arguments), run, .needs_tables = true};
