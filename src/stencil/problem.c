#include "stencil/problem.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "runtime/arguments.h"

_Static_assert(TCSTENCIL_MAX_RADIUS == STENCIL_MAX_RADIUS, "weights are copied as they are");

enum { LONGEST_AXIS = 1 << 30, MOST_VISIT_STEPS = 1 << 20, FEWEST_BITS = 2 };

static tc_status check_grid(const long long n[3]) {
    for (int axis = 0; axis < STENCIL_AXES; axis++)
        if (n[axis] < 1 || n[axis] > LONGEST_AXIS)
            return TC_FAIL(TC_INVALID_SIZE, "problem->n[%d] is %lld; it must be from 1 to 2^30",
                           axis, n[axis]);
    long long plane = n[1] * n[2];
    if (plane > 1LL << 32 || plane * n[0] > 1LL << 48)
        return TC_FAIL(TC_INVALID_SIZE,
                       "the grid is %lld x %lld x %lld; it may have 2^48 cells, with 2^32 in a "
                       "plane of its last two axes",
                       n[0], n[1], n[2]);
    return TC_OK;
}

static tc_status check_choice(int value, int least, int most, const char *name) {
    if (value == 0 || (value >= least && value <= most))
        return TC_OK;
    return TC_FAIL(TC_INVALID_VALUE, "problem->%s is %d; it must be from %d to %d, or 0", name,
                   value, least, most);
}

// The central difference for a second derivative: each weight follows from the one before.
static void weigh_as_laplacian(stencil_problem *problem) {
    int radius = (int)problem->radius;
    for (int axis = 0; axis < STENCIL_AXES; axis++) {
        double *centre = &problem->weights[axis][STENCIL_MAX_RADIUS];
        double ratio = -2;
        for (int d = 1; d <= radius; d++) {
            ratio *= -(double)(radius - d + 1) / (radius + d);
            centre[d] = centre[-d] = ratio / (d * d);
            *centre -= 2 * centre[d];
        }
    }
}

static tc_status settle_weights(stencil_problem *problem) {
    double largest = (problem->value_bytes == sizeof(float) ? FLT_MAX : DBL_MAX) / STENCIL_AXES;
    bool any = false;
    for (int axis = 0; axis < STENCIL_AXES; axis++) {
        for (int tap = 0; tap < STENCIL_TAPS; tap++) {
            double weight = problem->weights[axis][tap];
            int distance = tap - STENCIL_MAX_RADIUS;
            if (!(fabs(weight) <= largest))
                return TC_FAIL(TC_INVALID_VALUE,
                               "problem->weights[%d][%d] is %g; it must be finite, and within %g",
                               axis, tap, weight, largest);
            if (weight != 0 && (size_t)(distance < 0 ? -distance : distance) > problem->radius)
                return TC_FAIL(TC_INVALID_VALUE,
                               "problem->weights[%d][%d] is %g, beyond the radius of %zu; the "
                               "cell's own weight is at index %d",
                               axis, tap, weight, problem->radius, STENCIL_MAX_RADIUS);
            any |= weight != 0;
        }
    }
    if (!any)
        weigh_as_laplacian(problem);
    return TC_OK;
}

tc_status stencil_problem_check(const tcstencilProblem *given, stencil_problem *problem) {
    TC_TRY(TC_CHECK_NOT_NULL(given, "problem", "a tcstencilProblem"));
    TC_TRY(
        tc_check_struct_size(given, sizeof *given, sizeof *given, "problem", "tcstencilProblem"));
    TC_TRY(check_grid(given->n));
    if (given->type != TCSTENCIL_FP32 && given->type != TCSTENCIL_FP64)
        return TC_FAIL(TC_INVALID_TYPE,
                       "problem->type is %d; pass TCSTENCIL_FP32 or TCSTENCIL_FP64",
                       (int)given->type);
    int value_bits = given->type == TCSTENCIL_FP32 ? 32 : 64;
    TC_TRY(check_choice(given->radius, 1, STENCIL_MAX_RADIUS, "radius"));
    TC_TRY(check_choice(given->timeOrder, 1, 2, "timeOrder"));
    TC_TRY(check_choice(given->stepsPerVisit, 1, MOST_VISIT_STEPS, "stepsPerVisit"));
    TC_TRY(check_choice(given->bits, FEWEST_BITS, value_bits - 1, "bits"));
    TC_TRY(tc_check_flags(given->flags, TCSTENCIL_PER_CELL_FACTOR, "problem->flags"));
    *problem =
        (stencil_problem){.nz = (size_t)given->n[0],
                          .ny = (size_t)given->n[1],
                          .nx = (size_t)given->n[2],
                          .value_bytes = (size_t)value_bits / 8,
                          .radius = given->radius ? (size_t)given->radius : STENCIL_MAX_RADIUS,
                          .order = given->timeOrder ? given->timeOrder : 2,
                          .per_cell = given->flags & TCSTENCIL_PER_CELL_FACTOR,
                          .budget = given->memoryBudget,
                          .visit_steps = (size_t)given->stepsPerVisit,
                          .bits = (size_t)given->bits};
    memcpy(problem->weights, given->weights, sizeof problem->weights);
    return settle_weights(problem);
}
