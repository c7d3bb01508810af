#include "fft/plan/search/search.h"

#include <math.h>
#include <stddef.h>

void fft_solve(fft_search *search, const fft_task *task) {
    fft_task own = *task;
    fft_solvers[own.solver++](search, &own);
}

fft_search *fft_begin_child(fft_search *search) {
    search[1].problem = search->problem;
    search[1].limits = search->limits;
    search[1].depth = search->depth + 1;
    search[1].only = NULL;
    search[1].most_bytes = -1;
    search[1].best.cost = INFINITY;
    return search + 1;
}

fft_draft *fft_begin_draft(fft_search *search, const fft_task *task) {
    fft_draft *draft = &search->trial;
    draft->overwrites = task->overlaps;
    draft->prepare = NULL;
    draft->finish = NULL;
    draft->room[0] = draft->room[1] = 0;
    draft->taps.buffer = FFT_NO_BUFFER;
    draft->scale = task->scale;
    draft->sign = task->sign;
    draft->task = *task;
    draft->factorization.count = draft->count = 0;
    memcpy(draft->batch, task->batch, sizeof draft->batch);
    return draft;
}

fft_pass *fft_add_pass(fft_draft *draft, fft_action action, const fft_view *in,
                       const fft_view *out) {
    fft_pass *pass = &draft->passes[draft->count++];
    *pass = (fft_pass){.action = action,
                       .views = {*in, out ? *out : (fft_view){0}},
                       .edge_gain = draft->task.edge_gain != 0 ? draft->task.edge_gain : 1,
                       .scaling = {.constant = 1},
                       .scale = draft->scale,
                       .sign = draft->sign,
                       .channel_axis = -1};
    return pass;
}

bool fft_add_child(fft_search *search, fft_task task) {
    if (search->depth + 1 == FFT_MAX_DEPTH)
        return false;
    task.solver = 0;
    task.scale = task.scale != 0 ? task.scale : search->trial.scale;
    task.sign = task.sign ? task.sign : search->trial.sign;
    fft_solve(fft_begin_child(search), &task);
    return fft_adopt_child(search);
}

bool fft_adopt_child(fft_search *search) {
    const fft_draft *child = &search[1].best;
    fft_draft *draft = &search->trial;
    if (isinf(child->cost) || draft->count + child->count + 2 > FFT_MAX_PASSES)
        return false;
    memcpy(&draft->passes[draft->count], child->passes, (size_t)child->count * sizeof(fft_pass));
    draft->count += child->count;
    draft->prepare = child->prepare;
    draft->task = child->task;
    draft->factorization = child->factorization;
    return true;
}

// A pass that came from no family's offer goes to the cheapest. So does a fallback's, if any other
// can take it.
static double price(fft_pass *pass, const tc_device_limits *limits) {
    const fft_family *const offerer = pass->family;
    if (offerer && !offerer->is_fallback)
        return offerer->cost(pass, limits);
    double least = INFINITY;
    for (const fft_family *const *family = fft_families; *family; family++) {
        if (offerer && (offerer == *family || offerer->is_single != (*family)->is_single))
            continue;
        const double cost = (*family)->cost(pass, limits);
        pass->family = cost < least ? *family : pass->family;
        least = cost < least ? cost : least;
    }
    return offerer && isinf(least) ? offerer->cost(pass, limits) : least;
}

void fft_submit(fft_search *search) {
    const double tie = 1 - 1e-9; // goes to the earlier draft, however the sums round
    fft_draft *draft = &search->trial;
    if (!fft_lay_out_workspace(draft, search->limits, search->most_bytes))
        return;
    const double chunks =
        (double)fft_batch_size(draft->batch) / (double)fft_batch_size(draft->chunk);
    draft->cost = 0;
    for (int i = 0; i < draft->count; i += 1 + draft->passes[i].relays) {
        draft->cost += chunks * price(&draft->passes[i], search->limits);
        if (draft->cost >= tie * search->best.cost || !fft_may_use(search, draft->passes[i].family))
            return;
    }
    memcpy(&search->best, draft,
           offsetof(fft_draft, passes) + (size_t)draft->count * sizeof(fft_pass));
}
