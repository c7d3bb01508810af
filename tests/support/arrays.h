// A job's input, output and filter in the back end's memory, laid out as the job says.
#ifndef TESTS_SUPPORT_ARRAYS_H
#define TESTS_SUPPORT_ARRAYS_H

#include "tests/reference/job_data.h"
#include "tests/support/buffer.h"

typedef struct {
    test_job job;
    test_buffer in, out, filter;   // in place the first two are the same
    char *in_image, *filter_image; // what was last written, gaps included
    test_buffer operands[OPERANDS];
    char *operand_images[OPERANDS];
    uint64_t seed; // of the noise that was last written
} job_arrays;

// All unwritten, and with nothing on the host.
job_arrays arrays_create(const test_job *job);
job_arrays arrays_with_noise(const test_job *job, uint64_t seed);
// Fails the test if a guard zone was written.
void arrays_destroy(const job_arrays *arrays);

void arrays_write(job_arrays *arrays, job_data data);
void arrays_write_noise(job_arrays *arrays, uint64_t seed);
// Dense values. Fails the test if a gap between them was written. Free the result.
double complex *arrays_read_output(const job_arrays *arrays);
// Likewise if the filter or an operand was, or out of place the input. A gradient is in `in` or in
// `filter`.
double complex *arrays_result(const job_arrays *arrays);

#endif
