// Every mode of a filter of rank 1 is y[m] = sum_i c[m - i] x[i], or y(z) = c(z) x(z). For k taps
// and a result that starts at s,
//
//     linear convolution      c = z^-s h(z)
//     linear correlation      c = z^(k - 1 - s) h(1/z)
//     circular convolution    c = z^-s (1 + z^-n) h(z)
//     circular correlation    c = z^-s (1 + z^n) h(1/z)
#include "fft/plan/solvers/solvers.h"

fft_placement fft_placement_of(const fft_problem *problem) {
    const fft_filter *filter = &problem->filter;
    const int64_t period = filter->circular ? problem->axes[0].length : 0;
    const int64_t first = (filter->correlates && !filter->circular ? filter->taps[0] - 1 : 0) -
                          problem->sides[FFT_OUTPUT].start[0];
    return (fft_placement){{first, first + (filter->correlates ? period : -period)},
                           filter->correlates};
}

// The maps of a filter's caller have only a length and a crop.
static bool is_dense_float(const fft_view *view) {
    return !FFT_FORMAT_IS_INTEGER(view->format) && !view->power && fft_view_is_dense(view);
}

// A longer signal would not fit its map.
bool fft_filters_dense_rows(const fft_search *search, const fft_task *task) {
    return task->action == FFT_CONVOLVE && task->rank == 1 && !task->single &&
           task->axes[0].length <= 1 << FFT_MAX_POINTS_LOG2 && !search->depth && !search->only &&
           is_dense_float(&task->views[FFT_INPUT]) && is_dense_float(&task->views[FFT_OUTPUT]);
}
