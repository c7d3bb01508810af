#include "tests/robustness/fuzz_values.h"

#include <limits.h>
#include <math.h>

#include "tests/support/suites.h"

enum { LONGEST_WINDOW = 1 << 16 };

test_random source;
int calm;

bool chance(int count) {
    return one_in(&source, count);
}

long long or_extreme(long long plausible) {
    static const long long edges[] = {0, -1, LLONG_MIN, LLONG_MAX, INT_MIN, INT_MAX, 3};
    if (!chance(calm))
        return plausible;
    if (chance(3))
        return edges[random_below(&source, COUNT(edges))];
    long long power = 1LL << random_below(&source, 63);
    return chance(2) ? power : power + random_below(&source, 3) - 1;
}

void *distant_address(int log2) {
    return (void *)((uintptr_t)1 << log2); // NOLINT(performance-no-int-to-ptr)
}

// From 1 to `most`, each octave alike, unless `most` is extreme.
static long long up_to(long long most) {
    return or_extreme(random_count(&source, most >= 1 && most <= 1 << 30 ? most : 1));
}

// Seldom where it makes no sense.
static void draw_flag(tcfftProblem *p, unsigned flag, bool makes_sense) {
    p->flags |= chance(makes_sense ? 3 : 4 * calm) ? flag : 0;
}

static const float *draw_window(long long length) {
    static const float gains[] = {1, 1, 1, 0, 1e-44F, -3e38F, NAN};
    static float windows[COUNT(gains)][LONGEST_WINDOW];
    for (int i = windows[0][0] == 0 ? 0 : COUNT(gains); i < COUNT(gains); i++)
        for (int j = 0; j < LONGEST_WINDOW; j++)
            windows[i][j] = gains[i] / (float)(1 + j % 3);
    return length <= LONGEST_WINDOW && chance(3) ? windows[random_below(&source, COUNT(gains))]
                                                 : NULL;
}

static void draw_steps(tcfftProblem *p, int rank) {
    for (int axis = 0; axis < rank; axis++) {
        p->inputLength[axis] = chance(4) ? up_to(p->n[axis] / 2 + 1) : 0;
        p->inputStart[axis] = chance(12) ? up_to(p->n[axis] / 4 + 1) : 0;
        p->inputWindow[axis] = draw_window(p->n[axis]);
        p->outputWindow[axis] = draw_window(p->n[axis]);
    }
    p->flags |= p->type == TCFFT_C2C && chance(12) ? TCFFT_REAL_INPUT : 0;
    draw_flag(p, TCFFT_IFFTSHIFT_INPUT, rank > 1 || p->type != TCFFT_C2R);
    draw_flag(p, TCFFT_FFTSHIFT_OUTPUT, rank > 1 || p->type != TCFFT_R2C);
}

static void draw_frames(tcfftProblem *p) {
    bool adds = p->type == TCFFT_C2R || (p->type == TCFFT_C2C && chance(3));
    p->flags = adds ? (p->flags | TCFFT_OVERLAP_ADD) & ~TCFFT_POWER : p->flags;
    p->hop = up_to(chance(8) ? 1 << 30 : p->n[0]);
    p->signalLength = adds && chance(2) ? 0 : or_extreme(up_to(1 << 30) | (p->n[0] & 0xfffffff));
    p->frames = adds || chance(4) ? up_to(1 << 16) : 0;
    draw_flag(p, TCFFT_CENTER_FRAMES, true);
    draw_flag(p, TCFFT_REFLECT_EDGES, true);
    draw_flag(p, TCFFT_SUM_FRAMES, p->flags & TCFFT_POWER);
    draw_flag(p, TCFFT_DIVIDE_BY_WINDOW,
              adds && p->outputWindow[0] && !(p->flags & TCFFT_REFLECT_EDGES));
    if ((adds ? p->inputStride : p->outputStride)[0] || chance(calm))
        p->frameStride = or_extreme(1LL << random_between(&source, 20, 40));
}

static void draw_filter(tcfftProblem *p, int rank) {
    p->type = p->type == TCFFT_R2C || p->type == TCFFT_C2R ? TCFFT_R2R : p->type;
    p->operation = (tcfftOperation)or_extreme(TCFFT_CONVOLVE + chance(2));
    p->mode = (tcfftMode)or_extreme(random_below(&source, TCFFT_CAUSAL + 1));
    p->filterFormat = (tcfftFormat)or_extreme(random_below(&source, 3));
    p->filter = distant_address(54);
    for (int axis = 0; axis < rank; axis++)
        p->filterLength[axis] = chance(4) ? 0 : up_to(chance(8) ? 1 << 27 / rank : p->n[axis]);
    if (rank == 1 && chance(8))
        p->n[0] = up_to(1 << 30) | 1LL << random_between(&source, 28, 40);
    draw_flag(p, TCFFT_FILTER_PER_CHANNEL, p->batchRank > 0);
    if (chance(2))
        return;
    draw_flag(p, TCFFT_GATE_INPUT, p->type == TCFFT_R2R);
    draw_flag(p, TCFFT_GATE_OUTPUT, p->type == TCFFT_R2R);
    draw_flag(p, chance(2) ? TCFFT_DATA_GRADIENT : TCFFT_FILTER_GRADIENT, true);
}

static void draw_whole_job(tcfftProblem *p) {
    if (chance(2)) {
        p->flags |= TCFFT_POLYPHASE;
        p->inputLength[0] = up_to(1 << 22);
        p->inputWindow[0] = draw_window(p->inputLength[0]);
    }
    if (p->flags & TCFFT_SUM_FRAMES)
        p->flags ^= TCFFT_POWER | TCFFT_CROSS_SPECTRUM;
    if (p->flags & TCFFT_POWER && p->n[0] > 0 && p->n[0] <= LONGEST_WINDOW) {
        p->bands = random_count(&source, LONGEST_WINDOW / p->n[0]);
        p->bandWeights = draw_window(1);
        p->logFloor = (const double[]){0, 1e-10, 1e-10, 1e300}[random_below(&source, 4)];
    }
}

void draw_options(tcfftProblem *p, int rank) {
    static const double offsets[] = {0, 0, 100.5, 100.5, 127, -1e300, NAN};
    bool filters = chance(3);
    if (filters || chance(calm))
        draw_filter(p, rank);
    if (!filters || chance(calm))
        draw_steps(p, rank);
    p->inputFormat = (tcfftFormat)or_extreme(random_below(&source, TCFFT_INT4 + 1));
    p->outputFormat = (tcfftFormat)or_extreme(random_below(&source, TCFFT_INT8 + 1));
    p->precision = (tcfftPrecision)or_extreme(random_below(&source, TCFFT_PRECISION_SINGLE + 1));
    if (p->inputFormat >= TCFFT_INT8 || chance(calm))
        p->inputOffset = offsets[random_below(&source, COUNT(offsets))];
    bool real_result = p->type == TCFFT_C2R || p->type == TCFFT_R2R;
    draw_flag(p, TCFFT_POWER, !real_result && p->outputFormat == TCFFT_FP32);
    draw_flag(p, TCFFT_PLANAR_INPUT, p->type == TCFFT_C2C || p->type == TCFFT_C2R);
    draw_flag(p, TCFFT_PLANAR_OUTPUT, !real_result && !(p->flags & TCFFT_POWER));
    p->inputPlane = or_extreme(p->flags & TCFFT_PLANAR_INPUT && chance(2) ? up_to(1 << 30) : 0);
    p->outputPlane = or_extreme(p->flags & TCFFT_PLANAR_OUTPUT && chance(2) ? 1LL << 44 : 0);
    for (int axis = 0; axis < rank; axis++) {
        p->outputStart[axis] = chance(4) ? up_to(p->n[axis] / 4 + 1) : 0;
        p->outputLength[axis] = chance(4) ? up_to(p->n[axis] / 4 + 1) : 0;
    }
    p->overflowFlag = chance(3) ? distant_address(56) : NULL;
    if (rank == 1 && !filters ? chance(2) : chance(calm))
        draw_frames(p);
    if (rank == 1 && !filters ? chance(4) : chance(4 * calm))
        draw_whole_job(p);
}
