// Powers of two in a generated kernel for each tile: FP16 and BF16 at plain strides, and in the
// mapped kernels any other view.
#include "fft/kernels/cost.h"
#include "fft/kernels/pow2/mapped.h"
#include "fft/kernels/relay/relay.h"

enum {
    MOST_PASSES = 4,
    POINT_COST = 2 * FFT_POINT_BYTES // of a copy
};

// In copies.
static const double lone_block_cost = 0.35; // of each pass that has its multiprocessor to itself
static const double own_pass_cost = 1.3;    // of R2C post-processing in a pass of its own
static const double series_cost = 0.4;      // of a real step on load or store, at least

// Pairs of columns halve a tile's runs, and a half spectrum's rows start anywhere in a sector. A
// C2R takes each row's k = 0 apart. It costs more in short runs, and in a cluster, which has no
// instructions to spare.
static double real_step_cost(const pow2_kernel *kernel, int number, const pow2_arguments *args) {
    const pow2_shape *shape = &kernel->passes[number].shape;
    if (args->path[FFT_INPUT] == POW2_BY_COLUMN_PAIRS)
        return series_cost + 8.0 / (1 << shape->bits[POW2_BATCH]);
    if (args->path[FFT_INPUT] != POW2_BY_PREPROCESSING)
        return 0;
    const bool has_slack = shape->pattern == POW2_ROWS && kernel->base.code.cluster_blocks == 1;
    return series_cost + (has_slack ? 0 : 0.25) + 4.0 / (1 << args->spectrum.bits[0]);
}

// `copies` come on top of the kernel's own.
static double launch_cost(const pow2_kernel *kernel, double points, double copies,
                          const tc_device_limits *limits) {
    const tc_kernel *code = &kernel->base.code;
    const bool is_alone = fft_resident_blocks(limits, code, kernel->base.resident_threads) == 1;
    const double bytes = POINT_COST * points;
    const double work = bytes * (kernel->copies + is_alone * kernel->pass_count * lone_block_cost);
    const int tile =
        (POINT_COST << pow2_tile_bits(&kernel->passes[0].shape)) / code->cluster_blocks;
    const int delay = code->cluster_blocks > 1 ? FFT_CLUSTER_DELAY : 0;
    return fft_launch_cost(limits, work, tile, delay) + copies * bytes;
}

// The second pass should find its transform written without waiting, so the first leads by about
// as much as it has in shared memory at once, if L2 can spare that.
static fft_relay_size size_relay(const pow2_kernel *kernel, const tc_device_limits *limits) {
    const pow2_shape *first = &kernel->passes[0].shape;
    const int bits = pow2_transformed_bits(first) + pow2_transformed_bits(&kernel->passes[1].shape);
    const int64_t bytes = (int64_t)FFT_POINT_BYTES << bits;
    const int64_t tile = (int64_t)FFT_POINT_BYTES << pow2_tile_bits(first);
    const int64_t shared = limits->multiprocessors * (int64_t)limits->shared_per_multiprocessor;
    return fft_size_relay(fft_least(2 * shared, (int64_t)limits->l2_bytes) / 5, bytes, tile);
}

static bool takes_views(const fft_view *views, bool dynamic) {
    return fft_views_are_plain_halves(views) && (views->format == FFT_BF16 || !dynamic);
}

// Where the first pass sorts, all are this family's. Otherwise it may take some whole axes.
static bool takes_task(const fft_task *task) {
    const int64_t points = fft_task_points(task);
    return task->action == FFT_TRANSFORM &&
           (task->sorts_first ? task->kind == FFT_C2C && !(points & (points - 1)) &&
                                    takes_views(task->views, task->dynamic)
                              : !task->dynamic && !task->real_length &&
                                    (task->kind == FFT_C2C || task->real_step));
}

// A tile of volumes takes three whole axes.
static bool fit_volume(const fft_task *task, const pow2_shape *shape, int64_t left[FFT_MAX_RANK],
                       fft_tile *tile) {
    const int bits[] = {shape->depth_bits, shape->bits[POW2_OUTER] - shape->depth_bits,
                        shape->bits[POW2_INNER]};
    for (int axis = 0; axis < FFT_MAX_RANK; axis++) {
        if (left[axis] != 1 << bits[axis] || task->axes[axis].chirped)
            return false;
        tile->factors[axis] = left[axis];
        left[axis] = 1;
    }
    return true;
}

// The inner dimension takes all that is left of the fastest axis, and the outer a factor of the
// next.
static bool fit_tile(const fft_task *task, const pow2_shape *shape, int64_t left[FFT_MAX_RANK],
                     fft_tile *tile) {
    if (shape->depth_bits)
        return fit_volume(task, shape, left, tile);
    int axis = FFT_MAX_RANK - 1;
    for (pow2_dimension dimension = POW2_INNER; dimension <= POW2_OUTER; dimension++) {
        const int64_t factor = (int64_t)1 << shape->bits[dimension];
        while (axis >= 0 && left[axis] == 1)
            axis--;
        if (factor == 1)
            continue;
        if (axis < 0 || left[axis] & (factor - 1) || task->axes[axis].chirped ||
            (dimension == POW2_INNER && left[axis] > factor))
            return false;
        left[axis] /= tile->factors[axis] = factor;
    }
    if (!shape->bits[POW2_OUTER]) {
        tile->factors[task->rank - 1] = 1;
        return axis < 0;
    }
    // Rows are neither cut from the fastest axis, nor twiddled each in its own way.
    const bool can_leave_rest =
        task->sorts_first && shape->twiddled &&
        (shape->pattern != POW2_ROWS || (shape->bits[POW2_INNER] && !shape->bits[POW2_BATCH]));
    return left[axis] > 1 ? can_leave_rest : shape->pattern != POW2_TRANSPOSE;
}

static bool fits_in_l2(const fft_task *task, const tc_device_limits *limits) {
    return FFT_POINT_BYTES * fft_task_points(task) <= (int64_t)limits->l2_bytes / 3;
}

// Passes gain from meeting in L2 only if the whole batch would not stay there anyway, and if the
// transform between the two passes does.
static bool suits_relay(const fft_progress *at) {
    const fft_task *task = at->task;
    const int64_t bytes = FFT_POINT_BYTES * fft_task_points(task);
    const int64_t l2_bytes = (int64_t)at->limits->l2_bytes;
    return task->sorts_first && !at->pass_count && fft_batch_size(task->batch) == task->batch[0] &&
           (at->only || (bytes * task->batch[0] > l2_bytes / 2 && fits_in_l2(task, at->limits)));
}

// For the kernel that ends a transform. Four neighbouring pairs of columns must lie in one
// transform, and should lie together in memory.
static bool postprocesses_on_store(const fft_task *task, const pow2_kernel *kernel) {
    const pow2_shape *last = &kernel->passes[kernel->pass_count - 1].shape;
    return kernel->postprocesses && task->sorts_first && task->axes[task->rank - 1].size > 1 &&
           fft_task_points(task) >> pow2_transformed_bits(last) >= 8 &&
           fft_nearest_batch_axis(&task->views[FFT_OUTPUT], task->batch, 8) < 0;
}

static void offer_kernel(fft_progress *at, const pow2_kernel *kernel) {
    const fft_task *task = at->task;
    const pow2_shape *first = &kernel->passes[0].shape;
    int64_t left[FFT_MAX_RANK] = {at->left[0], at->left[1], at->left[2]};
    fft_tile tiles[2] = {0};
    for (int i = 0; i < kernel->pass_count; i++) {
        tiles[i] = (fft_tile){.family = &pow2_family, .kernel = &kernel->base};
        if (!fit_tile(task, &kernel->passes[i].shape, left, &tiles[i]))
            return;
    }
    const bool is_done = left[0] * left[1] * left[2] == 1;
    const bool relays = kernel->pass_count == 2;
    tiles->is_columns = first->pattern == POW2_COLUMNS;
    tiles->postprocesses = kernel->has_real_step && !relays && tiles->factors[task->rank - 1] > 1 &&
                           (task->sorts_first ? is_done : !first->bits[POW2_INNER]);
    const bool is_apart = task->real_step && !at->pass_count && !tiles->postprocesses;
    if ((relays && !is_done) || (is_apart && !task->sorts_first))
        return;
    tiles[relays].postprocesses |= is_done && postprocesses_on_store(task, kernel);
    tiles->slots = relays ? size_relay(kernel, at->limits).slots : 0;
    at->take(at, tiles, kernel->pass_count,
             launch_cost(kernel, at->points, is_apart * series_cost, at->limits));
}

// A mapped kernel is a whole plan. Its relay has no two launches to fall back on, so it serves
// small batches too.
static void offer_mapped(fft_progress *at) {
    const fft_task *task = at->task;
    const bool may_relay = fits_in_l2(task, at->limits);
    for (int i = 0; i < fft_kernel_count; i++) {
        const pow2_kernel *kernel = pow2_kernel_of(fft_kernels[i]);
        if (kernel && kernel->mapped && kernel->pass_count <= 1 + may_relay &&
            fft_may_offer(at, &kernel->base) && pow2_mapped_takes(kernel, task))
            offer_kernel(at, kernel);
    }
}

// Columns follow the first pass, or take them all where the batch lies closest together. Each pass
// rounds to BF16, as does a real step, and five such roundings would be too many.
static void offer(fft_progress *at) {
    const fft_task *task = at->task;
    const bool rounds_more = task->real_step && task->views[FFT_INPUT].format == FFT_BF16;
    if (!at->pass_count && task->sorts_first && !takes_views(task->views, task->dynamic))
        offer_mapped(at);
    if (!takes_task(task) || (!at->only && at->pass_count >= MOST_PASSES - rounds_more))
        return;
    const bool along_batch = fft_nearest_batch_axis(&task->views[FFT_OUTPUT], task->batch, 2) >= 0;
    const int most_passes = 1 + suits_relay(at);
    // The catalog ends with the kernels that do most, whose costs cut the search short.
    for (int i = fft_kernel_count - 1; i >= 0; i--) {
        const pow2_kernel *kernel = pow2_kernel_of(fft_kernels[i]);
        if (kernel && !kernel->mapped && kernel->pass_count && kernel->pass_count <= most_passes &&
            fft_may_offer(at, &kernel->base) &&
            (kernel->passes->shape.pattern == POW2_COLUMNS ? at->pass_count || along_batch
                                                           : !at->pass_count))
            offer_kernel(at, kernel);
    }
}

// What the layout and the real step add to the time of a kernel that is not mapped.
static double layout_copies(const fft_pass *passes) {
    double copies = passes->action == FFT_REAL_STEP ? own_pass_cost : 0;
    for (int i = 0; i <= passes->relays && !isinf(copies); i++) {
        if (!takes_views(passes[i].views, passes[i].scaling.dynamic))
            return INFINITY;
        const pow2_bound bound = pow2_bind(&passes[i], i, passes->batch, NULL, NULL);
        copies += bound.copies + real_step_cost(pow2_kernel_of(passes->kernel), i, &bound.args);
    }
    return copies;
}

// A pass that only post-processes came from no offer, and has no kernel yet.
static double cost(fft_pass *pass, const tc_device_limits *limits) {
    for (int i = 0; i < fft_kernel_count && pass->action == FFT_REAL_STEP && !pass->kernel; i++)
        if (pow2_kernel_of(fft_kernels[i]) && !pow2_kernel_of(fft_kernels[i])->pass_count)
            pass->kernel = fft_kernels[i];
    const pow2_kernel *kernel = pow2_kernel_of(pass->kernel);
    const double copies = !kernel          ? INFINITY
                          : kernel->mapped ? pow2_mapped_copies(pass)
                                           : layout_copies(pass);
    return isinf(copies) ? copies : launch_cost(kernel, fft_pass_points(pass), copies, limits);
}

static tc_status lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables) {
    (void)tables;
    const pow2_kernel *kernel = pow2_kernel_of(launch->passes->kernel);
    launch->kernel = kernel->base;
    if (kernel->pass_count == 2) {
        const fft_relay_size size = *(fft_relay_size *)launch->state = size_relay(kernel, limits);
        launch->counter_bytes =
            FFT_RELAY_COUNTER_BYTES + (kernel->mapped ? pow2_factor_bytes(kernel, size.slots) : 0);
    }
    if (!kernel->pass_count)
        FFT_APPEND(launch->texts[0], "turns the result into the half spectrum");
    for (int i = 0; i < launch->pass_count; i++) {
        const pow2_pass_info *info = &kernel->passes[i];
        if (!kernel->mapped &&
            pow2_bind(&launch->passes[i], i, launch->passes->batch, NULL, NULL).tiles > INT32_MAX)
            return FFT_TOO_MANY_TILES();
        if (kernel->pass_count)
            FFT_APPEND(launch->texts[i], "%d points, %d at a time, radices %s",
                       1 << pow2_transformed_bits(&info->shape), 1 << info->shape.bits[POW2_BATCH],
                       info->radices);
    }
    return TC_OK;
}

static tc_status run(const fft_launch *launch, const fft_binding *call) {
    return pow2_kernel_of(launch->passes->kernel)->mapped ? pow2_run_mapped(launch, call)
                                                          : pow2_run(launch, call);
}

const fft_family pow2_family = {offer, cost, lower, sizeof(fft_relay_size), .run = run};
