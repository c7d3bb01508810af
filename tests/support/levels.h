// Jobs at the two ends of a format's range.
#ifndef TESTS_SUPPORT_LEVELS_H
#define TESTS_SUPPORT_LEVELS_H

#include "tests/support/job.h"

// A short transform on each route: mixed radices and large primes, in one pass and in several.
enum { JOB_ROUTES = 13 };
test_job job_on_route(int route, tcfftType type);

// Of a floating-point format.
double largest_number(tcfftFormat format);
// A modulus near the top of the range, which stays inside it when its parts are rounded.
double loud_level(tcfftFormat format);
// Noise that reaches it.
job_data loud_noise(const test_job *job);

// The spectrum of a real `signal`, as input for the C2R `job`, with a peak of `level`.
// Frees `signal`.
job_data spectrum_of(const test_job *job, job_data signal, double level);

// Chooses the scale that takes the result to the top of its format. Frees `data`.
void expect_job_at_full_scale(test_job job, job_data data, double bound);

// FP16 noise at and near the weakest level that the promise covers.
void expect_weak_noise_right_at(test_job job, double scale);
// At the three usual scales.
void expect_weak_noise_right(test_job job);

// Each batch item gets a magnitude of its own, and loses it again before the items are judged
// together. Frees `data`.
void expect_right_at_any_magnitudes(const test_job *job, job_data data);

// For a real causal filter with two batch axes and a filter for each channel. It puts the value in
// row 1, or in channel 1's taps. The other rows must keep their bits.
void expect_confined_to_rows(const test_job *job, bool in_taps, double value);

#endif
