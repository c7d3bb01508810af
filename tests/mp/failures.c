// A failure on one rank gives every rank its code and its message, and nothing hangs or leaks.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "tests/mp/resources.h"
#include "tests/mp/trial.h"
#include "tests/support/backend.h"

static const tcfftProblem good = {
    .size = sizeof good, .rank = 3, .n = {12, 12, 12}, .type = TCFFT_C2C};

static void expect_failure(tcfftResult result, tcfftResult code, int culprit, const char *words) {
    const char *message = tcfftMpGetLastErrorMessage();
    char start[32] = "";
    if (culprit >= 0)
        (void)snprintf(start, sizeof start, "rank %d: ", culprit);
    EXPECT(result == code && strncmp(message, start, strlen(start)) == 0 && strstr(message, words),
           "%s, \"%s\"; but wanted %s, \"%s...%s\"", tcfftGetErrorString(result), message,
           tcfftGetErrorString(code), start, words);
}

// Only the last rank has the problem and options.
static void expect_refusal(tcfftProblem problem, tcfftMpOptions options, tcfftResult code,
                           const char *words) {
    const bool is_last = own_rank == ranks - 1;
    const long held = resources.held;
    tcfftMpHandle plan = -7;
    expect_failure(
        tcfftMpPlan(&plan, is_last ? &problem : &good, MPI_COMM_WORLD, is_last ? &options : NULL),
        code, ranks - 1, words);
    EXPECT(plan == -7 && resources.held == held, "a refused plan was written, or leaks");
}

#define REFUSED(change, code, words)                           \
    do {                                                       \
        tcfftProblem problem = good;                           \
        tcfftMpOptions options = {.size = sizeof options};     \
        (void)(change);                                        \
        expect_refusal(problem, options, TCFFT_##code, words); \
    } while (0)

TEST(a_bad_problem_is_refused_everywhere) {
    REFUSED(problem.size = 3, INVALID_VALUE, "problem->size");
    REFUSED(problem.rank = 4, INVALID_VALUE, "rank is 4");
    REFUSED(problem.rank = 2, INVALID_VALUE, "n[2] is set");
    REFUSED(problem.n[1] = 0, INVALID_SIZE, "n[1] is 0");
    REFUSED(problem.n[0] = problem.n[1] = 1 << 20, INVALID_SIZE, "2^40");
    REFUSED(problem.n[2] = 1 << 28, INVALID_SIZE, "for one axis");
    REFUSED(problem.type = TCFFT_R2R, INVALID_TYPE, "type");
    REFUSED(problem.inputFormat = TCFFT_INT8, NOT_SUPPORTED, "inputFormat");
    REFUSED(problem.outputFormat = (tcfftFormat)-1, INVALID_TYPE, "outputFormat");
    REFUSED(problem.precision = (tcfftPrecision)3, INVALID_VALUE, "precision");
    REFUSED(problem.batchRank = 1, NOT_SUPPORTED, "batch");
    REFUSED(problem.outputStride[2] = 1, NOT_SUPPORTED, "strides");
    REFUSED(problem.outputLength[0] = 1, NOT_SUPPORTED, "crop");
    REFUSED(problem.inputStart[2] = 1, NOT_SUPPORTED, "padding");
    REFUSED(problem.operation = TCFFT_CONVOLVE, NOT_SUPPORTED, "filter");
    REFUSED(problem.flags = TCFFT_POWER, NOT_SUPPORTED, "flags");
    REFUSED((problem = (tcfftProblem){sizeof problem, .n = {64}, .type = TCFFT_R2C}), NOT_SUPPORTED,
            "C2C");
    REFUSED((problem = (tcfftProblem){sizeof problem, .n = {2LL * 2147483647}}), INVALID_SIZE,
            "2 x 2147483647");
    if (ranks > 1)
        REFUSED((problem = (tcfftProblem){sizeof problem, .n = {4099}}), INVALID_SIZE, "1 x 4099");
}
END_TEST

TEST(bad_options_are_refused_everywhere) {
    REFUSED(options.size = 0, INVALID_VALUE, "options->size");
    REFUSED(options.flags = 4, INVALID_VALUE, "options->flags");
    REFUSED(options.transport = (tcfftMpTransport)4, INVALID_VALUE, "transport");
    REFUSED((options.transport = TCFFT_MP_MPI, options.nccl = (void *)&options), INVALID_VALUE,
            "nccl");
    REFUSED(options.grid[0] = 1, INVALID_VALUE, "TCFFT_MP_PENCILS");
    REFUSED((options.flags = TCFFT_MP_PENCILS, options.grid[0] = options.grid[1] = 5),
            INVALID_VALUE, "5 x 5");
    REFUSED((options.flags = TCFFT_MP_PENCILS, problem.rank = 2, problem.n[2] = 0), INVALID_VALUE,
            "rank 3");
    tcfftMpHandle plan = 0;
    expect_failure(tcfftMpPlan(own_rank ? &plan : NULL, &good, MPI_COMM_WORLD, NULL),
                   TCFFT_INVALID_VALUE, 0, "plan is NULL");
    expect_failure(tcfftMpPlan(&plan, own_rank ? &good : NULL, MPI_COMM_WORLD, NULL),
                   TCFFT_INVALID_VALUE, 0, "problem is NULL");
    expect_failure(tcfftMpPlan(&plan, &good, MPI_COMM_NULL, NULL), TCFFT_INVALID_VALUE, -1,
                   "MPI_COMM_NULL");
}
END_TEST

LOOP_TEST(ranks_must_agree, 0, ranks > 1) {
    REFUSED(problem.n[1] = 13, INVALID_VALUE, "n[1] is 13, but 12 on rank 0");
    REFUSED(problem.type = TCFFT_R2C, INVALID_VALUE, "type");
    REFUSED(problem.inputFormat = TCFFT_BF16, INVALID_VALUE, "inputFormat");
    REFUSED(problem.outputFormat = TCFFT_BF16, INVALID_VALUE, "outputFormat");
    REFUSED(problem.precision = TCFFT_PRECISION_SINGLE, INVALID_VALUE, "precision");
    REFUSED(options.flags = TCFFT_MP_NATURAL_ORDER, INVALID_VALUE, "NATURAL_ORDER");
    REFUSED((options.flags = TCFFT_MP_PENCILS, options.grid[0] = 1, options.grid[1] = ranks),
            INVALID_VALUE, "grid");
    REFUSED(options.transport = TCFFT_MP_MPI, INVALID_VALUE, "transport");
    REFUSED(options.chunkBytes = 1, INVALID_VALUE, "chunkBytes");
    REFUSED(options.messageBytes = 1, INVALID_VALUE, "messageBytes");
}
END_TEST

// Each request of the last rank's fails in turn. The first plan fills the caches that stay.
LOOP_TEST(a_failed_allocation_reaches_every_rank, 0, 2) {
    const tcfftProblem problem = {
        .size = sizeof problem, .rank = 3, .n = {16, 6, 4}, .type = TCFFT_R2C};
    const tcfftMpOptions options =
        with_transport((tcfftMpOptions){.flags = _i ? TCFFT_MP_PENCILS : 0, .chunkBytes = 1}, true);
    tcfftMpHandle plan = 0;
    MP_OK(tcfftMpPlan(&plan, &problem, MPI_COMM_WORLD, &options));
    MP_OK(tcfftMpDestroy(plan));
    const long held = resources.held;
    long failing = 0;
    for (tcfftResult result = TCFFT_ALLOC_FAILED; result != TCFFT_SUCCESS;) {
        resources.requests = 0;
        resources.failing = own_rank == ranks - 1 ? ++failing : 0;
        result = tcfftMpPlan(&plan, &problem, MPI_COMM_WORLD, &options);
        resources.failing = 0;
        if (result == TCFFT_SUCCESS)
            MP_OK(tcfftMpDestroy(plan));
        else
            expect_failure(result, TCFFT_ALLOC_FAILED, ranks - 1, "");
        EXPECT(resources.held == held, "%ld things leak", resources.held - held);
    }
    EXPECT(own_rank < ranks - 1 || (failing > 5 && failing == resources.requests + 1),
           "the plan ignored the failure of request %ld", failing);
}
END_TEST

TEST(a_bad_call_is_refused_everywhere_and_the_plan_still_works) {
    mp_trial trial = {.problem = good,
                      .options = with_transport((tcfftMpOptions){0}, true),
                      .direction = TCFFT_FORWARD};
    trial.problem.flags = TCFFT_OUT_OF_PLACE_ONLY;
    trial_run run = trial_begin(&trial);
    trial_exec(&run);
    const int last = ranks - 1;
    const bool is_last = own_rank == last;
    char *in = run.arrays[0];
    char *out = run.arrays[1];
    // An inverse has the scale 0, so one that ran would spoil the result.
    expect_failure(tcfftMpExec(run.plan, is_last ? NULL : in, out, 1), TCFFT_INVALID_VALUE, last,
                   "in is NULL");
    expect_failure(tcfftMpExec(run.plan, in, is_last ? out + 2 : out, 1), TCFFT_INVALID_VALUE, last,
                   "misaligned");
    expect_failure(tcfftMpExec(run.plan, is_last ? out + 4 : in, out, 1), TCFFT_INVALID_VALUE, last,
                   "overlap");
    expect_failure(tcfftMpExec(run.plan, is_last ? out : in, out, 1), TCFFT_INVALID_VALUE, last,
                   "OUT_OF_PLACE_ONLY");
    expect_failure(tcfftMpExec(run.plan, in, out, !is_last), TCFFT_INVALID_VALUE, last,
                   "direction is 0");
    expect_failure(tcfftMpSetScale(run.plan, 1, NAN), TCFFT_INVALID_VALUE, -1, "inverse is");
    expect_failure(tcfftMpGetBoxes(run.plan, ranks, NULL, NULL), TCFFT_INVALID_VALUE, -1,
                   "rank is");
    expect_failure(tcfftMpGetInfo(run.plan, NULL), TCFFT_INVALID_VALUE, -1, "info is NULL");
    if (ranks > 1) {
        expect_failure(tcfftMpExec(run.plan, in, out, is_last ? -1 : 1), TCFFT_INVALID_VALUE, last,
                       "direction is -1, but 1");
        MP_OK(tcfftMpSetScale(run.plan, 1, is_last));
        expect_failure(tcfftMpExec(run.plan, in, out, 1), TCFFT_INVALID_VALUE, last,
                       "the scale is 1, but 0");
    }
    trial_end(&run);
    expect_failure(tcfftMpExec(run.plan, in, out, 1), TCFFT_INVALID_PLAN, -1, "destroyed");
    expect_failure(tcfftMpDestroy(run.plan), TCFFT_INVALID_PLAN, -1, "destroyed");
}
END_TEST

LOOP_TEST(a_real_transform_is_in_place_on_all_ranks_or_on_none, 0, ranks > 1) {
    mp_trial trial = {.problem = good,
                      .options = with_transport((tcfftMpOptions){0}, false),
                      .direction = TCFFT_FORWARD};
    trial.problem.type = TCFFT_R2C;
    trial_run run = trial_begin(&trial);
    trial_exec(&run);
    expect_failure(tcfftMpExec(run.plan, run.arrays[own_rank == 1], run.arrays[1], 0),
                   TCFFT_INVALID_VALUE, 1, "in == out is 1, but 0");
    trial_end(&run);
}
END_TEST

TEST(a_launch_that_fails_midway_reaches_every_rank) {
    mp_trial trial = {.problem = good,
                      .options = with_transport((tcfftMpOptions){0}, false),
                      .direction = TCFFT_FORWARD};
    trial_run run = trial_begin(&trial);
    resources.requests = 0;
    resources.failing = own_rank == ranks - 1;
    const tcfftResult result = tcfftMpExec(run.plan, run.arrays[0], run.arrays[1], TCFFT_FORWARD);
    resources.failing = 0;
    expect_failure(result, TCFFT_EXEC_FAILED, ranks - 1, "local transform");
    trial_exec(&run);
    trial_end(&run);
}
END_TEST

TEST(a_plan_keeps_to_its_own_communicator) {
    MPI_Comm half;
    MPI_Comm_split(MPI_COMM_WORLD, own_rank % 2, own_rank, &half);
    tcfftProblem problem = good;
    problem.n[0] += own_rank % 2;
    const tcfftMpOptions options = {.size = sizeof options, .transport = TCFFT_MP_MPI};
    tcfftMpHandle plan = 0;
    MP_OK(tcfftMpPlan(&plan, &problem, half, &options));
    PMPI_Comm_free(&half);
    EXPECT(info_of(plan).grid[0] == (ranks + 1 - own_rank % 2) / 2, "the plan has other ranks");
    void *data = backend_allocate(sizeof(tcfftHalfComplex[13][12][12]));
    MP_OK(tcfftMpExec(plan, data, data, TCFFT_FORWARD));
    MP_OK(tcfftMpDestroy(plan));
    backend_free(data);
}
END_TEST

void add_failure_tests(TCase *tests) {
    add_file_tests(tests);
}
