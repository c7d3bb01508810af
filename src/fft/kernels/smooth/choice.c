#include "fft/kernels/smooth/choice.h"

#include "fft/kernels/smooth/tile/columns.h"

enum {
    LEAST_TILE_POINTS = 1024, // where the batch is too small to fill the device
    RUN_SIDES = 32,           // 128 bytes
    SHORT_RUN_SIDES = 16,
    FUSED_SIDES = 256,
    LEAST_WARPS = 4,
    RESERVED_BYTES = 1024 // of shared memory, by the system for each block
};

// The one with the most resident threads that has the role and takes the radix.
static const mix_kernel *find_kernel(mix_role role, int radix, int64_t length) {
    const mix_kernel *best = NULL;
    for (const mix_kernel *const *kernel = mix_kernels; *kernel; kernel++)
        if ((*kernel)->role == role && (*kernel)->largest_radix >= radix &&
            (*kernel)->length == length &&
            (!best || (*kernel)->resident_threads > best->resident_threads))
            best = *kernel;
    return best;
}

static tc_status check_found(const mix_kernel *kernel) {
    return kernel ? TC_OK : TC_FAIL(TC_NOT_SUPPORTED, "this build has no kernel for such a plan");
}

tc_status mix_find_sum_kernel(const mix_kernel **kernel) {
    *kernel = find_kernel(MIX_SUM, 0, 0);
    return check_found(*kernel);
}

static size_t shared_bytes(const mix_task *task, const mix_kernel *kernel, size_t words,
                           size_t sides) {
    return 4 * words * (task->share ? 2 : 1) +
           (kernel->role == MIX_PLAIN ? 0 : MIX_SIDE_BYTES * sides);
}

// A specialised kernel has the strides of padded rows built in.
static const mix_kernel *specialised_kernel(const mix_task *task, mix_role role,
                                            const tc_device_limits *limits, mix_tile_shape *shape) {
    const mix_kernel *kernel = find_kernel(role, 0, task->sizes[0]);
    if (!kernel || task->dimension_count > 1 || shape->order == MIX_SIDE_FASTEST ||
        (role == MIX_FUSED && task->action == MIX_CONVOLVE))
        return NULL;
    shape->radices[0] = kernel->radices;
    return shared_bytes(task, kernel, mix_lay_out(shape, true).words, 1) <= limits->shared_per_block
               ? kernel
               : NULL;
}

static const mix_kernel *general_kernel(const mix_nest *nest, mix_role role,
                                        mix_tile_shape *shape) {
    const mix_task *task = nest->task;
    bool has_spectrum = task->action == MIX_CONVOLVE || task->action == MIX_PREPARE;
    bool reorders = !has_spectrum && !task->share && !nest->side_is_run[FFT_OUTPUT];
    int largest = 0;
    for (int i = 0; i < task->dimension_count; i++) {
        mix_radices *radices = &shape->radices[i];
        // A power of two has the radices of its own kernels, with which it may share a spectrum.
        const int size = (int)task->sizes[i];
        const bool general = !has_spectrum || (size & (size - 1));
        const mix_demands demands = {.gathered = reorders && i == task->dimension_count - 1,
                                     .general = general,
                                     .plain = role == MIX_PLAIN && !has_spectrum};
        *radices = mix_choose_radices(size, demands, NULL);
        for (int digit = 0; digit < radices->count; digit++)
            largest = radices->at[digit] > largest ? radices->at[digit] : largest;
    }
    return find_kernel(role, largest, 0);
}

static int64_t least_of(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t rounded_down(int64_t sides, int64_t granule) {
    return sides >= granule ? sides - sides % granule : sides > 0 ? sides : 1;
}

// Runs of 128 bytes, unless shorter ones let two blocks share a multiprocessor.
static int64_t run_sides(int64_t points, const tc_device_limits *limits) {
    int64_t words = (int64_t)limits->shared_per_multiprocessor / 4 * 7 / 8;
    int64_t sides = words / 2 / points;
    return least_of(sides >= SHORT_RUN_SIDES ? sides : words / points, RUN_SIDES);
}

static int64_t transforms_of(const mix_nest *nest) {
    int64_t transforms = 1;
    for (int i = 0; i < nest->loop_count; i++)
        transforms *= nest->loops[i].length[FFT_INPUT];
    return transforms;
}

static uint32_t wanted_sides(const mix_nest *nest, bool fused, const tc_device_limits *limits) {
    const mix_task *task = nest->task;
    int64_t points = 1;
    for (int i = 0; i < task->dimension_count; i++)
        points *= task->sizes[i];
    if (task->share)
        return 1U << (63 - __builtin_clzll(
                               least_of(MIX_USUAL_TILE_POINTS / 2 / points, MIX_LEAST_SHARE) | 1));

    int64_t spread = transforms_of(nest) / limits->multiprocessors;
    int64_t sides = least_of(MIX_USUAL_TILE_POINTS / points, fused ? FUSED_SIDES : MIX_MAX_SIDES);
    sides =
        least_of(sides, spread * points > LEAST_TILE_POINTS ? spread : LEAST_TILE_POINTS / points);
    // A tile that is whole vectors is worth some more room.
    int64_t granule = points % 2 ? 4 : points % 4 ? 2 : 1;
    if (!fused && spread >= granule && sides < granule &&
        points * granule <= 3LL * MIX_USUAL_TILE_POINTS)
        sides = granule;
    if (nest->side_is_run[FFT_INPUT] || nest->side_is_run[FFT_OUTPUT]) {
        int64_t run = least_of(run_sides(points, limits), spread > 8 ? spread : 8);
        sides = sides > run ? sides : run;
        granule = sides >= 8 ? 8 : 4;
    }
    sides = rounded_down(sides, granule);

    // The tiles along the side share it evenly.
    int64_t length = nest->loops[0].length[FFT_INPUT];
    int64_t even = (length - 1) / ((length - 1) / sides + 1) + 1;
    return (uint32_t)least_of(least_of(sides, (even + granule - 1) / granule * granule),
                              length < 4 ? length : (length + 3) / 4 * 4);
}

static bool lay_out(const mix_nest *nest, const mix_tile_shape *shape, bool padded,
                    const tc_device_limits *limits, mix_choice *choice) {
    choice->layout = mix_lay_out(shape, padded);
    choice->side_table = shared_bytes(nest->task, choice->kernel, choice->layout.words, 0);
    choice->shared_bytes =
        shared_bytes(nest->task, choice->kernel, choice->layout.words, shape->sides);
    return choice->shared_bytes <= limits->shared_per_block &&
           choice->layout.words <= MIX_MAX_TILE_POINTS;
}

// The time for a multiprocessor's worth of tiles. Each warp has some work of its own, and waits
// for the busiest. A few warps cannot hide their delays; many share the issue slots.
static double tile_time(const mix_choice *choice, uint32_t warps, size_t tiles,
                        const tc_device_limits *limits) {
    const double fixed = 150 + 40.0 * choice->layout.digit_count;
    size_t blocks = limits->shared_per_multiprocessor / (choice->shared_bytes + RESERVED_BYTES);
    size_t most = (size_t)choice->kernel->resident_threads / 32 / warps;
    most = tiles < most ? tiles : most;
    blocks = blocks < 1 ? 1 : blocks < most ? blocks : most;
    double each =
        mix_expected_time(&choice->layout, warps) + fixed + choice->layout.words / (4.0 * warps);
    const double oversize =
        choice->kernel->role == MIX_PLAIN ? mix_oversize(choice->layout.words) : 1;
    const double delay = 10 * oversize * oversize; // in warps that would hide it
    // With few blocks, their loads and stores overlap less.
    return each * (warps + delay / (double)blocks) * (1 + 0.3 / (double)blocks);
}

// Sweeps divide the threads by powers of two.
static int threads_for(const mix_nest *nest, const mix_choice *choice,
                       const tc_device_limits *limits) {
    const size_t tiles =
        (size_t)((transforms_of(nest) - 1) / choice->layout.shape.sides / limits->multiprocessors +
                 1);
    uint32_t best = LEAST_WARPS;
    double best_time = tile_time(choice, best, tiles, limits);
    for (uint32_t warps = best + 2; warps * 32 <= (uint32_t)choice->kernel->resident_threads;
         warps += warps < 12 ? 2 : 4) {
        if (choice->kernel->role != MIX_PLAIN && warps % 4)
            continue;
        double time = tile_time(choice, warps, tiles, limits);
        best = time < best_time ? warps : best;
        best_time = time < best_time ? time : best_time;
    }
    return 32 * (int)best;
}

tc_status mix_choose(const mix_nest *nest, mix_role role, bool swept,
                     const tc_device_limits *limits, mix_choice *choice) {
    const mix_task *task = nest->task;
    bool side_is_fastest = nest->side_is_run[FFT_INPUT] && !task->folding;
    mix_tile_shape shape = {.dimension_count = task->dimension_count,
                            .order = swept             ? MIX_SIDE_ALIGNED
                                     : side_is_fastest ? MIX_SIDE_FASTEST
                                                       : MIX_SIDE_SLOWEST,
                            .has_nyquist = task->folding != FFT_PLAIN,
                            .sides = 1};
    // Unfolding adds a value to each side, which would take the next side's load off its vectors.
    if (task->folding == FFT_UNFOLD_LAST && task->sizes[0] % 4 == 0)
        shape.order = MIX_SIDE_ALIGNED;
    choice->kernel = specialised_kernel(task, role, limits, &shape);
    if (!choice->kernel)
        choice->kernel = general_kernel(nest, role, &shape);
    TC_TRY(check_found(choice->kernel));

    // One side settles the padding, so that a spectrum lies the same way in every tile.
    bool padded = lay_out(nest, &shape, true, limits, choice);
    shape.sides = wanted_sides(nest, choice->kernel->role != MIX_PLAIN, limits);
    while (!lay_out(nest, &shape, padded, limits, choice)) {
        if (shape.sides == 1)
            return TC_FAIL(TC_INTERNAL_ERROR, "a tile of %u words does not fit",
                           choice->layout.words);
        shape.sides = task->share ? shape.sides / 2 : (uint32_t)rounded_down(shape.sides - 1, 4);
    }
    choice->threads = threads_for(nest, choice, limits);
    return TC_OK;
}

bool mix_has_role(mix_role role) {
    return find_kernel(role, MIX_MAX_RADIX, 0);
}
