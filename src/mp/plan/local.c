#include "mp/plan/local.h"

tc_status mp_local_status(tcfftResult result) {
    return result == TCFFT_SUCCESS
               ? TC_OK
               : TC_FAIL((tc_status)result, "in a local transform, %s", tcfftGetLastErrorMessage());
}

static tc_status make_local(mp_local *local) {
    TC_TRY(mp_local_status(tcfftSetAutoAllocation(local->plan, 0)));
    return mp_local_status(tcfftMakePlan(local->plan, &local->problem, &local->work_bytes));
}

tc_status mp_find_local(mp_locals *locals, const tcfftProblem *problem, mp_local **local) {
    // Local problems differ only in their integers, which come first and have no padding.
    for (size_t i = 0; i < locals->count; i++) {
        *local = &locals->items[i];
        if (memcmp(&(*local)->problem, problem, offsetof(tcfftProblem, memoryBudget)) == 0)
            return TC_OK;
    }
    mp_local made = {.problem = *problem};
    TC_TRY(mp_local_status(tcfftCreate(&made.plan)));
    tc_status status = make_local(&made);
    if (status == TC_OK)
        status = MP_APPEND(*locals, &made);
    if (status == TC_OK)
        *local = &locals->items[locals->count - 1];
    else
        (void)tcfftDestroy(made.plan);
    return status;
}

void mp_prune_locals(mp_locals *locals) {
    size_t kept = 0;
    for (size_t i = 0; i < locals->count; i++)
        if (locals->items[i].is_used)
            locals->items[kept++] = locals->items[i];
        else
            (void)tcfftDestroy(locals->items[i].plan);
    locals->count = kept;
}

void mp_release_locals(mp_locals *locals) {
    for (size_t i = 0; i < locals->count; i++)
        (void)tcfftDestroy(locals->items[i].plan);
    free(locals->items);
}
