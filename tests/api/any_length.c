// The planning calls at other lengths and with mixed types, and the next fast length.
#include "tests/support/job.h"
#include "tests/support/suites.h"

static bool is_fast(long long length, tcfftType type) {
    return shape_largest_prime((test_shape){1, {length}}) <= 13 &&
           (type == TCFFT_C2C || length == 1 || length % 2 == 0);
}

LOOP_TEST(the_next_fast_length_is_the_least, 0, 4) {
    static const tcfftType types[] = {TCFFT_C2C, TCFFT_R2C, TCFFT_C2R, TCFFT_R2R};
    test_random random = {(uint64_t)_i};
    for (int round = 1; round <= 3010; round++) {
        long long n = round <= 3000 ? round : 1 + random_below(&random, 1 << 22);
        long long length = 0;
        SUCCEEDS(tcfftNextFastLength(n, types[_i], &length));
        long long least = n;
        while (!is_fast(least, types[_i]))
            least++;
        REQUIRE(length == least, "after %lld comes %lld, not %lld", n, least, length);
    }
    long long length = 0;
    SUCCEEDS(tcfftNextFastLength((1 << 27) - 1, types[_i], &length));
    ck_assert_int_eq(length, 1 << 27);
}

TEST(the_next_fast_length_checks_its_arguments) {
    long long length = 7;
    FAILS(tcfftNextFastLength(0, TCFFT_C2C, &length), TCFFT_INVALID_SIZE, "n is 0");
    FAILS(tcfftNextFastLength((1 << 27) + 1, TCFFT_C2C, &length), TCFFT_INVALID_SIZE, "134217728");
    FAILS(tcfftNextFastLength(5, (tcfftType)1, &length), TCFFT_INVALID_TYPE, "type is 0x1");
    FAILS(tcfftNextFastLength(5, TCFFT_C2C, NULL), TCFFT_INVALID_VALUE, "length is NULL");
    ck_assert_int_eq(length, 7);
}

LOOP_TEST(estimates_are_exact_at_any_length, 0, 6 * 3) {
    static const int lengths[] = {3, 400, 4099, 48000, 100003, 3000000};
    static const tcfftType types[] = {TCFFT_C2C, TCFFT_R2C, TCFFT_C2R};
    int n = lengths[_i / COUNT(types)];
    size_t estimated = 1;
    size_t planned = 2;
    tcfftHandle plan = 0;
    SUCCEEDS(tcfftCreate(&plan));
    SUCCEEDS(tcfftEstimate1d(n, types[_i % COUNT(types)], 3, &estimated));
    SUCCEEDS(tcfftMakePlan1d(plan, n, types[_i % COUNT(types)], 3, &planned));
    ck_assert_uint_eq(estimated, planned);
    SUCCEEDS(tcfftDestroy(plan));
}

// Two transforms of 60 values, at a stride of 2 on the input and of 3 on the output.
static void check_types(tcfftType type, tcfftFormat input, tcfftFormat output) {
    test_job job = {.problem = {.n = {60},
                                .batchRank = 1,
                                .batch = {2},
                                .type = type,
                                .inputFormat = input,
                                .outputFormat = output,
                                .inputStride = {2},
                                .inputBatchStride = {130},
                                .outputStride = {3},
                                .outputBatchStride = {200}}};
    job_data data = job_constant(&job, 0);
    for (size_t i = 0, count = job_values(&job, INPUT_SIDE); i < count; i++)
        data.input[i] = (double)(i * i % 101);
    job_arrays arrays = arrays_create(&job);
    arrays_write(&arrays, data);
    const long long *n = job.problem.n;
    tcfftHandle plan = 0;
    size_t work_bytes = 0;
    SUCCEEDS(tcfftCreate(&plan));
    SUCCEEDS(tcfftXtMakePlanMany(plan, 1, n, n, 2, 130, job_data_type(&job, INPUT_SIDE), n, 3, 200,
                                 job_data_type(&job, OUTPUT_SIDE), 2, &work_bytes, TCFFT_C_16F));
    SUCCEEDS(tcfftXtExec(plan, arrays.in.data, arrays.out.data, TCFFT_FORWARD));
    expect_modelled(&job, data, arrays_result(&arrays), job_tone_bound(&job));
    SUCCEEDS(tcfftDestroy(plan));
    arrays_destroy(&arrays);
}

LOOP_TEST(any_input_type_goes_with_any_output_type, 0, (FORMATS * FLOAT_FORMATS)) {
    static const tcfftType types[] = {TCFFT_C2C, TCFFT_R2C, TCFFT_C2R};
    for (int i = 0; i < COUNT(types); i++)
        check_types(types[i], (tcfftFormat)(_i / FLOAT_FORMATS), (tcfftFormat)(_i % FLOAT_FORMATS));
}

// ROCm/hipFFT 3: the default layout, and the embeds that spell it out.
TEST(a_real_plane_of_8_by_6_is_the_same_with_embeds) {
    test_job job = job_of_kind(C2R_FP16, (test_shape){2, {8, 6}}, 1);
    job.planner = BY_PLAN_MANY;
    job_data data = job_noise(&job, 1, 1);
    double complex *plain = job_run(&job, data);
    tcfftProblem *p = &job.problem;
    p->inputStride[1] = p->outputStride[1] = 1;
    p->inputStride[0] = 4;
    p->inputBatchStride[0] = 32;
    p->outputStride[0] = 6;
    p->outputBatchStride[0] = 48;
    expect_same_bits(&job, data, plain);
    expect_modelled(&job, data, plain, job_bound(&job));
}

void add_any_length_tests(TCase *tests) {
    add_file_tests(tests);
}
