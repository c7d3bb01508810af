// Shows which problem a plan solves, by where it reads and writes.
#ifndef TESTS_API_PROBE_H
#define TESTS_API_PROBE_H

#include "tests/support/suites.h"

// The output starts right after the input's last element, or at the next aligned place.
#define PROBE_APART INT32_MAX

// Runs the plan on 16-bit impulses that lie as `layout` says. The output starts `distance` halves
// after the input. Each output element must hold the right value, and nothing else may change.
// It sets the plan's scales. `options` may be NULL.
void probe_plan(tcfftHandle plan, const tcfftProblem *layout, int distance,
                const tcfftExecOptions *options);

// Sets the problem's size.
tcfftHandle plan_problem(tcfftProblem problem);

#endif
