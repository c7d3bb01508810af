// Plans for every shape and several GPUs, checked without running them.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fft/kernels/mixed/kernel.h"
#include "tests/internal/trial.h"

static const tc_device_limits *const gpus[] = {&h100_limits, &a100_limits, &rtx4090_limits};
enum { GPUS = sizeof gpus / sizeof(void *), LARGEST = FFT_MAX_POINTS_LOG2, MIB = 1 << 20 };

// It lasts until the next call.
static const fft_plan *planned(const fft_problem *problem, const tc_device_limits *limits) {
    static fft_plan plan;
    fft_plan_free(&plan);
    WORKS(fft_plan_make(problem, limits, NULL, &plan));
    return &plan;
}

static const fft_pass *pass_at(const fft_plan *plan, int *number) {
    fft_launch *const *launch = data_of(plan)->launches;
    for (; *number >= (*launch)->pass_count; launch++)
        *number -= (*launch)->pass_count;
    return &(*launch)->passes[*number];
}

// Of a generated kernel's pass, as a call on aligned memory would have them.
static pow2_arguments arguments_of(const fft_plan *plan, int number, const pow2_shape **shape) {
    const fft_pass *pass = pass_at(plan, &number);
    ck_assert_ptr_eq(pass->family, &pow2_family);
    *shape = &pow2_kernel_of(pass->kernel)->passes[number].shape;
    return pow2_bind(pass, number, pass->batch, NULL, NULL).args;
}

static fft_problem full_call(int outer_bits, int inner_bits) {
    return problem_of(outer_bits, inner_bits, 1LL << (LARGEST - outer_bits - inner_bits));
}

static uint32_t dft_phase(int64_t time, int64_t frequency, int bits) {
    return (uint32_t)((uint64_t)(time * frequency) << (32 - bits));
}

// Takes the steps of one loop out of `from`, and adds what they do to `*place` and to `*time`.
static void follow_loop(int64_t from, int64_t length, int64_t in, int64_t out, uint32_t phase,
                        int64_t *place, uint32_t *time) {
    const int64_t index = length > 1 ? from / in % length : 0;
    *place += index * out;
    *time += (uint32_t)index * phase;
}

// Moves `*place` through one pass, on the way to the output point `goal`. Returns the phase that
// the pass's butterflies and twiddles give it.
static uint32_t follow(const fft_plan *plan, int number, int64_t *place, int64_t goal) {
    const pow2_shape *shape = NULL;
    const pow2_arguments pass = arguments_of(plan, number, &shape);
    const int64_t from = *place;
    const int64_t batch = pass.wrap.tile_step ? pass.wrap.length.divisor : pass.batch_length;
    uint32_t time_beyond = 0;
    *place = 0;
    follow_loop(from, batch, pass.stride[FFT_INPUT][POW2_BATCH],
                pass.stride[FFT_OUTPUT][POW2_BATCH], pass.batch_phase, place, &time_beyond);
    follow_loop(from, pass.batch_length / batch, pass.wrap.stride[FFT_INPUT],
                pass.wrap.stride[FFT_OUTPUT], 0, place, &time_beyond);
    for (const pow2_loop *loop = pass.loops + 1; loop < pass.loops + pass.loop_count; loop++)
        follow_loop(from, loop->count.divisor, loop->stride[FFT_INPUT], loop->stride[FFT_OUTPUT],
                    loop->phase, place, &time_beyond);
    uint32_t phase = 0;
    const int lengths[] = {shape->bits[POW2_INNER], shape->bits[POW2_OUTER] - shape->depth_bits,
                           shape->depth_bits};
    for (int axis = 0; axis < 3; axis++) {
        const pow2_dimension dimension = axis ? POW2_OUTER : POW2_INNER;
        const int bits = lengths[axis];
        const int below = axis == 2 ? lengths[1] : 0;
        if (!bits)
            continue;
        int64_t time = from / (pass.stride[FFT_INPUT][dimension] << below) % (1 << bits);
        int64_t frequency = goal / (pass.stride[FFT_OUTPUT][dimension] << below) % (1 << bits);
        *place += frequency * (pass.stride[FFT_OUTPUT][dimension] << below);
        phase += dft_phase(time, frequency, bits);
        if (dimension == POW2_OUTER && shape->twiddled)
            phase += (uint32_t)frequency * time_beyond;
    }
    return phase;
}

// An FFT has one path from each input to each output, and its angle must be the DFT's.
static bool paths_are_right(const fft_plan *plan) {
    test_random random = {(uint64_t)fft_problem_points(&plan->problem)};
    for (int sample = 0; sample < 32; sample++) {
        int64_t place = 0;
        int64_t goal = 0;
        uint32_t phase = 0;
        for (int i = 0; i < plan->problem.rank; i++) {
            const fft_span *axis = &plan->problem.axes[i];
            int time = random_below(&random, (int)axis->length);
            int frequency = random_below(&random, (int)axis->length);
            place += time * axis->stride[FFT_INPUT];
            goal += frequency * axis->stride[FFT_OUTPUT];
            phase -= dft_phase(time, frequency, __builtin_ctzll(axis->length));
        }
        for (int pass = 0; pass < passes_of(plan); pass++)
            phase += follow(plan, pass, &place, goal);
        if (place != goal || phase != 0)
            return false;
    }
    return true;
}

static void for_each_shape(void (*check)(const int bits[3], int64_t full_batch, int variant),
                           int variant) {
    for (int all = 0; all <= LARGEST; all++)
        for (int z = 0; z <= all; z++)
            for (int y = 0; z + y <= all; y++)
                check((int[]){z, y, all - z - y}, 1LL << (LARGEST - all), variant);
}

static void check_plan(const int bits[3], int64_t full_batch, int variant) {
    fft_problem problem = volume_of(bits, variant < GPUS ? full_batch : 1);
    const fft_plan *plan = planned(&problem, gpus[variant % GPUS]);
    for (int i = 0; i < data_of(plan)->count; i++) {
        const fft_launch *launch = data_of(plan)->launches[i];
        ck_assert_uint_le(launch->kernel.code.shared_bytes, gpus[variant % GPUS]->shared_per_block);
        ck_assert_int_le(launch->kernel.code.cluster_blocks, gpus[variant % GPUS]->cluster_blocks);
    }
    // Those of a kernel that carries tables are not in its arguments; the suite "mixed" runs them.
    const bool is_carried = data_of(plan)->launches[0]->passes->family == &mixed_carried_family;
    ck_assert_msg(is_carried ? passes_of(plan) == 1 : paths_are_right(plan), "2^%d x 2^%d x 2^%d",
                  bits[0], bits[1], bits[2]);
}

LOOP_TEST(every_shape_has_a_right_plan, 0, 2 * GPUS) {
    for_each_shape(check_plan, _i);
}

// Each pass rounds to BF16, as does a real step; five roundings would break the bound of 3.5e-3.
static void check_roundings(const int bits[3], int64_t full_batch, int variant) {
    fft_problem problem = volume_of(bits, full_batch);
    problem.format[FFT_INPUT] = problem.format[FFT_OUTPUT] = FFT_BF16;
    if (full_batch > 1)
        problem = problem_as(problem, FFT_R2C, FFT_BF16);
    ck_assert_msg(passes_of(planned(&problem, gpus[variant])) <= 4, "2^%d x 2^%d x 2^%d", bits[0],
                  bits[1], bits[2]);
}

LOOP_TEST(no_plan_rounds_bf16_too_often, 0, GPUS) {
    for_each_shape(check_roundings, _i);
}

// A graph that captured such a plan's call may outlive the plan.
static void check_tables(const int bits[3], int64_t full_batch, int variant) {
    const fft_kind kind = full_batch > 1 ? (fft_kind)(variant % 3) : FFT_C2C;
    const fft_problem problem = problem_as(volume_of(bits, variant / 3 % 2 ? full_batch : 1), kind,
                                           variant < 6 ? FFT_FP16 : FFT_BF16);
    ck_assert_uint_eq(planned(&problem, &h100_limits)->device_bytes, 0);
}

LOOP_TEST(plain_powers_of_two_own_no_tables, 0, 12) {
    for_each_shape(check_tables, _i);
}

LOOP_TEST(workspace_is_bounded, 0, 3 * GPUS) {
    for (int outer = 0; outer <= LARGEST; outer++) {
        for (int inner = 0; outer + inner <= LARGEST; inner++) {
            fft_kind kind = outer + inner < LARGEST ? (fft_kind)(_i / GPUS) : FFT_C2C;
            fft_problem problem = problem_as(problem_of(outer, inner, 5000), kind, FFT_FP16);
            size_t one = (size_t)FFT_POINT_BYTES << (outer + inner);
            size_t most = one > (size_t)64 * MIB ? one : (size_t)64 * MIB;
            ck_assert_uint_le(planned(&problem, gpus[_i % GPUS])->workspace_bytes, most);
            problem.out_of_place_only = true;
            ck_assert_uint_le(planned(&problem, gpus[_i % GPUS])->workspace_bytes, 4096);
        }
    }
}

TEST(data_crosses_memory_as_seldom_as_it_can) {
    for (int outer = 0; outer <= LARGEST; outer++) {
        for (int inner = 0; outer + inner <= LARGEST; inner++) {
            fft_problem problem = full_call(outer, inner);
            int bits = outer + inner;
            ck_assert_int_le(data_of(planned(&problem, &h100_limits))->count, bits <= 18   ? 1
                                                                              : bits <= 24 ? 2
                                                                                           : 3);
        }
    }
}

static bool *used;

static void mark_used(const int bits[3], int64_t full_batch, int variant) {
    fft_problem problem = volume_of(bits, variant < GPUS || variant == 3 * GPUS ? full_batch : 1);
    if (variant >= 2 * GPUS && full_batch > 1)
        problem = problem_as(problem, FFT_R2C, FFT_BF16);
    const fft_plan *plan = planned(&problem, gpus[variant % GPUS]);
    for (int i = 0; i < data_of(plan)->count; i++)
        for (int kernel = 0; kernel < fft_kernel_count; kernel++)
            used[kernel] |=
                fft_kernels[kernel]->code.code == data_of(plan)->launches[i]->kernel.code.code;
}

TEST(every_kernel_is_chosen_for_something) {
    const size_t count = (size_t)fft_kernel_count;
    used = test_allocate(count, sizeof *used);
    for (int variant = 0; variant <= 3 * GPUS; variant++)
        for_each_shape(mark_used, variant);
    int unused = 0;
    for (size_t kernel = 0; kernel < count; kernel++)
        if (!used[kernel] && pow2_kernel_of(fft_kernels[kernel]) &&
            !pow2_kernel_of(fft_kernels[kernel])->mapped)
            unused += printf("no plan uses %s\n", fft_kernels[kernel]->code.name) > 0;
    ck_assert_int_eq(unused, 0);
    free(used);
}

LOOP_TEST(offsets_and_tile_counts_survive_the_largest_batch, 0, LARGEST + 1) {
    fft_problem problem = problem_of(0, _i, 1LL << (FFT_MAX_TOTAL_LOG2 - _i));
    const fft_plan *plan = planned(&problem, &h100_limits);
    for (int pass = 0; pass < passes_of(plan); pass++) {
        const pow2_shape *shape = NULL;
        const uint32_t tiles = arguments_of(plan, pass, &shape).tile_count;
        ck_assert_uint_lt(tiles, 1U << 31);
        ck_assert_int_eq((int64_t)tiles << pow2_tile_bits(shape), 1LL << FFT_MAX_TOTAL_LOG2);
    }
}

TEST(a_batch_of_too_many_tiles_is_refused) {
    fft_problem problem = problem_as(problem_of(0, 0, 1LL << 35), FFT_R2C, FFT_FP16);
    const fft_kernel *only[2] = {NULL}; // after which the pass that post-processes has a tile a row
    for (int i = 0; i < pow2_kernel_count(); i++)
        only[0] = strcmp(pow2_kernel_at(i)->base.code.name, "rows_1") ? only[0]
                                                                      : &pow2_kernel_at(i)->base;
    fft_plan plan;
    ck_assert_int_eq(fft_plan_make(&problem, &h100_limits, only, &plan), TC_INVALID_SIZE);
    fft_plan_free(&plan);
    ck_assert_ptr_nonnull(strstr(tc_last_message(), "split the batch"));
}

// The last tile may be ragged, so the range must end before it starts.
LOOP_TEST(blocks_prefetch_only_whole_tiles_of_the_input, 7, 15) {
    int64_t batch = (1 << (24 - _i)) + 1;
    fft_problem problem = problem_as(problem_of(0, _i, batch), FFT_C2R, FFT_FP16);
    const fft_plan *plan = planned(&problem, &h100_limits);
    const pow2_arguments pass = arguments_of(plan, 0, &(const pow2_shape *){NULL});
    int64_t step = pass.loops[0].stride[FFT_INPUT];
    int64_t end = (pass.prefetch.blocks - 1) * step + pass.prefetch.distance +
                  pass.prefetch.bytes / FFT_HALF_BYTES;
    ck_assert_uint_gt(pass.prefetch.blocks, pass.tile_count / 2);
    ck_assert_uint_eq(pass.prefetch.bytes % 16, 0);
    ck_assert_int_le(end, (pass.tile_count - 1) * step);
}

TEST(dividers_are_exact) {
    test_random random = {1};
    for (int sample = 0; sample < 2000; sample++) {
        uint32_t divisor = 1 + (uint32_t)(random_bits(&random) >> (34 + sample % 30));
        fft_divider by = fft_divider_of(divisor);
        uint32_t top = INT32_MAX / divisor * divisor;
        const uint32_t numbers[] = {0, divisor - 1, divisor, top - 1, top, INT32_MAX};
        for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
            ck_assert_uint_eq((uint64_t)numbers[i] * by.multiplier >> (31 + by.shift),
                              numbers[i] / divisor);
    }
}

void add_planner_tests(TCase *tests) {
    add_file_tests(tests);
}
