#include "tests/emulated/orders.h"

#include <stdlib.h>
#include <string.h>

#include "tests/support/suites.h"

static double complex *run_in(const schedule *order, const test_job *job, job_data data) {
    tcfftHandle plan = job_plan(job, NULL, NULL);
    job_arrays arrays = arrays_create(job);
    arrays_write(&arrays, data);
    const tc_emu_controls usual = *tc_emu_control();
    follow_schedule(order);
    SUCCEEDS(arrays_exec(plan, &arrays));
    *tc_emu_control() = usual;
    double complex *result = arrays_result(&arrays);
    arrays_destroy(&arrays);
    SUCCEEDS(tcfftDestroy(plan));
    return result;
}

int expect_right_in(const schedule *order, const test_job *job) {
    job_data data = job_noise(job, 1, 1);
    double complex *result = job_run(job, data);
    const int launches = (int)tc_emu_counts()->launches;
    double complex *other = run_in(order, job, data);
    REQUIRE(!memcmp(result, other, job_values(job, OUTPUT_SIDE) * sizeof *result),
            "%s: the bits differ with %d resident", job_name(job), order->resident);
    free(other);
    expect_modelled(job, data, result, job_noise_bound(job));
    return launches;
}

test_job on_relaying_chip(test_job job) {
    tc_device_limits *limits = &tc_emu_control()->limits;
    limits->multiprocessors = 2;
    limits->cluster_blocks = 1;
    limits->l2_bytes = 192 << 10;
    job.small_chip = true;
    return job;
}
