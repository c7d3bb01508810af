// The codec's error, and values that it must not be given.
#include <float.h>
#include <math.h>

#include "tests/stencil/grids.h"

static double codec_error(const grid *start, int bits) {
    grid got = grid_through_codec(start, bits);
    double error = grid_error(&got, start, NOW);
    grid_free(&got);
    return error;
}

// Noise is the worst case. Its error halves with each bit, down to the type's own.
LOOP_TEST(every_rate_keeps_its_digits, 0, 30 + 62) {
    bool wide = _i >= 30;
    int bits = 2 + (wide ? _i - 30 : _i);
    grid start = grid_of_noise(PROBLEM(21 + _i % 4, 7, 11, .type = (tcstencilType)wide));
    double error = codec_error(&start, bits);
    ck_assert_double_le(error, ldexp(5, -bits) + (wide ? 2 * DBL_EPSILON : 2 * FLT_EPSILON));
    ck_assert_double_gt(error, ldexp(0.25, -bits));
    grid_free(&start);
}

LOOP_TEST(the_whole_range_passes, 0, 6) {
    const double scales[2][3] = {{FLT_MAX * 0.99, FLT_MIN, FLT_MIN / 32},
                                 {DBL_MAX * 0.99, DBL_MIN, DBL_MIN / 32}};
    grid start = grid_of_noise(PROBLEM(24, 4, 8, .type = (tcstencilType)(_i % 2)));
    for (size_t cell = 0; cell < start.cells; cell++)
        grid_set(&start, NOW, cell,
                 cell < 128 ? 0 : grid_get(&start, NOW, cell) * scales[_i % 2][_i / 2]);
    grid got = grid_through_codec(&start, 16);
    ck_assert_double_le(grid_error(&got, &start, NOW), 1e-4);
    for (size_t cell = 0; cell < 128; cell++)
        ck_assert_double_eq(grid_get(&got, NOW, cell), 0);
    grid_free(&start);
    grid_free(&got);
}

// Each order, type and kind of factor, on grids that end inside a cube.
LOOP_TEST(two_to_one_stays_near_the_exact_run, 0, 8) {
    bool wide = _i % 2;
    tcstencilProblem problem =
        PROBLEM(53 + _i % 4, 9, 10 + _i % 3, .type = (tcstencilType)wide,
                .timeOrder = 1 + _i / 2 % 2, .flags = _i / 4 ? TCSTENCIL_PER_CELL_FACTOR : 0,
                .radius = 4 - _i % 3, .stepsPerVisit = 3, .bits = wide ? 32 : 16);
    problem.memoryBudget = least_budget(&problem) * (size_t)(4 + _i % 5) / 4;
    grid got = grid_of_noise(problem);
    grid wanted = grid_advanced_in_core(&got, 10);
    ck_assert(!grid_advance(&got, 10).inCore);
    ck_assert_double_gt(grid_error(&got, &wanted, NOW), 0);
    for (int array = 0; array < ARRAYS; array++)
        ck_assert_double_le(grid_error(&got, &wanted, array), wide ? 6e-9 : 4e-4);
    grid_free(&got);
    grid_free(&wanted);
}

// In each array; in core, in slabs and compressed. The plan is none the worse for it.
LOOP_TEST(reports_what_is_not_finite, 0, 3 * ARRAYS) {
    int way = _i / ARRAYS;
    tcstencilProblem problem = PROBLEM(30, 5, 6, .radius = 1, .flags = TCSTENCIL_PER_CELL_FACTOR,
                                       .stepsPerVisit = 2, .bits = way == 2 ? 16 : 0);
    problem.memoryBudget = way ? least_budget(&problem) * 3 / 2 : 0;
    grid clean = grid_of_noise(problem);
    grid start = grid_copy(&clean);
    grid_set(&start, _i % ARRAYS, start.cells - 1 - 100 * (size_t)_i, _i % 2 ? NAN : -INFINITY);
    grid got = grid_copy(&start);
    tcstencilInfo info;
    tcstencilHandle plan = grid_plan(&got, &info);
    long long done = -1;
    EXPECT(tcstencilExec(plan, got.arrays[PREVIOUS], got.arrays[NOW], got.arrays[FACTOR], 1000,
                         NULL, &done),
           TCSTENCIL_NOT_FINITE, "NaN");
    ck_assert(way == 2 ? done == 0 && grids_equal(&got, &start) : done > 0 && done < 100);
    SUCCEEDS(tcstencilExec(plan, clean.arrays[PREVIOUS], clean.arrays[NOW], clean.arrays[FACTOR], 3,
                           NULL, NULL));
    SUCCEEDS(tcstencilDestroy(plan));
    grid_free(&clean);
    grid_free(&start);
    grid_free(&got);
}

void add_compression_tests(Suite *suite) {
    TCase *tests = add_case(suite, "compression", 0);
    add_file_tests(tests);
}
