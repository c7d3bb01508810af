// A caller's problem, checked and with its defaults filled in.
#ifndef STENCIL_PROBLEM_H
#define STENCIL_PROBLEM_H

#include <stdbool.h>

#include "runtime/status.h"
#include "stencil/kernel/arguments.h"
#include "tcstencil.h"

typedef enum { STENCIL_NOW, STENCIL_PREVIOUS, STENCIL_FACTORS, STENCIL_FIELDS } stencil_field;

typedef struct {
    size_t nz, ny, nx;
    size_t value_bytes;
    size_t radius;
    int order;
    bool per_cell;
    size_t budget, visit_steps, bits; // 0 where the caller made no choice
    double weights[STENCIL_AXES][STENCIL_TAPS];
} stencil_problem;

tc_status stencil_problem_check(const tcstencilProblem *given, stencil_problem *problem);

// Whether the caller has an array for the field.
static inline bool stencil_has_array(const stencil_problem *problem, int field) {
    return field == STENCIL_NOW ||
           (field == STENCIL_PREVIOUS ? problem->order == 2 : problem->per_cell);
}

static inline size_t stencil_cells(const stencil_problem *problem) {
    return problem->nz * problem->ny * problem->nx;
}

#endif
