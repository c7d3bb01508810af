// Exact results: against a plain loop, and out of core against in core.
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/stencil/grids.h"

enum { MIDDLE = TCSTENCIL_MAX_RADIUS, KINDS = 32 };

// The textbook's central differences, by radius and distance.
static const double laplacians[4][5] = {{-2, 1},
                                        {-5.0 / 2, 4.0 / 3, -1.0 / 12},
                                        {-49.0 / 18, 3.0 / 2, -3.0 / 20, 1.0 / 90},
                                        {-205.0 / 72, 8.0 / 5, -1.0 / 5, 8.0 / 315, -1.0 / 560}};

static tcstencilProblem problem_of_kind(int kind, long long z, long long y, long long x) {
    return PROBLEM(z, y, x, .radius = 1 + kind % 4, .type = (tcstencilType)(kind / 4 % 2),
                   .timeOrder = 1 + kind / 8 % 2,
                   .flags = kind / 16 % 2 ? TCSTENCIL_PER_CELL_FACTOR : 0);
}

static double star(const grid *field, const tcstencilProblem *weighted, size_t cell) {
    double sum = 0;
    long long stride = 1;
    for (int axis = 2; axis >= 0; stride *= weighted->n[axis--]) {
        long long at = (long long)cell / stride % weighted->n[axis];
        for (int d = -MIDDLE; d <= MIDDLE; d++)
            if (at + d >= 0 && at + d < weighted->n[axis])
                sum += weighted->weights[axis][MIDDLE + d] *
                       grid_get(field, NOW, (size_t)((long long)cell + d * stride));
    }
    return sum;
}

static grid advanced_by_loop(const grid *start, const tcstencilProblem *weighted, int steps) {
    tcstencilProblem wide = start->problem;
    wide.type = TCSTENCIL_FP64;
    grid field = grid_of_noise(wide);
    for (size_t cell = 0; cell < field.cells; cell++)
        for (int array = 0; array < ARRAYS; array++)
            grid_set(&field, array, cell, grid_get(start, array, cell));
    for (int step = 0; step < steps; step++) {
        double *next = field.arrays[PREVIOUS];
        for (size_t cell = 0; cell < field.cells; cell++) {
            double now = grid_get(&field, NOW, cell);
            next[cell] =
                (wide.timeOrder == 1 ? now : 2 * now - next[cell]) +
                grid_get(&field, FACTOR, wide.flags ? cell : 0) * star(&field, weighted, cell);
        }
        field.arrays[PREVIOUS] = field.arrays[NOW];
        field.arrays[NOW] = next;
    }
    return field;
}

// Each kernel meets the default weights, and lopsided ones, on a grid of several partial tiles.
LOOP_TEST(agrees_with_a_plain_loop, 0, KINDS) {
    tcstencilProblem problem = problem_of_kind(_i, 17 + _i % 3, 19, 66 + _i % 5);
    tcstencilProblem weighted = problem;
    bool lopsided = (_i / 8 + _i / 16) % 2;
    uint64_t state = (uint64_t)_i;
    for (int axis = 0; axis < 3; axis++)
        for (int d = -problem.radius; d <= problem.radius; d++)
            weighted.weights[axis][MIDDLE + d] = lopsided ? draw_below(&state, 2000) / 1000.0 - 1
                                                          : laplacians[problem.radius - 1][abs(d)];
    grid got = grid_of_noise(lopsided ? weighted : problem);
    int steps = 2 + _i % 2;
    grid wanted = advanced_by_loop(&got, &weighted, steps);
    grid_advance(&got, steps);
    double bound = problem.type == TCSTENCIL_FP64 ? 2e-15 : 5e-7;
    ck_assert_double_le(grid_error(&got, &wanted, NOW), bound);
    if (problem.timeOrder == 2)
        ck_assert_double_le(grid_error(&got, &wanted, PREVIOUS), bound);
    grid_free(&got);
    grid_free(&wanted);
}

TEST(defaults_to_the_acoustic_wave_with_a_factor_of_one) {
    grid spelled = grid_of_noise(PROBLEM(3, 2, 1, .radius = 4, .timeOrder = 2));
    grid_set(&spelled, FACTOR, 0, 1);
    grid plain = grid_copy(&spelled);
    plain.problem = PROBLEM(3, 2, 1, .flags = 0);
    tcstencilInfo info;
    tcstencilHandle plan = grid_plan(&plain, &info);
    SUCCEEDS(tcstencilExec(plan, plain.arrays[PREVIOUS], plain.arrays[NOW], NULL, 3, NULL, NULL));
    SUCCEEDS(tcstencilDestroy(plan));
    grid_advance(&spelled, 3);
    ck_assert(grids_equal(&plain, &spelled));
    grid_free(&plain);
    grid_free(&spelled);
}

LOOP_TEST(gives_the_same_bits_out_of_core, 0, KINDS) {
    uint64_t state = (uint64_t)_i + 100;
    int nz = 28 + draw_below(&state, 24);
    int ny = 1 + draw_below(&state, 18);
    tcstencilProblem problem = problem_of_kind(_i, nz, ny, 1 + draw_below(&state, 14));
    problem.stepsPerVisit = draw_below(&state, 5);
    int steps = draw_below(&state, 8);
    grid got = grid_of_noise(problem);
    tcstencilInfo whole;
    SUCCEEDS(tcstencilDestroy(grid_plan(&got, &whole)));
    size_t least = least_budget(&problem);
    got.problem.memoryBudget =
        least + (whole.gpuBytes - 1 - least) * (size_t)draw_below(&state, 5) / 4;
    grid wanted = grid_advanced_in_core(&got, steps);
    tcstencilInfo info = grid_advance(&got, steps);
    ck_assert(!info.inCore);
    ck_assert(!problem.stepsPerVisit || info.stepsPerVisit == problem.stepsPerVisit);
    ck_assert(grids_equal(&got, &wanted));
    grid_free(&got);
    grid_free(&wanted);
}

TEST(takes_a_mapped_file) {
    grid start = grid_of_noise(PROBLEM(40, 6, 8, .memoryBudget = 8000));
    FILE *file = tmpfile();
    ck_assert(file && fwrite(start.arrays[PREVIOUS], start.bytes, 1, file) == 1 &&
              fwrite(start.arrays[NOW], start.bytes, 1, file) == 1 && fflush(file) == 0);
    char *map = mmap(NULL, 2 * start.bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file), 0);
    ck_assert((intptr_t)map != -1);
    grid mapped = start;
    mapped.arrays[PREVIOUS] = map;
    mapped.arrays[NOW] = map + start.bytes;
    ck_assert(!grid_advance(&mapped, 5).inCore);
    grid wanted = grid_advanced_in_core(&start, 5);
    ck_assert(grids_equal(&mapped, &wanted));
    ck_assert(munmap(map, 2 * start.bytes) == 0 && fclose(file) == 0);
    grid_free(&start);
    grid_free(&wanted);
}

typedef struct {
    double last, cancel_at;
    tcstencilHandle plan;
} watcher;

static int watch(void *context, double done) {
    watcher *seen = context;
    ck_assert(done >= seen->last && done <= 1 && seen->last <= seen->cancel_at);
    EXPECT(tcstencilDestroy(seen->plan), TCSTENCIL_INVALID_PLAN, "running");
    EXPECT(tcstencilExec(seen->plan, NULL, NULL, NULL, 1, NULL, NULL), TCSTENCIL_INVALID_PLAN,
           "running");
    SUCCEEDS(tcstencilGetInfo(seen->plan, &(tcstencilInfo){.size = sizeof(tcstencilInfo)}));
    seen->last = done;
    return done > seen->cancel_at;
}

// In core, in slabs and compressed; and then the same plan takes the rest.
LOOP_TEST(cancelling_leaves_the_grid_whole, 0, 3) {
    tcstencilProblem problem =
        PROBLEM(24, 4, 8, .radius = 1, .stepsPerVisit = 3, .bits = _i == 2 ? 24 : 0);
    problem.memoryBudget = _i ? least_budget(&problem) * 5 / 4 : 0;
    long long steps = _i ? 20 : 100;
    grid start = grid_of_noise(problem);
    grid got = grid_copy(&start);
    tcstencilInfo info;
    watcher seen = {0, 0.2, grid_plan(&got, &info)};
    ck_assert_int_eq(info.inCore, _i == 0);
    tcstencilExecOptions options = {sizeof options, watch, &seen};
    long long done = 0;
    for (int call = 0; call < 2; call++) {
        long long more = 0;
        EXPECT(tcstencilExec(seen.plan, got.arrays[PREVIOUS], got.arrays[NOW], got.arrays[FACTOR],
                             steps - done, &options, &more),
               call ? TCSTENCIL_SUCCESS : TCSTENCIL_CANCELLED, call ? "" : "cancelled");
        done += more;
        ck_assert(call ? done == steps && seen.last == 1 : done > 0 && done < steps);
        grid wanted = grid_advanced_in_core(&start, done);
        for (int array = 0; array < ARRAYS; array++)
            ck_assert_double_le(grid_error(&got, &wanted, array), problem.bits ? 1e-5 : 0);
        grid_free(&wanted);
        seen = (watcher){0, 1, seen.plan};
    }
    SUCCEEDS(tcstencilDestroy(seen.plan));
    grid_free(&start);
    grid_free(&got);
}

void add_step_tests(Suite *suite) {
    TCase *tests = add_case(suite, "steps", 0);
    add_file_tests(tests);
}
