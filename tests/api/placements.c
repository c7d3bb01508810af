// Where the input and the output may lie, given their layouts.
#include <stdint.h>

#include "tests/api/groups.h"
#include "tests/api/probe.h"
#include "tests/support/buffer.h"

// Four transforms of 16 points; each side has a stride and a distance.
static tcfftProblem four_rows(tcfftType type, const long long steps[4]) {
    return (tcfftProblem){.n = {16},
                          .batchRank = 1,
                          .batch = {4},
                          .type = type,
                          .inputStride = {steps[0]},
                          .inputBatchStride = {steps[1]},
                          .outputStride = {steps[2]},
                          .outputBatchStride = {steps[3]}};
}

// The starts are in halves.
static void expect_refused(tcfftHandle plan, int in_start, int out_start, const char *words) {
    test_buffer memory = buffer_create(4096);
    uint16_t *middle = (uint16_t *)memory.data + 1024;
    FAILS(tcfftExec(plan, middle + in_start, middle + out_start, TCFFT_FORWARD),
          TCFFT_INVALID_VALUE, words);
    ck_assert(buffer_is_unwritten(memory));
    buffer_destroy(memory);
}

static const struct {
    tcfftType type;
    long long steps[4];
    const char *cause;
} not_in_place[] = {{TCFFT_C2C, {4, 1, 1, 16}, "layouts of the input and the output differ"},
                    {TCFFT_C2C, {1, 16, 1, 17}, "layouts of the input and the output differ"},
                    {TCFFT_R2C, {1, 16, 1, 9}, "pad the real rows"},
                    {TCFFT_R2C, {2, 36, 2, 18}, "stride of 1"},
                    {TCFFT_C2R, {1, 18, 2, 36}, "stride of 1"},
                    {TCFFT_C2R, {1, 8, 1, 16}, "complex rows overlap"}};

LOOP_TEST(some_layouts_run_only_out_of_place, 0, COUNT(not_in_place)) {
    tcfftHandle plan = plan_problem(four_rows(not_in_place[_i].type, not_in_place[_i].steps));
    expect_refused(plan, 0, 0, not_in_place[_i].cause);
    SUCCEEDS(tcfftDestroy(plan));
}

// Distances from the input to the output, in halves.
static const struct {
    tcfftType type;
    long long steps[4];
    int fits, clashes;
} interleaved[] = {{TCFFT_C2C, {2, 32, 2, 32}, 2, 4},   {TCFFT_C2C, {2, 32, 4, 64}, -6, -4},
                   {TCFFT_C2C, {1, 32, 1, 32}, 32, 30}, {TCFFT_C2C, {1, 32, 1, 32}, -32, -34},
                   {TCFFT_C2C, {8, 1, 8, 1}, 8, 6},     {TCFFT_R2C, {1, 34, 1, 17}, 16, 18},
                   {TCFFT_C2R, {2, 18, 4, 72}, 3, 1}};

LOOP_TEST(buffers_may_lie_in_each_others_gaps, 0, COUNT(interleaved)) {
    tcfftProblem layout = four_rows(interleaved[_i].type, interleaved[_i].steps);
    tcfftHandle plan = plan_problem(layout);
    probe_plan(plan, &layout, interleaved[_i].fits, NULL);
    expect_refused(plan, 0, interleaved[_i].clashes, "overlap in part");
    SUCCEEDS(tcfftDestroy(plan));
}

TEST(each_side_of_a_real_transform_has_its_own_size_and_alignment) {
    enum { REAL_HALVES = 4 * 16, COMPLEX_HALVES = 4 * 18 };
    tcfftProblem forward_layout = four_rows(TCFFT_R2C, (const long long[]){1, 16, 1, 9});
    tcfftProblem inverse_layout = four_rows(TCFFT_C2R, (const long long[]){1, 9, 1, 16});
    tcfftHandle forward = 0;
    tcfftHandle inverse = 0;
    SUCCEEDS(tcfftPlan1d(&forward, 16, TCFFT_R2C, 4));
    SUCCEEDS(tcfftPlan1d(&inverse, 16, TCFFT_C2R, 4));

    probe_plan(forward, &forward_layout, REAL_HALVES, NULL);
    probe_plan(forward, &forward_layout, -COMPLEX_HALVES - 1, NULL);
    expect_refused(forward, 1, REAL_HALVES, "overlap");
    expect_refused(forward, COMPLEX_HALVES - 1, 0, "overlap");
    expect_refused(forward, 0, REAL_HALVES + 1, "multiple of 4");
    expect_refused(forward, 1, 1, "multiple of 4");

    probe_plan(inverse, &inverse_layout, COMPLEX_HALVES + 1, NULL);
    probe_plan(inverse, &inverse_layout, -REAL_HALVES, NULL);
    expect_refused(inverse, 0, COMPLEX_HALVES - 1, "overlap");
    expect_refused(inverse, REAL_HALVES + 1, 0, "multiple of 4");

    test_buffer memory = buffer_create(4096);
    FAILS(tcfftExec(forward, memory.data + 1, memory.data + 2048, 0), TCFFT_INVALID_VALUE,
          "multiple of 2");
    buffer_destroy(memory);
    SUCCEEDS(tcfftDestroy(inverse));
    SUCCEEDS(tcfftDestroy(forward));
}

void add_api_placement_tests(TCase *tests) {
    add_file_tests(tests);
}
