// What one run transforms, and how its data lies in memory. Zero means the default in every field.
#ifndef TESTS_SUPPORT_RUN_SPEC_H
#define TESTS_SUPPORT_RUN_SPEC_H

#include <stdbool.h>

#include "tests/reference/job_spec.h"
#include "tests/support/samples.h"

typedef enum { OUT_OF_PLACE, IN_PLACE, OUT_OF_PLACE_ONLY } test_placement;

// In real or complex elements of the side, as in tcfftProblem: all zero is dense.
typedef struct {
    long long axis[3];
    long long batch[3];
} test_strides;

typedef struct {
    test_shape shape;
    long long batch; // the transforms that are executed
    double scale;    // 0 leaves the plan's default
    tcfftType type;
    tcfftFormat format;
    test_placement placement;
    int input_offset; // elements; complex ones in place
    int output_offset;
    bool inverse; // of a complex transform
    bool unguarded;
    // cuFFT's planners take one batch axis, and strides that divide those of the slower axes.
    test_planner planner;
    int batch_rank;             // 0 plans one axis of `batch`
    long long planned_batch[3]; // may be more than `batch` in all
    test_strides strides[2];    // for each test_side
    const char *origin;         // for messages
} test_run;

// The ways to run a shape: both directions, every placement, and odd offsets on either side.
// The even ones are forward. Any three in a row have every placement.
enum { RUN_VARIANTS = 6 };
test_run with_variant(test_run run, int variant);
test_run run_variant(test_shape shape, long long batch, int variant);

// Each type in each format.
enum { C2C_FP16, R2C_FP16, C2R_FP16, C2C_BF16, R2C_BF16, C2R_BF16, RUN_KINDS };
test_run run_of_kind(int kind, test_shape shape, long long batch);

// Interleaves each `columns` transforms, as the columns of a matrix; `run.batch` counts matrices.
// A real transform then runs out of place, as its last axis is not dense.
test_run along_columns(test_run run, long long columns);

tcfftType run_type(const test_run *run);
int run_direction(const test_run *run);
double run_scale(const test_run *run);
long long run_planned_batch(const test_run *run);
// Points in the batch.
size_t run_samples(const test_run *run);

bool side_is_real(const test_run *run, test_side side);
bool side_is_dense(const test_run *run, test_side side);
// One transform's values: the complex side of a real one has n/2 + 1 on the last axis.
test_shape side_shape(const test_run *run, test_side side);
// Values in the batch.
size_t side_samples(const test_run *run, test_side side);

// All of the run, for messages. Good until this thread's next call.
const char *run_name(const test_run *run);

#endif
