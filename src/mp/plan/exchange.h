// One process's side of an exchange. It has a message for each peer whose box meets its own.
#ifndef MP_PLAN_EXCHANGE_H
#define MP_PLAN_EXCHANGE_H

#include "mp/plan/program.h"
#include "mp/plan/route.h"

typedef struct {
    const mp_problem *problem;
    const mp_leg *leg;
    int hop, chunk, process;
} mp_exchange;

// The bytes of the side's packed messages, or 0 if they can go straight from or to its array.
size_t mp_packed_bytes(const mp_exchange *exchange, mp_side side);

// Adds the side's messages to the program, and to `step`. With `packing` they are packed, and that
// gets their pieces. Addresses are left to the caller.
tc_status mp_add_messages(const mp_exchange *exchange, mp_side side, mp_program *program,
                          mp_exchange_step *step, mp_packing_step *packing);

#endif
