// Grids for the stencil tests, and what the tests share.
#ifndef TESTS_STENCIL_GRIDS_H
#define TESTS_STENCIL_GRIDS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "tcstencil.h"
#include "tests/support/checks.h"
#include "tests/support/runner.h"

#define EXPECT(call, result, words)                                                         \
    do {                                                                                    \
        tcstencilResult got_ = (call);                                                      \
        const char *message_ = tcstencilGetLastErrorMessage();                              \
        ck_assert_msg(got_ == (result) && strstr(message_, words), "%s gave %s: %s", #call, \
                      tcstencilGetErrorString(got_), message_);                             \
    } while (0)
#define SUCCEEDS(call) EXPECT(call, TCSTENCIL_SUCCESS, "")

#define PROBLEM(z, y, x, ...) \
    ((tcstencilProblem){.size = sizeof(tcstencilProblem), .n = {z, y, x}, __VA_ARGS__})

enum { PREVIOUS, NOW, FACTOR, ARRAYS };

// Without TCSTENCIL_PER_CELL_FACTOR, the first factor serves every cell.
typedef struct {
    tcstencilProblem problem;
    size_t cells, bytes; // of one array
    void *arrays[ARRAYS];
} grid;

// A number below `limit`, from a sequence that `state` fixes.
int draw_below(uint64_t *state, int limit);

// Fields in [-1, 1], and factors small enough to be stable. The same problem gives the same values.
grid grid_of_noise(tcstencilProblem problem);
// A Gaussian at rest in the middle, with factors of 0.1.
grid grid_of_pulse(tcstencilProblem problem, double sigma);
grid grid_copy(const grid *from);
void grid_free(grid *freed);

double grid_get(const grid *from, int array, size_t cell);
void grid_set(grid *to, int array, size_t cell, double value);
bool grids_equal(const grid *one, const grid *other);
// Relative L2.
double grid_error(const grid *got, const grid *wanted, int array);

tcstencilHandle grid_plan(const grid *planned, tcstencilInfo *info);
// Plans, runs and destroys.
tcstencilInfo grid_advance(grid *advanced, long long steps);
// The same steps of a copy, in core.
grid grid_advanced_in_core(const grid *start, long long steps);
size_t least_budget(const tcstencilProblem *problem);
// A copy whose current level has been encoded and decoded once.
grid grid_through_codec(const grid *start, int bits);

void add_step_tests(Suite *suite);
void add_compression_tests(Suite *suite);
void add_refusal_tests(Suite *suite);
// Each back end's program defines this.
void add_backend_tests(Suite *suite);

#endif
