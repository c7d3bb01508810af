// Filters FP16 rows of one, two or four whole segments that lie end to end and share their taps. A
// thread keeps those in registers, and takes whole vectors, however many rows they have.
#include "fft/kernels/short_rows/tiny_rows.h"

enum { ROW_SEGMENTS = 4, EDGES = ROW_SEGMENTS + 2 };

// Segment `k` of c, which the table has unless it is all zeros.
TC_DEVICE void read_taps(const tiny_arguments *pass, int32_t k, uint32_t c[TINY_NUMBERS]) {
    const int32_t j = -k - pass->filter.first_diagonal;
    c[0] = c[1] = c[2] = c[3] = 0;
    if ((uint32_t)j <= pass->filter.diagonals)
        tc_global_read(c, pass->filter.tables + (1 + j) * pass->plane_bytes, 16);
}

// Here and below, `segments` of a row and `is_complex` are constants. `x` has the whole rows of a
// vector, and `c` starts that many segments before the one for its first result and their first.
TC_DEVICE void filter_vector(const uint32_t *c, const uint32_t x[8], int segments, bool is_complex,
                             fft_factors scale, uint32_t words[4]) {
    TC_UNROLL
    for (int out = 0; out < 2; out++) {
        float y[TINY_NUMBERS] = {0};
        TC_UNROLL
        for (int i = 0; i < segments; i++) {
            const int from = segments == 1 ? 2 * out : 2 * i;
            const int edge = segments == 1 ? 0 : segments - 1 + out - i;
            const fft_complex pairs[2] = {fft_unpack(x[from]), fft_unpack(x[from + 1])};
            tiny_multiply(y, c + (ptrdiff_t)TINY_NUMBERS * edge, pairs, is_complex);
        }
        TC_UNROLL
        for (int i = 0; i < TINY_NUMBERS; i += 2)
            words[2 * out + i / 2] =
                tc_pack(y[i] * scale.first * scale.second, y[i + 1] * scale.first * scale.second);
    }
}

// Two neighbouring lanes share a row of two vectors, and both load all of it.
TC_DEVICE void filter_vectors(const tiny_arguments *pass, int segments, bool is_complex) {
    const short_arguments *filter = &pass->filter;
    const uint32_t half = segments == ROW_SEGMENTS ? tc_thread() % 2 : 0;
    const uint64_t first = (uint64_t)tc_block() * TINY_PACKED_VECTORS + tc_thread();
    uint32_t x[TINY_PACKED_BURST][8] = {{0}}, c[EDGES * TINY_NUMBERS];
    TC_UNROLL
    for (size_t i = 0; i < TINY_PACKED_BURST; i++) {
        const uint64_t vector = first + i * SHORT_THREADS;
        const uint8_t *from = filter->sides[FFT_INPUT].data + 16 * (vector - half);
        if (vector < pass->vectors)
            tc_global_read(x[i], from, 16);
        if (vector < pass->vectors && segments == ROW_SEGMENTS)
            tc_global_read(&x[i][4], from + 16, 16);
    }
    TC_UNROLL
    for (int edge = 0; edge < (segments == 1 ? 2 : segments + 2); edge++)
        read_taps(pass, 2 * (int32_t)half - segments + edge, c + (ptrdiff_t)TINY_NUMBERS * edge);
    fft_factors scale = fft_split_power(filter->exponent - (int32_t)fft_read(filter->tables, 4));
    scale.first *= filter->gain;
    tc_warp_sync();
    TC_UNROLL
    for (size_t i = 0; i < TINY_PACKED_BURST; i++) {
        const uint64_t vector = first + i * SHORT_THREADS;
        uint32_t words[4];
        filter_vector(c, x[i], segments, is_complex, scale, words);
        tc_global_store_if(vector < pass->vectors, filter->sides[FFT_OUTPUT].data + 16 * vector,
                           words, 4);
    }
}

TC_DEVICE void filter_rows(const tiny_arguments *pass, bool is_complex) {
    const uint32_t segments = pass->filter.sides->numbers / TINY_NUMBERS;
    if (segments == 1)
        filter_vectors(pass, 1, is_complex);
    else if (segments == 2)
        filter_vectors(pass, 2, is_complex);
    else
        filter_vectors(pass, ROW_SEGMENTS, is_complex);
}

TC_DEVICE void body(const tiny_arguments *pass) {
    if (!pass->vectors)
        tiny_filter_rows(pass, TINY_FEW);
    else if (pass->filter.is_complex)
        filter_rows(pass, true);
    else
        filter_rows(pass, false);
}

TC_KERNEL(fft_tiny_packed, body, tiny_arguments, SHORT_THREADS, TINY_PACKED_BLOCKS)
