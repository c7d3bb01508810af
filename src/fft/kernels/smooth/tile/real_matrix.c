// The matrices of the real stages. With Q = R / 2 + 1, a stage of radix R takes the Q words
// (x[j], x[j + Q]) to the Q points
//
//     X[k] = sum_t W_R^(k t) x[t],    and back by    x[t] = sum_k w_k Re(W_R^(-k t) X[k]),
//
// where w_k is 1 at DC and Nyquist, and else 2.
#include "fft/kernels/smooth/tile/tile.h"

// As in matrix.c.
static const uint16_t gains[SMOOTH_MAX_REAL_RADIX] = {
    2048, 2048, 1351, 2048, 1042, 1351, 1838, 1970, 2038, 1042, 1185, 1351, 1615, 1838, 2001, 1905,
    1882, 2038, 1461, 1042, 1082, 1185, 1944, 1731, 2036, 1615, 1775, 1838, 2026, 2001, 1936, 1142,
    1781, 1882, 2026, 2038, 1959, 1461, 1926, 1697, 1957, 1082, 1885, 1185, 2047, 1944, 1807, 1761,
    1959, 2036, 2024, 1615, 2014, 1775, 1979, 1605, 1903, 2026, 1955, 2001, 2033, 1936, 1963};

double smooth_real_matrix_gain(uint32_t radix) {
    return gains[radix - 1] / 2048.0;
}

// What joins the real or the `imaginary` part of X[k] and x[t].
static uint32_t entry(const fft_host_root *roots, uint32_t radix, bool inverse, uint32_t k,
                      bool imaginary, uint32_t t) {
    if (2 * k > radix || t >= radix)
        return 0;
    const fft_host_root root = roots[k * t % radix];
    const double weight = inverse && 2 * k % radix ? 2 : 1;
    return tc_float_to_half(
        (float)(weight * smooth_real_matrix_gain(radix) * (imaginary ? root.im : root.re)));
}

tc_status smooth_real_matrix_table(fft_tables *tables, uint32_t radix, bool inverse,
                                   uint32_t *table) {
    const uint32_t points = radix / 2 + 1;
    const uint32_t octets = (points + 7) / 8;
    fft_host_root roots[SMOOTH_MAX_REAL_RADIX];
    for (uint32_t power = 0; power < radix; power++)
        roots[power] = fft_host_root_of(-(int64_t)power, radix);
    void *memory = NULL;
    TC_TRY(fft_tables_add(tables, smooth_matrix_bytes(points), table, &memory));
    uint16_t *halves = memory;
    for (uint32_t i = 0; i < smooth_matrix_bytes(points) / 4; i++) {
        const uint32_t block = i / 128;
        const uint32_t lane = i / 4 % 32;
        const uint32_t to = block / octets * 8 + i / 2 % 2 * 4 + lane / 8;
        const uint32_t from = block % octets * 8 + i % 2 * 4 + lane % 4;
        const uint32_t part = lane / 4 % 2;
        for (uint32_t half = 0; half < 2; half++)
            halves[2 * i + half] =
                (uint16_t)(to >= points || from >= points ? 0
                           : inverse ? entry(roots, radix, true, from, half, to + part * points)
                                     : entry(roots, radix, false, to, part, from + half * points));
    }
    return TC_OK;
}
