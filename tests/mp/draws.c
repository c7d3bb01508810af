// Seeded problems of every kind, format and decomposition.
#include <stdlib.h>

#include "tests/mp/trial.h"
#include "tests/reference/random.h"
#include "tests/support/backend.h"

typedef enum { LONG, ROWS, ROWS_NATURAL, SLABS, SLABS_NATURAL, PENCILS, PENCILS_NATURAL } division;
enum { DIVISIONS = PENCILS_NATURAL + 1, KINDS = 4, FORMAT_CASES = 5 };

// Powers of two, lengths under the number of ranks, and any others.
static long long draw_length(test_random *random, int most, bool is_power) {
    if (is_power)
        return 1LL << random_between(random, 1, 31 - __builtin_clz((unsigned)most));
    return one_in(random, 6) ? random_between(random, 1, 5) : random_between(random, 2, most);
}

// Chunks need up to 8 indices for each rank, so one of the first two axes is often long.
static void draw_lengths(test_random *random, tcfftProblem *problem) {
    const bool is_power = one_in(random, 3);
    const int size = backend_is_gpu() && one_in(random, 4) ? 4 : 1;
    if (problem->rank == 1) {
        const long long rows =
            is_power ? 8 << random_below(random, 5) : random_between(random, 6, 130);
        problem->n[0] = rows * size * size *
                        (is_power ? 8 << random_below(random, 5) : random_between(random, 6, 130));
        return;
    }
    const int longer = random_below(random, 3);
    for (int axis = 0; axis < problem->rank; axis++) {
        const int most = problem->rank == 2 ? 150 * size : axis == longer ? 70 : 24;
        problem->n[axis] = draw_length(random, most * size, is_power);
    }
    if (problem->rank == 3 && longer < 2 && !is_power)
        problem->n[longer] += 8LL * ranks * one_in(random, 2);
}

static void draw_formats(test_random *random, int format_case, tcfftProblem *problem) {
    const bool is_mixed = format_case == FORMAT_CASES - 1;
    const tcfftFormat usual = format_case < TCFFT_FP32 ? format_case : TCFFT_FP32;
    problem->inputFormat = is_mixed ? (tcfftFormat)random_below(random, 3) : usual;
    problem->outputFormat = is_mixed ? (tcfftFormat)random_below(random, 3) : usual;
    problem->precision = is_mixed           ? (tcfftPrecision)random_below(random, 3)
                         : format_case == 3 ? TCFFT_PRECISION_HALF
                                            : TCFFT_PRECISION_AUTO;
}

static tcfftMpOptions draw_options(test_random *random, division by) {
    tcfftMpOptions options = {.chunkBytes = !one_in(random, 3),
                              .messageBytes = (size_t)random_below(random, 3) * 40};
    if (by == ROWS_NATURAL || by == SLABS_NATURAL || by == PENCILS_NATURAL)
        options.flags |= TCFFT_MP_NATURAL_ORDER;
    if (by >= PENCILS)
        options.flags |= TCFFT_MP_PENCILS;
    if (by >= PENCILS && !one_in(random, 3)) {
        options.grid[1] = random_between(random, 2, 4);
        while (ranks % options.grid[1])
            options.grid[1]--;
        options.grid[0] = ranks / options.grid[1];
    }
    return with_transport(options, one_in(random, 2));
}

static mp_trial draw(int turn) {
    static const tcfftType types[KINDS] = {TCFFT_C2C, TCFFT_C2C, TCFFT_R2C, TCFFT_C2R};
    test_random random = {(uint64_t)turn * 100 + (uint64_t)ranks};
    const division by = turn % DIVISIONS;
    const int kind = turn / DIVISIONS % KINDS;
    mp_trial trial = {.problem = {.rank = by == LONG   ? 1
                                          : by < SLABS ? 2
                                                       : 3,
                                  .type = by == LONG ? TCFFT_C2C : types[kind]},
                      .direction = kind % 2 ? TCFFT_INVERSE : TCFFT_FORWARD,
                      .seed = (uint64_t)turn};
    tcfftProblem *problem = &trial.problem;
    // The bounds are means, which a handful of numbers can miss by chance.
    do
        draw_lengths(&random, problem);
    while (shape_points(trial_shape(&trial)) < 32);
    draw_formats(&random, turn / (DIVISIONS * KINDS) % FORMAT_CASES, problem);
    trial.options = draw_options(&random, by);
    trial.in_place = one_in(&random, 3) &&
                     (problem->inputFormat == TCFFT_FP32) == (problem->outputFormat == TCFFT_FP32);
    if (!trial.in_place && one_in(&random, 2))
        problem->flags = TCFFT_OUT_OF_PLACE_ONLY;
    return trial;
}

// MP_ROUNDS draws each combination more often.
static int draw_count(void) {
    const char *rounds = getenv("MP_ROUNDS");
    return DIVISIONS * KINDS * FORMAT_CASES * (rounds ? (int)strtol(rounds, NULL, 10) : 2);
}

LOOP_TEST(a_drawn_problem_matches_fftw, 0, draw_count()) {
    const mp_trial trial = draw(_i);
    trial_check(&trial);
}
END_TEST

// All points but one lie on one rank, or there is only one.
LOOP_TEST(most_ranks_may_be_empty, 0, 4) {
    const mp_trial trial = {
        .problem = {.rank = 3,
                    .n = {1, 1 + _i % 2, 1},
                    .inputFormat = TCFFT_FP32,
                    .outputFormat = TCFFT_FP32,
                    .type = TCFFT_C2C},
        .options = with_transport((tcfftMpOptions){.flags = _i < 2 ? 0 : TCFFT_MP_PENCILS}, true),
        .direction = TCFFT_FORWARD};
    trial_check(&trial);
}
END_TEST

LOOP_TEST(a_rank_without_a_spectrum_pads_as_the_others_do, 0, 4) {
    const mp_trial trial = {
        .problem = {.rank = 3, .n = {12, 1, 6}, .type = _i % 2 ? TCFFT_C2R : TCFFT_R2C},
        .options = with_transport((tcfftMpOptions){0}, false),
        .direction = _i % 2 ? TCFFT_INVERSE : TCFFT_FORWARD,
        .in_place = _i / 2};
    trial_check(&trial);
}
END_TEST

// Thousands of runs, of two sizes.
LOOP_TEST(every_row_may_be_a_message, 0, 2) {
    const mp_trial trial = {.problem = {.rank = 2, .n = {4100, 67}, .type = TCFFT_C2C},
                            .options = with_transport((tcfftMpOptions){.messageBytes = 1}, true),
                            .direction = _i ? TCFFT_INVERSE : TCFFT_FORWARD};
    EXPECT(trial_check(&trial).packedBytes == 0, "rows were packed");
}
END_TEST

// A plan's workspace and lanes serve call after call.
LOOP_TEST(a_plan_runs_again, 0, DIVISIONS) {
    mp_trial trial = draw(_i);
    trial.in_place = false;
    trial_run run = trial_begin(&trial);
    for (int call = 0; call < 3; call++) {
        backend_fill(run.arrays[1], 0, run.bytes[1]);
        trial_exec(&run);
    }
    trial_end(&run);
}
END_TEST

void add_draw_tests(TCase *tests) {
    add_file_tests(tests);
}
