#include "fft/kernels/smooth/tile/radices.h"

#include <math.h>

// Instructions a point, read off the compiled stages. Shared memory is as scarce as issue slots,
// so each of its wavefronts counts as this many more.
static const double wavefront_cost = 2;

static double stage_cost(int radix, bool twiddled) {
    int quads = (radix + 3) / 4;
    int octets = (quads + 1) / 2;
    double each = 4 + 2 * wavefront_cost + (double)(octets * octets) / quads +
                  (twiddled ? 6 + 16.0 / quads : 2 + 5.0 / quads);
    return each * 4 * quads / radix + 0.15 * octets * octets;
}

// The wavefronts that a warp takes to read the first of each four of the first 128 frequencies.
static int gather_wavefronts(const smooth_radices *radices, int length) {
    uint32_t strides[SMOOTH_MAX_DIGITS];
    uint32_t stride = 1;
    for (int digit = radices->count - 1; digit >= 0; digit--) {
        strides[digit] = smooth_padded_stride(stride);
        stride = strides[digit] * (uint32_t)radices->at[digit];
    }
    int readers[32] = {0};
    int most = 0;
    for (int point = 0; point < 128; point += 4) {
        uint32_t place = (uint32_t)(point / length) * smooth_padded_stride(stride);
        for (int digit = 0, rest = point % length; digit < radices->count;
             rest /= radices->at[digit++])
            place += (uint32_t)(rest % radices->at[digit]) * strides[digit];
        if (++readers[place % 32] > most)
            most++;
    }
    return most;
}

typedef struct {
    int length;
    smooth_demands demands;
    smooth_radices tried, best;
    double best_cost;
} search;

// Padding splits the cache lines that the load writes, the more the shorter its period.
static double padding_cost(const smooth_radices *radices) {
    uint32_t stride = 1;
    for (int digit = radices->count - 1; digit > 0; digit--) {
        stride *= (uint32_t)radices->at[digit];
        if (smooth_padded_stride(stride) != stride)
            return wavefront_cost * (stride == 16 ? 2.5 : 1.25);
    }
    return 0;
}

// Among columns, a digit with an even number of rows after it takes one more, or has conflicts.
static double extra_rows_cost(const smooth_radices *radices) {
    double cost = 0;
    for (int digit = radices->count - 1, rows = 1; digit > 0; digit--) {
        rows *= radices->at[digit];
        cost += rows % 2 ? 0 : 0.1 + 8 * wavefront_cost / rows;
        rows |= 1;
    }
    return cost;
}

// The largest radix sets the registers, and so how many warps hide each other's delays.
static double crowding(const search *state) {
    const int largest = state->tried.largest;
    const double oversize = state->demands.plain ? smooth_oversize((uint32_t)state->length) : 1;
    const double excess = largest > 24 ? 0.18 * oversize : largest > 16 ? 0.06 : 0;
    return 1 + excess * (state->demands.general ? 2 : 1);
}

static void finish(search *state, int last, double cost) {
    smooth_radices *tried = &state->tried;
    tried->at[tried->count++] = tried->largest = last;
    for (int digit = 0; digit < tried->count; digit++)
        tried->largest = tried->at[digit] > tried->largest ? tried->at[digit] : tried->largest;
    cost = (cost + stage_cost(last, false)) * crowding(state) +
           (state->demands.is_columns ? extra_rows_cost(tried) : padding_cost(tried));
    if (cost < state->best_cost && state->demands.gathered)
        cost += wavefront_cost * (gather_wavefronts(tried, state->length) - 1);
    if (cost < state->best_cost) {
        state->best = *tried;
        state->best_cost = cost;
    }
    tried->count--;
}

// No stage costs less than those of radix 32.
static double least_cost(int length) {
    double cost = stage_cost(SMOOTH_MAX_RADIX, false) - 2;
    for (; length > SMOOTH_MAX_RADIX; length = (length + SMOOTH_MAX_RADIX - 1) / SMOOTH_MAX_RADIX)
        cost += stage_cost(SMOOTH_MAX_RADIX, true) - 2;
    return cost;
}

static void explore(search *state, int left, double cost) {
    const int most = state->demands.most ? state->demands.most : SMOOTH_MAX_RADIX;
    if (left <= most) {
        finish(state, left, cost);
        return;
    }
    if (state->tried.count + 2 > SMOOTH_MAX_DIGITS || cost + least_cost(left) >= state->best_cost)
        return;
    for (int radix = most; radix > 1; radix--) {
        if (left % radix)
            continue;
        state->tried.at[state->tried.count++] = radix;
        explore(state, left / radix, cost + stage_cost(radix, true));
        state->tried.count--;
    }
}

smooth_radices smooth_choose_radices(int length, smooth_demands demands, double *cost) {
    search state = {.length = length, .demands = demands, .best_cost = INFINITY};
    explore(&state, length, 0);
    if (cost)
        *cost = state.best_cost;
    return state.best;
}

smooth_radices smooth_choose_real_radices(int length, int real, smooth_demands demands,
                                          double *cost) {
    search state = {
        .length = length / 2, .demands = demands, .tried.real = real, .best_cost = INFINITY};
    const int points = real / 2 + 1;
    if (length == real) {
        finish(&state, points, 0);
    } else {
        state.tried.at[state.tried.count++] = points;
        explore(&state, length / real, stage_cost(points, true));
    }
    *cost = state.best_cost;
    return state.best;
}
