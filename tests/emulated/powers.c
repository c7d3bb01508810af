// What powers of two move through memory where they are real, or have a format or an option; and
// that no order of blocks and warps changes a mapped kernel's bits.
#include "tests/emulated/counts.h"
#include "tests/emulated/groups.h"
#include "tests/support/mapped_jobs.h"

enum { POINT_BYTES = 4 };

// Checks the result, under a schedule too.
static tc_emu_counters count_job(const test_job *job, int order) {
    tcfftHandle plan = job_plan(job, NULL, NULL);
    job_data data = job_noise(job, 1, 1);
    job_arrays arrays = arrays_create(job);
    arrays_write(&arrays, data);
    const tc_emu_counters counts = count_exec(plan, &arrays);
    expect_same_bits_in_schedule(plan, &arrays, order);
    double complex *result = arrays_result(&arrays);
    arrays_destroy(&arrays);
    SUCCEEDS(tcfftDestroy(plan));
    expect_modelled(job, data, result, job_bound(job));
    return counts;
}

static const test_shape mapped[] = {{1, {1024}}, {2, {128, 256}}, {1, {1 << 18}}};
static const mapped_option options[] = {MAPPED_BYTES,  MAPPED_WINDOW, MAPPED_PADDING,
                                        MAPPED_PLANES, MAPPED_POWER,  MAPPED_CROP};

// A relay also stores FP16 between its passes, and a word for each tile. Its slots are reused.
LOOP_TEST(an_option_moves_only_its_bytes, 0, COUNT(mapped) * COUNT(options)) {
    const test_shape shape = mapped[_i / COUNT(options)];
    const bool relays = shape_points(shape) > 1 << 17;
    test_job job = mapped_job(shape, options[_i % COUNT(options)]);
    job.problem.batch[0] += relays && _i % 3 == 1 ? 3 : 0;
    tc_emu_control()->limits.l2_bytes = 3 << 20;
    REQUIRE(job_is_mapped(&job), "%s takes no mapped kernel", job_name(&job));
    const tc_emu_counters counts = count_job(&job, _i);
    const uint64_t between = relays * shape_points(shape) * job_batch(&job) * POINT_BYTES;
    const uint64_t stored = counts.global_bytes_stored - job_side_bytes(&job, OUTPUT_SIDE);
    ck_assert_uint_eq(counts.launches, 1);
    ck_assert_uint_eq(counts.watched_bytes_loaded, job_side_bytes(&job, INPUT_SIDE));
    ck_assert_uint_ge(stored, between);
    ck_assert_uint_le(stored, between + between / 8192);
}

static const struct {
    test_shape shape;
    int passes;
} real[] = {{{3, {16, 16, 16}}, 1}, {{3, {32, 32, 32}}, 1},   {{1, {1 << 19}}, 2},
            {{2, {1024, 512}}, 2},  {{3, {32, 128, 128}}, 2}, {{3, {64, 4, 16}}, 2}};

// No pass serves only the real step. A C2R that no block holds
// loads each value for its mirror image too; all of them load DC and Nyquist again.
LOOP_TEST(a_real_step_takes_no_trip_of_its_own, 0, 2 * COUNT(real)) {
    const test_shape shape = real[_i / 2].shape;
    const int passes = real[_i / 2].passes;
    test_job job = {.problem = {.rank = shape.rank,
                                .n = {shape.n[0], shape.n[1], shape.n[2]},
                                .batchRank = 1,
                                .batch = {2},
                                .type = _i % 2 ? TCFFT_C2R : TCFFT_R2C,
                                .flags = TCFFT_OUT_OF_PLACE_ONLY},
                    .scale = 1.0 / 256};
    expect_little_workspace(&job);
    ck_assert_int_eq(job_passes(&job), passes);
    const tc_emu_counters counts = count_job(&job, _i);
    const uint64_t input = job_side_bytes(&job, INPUT_SIDE);
    const uint64_t output = job_side_bytes(&job, OUTPUT_SIDE);
    ck_assert_uint_ge(counts.global_bytes_stored, output);
    ck_assert_uint_le(counts.global_bytes_stored, passes * output);
    if (job.problem.type == TCFFT_R2C)
        ck_assert_uint_eq(counts.global_bytes_loaded - input, counts.global_bytes_stored - output);
    else if (shape_points(shape) >= 1 << 15)
        ck_assert_uint_le(counts.watched_bytes_loaded, passes * input + input / 4);
}

void add_power_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, tc_emu_reset, tc_emu_reset);
    add_file_tests(tests);
}
