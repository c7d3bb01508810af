// The examples' jobs: their float64 results, and the measures that their users judge them by.
#ifndef TESTS_EXAMPLES_JOBS_H
#define TESTS_EXAMPLES_JOBS_H

#include "examples/jobs/radar.h"
#include "tests/reference/job_spec.h"

typedef enum { SPECTROMETER, STFT_POWER, CONVOLUTION, RADAR } job_kind;

// An item is a signal, or a radar's channel.
typedef struct {
    const char *name;
    job_kind kind;
    tcfftFormat format; // of the input
    long long items;
    long long rows;    // in an item: a spectrometer's frames, or a radar's pulses
    long long samples; // in a row; the whole signal of an STFT or a convolution
    long long taps;
} example_job;

radar_shape job_radar(const example_job *job);
// The job as the model takes it; of a radar, the matched filter. Free its window.
test_job job_for_model(const example_job *job);
// Dense values from numbers in memory. Free the result.
double complex *read_values(const void *numbers, tcfftFormat format, bool is_real, size_t count);
// Dense, for every item. The filter is FP16. Free the result.
double complex *exact_result(const example_job *job, const void *input, const void *filter);
size_t item_values(const example_job *job);

// Each is infinite if a result is not finite.
enum { MEASURES = 2 };
typedef struct {
    const char *name; // NULL if the job has only the first
    double error, bound;
} job_measure;

// Raises the errors to those of one item.
void judge_item(const example_job *job, const double complex *result, const double complex *exact,
                job_measure measures[MEASURES]);

#endif
