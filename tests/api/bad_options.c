// Options that make no sense are refused with the reason, and those next to them are accepted.
#include <limits.h>
#include <math.h>

#include "tests/api/probe.h"

enum { UNTOUCHED = 12345 };

static const float ones[8] = {1, 1, 1, 1, 1, 1, 1, 1};
static const float spoilt[8] = {1, 1, 1, 1, 1, 1, NAN, -INFINITY};
static _Alignas(8) char bytes[16];

#define EIGHT .n = {8}
#define SQUARE .rank = 2, .n = {8, 8}
#define FRAMES EIGHT, .hop = 4, .signalLength = 100
#define ADDED EIGHT, .hop = 4, .frames = 5
#define FILTER .operation = TCFFT_CONVOLVE
#define AS_FP32 .outputFormat = TCFFT_FP32
#define REAL_FILTER FILTER, .type = TCFFT_R2R
#define POWER AS_FP32, .flags = TCFFT_POWER
#define CROSS (TCFFT_CROSS_SPECTRUM | TCFFT_SUM_FRAMES)

typedef struct {
    tcfftProblem problem;
    const char *words;
} refusal;

static const refusal bad_values[] = {
    {{EIGHT, .reserved = 1}, "reserved is 1"},
    {{EIGHT, .reserved2 = -7}, "reserved2 is -7"},
    {{EIGHT, .precision = (tcfftPrecision)3}, "precision is 3; pass TCFFT_PRECISION_AUTO"},
    {{EIGHT, .precision = (tcfftPrecision)-1}, "precision is -1"},
    {{EIGHT, .flags = TCFFT_VARIABLE_LENGTH}, "TCFFT_VARIABLE_LENGTH is set, but hop is 0"},
    {{EIGHT, .flags = TCFFT_WINDOW_PER_CALL}, "TCFFT_WINDOW_PER_CALL is set, but hop is 0"},
    {{FRAMES, .flags = TCFFT_WINDOW_PER_CALL, .inputWindow = {ones}}, "so is inputWindow[0]"},
    {{FRAMES, .flags = TCFFT_WINDOW_PER_CALL, .memoryBudget = 1 << 20}, "so is memoryBudget"},
    {{FRAMES, .flags = TCFFT_VARIABLE_LENGTH, .memoryBudget = 1 << 20}, "so is memoryBudget"},
    {{EIGHT, .flags = TCFFT_TRACK_CALLS, .memoryBudget = 1 << 20}, "so is memoryBudget"},
    {{EIGHT, .inputOffset = 1}, "inputOffset is set, but it applies to integers"},
    {{EIGHT, .inputFormat = TCFFT_UINT8, .inputOffset = -1}, "from 0 to 255"},
    {{EIGHT, .inputFormat = TCFFT_INT8, .inputOffset = 127.5}, "from -128 to 127"},
    {{EIGHT, .inputFormat = TCFFT_INT16, .inputOffset = NAN}, "inputOffset is nan"},
    {{EIGHT, .inputPlane = 8}, "inputPlane is set, but TCFFT_PLANAR_INPUT is not"},
    {{EIGHT, .outputPlane = 8, .flags = TCFFT_PLANAR_INPUT}, "TCFFT_PLANAR_OUTPUT is not"},
    {{EIGHT, .inputPlane = -8, .flags = TCFFT_PLANAR_INPUT}, "inputPlane is -8"},
    {{EIGHT, .type = TCFFT_R2C, .flags = TCFFT_PLANAR_INPUT}, "the input is real"},
    {{EIGHT, AS_FP32, .flags = TCFFT_PLANAR_OUTPUT | TCFFT_POWER}, "the output is real"},
    {{EIGHT, .outputPlane = 7, .flags = TCFFT_PLANAR_OUTPUT},
     "outputPlane is 7, so the output overlaps"},
    {{SQUARE, .outputPlane = 63, .flags = TCFFT_PLANAR_OUTPUT}, "overlaps itself"},
    {{EIGHT, .type = TCFFT_C2R, .flags = TCFFT_IFFTSHIFT_INPUT}, "never shifted"},
    {{EIGHT, .type = TCFFT_R2C, .flags = TCFFT_FFTSHIFT_OUTPUT}, "never shifted"},
    {{EIGHT, .flags = TCFFT_POWER}, "outputFormat is FP16"},
    {{EIGHT, AS_FP32, .type = TCFFT_C2R, .flags = TCFFT_POWER}, "the result is real"},
    {{EIGHT, AS_FP32, FILTER, .type = TCFFT_R2R, .flags = TCFFT_POWER}, "the result is real"},
    {{EIGHT, .inputWindow = {spoilt}}, "inputWindow[0][6] is nan"},
    {{SQUARE, .outputWindow = {ones, spoilt + 7}, .outputLength = {0, 1}},
     "outputWindow[1][0] is -inf"},
    {{EIGHT, .inputWindow = {NULL, ones}}, "inputWindow[1] is set but rank is 1"},
    {{EIGHT, .outputWindow = {NULL, NULL, ones}}, "outputWindow[2] is set"},
    {{EIGHT, .inputLength = {0, 4}}, "inputLength[1] is 4 but rank is 1"},
    {{EIGHT, .outputStart = {0, 4}}, "outputStart[1] is 4 but rank is 1"},
    {{EIGHT, .outputLength = {0, 4}}, "outputLength[1] is 4 but rank is 1"},
    {{EIGHT, .overflowFlag = (int *)(bytes + 2)}, "overflowFlag is 0x"},

    {{EIGHT, .signalLength = 100}, "signalLength is set, but hop is 0"},
    {{EIGHT, .frames = 3}, "frames is set, but hop is 0"},
    {{EIGHT, .frameStride = 8}, "frameStride is set, but hop is 0"},
    {{EIGHT, .flags = TCFFT_CENTER_FRAMES}, "TCFFT_CENTER_FRAMES is set, but hop is 0"},
    {{EIGHT, .flags = TCFFT_REFLECT_EDGES}, "TCFFT_REFLECT_EDGES is set, but hop is 0"},
    {{EIGHT, .flags = TCFFT_SUM_FRAMES}, "TCFFT_SUM_FRAMES is set, but hop is 0"},
    {{EIGHT, .flags = TCFFT_OVERLAP_ADD}, "TCFFT_OVERLAP_ADD is set, but hop is 0"},
    {{EIGHT, .flags = TCFFT_DIVIDE_BY_WINDOW}, "TCFFT_DIVIDE_BY_WINDOW is set, but hop is 0"},
    {{SQUARE, .hop = 4, .signalLength = 100}, "frames need a rank of 1"},
    {{FRAMES, .type = TCFFT_C2R}, "half spectrum, not a signal"},
    {{FRAMES, .flags = TCFFT_SUM_FRAMES}, "only power is summed"},
    {{FRAMES, .flags = TCFFT_DIVIDE_BY_WINDOW, .outputWindow = {ones}}, "TCFFT_OVERLAP_ADD is not"},
    {{FRAMES, .frameStride = 8}, "outputStride is not"},
    {{FRAMES, .frameStride = -8, .outputStride = {1}}, "frameStride is -8"},
    {{FRAMES, .outputStride = {1}}, "frameStride is 0, so the output overlaps"},
    {{FRAMES, .outputStride = {1}, .frameStride = 7}, "frameStride is 7, so the output overlaps"},
    {{FRAMES, AS_FP32, .flags = TCFFT_POWER | TCFFT_SUM_FRAMES, .outputStride = {1},
      .frameStride = 8},
     "stores no frames"},
    {{ADDED, .flags = TCFFT_OVERLAP_ADD, .type = TCFFT_R2C}, "half spectrum, not a signal"},
    {{ADDED, .flags = TCFFT_OVERLAP_ADD | TCFFT_REFLECT_EDGES | TCFFT_DIVIDE_BY_WINDOW},
     "TCFFT_REFLECT_EDGES is set, but so is TCFFT_DIVIDE_BY_WINDOW"},
    {{ADDED, .flags = TCFFT_OVERLAP_ADD | TCFFT_SUM_FRAMES}, "TCFFT_SUM_FRAMES is set"},
    {{ADDED, AS_FP32, .flags = TCFFT_OVERLAP_ADD | TCFFT_POWER}, "TCFFT_POWER is set"},
    {{ADDED, .flags = TCFFT_OVERLAP_ADD | TCFFT_DIVIDE_BY_WINDOW}, "outputWindow[0] is NULL"},
    {{ADDED, .flags = TCFFT_OVERLAP_ADD, .frameStride = 8}, "inputStride is not"},
    {{ADDED, .flags = TCFFT_OVERLAP_ADD, .batchRank = 1, .batch = {2}, .outputStride = {1},
      .outputBatchStride = {23}},
     "overlaps itself"},

    {{EIGHT, .mode = TCFFT_FULL}, "mode is set, but the operation is a transform"},
    {{EIGHT, .filterLength = {3}}, "filterLength is set, but the operation is a transform"},
    {{EIGHT, .filter = bytes}, "filter is set, but the operation is a transform"},
    {{EIGHT, .filterFormat = TCFFT_FP32}, "filterFormat is set, but the operation is a transform"},
    {{EIGHT, .flags = TCFFT_FILTER_PER_CHANNEL}, "the operation is a transform"},
    {{EIGHT, .operation = (tcfftOperation)3}, "operation is 3"},
    {{EIGHT, FILTER, .mode = (tcfftMode)-1}, "mode is -1"},
    {{EIGHT, FILTER, .filterLength = {3, 3}}, "filterLength[1] is 3 but rank is 1"},
    {{EIGHT, FILTER, .filter = bytes + 2}, "multiple of 4"},
    {{EIGHT, FILTER, .filter = bytes + 4, .filterFormat = TCFFT_FP32}, "multiple of 8"},
    {{EIGHT, FILTER, .flags = TCFFT_FILTER_PER_CHANNEL}, "batchRank is 0"},
    {{FRAMES, FILTER}, "hop is set, but it belongs to transforms"},
    {{EIGHT, .type = TCFFT_R2C, .flags = TCFFT_REAL_INPUT}, "applies to TCFFT_C2C only"},
    {{EIGHT, FILTER, .flags = TCFFT_REAL_INPUT}, "operation is set, but so is TCFFT_REAL_INPUT"},
    {{EIGHT, .hop = 4, .signalLength = 64, .flags = TCFFT_REAL_INPUT}, "so is TCFFT_REAL_INPUT"},
    {{EIGHT, .memoryBudget = 1 << 20, .flags = TCFFT_REAL_INPUT}, "so is TCFFT_REAL_INPUT"},
    {{EIGHT, .flags = TCFFT_REAL_INPUT | TCFFT_PLANAR_INPUT}, "but the input is real"},
    {{EIGHT, FILTER, .inputStart = {4}}, "inputStart is set"},
    {{EIGHT, .inputStart = {4}, .hop = 4, .signalLength = 64}, "hop is set, but so is inputStart"},
    {{EIGHT, .inputStart = {4}, .flags = TCFFT_POLYPHASE}, "but so is inputStart"},
    {{EIGHT, .inputStart = {0, 4}}, "inputStart[1] is 4 but rank is 1"},
    {{EIGHT, FILTER, .inputLength = {4}}, "inputLength is set"},
    {{EIGHT, FILTER, .inputWindow = {ones}}, "inputWindow is set"},
    {{EIGHT, FILTER, .outputWindow = {ones}}, "outputWindow is set"},
    {{EIGHT, FILTER, .flags = TCFFT_IFFTSHIFT_INPUT}, "TCFFT_IFFTSHIFT_INPUT is set"},
    {{EIGHT, FILTER, .flags = TCFFT_FFTSHIFT_OUTPUT}, "TCFFT_FFTSHIFT_OUTPUT is set"},
    {{EIGHT, FILTER, .mode = (tcfftMode)5}, "mode is 5"},

    {{EIGHT, .bands = 1, .bandWeights = ones}, "bands is set, but TCFFT_POWER is not"},
    {{EIGHT, .logFloor = 1}, "logFloor is set, but TCFFT_POWER is not"},
    {{EIGHT, POWER, .bands = 1}, "bandWeights is NULL"},
    {{EIGHT, POWER, .bandWeights = ones}, "bandWeights is set, but bands is 0"},
    {{EIGHT, POWER, .bands = 1, .bandWeights = spoilt}, "bandWeights[6] is nan"},
    {{EIGHT, POWER, .logFloor = -1}, "logFloor is -1"},
    {{EIGHT, POWER, .logFloor = 1e-50}, "logFloor is 1e-50"},
    {{EIGHT, POWER, .logFloor = NAN}, "logFloor is nan"},
    {{SQUARE, POWER, .logFloor = 1}, "transforms of rank 1"},
    {{EIGHT, FILTER, POWER, .logFloor = 1}, "transforms of rank 1"},
    {{FRAMES, POWER | TCFFT_SUM_FRAMES, .logFloor = 1}, "so is TCFFT_SUM_FRAMES"},
    {{EIGHT, .inputFormat = TCFFT_INT4, .inputOffset = 8}, "for int4 it must be from -8 to 7"},
    {{EIGHT, .inputFormat = TCFFT_INT4, .flags = TCFFT_PLANAR_INPUT}, "inputFormat is TCFFT_INT4"},
    {{FRAMES, .inputFormat = TCFFT_INT4, .flags = TCFFT_VARIABLE_LENGTH},
     "inputFormat is TCFFT_INT4"},
    {{SQUARE, .flags = TCFFT_POLYPHASE}, "needs a rank of 1"},
    {{EIGHT, .type = TCFFT_C2R, .flags = TCFFT_POLYPHASE}, "TCFFT_C2C or TCFFT_R2C"},
    {{EIGHT, FILTER, .flags = TCFFT_POLYPHASE},
     "TCFFT_POLYPHASE is set, but it belongs to transforms"},
    {{ADDED, .flags = TCFFT_POLYPHASE | TCFFT_OVERLAP_ADD}, "so is TCFFT_POLYPHASE"},
    {{FRAMES, .flags = TCFFT_POLYPHASE | TCFFT_VARIABLE_LENGTH}, "so is TCFFT_POLYPHASE"},
    {{EIGHT, AS_FP32, .flags = TCFFT_CROSS_SPECTRUM}, "TCFFT_CROSS_SPECTRUM is set, but hop is 0"},
    {{FRAMES, AS_FP32, .flags = TCFFT_CROSS_SPECTRUM}, "set TCFFT_SUM_FRAMES"},
    {{FRAMES, .flags = CROSS}, "outputFormat to TCFFT_FP32"},
    {{FRAMES, POWER | CROSS}, "TCFFT_POWER is set, but so is TCFFT_CROSS_SPECTRUM"},
    {{FRAMES, AS_FP32, .flags = CROSS | TCFFT_VARIABLE_LENGTH}, "so is TCFFT_CROSS_SPECTRUM"},
    {{FRAMES, AS_FP32, .flags = CROSS, .memoryBudget = 1 << 20}, "so is memoryBudget"},
    {{EIGHT, .flags = TCFFT_GATE_OUTPUT}, "the operation is a transform"},
    {{EIGHT, .flags = TCFFT_DATA_GRADIENT}, "the operation is a transform"},
    {{EIGHT, REAL_FILTER, .flags = TCFFT_GATE_INPUT, .memoryBudget = 1 << 20},
     "so is memoryBudget"},
    {{EIGHT, FILTER, .flags = TCFFT_FILTER_GRADIENT, .memoryBudget = 1 << 20},
     "so is memoryBudget"},
    {{EIGHT, FILTER, .flags = TCFFT_DATA_GRADIENT | TCFFT_FILTER_GRADIENT},
     "a plan for each gradient"},
    {{EIGHT, FILTER, .flags = TCFFT_FILTER_GRADIENT, .outputStart = {1}},
     "outputStart is set, but a gradient"},
    {{EIGHT, FILTER, POWER | TCFFT_DATA_GRADIENT}, "TCFFT_POWER is set, but a gradient"},
    {{EIGHT, FILTER, .flags = TCFFT_DATA_GRADIENT, .batchRank = 1, .batch = {2},
      .inputStride = {1}},
     "inputBatchStride[0] is 0, so the output overlaps itself"}};

static const refusal bad_sizes[] = {
    {{EIGHT, .inputLength = {9}}, "inputLength[0] is 9; it must be from 1 to 8"},
    {{EIGHT, .inputLength = {-1}}, "inputLength[0] is -1"},
    {{SQUARE, .type = TCFFT_C2R, .inputLength = {8, 6}},
     "inputLength[1] is 6; it must be from 1 to 5"},
    {{EIGHT, .inputStart = {8}}, "inputStart[0] is 8; it must be from 0 to 7"},
    {{EIGHT, .inputStart = {-1}}, "inputStart[0] is -1"},
    {{EIGHT, .inputStart = {3}, .inputLength = {6}}, "inputLength[0] is 6; it must be from 1 to 5"},
    {{EIGHT, .outputStart = {8}}, "outputStart[0] is 8; it must be from 0 to 7"},
    {{EIGHT, .outputStart = {-1}}, "outputStart[0] is -1"},
    {{EIGHT, .outputStart = {3}, .outputLength = {6}},
     "outputLength[0] is 6; it must be from 1 to 5"},
    {{EIGHT, .outputStart = {3}, .outputLength = {LLONG_MAX}}, "outputLength[0]"},
    {{EIGHT, .type = TCFFT_R2C, .outputLength = {6}}, "from 1 to 5"},
    {{EIGHT, .flags = TCFFT_PLANAR_INPUT, .inputPlane = 1LL << 47},
     "inputPlane is 140737488355328"},
    {{.n = {2}, AS_FP32, .outputStride = {1LL << 45}}, "2^48 bytes"},
    {{EIGHT, .hop = -4, .signalLength = 100}, "hop is -4"},
    {{EIGHT, .hop = 4}, "signalLength is 0"},
    {{EIGHT, .hop = 4, .signalLength = 7}, "no frame of 8 samples fits"},
    {{EIGHT, .hop = 1LL << 30, .signalLength = (1LL << 40) + 1}, "2^40 samples"},
    {{EIGHT, .hop = 4, .signalLength = 1LL << 40}, "2^40 points"},
    {{FRAMES, .frames = 1 << 20, .batchRank = 1, .batch = {1 << 18}}, "2^40 points"},
    {{FRAMES, .frames = -1}, "frames is -1"},
    {{FRAMES, .frames = LLONG_MAX}, "2^40 samples"},
    {{EIGHT, .hop = 1, .frames = 1, .signalLength = 1LL << 40, .batchRank = 1, .batch = {1 << 30}},
     "the input spans more"},
    {{FRAMES, .frames = 49, .flags = TCFFT_REFLECT_EDGES}, "reach 100 samples past an end"},
    {{EIGHT, .hop = 8, .signalLength = 4, .flags = TCFFT_REFLECT_EDGES | TCFFT_CENTER_FRAMES},
     "reach 4 samples past an end"},
    {{FRAMES, .flags = TCFFT_OVERLAP_ADD}, "frames is 0"},
    {{ADDED, .flags = TCFFT_OVERLAP_ADD, .signalLength = -5}, "signalLength is -5"},
    {{EIGHT, .hop = 4, .frames = 1, .flags = TCFFT_OVERLAP_ADD | TCFFT_CENTER_FRAMES},
     "leaves no samples"},
    {{EIGHT, FILTER, .filterLength = {9}}, "filterLength[0] is 9; it must be from 1 to 8"},
    {{EIGHT, FILTER, .mode = TCFFT_VALID, .filterLength = {9}}, "from 1 to 8"},
    {{EIGHT, FILTER, .mode = TCFFT_FULL, .filterLength = {-1}}, "filterLength[0] is -1"},
    {{EIGHT, FILTER, .mode = TCFFT_VALID, .filterLength = {3}, .outputStart = {6}}, "from 0 to 5"},
    {{EIGHT, FILTER, .mode = TCFFT_FULL, .filterLength = {3}, .outputLength = {11}},
     "from 1 to 10"},
    {{EIGHT, POWER, .bands = -1, .bandWeights = ones}, "bands is -1"},
    {{EIGHT, POWER, .bands = LLONG_MAX, .bandWeights = ones}, "2^27 weights"},
    {{EIGHT, .flags = TCFFT_POLYPHASE, .inputLength = {1 << 28}}, "2^27 taps"},
    {{.n = {1 << 28}, REAL_FILTER, .filterLength = {3}, .flags = TCFFT_GATE_INPUT},
     "2^27 with a gate"},
    {{.n = {1 << 28}, FILTER, .filterLength = {3}, .flags = TCFFT_FILTER_GRADIENT},
     "2^27 with TCFFT_FILTER_GRADIENT"},
    {{.n = {1 << 28}, FILTER}, "2^27 taps"},
    {{SQUARE, FILTER, .mode = TCFFT_FULL, .filterLength = {1 << 14, 1 << 14}}, "2^27 taps"},
    {{.n = {(1LL << 40) + 1}, FILTER, .filterLength = {3}}, "2^40 points"},
    {{.rank = 2, .n = {2, 1 << 27}, FILTER, .filterLength = {1, 3}}, "2^27 points"},
    {{.rank = 2, .n = {1 << 13, 1 << 14}, FILTER, .mode = TCFFT_SAME}, "limit of 2^28"},
    {{EIGHT, FILTER, .mode = TCFFT_SAME, .filterLength = {1 << 20}, .batchRank = 1,
      .batch = {1 << 22}},
     "2^41 points"}};

static const refusal bad_types[] = {
    {{EIGHT, .type = TCFFT_R2R}, "TCFFT_R2R, which only filters"},
    {{EIGHT, FILTER, .type = TCFFT_R2C}, "pass TCFFT_R2R or TCFFT_C2C"},
    {{EIGHT, FILTER, .type = TCFFT_C2R}, "type is TCFFT_C2R"},
    {{EIGHT, FILTER, .filterFormat = (tcfftFormat)7}, "filterFormat is 7"},
    {{EIGHT, .type = TCFFT_R2C, .inputFormat = TCFFT_INT4}, "holds complex values"},
    {{EIGHT, FILTER, .flags = TCFFT_GATE_INPUT},
     "TCFFT_GATE_INPUT is set, but a gate is for TCFFT_R2R"},
    {{EIGHT, REAL_FILTER, .flags = TCFFT_GATE_OUTPUT, .outputFormat = TCFFT_INT8},
     "TCFFT_GATE_OUTPUT is set"},
    {{EIGHT, FILTER, .flags = TCFFT_DATA_GRADIENT, .inputFormat = TCFFT_INT8},
     "a gradient needs FP16"}};

static const refusal unsupported[] = {
    {{EIGHT, .outputFormat = TCFFT_UINT8}, "outputFormat is uint8"},
    {{EIGHT, .outputFormat = TCFFT_INT4}, "outputFormat is int4"},
    {{EIGHT, FILTER, .filterFormat = TCFFT_INT8}, "filterFormat is int8"},
    {{EIGHT, FILTER, .filterFormat = TCFFT_INT16}, "filterFormat is int16"}};

static void expect_refused(const refusal *refusals, int count, tcfftResult code) {
    tcfftHandle created = 0;
    SUCCEEDS(tcfftCreate(&created));
    for (int i = 0; i < count; i++) {
        tcfftProblem problem = refusals[i].problem;
        problem.size = sizeof problem;
        tcfftHandle plan = UNTOUCHED;
        size_t work_bytes = UNTOUCHED;
        expect_result(tcfftPlan(&plan, &problem), code, refusals[i].words, refusals[i].words,
                      __FILE__, __LINE__);
        FAILS(tcfftMakePlan(created, &problem, &work_bytes), code, refusals[i].words);
        ck_assert(plan == UNTOUCHED && work_bytes == UNTOUCHED);
    }
    SUCCEEDS(tcfftDestroy(created));
}

TEST(senseless_options_are_refused) {
    expect_refused(bad_values, COUNT(bad_values), TCFFT_INVALID_VALUE);
    expect_refused(bad_sizes, COUNT(bad_sizes), TCFFT_INVALID_SIZE);
    expect_refused(bad_types, COUNT(bad_types), TCFFT_INVALID_TYPE);
    expect_refused(unsupported, COUNT(unsupported), TCFFT_NOT_SUPPORTED);
}

static const tcfftProblem at_a_limit[] = {
    {EIGHT, .inputWindow = {spoilt}, .inputLength = {6}},
    {EIGHT, .outputPlane = 1, .outputStride = {2}, .flags = TCFFT_PLANAR_OUTPUT},
    {.n = {2}, .inputFormat = TCFFT_INT8, .inputStride = {(1LL << 47) - 1}},
    {FRAMES, .frames = 48, .flags = TCFFT_REFLECT_EDGES},
    {EIGHT, .hop = 8, .signalLength = 5, .flags = TCFFT_REFLECT_EDGES | TCFFT_CENTER_FRAMES},
    {.n = {1024}, .hop = 1024, .signalLength = 1LL << 40},
    {FRAMES, .batchRank = 2, .batch = {3, 0}, .flags = TCFFT_PLANAR_INPUT},
    {EIGHT, FILTER, .batchRank = 2, .batch = {3, 0}, .flags = TCFFT_FILTER_PER_CHANNEL},
    {.n = {1LL << 40}, FILTER, .mode = TCFFT_FULL, .filterLength = {100}},
    {.n = {1LL << 40}, FILTER, .filterLength = {100}}};

LOOP_TEST(options_at_their_limits_are_accepted, 0, COUNT(at_a_limit)) {
    SUCCEEDS(tcfftDestroy(plan_problem(at_a_limit[_i])));
}

void add_bad_option_tests(TCase *tests) {
    add_file_tests(tests);
}
