// The promises on range hold across ranks.
#include <float.h>

#include "tests/mp/trial.h"

enum { WAYS = 8, POINTS = 4096 };

static mp_trial trial_of(int way, tcfftFormat input, tcfftFormat output) {
    static const struct {
        tcfftProblem problem;
        unsigned flags;
        int direction;
    } ways[WAYS] = {
        {{.rank = 1, .n = {POINTS}, .type = TCFFT_C2C}, 0, TCFFT_FORWARD},
        {{.rank = 1, .n = {POINTS}, .type = TCFFT_C2C}, 0, TCFFT_INVERSE},
        {{.rank = 2, .n = {64, 64}, .type = TCFFT_C2C}, 0, TCFFT_FORWARD},
        {{.rank = 3, .n = {16, 16, 16}, .type = TCFFT_C2C}, TCFFT_MP_NATURAL_ORDER, TCFFT_INVERSE},
        {{.rank = 3, .n = {16, 16, 16}, .type = TCFFT_C2C},
         TCFFT_MP_PENCILS | TCFFT_MP_NATURAL_ORDER,
         TCFFT_FORWARD},
        {{.rank = 3, .n = {13, 21, 15}, .type = TCFFT_C2C}, TCFFT_MP_PENCILS, TCFFT_INVERSE},
        {{.rank = 3, .n = {16, 16, 16}, .type = TCFFT_R2C}, TCFFT_MP_PENCILS, TCFFT_FORWARD},
        {{.rank = 3, .n = {16, 16, 16}, .type = TCFFT_C2R}, 0, TCFFT_INVERSE}};
    mp_trial trial = {.problem = ways[way].problem,
                      .options = with_transport((tcfftMpOptions){.flags = ways[way].flags}, false),
                      .direction = ways[way].direction};
    trial.problem.inputFormat = input;
    trial.problem.outputFormat = output;
    return trial;
}

static void check_at(mp_trial trial, trial_signal signal, double level, double scale) {
    trial.signal = signal;
    trial.level = level;
    trial.scale = scale;
    trial_check(&trial);
}

// Sums would overflow if the scale came last, and noise would underflow if it came first.
LOOP_TEST(fp16_neither_overflows_nor_loses_weak_signals, 0, WAYS) {
    const mp_trial trial = trial_of(_i, TCFFT_FP16, TCFFT_FP16);
    check_at(trial, CONSTANT, 64000, 1.0 / POINTS);
    check_at(trial, CONSTANT, 64000, 0x1p-24);
    check_at(trial, CONSTANT, 1000, 1.0 / 64);
    check_at(trial, IMPULSE, 64000, -1);
    check_at(trial, IMPULSE, 1, 64000);
    check_at(trial, NOISE, 2e-4, 1);
    check_at(trial, NOISE, 0.02, 1.0 / POINTS);
}
END_TEST

LOOP_TEST(wide_formats_keep_their_whole_range, 0, 3 * WAYS) {
    const tcfftFormat format = _i < WAYS ? TCFFT_BF16 : TCFFT_FP32;
    mp_trial trial = trial_of(_i % WAYS, format, format);
    trial.problem.precision = _i < 2 * WAYS ? TCFFT_PRECISION_AUTO : TCFFT_PRECISION_HALF;
    check_at(trial, NOISE, 3.3e38, 1.0 / POINTS);
    check_at(trial, CONSTANT, 3.3e38, 1.0 / POINTS);
    check_at(trial, IMPULSE, 3.3e38, 1);
    check_at(trial, NOISE, 1e-35, 1);
    check_at(trial, NOISE, 1e-20, 0x1p60);
    check_at(trial, NOISE, 1e20, 0x1p-60);
}
END_TEST

LOOP_TEST(a_mix_of_formats_has_the_range_of_each_side, 0, WAYS) {
    check_at(trial_of(_i, TCFFT_FP16, TCFFT_FP32), NOISE, 60000, 1e6);
    check_at(trial_of(_i, TCFFT_FP16, TCFFT_BF16), NOISE, 1e-3, 1e-12);
    check_at(trial_of(_i, TCFFT_BF16, TCFFT_FP16), NOISE, 1e15, 1e-16);
    check_at(trial_of(_i, TCFFT_FP32, TCFFT_FP16), NOISE, 1e-15, 1e14);
}
END_TEST

// In natural order an inverse exchanges its input first, and FP16 would round that up.
TEST(the_largest_float_survives_travelling_as_fp16) {
    mp_trial trial = trial_of(3, TCFFT_FP32, TCFFT_FP32);
    trial.problem.precision = TCFFT_PRECISION_HALF;
    check_at(trial, IMPULSE, FLT_MAX, 0.5);
}
END_TEST

void add_range_tests(TCase *tests) {
    add_file_tests(tests);
}
