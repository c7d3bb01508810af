// Overlap-save, for a long signal of rank 1. A circular convolution of M points with K taps has
// M - (K - 1) results that nothing wraps onto. So frames of M points that overlap by K - 1 give all
// results, a hop of M - (K - 1) each.
#include "fft/plan/solvers/solvers.h"

enum { SHORTEST_FRAME = 256, LONGEST_FRAME = 1 << 28 };

void fft_solve_overlap_save(fft_search *search, fft_task *task) {
    const fft_problem *problem = search->problem;
    // A child plan's batch is its parent's, which has no frames.
    if (task->action == FFT_CONVOLVE && task->rank == 1 && !task->in_place && !search->depth) {
        const fft_filter_axis own = fft_filter_axis_of(problem, task, 0);
        // The sizes are 2^k and 3 2^k. A short crop of a long signal may take a single frame.
        const int64_t needed = own.outputs + own.overlap;
        const int64_t end = fft_clamp(task->axes[0].length, needed, 2 * needed + SHORTEST_FRAME);
        for (int64_t size = SHORTEST_FRAME; size < end && size <= LONGEST_FRAME;
             size += size % 3 ? size / 2 : size / 3) {
            if (size <= own.overlap + own.overlap / 4)
                continue;
            fft_task frames = *task;
            frames.overlaps = true;
            frames.axes[0].size = size;
            frames.batch[FFT_FRAMES] = (own.outputs - 1) / (size - own.overlap) + 1;
            fft_map_filter_axis(problem, &frames, 0, true);
            for (fft_view *view = frames.views; view < frames.views + FFT_IO; view++) {
                view->hop = size - own.overlap;
                view->frames = frames.batch[FFT_FRAMES];
            }
            fft_solve_sized_convolution(search, &frames);
        }
    }
    fft_solve(search, task);
}
