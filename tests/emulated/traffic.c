// What each family of kernels moves through global memory, and how its shared memory conflicts.
#include <string.h>

#include "runtime/emulator/control.h"
#include "tests/emulated/groups.h"
#include "tests/support/backend.h"
#include "tests/support/job.h"

#define ROWS(length, count) .n = {length}, .batchRank = 1, .batch = {count}
#define SQUARE(length) .rank = 2, .n = {length, length}
#define BOTH(format) .inputFormat = (format), .outputFormat = (format)
#define WIDENED(format) .inputFormat = (format), .outputFormat = TCFFT_FP32
#define FLOATS BOTH(TCFFT_FP32)
#define FILTERED .operation = TCFFT_CONVOLVE
#define REAL_FILTERED(how) FILTERED, .type = TCFFT_R2R, .mode = (how)
#define STRIDED(length) .inputStride = {2}, .inputBatchStride = {2LL * (length)}
#define OFF_VECTORS(length) .inputStride = {1}, .inputBatchStride = {(length) + 1}
#define SPECTRA(length, format)                                                              \
    .n = {length}, .hop = (length), .signalLength = 8LL * (length), .inputFormat = (format), \
    .outputFormat = TCFFT_FP32, .flags = TCFFT_POWER | TCFFT_SUM_FRAMES

static const struct {
    const char *kernel;
    tcfftProblem problem;
    // Of the whole input. Staging reads it twice, first for the amax.
    uint64_t reads;
    // The most of: bytes of tables, filters and work areas that are loaded, and that are stored;
    // wavefronts lost to bank conflicts; and bytes of the input that are loaded once more.
    uint64_t loaded, stored, conflicts, repeated;
} plans[] = {
    {"rows_4096", {ROWS(4096, 4), BOTH(TCFFT_BF16)}, 1, 98304, 0, 0, 0},
    {"rows_2048", {ROWS(4096, 4), .type = TCFFT_R2C}, 1, 20480, 0, 66, 0},
    {"rows_2048", {ROWS(4096, 4), .type = TCFFT_C2R}, 1, 20480, 0, 64, 32},
    {"rows_64x32", {SQUARE(64), .type = TCFFT_R2C, BOTH(TCFFT_BF16)}, 1, 18432, 0, 42, 0},
    {"columns_256", {ROWS(1 << 17, 1), .type = TCFFT_R2C}, 1, 786432, 262144, 2176, 0},
    {"cluster", {ROWS(1 << 16, 1), BOTH(TCFFT_BF16)}, 1, 147456, 0, 0, 0},
    {"smooth_1000", {ROWS(1000, 24)}, 1, 1780608, 0, 1488, 0},
    {"smooth_20480", {ROWS(20480, 2)}, 1, 901120, 0, 3840, 0},
    {"smooth_to16", {ROWS(1001, 24)}, 1, 1277952, 0, 2424, 0},
    {"smooth_to24", {ROWS(391, 48)}, 1, 1155072, 0, 2472, 0},
    {"smooth_to32", {ROWS(899, 24)}, 1, 1818624, 0, 1848, 0},
    {"smooth_to", {ROWS(96000, 1)}, 1, 7697408, 384000, 1824, 0},
    {"rows_16384_mapped", {ROWS(16384, 2), WIDENED(TCFFT_BF16)}, 1, 16384, 0, 0, 0},
    {"rows_4096_mapped", {ROWS(4096, 4), WIDENED(TCFFT_BF16)}, 1, 32768, 0, 0, 0},
    {"rows_1024_mapped", {ROWS(1024, 16), WIDENED(TCFFT_BF16)}, 1, 65536, 0, 0, 0},
    {"rows_4096_mapped", {ROWS(4096, 4), .outputFormat = TCFFT_FP32}, 1, 32768, 0, 0, 0},
    {"mapped_to", {ROWS(1000, 24), WIDENED(TCFFT_BF16)}, 1, 1830912, 0, 1728, 0},
    {"mapped_to", {ROWS(1000, 24), BOTH(TCFFT_BF16)}, 1, 1780608, 0, 1488, 0},
    // The copy in and two passes each store 4 bytes a point: nothing between them is FP32.
    {"fft_copy", {ROWS(1 << 20, 1), WIDENED(TCFFT_BF16)}, 2, 16515072, 12582912, 0, 0},
    {"fft_copy", {ROWS(96000, 1), WIDENED(TCFFT_FP16)}, 2, 8561664, 1152000, 1824, 0},
    {"smooth_", {ROWS(1000, 24), .type = TCFFT_R2C}, 1, 874368, 0, 2040, 0},
    {"smooth_", {ROWS(1000, 24), .type = TCFFT_C2R}, 1, 983040, 0, 1440, 1824},
    {"filter_1024", {ROWS(1024, 16), FILTERED, STRIDED(1024)}, 1, 2443584, 4628, 0, 0},
    {"filter_to16", {ROWS(1001, 16), FILTERED}, 1, 2028260, 4020, 1023, 0},
    {"convolver_1024", {ROWS(1024, 16), FILTERED, OFF_VECTORS(1024)}, 1, 358400, 4100, 96, 0},
    {"convolver_16384", {ROWS(16384, 2), FILTERED, OFF_VECTORS(16384)}, 1, 1173504, 65540, 512, 0},
    {"spectrometer_1024", {SPECTRA(1024, TCFFT_INT16)}, 1, 135168, 32768, 768, 0},
    {"spectrometer_20480", {SPECTRA(20480, TCFFT_INT8)}, 1, 4456448, 655360, 125952, 0},
    {"fft_toeplitz",
     {SQUARE(256), REAL_FILTERED(TCFFT_SAME), .filterLength = {15, 15}},
     1,
     551384,
     8644,
     0,
     31040},
    {"fft_hybrid",
     {SQUARE(256), REAL_FILTERED(TCFFT_SAME), .filterLength = {63, 63}},
     1,
     4820864,
     49156,
     0,
     151808},
    {"fft_short_some", {ROWS(128, 64), REAL_FILTERED(TCFFT_CAUSAL)}, 1, 42110, 644, 0, 0},
    {"right_angle_complex_512", {ROWS(512, 16), FILTERED}, 1, 105984, 2052, 0, 0},
    {"bluestein_1024", {ROWS(509, 8)}, 1, 229472, 0, 0, 0},
    {"bluestein_10240", {ROWS(4099, 2)}, 1, 622568, 0, 0, 0},
};

// Every byte is the same, which is an ordinary number in every format.
static void *filled(size_t bytes) {
    void *memory = backend_allocate(bytes);
    backend_fill(memory, 0x3c, bytes);
    return memory;
}

static tc_emu_counters count_call(const test_job *job, const char *kernel) {
    const size_t in_bytes = job_side_bytes(job, INPUT_SIDE);
    void *in = filled(2 * in_bytes); // with room for a stride
    void *out = filled(job_side_bytes(job, OUTPUT_SIDE));
    void *filter = job_filters(job) ? filled(in_bytes) : NULL;
    char text[2048];
    // At these sizes the FP32 family is cheaper than a stage.
    if (strcmp(kernel, "fft_copy") == 0)
        prefer_staging();
    tcfftHandle plan = job_plan(job, filter, NULL);
    stop_preferring();
    SUCCEEDS(tcfftDescribe(plan, text, sizeof text, NULL));
    REQUIRE(strstr(text, kernel), "%s is not in\n%s", kernel, text);

    tc_emu_reset();
    tc_emu_control()->count_accesses = true;
    tc_emu_control()->watched = in;
    tc_emu_control()->watched_bytes = 2 * in_bytes;
    SUCCEEDS(tcfftExec(plan, in, out, TCFFT_FORWARD));
    const tc_emu_counters counts = *tc_emu_counts();
    SUCCEEDS(tcfftDestroy(plan));
    backend_free(filter);
    backend_free(out);
    backend_free(in);
    return counts;
}

LOOP_TEST(a_plan_moves_what_it_should, 0, COUNT(plans)) {
    const test_job job = {.problem = plans[_i].problem, .unguarded = true};
    const size_t in_bytes = job_side_bytes(&job, INPUT_SIDE);
    const size_t out_bytes = job_side_bytes(&job, OUTPUT_SIDE);
    const tc_emu_counters counts = count_call(&job, plans[_i].kernel);
    const uint64_t input = counts.watched_bytes_loaded;
    ck_assert_uint_ge(input, plans[_i].reads * in_bytes);
    ck_assert_uint_le(input, plans[_i].reads * in_bytes + plans[_i].repeated);
    ck_assert_uint_le(counts.global_bytes_loaded + counts.table_bytes_loaded - input,
                      plans[_i].loaded);
    ck_assert_uint_ge(counts.global_bytes_stored, out_bytes);
    ck_assert_uint_le(counts.global_bytes_stored - out_bytes, plans[_i].stored);
    ck_assert_uint_le(counts.excess_wavefronts, plans[_i].conflicts);
}

// Tables and conflicts go with the planner's choice of tiles, so these have no bounds on them.
static const struct {
    tcfftProblem problem;
    uint64_t stored; // at most, besides the output, in sizes of the input
} fp32_plans[] = {
    {{ROWS(1024, 16), FLOATS}, 0},
    {{ROWS(1000, 24), FLOATS, .precision = TCFFT_PRECISION_HALF}, 0},
    {{ROWS(2048, 8), .inputFormat = TCFFT_FP32, .precision = TCFFT_PRECISION_HALF}, 0},
    {{ROWS(899, 24), FLOATS}, 0},
    {{ROWS(509, 8), FLOATS}, 0},
    {{ROWS(4096, 4), FLOATS, .type = TCFFT_R2C}, 0},
    {{ROWS(4096, 4), FLOATS, .type = TCFFT_C2R}, 0},
    {{SQUARE(64), FLOATS}, 0},
    {{ROWS(1024, 256), FLOATS, FILTERED}, 1}, // few rows would spread over overlapping frames
    {{ROWS(96000, 1), FLOATS}, 1},
    {{ROWS(1 << 18, 1), FLOATS, .precision = TCFFT_PRECISION_HALF}, 1},
};

LOOP_TEST(fp32_input_is_read_once, 0, COUNT(fp32_plans)) {
    const test_job job = {.problem = fp32_plans[_i].problem, .unguarded = true};
    const uint64_t in_bytes = job_side_bytes(&job, INPUT_SIDE);
    const tc_emu_counters counts = count_call(&job, "single_");
    // A real step takes the few butterflies twice that are their own mirror images.
    const uint64_t repeated = job.problem.type == TCFFT_C2C ? 0 : in_bytes / 32;
    ck_assert_uint_ge(counts.watched_bytes_loaded, in_bytes);
    ck_assert_uint_le(counts.watched_bytes_loaded, in_bytes + repeated);
    ck_assert_uint_le(counts.global_bytes_stored - job_side_bytes(&job, OUTPUT_SIDE),
                      fp32_plans[_i].stored * in_bytes + repeated);
    ck_assert_uint_eq(counts.matrix_products, 0);
}

void add_traffic_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, tc_emu_reset, tc_emu_reset);
    add_file_tests(tests);
}
