// What a call brings besides its data: a second input, gates, and a prepared spectrum.
#include <stddef.h>

#include "tests/api/probe.h"
#include "tests/support/backend.h"
#include "tests/support/buffer.h"

// Places in one buffer, in bytes.
enum { IN = 0, OUT = 4096, OTHER = 8192, FILTER = 12288, SPECTRUM = 16384, BYTES = 1 << 18 };
#define BAD TCFFT_INVALID_VALUE
#define REAL_FILTER .n = {64}, .type = TCFFT_R2R, .operation = TCFFT_CONVOLVE, .filterLength = {8}

static test_buffer buffer;
static char *memory;

static void set_up(void) {
    buffer = buffer_create(BYTES);
    memory = buffer.data;
    backend_fill(memory, 0, BYTES);
}

static void tear_down(void) {
    buffer_destroy(buffer);
}

static tcfftResult exec_with(tcfftHandle plan, tcfftExecOptions options) {
    options.size = options.size ? options.size : sizeof options;
    return tcfftExecWithOptions(plan, memory + IN, memory + OUT, TCFFT_FORWARD, &options);
}

static tcfftResult exec_with_second(tcfftHandle plan, int place) {
    return exec_with(
        plan, (tcfftExecOptions){.flags = TCFFT_WITH_SECOND_INPUT, .secondInput = memory + place});
}

static tcfftResult exec_with_gates(tcfftHandle plan, const void *input, const void *output) {
    return exec_with(
        plan,
        (tcfftExecOptions){.flags = TCFFT_WITH_GATES, .inputGate = input, .outputGate = output});
}

static tcfftResult exec_with_spectrum(tcfftHandle plan, const void *spectrum) {
    return exec_with(plan, (tcfftExecOptions){.flags = TCFFT_WITH_SPECTRUM, .spectrum = spectrum});
}

TEST(a_second_input_may_overlap_only_the_first) {
    tcfftHandle plan =
        plan_problem((tcfftProblem){.n = {8},
                                    .hop = 8,
                                    .signalLength = 64,
                                    .outputFormat = TCFFT_FP32,
                                    .flags = TCFFT_CROSS_SPECTRUM | TCFFT_SUM_FRAMES});
    FAILS(tcfftExec(plan, memory + IN, memory + OUT, TCFFT_FORWARD), BAD, "secondInput is NULL");
    FAILS(exec_with_second(plan, OTHER + 2), BAD, "misaligned");
    FAILS(exec_with_second(plan, OUT - 252), BAD, "secondInput (0x");
    FAILS(exec_with(plan, (tcfftExecOptions){.size = offsetof(tcfftExecOptions, secondInput),
                                             .flags = TCFFT_WITH_SECOND_INPUT}),
          BAD, "ends before options->secondInput");
    SUCCEEDS(exec_with_second(plan, OUT - 256));
    SUCCEEDS(exec_with_second(plan, IN + 4));
    SUCCEEDS(tcfftDestroy(plan));
    plan = plan_problem((tcfftProblem){.n = {8}});
    FAILS(exec_with_second(plan, OTHER), BAD, "the plan has one input");
    SUCCEEDS(tcfftDestroy(plan));
}

// Its 8 taps take 16 bytes, and its data 128.
TEST(the_gradient_of_taps_lies_apart_from_both_inputs) {
    tcfftHandle plan = plan_problem((tcfftProblem){REAL_FILTER, .flags = TCFFT_FILTER_GRADIENT});
    const tcfftExecOptions options = {
        .size = sizeof options, .flags = TCFFT_WITH_SECOND_INPUT, .secondInput = memory + OTHER};
    FAILS(tcfftExecWithOptions(plan, memory + IN, memory + IN, 0, &options), BAD, "in (0x");
    FAILS(tcfftExecWithOptions(plan, memory + IN, NULL, 0, &options), BAD, "out is NULL");
    FAILS(tcfftExecWithOptions(plan, NULL, memory + OUT, 0, &options), BAD, "in is NULL");
    FAILS(exec_with_second(plan, OUT + 14), BAD, "overlaps out");
    SUCCEEDS(exec_with_second(plan, OUT + 16));
    SUCCEEDS(exec_with_second(plan, IN));
    FAILS(tcfftPrepareFilter(plan, memory + SPECTRUM, NULL), TCFFT_INVALID_PLAN,
          "takes no spectrum");
    SUCCEEDS(tcfftDestroy(plan));
}

// The data's gradient keeps the names that the gates have in the forward call.
LOOP_TEST(a_call_brings_the_gates_that_its_plan_has, 0, 2) {
    tcfftHandle plan =
        plan_problem((tcfftProblem){REAL_FILTER, .filter = memory + FILTER,
                                    .flags = TCFFT_GATE_INPUT | (_i ? TCFFT_DATA_GRADIENT : 0)});
    FAILS(tcfftExec(plan, memory + IN, memory + OUT, 0), BAD, "inputGate is NULL");
    FAILS(exec_with_gates(plan, memory + OTHER, memory + OTHER), BAD,
          "outputGate is set, but the plan has no such gate");
    FAILS(exec_with_gates(plan, memory + OTHER + 1, NULL), BAD, "inputGate is 0x");
    FAILS(exec_with_gates(plan, memory + OUT, NULL), BAD, "overlaps out");
    SUCCEEDS(exec_with_gates(plan, memory + IN, NULL));
    SUCCEEDS(tcfftDestroy(plan));
}

TEST(a_spectrum_replaces_the_taps) {
    tcfftHandle plan = plan_problem((tcfftProblem){REAL_FILTER});
    tcfftInfo info = {.size = offsetof(tcfftInfo, spectrumBytes), .spectrumBytes = 1};
    SUCCEEDS(tcfftGetInfo(plan, &info));
    ck_assert_uint_eq(info.spectrumBytes, 1);
    info.size = sizeof info;
    SUCCEEDS(tcfftGetInfo(plan, &info));
    ck_assert(info.spectrumBytes > 1 && info.spectrumBytes <= BYTES - SPECTRUM);

    tcfftExecOptions options = {
        .size = sizeof options, .flags = TCFFT_WITH_FILTER, .filter = memory + FILTER};
    FAILS(tcfftPrepareFilter(plan, memory + SPECTRUM, NULL), BAD, "filter is NULL");
    FAILS(tcfftPrepareFilter(plan, NULL, &options), BAD, "spectrum is NULL");
    FAILS(tcfftPrepareFilter(plan, memory + SPECTRUM + 8, &options), BAD, "multiple of 16");
    FAILS(tcfftPrepareFilter(plan, memory + FILTER - 16, &options), BAD, "overlaps spectrum");
    SUCCEEDS(tcfftPrepareFilter(plan, memory + SPECTRUM, &options));
    SUCCEEDS(exec_with_spectrum(plan, memory + SPECTRUM));
    FAILS(exec_with_spectrum(plan, NULL), BAD, "options->spectrum is NULL");
    FAILS(exec_with_spectrum(plan, memory + OUT), BAD, "overlaps out");
    options.flags |= TCFFT_WITH_SPECTRUM;
    FAILS(exec_with(plan, options), BAD, "TCFFT_WITH_FILTER too");
    options.flags = TCFFT_WITH_FILTER | TCFFT_WITH_SCALE;
    FAILS(tcfftPrepareFilter(plan, memory + SPECTRUM, &options), BAD, "options->flags is");
    SUCCEEDS(tcfftDestroy(plan));

    plan = plan_problem((tcfftProblem){.n = {8}});
    FAILS(exec_with_spectrum(plan, memory + SPECTRUM), BAD, "the plan applies no filter");
    SUCCEEDS(tcfftGetInfo(plan, &info));
    ck_assert_uint_eq(info.spectrumBytes, 0);
    SUCCEEDS(tcfftDestroy(plan));
}

void add_operand_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    add_file_tests(tests);
}
