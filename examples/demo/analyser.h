// Averages the power spectra of Hann-windowed frames, a batch at a time. Here is all the FFT work:
// one plan takes a batch from the radio's bytes to its summed power.
#ifndef DEMO_ANALYSER_H
#define DEMO_ANALYSER_H

#include <stdint.h>

#include "examples/demo/format.h"
#include "examples/demo/spectrum.h"
#include "tcfft.h"

typedef struct {
    const sample_format *format;
    size_t size;  // samples a frame
    size_t batch; // frames a call
    tcfftHandle plan;
    void *input; // these two on the processor
    void *output;
    float *batch_power;
    double *power;       // summed over all frames, with DC at size / 2
    double largest_unit; // that a batch was divided by
    uint64_t frames;
} spectrum_analyser;

spectrum_analyser analyser_create(const sample_format *format, size_t size, size_t batch);
void analyser_destroy(spectrum_analyser *analyser);

// Up to a batch of frames of finite samples, which it may change. The first call must bring a whole
// batch.
void analyser_add(spectrum_analyser *analyser, void *samples, size_t frames);

// Free its `decibels`.
power_spectrum analyser_average(const spectrum_analyser *analyser);

// The milliseconds that one batch takes, over data that is already on the processor.
double analyser_time_batch(const spectrum_analyser *analyser);

#endif
