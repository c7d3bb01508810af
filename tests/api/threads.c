// Calls from many threads. Check's assertions work only on the main one, so workers just report.
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/job.h"
#include "tests/support/shapes.h"
#include "tests/support/suites.h"

enum { THREADS = 8, FOR_EVER = -1 };

typedef struct {
    pthread_t thread;
    job_arrays arrays;
    tcfftHandle plan;
    int rounds;
    atomic_int rounds_done;
    _Atomic tcfftResult result;
} worker;

static void *execute_rounds(void *argument) {
    worker *self = argument;
    while (self->result == TCFFT_SUCCESS && self->rounds_done != self->rounds) {
        self->result = arrays_exec(self->plan, &self->arrays);
        self->rounds_done++;
    }
    return NULL;
}

static void start_workers(worker *workers, const test_job *job, tcfftHandle plan, int rounds) {
    for (int i = 0; i < THREADS; i++) {
        workers[i].arrays = arrays_with_noise(job, (uint64_t)i);
        workers[i].plan = plan;
        workers[i].rounds = rounds;
    }
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&workers[i].thread, NULL, execute_rounds, &workers[i]), 0);
}

static void finish_workers(worker *workers, tcfftResult last_result) {
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);
    for (int i = 0; i < THREADS; i++) {
        ck_assert_int_eq(workers[i].result, last_result);
        expect_arrays_right(&workers[i].arrays);
        arrays_destroy(&workers[i].arrays);
    }
}

static void share_one_plan(test_job job, int rounds) {
    tcfftHandle plan = job_plan(&job, NULL, NULL);
    worker workers[THREADS] = {0};
    start_workers(workers, &job, plan, rounds);
    finish_workers(workers, TCFFT_SUCCESS);
    SUCCEEDS(tcfftDestroy(plan));
}

// NVIDIA/MatX 1039.
TEST(threads_share_a_plan) {
    share_one_plan(job_of((test_shape){1, {1024}}, 3), 25);
    share_one_plan(job_of((test_shape){1, {131}}, 9), 5);
}

TEST(threads_share_a_plan_and_its_work_area) {
    share_one_plan(with_placement(job_of(shape_with_workspace(), 1), IN_PLACE), 1);
    share_one_plan(job_of((test_shape){1, {20011}}, 1), 1);
}

TEST(setting_and_destroying_may_race_with_exec) {
    test_job job = job_of((test_shape){1, {1024}}, 1);
    tcfftHandle plan = job_plan(&job, NULL, NULL);
    worker workers[THREADS] = {0};
    start_workers(workers, &job, plan, FOR_EVER);
    int refusals = 0;
    for (int i = 0; i < THREADS; i++)
        do {
            refusals += tcfftSetScale(plan, 1, i) != TCFFT_SUCCESS;
            refusals += tcfftSetStream(plan, NULL) != TCFFT_SUCCESS;
            sched_yield();
        } while (workers[i].rounds_done < 3 && workers[i].result == TCFFT_SUCCESS);
    SUCCEEDS(tcfftDestroy(plan));
    finish_workers(workers, TCFFT_INVALID_PLAN);
    ck_assert_int_eq(refusals, 0);
}

// Counts the calls that go wrong, and the messages that are another thread's.
static void *plan_rounds(void *argument) {
    int *faults = argument;
    *faults += tcfftGetLastErrorMessage()[0] != '\0';
    for (int round = 0; round < 200; round++) {
        tcfftHandle plan = 0;
        int length = (2 << round % 10) + (round % 7 == 0);
        *faults +=
            tcfftPlan1d(&plan, length, round % 3 ? TCFFT_C2C : TCFFT_R2C, 1) != TCFFT_SUCCESS;
        *faults += tcfftDestroy(plan) != TCFFT_SUCCESS;
        *faults += tcfftDestroy(plan) != TCFFT_INVALID_PLAN;
        *faults += strtol(tcfftGetLastErrorMessage() + strlen("plan is "), NULL, 10) != plan;
    }
    return NULL;
}

TEST(threads_plan_at_once_and_keep_their_own_messages) {
    pthread_t threads[THREADS];
    int faults[THREADS] = {0};
    FAILS(tcfftGetVersion(NULL), TCFFT_INVALID_VALUE, "version");
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, plan_rounds, &faults[i]), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(faults[i], 0);
    ck_assert_ptr_nonnull(strstr(tcfftGetLastErrorMessage(), "version"));
}

void add_thread_tests(TCase *tests) {
    add_file_tests(tests);
}
