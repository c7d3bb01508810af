#include "examples/demo/analyser.h"

#include <math.h>
#include <stdlib.h>

#include "examples/jobs/spectrometer.h"
#include "examples/support/fail.h"
#include "examples/support/processor.h"
#include "examples/support/stopwatch.h"

// Stands in for the logarithm of an empty bin, relative to the square of the largest unit.
#define LOWEST_POWER 1e-14

enum { TIMED_ROUNDS = 3, GPU_CALLS_PER_ROUND = 100 };

// The window's mean is 1/2, so with this scale a full-scale tone has a power of 1 in each frame.
static tcfftHandle plan_for(const sample_format *format, size_t size, size_t frames) {
    tcfftHandle plan = 0;
    require_tcfft(plan_spectrometer(&plan, format->number, (long long)size, (long long)frames, 1));
    require_tcfft(tcfftSetScale(plan, 2 / (format->full_scale * (double)size), 1));
    return plan;
}

spectrum_analyser analyser_create(const sample_format *format, size_t size, size_t batch) {
    return (spectrum_analyser){
        .format = format,
        .size = size,
        .batch = batch,
        .plan = plan_for(format, size, batch),
        .input = processor_allocate(size * batch * format->bytes),
        .output = processor_allocate(size * sizeof(float)),
        .batch_power = allocate_or_fail(size, sizeof(float)),
        .power = allocate_or_fail(size, sizeof(double)),
    };
}

void analyser_destroy(spectrum_analyser *analyser) {
    require_tcfft(tcfftDestroy(analyser->plan));
    processor_free(analyser->input);
    processor_free(analyser->output);
    free(analyser->batch_power);
    free(analyser->power);
}

static void transform(const spectrum_analyser *analyser, tcfftHandle plan) {
    require_tcfft(tcfftExec(plan, analyser->input, analyser->output, TCFFT_FORWARD));
}

// Floats may lie so far from 1 that FP32 could not hold their power. Returns the power of two that
// they were divided by, or 0 for silence.
static double normalise(float *numbers, size_t count) {
    float largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmaxf(largest, fabsf(numbers[i]));
    if (largest == 0)
        return 0;
    double unit = ldexp(1, ilogbf(largest));
    for (size_t i = 0; i < count; i++)
        numbers[i] = (float)(numbers[i] / unit);
    return unit;
}

// A plan fixes its count of frames, so a short last batch gets a plan of its own.
void analyser_add(spectrum_analyser *analyser, void *samples, size_t frames) {
    const sample_format *format = analyser->format;
    size_t size = analyser->size;
    tcfftHandle plan = frames == analyser->batch ? analyser->plan : plan_for(format, size, frames);
    double unit = format->number == TCFFT_FP32 ? normalise(samples, 2 * frames * size) : 1;
    processor_upload(analyser->input, samples, frames * size * format->bytes);
    transform(analyser, plan);
    processor_download(analyser->batch_power, analyser->output, size * sizeof(float));
    if (plan != analyser->plan)
        require_tcfft(tcfftDestroy(plan));
    for (size_t i = 0; i < size; i++)
        analyser->power[i] += unit * unit * analyser->batch_power[i];
    analyser->largest_unit = fmax(analyser->largest_unit, unit);
    analyser->frames += frames;
}

power_spectrum analyser_average(const spectrum_analyser *analyser) {
    size_t size = analyser->size;
    power_spectrum spectrum = {size, analyser->frames, allocate_or_fail(size, sizeof(double))};
    double lowest =
        LOWEST_POWER * (analyser->largest_unit > 0 ? pow(analyser->largest_unit, 2) : 1);
    for (size_t i = 0; i < size; i++) {
        double power = analyser->power[i] / (double)analyser->frames;
        if (!isfinite(power))
            fail("the transform gave a value that is not finite, which is a bug in tcFFT");
        spectrum.decibels[i] = 10 * log10(power + lowest);
    }
    return spectrum;
}

// Adding the frames was the warm-up. A GPU call is shorter than waiting for it, so a round has
// many.
double analyser_time_batch(const spectrum_analyser *analyser) {
    int calls = processor_is_gpu() ? GPU_CALLS_PER_ROUND : 1;
    double ms[TIMED_ROUNDS];
    for (int round = 0; round < TIMED_ROUNDS; round++) {
        double start = wall_ms();
        for (int i = 0; i < calls; i++)
            transform(analyser, analyser->plan);
        processor_wait();
        ms[round] = (wall_ms() - start) / calls;
    }
    return median(ms, TIMED_ROUNDS);
}
