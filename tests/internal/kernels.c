// Every kernel of the registry against FFTW, on each of its paths, kinds and formats.
#include <stdio.h>

#include "tests/internal/trial.h"
#include "tests/support/backend.h"

static void check(const tc_device *device, trial small, bool with_offsets) {
    fft_transform *transform;
    WORKS(fft_transform_create(&small.problem, small.kernels, device, &transform));
    if (!with_offsets || small.problem.kind == FFT_C2C)
        trial_check(transform, (trial_options){.in_place = true});
    if (with_offsets)
        trial_check(transform, (trial_options){.inverse = true, .in_offset = 1, .out_offset = 3});
    fft_transform_destroy(transform);
}

static bool is_planned(const tc_device *device, const pow2_kernel *kernel, trial small) {
    fft_transform *transform;
    WORKS(fft_transform_create(&small.problem, small.kernels, device, &transform));
    const fft_sequence *data = data_of(&transform->plan);
    bool found = false;
    for (int i = 0; i < data->count; i++)
        found |= data->launches[i]->kernel.code.code == kernel->base.code.code;
    fft_transform_destroy(transform);
    return found;
}

LOOP_TEST(kernel_matches_fftw, 0, pow2_kernel_count()) {
    const pow2_kernel *kernel = pow2_kernel_at(_i);
    tc_device device;
    WORKS(tc_device_open(&device));
    if (!kernel_fits(kernel, &device.limits)) {
        printf("skipped: %s does not fit this device\n", kernel->base.code.name);
        return;
    }
    // With no L2 to fill, a relay has its shortest lead, and its slots are used more than once.
    device.limits.l2_bytes = 0;
    trial small = trial_for(kernel);
    ck_assert_msg(is_planned(&device, kernel, small), "the trial of %s does not use it",
                  kernel->base.code.name);
    // The emulator takes long over a large relay, so there one run has to serve.
    if (is_large_relay(kernel) && !backend_is_gpu()) {
        check(&device, _i % 3 ? small : trial_as(small, _i % 2 ? FFT_C2R : FFT_C2C, FFT_BF16),
              false);
        return;
    }
    check(&device, small, true);
    if (kernel->pass_count == 0)
        return;
    for (fft_format format = FFT_FP16; format <= FFT_BF16; format++) {
        if (!kernel->has_real_step && !backend_is_gpu() && format != (fft_format)(_i % 2))
            continue;
        check(&device, trial_as(small, FFT_R2C, format), format == FFT_BF16);
        check(&device, trial_as(small, FFT_C2R, FFT_BF16 - format), format == FFT_FP16);
    }
}

void add_kernel_tests(TCase *tests) {
    add_file_tests(tests);
}
