// Streamed plans beside ordinary ones.
#include <stdint.h>

#include "tests/out_of_core/trial.h"
#include "tests/reference/job_error.h"

enum { KIB = 1024 };

#define BF16_SIDES .inputFormat = TCFFT_BF16, .outputFormat = TCFFT_BF16

typedef struct {
    tcfftProblem problem;
    size_t buffer_kib;
    int trips;
    bool can_be_in_place;
} shape;

static const shape plain[] = {
    // Batches: dense, real, in columns, with gaps, and along axes that do not join.
    {PROBLEM(.n = {256}, BATCH(37), .memoryBudget = 32 << 10), 37, 1, true},
    {PROBLEM(.n = {256}, BATCH(5), .memoryBudget = 2 << 10), 5, 1, true},
    {PROBLEM(.rank = 2, .n = {16, 32}, BATCH(11), BF16_SIDES, .memoryBudget = 30000), 22, 1, true},
    {PROBLEM(.n = {128}, BATCH(50), .type = TCFFT_R2C, .memoryBudget = 20000), 13, 1, true},
    {PROBLEM(.n = {128}, BATCH(50), .type = TCFFT_C2R, .memoryBudget = 20000), 13, 1, true},
    {PROBLEM(.n = {64}, BATCH(150), .inputStride = {150}, .inputBatchStride = {1},
             .outputStride = {150}, .outputBatchStride = {1}, .memoryBudget = 100000),
     38, 1, true},
    {PROBLEM(.n = {64}, BATCH(20), .inputStride = {3}, .inputBatchStride = {100},
             .outputStride = {2}, .outputBatchStride = {130}, .memoryBudget = 12000),
     11, 1, false},
    {PROBLEM(.n = {32}, .batchRank = 3, .batch = {3, 4, 5}, .inputStride = {5},
             .inputBatchStride = {700, 170, 1}, .memoryBudget = 12000),
     9, 1, false},
    {PROBLEM(.n = {32}, .batchRank = 3, .batch = {3, 4, 5}, .outputStride = {5},
             .outputBatchStride = {700, 170, 1}, .memoryBudget = 3500),
     9, 1, false},
    // Single transforms.
    {PROBLEM(.n = {1 << 14}, .memoryBudget = 120000), 64, 2, true},
    {PROBLEM(.n = {1 << 13}, BATCH(2), BF16_SIDES, .memoryBudget = 40000), 64, 2, true},
    {PROBLEM(.n = {1 << 12}, .inputStride = {2}, .outputStride = {2}, .memoryBudget = 30000), 32, 2,
     true},
    {PROBLEM(.n = {1 << 13}, .type = TCFFT_R2C, .memoryBudget = 24000), 17, 2, true},
    {PROBLEM(.n = {1 << 13}, .type = TCFFT_C2R, .memoryBudget = 24000), 17, 2, true},
    {PROBLEM(.n = {1 << 12}, BATCH(2), .type = TCFFT_C2R, BF16_SIDES, .memoryBudget = 14000), 17, 2,
     true},
    {PROBLEM(.rank = 2, .n = {64, 256}, .memoryBudget = 100000), 64, 2, true},
    {PROBLEM(.rank = 2, .n = {128, 64}, .type = TCFFT_R2C, .memoryBudget = 30000), 17, 2, true},
    {PROBLEM(.rank = 2, .n = {128, 64}, .type = TCFFT_C2R, .memoryBudget = 30000), 17, 2, true},
    {PROBLEM(.rank = 3, .n = {16, 16, 32}, .memoryBudget = 50000), 32, 2, true},
    {PROBLEM(.rank = 3, .n = {16, 16, 32}, .type = TCFFT_R2C, .memoryBudget = 30000), 17, 2, true},
};

#define FP32_SIDES .inputFormat = TCFFT_FP32, .outputFormat = TCFFT_FP32

static const float two_bands[] = {1, 0.5F, 0, 0, 0, 0.5F, 1, 1};

// These need tables, so their budgets count from the least that would work.
static const shape with_options[] = {
    {PROBLEM(.n = {105}, BATCH(33), .flags = TCFFT_PLANAR_INPUT | TCFFT_PLANAR_OUTPUT,
             .memoryBudget = 8000),
     14, 1, true},
    {PROBLEM(.n = {60}, BATCH(7), .hop = 25, .signalLength = 300, .type = TCFFT_R2C,
             .inputFormat = TCFFT_INT16, .memoryBudget = 8000),
     9, 1, false},
    {PROBLEM(.n = {48}, .batchRank = 2, .batch = {2, 9}, .operation = TCFFT_CONVOLVE,
             .filterLength = {5}, .flags = TCFFT_FILTER_PER_CHANNEL, .memoryBudget = 3000),
     4, 1, false},
    {PROBLEM(.n = {32}, BATCH(9), .hop = 32, .signalLength = 320, .inputLength = {128},
             .flags = TCFFT_POLYPHASE, .inputFormat = TCFFT_INT4, .memoryBudget = 16000),
     9, 1, false},
    {PROBLEM(.n = {6}, BATCH(90), .type = TCFFT_R2C, .flags = TCFFT_POWER,
             .outputFormat = TCFFT_FP32, .bands = 2, .bandWeights = two_bands,
             .memoryBudget = 1000),
     2, 1, false},
    {PROBLEM(.n = {48}, BATCH(18), .operation = TCFFT_CONVOLVE, .mode = TCFFT_VALID,
             .filterLength = {5}, .flags = TCFFT_DATA_GRADIENT, .memoryBudget = 3000),
     4, 1, false},
    {PROBLEM(.n = {75LL * 77}, .memoryBudget = 12000), 23, 2, true},
    {PROBLEM(.n = {70LL * 75}, .type = TCFFT_R2C, FP32_SIDES, .memoryBudget = 12000), 21, 2, true},
    {PROBLEM(.n = {63LL * 66}, .type = TCFFT_C2R, FP32_SIDES, .memoryBudget = 12000), 17, 2, true},
    {PROBLEM(.n = {5000}, .inputFormat = TCFFT_FP32, .memoryBudget = 12000), 40, 2, false},
    {PROBLEM(.n = {6000}, .inputFormat = TCFFT_UINT8, .inputOffset = 127.5, .memoryBudget = 12000),
     24, 2, false},
    {PROBLEM(.rank = 2, .n = {90, 135}, .type = TCFFT_R2C, .memoryBudget = 12000), 24, 2, true},
};

// Both sides are rounded, so they differ by more than either's error.
static double bound_for(const tcfftProblem *problem) {
    const test_job job = {.problem = *problem};
    if (job_is_single(&job) && problem->outputFormat == TCFFT_FP32)
        return 2 * job_fp32_bound(&job);
    return problem->outputFormat == TCFFT_BF16 ? 5e-3 : 1e-3;
}

// In place, C2R leaves what it likes in the padding of its rows.
static void clear_padding(const trial *run) {
    size_t length = (size_t)run->problem.n[run->problem.rank ? run->problem.rank - 1 : 0];
    size_t words = run->problem.outputFormat == TCFFT_FP32 ? 2 : 1; // of a point
    if (run->problem.type != TCFFT_C2R || !run->in_place)
        return;
    for (size_t word = 0; word < run->bytes / 4; word++)
        if (word / words % (length / 2 + 1) == length / 2)
            ((uint32_t *)run->out)[word] = ((uint32_t *)run->wanted)[word] = 0;
}

// Each shape twice: out of place, and then the other way and in place.
static void compare(const shape *shapes, int turn, tcfftPrecision precision) {
    const shape *tried = &shapes[turn / 2];
    trial run = {tried->problem, tried->buffer_kib * KIB, turn % 3 ? 0x1p-7 : -0x1p-9,
                 turn % 2 ? TCFFT_INVERSE : TCFFT_FORWARD,
                 .in_place = turn % 2 && tried->can_be_in_place};
    run.problem.precision = precision;
    if (shapes == with_options)
        run.problem.memoryBudget += least_budget(run.problem);
    trial_open(&run);
    trial_expect(&run);
    tcfftHandle plan = trial_plan(&run, tried->trips);
    SUCCEEDS(trial_run(&run, plan, (turn + turn / 2) % 2, NULL));
    clear_padding(&run);
    ck_assert_double_le(trial_error(&run, run.bytes), bound_for(&run.problem));
    SUCCEEDS(tcfftDestroy(plan));
    trial_close(&run);
}

START_TEST(agrees_with_an_ordinary_plan) {
    compare(plain, _i, TCFFT_PRECISION_AUTO);
}
END_TEST

START_TEST(agrees_at_any_length_and_with_options) {
    compare(with_options, _i, TCFFT_PRECISION_HALF);
    compare(with_options, _i, TCFFT_PRECISION_SINGLE);
}
END_TEST

START_TEST(says_why_it_cannot_split) {
    tcfftHandle plan = 0;
    tcfftProblem problem = PROBLEM(.n = {10007}, .memoryBudget = 20000);
    FAILS(tcfftPlan(&plan, &problem), TCFFT_INVALID_SIZE, "not a product");
    problem.n[0] = 10000;
    problem.flags = TCFFT_FFTSHIFT_OUTPUT;
    FAILS(tcfftPlan(&plan, &problem), TCFFT_INVALID_SIZE, "shifts");
}
END_TEST

void add_streamed_shape_tests(Suite *suite) {
    TCase *tests = add_case(suite, "plain", 0);
    tcase_add_loop_test(tests, agrees_with_an_ordinary_plan, 0, 2 * COUNT(plain));
    tests = add_case(suite, "options", 0);
    tcase_add_loop_test(tests, agrees_at_any_length_and_with_options, 0, 2 * COUNT(with_options));
    tcase_add_test(tests, says_why_it_cannot_split);
}
