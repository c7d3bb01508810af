// The call that says which length to pad to.
#include "fft/api/arguments.h"
#include "fft/api/types.h"
#include "fft/problem/lengths.h"

enum { LARGEST_FAST_PRIME = 13 };

static tc_status next_fast_length(long long n, tcfftType type, long long *length) {
    fft_kind kind = FFT_C2C;
    TC_TRY(fft_check_size(n, 1, 1 << FFT_MAX_POINTS_LOG2, "n", -1, "the longest transform"));
    TC_TRY(fft_read_transform_type((int)type, &kind));
    TC_TRY(TC_CHECK_NOT_NULL(length, "length", "the address of a long long"));
    if (kind == FFT_C2C || n == 1)
        *length = fft_next_smooth(n, LARGEST_FAST_PRIME);
    else
        *length = 2 * fft_next_smooth((n + 1) / 2, LARGEST_FAST_PRIME);
    return TC_OK;
}

tcfftResult tcfftNextFastLength(long long n, tcfftType type, long long *length) {
    return (tcfftResult)next_fast_length(n, type, length);
}
