// Seeded arguments, plausible and extreme, for every planning call. The sanitizers watch for
// overflow, and the time limit for a hang. FUZZ_SEED and FUZZ_ROUNDS in the environment go further.
#include <stdlib.h>
#include <string.h>

#include "runtime/status.h"
#include "tests/robustness/faults.h"
#include "tests/robustness/fuzz_values.h"
#include "tests/robustness/groups.h"

enum { UNTOUCHED = -7, MOST_DEVICE_CALLS = 200 };

// On the host. The tables of a plan follow its tiles and its windows, never its data.
enum { SMALL_ALLOCATION = 1 << 20, LARGEST_TABLES = 8 << 20 };

static int draw_from(const int *values, int count) {
    return (int)or_extreme(values[random_below(&source, count)]);
}

static tcfftType draw_type(void) {
    static const int types[] = {TCFFT_C2C, TCFFT_R2C, TCFFT_C2R};
    return (tcfftType)draw_from(types, COUNT(types));
}

static void draw_lengths(int rank, long long *n) {
    for (int axis = 0; axis < rank; axis++)
        n[axis] = or_extreme(random_count(&source, 1LL << (30 / rank - 1)));
}

static long long draw_batch(void) {
    return or_extreme(chance(4) ? 1LL << random_below(&source, 30) : random_below(&source, 100));
}

// Wraps around, where the arguments are extreme.
static long long times(long long a, long long b) {
    return (long long)((unsigned long long)a * (unsigned long long)b);
}

// Nests the axes in any order, with gaps.
static void draw_strides(const tcfftProblem *p, int rank, int batch_rank, long long *strides,
                         long long *batch_strides) {
    int count = rank + batch_rank;
    int first = random_below(&source, count);
    long long stride = 1 + chance(4);
    for (int i = 0; i < count; i++) {
        int axis = (first + count - i) % count;
        *(axis < rank ? &strides[axis] : &batch_strides[axis - rank]) = or_extreme(stride);
        long long length = axis < rank ? p->n[axis] : p->batch[axis - rank];
        stride = times(stride, chance(2) ? length : length | 3);
    }
}

static tcfftResult plan_a_problem(tcfftHandle *plan, unsigned *flags) {
    int rank = 1 + random_below(&source, 3);
    int batch_rank = random_below(&source, 4);
    int format = random_below(&source, 2);
    tcfftProblem p = {.size = sizeof p - (chance(calm) ? random_below(&source, sizeof p) : 0)};
    p.rank = (int)or_extreme(rank);
    p.batchRank = (int)or_extreme(batch_rank);
    p.type = draw_type();
    p.flags = (unsigned)or_extreme(chance(4));
    p.inputFormat = (tcfftFormat)or_extreme(format);
    p.outputFormat = (tcfftFormat)or_extreme(format);
    draw_lengths(rank, p.n);
    for (int axis = 0; axis < batch_rank; axis++)
        p.batch[axis] = draw_batch();
    if (chance(2))
        draw_strides(&p, rank, batch_rank, p.inputStride, p.inputBatchStride);
    if (chance(2)) {
        memcpy(p.outputStride, p.inputStride, sizeof p.inputStride);
        memcpy(p.outputBatchStride, p.inputBatchStride, sizeof p.inputBatchStride);
    } else if (chance(2)) {
        draw_strides(&p, rank, batch_rank, p.outputStride, p.outputBatchStride);
    }
    if (chance(2))
        draw_options(&p, rank);
    *flags = p.flags;
    return tcfftPlan(plan, &p);
}

typedef struct {
    long long embed[3], stride, distance;
    int narrow_embed[3];
    bool given;
} side;

static side draw_side(int rank, const long long *n, long long batch, bool given) {
    bool interleaved = chance(3);
    side s = {.given = given != chance(calm), .stride = or_extreme(interleaved ? batch : 1)};
    long long distance = s.stride;
    for (int axis = 0; axis < rank; axis++) {
        s.embed[axis] = or_extreme(chance(2) ? n[axis] : n[axis] | 2);
        s.narrow_embed[axis] = (int)s.embed[axis];
        distance = times(distance, s.embed[axis]);
    }
    s.distance = or_extreme(interleaved ? 1 : distance);
    return s;
}

#define WIDE(s) (s).given ? (s).embed : NULL, (s).stride, (s).distance
#define NARROW(s) (s).given ? (s).narrow_embed : NULL, (int)(s).stride, (int)(s).distance

// Plans `plan`, or only asks for the size.
static tcfftResult call_a_planner(tcfftHandle plan, bool only_size, size_t *bytes) {
    int axes = 1 + random_below(&source, 3);
    int rank = (int)or_extreme(axes);
    long long n[3] = {1, 1, 1};
    draw_lengths(axes, n);
    const int m[3] = {(int)n[0], (int)n[1], (int)n[2]};
    long long batch = draw_batch();
    side in = draw_side(axes, n, batch, chance(2));
    side out = chance(2) ? in : draw_side(axes, n, batch, in.given);
    tcfftType type = draw_type();
    static const int families[3][3] = {{TCFFT_C_16F, TCFFT_C_16F, TCFFT_R_16F},
                                       {TCFFT_C_16F, TCFFT_C_32F, TCFFT_R_8U},
                                       {TCFFT_C_16BF, TCFFT_C_16BF, TCFFT_R_16BF}};
    const int *family = families[random_below(&source, COUNT(families))];
    int types[3];
    for (int i = 0; i < COUNT(types); i++)
        types[i] = draw_from(family, 3);

#define EITHER(size_call, plan_call) (only_size ? (size_call) : (plan_call))
    switch (random_below(&source, 8)) {
    case 0:
        return EITHER(tcfftGetSize1d, tcfftMakePlan1d)(plan, m[0], type, (int)batch, bytes);
    case 1:
        return EITHER(tcfftGetSize2d, tcfftMakePlan2d)(plan, m[0], m[1], type, bytes);
    case 2:
        return EITHER(tcfftGetSize3d, tcfftMakePlan3d)(plan, m[0], m[1], m[2], type, bytes);
    case 3:
        if (only_size)
            return tcfftEstimateMany(rank, m, NARROW(in), NARROW(out), type, (int)batch, bytes);
        return tcfftMakePlanMany(plan, rank, m, NARROW(in), NARROW(out), type, (int)batch, bytes);
    case 4:
    case 5:
        return EITHER(tcfftGetSizeMany64, tcfftMakePlanMany64)(plan, rank, n, WIDE(in), WIDE(out),
                                                               type, batch, bytes);
    default:
        return EITHER(tcfftXtGetSizeMany, tcfftXtMakePlanMany)(
            plan, rank, n, WIDE(in), types[0], WIDE(out), types[1], batch, bytes, types[2]);
    }
}

// Goes through the executor's arithmetic with addresses that are far apart and never touched.
static void rehearse(tcfftHandle plan, unsigned flags, long round) {
    char *in = distant_address(50);
    char *out = distant_address(52);
    char text[64];
    SUCCEEDS(tcfftDescribe(plan, text, sizeof text, NULL));
    bool in_place = chance(2);
    faults.countdown = MOST_DEVICE_CALLS;
    faults.failed = NULL;
    const tcfftExecOptions options = {
        .size = sizeof options,
        .flags =
            TCFFT_WITH_GATES |
            (flags & (TCFFT_CROSS_SPECTRUM | TCFFT_FILTER_GRADIENT) ? TCFFT_WITH_SECOND_INPUT : 0),
        .secondInput = distant_address(57),
        .inputGate = flags & TCFFT_GATE_INPUT ? distant_address(58) : NULL,
        .outputGate = flags & TCFFT_GATE_OUTPUT ? distant_address(59) : NULL};
    in_place &= !(flags & TCFFT_FILTER_GRADIENT);
    tcfftResult result =
        tcfftExecWithOptions(plan, in, in_place ? in : out, TCFFT_FORWARD, &options);
    faults.countdown = 0;
    // A struct may end before its filter.
    REQUIRE(result == TCFFT_SUCCESS || faults.failed ||
                strstr(tcfftGetLastErrorMessage(), "filter is NULL") ||
                (in_place && strstr(tcfftGetLastErrorMessage(), "two buffers")),
            "round %ld: %s", round, tcfftGetLastErrorMessage());
}

// As opposed to a valid request that the planner finds no way to compute.
static bool is_refusal(tcfftResult result, const char *message) {
    if (!message[0] || strstr(message, "kernel"))
        return false;
    return result == TCFFT_INVALID_VALUE || result == TCFFT_INVALID_SIZE ||
           result == TCFFT_INVALID_TYPE || result == TCFFT_NOT_SUPPORTED;
}

static bool play_round(long round) {
    calm = 4 << random_below(&source, 6);
    tcfftHandle plan = UNTOUCHED;
    size_t bytes = (size_t)UNTOUCHED;
    unsigned flags = 0;
    bool by_problem = chance(2);
    bool only_size = !by_problem && chance(3);
    if (!by_problem)
        SUCCEEDS(tcfftCreate(&plan));
    tc_set_message("%s", "");
    faults.largest_allocation = 0;
    faults.device_bytes = 0;
    tcfftResult result =
        by_problem ? plan_a_problem(&plan, &flags) : call_a_planner(plan, only_size, &bytes);

    const char *message = tcfftGetLastErrorMessage();
    if (result != TCFFT_SUCCESS) {
        REQUIRE(is_refusal(result, message), "round %ld: %s: %s", round,
                tcfftGetErrorString(result), message);
        REQUIRE(bytes == (size_t)UNTOUCHED && (!by_problem || plan == UNTOUCHED),
                "round %ld wrote to a parameter: %s", round, message);
        REQUIRE(faults.device_bytes == 0, "round %ld allocated, then said: %s", round, message);
    } else if (!only_size) {
        rehearse(plan, flags, round);
    }
    REQUIRE(faults.largest_allocation <=
                (result == TCFFT_SUCCESS ? LARGEST_TABLES : SMALL_ALLOCATION),
            "round %ld allocated %zu bytes", round, faults.largest_allocation);
    if (plan != UNTOUCHED)
        SUCCEEDS(tcfftDestroy(plan));
    return result == TCFFT_SUCCESS;
}

static long setting(const char *name, long otherwise) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : otherwise;
}

TEST(no_arguments_break_planning) {
    long rounds = setting("FUZZ_ROUNDS", 30000);
    source.state = (uint64_t)setting("FUZZ_SEED", 1);
    faults.skip_launches = true;
    long accepted = 0;
    for (long round = 0; round < rounds; round++)
        accepted += play_round(round);
    ck_assert_int_gt(accepted, rounds / 5);
    ck_assert_int_lt(accepted, rounds - rounds / 5);
}

static const tcfftProblem past_a_limit[] = {
    {.n = {1LL << 28}},
    {.n = {1LL << 28}, .type = TCFFT_R2C},
    {.rank = 3, .n = {1024, 1024, 1024}},
    {.n = {1LL << 27}, .batchRank = 1, .batch = {8193}},
    {.n = {1LL << 20}, .batchRank = 3, .batch = {128, 128, 128}},
    {.n = {1LL << 27}, .inputStride = {1LL << 20}}};

LOOP_TEST(a_request_past_a_limit_allocates_nothing, 0, COUNT(past_a_limit)) {
    tcfftProblem problem = past_a_limit[_i];
    problem.size = sizeof problem;
    tcfftHandle plan = UNTOUCHED;
    faults = (test_faults){.countdown = 1};
    tcfftResult result = tcfftPlan(&plan, &problem);
    faults.countdown = 0;
    ck_assert_msg(!faults.failed, "it called %s", faults.failed);
    FAILS(result, TCFFT_INVALID_SIZE, "limit of 2^");
}

void add_fuzz_tests(TCase *tests) {
    add_file_tests(tests);
}
