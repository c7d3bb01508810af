// A refused planning call gives the right code, names the argument, and writes nothing.
#include <limits.h>

#include "tests/support/suites.h"

enum { UNTOUCHED = 12345 };

static const struct {
    tcfftProblem problem;
    tcfftResult code;
    const char *words;
} bad_problems[] = {
    {{.n = {0}}, TCFFT_INVALID_SIZE, "n[0] is 0"},
    {{.rank = 2, .n = {8, -8}}, TCFFT_INVALID_SIZE, "n[1] is -8"},
    {{.n = {1 << 28}}, TCFFT_INVALID_SIZE, "2^27"},
    {{.n = {1 << 28}}, TCFFT_INVALID_SIZE, "memoryBudget"},
    {{.rank = 2, .n = {1 << 14, 1 << 14}}, TCFFT_INVALID_SIZE, "memoryBudget"},
    {{.rank = 2, .n = {1 << 14, 1 << 14}}, TCFFT_INVALID_SIZE, "at most 8192"},
    {{.rank = 2, .n = {4, 1LL << 62}}, TCFFT_INVALID_SIZE, "n[1] is 4611686018427387904"},
    {{.n = {8}, .batchRank = 1, .batch = {-1}}, TCFFT_INVALID_SIZE, "batch is -1"},
    {{.n = {8}, .batchRank = 2, .batch = {0, -1}}, TCFFT_INVALID_SIZE, "batch[1] is -1"},
    {{.n = {8}, .batchRank = 1, .batch = {LLONG_MAX}}, TCFFT_INVALID_SIZE, "2^40"},
    {{.n = {1024}, .batchRank = 1, .batch = {(1 << 30) + 1}}, TCFFT_INVALID_SIZE, "2^40"},
    {{.n = {1}, .batchRank = 2, .batch = {1LL << 32, 1LL << 32}}, TCFFT_INVALID_SIZE, "batch[1]"},
    {{.rank = -1, .n = {8}}, TCFFT_INVALID_VALUE, "rank is -1"},
    {{.rank = 4, .n = {8, 8, 8}}, TCFFT_INVALID_VALUE, "rank is 4"},
    {{.n = {8}, .batchRank = 4}, TCFFT_INVALID_VALUE, "batchRank is 4"},
    {{.n = {8, 8}}, TCFFT_INVALID_VALUE, "set rank to 2"},
    {{.n = {8}, .batch = {5}}, TCFFT_INVALID_VALUE, "set batchRank to 1"},
    {{.n = {8}, .flags = 0x400000}, TCFFT_INVALID_VALUE, "flags is 0x400000"},
    {{.n = {8}, .type = (tcfftType)7}, TCFFT_INVALID_TYPE, "type is 0x7"},
    {{.n = {8}, .type = (tcfftType)0x69}, TCFFT_NOT_SUPPORTED, "double"},
    {{.n = {8}, .inputFormat = (tcfftFormat)7}, TCFFT_INVALID_TYPE, "inputFormat is 7"},
    {{.n = {8}, .outputFormat = (tcfftFormat)-1}, TCFFT_INVALID_TYPE, "outputFormat is -1"},
    {{.n = {8}, .outputFormat = TCFFT_INT16}, TCFFT_NOT_SUPPORTED, "outputFormat is int16, but"},
    {{.n = {8}, .inputStride = {-1}}, TCFFT_INVALID_VALUE, "inputStride[0] is -1"},
    {{.n = {8}, .batchRank = 1, .batch = {2}, .outputBatchStride = {-8}},
     TCFFT_INVALID_VALUE,
     "outputBatchStride[0] is -8"},
    {{.n = {8}, .inputStride = {8, 1}}, TCFFT_INVALID_VALUE, "inputStride[1] is 1 but rank is 1"},
    {{.n = {8}, .outputBatchStride = {8}}, TCFFT_INVALID_VALUE, "set batchRank to 1"},
    {{.n = {8}, .inputStride = {LLONG_MAX}}, TCFFT_INVALID_SIZE, "inputStride"},
    {{.n = {2}, .outputStride = {1LL << 46}}, TCFFT_INVALID_SIZE, "2^48 bytes"},
    {{.n = {8}, .batchRank = 1, .batch = {2}, .outputBatchStride = {8}},
     TCFFT_INVALID_VALUE,
     "outputStride[0] is 0, so the output overlaps itself"},
    {{.rank = 2, .n = {4, 4}, .outputStride = {6, 4}},
     TCFFT_INVALID_VALUE,
     "outputStride[0] is 6, outputStride[1] is 4, so"},
    {{.rank = 2, .n = {4, 8}, .type = TCFFT_R2C, .outputStride = {4, 1}},
     TCFFT_INVALID_VALUE,
     "overlaps itself"},
    {{.rank = 3, .n = {2, 2, 2}, .outputStride = {6, 4, 2}},
     TCFFT_INVALID_VALUE,
     "outputStride[2] is 2, so"},
    {{.rank = 3, .n = {7, 8, 0}}, TCFFT_INVALID_SIZE, "n[2] is 0"}};

LOOP_TEST(bad_problems_are_refused, 0, COUNT(bad_problems)) {
    tcfftProblem problem = bad_problems[_i].problem;
    problem.size = sizeof problem;
    tcfftHandle plan = UNTOUCHED;
    FAILS(tcfftPlan(&plan, &problem), bad_problems[_i].code, bad_problems[_i].words);
    ck_assert_int_eq(plan, UNTOUCHED);
}

TEST(a_problem_must_give_its_size) {
    const size_t sizes[] = {0, 64, sizeof(tcfftProblem) - 1, (size_t)-1};
    tcfftHandle plan = UNTOUCHED;
    for (int i = 0; i < COUNT(sizes); i++) {
        tcfftProblem problem = {.size = sizes[i], .n = {8}};
        FAILS(tcfftPlan(&plan, &problem), TCFFT_INVALID_VALUE, "sizeof(tcfftProblem)");
    }
    ck_assert_int_eq(plan, UNTOUCHED);
}

// One side of three 4x8 transforms; the other is contiguous.
static const struct {
    long long row, stride, distance;
    tcfftResult code;
    const char *input_words, *output_words;
} bad_layouts[] = {{8, 0, 32, TCFFT_INVALID_VALUE, "istride is 0", "ostride is 0"},
                   {8, 1, -32, TCFFT_INVALID_VALUE, "idist is -32", "odist is -32"},
                   {7, 1, 32, TCFFT_INVALID_VALUE, "inembed[1] is 7", "onembed[1] is 7"},
                   {LLONG_MAX, 1, 32, TCFFT_INVALID_SIZE, "inembed", "onembed"},
                   {8, 1LL << 60, 32, TCFFT_INVALID_SIZE, "istride", "ostride"},
                   {8, 1, 1LL << 61, TCFFT_INVALID_SIZE, "idist", "odist"}};

LOOP_TEST(bad_layouts_are_refused, 0, COUNT(bad_layouts)) {
    const long long n[] = {4, 8};
    const long long embed[] = {4, bad_layouts[_i].row};
    long long stride = bad_layouts[_i].stride;
    long long distance = bad_layouts[_i].distance;
    size_t bytes = UNTOUCHED;
    tcfftHandle plan = 0;
    SUCCEEDS(tcfftCreate(&plan));
    FAILS(tcfftMakePlanMany64(plan, 2, n, embed, stride, distance, n, 1, 32, TCFFT_C2C, 3, &bytes),
          bad_layouts[_i].code, bad_layouts[_i].input_words);
    FAILS(tcfftMakePlanMany64(plan, 2, n, n, 1, 32, embed, stride, distance, TCFFT_C2C, 3, &bytes),
          bad_layouts[_i].code, bad_layouts[_i].output_words);
    ck_assert_uint_eq(bytes, UNTOUCHED);
    SUCCEEDS(tcfftMakePlanMany64(plan, 2, n, n, 1, 32, n, 1, 32, TCFFT_C2C, 3, &bytes));
    SUCCEEDS(tcfftDestroy(plan));
}

static tcfftResult size_for_types(tcfftHandle plan, tcfftDataType input, tcfftDataType output,
                                  tcfftDataType execution) {
    const long long n = 64;
    size_t bytes;
    return tcfftXtGetSizeMany(plan, 1, &n, NULL, 1, 1, input, NULL, 1, 1, output, 1, &bytes,
                              execution);
}

TEST(other_data_types_are_refused) {
    const tcfftDataType half = TCFFT_C_16F;
    tcfftHandle plan = 0;
    SUCCEEDS(tcfftCreate(&plan));
    const tcfftResult code = TCFFT_NOT_SUPPORTED;
    FAILS(size_for_types(plan, TCFFT_R_64F, half, half), code, "inputType is 1 (real FP64)");
    FAILS(size_for_types(plan, half, TCFFT_C_64F, half), code, "outputType is 5 (complex FP64)");
    FAILS(size_for_types(plan, 10, half, half), code, "integer");
    FAILS(size_for_types(plan, half, TCFFT_C_16I, half), code, "for input only");
    SUCCEEDS(size_for_types(plan, TCFFT_C_32F, TCFFT_C_32F, TCFFT_C_32F));
    FAILS(size_for_types(plan, TCFFT_C_8I, half, TCFFT_C_8I), code, "executionType is 7");
    SUCCEEDS(size_for_types(plan, half, half, TCFFT_C_32F));
    FAILS(size_for_types(plan, half, half, TCFFT_C_64F), code, "executionType is 5");
    FAILS(size_for_types(plan, half, half, TCFFT_C_16BF), code, "executionType is 15");
    FAILS(size_for_types(plan, TCFFT_R_16F, TCFFT_R_16F, half), TCFFT_INVALID_TYPE, "both real");
    FAILS(size_for_types(plan, -1, half, half), TCFFT_INVALID_TYPE, "inputType is -1");
    FAILS(size_for_types(plan, TCFFT_C_64F, 999, half), TCFFT_INVALID_TYPE, "outputType is 999");
    SUCCEEDS(tcfftDestroy(plan));
}

TEST(messages_use_the_names_in_the_header) {
    const int n[] = {8, 8};
    tcfftHandle plan = UNTOUCHED;
    size_t bytes = UNTOUCHED;
    FAILS(tcfftPlan1d(&plan, -4, TCFFT_C2C, 1), TCFFT_INVALID_SIZE, "nx is -4");
    FAILS(tcfftPlan1d(&plan, 4, (tcfftType)0, 1), TCFFT_INVALID_TYPE, "type is 0");
    FAILS(tcfftPlan2d(&plan, 4, -12, TCFFT_C2C), TCFFT_INVALID_SIZE, "ny is -12");
    FAILS(tcfftPlan3d(&plan, 4, 4, 0, TCFFT_C2C), TCFFT_INVALID_SIZE, "nz is 0");
    FAILS(tcfftEstimate3d(4, 4, -5, TCFFT_C2C, &bytes), TCFFT_INVALID_SIZE, "nz is -5");
    FAILS(tcfftPlanMany(&plan, 0, n, NULL, 1, 1, NULL, 1, 1, TCFFT_C2C, 1), TCFFT_INVALID_VALUE,
          "rank is 0");
    FAILS(tcfftPlanMany(&plan, INT_MAX, n, n, 1, 1, n, 1, 1, TCFFT_C2C, 1), TCFFT_INVALID_VALUE,
          "rank is 2147483647");
    FAILS(tcfftPlanMany(&plan, 1, n, n, 1, 8, n, 1, 0, TCFFT_C2C, 2), TCFFT_INVALID_VALUE,
          "odist is 0");
    FAILS(tcfftPlanMany(&plan, 1, n, n, 1, 8, n, 1, 4, TCFFT_R2C, 2), TCFFT_INVALID_VALUE,
          "odist is 4 and ostride is 1, so the output overlaps itself");
    FAILS(tcfftPlanMany(&plan, 2, n, n, 1, 0, (const int[]){8, 4}, 1, 0, TCFFT_R2C, 1),
          TCFFT_INVALID_VALUE, "onembed[1] is 4; it must be at least 5");
    FAILS(tcfftPlanMany(&plan, 2, n, n, 1, 0, (const int[]){8, 5}, 1, 0, TCFFT_C2R, 1),
          TCFFT_INVALID_VALUE, "onembed[1] is 5; it must be at least 8");
    ck_assert_int_eq(plan, UNTOUCHED);
    ck_assert_uint_eq(bytes, UNTOUCHED);
}

TEST(null_pointers_are_refused) {
    const tcfftResult code = TCFFT_INVALID_VALUE;
    const int n = 8;
    tcfftHandle plan = 0;
    FAILS(tcfftCreate(NULL), code, "plan is NULL");
    FAILS(tcfftPlan1d(NULL, n, TCFFT_C2C, 1), code, "plan is NULL");
    FAILS(tcfftPlan(&plan, NULL), code, "problem is NULL");
    FAILS(tcfftPlanMany(&plan, 1, NULL, NULL, 1, 1, NULL, 1, 1, TCFFT_C2C, 1), code, "n is NULL");
    FAILS(tcfftPlanMany(&plan, 1, &n, &n, 1, n, NULL, 1, n, TCFFT_C2C, 1), code, "onembed is NULL");
    FAILS(tcfftPlanMany(&plan, 1, &n, NULL, 1, n, &n, 1, n, TCFFT_C2C, 1), code, "inembed is NULL");
    FAILS(tcfftEstimate1d(n, TCFFT_C2C, 1, NULL), code, "workSize is NULL");
    SUCCEEDS(tcfftCreate(&plan));
    FAILS(tcfftMakePlan1d(plan, n, TCFFT_C2C, 1, NULL), code, "workSize is NULL");
    SUCCEEDS(tcfftDestroy(plan));
}

void add_bad_plan_tests(TCase *tests) {
    add_file_tests(tests);
}
