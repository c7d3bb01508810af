// A transform of rank 1 that one kernel does whole, with options that the other solvers would give
// passes of their own: bands, a polyphase sum, an overlap-add. It is one pass, on the task's views.
#include "fft/plan/solvers/solvers.h"

typedef struct {
    fft_progress progress; // first, so that `take` finds the rest
    fft_search *search;
} offering;

static void take(fft_progress *progress, const fft_tile *tile, int count, double cost) {
    (void)count, (void)cost;
    fft_search *search = ((offering *)progress)->search;
    const fft_task *task = progress->task;
    fft_draft *draft = fft_begin_draft(search, task);
    fft_pass *pass =
        fft_add_pass(draft, FFT_TRANSFORM, &task->views[FFT_INPUT], &task->views[FFT_OUTPUT]);
    fft_add_index(pass, FFT_WHOLE_AXIS(0, task->axes[0].size), task->axes[0].size);
    pass->family = tile->family;
    pass->kernel = tile->kernel;
    pass->scaling.points[FFT_OUTPUT] = FFT_SCALED;
    pass->scaling.constant = task->gain;
    pass->divides = search->problem->frames.divides && task->views[FFT_OUTPUT].hop;
    fft_share_frames(task, tile, search->limits, pass);
    fft_submit(search);
}

void fft_offer_whole(fft_search *search, const fft_task *task) {
    fft_task sized = *task;
    sized.axes[0].size = task->axes[0].length;
    offering at = {{.task = &sized,
                    .limits = search->limits,
                    .only = search->only ? *search->only : NULL,
                    .left = {sized.axes[0].size, 1, 1},
                    .points = (double)sized.axes[0].size * (double)fft_batch_size(task->batch),
                    .cost_left = INFINITY,
                    .take = take},
                   search};
    for (const fft_family *const *family = fft_families; *family; family++)
        if ((*family)->offer_whole && fft_may_use(search, *family))
            (*family)->offer_whole(&at.progress);
}

void fft_solve_whole(fft_search *search, fft_task *task) {
    // Summed frames come here again, as the child plan of their sum.
    const bool awaits_sum = search->problem->frames.summed && !search->depth;
    if (task->action == FFT_TRANSFORM && task->rank == 1 && !awaits_sum)
        fft_offer_whole(search, task);
    fft_solve(search, task);
}
