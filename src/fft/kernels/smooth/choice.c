// Chooses a pass's kernel, the shape of its tile, and the size of its blocks.
#include "fft/kernels/smooth/lower.h"

#include "fft/kernels/cost.h"

enum {
    LEAST_TILE_POINTS = 1024, // where the batch is too small to fill the device
    RUN_TRANSFORMS = 32,      // 128 bytes
    SHORT_RUN_TRANSFORMS = 16,
    FUSED_TRANSFORMS = 256,
    LEAST_WARPS = 4
};

const smooth_kernel *smooth_find_kernel(smooth_role role, int radix, int64_t length) {
    const smooth_kernel *best = NULL;
    for (int i = 0; i < fft_kernel_count; i++) {
        const smooth_kernel *kernel = (const smooth_kernel *)fft_kernels[i];
        if (fft_kernels[i]->family == &smooth_family && kernel->role == role &&
            kernel->radices.largest >= radix && kernel->length == length &&
            (!best || kernel->base.resident_threads > best->base.resident_threads))
            best = kernel;
    }
    return best;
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
    const smooth_kernel *kernel = smooth_find_kernel(role, 0, pass->sizes[0]);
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
        // A power of two has the radices of its own kernels, with which it may share a spectrum.
        const int size = (int)pass->sizes[i];
        const bool general = !has_spectrum || (size & (size - 1));
        const smooth_demands demands = {.gathered = reorders && i == pass->dimension_count - 1,
                                        .general = general,
                                        .plain = role == SMOOTH_PLAIN && !has_spectrum};
        shape->radices[i] = smooth_choose_radices(size, demands, NULL);
        largest = (int)fft_most(largest, shape->radices[i].largest);
    }
    return smooth_find_kernel(role, largest, 0);
}

static int64_t rounded_down(int64_t transforms, int64_t granule) {
    return transforms >= granule ? transforms - transforms % granule : fft_most(transforms, 1);
}

// Runs of 128 bytes, unless shorter ones let two blocks share a multiprocessor and leave it some
// L1.
static int64_t run_transforms(int64_t points, const tc_device_limits *limits) {
    int64_t words = (int64_t)limits->shared_per_multiprocessor / 4 * 7 / 8;
    int64_t transforms = words / 2 / points;
    return fft_least(transforms >= SHORT_RUN_TRANSFORMS ? transforms : words / points,
                     RUN_TRANSFORMS);
}

uint32_t smooth_wanted_transforms(const smooth_nest *nest, bool fused,
                                  const tc_device_limits *limits) {
    const fft_pass *pass = nest->pass;
    const int64_t points = fft_tile_points(pass);
    const int64_t summed = fft_clamp(SMOOTH_USUAL_TILE_POINTS / 2 / points, 1, SMOOTH_MOST_SUMMED);
    if (pass->share)
        return 1U << (63 - __builtin_clzll(summed));

    int64_t spread = nest->transforms / limits->multiprocessors;
    int64_t transforms = fft_least(SMOOTH_USUAL_TILE_POINTS / points,
                                   fused ? FUSED_TRANSFORMS : SMOOTH_MAX_TRANSFORMS);
    transforms = fft_least(
        transforms, spread * points > LEAST_TILE_POINTS ? spread : LEAST_TILE_POINTS / points);
    // A tile that is whole vectors is worth some more room.
    int64_t granule = points % 2 ? 4 : points % 4 ? 2 : 1;
    if (!fused && spread >= granule && transforms < granule &&
        points * granule <= 3LL * SMOOTH_USUAL_TILE_POINTS)
        transforms = granule;
    if (nest->batch_is_run[FFT_INPUT] || nest->batch_is_run[FFT_OUTPUT]) {
        transforms =
            fft_most(transforms, fft_least(run_transforms(points, limits), fft_most(spread, 8)));
        granule = transforms >= 8 ? 8 : 4;
    }
    transforms = rounded_down(transforms, granule);

    // The tiles along the batch share it evenly.
    int64_t length = nest->loops[0].length[FFT_INPUT];
    int64_t even = (length - 1) / ((length - 1) / transforms + 1) + 1;
    return (uint32_t)fft_least(fft_least(transforms, (even + granule - 1) / granule * granule),
                               length < 4 ? length : (length + 3) / 4 * 4);
}

static bool lay_out(const smooth_nest *nest, const smooth_tile_shape *shape, bool padded,
                    size_t room, smooth_choice *choice) {
    choice->layout = smooth_lay_out(shape, padded);
    choice->shared_bytes =
        shared_bytes(nest->pass, choice->kernel, choice->layout.words, shape->transforms);
    return choice->shared_bytes <= room && choice->layout.words <= SMOOTH_MAX_TILE_POINTS;
}

// The time for a multiprocessor's worth of tiles. Each warp has some work of its own, and waits
// for the busiest. A few warps cannot hide their delays; many share the issue slots.
static double tile_time(const smooth_choice *choice, uint32_t warps, int64_t tiles,
                        const tc_device_limits *limits) {
    const double fixed = 150 + 40.0 * choice->layout.digit_count;
    const tc_kernel code = {.threads = 32 * (int)warps, .shared_bytes = choice->shared_bytes};
    const int64_t blocks =
        fft_least(fft_resident_blocks(limits, &code, choice->kernel->base.resident_threads), tiles);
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
    const int64_t in_all = (nest->transforms - 1) / choice->layout.shape.transforms;
    const int64_t tiles = in_all / limits->multiprocessors + 1;
    uint32_t best = LEAST_WARPS;
    double best_time = tile_time(choice, best, tiles, limits);
    for (uint32_t warps = best + 2; warps * 32 <= (uint32_t)choice->kernel->base.resident_threads;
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
    // Post-processing adds a value to each transform, which would take the next one's load off its
    // vectors.
    if (pass->real_step == FFT_POSTPROCESS && pass->sizes[0] % 4 == 0)
        shape.order = SMOOTH_BATCH_ALIGNED;
    choice->kernel = specialised_kernel(pass, role, limits, &shape);
    if (!choice->kernel)
        choice->kernel = general_kernel(nest, role, &shape);
    if (!choice->kernel)
        return TC_FAIL(TC_NOT_SUPPORTED, "this build has no kernel for such a plan");

    // A block leaves room for a second one, if it then still has one transform, or short runs. One
    // transform settles the padding. A spectrum must lie the same way in every tile, and a
    // specialised kernel has it built in, so only the others give it up for that room.
    const bool has_runs = nest->batch_is_run[FFT_INPUT] || nest->batch_is_run[FFT_OUTPUT];
    const size_t half = limits->shared_per_multiprocessor / 2 - FFT_RESERVED_SHARED_BYTES;
    bool padded = lay_out(nest, &shape, true, limits->shared_per_block, choice);
    const bool keeps_padding = padded && (pass->spectrum || choice->kernel->length);
    const bool shares = half < limits->shared_per_block &&
                        lay_out(nest, &shape, keeps_padding, half, choice) &&
                        (!has_runs || SHORT_RUN_TRANSFORMS * fft_tile_points(pass) <=
                                          (int64_t)half / FFT_POINT_BYTES);
    padded &= !shares || lay_out(nest, &shape, true, half, choice);
    shape.transforms = smooth_wanted_transforms(nest, choice->kernel->role != SMOOTH_PLAIN, limits);
    while (!lay_out(nest, &shape, padded, shares ? half : limits->shared_per_block, choice)) {
        if (shape.transforms == 1)
            return TC_FAIL(TC_INTERNAL_ERROR, "a tile of %u words does not fit",
                           choice->layout.words);
        shape.transforms =
            pass->share ? shape.transforms / 2 : (uint32_t)rounded_down(shape.transforms - 1, 4);
    }
    choice->threads = threads_for(nest, choice, limits);
    return TC_OK;
}
