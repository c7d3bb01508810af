#include "tests/support/run.h"

#include <stdlib.h>

#include "tests/support/chip.h"
#include "tests/support/suites.h"

double run_bound(const test_run *run) {
    if (run->format == TCFFT_BF16)
        return bf16_error_bound(planned_passes(run));
    if (shape_largest_prime(run->shape) > 2)
        return length_error_bound(run->shape);
    bool is_plain = run_type(run) == TCFFT_C2C && run->shape.rank < 3 &&
                    side_is_dense(run, INPUT_SIDE) && side_is_dense(run, OUTPUT_SIDE);
    return is_plain ? error_bound(shape_points(run->shape)) : 8e-4;
}

// Each pass may round a lone BF16 value by as much as 2^-8.
double run_tone_bound(const test_run *run) {
    return length_error_bound(run->shape) +
           (run->format == TCFFT_BF16 ? planned_passes(run) * 0x1p-8 : 0);
}

test_sample *run_noise(const test_run *run, double amplitude, uint64_t seed) {
    size_t count = side_samples(run, INPUT_SIDE);
    test_sample *input = random_samples_as(run->format, count, amplitude, seed);
    if (side_is_real(run, INPUT_SIDE))
        for (size_t i = 0; i < count; i++)
            input[i] &= 0xffff;
    return input;
}

test_sample *run_constant(const test_run *run, double value) {
    size_t count = side_samples(run, INPUT_SIDE);
    test_sample *input = test_allocate(count, sizeof *input);
    for (size_t i = 0; i < count; i++)
        input[i] = sample_from_as(run->format, value);
    return input;
}

void run_on(const test_run *run, const void *in, void *out) {
    tcfftHandle plan = plan_run(run);
    size_t work_bytes = 0;
    SUCCEEDS(tcfftGetSize(plan, &work_bytes));
    test_buffer work_area = {0};
    if (work_bytes > 0 && !run->unguarded) {
        work_area = buffer_create((work_bytes + sizeof(test_sample) - 1) / sizeof(test_sample));
        SUCCEEDS(tcfftSetWorkArea(plan, work_area.data));
    }
    tcfftExecOptions fewer = {.size = sizeof fewer, .flags = TCFFT_WITH_BATCH, .batch = run->batch};
    chip_begin_call();
    tcfftResult result = run->batch == run_planned_batch(run)
                             ? tcfftExec(plan, in, out, run_direction(run))
                             : tcfftExecWithOptions(plan, in, out, run_direction(run), &fewer);
    REQUIRE(result == TCFFT_SUCCESS, "%s: %s", run_name(run), tcfftGetLastErrorMessage());
    chip_end_call();
    SUCCEEDS(tcfftDestroy(plan));
    if (work_area.data) {
        REQUIRE(buffer_guards_are_intact(work_area), "%s: a write fell outside the work area",
                run_name(run));
        buffer_free(work_area);
    }
}

void run_between(const test_run *run, test_buffer in, test_buffer out) {
    run_on(run, in.data, out.data);
}

test_sample *run_transform(const test_run *run, const test_sample *input) {
    test_arrays arrays = arrays_create(run);
    arrays_write_input(&arrays, input);
    run_on(run, arrays.data[INPUT_SIDE], arrays.data[OUTPUT_SIDE]);
    test_sample *result = arrays_read_output(&arrays);
    REQUIRE(run->placement == IN_PLACE || arrays_hold_input(&arrays, input),
            "%s: the input was written", run_name(run));
    arrays_destroy(&arrays);
    return result;
}

double complex *run_reference(const test_run *run, const test_sample *input) {
    if (run->type == TCFFT_R2C)
        return reference_from_real(run->format, run->shape, run->batch, run_scale(run), input);
    if (run->type == TCFFT_C2R)
        return reference_to_real(run->format, run->shape, run->batch, run_scale(run), input);
    return reference_transform_as(run->format, run->shape, run->batch, run_direction(run),
                                  run_scale(run), input);
}

void expect_within(const test_run *run, const test_sample *result, const double complex *expected,
                   double bound) {
    size_t values = shape_points(side_shape(run, OUTPUT_SIDE));
    double error = worst_error_as(run->format, result, expected, values, run->batch);
    REQUIRE(error <= bound, "%s: the error is %.3g, above %.3g", run_name(run), error, bound);
}

void expect_gives(const test_run *run, const test_sample *input, const double complex *expected,
                  double bound) {
    test_sample *result = run_transform(run, input);
    expect_within(run, result, expected, bound);
    free(result);
}

void expect_right(const test_run *run, const test_sample *input) {
    expect_transform_of(run, input, run_transform(run, input));
}

void expect_right_on_noise(const test_run *run, double amplitude) {
    test_sample *input = run_noise(run, amplitude, 1);
    expect_right(run, input);
    free(input);
}

// One reference serves all variants of a direction.
void expect_variants_match_fftw(test_run run, int first, int count) {
    test_sample *input = run_noise(&run, 1, shape_points(run.shape) + (size_t)run.shape.n[0]);
    double complex *expected[2] = {NULL, NULL};
    for (int variant = first; variant < first + count; variant++) {
        run = with_variant(run, variant);
        bool inverse = run_direction(&run) == TCFFT_INVERSE;
        if (!expected[inverse])
            expected[inverse] = run_reference(&run, input);
        expect_gives(&run, input, expected[inverse], run_bound(&run));
    }
    free(expected[0]);
    free(expected[1]);
    free(input);
}

void expect_transform_of(const test_run *run, const test_sample *input, test_sample *result) {
    double complex *expected = run_reference(run, input);
    expect_within(run, result, expected, run_bound(run));
    free(result);
    free(expected);
}

void expect_holds(const test_run *run, const test_sample *input, test_buffer out) {
    expect_transform_of(run, input, buffer_read(out));
}
