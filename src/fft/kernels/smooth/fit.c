#include "fft/kernels/smooth/fit.h"

#include "fft/kernels/cost.h"

enum {
    LEAST_TILE_POINTS = 1024, // where the batch is too small to fill the device
    FUSED_TRANSFORMS = 256,
    LEAST_WARPS = 4,
    SPARE_WORDS = 24
};

const smooth_kernel *smooth_find_kernel(const fft_family *family, smooth_role role, int radix,
                                        int64_t length) {
    const smooth_kernel *best = NULL;
    for (int i = 0; i < fft_kernel_count; i++) {
        const smooth_kernel *kernel = (const smooth_kernel *)fft_kernels[i];
        if (fft_kernels[i]->family == family && kernel->role == role &&
            kernel->radices.largest >= radix && kernel->length == length &&
            (!best || kernel->base.resident_threads > best->base.resident_threads))
            best = kernel;
    }
    return best;
}

int64_t smooth_capacity(const tc_device_limits *limits) {
    return fft_least((int64_t)limits->shared_per_block / 4, SMOOTH_MAX_TILE_POINTS) - SPARE_WORDS;
}

static int64_t rounded_down(int64_t transforms, int64_t granule) {
    return transforms >= granule ? transforms - transforms % granule : fft_most(transforms, 1);
}

// Whole runs, unless runs of half the length let two blocks share a multiprocessor and leave it
// some L1.
static int64_t run_transforms(const smooth_request *request, const tc_device_limits *limits) {
    const int64_t words = (int64_t)limits->shared_per_multiprocessor / 4 * 7 / 8;
    const int64_t transforms = words / 2 / request->points;
    return fft_least(2 * transforms >= request->run ? transforms : words / request->points,
                     request->run);
}

uint32_t smooth_wanted_transforms(const smooth_request *request, const tc_device_limits *limits) {
    const int64_t points = request->points;
    const int64_t summed = fft_clamp(SMOOTH_USUAL_TILE_POINTS / 2 / points, 1, SMOOTH_MOST_SUMMED);
    if (request->sums_power)
        return 1U << (63 - __builtin_clzll(summed));

    int64_t spread = request->transforms / limits->multiprocessors;
    int64_t transforms = fft_least(request->tile_points / points,
                                   request->is_fused ? FUSED_TRANSFORMS : SMOOTH_MAX_TRANSFORMS);
    transforms = fft_least(
        transforms, spread * points > LEAST_TILE_POINTS ? spread : LEAST_TILE_POINTS / points);
    // A tile that is whole vectors is worth some more room.
    int64_t granule = points % 2 ? 4 : points % 4 ? 2 : 1;
    if (!request->is_fused && !request->scale_bytes && spread >= granule && transforms < granule &&
        points * granule <= 3 * request->tile_points)
        transforms = granule;
    if (request->run) {
        transforms =
            fft_most(transforms, fft_least(run_transforms(request, limits), fft_most(spread, 8)));
        granule = transforms >= 16 && request->sector >= 16 ? 16 : transforms >= 8 ? 8 : 4;
    }
    transforms = rounded_down(transforms, granule);

    // The tiles along the batch share it evenly.
    const int64_t length = request->length;
    int64_t even = (length - 1) / ((length - 1) / transforms + 1) + 1;
    return (uint32_t)fft_least(fft_least(transforms, (even + granule - 1) / granule * granule),
                               length < 4 ? length : (length + 3) / 4 * 4);
}

bool smooth_try_layout(const smooth_request *request, const smooth_tile_shape *shape, bool padded,
                       size_t room, smooth_choice *choice) {
    choice->layout = smooth_lay_out(shape, padded);
    choice->shared_bytes = 4 * (size_t)choice->layout.words * (request->sums_power ? 2 : 1) +
                           (size_t)request->scale_bytes * shape->transforms +
                           (size_t)request->more_bytes;
    return choice->shared_bytes <= room && choice->layout.words <= SMOOTH_MAX_TILE_POINTS;
}

// A block leaves room for a second one, if it then still has one transform, or short runs. One
// transform settles the padding.
bool smooth_fit_tile(const smooth_request *request, smooth_tile_shape shape,
                     const tc_device_limits *limits, smooth_choice *choice) {
    const size_t whole = limits->shared_per_block;
    const size_t half = limits->shared_per_multiprocessor / 2 - TC_RESERVED_SHARED_BYTES;
    shape.transforms = 1;
    bool padded = smooth_try_layout(request, &shape, true, whole, choice);
    const bool shares =
        half < whole &&
        smooth_try_layout(request, &shape, padded && request->keeps_padding, half, choice) &&
        request->run / 2 * request->points <= (int64_t)half / FFT_POINT_BYTES;
    padded &= !shares || smooth_try_layout(request, &shape, true, half, choice);
    shape.transforms = smooth_wanted_transforms(request, limits);
    while (!smooth_try_layout(request, &shape, padded, shares ? half : whole, choice)) {
        if (shape.transforms == 1)
            return false;
        shape.transforms = request->sums_power ? shape.transforms / 2
                                               : (uint32_t)rounded_down(shape.transforms - 1, 4);
    }
    return true;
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
        choice->kernel->role < SMOOTH_FILTER_KERNEL ? smooth_oversize(choice->layout.words) : 1;
    const double delay = 10 * oversize * oversize; // in warps that would hide it
    // With few blocks, their loads and stores overlap less.
    return each * (warps + delay / (double)blocks) * (1 + 0.3 / (double)blocks);
}

// Sweeps divide the threads by powers of two.
int smooth_threads_for(const smooth_choice *choices, int count, int64_t transforms,
                       const tc_device_limits *limits) {
    const smooth_kernel *kernel = choices->kernel;
    const int64_t tiles =
        (transforms - 1) / choices->layout.shape.transforms / limits->multiprocessors + 1;
    uint32_t best = LEAST_WARPS;
    double best_time = INFINITY;
    for (uint32_t warps = best; warps * 32 <= (uint32_t)kernel->base.resident_threads;
         warps += warps < 12 ? 2 : 4) {
        if (kernel->role >= SMOOTH_FILTER_KERNEL && warps % 4)
            continue;
        double time = 0;
        for (const smooth_choice *choice = choices; choice < choices + count; choice++)
            time += tile_time(choice, warps, tiles, limits) / choice->layout.words;
        best = time < best_time ? warps : best;
        best_time = time < best_time ? time : best_time;
    }
    return 32 * (int)best;
}
