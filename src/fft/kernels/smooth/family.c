// Any length whose primes are radices, on tensor cores, from tables that the plan makes.
#include "fft/kernels/cost.h"
#include "fft/kernels/smooth/lower.h"

// A pass whose points are not neighbours in memory should take this many transforms at once.
enum { STRIDED_TRANSFORMS = 16 };

// Of as few even factors as will do, none above `most`, the first. Whole vectors are preferred.
static int64_t first_factor(int64_t size, int64_t most) {
    int factors = 1;
    for (int64_t reach = most; reach < size; reach *= most)
        factors++;
    int64_t best = size;
    double best_miss = INFINITY;
    for (int64_t divisor = 2; divisor <= most && factors > 1; divisor++) {
        if ((uint32_t)size % (uint32_t)divisor)
            continue;
        double ratio = 1 / (double)size;
        for (int i = 0; i < factors; i++)
            ratio *= (double)divisor;
        const double miss =
            (ratio > 1 ? ratio : 1 / ratio) * (divisor % 4 ? 2 : 1) * (size / divisor % 4 ? 2 : 1);
        best = miss < best_miss ? divisor : best;
        best_miss = miss < best_miss ? miss : best_miss;
    }
    return best;
}

// Whole axes from `last` up while they fit, or else a factor of that one. Only the first tile's
// points can be neighbours in memory. A chirp or a real step takes a tile to itself.
static int64_t fill_tile(const fft_progress *at, int last, fft_tile *tile) {
    const fft_task *task = at->task;
    const int64_t capacity = smooth_capacity(at->limits);
    const int64_t strided = fft_most(capacity / STRIDED_TRANSFORMS, SMOOTH_MAX_RADIX);
    const int64_t signals[] = {task->batch[0], task->batch[1], task->batch[2], 1};
    const bool along_batch = fft_nearest_batch_axis(&task->views[FFT_INPUT], signals, 4) >= 0 ||
                             fft_nearest_batch_axis(&task->views[FFT_OUTPUT], signals, 4) >= 0;
    const int64_t most = at->pass_count ? strided
                         : along_batch  ? fft_most(capacity / 4, SMOOTH_MAX_RADIX)
                                        : capacity;
    const bool is_real = task->real_step && last == task->rank - 1;
    bool chirped = task->axes[last].chirped;
    int64_t points = tile->factors[last] = at->left[last];
    // A detour through several passes costs a chirp more than short runs of memory do.
    if (points < task->axes[last].size || points > (chirped ? capacity : most))
        return is_real ? 0 : (tile->factors[last] = first_factor(points, strided));
    for (int axis = last - 1; axis >= 0 && !is_real; axis--) {
        chirped |= task->axes[axis].chirped;
        if (points * at->left[axis] > most || (chirped && points > 1 && at->left[axis] > 1))
            break;
        points *= tile->factors[axis] = at->left[axis];
    }
    if (points == 1 && !is_real && !tile->factors[0]) {
        while (at->left[last] == 1)
            tile->factors[last--] = 0;
        return fill_tile(at, last, tile);
    }
    return points;
}

static void offer(fft_progress *at) {
    const fft_task *task = at->task;
    const int64_t capacity = smooth_capacity(at->limits);
    fft_tile tile = {.family = &smooth_family, .summing_frames = SMOOTH_MOST_SUMMED};
    if (task->sorts_first || task->real_length)
        return;
    const int64_t points = fill_tile(at, at->axis, &tile);
    // The sums take as much room as the tile, and a chirp's spectrum has the tile's padding.
    const int64_t blocks =
        (int64_t)at->limits->shared_per_multiprocessor / 9 / fft_most(points, 4096);
    if ((task->axes[0].chirped ? 3 : 2) * points <= capacity)
        tile.summing_blocks = (int)fft_clamp(blocks, 1, 4);
    if (points && points <= capacity)
        at->take(at, &tile, 1, fft_launch_cost(at->limits, FFT_POINT_BYTES * at->points, 0, 0));
}

// For each point of the tile. A plain load or store is a few instructions. One through maps takes
// longer than its bytes do, and across transforms it goes a point at a time. DC and Nyquist of a
// half spectrum go alone, with their mirror images.
static double access_cost(const smooth_nest *nest, fft_io io, smooth_role role) {
    const fft_pass *pass = nest->pass;
    const fft_view *view = &pass->views[io];
    const smooth_amax_source amax = io ? SMOOTH_AMAX_KNOWN : smooth_amax_source_for(pass, role);
    const int bytes = FFT_FORMAT_BYTES(view->format) * (view->packing == FFT_REAL ? 1 : 2);
    const bool across = nest->batch_is_run[io];
    int64_t nearest = across ? nest->loops[0].distance[io] : INT64_MAX;
    bool is_direct = !view->period && !view->flags_overflow && 2 * view->imaginary == bytes;
    double reached = 1;
    for (int i = 0; i < pass->dimension_count; i++) {
        const int axis = pass->indices[i].axis;
        reached *= (double)nest->dimensions[i].length[io] / (double)pass->sizes[i];
        nearest = fft_least(nearest, nest->dimensions[i].distance[io]);
        is_direct &=
            !view->maps[axis].shift && (pass->dimension_count == 1 || !nest->mapped[io][axis]);
    }
    double cost = nearest > bytes && nearest < INT64_MAX ? FFT_SCATTERING_COST * bytes : 0;
    if (role != SMOOTH_FUSED || (smooth_access_is_plain(nest, io) && !view->period &&
                                 (!pass->scaling.dynamic || amax == SMOOTH_AMAX_OF_TILE))) {
        const bool misaligned = across && nest->dimensions[0].distance[io] % 16;
        return reached * cost + 1.5 + across + misaligned * FFT_MISALIGNMENT_COST * bytes +
               (amax ? 1.2 : 0);
    }
    const double mapped = across ? 20 : 1.1 * (double)fft_most(bytes, 4) + (is_direct ? 0 : 4);
    cost += mapped * (amax == SMOOTH_AMAX_OF_MEMORY ? 2 : 1) + (view->period ? 4 : 0);
    const double edge = pass->dimension_count > 1 ? 750 : 1300;
    cost = reached * cost + (amax == SMOOTH_AMAX_OF_TILE ? 1.2 : 0);
    for (int axis = 0; axis < FFT_MAX_RANK; axis++)
        cost += view->maps[axis].halved ? edge / (double)fft_pass_reach(pass, io, axis) : 0;
    return cost;
}

static double cost(fft_pass *pass, const tc_device_limits *limits) {
    enum { REAL_STEP_INSTRUCTIONS = 15, SMALL_TILE_POINTS = 2048, BLOCK_COST = 13000 };
    if (pass->action > FFT_PREPARE)
        return INFINITY;
    const smooth_nest nest = smooth_nest_of(pass);
    const smooth_role role = smooth_role_for(&nest);
    double instructions = pass->real_step ? REAL_STEP_INSTRUCTIONS : 0;
    for (int i = 0; i < pass->dimension_count; i++) {
        const int size = (int)pass->sizes[i];
        double stages = 0;
        smooth_choose_radices(size, (smooth_demands){.general = size & (size - 1)}, &stages);
        instructions += stages * (pass->action == FFT_CONVOLVE ? 2 : 1);
    }
    const double points = fft_pass_points(pass);
    const double bytes = fft_pass_bytes(pass, FFT_INPUT) + fft_pass_bytes(pass, FFT_OUTPUT);
    double each = FFT_INSTRUCTION_COST * instructions + access_cost(&nest, FFT_INPUT, role);
    each += pass->share || pass->action == FFT_PREPARE ? 0 : access_cost(&nest, FFT_OUTPUT, role);
    each = fft_dearer(each, 1.1 * bytes / points);
    // A tile that takes most of a multiprocessor overlaps little, and a small one is all overhead.
    const smooth_request request = smooth_request_of(&nest);
    const int64_t tile = request.points * smooth_wanted_transforms(&request, limits);
    const double share =
        (double)(FFT_POINT_BYTES * tile) / (double)limits->shared_per_multiprocessor;
    each *= share <= 0.4 ? 1 : role == SMOOTH_FUSED ? 1.1 : share > 0.5 ? 1.4 : 1.3;
    const double overhead = BLOCK_COST * fft_dearer(1 / (double)tile - 1.0 / SMALL_TILE_POINTS, 0);
    if (!smooth_find_kernel(&smooth_family, role, SMOOTH_MAX_RADIX, 0) ||
        nest.loop_count > SMOOTH_MAX_LOOPS)
        return INFINITY;
    const bool fused = role == SMOOTH_FUSED; // which is slow to start, and not so slow to go on
    return fft_launch_cost(limits, (each + overhead) * points,
                           each * (double)tile * (fused ? 0.6 : 1),
                           FFT_TABLE_DELAY * (fused ? 2.5 : 1));
}

static tc_status lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables) {
    const smooth_nest nest = smooth_nest_of(launch->passes);
    return smooth_lower(&nest, smooth_role_for(&nest), limits, tables, launch, &(smooth_layout){0});
}

const fft_family smooth_family = {offer,
                                  cost,
                                  lower,
                                  sizeof(smooth_launch),
                                  smooth_run,
                                  .needs_tables = true,
                                  .is_fallback = true};
