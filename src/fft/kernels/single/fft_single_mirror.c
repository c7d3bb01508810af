// The real step as a pass of its own, over all axes at once. A job is a k up to M/2 in a row, and
// M - k in the row of the negative frequencies. Those at k = 0 and M/2 would meet twice, so the
// earlier row takes both.
#include "fft/kernels/single/device/fold.h"

TC_DEVICE void single_write(void *to, const uint32_t *words, int count) {
    tc_global_store_streaming(to, words, count);
}

// On each side, a row and its mirror image.
typedef struct {
    uint8_t *rows[FFT_IO][2];
    uint32_t first; // the thread's k
    bool is_earlier, is_own_image;
} place;

TC_DEVICE place locate(const single_mirror_arguments *args) {
    uint32_t rest = fft_divide(tc_block(), &args->blocks);
    const uint32_t block = tc_block() - rest * args->blocks.divisor;
    rest = rest * (SINGLE_MIRROR_THREADS >> args->lane_bits) + (tc_thread() >> args->lane_bits);
    const uint32_t first = (block * SINGLE_MIRROR_BURST << args->lane_bits) +
                           (tc_thread() & ((1U << args->lane_bits) - 1));
    place at = {
        {{args->sides[0].data, args->sides[0].data}, {args->sides[1].data, args->sides[1].data}},
        rest < args->rows ? first : args->half + 1,
        true,
        true};
    TC_UNROLL
    for (int axis = 4; axis >= 0; axis--) {
        const uint32_t length = args->lengths[axis].divisor;
        const uint32_t quotient = fft_divide(rest, &args->lengths[axis]);
        const uint32_t x = rest - quotient * length;
        const uint32_t image = axis >= 3 && x ? length - x : x;
        TC_UNROLL
        for (int io = 0; io < FFT_IO; io++) {
            at.rows[io][0] += x * args->strides[io][axis];
            at.rows[io][1] += image * args->strides[io][axis];
        }
        at.is_earlier = x == image ? at.is_earlier : x < image;
        at.is_own_image &= x == image;
        rest = quotient;
    }
    return at;
}

TC_DEVICE fft_complex load(const single_mirror_arguments *args, const place *at, int row,
                           uint32_t k) {
    return single_load(args->sides, at->rows[FFT_INPUT][row] + k * args->strides[FFT_INPUT][5],
                       true);
}

TC_DEVICE void store(const single_mirror_arguments *args, const place *at, int row, uint32_t k,
                     fft_complex point) {
    const single_side *side = &args->sides[FFT_OUTPUT];
    uint8_t *to = at->rows[FFT_OUTPUT][row] + k * args->strides[FFT_OUTPUT][5];
    SINGLE_BY_FORM(side, single_store(side, to, single_gained(side, point), is_joined))
}

// Of a C2R's DC and Nyquist only the Hermitian part counts: (X[k] + conj X[-k]) / 2.
TC_DEVICE fft_complex hermitian(const single_mirror_arguments *args, const place *at,
                                fft_complex own, int row, uint32_t k) {
    const fft_complex image = single_gained(args->sides, load(args, at, 1 - row, k));
    const fft_complex part = {0.5F * own.re + 0.5F * image.re,
                              at->is_own_image ? 0 : 0.5F * own.im - 0.5F * image.im};
    return part;
}

TC_DEVICE void finish(const single_mirror_arguments *args, const place *at, uint32_t k,
                      fft_complex pair[2]) {
    const uint32_t half = args->half;
    pair[0] = single_gained(args->sides, pair[0]);
    pair[1] = single_gained(args->sides, pair[1]);
    if (k == 0 && args->preprocesses) {
        pair[0] = hermitian(args, at, pair[0], 0, 0);
        pair[1] = hermitian(args, at, pair[1], 1, half);
    }
    pair[0] = fft_scaled(pair[0], k ? 1 : args->edge_gain);
    pair[1] = fft_scaled(pair[1], k ? 1 : args->edge_gain);
    // At k = 0 the other row's are the conjugates, and a C2R must fold those too.
    fft_complex others[2] = {single_conjugate(pair[0]), single_conjugate(pair[1])};
    const fft_complex w = single_phase_at(&args->phase, (int32_t)k, 1);
    const fft_complex root = {w.im, -w.re};
    single_fold_pair(pair, root);
    store(args, at, 0, k, pair[0]);
    if (k || !args->preprocesses)
        store(args, at, 1, half - k, pair[1]);
    if (k || at->is_own_image)
        return;
    single_fold_pair(others, root);
    store(args, at, 1, 0, args->preprocesses ? others[0] : single_conjugate(pair[0]));
    if (!args->preprocesses)
        store(args, at, 0, half, single_conjugate(pair[1]));
}

TC_DEVICE void body(const single_mirror_arguments *args) {
    const place at = locate(args);
    const uint32_t start = at.is_earlier ? 0 : 1;
    const uint32_t end = at.is_earlier ? args->half / 2 + 1 : (args->half + 1) / 2;
    fft_complex pairs[SINGLE_MIRROR_BURST][2] = {{{0, 0}}};
    TC_UNROLL
    for (uint32_t i = 0; i < SINGLE_MIRROR_BURST; i++) {
        const uint32_t k = at.first + (i << args->lane_bits);
        if (k >= start && k < end) {
            pairs[i][0] = load(args, &at, 0, k);
            pairs[i][1] = load(args, &at, 1, k || args->preprocesses ? args->half - k : 0);
        }
    }
    TC_UNROLL
    for (uint32_t i = 0; i < SINGLE_MIRROR_BURST; i++) {
        const uint32_t k = at.first + (i << args->lane_bits);
        if (k >= start && k < end)
            finish(args, &at, k, pairs[i]);
    }
}

TC_KERNEL(fft_single_mirror, body, single_mirror_arguments, SINGLE_MIRROR_THREADS, 8)
