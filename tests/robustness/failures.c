// Each allocation and each device call fails in turn. The call that met the failure reports it and
// works when repeated, and in the end the library holds what it would have held without a failure.
// Every turn is a new process, so that it also meets what the library does only once.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/robustness/faults.h"
#include "tests/robustness/groups.h"

enum { UNTOUCHED = -7, HALF_ONE = 0x3c00, BATCH = 2, TAPS = 9 };

static const float window[100] = {1, 2, 3};
static const _Alignas(4) uint16_t filter[2 * TAPS * BATCH] = {HALF_ONE, 0, HALF_ONE};
static int overflow_flag;

static const tcfftProblem with_options[] = {{.n = {100},
                                             .hop = 50,
                                             .signalLength = 1000,
                                             .flags = TCFFT_POWER | TCFFT_SUM_FRAMES,
                                             .outputFormat = TCFFT_FP32,
                                             .inputWindow = {window},
                                             .overflowFlag = &overflow_flag},
                                            {.n = {100},
                                             .hop = 50,
                                             .frames = 5,
                                             .flags = TCFFT_OVERLAP_ADD | TCFFT_DIVIDE_BY_WINDOW,
                                             .outputWindow = {window}},
                                            {.n = {1000},
                                             .operation = TCFFT_CONVOLVE,
                                             .mode = TCFFT_SAME,
                                             .filterLength = {TAPS},
                                             .filter = filter,
                                             .flags = TCFFT_FILTER_PER_CHANNEL | TCFFT_TRACK_CALLS},
                                            {.rank = 2,
                                             .n = {200, 200},
                                             .operation = TCFFT_CORRELATE,
                                             .filterLength = {3, 3},
                                             .filter = filter}};

static const struct {
    long long n[3];
    int rank;
    tcfftDataType input, output;
    bool fails_within_launches;  // the emulator allocates for each thread, which takes many turns
    const tcfftProblem *options; // planned instead; neither side has more than n values
} scenes[] = {{{64}, 1, TCFFT_C_16F, TCFFT_C_16F, true, NULL},
              {{65536}, 1, TCFFT_C_16F, TCFFT_C_16F, false, NULL},
              {{1 << 18}, 1, TCFFT_C_16F, TCFFT_C_16F, false, NULL},
              {{64, 64}, 2, TCFFT_R_16F, TCFFT_C_16F, false, NULL},
              {{512, 512}, 2, TCFFT_C_16F, TCFFT_R_16F, false, NULL},
              {{64, 64, 64}, 3, TCFFT_C_16BF, TCFFT_C_16BF, false, NULL},
              {{400}, 1, TCFFT_R_16F, TCFFT_C_16F, false, NULL},
              {{131}, 1, TCFFT_C_16F, TCFFT_C_16F, false, NULL},
              {{20011}, 1, TCFFT_C_16F, TCFFT_C_16F, false, NULL},
              {{1000}, 1, .options = &with_options[0]},
              {{1000}, 1, .options = &with_options[1]},
              {{1000}, 1, .options = &with_options[2]},
              {{200, 200}, 2, .options = &with_options[3]}};

// What a turn tells the test, in memory that they share.
typedef struct {
    char complaint[1024];
    const char *failed;
    bool reported;
    long held;
    uint64_t digest;
} outcome;

typedef struct {
    int scene;
    uint16_t *data;
    size_t halves;
    tcfftHandle plan;
    tcfftHandle small_plan;
    size_t bytes;
} turn;

static tcfftResult plan_at_once(turn *t) {
    return tcfftPlan1d(&t->small_plan, 256, TCFFT_R2C, 1);
}

static tcfftResult create(turn *t) {
    return tcfftCreate(&t->plan);
}

static tcfftResult plan_with(__typeof__(tcfftXtMakePlanMany) *call, turn *t) {
    return call(t->plan, scenes[t->scene].rank, scenes[t->scene].n, NULL, 1, 1,
                scenes[t->scene].input, NULL, 1, 1, scenes[t->scene].output, BATCH, &t->bytes,
                TCFFT_C_16F);
}

static tcfftResult estimate(turn *t) {
    return scenes[t->scene].options ? TCFFT_SUCCESS : plan_with(tcfftXtGetSizeMany, t);
}

static tcfftResult make_plan(turn *t) {
    if (!scenes[t->scene].options)
        return plan_with(tcfftXtMakePlanMany, t);
    tcfftProblem problem = *scenes[t->scene].options;
    problem.size = sizeof problem;
    problem.batchRank = 1;
    problem.batch[0] = BATCH;
    return tcfftMakePlan(t->plan, &problem, &t->bytes);
}

// A launch that fails may leave the data half transformed, so each try starts anew.
static tcfftResult execute(turn *t) {
    memset(t->data, 0, t->halves * sizeof *t->data);
    t->data[2] = HALF_ONE;
    uint16_t *out = scenes[t->scene].options ? t->data + t->halves / 2 : t->data;
    return tcfftExec(t->plan, t->data, out, TCFFT_FORWARD);
}

static bool take_step(tcfftResult (*step)(turn *), turn *t, outcome *out) {
    t->bytes = (size_t)UNTOUCHED;
    turn before = *t;
    tcfftResult result = step(t);
    if (result == TCFFT_SUCCESS)
        return true;

    const char *problem = NULL;
    if (!faults.failed || out->reported)
        problem = "a call failed by itself";
    else if (!tcfftGetLastErrorMessage()[0] || result == TCFFT_INTERNAL_ERROR)
        problem = "the failure was not explained";
    else if (t->plan != before.plan || t->small_plan != before.small_plan ||
             t->bytes != before.bytes)
        problem = "the call wrote to its output parameters";
    else if (step(t) != TCFFT_SUCCESS)
        problem = "the call failed again";
    out->reported = true;
    if (problem)
        (void)snprintf(out->complaint, sizeof out->complaint, "%s (%s: %s)", problem,
                       tcfftGetErrorString(result), tcfftGetLastErrorMessage());
    return !problem;
}

static void play(turn t, long failing_call, outcome *out) {
    tcfftResult (*const steps[])(turn *) = {plan_at_once, create, estimate, make_plan, execute};
    faults = (test_faults){.countdown = failing_call,
                           .spare_launches = !scenes[t.scene].fails_within_launches};
    for (int i = 0; i < COUNT(steps); i++)
        if (!take_step(steps[i], &t, out))
            return;
    // Freeing meets a failure only in a context that is gone, and its memory with it.
    faults.paused = true;
    if (tcfftDestroy(t.plan) != TCFFT_SUCCESS || tcfftDestroy(t.small_plan) != TCFFT_SUCCESS)
        (void)snprintf(out->complaint, sizeof out->complaint, "%s", tcfftGetLastErrorMessage());
    out->held = faults.held;
    for (size_t i = 0; i < t.halves; i++)
        out->digest = out->digest * 1000003 + t.data[i];
}

static outcome play_in_child(turn t, long failing_call) {
    outcome *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    REQUIRE(shared != MAP_FAILED, "no shared memory"); // NOLINT(performance-no-int-to-ptr)
    pid_t child = fork();
    if (child == 0) {
        play(t, failing_call, shared);
        shared->failed = faults.failed;
        _exit(EXIT_SUCCESS);
    }
    int status = -1;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0,
            "the program crashed when call %ld failed", failing_call);
    outcome result = *shared;
    munmap(shared, sizeof *shared);
    REQUIRE(!result.complaint[0], "when call %ld (%s) failed, %s", failing_call,
            result.failed ? result.failed : "none", result.complaint);
    return result;
}

LOOP_TEST(each_call_may_fail, 0, COUNT(scenes)) {
    turn t = {.scene = _i, .halves = 2 * (size_t)BATCH, .plan = UNTOUCHED, .small_plan = UNTOUCHED};
    for (int axis = 0; axis < scenes[_i].rank; axis++)
        t.halves *= (size_t)scenes[_i].n[axis];
    t.halves *= scenes[_i].options ? 2 : 1;
    t.data = calloc(t.halves, sizeof *t.data);
    ck_assert_ptr_nonnull(t.data);

    outcome clean = play_in_child(t, 0);
    long call = 1;
    for (outcome faulty; (faulty = play_in_child(t, call)).failed; call++) {
        // The CUDA back end can do without the answers to some of its questions.
        REQUIRE(faulty.reported || !device_computes, "call %ld (%s) failed unnoticed", call,
                faulty.failed);
        REQUIRE(faulty.held == clean.held,
                "after call %ld (%s) failed, %ld things are held, not %ld", call, faulty.failed,
                faulty.held, clean.held);
        REQUIRE(faulty.digest == clean.digest, "after call %ld (%s) failed, the result differs",
                call, faulty.failed);
    }
    ck_assert_int_gt(call, 10);
    free(t.data);
}

// What the first round leaves are caches, such as the table of handles.
LOOP_TEST(a_second_round_holds_nothing_more, 0, COUNT(scenes)) {
    long held[2];
    for (int round = 0; round < COUNT(held); round++) {
        long before = faults.held;
        turn t = {.scene = _i};
        SUCCEEDS(create(&t));
        SUCCEEDS(estimate(&t));
        SUCCEEDS(make_plan(&t));
        SUCCEEDS(tcfftDestroy(t.plan));
        held[round] = faults.held - before;
    }
    ck_assert_int_gt(held[0], 0);
    ck_assert_int_eq(held[1], 0);
}

void add_failure_tests(TCase *tests) {
    add_file_tests(tests);
}
