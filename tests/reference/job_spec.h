// A tcfftProblem with any of its options, and one call of its plan. What follows from the options
// is worked out here from the manual, without the library.
#ifndef TESTS_REFERENCE_JOB_SPEC_H
#define TESTS_REFERENCE_JOB_SPEC_H

#include <stdint.h>

#include "tests/reference/numbers.h"
#include "tests/reference/shape.h"

typedef enum { INPUT_SIDE, OUTPUT_SIDE } test_side;
typedef enum { BY_PROBLEM, BY_PLAN_MANY, BY_XT_PLAN_MANY } test_planner;

// Zero means the default in every field.
typedef struct {
    tcfftProblem problem; // but for `size`, `filter` and `overflowFlag`
    long long batch;      // what the call executes; 0 for all
    double scale;
    int offset[2]; // elements past a 256-byte boundary, for each test_side
    // cuFFT's planners take one batch axis, and strides that divide those of the slower axes.
    test_planner planner;
    uint32_t shuffle; // see chip_shuffle
    bool inverse;
    bool in_place;
    bool watches_overflow;
    bool per_call;        // the filter and the flag come in the call's options
    bool window_per_call; // the frames' window does too
    bool prepares;        // the call brings a spectrum that tcfftPrepareFilter made
    bool small_chip;
    bool unguarded;
    // Unless 0, the plan has these in place of the problem's, which come in the call's options.
    long long planned_length, planned_frames;
    const char *origin; // for messages
} test_job;

enum { JOB_DIMENSIONS = 6 };

// How one side lies in memory. Distances count numbers.
typedef struct {
    tcfftFormat format;
    bool is_real;
    int count; // of dimensions, slowest first: the batch's, the frames', the transform's
    long long length[JOB_DIMENSIONS], stride[JOB_DIMENSIONS];
    long long element;   // numbers next to each other
    long long imaginary; // from a real part
    size_t item_values;  // for one index of the batch
    size_t values;       // in the batch that is executed
    size_t extent;       // likewise
} job_side;

typedef struct {
    long long count; // 1 without frames
    long long first;
    long long signal_length;
} job_frames;

int job_rank(const test_job *job);
bool job_has(const test_job *job, unsigned flag);
bool job_filters(const test_job *job);
// Whether it must be computed in FP32. If not, half precision's digits are enough.
bool job_is_single(const test_job *job);
bool job_is_dense(const test_job *job, test_side side);
// Whether it has no option but strides, and FP16 or BF16 on both sides.
bool job_is_plain(const test_job *job);
// Of the transform, before any power is taken.
bool job_is_real(const test_job *job, test_side side);
int job_direction(const test_job *job);
long long job_planned_batch(const test_job *job);
long long job_batch(const test_job *job);

test_shape job_shape(const test_job *job);
// One transform's values before padding or after the mode, and those that the side has.
test_shape job_whole_shape(const test_job *job, test_side side);
test_shape job_kept_shape(const test_job *job, test_side side);
test_shape job_filter_shape(const test_job *job);
// One filter's, or all channels'.
size_t job_filter_values(const test_job *job);
test_side job_signal_side(const test_job *job);
job_frames job_frames_of(const test_job *job);

// What a call may read besides its input and its filter.
typedef enum { INPUT_GATE, OUTPUT_GATE, SECOND_INPUT, OPERANDS } job_operand;
bool job_has_operand(const test_job *job, job_operand operand);
// That it lies as.
test_side job_operand_side(const test_job *job, job_operand operand);
// Of the mode's values, in a linear result.
long long job_mode_start(const test_job *job, int axis);

// The taps of all channels, as a side.
job_side job_filter_side(const test_job *job);
job_side job_side_of(const test_job *job, test_side which);
// Its dense values, in the batch that is executed.
size_t job_values(const test_job *job, test_side side);
// Those that the call writes: the output's, or a gradient's.
size_t job_result_values(const test_job *job);
// Without gaps.
size_t job_side_numbers(const test_job *job, test_side side);
size_t job_side_bytes(const test_job *job, test_side side);
// Where the real part of a dense value lies.
size_t job_position(const job_side *side, size_t value);

// All of the job, for messages. Good until this thread's next call.
const char *job_name(const test_job *job);

#endif
