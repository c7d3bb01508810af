#include "tests/api/probe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/reference/job_spec.h"
#include "tests/support/buffer.h"

enum { FORWARD_SCALE = 3, INVERSE_SCALE = 5 };

// Each transform is an impulse of its own height at the origin, which transforms to a constant.
static void write_impulses(uint16_t *input, const job_side *in) {
    for (size_t i = 0; i < in->values; i++) {
        size_t at = job_position(in, i);
        number_store(in->format, input, at + (size_t)in->imaginary, 0);
        number_store(in->format, input, at,
                     i % in->item_values ? 0 : (double)(1 + i / in->item_values % 31));
    }
}

void probe_plan(tcfftHandle plan, const tcfftProblem *layout, int distance,
                const tcfftExecOptions *options) {
    test_job job = {.problem = *layout, .in_place = distance == 0};
    job_side in = job_side_of(&job, INPUT_SIDE);
    job_side out = job_side_of(&job, OUTPUT_SIDE);
    long long gap = distance == PROBE_APART ? (long long)(in.extent + 1) / 2 * 2 : distance;
    size_t in_start = (size_t)(gap < 0 ? -gap : 0);
    size_t out_start = (size_t)(gap < 0 ? 0 : gap);
    test_buffer buffer =
        buffer_create(((size_t)llabs(gap) + in.extent + out.extent) * sizeof(uint16_t));
    uint16_t *memory = (uint16_t *)buffer.data;
    uint16_t *before = buffer_read(buffer);
    write_impulses(before + in_start, &in);
    buffer_write(buffer, before);
    SUCCEEDS(tcfftSetScale(plan, FORWARD_SCALE, INVERSE_SCALE));
    const tcfftExecOptions none = {.size = sizeof none};
    // A real transform ignores the direction, so it gets none.
    int direction = layout->type == TCFFT_R2C || layout->type == TCFFT_C2R ? 0 : TCFFT_FORWARD;
    SUCCEEDS(tcfftExecWithOptions(plan, memory + in_start, memory + out_start, direction,
                                  options ? options : &none));
    uint16_t *after = buffer_read(buffer);

    double scale = layout->type == TCFFT_C2R ? INVERSE_SCALE : FORWARD_SCALE;
    double tolerance = in.format == TCFFT_BF16 ? 0x1p-7 : 0x1p-8;
    for (size_t i = 0; i < out.values; i++) {
        size_t origin = in_start + job_position(&in, i / out.item_values * in.item_values);
        double height = scale * number_load(in.format, before, origin);
        for (int part = 0; part < out.element; part++) {
            size_t place = out_start + job_position(&out, i) + (size_t)part;
            double value = number_load(out.format, after, place);
            REQUIRE(fabs(value - (part ? 0 : height)) <= tolerance * height,
                    "part %d of output %zu is %g, under an impulse of %g", part, i, value, height);
            after[place] = before[place];
        }
    }
    // In place, what is left of the input is undefined.
    for (size_t i = 0; job.in_place && i < in.values; i++) {
        size_t place = job_position(&in, i);
        memcpy(&after[place], &before[place], (size_t)in.element * sizeof *after);
    }
    REQUIRE(memcmp(before, after, buffer.bytes) == 0, "a write fell outside the output's elements");
    buffer_destroy(buffer);
    free(after);
    free(before);
}

tcfftHandle plan_problem(tcfftProblem problem) {
    tcfftHandle plan = 0;
    problem.size = sizeof problem;
    SUCCEEDS(tcfftPlan(&plan, &problem));
    return plan;
}
