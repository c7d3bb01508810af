#include "fft/kernels/smooth/choice.h"

#include "fft/kernels/smooth/tile/columns.h"

enum {
    LEAST_TILE_POINTS = 1024, // where the batch is too small to fill the device
    RUN_TRANSFORMS = 32,      // 128 bytes
    SHORT_RUN_TRANSFORMS = 16,
    FUSED_TRANSFORMS = 256,
    LEAST_WARPS = 4,
    RESERVED_BYTES = 1024 // of shared memory, by the system for each block
};

// The one with the most resident threads that has the role and takes the radix.
static const smooth_kernel *find_kernel(smooth_role role, int radix, int64_t length) {
    const smooth_kernel *best = NULL;
    for (const smooth_kernel *const *kernel = smooth_kernels; *kernel; kernel++)
        if ((*kernel)->role == role && (*kernel)->largest_radix >= radix &&
            (*kernel)->length == length &&
            (!best || (*kernel)->resident_threads > best->resident_threads))
            best = *kernel;
    return best;
}

static tc_status check_found(const smooth_kernel *kernel) {
    return kernel ? TC_OK : TC_FAIL(TC_NOT_SUPPORTED, "this build has no kernel for such a plan");
}

tc_status smooth_find_sum_kernel(const smooth_kernel **kernel) {
    *kernel = find_kernel(SMOOTH_SUM, 0, 0);
    return check_found(*kernel);
}

static size_t shared_bytes(const fft_pass *pass, const smooth_kernel *kernel, size_t words,
                           size_t transforms) {
    return 4 * words * (pass->share ? 2 : 1) +
           (kernel->role == SMOOTH_PLAIN ? 0 : SMOOTH_SCALE_BYTES * transforms);
}

// A specialised kernel has the strides of padded rows built in.
static const smooth_kernel *specialised_kernel(const fft_pass *pass, smooth_role role,
                                               const tc_device_limits *limits,
                                               smooth_tile_shape *shape) {
    const smooth_kernel *kernel = find_kernel(role, 0, pass->sizes[0]);
    if (!kernel || pass->dimension_count > 1 || shape->order == SMOOTH_BATCH_FASTEST ||
        (role == SMOOTH_FUSED && pass->action == FFT_CONVOLVE))
        return NULL;
    shape->radices[0] = kernel->radices;
    return shared_bytes(pass, kernel, smooth_lay_out(shape, true).words, 1) <=
                   limits->shared_per_block
               ? kernel
               : NULL;
}

static const smooth_kernel *general_kernel(const smooth_nest *nest, smooth_role role,
                                           smooth_tile_shape *shape) {
    const fft_pass *pass = nest->pass;
    bool has_spectrum = pass->action == FFT_CONVOLVE || pass->action == FFT_PREPARE;
    bool reorders = !has_spectrum && !pass->share && !nest->batch_is_run[FFT_OUTPUT];
    int largest = 0;
    for (int i = 0; i < pass->dimension_count; i++) {
        smooth_radices *radices = &shape->radices[i];
        // A power of two has the radices of its own kernels, with which it may share a spectrum.
        const int size = (int)pass->sizes[i];
        const bool general = !has_spectrum || (size & (size - 1));
        const smooth_demands demands = {.gathered = reorders && i == pass->dimension_count - 1,
                                        .general = general,
                                        .plain = role == SMOOTH_PLAIN && !has_spectrum};
        *radices = smooth_choose_radices(size, demands, NULL);
        for (int digit = 0; digit < radices->count; digit++)
            largest = radices->at[digit] > largest ? radices->at[digit] : largest;
    }
    return find_kernel(role, largest, 0);
}

static int64_t least_of(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t rounded_down(int64_t transforms, int64_t granule) {
    return transforms >= granule ? transforms - transforms % granule
           : transforms > 0      ? transforms
                                 : 1;
}

// Runs of 128 bytes, unless shorter ones let two blocks share a multiprocessor.
static int64_t run_transforms(int64_t points, const tc_device_limits *limits) {
    int64_t words = (int64_t)limits->shared_per_multiprocessor / 4 * 7 / 8;
    int64_t transforms = words / 2 / points;
    return least_of(transforms >= SHORT_RUN_TRANSFORMS ? transforms : words / points,
                    RUN_TRANSFORMS);
}

static int64_t transforms_of(const smooth_nest *nest) {
    int64_t transforms = 1;
    for (int i = 0; i < nest->loop_count; i++)
        transforms *= nest->loops[i].length[FFT_INPUT];
    return transforms;
}

static uint32_t wanted_transforms(const smooth_nest *nest, bool fused,
                                  const tc_device_limits *limits) {
    const fft_pass *pass = nest->pass;
    int64_t points = 1;
    for (int i = 0; i < pass->dimension_count; i++)
        points *= pass->sizes[i];
    if (pass->share)
        return 1U << (63 -
                      __builtin_clzll(
                          least_of(SMOOTH_USUAL_TILE_POINTS / 2 / points, SMOOTH_LEAST_SHARE) | 1));

    int64_t spread = transforms_of(nest) / limits->multiprocessors;
    int64_t transforms = least_of(SMOOTH_USUAL_TILE_POINTS / points,
                                  fused ? FUSED_TRANSFORMS : SMOOTH_MAX_TRANSFORMS);
    transforms = least_of(
        transforms, spread * points > LEAST_TILE_POINTS ? spread : LEAST_TILE_POINTS / points);
    // A tile that is whole vectors is worth some more room.
    int64_t granule = points % 2 ? 4 : points % 4 ? 2 : 1;
    if (!fused && spread >= granule && transforms < granule &&
        points * granule <= 3LL * SMOOTH_USUAL_TILE_POINTS)
        transforms = granule;
    if (nest->batch_is_run[FFT_INPUT] || nest->batch_is_run[FFT_OUTPUT]) {
        int64_t run = least_of(run_transforms(points, limits), spread > 8 ? spread : 8);
        transforms = transforms > run ? transforms : run;
        granule = transforms >= 8 ? 8 : 4;
    }
    transforms = rounded_down(transforms, granule);

    // The tiles along the side share it evenly.
    int64_t length = nest->loops[0].length[FFT_INPUT];
    int64_t even = (length - 1) / ((length - 1) / transforms + 1) + 1;
    return (uint32_t)least_of(least_of(transforms, (even + granule - 1) / granule * granule),
                              length < 4 ? length : (length + 3) / 4 * 4);
}

static bool lay_out(const smooth_nest *nest, const smooth_tile_shape *shape, bool padded,
                    const tc_device_limits *limits, smooth_choice *choice) {
    choice->layout = smooth_lay_out(shape, padded);
    choice->scale_table = shared_bytes(nest->pass, choice->kernel, choice->layout.words, 0);
    choice->shared_bytes =
        shared_bytes(nest->pass, choice->kernel, choice->layout.words, shape->transforms);
    return choice->shared_bytes <= limits->shared_per_block &&
           choice->layout.words <= SMOOTH_MAX_TILE_POINTS;
}

// The time for a multiprocessor's worth of tiles. Each warp has some work of its own, and waits
// for the busiest. A few warps cannot hide their delays; many share the issue slots.
static double tile_time(const smooth_choice *choice, uint32_t warps, size_t tiles,
                        const tc_device_limits *limits) {
    const double fixed = 150 + 40.0 * choice->layout.digit_count;
    size_t blocks = limits->shared_per_multiprocessor / (choice->shared_bytes + RESERVED_BYTES);
    size_t most = (size_t)choice->kernel->resident_threads / 32 / warps;
    most = tiles < most ? tiles : most;
    blocks = blocks < 1 ? 1 : blocks < most ? blocks : most;
    double each =
        smooth_expected_time(&choice->layout, warps) + fixed + choice->layout.words / (4.0 * warps);
    const double oversize =
        choice->kernel->role == SMOOTH_PLAIN ? smooth_oversize(choice->layout.words) : 1;
    const double delay = 10 * oversize * oversize; // in warps that would hide it
    // With few blocks, their loads and stores overlap less.
    return each * (warps + delay / (double)blocks) * (1 + 0.3 / (double)blocks);
}

// Sweeps divide the threads by powers of two.
static int threads_for(const smooth_nest *nest, const smooth_choice *choice,
                       const tc_device_limits *limits) {
    const size_t tiles = (size_t)((transforms_of(nest) - 1) / choice->layout.shape.transforms /
                                      limits->multiprocessors +
                                  1);
    uint32_t best = LEAST_WARPS;
    double best_time = tile_time(choice, best, tiles, limits);
    for (uint32_t warps = best + 2; warps * 32 <= (uint32_t)choice->kernel->resident_threads;
         warps += warps < 12 ? 2 : 4) {
        if (choice->kernel->role != SMOOTH_PLAIN && warps % 4)
            continue;
        double time = tile_time(choice, warps, tiles, limits);
        best = time < best_time ? warps : best;
        best_time = time < best_time ? time : best_time;
    }
    return 32 * (int)best;
}

tc_status smooth_choose(const smooth_nest *nest, smooth_role role, bool swept,
                        const tc_device_limits *limits, smooth_choice *choice) {
    const fft_pass *pass = nest->pass;
    bool batch_is_fastest = nest->batch_is_run[FFT_INPUT] && !pass->real_step;
    smooth_tile_shape shape = {.dimension_count = pass->dimension_count,
                               .order = swept              ? SMOOTH_BATCH_ALIGNED
                                        : batch_is_fastest ? SMOOTH_BATCH_FASTEST
                                                           : SMOOTH_BATCH_SLOWEST,
                               .has_nyquist = pass->real_step != FFT_NO_REAL_STEP,
                               .transforms = 1};
    // Unfolding adds a value to each side, which would take the next side's load off its vectors.
    if (pass->real_step == FFT_POSTPROCESS && pass->sizes[0] % 4 == 0)
        shape.order = SMOOTH_BATCH_ALIGNED;
    choice->kernel = specialised_kernel(pass, role, limits, &shape);
    if (!choice->kernel)
        choice->kernel = general_kernel(nest, role, &shape);
    TC_TRY(check_found(choice->kernel));

    // One side settles the padding, so that a spectrum lies the same way in every tile.
    bool padded = lay_out(nest, &shape, true, limits, choice);
    shape.transforms = wanted_transforms(nest, choice->kernel->role != SMOOTH_PLAIN, limits);
    while (!lay_out(nest, &shape, padded, limits, choice)) {
        if (shape.transforms == 1)
            return TC_FAIL(TC_INTERNAL_ERROR, "a tile of %u words does not fit",
                           choice->layout.words);
        shape.transforms =
            pass->share ? shape.transforms / 2 : (uint32_t)rounded_down(shape.transforms - 1, 4);
    }
    choice->threads = threads_for(nest, choice, limits);
    return TC_OK;
}

bool smooth_has_role(smooth_role role) {
    return find_kernel(role, SMOOTH_MAX_RADIX, 0);
}
