// What each class of call costs in passes and in bytes, on GPUs with three sizes of shared memory.
// Nothing runs here: tests/emulated/traffic.c counts the bytes that kernels do move.
#include <string.h>

#include "fft/api/signatures.h"
#include "fft/kernels/cost.h"
#include "tests/internal/trial.h"

static const tc_device_limits *const gpus[] = {&h100_limits, &a100_limits, &rtx4090_limits};
enum { H100, A100, SMALL, GPUS, CALL_POINTS = 1 << 26 };

typedef struct {
    int passes, launches, fp32_launches;
    double bytes;        // through memory, for each point of the call
    bool has_lone_block; // on tensor cores
    char text[4096];
} summary;

// The linker passes the FP32 family's offers through here, so that a test can see the plans that it
// outbids.
void offer_fairly(fft_progress *at) __asm__("__real_single_offer");
void offer_unless_barred(fft_progress *at) __asm__("__wrap_single_offer");

static bool bars_fp32;

void offer_unless_barred(fft_progress *at) {
    if (!bars_fp32)
        offer_fairly(at);
}

static long long points_of(const tcfftProblem *problem) {
    long long points = problem->hop ? problem->signalLength : problem->n[0];
    for (int axis = 1; axis < problem->rank; axis++)
        points *= problem->n[axis];
    return points;
}

static bool has_fp32_between(const fft_launch *launch) {
    bool has = false;
    for (const fft_pass *pass = launch->passes; pass < launch->passes + launch->pass_count; pass++)
        for (const fft_view *view = pass->views; view < pass->views + FFT_IO; view++)
            has |=
                (view->buffer == FFT_WORK || view->buffer == FFT_STAGE) && view->format == FFT_FP32;
    return has;
}

static bool summarise(const tcfftProblem *problem, const tc_device_limits *limits,
                      summary *result) {
    const fft_parsed parsed = fft_parse_problem(problem);
    WORKS(parsed.status);
    fft_plan plan;
    const bool exists = fft_plan_make(&parsed.problem, limits, NULL, &plan) == TC_OK;
    const fft_sequence *data = data_of(&plan);
    *result = (summary){.launches = data->count};
    for (int i = 0; i < data->count && exists; i++) {
        const fft_launch *launch = data->launches[i];
        ck_assert_uint_le(launch->kernel.code.shared_bytes, limits->shared_per_block);
        result->passes += launch->pass_count;
        const bool is_single = launch->kernel.family && launch->kernel.family->is_single;
        ck_assert_msg(is_single || !has_fp32_between(launch), "%s has FP32 between passes",
                      launch->kernel.code.name);
        result->fp32_launches += is_single;
        result->has_lone_block |=
            !is_single &&
            fft_resident_blocks(limits, &launch->kernel.code, launch->kernel.resident_threads) == 1;
        const double bytes = fft_pass_bytes(launch->passes, FFT_INPUT) +
                             fft_pass_bytes(&launch->passes[launch->pass_count - 1], FFT_OUTPUT);
        result->bytes += bytes / (double)fft_batch_size(data->chunk) *
                         (double)data->batch[FFT_FRAMES] / (double)points_of(problem);
    }
    if (exists)
        fft_plan_describe(&plan, result->text, sizeof result->text);
    fft_plan_free(&plan);
    return exists;
}

static bool uses(const summary *plan, const char *kernel) {
    return strstr(plan->text, kernel);
}

// A call that fills the GPU. If a block of its plan has a multiprocessor to itself, then a plan
// whose blocks all leave room for another must take more passes, move more bytes, or give up a
// generated relay for a table-driven one.
static summary plan_of(tcfftProblem problem, int gpu) {
    problem.size = sizeof problem;
    problem.flags |= TCFFT_OUT_OF_PLACE_ONLY;
    problem.batchRank = 1;
    problem.batch[0] = (CALL_POINTS - 1) / points_of(&problem) + 1;
    summary plan;
    summary shared;
    ck_assert_msg(summarise(&problem, gpus[gpu], &plan), "%s", tc_last_message());
    tc_device_limits half = *gpus[gpu];
    half.shared_per_block = half.shared_per_multiprocessor / 2 - 1024;
    if (plan.has_lone_block && summarise(&problem, &half, &shared) && !shared.has_lone_block &&
        !shared.fp32_launches && uses(&shared, "relay_to") <= uses(&plan, "relay_to"))
        ck_assert_msg(shared.passes > plan.passes || shared.bytes > plan.bytes,
                      "GPU %d takes\n%sand not\n%s", gpu, plan.text, shared.text);
    return plan;
}

static summary tensor_plan_of(tcfftProblem problem, int gpu) {
    bars_fp32 = true;
    const summary plan = plan_of(problem, gpu);
    bars_fp32 = false;
    return plan;
}

#define EXPECT(plan, condition)                                                         \
    ck_assert_msg(condition, "GPU %d: %s fails with %.2f bytes in\n%s", _i, #condition, \
                  (plan).bytes, (plan).text)

static bool is_near(double bytes, double expected) {
    return bytes > expected * 0.999 && bytes < expected * 1.001;
}

// A block takes up to 2^14 points on each, and a cluster up to 2^17. A relay then needs three times
// a transform in L2.
LOOP_TEST(powers_of_two_take_one_trip_while_they_fit_in_l2, 0, GPUS) {
    for (int bits = 1; bits <= FFT_MAX_POINTS_LOG2; bits++) {
        for (tcfftFormat format = TCFFT_FP16; format <= TCFFT_BF16; format++) {
            const summary plan = plan_of(
                (tcfftProblem){.n = {1LL << bits}, .inputFormat = format, .outputFormat = format},
                _i);
            EXPECT(plan, plan.launches == 1 || bits > 20);
            EXPECT(plan, plan.launches <= (bits <= 20 + 2 * (_i != SMALL) ? 2 : 3));
            EXPECT(plan, plan.passes == 1 || bits > (_i == H100 ? 17 : 14));
            EXPECT(plan, is_near(plan.bytes, 8 * plan.launches) && !uses(&plan, "tables"));
        }
    }
}

LOOP_TEST(images_take_at_most_two_trips, 0, GPUS) {
    static const long long edges[] = {14, 32, 85, 224, 256, 640, 720, 1024, 1080, 1280};
    for (int i = 0; i < COUNT(edges) * COUNT(edges); i++) {
        const long long rows = edges[i / COUNT(edges)];
        const long long columns = edges[i % COUNT(edges)];
        const summary plan = plan_of((tcfftProblem){.rank = 2, .n = {rows, columns}}, _i);
        EXPECT(plan, plan.launches <= (rows * columns <= 16384 ? 1 : 2));
        EXPECT(plan, is_near(plan.bytes, 8 * plan.launches));
    }
}

static long long smooth_length(long long least) {
    long long length = 0;
    ck_assert_int_eq(tcfftNextFastLength(least, TCFFT_R2C, &length), TCFFT_SUCCESS);
    return length;
}

LOOP_TEST(smooth_lengths_take_one_pass_while_a_block_holds_them, 0, GPUS) {
    const long long capacity = (long long)gpus[_i]->shared_per_block / 4 - 24;
    for (long long least = 34; least < 1500000; least += least / 4) {
        const long long n = smooth_length(least);
        const summary plan = plan_of((tcfftProblem){.n = {n}}, _i);
        EXPECT(plan,
               plan.passes == (n <= capacity ? 1 : 2) && is_near(plan.bytes, 8 * plan.launches));
        for (int i = 0; i < 2 && n / 2 <= capacity; i++) {
            const summary real =
                plan_of((tcfftProblem){.n = {n}, .type = i ? TCFFT_C2R : TCFFT_R2C}, _i);
            EXPECT(real, real.passes == 1 && is_near(real.bytes, 4 + 4.0 / (double)n));
        }
    }
}

LOOP_TEST(short_primes_stay_in_a_block, 0, GPUS) {
    static const long long primes[] = {37, 107, 257, 509, 1021, 1223, 2053, 3067, 4099, 6143, 8191};
    for (int i = 0; i < COUNT(primes); i++) {
        const summary plan = plan_of((tcfftProblem){.n = {primes[i]}}, _i);
        EXPECT(plan, plan.passes == 1 && is_near(plan.bytes, 8));
        EXPECT(plan, uses(&plan, "bluestein_") == (primes[i] > 400));
        for (int j = 0; j < 2 && primes[i] < 8000; j++) {
            const summary real =
                plan_of((tcfftProblem){.n = {primes[i]}, .type = j ? TCFFT_C2R : TCFFT_R2C}, _i);
            EXPECT(real, real.passes == 1 && uses(&real, primes[i] > 400 ? "bluestein_" : "") &&
                             !uses(&real, "fused_"));
        }
    }
}

// Of each point of the FFTs, which have at most four times as many: 4 bytes to load, 8 or 12 for
// the product, and 16 for each trip there and back. Of the caller's, 16 more.
LOOP_TEST(long_primes_take_child_plans, 0, GPUS) {
    static const long long primes[] = {32771, 65537, 100003, 262139, 524309, 1000003, 4194301};
    for (int i = 0; i < COUNT(primes); i++) {
        const summary plan = tensor_plan_of((tcfftProblem){.n = {primes[i]}}, _i);
        const int trips = (plan.launches - 4) / 2;
        EXPECT(plan, uses(&plan, "fft_copy") && !uses(&plan, "fused_") && trips <= 3);
        EXPECT(plan, plan.bytes >= 2 * (12 + 16 * trips) + 15 &&
                         plan.bytes <= 4 * (16 + 16 * trips) + 16);
        const summary chosen = plan_of((tcfftProblem){.n = {primes[i]}}, _i);
        EXPECT(chosen, chosen.bytes <= 4 * (16 + 16 * trips) + 16);
    }
}

static float window[1 << 20];

// `moved` is what the caller's sides hold of each point.
static tcfftProblem with_option(tcfftProblem problem, int option, int moved[2]) {
    static int flag;
    const int last = problem.rank - 1;
    moved[0] = option == 0 || option == 4 ? 2 : 4;
    moved[1] = option == 1 || option == 7 ? 8 : 4;
    problem.inputFormat = option == 0 ? TCFFT_INT8 : option == 7 ? TCFFT_BF16 : TCFFT_FP16;
    problem.outputFormat = option == 1 || option >= 6 ? TCFFT_FP32 : TCFFT_FP16;
    problem.precision = TCFFT_PRECISION_HALF;
    problem.inputWindow[last] = option == 2 ? window : NULL;
    problem.overflowFlag = option == 3 ? &flag : NULL;
    problem.inputLength[last] = option == 4 ? problem.n[last] / 2 : 0;
    problem.flags = option == 5 ? TCFFT_FFTSHIFT_OUTPUT : option == 6 ? TCFFT_POWER : 0;
    return problem;
}

// At worst the input is read for its amax, and copied to the stage, and the result is copied out.
LOOP_TEST(no_option_costs_more_than_the_plain_plan_and_its_copies, 0, GPUS) {
    static const long long shapes[][2] = {{1, 256},   {1, 1000},   {1, 4096},
                                          {1, 65536}, {1, 96000},  {1, 1 << 20},
                                          {512, 256}, {720, 1280}, {1024, 1024}};
    for (int i = 0; i < COUNT(shapes); i++) {
        const tcfftProblem problem = {.rank = 2, .n = {shapes[i][0], shapes[i][1]}};
        const summary plain = plan_of(problem, _i);
        for (int option = 0; option < 16; option++) {
            int moved[2];
            const tcfftProblem asked = with_option(problem, option / 2, moved);
            const summary plan = option % 2 ? tensor_plan_of(asked, _i) : plan_of(asked, _i);
            if (points_of(&problem) <= 1024)
                EXPECT(plan, plan.passes == 1 && is_near(plan.bytes, moved[0] + moved[1]));
            // A relay's passes may part, where the stage is too small to leave L2.
            EXPECT(plan, plan.passes <= plain.passes + 3);
            EXPECT(plan, plan.bytes <= 1.001 * (8 * plain.passes + 2 * moved[0] + 8 + moved[1]));
        }
    }
}

// No pass looks for an amax, and no copy changes the format.
LOOP_TEST(fp32_input_takes_the_fp32_family_alone, 0, GPUS) {
    static const long long shapes[][2] = {{1, 2},     {1, 1000},  {1, 4096},
                                          {1, 65536}, {1, 96000}, {1, 1 << 20},
                                          {64, 64},   {256, 256}, {720, 1280}};
    for (int i = 0; i < 2 * COUNT(shapes); i++) {
        const tcfftProblem problem = {.rank = 2,
                                      .n = {shapes[i / 2][0], shapes[i / 2][1]},
                                      .inputFormat = TCFFT_FP32,
                                      .outputFormat = TCFFT_FP32,
                                      .precision =
                                          i % 2 ? TCFFT_PRECISION_HALF : TCFFT_PRECISION_SINGLE};
        const summary plan = plan_of(problem, _i);
        EXPECT(plan,
               plan.fp32_launches == plan.launches && is_near(plan.bytes, 16 * plan.launches));
        EXPECT(plan, plan.passes <= (points_of(&problem) <= 4096 ? 1 : 2));
    }
}

LOOP_TEST(filters_take_one_pass_while_a_block_holds_a_frame, 0, GPUS) {
    for (long long n = 256; n <= 1 << 20; n *= 2) {
        tcfftProblem problem = {.n = {n}, .operation = TCFFT_CONVOLVE, .filter = window};
        const summary circular = plan_of(problem, _i);
        if (n <= 16384)
            EXPECT(circular, circular.passes == 1 && is_near(circular.bytes, 8) &&
                                 (n < 1024 || uses(&circular, "right_angle_complex_")));
        if (n >= 65536) {
            const summary staged = tensor_plan_of(problem, _i);
            EXPECT(staged, uses(&staged, "fft_copy") &&
                               is_near(staged.bytes, 32 + 8 * (staged.launches - 5)));
            EXPECT(circular, circular.bytes <= 1.001 * staged.bytes);
        }
        problem.filterLength[0] = 100;
        problem.mode = TCFFT_SAME;
        const summary linear = plan_of(problem, _i);
        EXPECT(linear, linear.passes == 1 && linear.bytes >= 8 && linear.bytes < 10);
    }
}

LOOP_TEST(a_signal_too_long_for_one_fft_goes_in_frames, 0, GPUS) {
    for (int bits = 28; bits <= 40; bits++) {
        for (tcfftMode mode = TCFFT_CIRCULAR; mode <= TCFFT_VALID; mode++) {
            tcfftProblem problem = {.n = {1LL << bits},
                                    .operation = TCFFT_CONVOLVE,
                                    .mode = mode,
                                    .filterLength = {100},
                                    .filter = window};
            const summary plan = plan_of(problem, _i);
            EXPECT(plan, plan.passes == 1 && plan.bytes > 7.99 && plan.bytes < 10);
            problem.outputStart[0] = problem.n[0] / 2;
            problem.outputLength[0] = 10;
            const summary crop = plan_of(problem, _i);
            EXPECT(crop, crop.passes == 1 && crop.bytes * (double)problem.n[0] < 4096);
        }
    }
}

// Padding spreads a small batch over more blocks, but adds roundings that no bound allows for.
LOOP_TEST(a_filter_of_one_point_is_not_padded, 0, GPUS) {
    for (int rank = 1; rank <= FFT_MAX_RANK; rank++) {
        for (long long batch = 1; batch <= 1 << 20; batch *= 2) {
            const tcfftProblem problem = {.size = sizeof problem,
                                          .rank = rank,
                                          .n = {1, rank > 1, rank > 2},
                                          .batchRank = 1,
                                          .batch = {batch},
                                          .inputFormat = TCFFT_BF16,
                                          .operation = TCFFT_CONVOLVE,
                                          .mode = TCFFT_FULL,
                                          .filter = window,
                                          .precision = TCFFT_PRECISION_HALF};
            summary plan;
            ck_assert_msg(summarise(&problem, gpus[_i], &plan), "%s", tc_last_message());
            EXPECT(plan, plan.passes == 1 &&
                             (uses(&plan, "radices 1, times") || uses(&plan, "sums directly")));
        }
    }
}

LOOP_TEST(sums_of_frames_take_one_more_pass, 0, GPUS) {
    for (long long n = 256; n <= 8192; n *= 2) {
        const summary power = plan_of((tcfftProblem){.n = {n},
                                                     .hop = n,
                                                     .signalLength = 1 << 24,
                                                     .inputFormat = TCFFT_INT8,
                                                     .outputFormat = TCFFT_FP32,
                                                     .flags = TCFFT_POWER | TCFFT_SUM_FRAMES},
                                      _i);
        EXPECT(power, power.passes == 2 && uses(&power, "fft_sum_rows") && power.bytes >= 2 &&
                          power.bytes < 2.5);
        EXPECT(power, uses(&power, "channels_power_") == (n >= 512));
    }
}

void add_plan_tests(TCase *tests) {
    add_file_tests(tests);
}
