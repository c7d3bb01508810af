// Problems too large to run here: their programs, and the twiddles of the longest transforms.
#include <math.h>

#include "mp/plan/route.h"
#include "mp/plan/schedule.h"
#include "mp/run/call.h"
#include "tests/mp/suite.h"
#include "tests/reference/numbers.h"
#include "tests/reference/random.h"
#include "tests/support/backend.h"

static mp_problem checked(tcfftProblem problem, tcfftMpOptions options, int processes) {
    mp_problem made;
    problem.size = sizeof problem;
    options.size = sizeof options;
    EXPECT(mp_problem_check(&problem, &options, processes, &made) == TC_OK, "%s",
           tc_last_message());
    return made;
}

// The workspace of a local plan that has no batch to halve, which may pass the budget.
static size_t largest_lone_workspace(const mp_locals *locals) {
    size_t most = 4096;
    for (size_t i = 0; i < locals->count; i++)
        if (locals->items[i].problem.batchRank == 0 && locals->items[i].work_bytes > most)
            most = locals->items[i].work_bytes;
    return most;
}

// Steps of work between an exchange's start and its finish.
static int overlapped_steps(const mp_program *program) {
    int under_way = 0;
    int overlapped = 0;
    for (size_t i = 0; i < program->steps.count; i++) {
        const mp_step *step = &program->steps.items[i];
        under_way += (step->kind == MP_START) - (step->kind == MP_FINISH);
        overlapped += step->kind == MP_TRANSFORM && under_way;
    }
    return overlapped;
}

static void check_program(const mp_problem *problem, int process, int direction, bool overlaps) {
    mp_locals locals = {0};
    mp_program program = {0};
    const mp_route route = mp_route_of(problem, direction);
    const size_t data = mp_data_bytes(problem, &route, process);
    EXPECT(mp_schedule(problem, process, direction, false, &locals, &program) == TC_OK, "%s",
           tc_last_message());
    EXPECT(program.work_bytes <= 2 * data + 4096 + largest_lone_workspace(&locals),
           "%lld x %lld x %lld on %d x %d, direction %d: %zu bytes of workspace for %zu of data",
           (long long)problem->n[0], (long long)problem->n[1], (long long)problem->n[2],
           problem->grid[0], problem->grid[1], direction, program.work_bytes, data);
    EXPECT(!overlaps || overlapped_steps(&program) >= 3, "nothing overlaps the exchange");
    mp_program_release(&program);
    mp_release_locals(&locals);
}

LOOP_TEST(the_largest_problems_plan_and_overlap, 0, 5) {
    static const struct {
        tcfftProblem problem;
        unsigned flags;
    } cases[] = {{{.rank = 1, .n = {1LL << 40}}, 0},
                 {{.rank = 2, .n = {1 << 20, 1 << 20}, .type = TCFFT_R2C}, 0},
                 {{.rank = 3, .n = {4096, 16384, 16384}}, TCFFT_MP_NATURAL_ORDER},
                 {{.rank = 3, .n = {10000, 10000, 10000}}, TCFFT_MP_PENCILS},
                 {{.rank = 3, .n = {8192, 8192, 8192}, .type = TCFFT_C2R}, 0}};
    const mp_problem problem =
        checked(cases[_i].problem, (tcfftMpOptions){.flags = cases[_i].flags}, 1024);
    check_program(&problem, 1023, mp_direction(&problem, TCFFT_FORWARD), true);
    check_program(&problem, 0, mp_direction(&problem, TCFFT_INVERSE), true);
}
END_TEST

LOOP_TEST(workspace_is_at_most_twice_the_data, 0, 600) {
    static const tcfftType types[] = {TCFFT_C2C, TCFFT_C2C, TCFFT_R2C, TCFFT_C2R};
    test_random random = {(uint64_t)_i};
    const int processes = 1 + (int)random_count(&random, 100);
    tcfftProblem given = {.rank = 1 + _i % 3, .type = _i % 3 ? types[_i % 4] : TCFFT_C2C};
    given.outputFormat = given.inputFormat = (tcfftFormat)random_below(&random, 3);
    if (one_in(&random, 3)) {
        given.outputFormat = (tcfftFormat)random_below(&random, 3);
        given.precision = (tcfftPrecision)random_below(&random, 3);
    }
    for (int axis = 0; axis < given.rank; axis++)
        given.n[axis] = random_count(&random, given.rank == 2 ? 40000 : 2000);
    if (given.rank == 1)
        given.n[0] =
            (processes + random_count(&random, 20000)) * (processes + random_count(&random, 20000));
    const tcfftMpOptions options = {.flags =
                                        (unsigned)random_below(&random, given.rank == 3 ? 4 : 2),
                                    .chunkBytes = one_in(&random, 2)};
    const mp_problem problem = checked(given, options, processes);
    check_program(&problem, random_below(&random, processes),
                  mp_direction(&problem, _i % 2 ? TCFFT_INVERSE : TCFFT_FORWARD), false);
}
END_TEST

static const mp_packing_step *last_twiddle(const mp_program *program) {
    const mp_packing_step *last = NULL;
    for (size_t i = 0; i < program->steps.count; i++)
        if (program->steps.items[i].kind == MP_PACK &&
            program->steps.items[i].packing.arguments.step)
            last = &program->steps.items[i].packing;
    return last;
}

// The last rows and columns have the largest phases. One block packs some of them.
TEST(twiddles_keep_their_digits_near_the_limit) {
    enum { SIDE = 32, POINTS = SIDE * SIDE };
    const long long side = 1029000;
    const tcfftProblem given = {
        .n = {side * side}, .inputFormat = TCFFT_FP32, .outputFormat = TCFFT_FP32};
    const mp_problem problem = checked(given, (tcfftMpOptions){0}, 1024);
    mp_locals locals = {0};
    mp_program program = {0};
    EXPECT(mp_schedule(&problem, 1023, TCFFT_FORWARD, false, &locals, &program) == TC_OK, "%s",
           tc_last_message());
    const mp_packing_step *step = last_twiddle(&program);
    EXPECT(step, "there is no twiddle");

    mp_share share;
    const mp_problem small = checked((tcfftProblem){.n = {64}}, (tcfftMpOptions){0}, 2);
    EXPECT(mp_share_load(&share, &small, 0) == TC_OK, "%s", tc_last_message());
    const uint64_t first = (uint64_t)side - SIDE;
    const mp_piece piece = {.points = POINTS, .length = {SIDE, SIDE}, .start = {first, first}};
    float values[POINTS][2];
    for (int i = 0; i < POINTS; i++)
        memcpy(values[i], (float[2]){1, 0}, sizeof values[i]);
    mp_packing arguments = step->arguments;
    char *memory = backend_allocate(2 * sizeof values + sizeof piece);
    arguments.array = (uint32_t *)memory;
    arguments.messages = (uint32_t *)(memory + sizeof values);
    arguments.pieces = (mp_piece *)(memory + 2 * sizeof values);
    arguments.stride[1] = SIDE;
    arguments.blocks_per_piece = 1;
    arguments.sign = 1;
    backend_copy(arguments.array, values, sizeof values);
    backend_copy((void *)arguments.pieces, &piece, sizeof piece);
    EXPECT(tc_device_launch(&share.device, &share.pack, 1, &arguments, NULL, false) == TC_OK, "%s",
           tc_last_message());
    backend_copy(values, arguments.messages, sizeof values);
    for (uint64_t i = 0; i < POINTS; i++) {
        const uint64_t steps = (first + i / SIDE) * (first + i % SIDE);
        const double complex exact = cexp(2 * M_PI * I * (double)steps / (double)given.n[0]);
        EXPECT(cabs(value_of(values[i][0], values[i][1]) - exact) < 6e-8, "twiddle %d", (int)i);
    }
    backend_free(memory);
    mp_share_release(&share);
    mp_program_release(&program);
    mp_release_locals(&locals);
}
END_TEST

void add_large_tests(TCase *tests) {
    add_file_tests(tests);
}
