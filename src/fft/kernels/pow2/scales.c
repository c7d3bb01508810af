#include "fft/kernels/pow2/scales.h"

static bool pairs_reals(const pow2_geometry *geometry) {
    return geometry->real_step != POW2_NO_FOLDING && !geometry->doubles;
}

// The scale applied once 2^bits points are combined. A partial sum is at most 2^bits times the
// largest input, and no larger than the largest unscaled output, so this one cannot overflow.
// A point made of two real numbers can be larger than either, so those keep a bit in hand.
static double scale_so_far(const pow2_geometry *geometry, double scale, int bits) {
    double magnitude = scale < 0 ? -scale : scale;
    double mean = 1.0 / (double)((int64_t)1 << bits);
    if (bits == 0)
        return 1;
    return (magnitude > mean ? magnitude : mean) * (pairs_reals(geometry) ? 0.5 : 1);
}

// Unfolding doubles the result.
static double last_scale(const pow2_geometry *geometry, double scale) {
    return geometry->kind == FFT_R2C && pairs_reals(geometry) ? scale / 2 : scale;
}

// BF16 starts a pass at the top of FP16's range, so there every stage takes a mean. Whatever rounds
// to BF16 applies the rest, which the limits on a scale keep well within FP32's range.
static void set_bf16_scales(const pow2_pass_info *info, double factor, pow2_arguments *arguments) {
    factor *= (double)(1 << pow2_transformed_bits(&info->shape));
    if (!arguments->widens) {
        arguments->spectrum.gain = (float)factor;
        factor = 1;
    }
    for (int i = 0; i < info->rounding_count; i++) {
        const pow2_rounding *rounding = &info->roundings[i];
        double gain = i == 0 && arguments->narrows ? info->bf16_gain : rounding->gain;
        arguments->scale[i] =
            (float)((i + 1 == info->rounding_count ? factor : 1) / ((1 << rounding->bits) * gain));
    }
}

void pow2_set_scales(const pow2_pass_plan *plan, const pow2_geometry *geometry, double scale,
                     pow2_arguments *arguments) {
    const pow2_pass_info *info = plan->info;
    bool preprocessed = geometry->kind == FFT_C2R && pairs_reals(geometry);
    int bits = plan->done_bits + preprocessed;
    double before = scale_so_far(geometry, scale, bits);
    if (preprocessed && plan->is_first && geometry->format == FFT_BF16)
        before = 0.25;
    arguments->spectrum.gain = (float)(geometry->doubles ? before / 2 : before);

    if (geometry->format == FFT_BF16) {
        bits += pow2_transformed_bits(&info->shape);
        double after =
            plan->is_last ? last_scale(geometry, scale) : scale_so_far(geometry, scale, bits);
        set_bf16_scales(info, after / before, arguments);
        return;
    }
    for (int i = 0; i < info->rounding_count; i++) {
        bits += info->roundings[i].bits;
        bool final = plan->is_last && i + 1 == info->rounding_count;
        double after = final ? last_scale(geometry, scale) : scale_so_far(geometry, scale, bits);
        arguments->scale[i] = (float)(after / (before * info->roundings[i].gain));
        before = after;
    }
}
