// How the first pass sees the caller's input or filter, and the last one the caller's output.
#ifndef FFT_KERNELS_IO_VIEW_H
#define FFT_KERNELS_IO_VIEW_H

#include "fft/kernels/common/tables.h"
#include "fft/kernels/pass.h"
#include "fft/plan/solvers/cooley_tukey.h"

// The windows' copies in the tables. The input's are at most 1, and `gain` restores them.
typedef struct {
    uint32_t tables[FFT_ENDS][FFT_MAX_RANK];
    double gain;
} mix_windows;

tc_status mix_copy_windows(const fft_problem *problem, mix_tables *tables, mix_windows *windows);

// A view whose axes have these lengths and no strides yet.
mix_view mix_blank_view(mix_buffer buffer, fft_format format, bool real, int rank,
                        const int64_t *lengths);

mix_view mix_caller_view(const fft_problem *problem, const mix_cut *cut, const mix_windows *windows,
                         fft_end end);
// Its batch axis 0 runs over the channels.
mix_view mix_filter_view(const fft_problem *problem, const mix_cut *cut);
// The filter of Bluestein's method for a length, with its middle tap at `middle`, from the float at
// `one` in the tables.
mix_view mix_chirp_view(int64_t length, int64_t middle, uint32_t one);

#endif
