// Whatever one transform of a batch holds, the others keep their bits.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/backend.h"
#include "tests/support/levels.h"
#include "tests/support/shapes.h"
#include "tests/support/suites.h"

// The period is odd, so that spoilt rows fall in every position of a warp's or a block's share.
enum { PERIOD = 7, NAN_ROW = 1, INFINITE_ROW = 3, HUGE_ROW = 5 };
// Larger transforms seldom share a block, so fewer of them do.
enum { LARGEST_CROWDED = 16384 };

static bool is_spoilt(size_t row) {
    return row % PERIOD == NAN_ROW || row % PERIOD == INFINITE_ROW || row % PERIOD == HUGE_ROW;
}

static void spoil(tcfftFormat format, double complex *values, size_t count, size_t row) {
    if (row % PERIOD == NAN_ROW)
        values[row % count] = value_of(NAN, NAN);
    if (row % PERIOD == INFINITE_ROW)
        values[row % count] = value_of(INFINITY, -INFINITY);
    for (size_t i = 0; i < count && row % PERIOD == HUGE_ROW; i++)
        values[i] = largest_number(format) * (1 + I);
}

static void check_rows(test_job job) {
    size_t inputs = shape_points(job_kept_shape(&job, INPUT_SIDE));
    size_t outputs = shape_points(job_kept_shape(&job, OUTPUT_SIDE));
    size_t rows = (size_t)job_batch(&job);
    job_data data = job_noise(&job, 1, 1);
    double complex *clean = job_run(&job, data);
    for (size_t row = 0; row < rows; row++)
        spoil(job.problem.inputFormat, data.input + row * inputs, inputs, row);
    double complex *result = job_run(&job, data);
    for (size_t row = 0; row < rows; row++) {
        bool same = !memcmp(result + row * outputs, clean + row * outputs, outputs * sizeof *clean);
        REQUIRE(same != is_spoilt(row), "%s: row %zu %s", job_name(&job), row,
                same ? "ignored its input" : "was changed by another");
    }
    free(result);
    free(clean);
    job_data_free(data);
}

// With a large prime factor, only many transforms share a block: rows by their matrix, and columns.
LOOP_TEST(rows_of_prime_length_are_independent, 0, JOB_KINDS + 2) {
    const test_shape shape = {1, {_i < JOB_KINDS ? 37 : 541}};
    check_rows(_i < JOB_KINDS
                   ? job_of_kind(_i, shape, 5003)
                   : along_columns(job_of_kind(_i % 2 ? R2C_BF16 : C2C_FP16, shape, 1), 531));
}

static test_job rows_of(int kind, test_shape shape, int variant) {
    return with_variant(job_of_kind(kind, shape, odd_batch(shape, 8192) + PERIOD - 1), variant);
}

LOOP_TEST(small_rows_are_independent, 0, shapes_up_to(12)) {
    check_rows(rows_of(C2C_FP16, shape_at(_i), 0));
    check_rows(rows_of(C2C_FP16, shape_at(_i), 4));
    for (int kind = R2C_FP16; kind < JOB_KINDS; kind++)
        check_rows(rows_of(kind, shape_at(_i), _i + kind));
}

LOOP_TEST(typical_rows_are_independent, 0, typical_shapes()) {
    check_rows(rows_of(C2C_FP16, typical_shape(_i), _i));
}

// On the emulator the kinds take turns at the larger shapes.
static bool is_due(int kind, int index) {
    return backend_is_gpu() || shape_points(assorted_shape(index)) <= LARGEST_CROWDED ||
           (kind + index) % 3 == 0;
}

LOOP_TEST(rows_of_every_kind_are_independent, 0, assorted_shapes()) {
    for (int kind = 0; kind < JOB_KINDS; kind++) {
        test_job job = rows_of(kind, assorted_shape(_i), _i + kind);
        if (shape_points(job_shape(&job)) > LARGEST_CROWDED && !backend_is_gpu())
            job.problem.batch[0] = NAN_ROW + 2;
        if (is_due(kind, _i))
            check_rows(job);
    }
}

// Neighbours in memory then belong to different transforms, and share vectors and tiles.
LOOP_TEST(columns_are_independent, 0, assorted_shapes()) {
    test_shape shape = assorted_shape(_i);
    bool is_crowded = shape_points(shape) <= LARGEST_CROWDED;
    for (int kind = 0; kind < JOB_KINDS; kind++) {
        long long columns = is_crowded ? PERIOD + (_i + kind) % 2 : NAN_ROW + 1;
        test_job job = job_of_kind(kind, shape, odd_batch(shape, 512));
        if (is_due(kind, _i))
            check_rows(along_columns(with_variant(job, _i + kind), columns));
    }
}

void add_row_tests(TCase *tests) {
    add_file_tests(tests);
}
