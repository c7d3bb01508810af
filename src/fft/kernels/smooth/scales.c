#include "fft/kernels/smooth/scales.h"

#include <math.h>

#include "fft/kernels/smooth/tile/matrix.h"

// No partial result with this much of the scale is larger than the largest input or output.
static double safe_scale(double scale, double points) {
    return fabs(scale) > 1 / points ? fabs(scale) : 1 / points;
}

static double held_scale(int64_t points, double scale) {
    return points == MIX_UNSCALED ? 1
           : points == MIX_SCALED ? scale
                                  : safe_scale(scale, (double)points);
}

static void set_stage_scale(mix_stage *stage, double factor) {
    stage->scale = (float)(factor / mix_matrix_gain(stage->radix));
}

// Real data is at half its size until the last rounding, since two numbers make one point.
static void set_fixed_scales(const mix_scaling *scaling, double scale, mix_pass *pass) {
    const double spare = pass->folding ? 0.5 : 1;
    const double last = held_scale(scaling->points[FFT_OUTPUT], scale);
    double applied = held_scale(scaling->points[FFT_INPUT], scale);
    double points = scaling->points[FFT_INPUT] > 1 ? (double)scaling->points[FFT_INPUT] : 1;
    if (pass->folding == FFT_FOLD_FIRST) {
        points *= 2;
        pass->folding_gain = (float)(spare * safe_scale(scale, points) / applied);
        applied = spare * safe_scale(scale, points);
    }
    for (uint32_t i = 0; i < pass->stage_count; i++) {
        points *= pass->stages[i].radix;
        bool is_last = i + 1 == pass->stage_count && pass->folding != FFT_UNFOLD_LAST;
        double target = is_last ? last : spare * safe_scale(scale, points);
        set_stage_scale(&pass->stages[i], target / applied);
        applied = target;
    }
    if (pass->folding == FFT_UNFOLD_LAST)
        pass->folding_gain = (float)(last / applied / 2);
    pass->gain = 1;
}

// Forward stages take means. A filter whose spectrum is below 1 makes no sample more than the root
// of its taps larger, so the stages after it take means only that far.
static void set_surveyed_scales(const mix_scaling *scaling, double scale, mix_pass *pass) {
    const uint32_t forward = pass->filter_stage ? pass->filter_stage : pass->stage_count;
    double restore = pass->folding == FFT_FOLD_FIRST ? 4 : pass->folding ? 2 : 1;
    pass->folding_gain = 0.25F;
    for (uint32_t i = 0; i < forward; i++) {
        set_stage_scale(&pass->stages[i], 1.0 / pass->stages[i].radix);
        restore *= pass->stages[i].radix;
    }
    double root = 1;
    while (root * root < (double)scaling->taps)
        root *= 2;
    double applied = 1;
    double points = 1;
    for (uint32_t i = forward; i < pass->stage_count; i++) {
        points *= pass->stages[i].radix;
        double target = safe_scale(1 / root, points);
        set_stage_scale(&pass->stages[i], target / applied);
        applied = target;
    }
    double gain = scaling->constant * restore / applied;
    if (scaling->points[FFT_INPUT] != scaling->points[FFT_OUTPUT])
        gain *= held_scale(scaling->points[FFT_OUTPUT], scale) /
                held_scale(scaling->points[FFT_INPUT], scale);
    int exponent = 0;
    pass->gain = (float)frexp(gain, &exponent);
    pass->exponent = exponent;
}

void mix_set_scales(const mix_scaling *scaling, double scale, mix_pass *pass) {
    if (scaling->surveyed)
        set_surveyed_scales(scaling, scale, pass);
    else
        set_fixed_scales(scaling, scale, pass);
}
