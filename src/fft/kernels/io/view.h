// How the first pass sees the caller's input or filter, and the last one the caller's output.
#ifndef FFT_KERNELS_IO_VIEW_H
#define FFT_KERNELS_IO_VIEW_H

#include "fft/kernels/common/tables.h"
#include "fft/kernels/pass.h"
#include "fft/plan/solvers/cooley_tukey.h"

// The windows' copies in the tables. The input's are at most 1, and `gain` restores them.
typedef struct {
    uint32_t tables[FFT_IO][FFT_MAX_RANK];
    double gain;
} fft_windows;

tc_status fft_copy_windows(const fft_problem *problem, fft_tables *tables, fft_windows *windows);

// A view whose axes have these lengths and no strides yet.
fft_view fft_blank_view(fft_buffer buffer, fft_format format, bool real, int rank,
                        const int64_t *lengths);

fft_view fft_caller_view(const fft_problem *problem, const smooth_cut *cut,
                         const fft_windows *windows, fft_io io);
// Its batch axis 0 runs over the channels.
fft_view fft_filter_view(const fft_problem *problem, const smooth_cut *cut);
// The filter of Bluestein's method for a length, with its middle tap at `middle`, from the float at
// `one` in the tables.
fft_view fft_chirp_view(int64_t length, int64_t middle, uint32_t one);

#endif
