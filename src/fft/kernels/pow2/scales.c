// Spreads a call's scale over a pass's roundings, so that nothing in between overflows.
#include "fft/kernels/pow2/kernel.h"

// A point made of two real numbers can be larger than either, so those keep a bit in hand.
static double scale_so_far(const fft_scaling *scaling, double scale, int64_t points) {
    return fft_safe_scale(scale, (double)points) * (scaling->real ? 0.5 : 1);
}

// Post-processing doubles the result.
static double last_scale(const fft_pass *pass, double scale, int64_t points) {
    const fft_scaling *scaling = &pass->scaling;
    if (scaling->points[FFT_OUTPUT] != FFT_SCALED && pass->real_step != FFT_POSTPROCESS)
        return scale_so_far(scaling, scale, points);
    return fft_held_scale(scaling->points[FFT_OUTPUT], scale) /
           (scaling->real == FFT_POSTPROCESS ? 2 : 1);
}

void pow2_set_means(const pow2_pass_info *info, double factor, pow2_arguments *args) {
    for (int i = 0; i < info->rounding_count; i++) {
        const pow2_rounding *rounding = &info->roundings[i];
        double gain = i == 0 && args->narrows ? info->bf16_gain : rounding->gain;
        args->scale[i] =
            (float)((i + 1 == info->rounding_count ? factor : 1) / ((1 << rounding->bits) * gain));
    }
}

// BF16 starts a pass at the top of FP16's range, so there every stage takes a mean. Whatever rounds
// to BF16 applies the rest, which the limits on a scale keep well within FP32's range.
static void set_bf16_scales(const pow2_pass_info *info, double factor, pow2_arguments *args) {
    factor *= (double)(1 << pow2_transformed_bits(&info->shape));
    if (!args->widens) {
        args->spectrum.gain = (float)factor;
        factor = 1;
    }
    pow2_set_means(info, factor, args);
}

void pow2_set_scales(const fft_pass *pass, int number, double scale, pow2_arguments *args) {
    const pow2_pass_info *info = &pow2_kernel_of(pass->kernel)->passes[number];
    const fft_scaling *scaling = &pass->scaling;
    const bool preprocesses = pass->real_step == FFT_PREPROCESS;
    int64_t points = fft_most(scaling->points[FFT_INPUT], 1) << (scaling->real == FFT_PREPROCESS);
    const double given = preprocesses || scaling->points[FFT_INPUT] == FFT_UNSCALED
                             ? fft_held_scale(scaling->points[FFT_INPUT], scale)
                             : scale_so_far(scaling, scale, points);
    double before = given;
    if (preprocesses && scaling->real)
        before = args->bf16 ? 0.25 : scale_so_far(scaling, scale, points);
    // Without pairs, pre-processing doubles the rows of DC.
    args->spectrum.gain = (float)(before / given / (preprocesses && !scaling->real ? 2 : 1));

    const double last = last_scale(pass, scale, points << pow2_transformed_bits(&info->shape));
    if (args->bf16) {
        set_bf16_scales(info, last / before, args);
        return;
    }
    for (int i = 0; i < info->rounding_count; i++) {
        points <<= info->roundings[i].bits;
        const double after =
            i + 1 == info->rounding_count ? last : scale_so_far(scaling, scale, points);
        args->scale[i] = (float)(after / (before * info->roundings[i].gain));
        before = after;
    }
}
