#include "fft/kernels/registers/choice.h"

static bool has_dense_points(const fft_problem *problem, fft_io io) {
    return problem->rank == 1 && problem->kind == FFT_C2C && !problem->sides[io].plane &&
           problem->axes[0].stride[io] == 2;
}

static bool has_dense_halves(const fft_problem *problem) {
    bool has = !problem->power && !problem->flags_overflow;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        has &= problem->format[io] == FFT_FP16 && has_dense_points(problem, io);
    return has;
}

static bool suits_convolver(const fft_problem *problem) {
    return fft_problem_filters(problem) && has_dense_halves(problem);
}

// It may pad and crop, but only at the far end.
static bool suits_bluestein(const fft_problem *problem) {
    bool suits = has_dense_halves(problem) && !problem->frames.hop;
    for (const fft_side_options *side = problem->sides; side < problem->sides + FFT_IO; side++)
        suits &= !side->shifted && !side->window[0] && !side->start[0];
    return suits;
}

static bool suits_spectrometer(const fft_problem *problem) {
    const fft_side_options *in = &problem->sides[FFT_INPUT];
    return problem->frames.summed && problem->frames.count > 1 &&
           !problem->frames.window_per_call && FFT_FORMAT_IS_INTEGER(problem->format[FFT_INPUT]) &&
           has_dense_points(problem, FFT_INPUT) && !in->shifted &&
           fft_problem_length(problem, 0, FFT_INPUT) == problem->axes[0].length;
}

size_t reg_shared_bytes(const smooth_kernel *kernel) {
    const size_t line = 4 * (size_t)kernel->length;
    return line + (kernel->role == SMOOTH_SPECTROMETER ? line : REG_MAILBOX_BYTES);
}

const smooth_kernel *reg_kernel_for(const fft_problem *problem, int64_t size,
                                    const tc_device_limits *limits) {
    if (!suits_convolver(problem) && !suits_spectrometer(problem))
        return NULL;
    const smooth_role role = fft_problem_filters(problem) ? SMOOTH_CONVOLVER : SMOOTH_SPECTROMETER;
    for (const smooth_kernel *const *kernel = smooth_kernels; *kernel; kernel++)
        if ((*kernel)->role == role && (*kernel)->length == size &&
            reg_shared_bytes(*kernel) <= limits->shared_per_block)
            return *kernel;
    return NULL;
}

const smooth_kernel *reg_bluestein_kernel(const fft_problem *problem,
                                          const tc_device_limits *limits) {
    const smooth_kernel *shortest = NULL;
    if (!suits_bluestein(problem))
        return NULL;
    for (const smooth_kernel *const *kernel = smooth_kernels; *kernel; kernel++)
        if ((*kernel)->role == SMOOTH_BLUESTEIN &&
            (*kernel)->length >= 2 * problem->axes[0].length &&
            reg_shared_bytes(*kernel) <= limits->shared_per_block &&
            (!shortest || (*kernel)->length < shortest->length))
            shortest = *kernel;
    return shortest;
}

int64_t reg_convolver_sizes(const fft_problem *problem, const tc_device_limits *limits) {
    int64_t sizes = 0;
    for (int64_t size = 1; 4 * (size_t)size <= limits->shared_per_block; size *= 2)
        sizes |= suits_convolver(problem) && reg_kernel_for(problem, size, limits) ? size : 0;
    return sizes;
}
