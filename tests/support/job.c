#include "tests/support/job.h"

#include <math.h>
#include <stdlib.h>

#include "tests/support/planners.h"
#include "tests/support/reference.h"
#include "tests/support/suites.h"

static int passes_of(const test_job *job) {
    static int never_set;
    tcfftHandle plan = job_plan(job, NULL, job->watches_overflow ? &never_set : NULL);
    int passes = passes_in_plan(plan);
    SUCCEEDS(tcfftDestroy(plan));
    return passes;
}

double job_bound(const test_job *job) {
    if (job->problem.outputFormat != TCFFT_BF16)
        return job_fp16_bound(job);
    return bf16_error_bound(passes_of(job));
}

double job_tone_bound(const test_job *job) {
    return job_fp16_bound(job) + (job->problem.outputFormat == TCFFT_BF16 ? 0x1p-8 : 0);
}

void expect_job_within(const test_job *job, const double complex *result,
                       const double complex *expected, double bound) {
    double error = job_error(job, result, expected);
    if (error <= bound)
        return;
    size_t worst = 0;
    double largest = 0;
    for (size_t i = 0, count = job_side_of(job, OUTPUT_SIDE).values; i < count; i++)
        if (!isnan(largest) && !(cabs(result[i] - expected[i]) <= largest)) {
            largest = cabs(result[i] - expected[i]);
            worst = i;
        }
    ck_abort_msg("%s: the error is %.3g, above %.3g; value %zu is %g%+gi, not %g%+gi",
                 job_name(job), error, bound, worst, creal(result[worst]), cimag(result[worst]),
                 creal(expected[worst]), cimag(expected[worst]));
}

void expect_job_right(const test_job *job, job_data data, double bound) {
    double complex *result = job_run(job, data);
    double complex *expected = job_model(job, data);
    job_data_free(data);
    expect_job_within(job, result, expected, bound);
    free(expected);
    free(result);
}

void expect_job_right_on_noise(const test_job *job) {
    expect_job_right(job, job_noise(job, 1, (uint64_t)job->problem.n[0]), job_bound(job));
}
