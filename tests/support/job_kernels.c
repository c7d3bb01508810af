#include "tests/support/job_kernels.h"

#include <stdio.h>
#include <string.h>

#include "tests/support/backend.h"
#include "tests/support/suites.h"

enum { TEXT_BYTES = 2048 };

static void describe(const test_job *job, char text[TEXT_BYTES]) {
    tcfftHandle plan = job_plan(job, NULL, NULL);
    SUCCEEDS(tcfftDescribe(plan, text, TEXT_BYTES, NULL));
    SUCCEEDS(tcfftDestroy(plan));
}

bool job_uses(const test_job *job, const char *kind) {
    char wanted[40];
    char text[TEXT_BYTES];
    (void)snprintf(wanted, sizeof wanted, ": %s", kind);
    describe(job, text);
    return strstr(text, wanted);
}

void expect_job_right_by(test_job job, const char *kind, long long length) {
    char wanted[40];
    char text[TEXT_BYTES];
    (void)snprintf(wanted, sizeof wanted, length ? ": %s_%lld," : ": %s", kind, length);
    describe(&job, text);
    REQUIRE(strstr(text, wanted), "%s does not use%s\n%s", job_name(&job), wanted, text);
    expect_job_right_on_noise(&job);
    // Guard zones would hide a stray read from compute-sanitizer.
    job.unguarded = true;
    if (backend_is_gpu())
        expect_job_right_on_noise(&job);
}

static const char *kernels_of(const test_job *job, char text[TEXT_BYTES]) {
    describe(job, text);
    *strstr(text, "tables") = 0;
    return strstr(text, "kernel");
}

void expect_same_kernels(const test_job *job, const test_job *other) {
    char texts[2][TEXT_BYTES];
    ck_assert_str_eq(kernels_of(job, texts[0]), kernels_of(other, texts[1]));
}
