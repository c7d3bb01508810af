// The first failure of work that has to go on regardless, since other processes wait for it.
#ifndef MP_RUN_OUTCOME_H
#define MP_RUN_OUTCOME_H

#include <stdio.h>

#include "runtime/status.h"

typedef struct {
    tc_status status;
    char message[512];
} mp_outcome;

static inline void mp_note(mp_outcome *outcome, tc_status status) {
    if (outcome->status != TC_OK || status == TC_OK)
        return;
    outcome->status = status;
    (void)snprintf(outcome->message, sizeof outcome->message, "%s", tc_last_message());
}

static inline tc_status mp_conclude(const mp_outcome *outcome) {
    return outcome->status == TC_OK ? TC_OK : TC_FAIL(outcome->status, "%s", outcome->message);
}

#endif
