#include "tests/emulated/counts.h"

#include <stdlib.h>
#include <string.h>

#include "tests/support/backend/emu_schedules.h"
#include "tests/support/suites.h"

tc_emu_counters count_exec(tcfftHandle plan, const job_arrays *arrays) {
    *tc_emu_counts() = (tc_emu_counters){0};
    tc_emu_control()->count_accesses = true;
    tc_emu_control()->watched = arrays->in.data;
    tc_emu_control()->watched_bytes = job_side_bytes(&arrays->job, INPUT_SIDE);
    SUCCEEDS(arrays_exec(plan, arrays));
    tc_emu_control()->count_accesses = false;
    return *tc_emu_counts();
}

void expect_same_bits_in_schedule(tcfftHandle plan, const job_arrays *arrays, int order) {
    const test_job *job = &arrays->job;
    double complex *result = arrays_result(arrays);
    follow_schedule(&schedules[order % SCHEDULES]);
    SUCCEEDS(arrays_exec(plan, arrays));
    double complex *other = arrays_result(arrays);
    REQUIRE(!memcmp(result, other, job_values(job, OUTPUT_SIDE) * sizeof *result),
            "%s: the bits differ in schedule %d", job_name(job), order % SCHEDULES);
    free(result);
    free(other);
}
