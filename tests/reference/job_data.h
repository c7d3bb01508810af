// What a job reads.
#ifndef TESTS_REFERENCE_JOB_DATA_H
#define TESTS_REFERENCE_JOB_DATA_H

#include "tests/reference/job_spec.h"

// Dense values that their formats hold exactly; real ones have an imaginary part of 0.
typedef struct {
    double complex *input;
    double complex *filter;             // job_filter_values of them
    double complex *operands[OPERANDS]; // those that the job has; else NULL
} job_data;

// A filter of noise, if the job has one, and an input that is uniform in [-amplitude, amplitude].
// Integers instead fill the most of their range that is centred on the offset.
job_data job_noise(const test_job *job, double amplitude, uint64_t seed);
// The same filter, and an input of one value.
job_data job_constant(const test_job *job, double complex value);
void job_data_free(job_data data);

// Between dense values and the side's own layout in `numbers`, whose gaps stay as they are.
void side_scatter(job_side side, const double complex *values, void *numbers);
void side_gather(job_side side, const void *numbers, double complex *values);

#endif
