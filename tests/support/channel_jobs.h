// Jobs for the spectrometers and filter banks of integer samples.
#ifndef TESTS_SUPPORT_CHANNEL_JOBS_H
#define TESTS_SUPPORT_CHANNEL_JOBS_H

#include "tests/support/job_kernels.h"

typedef enum { RADIO_INT8, RADIO_UINT8, RADIO_INT4, RADIO_REAL, RADIO_KINDS } radio_samples;

// Two signals of so many whole frames, a hop of n apart. With more than one tap it is a filter
// bank, whose window is a tapered sinc. FP32 stands for the summed power. Spectra are scaled so
// that noise is well within int8's range.
test_job radio_job(long long n, int taps, long long frames, radio_samples samples,
                   tcfftFormat output);
// Gives each signal a second polarisation, whose samples alternate with the first one's.
test_job with_polarisations(test_job job);
// Over the variants, each kind meets both directions, a shift and a crop.
test_job varied(test_job job, int variant);
// The call brings the latest job's window, times a size that must not matter.
test_job with_window_of_size(test_job job, float size);
// How the names of the kernels that should take it start.
const char *radio_kernel(const test_job *job);

#endif
