// The kernel families. Of two that cost the same, the earlier wins.
#include "fft/plan/search/search.h"

extern const fft_family pow2_family, reg_family, prime_family, mixed_family, mixed_carried_family,
    smooth_family, single_family, copy_family, sum_family, ends_family, toeplitz_family,
    columns_family, frames_family, chan_family;

const fft_family *const fft_families[] = {
    &pow2_family,          &chan_family,     &reg_family,     &prime_family,  &mixed_family,
    &mixed_carried_family, &smooth_family,   &single_family,  &copy_family,   &sum_family,
    &ends_family,          &toeplitz_family, &columns_family, &frames_family, NULL};
