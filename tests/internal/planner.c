// Plans for every shape and several GPUs, checked without running them.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fft/kernels/pow2/bind.h"
#include "tests/internal/trial.h"

static const tc_device_limits *const gpus[] = {&h100_limits, &a100_limits, &rtx4090_limits};
enum { GPUS = sizeof gpus / sizeof(void *), LARGEST = FFT_MAX_POINTS_LOG2, MIB = 1 << 20 };

static fft_plan planned(const fft_problem *problem, const tc_device_limits *limits) {
    pow2_route route;
    fft_plan plan;
    WORKS(pow2_route_choose(problem, limits, &route));
    WORKS(fft_plan_make(problem, &route, limits, &plan));
    return plan;
}

static fft_problem full_call(int outer_bits, int inner_bits) {
    return problem_of(outer_bits, inner_bits, 1LL << (LARGEST - outer_bits - inner_bits));
}

static uint32_t dft_phase(int64_t time, int64_t frequency, int bits) {
    return (uint32_t)((uint64_t)(time * frequency) << (32 - bits));
}

// Moves `*place` through one pass, on the way to the output point `goal`. Returns the turn that the
// pass's butterflies and twiddles give it.
static uint32_t follow(const pow2_pass_plan *pass, int64_t *place, int64_t goal) {
    int64_t from = *place;
    uint32_t time_beyond = 0;
    *place = 0;
    for (int i = 0; i < pass->axis_count; i++) {
        const pow2_axis *axis = &pass->axes[i];
        int64_t index = axis->length > 1 ? from / axis->stride[FFT_INPUT] % axis->length : 0;
        *place += index * axis->stride[FFT_OUTPUT];
        time_beyond += (uint32_t)index * axis->phase;
    }
    uint32_t phase = 0;
    for (pow2_dimension dimension = POW2_INNER; dimension <= POW2_OUTER; dimension++) {
        int bits = pass->info->shape.bits[dimension];
        if (!bits)
            continue;
        int64_t time = from / pass->stride[FFT_INPUT][dimension] % (1 << bits);
        int64_t frequency = goal / pass->stride[FFT_OUTPUT][dimension] % (1 << bits);
        *place += frequency * pass->stride[FFT_OUTPUT][dimension];
        phase += dft_phase(time, frequency, bits);
        if (dimension == POW2_OUTER && pass->info->shape.twiddled)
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
            phase -= dft_phase(time, frequency, pow2_complex_bits(&plan->problem, i));
        }
        for (int pass = 0; pass < plan->pass_count; pass++)
            phase += follow(&plan->courses[false].passes[pass], &place, goal);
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
    fft_plan plan = planned(&problem, gpus[variant % GPUS]);
    ck_assert_msg(paths_are_right(&plan), "2^%d x 2^%d x 2^%d", bits[0], bits[1], bits[2]);
    for (int i = 0; i < plan.route.count; i++)
        ck_assert(kernel_fits(plan.route.kernels[i], gpus[variant % GPUS]));
}

LOOP_TEST(every_shape_has_a_right_plan, 0, 2 * GPUS) {
    for_each_shape(check_plan, _i);
}

// Each pass rounds to BF16, as does folding; five roundings would break the bound of 3.5e-3.
static void check_roundings(const int bits[3], int64_t full_batch, int variant) {
    fft_problem problem = volume_of(bits, full_batch);
    problem.format[FFT_INPUT] = problem.format[FFT_OUTPUT] = FFT_BF16;
    if (full_batch > 1)
        problem = problem_as(problem, FFT_R2C, FFT_BF16);
    ck_assert_msg(planned(&problem, gpus[variant]).pass_count <= 4, "2^%d x 2^%d x 2^%d", bits[0],
                  bits[1], bits[2]);
}

LOOP_TEST(no_plan_rounds_bf16_too_often, 0, GPUS) {
    for_each_shape(check_roundings, _i);
}

LOOP_TEST(workspace_is_bounded, 0, 3 * GPUS) {
    for (int outer = 0; outer <= LARGEST; outer++) {
        for (int inner = 0; outer + inner <= LARGEST; inner++) {
            fft_kind kind = outer + inner < LARGEST ? (fft_kind)(_i / GPUS) : FFT_C2C;
            fft_problem problem = problem_as(problem_of(outer, inner, 5000), kind, FFT_FP16);
            size_t one = (size_t)FFT_POINT_BYTES << (outer + inner);
            size_t most = one > (size_t)64 * MIB ? one : (size_t)64 * MIB;
            ck_assert_uint_le(planned(&problem, gpus[_i % GPUS]).workspace_bytes, most);
            problem.out_of_place_only = true;
            ck_assert_uint_le(planned(&problem, gpus[_i % GPUS]).workspace_bytes, 4096);
        }
    }
}

TEST(data_crosses_memory_as_seldom_as_it_can) {
    for (int outer = 0; outer <= LARGEST; outer++) {
        for (int inner = 0; outer + inner <= LARGEST; inner++) {
            fft_problem problem = full_call(outer, inner);
            int bits = outer + inner;
            ck_assert_int_le(planned(&problem, &h100_limits).route.count, bits <= 18   ? 1
                                                                          : bits <= 24 ? 2
                                                                                       : 3);
        }
    }
}

static bool *used;

static void mark_used(const int bits[3], int64_t full_batch, int variant) {
    fft_problem problem = volume_of(bits, variant < GPUS ? full_batch : 1);
    if (variant >= 2 * GPUS && full_batch > 1)
        problem = problem_as(problem, FFT_R2C, FFT_BF16);
    fft_plan plan = planned(&problem, gpus[variant % GPUS]);
    for (int i = 0; i < plan.route.count; i++)
        for (int kernel = 0; kernel < pow2_kernel_count; kernel++)
            used[kernel] |= pow2_kernels[kernel] == plan.route.kernels[i];
}

TEST(every_kernel_is_chosen_for_something) {
    used = test_allocate((size_t)pow2_kernel_count, sizeof *used);
    for (int variant = 0; variant < 3 * GPUS; variant++)
        for_each_shape(mark_used, variant);
    int unused = 0;
    for (int kernel = 0; kernel < pow2_kernel_count; kernel++)
        if (!used[kernel])
            unused += printf("no plan uses %s\n", pow2_kernels[kernel]->code.name) > 0;
    ck_assert_int_eq(unused, 0);
    free(used);
}

LOOP_TEST(offsets_and_tile_counts_survive_the_largest_batch, 0, LARGEST + 1) {
    fft_problem problem = problem_of(0, _i, 1LL << (FFT_MAX_TOTAL_LOG2 - _i));
    fft_plan plan = planned(&problem, &h100_limits);
    for (int pass = 0; pass < plan.pass_count; pass++) {
        pow2_arguments arguments;
        const pow2_course *course = &plan.courses[false];
        pow2_bind(&course->passes[pass], &course->geometry,
                  &(pow2_pass_call){.count = problem.batch[0].length, .scale = 1}, &arguments);
        ck_assert_uint_lt(arguments.tile_count, 1U << 31);
        ck_assert_int_eq((int64_t)arguments.tile_count
                             << pow2_tile_bits(&course->passes[pass].info->shape),
                         1LL << FFT_MAX_TOTAL_LOG2);
    }
}

TEST(a_batch_of_too_many_tiles_is_refused) {
    fft_problem problem = problem_as(problem_of(0, 0, 1LL << 35), FFT_R2C, FFT_FP16);
    pow2_route route;
    fft_plan plan;
    WORKS(pow2_route_choose(&problem, &h100_limits, &route));
    ck_assert_int_eq(fft_plan_make(&problem, &route, &h100_limits, &plan), TC_INVALID_SIZE);
    ck_assert_ptr_nonnull(strstr(tc_last_message(), "split the batch"));
}

// The last tile may be ragged, so the range must end before it starts.
LOOP_TEST(blocks_prefetch_only_whole_tiles_of_the_input, 7, 15) {
    int64_t batch = (1 << (24 - _i)) + 1;
    fft_problem problem = problem_as(problem_of(0, _i, batch), FFT_C2R, FFT_FP16);
    fft_plan plan = planned(&problem, &h100_limits);
    const pow2_course *course = &plan.courses[false];
    pow2_arguments pass;
    pow2_bind(&course->passes[0], &course->geometry, &(pow2_pass_call){.count = batch, .scale = 1},
              &pass);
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
