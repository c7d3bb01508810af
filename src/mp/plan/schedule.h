// Turns a route into one process's program.
#ifndef MP_PLAN_SCHEDULE_H
#define MP_PLAN_SCHEDULE_H

#include "mp/plan/local.h"
#include "mp/plan/program.h"

// `program` starts as zeros, and must be released even after a failure.
tc_status mp_schedule(const mp_problem *problem, int process, int direction, bool in_place,
                      mp_locals *locals, mp_program *program);

#endif
