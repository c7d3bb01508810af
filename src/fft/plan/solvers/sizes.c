// A convolution may take any FFT that is long enough. These are the sizes worth pricing.
#include "fft/plan/solvers/solvers.h"
#include "fft/problem/lengths.h"

enum { MOST_SIZES = 15, SHORT = 64 };

// The next 2^k, 3 2^k and 5 2^k, for which families have kernels; and the nearest 7-smooth sizes
// that are whole vectors, or beyond one tile, that leave each factor so. None is twice what is
// needed, as the bounds on the error count stages by the length.
static int list_sizes(int64_t least, const tc_device_limits *limits, int64_t sizes[MOST_SIZES]) {
    const bool is_long = least * FFT_POINT_BYTES > (int64_t)limits->shared_per_block;
    const int64_t granule = is_long ? 256 : least > SHORT ? 4 : 1;
    int count = 0;
    int64_t last = least - 1;
    do
        sizes[count++] = last = granule * fft_next_smooth(last / granule + 1, 7);
    while (!is_long && count < MOST_SIZES - 3 && last < least + least / 8);
    for (int64_t odd = 1; odd <= (is_long ? 1 : 5); odd += 2) {
        int64_t size = odd;
        while (size < least)
            size *= 2;
        if (size > last && size < 2 * least)
            sizes[count++] = size;
    }
    return count;
}

// One axis after another, with the others at their best so far.
void fft_try_sizes(fft_search *search, fft_task *task, const int64_t least[FFT_MAX_RANK],
                   fft_solver *solve) {
    int64_t sizes[FFT_MAX_RANK][MOST_SIZES];
    int counts[FFT_MAX_RANK] = {0};
    for (int axis = 0; axis < task->rank; axis++) {
        counts[axis] = least[axis] ? list_sizes(least[axis], search->limits, sizes[axis]) : 0;
        task->axes[axis].size = least[axis] ? sizes[axis][0] : task->axes[axis].size;
    }
    fft_task tried = *task;
    solve(search, &tried);
    for (int axis = 0; axis < task->rank; axis++) {
        for (int i = 1; i < counts[axis]; i++) {
            const double before = search->best.cost;
            tried = *task;
            tried.axes[axis].size = sizes[axis][i];
            solve(search, &tried);
            if (search->best.cost < before)
                task->axes[axis].size = sizes[axis][i];
        }
    }
}
