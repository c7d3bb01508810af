// Spreads a call's scale over a pass's roundings.
#include <math.h>

#include "fft/kernels/smooth/lower.h"

static void set_stage_scale(smooth_stage *stage, double factor) {
    stage->scale = (float)(factor / smooth_matrix_gain(stage->radix));
}

// Real data is at half its size until the last rounding, since two numbers make one point.
static void set_fixed_scales(const fft_scaling *scaling, double scale, smooth_arguments *args) {
    const double spare = args->real_step ? 0.5 : 1;
    const double last = fft_held_scale(scaling->points[FFT_OUTPUT], scale);
    double applied = fft_held_scale(scaling->points[FFT_INPUT], scale);
    double points = scaling->points[FFT_INPUT] > 1 ? (double)scaling->points[FFT_INPUT] : 1;
    if (args->real_step == FFT_PREPROCESS) {
        points *= 2;
        args->real_gain = (float)(spare * fft_safe_scale(scale, points) / applied);
        applied = spare * fft_safe_scale(scale, points);
    }
    for (uint32_t i = 0; i < args->stage_count; i++) {
        points *= args->stages[i].radix;
        bool is_last = i + 1 == args->stage_count && args->real_step != FFT_POSTPROCESS;
        double target = is_last ? last : spare * fft_safe_scale(scale, points);
        set_stage_scale(&args->stages[i], target / applied);
        applied = target;
    }
    if (args->real_step == FFT_POSTPROCESS)
        args->real_gain = (float)(last / applied / 2);
    args->gain = 1;
}

// Forward stages take means. A filter whose spectrum is below 1 makes no sample more than the root
// of its taps larger, so the stages after it take means only that far.
static void set_dynamic_scales(const fft_scaling *scaling, double scale, smooth_arguments *args) {
    const uint32_t forward = args->filter_stage ? args->filter_stage : args->stage_count;
    double restore = args->real_step == FFT_PREPROCESS ? 4 : args->real_step ? 2 : 1;
    args->real_gain = 0.25F;
    for (uint32_t i = 0; i < forward; i++) {
        set_stage_scale(&args->stages[i], 1.0 / args->stages[i].radix);
        restore *= args->stages[i].radix;
    }
    double root = 1;
    while (root * root < (double)scaling->taps)
        root *= 2;
    double applied = 1;
    double points = 1;
    for (uint32_t i = forward; i < args->stage_count; i++) {
        points *= args->stages[i].radix;
        double target = fft_safe_scale(1 / root, points);
        set_stage_scale(&args->stages[i], target / applied);
        applied = target;
    }
    double gain = scaling->constant * restore / applied;
    if (scaling->points[FFT_INPUT] != scaling->points[FFT_OUTPUT])
        gain *= fft_held_scale(scaling->points[FFT_OUTPUT], scale) /
                fft_held_scale(scaling->points[FFT_INPUT], scale);
    int exponent = 0;
    args->gain = (float)frexp(gain, &exponent);
    args->exponent = exponent;
}

void smooth_set_scales(const fft_scaling *scaling, double scale, smooth_arguments *args) {
    if (scaling->dynamic)
        set_dynamic_scales(scaling, scale, args);
    else
        set_fixed_scales(scaling, scale, args);
}
