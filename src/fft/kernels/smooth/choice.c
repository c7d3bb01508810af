// Chooses a pass's kernel and the shape of its tile.
#include "fft/kernels/smooth/lower.h"

smooth_request smooth_request_of(const smooth_nest *nest) {
    const bool has_runs = nest->batch_is_run[FFT_INPUT] || nest->batch_is_run[FFT_OUTPUT];
    return (smooth_request){.points = fft_tile_points(nest->pass),
                            .transforms = nest->transforms,
                            .length = nest->loops[0].length[FFT_INPUT],
                            .run = has_runs ? SMOOTH_RUN_BYTES / FFT_POINT_BYTES : 0,
                            .tile_points = SMOOTH_USUAL_TILE_POINTS,
                            .scale_bytes = SMOOTH_SCALE_BYTES,
                            .is_fused = true,
                            .sums_power = nest->pass->share};
}

// A specialised kernel has the strides of padded rows built in.
static const smooth_kernel *specialised_kernel(const smooth_nest *nest, smooth_role role,
                                               const tc_device_limits *limits,
                                               smooth_tile_shape *shape) {
    const fft_pass *pass = nest->pass;
    const smooth_kernel *kernel = smooth_find_kernel(&smooth_family, role, 0, pass->sizes[0]);
    if (!kernel || pass->dimension_count > 1 || shape->order == SMOOTH_BATCH_FASTEST ||
        (role == SMOOTH_FUSED && pass->action == FFT_CONVOLVE))
        return NULL;
    shape->radices[0] = kernel->radices;
    const smooth_request request = smooth_request_of(nest);
    return smooth_try_layout(&request, shape, true, limits->shared_per_block, &(smooth_choice){0})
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
                                        .general = general};
        shape->radices[i] = smooth_choose_radices(size, demands, NULL);
        largest = (int)fft_most(largest, shape->radices[i].largest);
    }
    return smooth_find_kernel(&smooth_family, role, largest, 0);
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
    choice->kernel = specialised_kernel(nest, role, limits, &shape);
    if (!choice->kernel)
        choice->kernel = general_kernel(nest, role, &shape);
    if (!choice->kernel)
        return TC_FAIL(TC_NOT_SUPPORTED, "this build has no kernel for such a plan");

    // A spectrum must lie the same way in every tile, and a specialised kernel has it built in.
    smooth_request request = smooth_request_of(nest);
    request.keeps_padding = pass->spectrum || choice->kernel->length;
    if (!smooth_fit_tile(&request, shape, limits, choice))
        return TC_FAIL(TC_INTERNAL_ERROR, "a tile of %u words does not fit", choice->layout.words);
    choice->threads = smooth_threads_for(choice, 1, nest->transforms, limits);
    return TC_OK;
}
