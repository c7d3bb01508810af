// These streams are the library's own, so only its kernels ever follow each other there.
#include "stencil/launch.h"

#include "runtime/sizes.h"

// Each run of planes reads the radius again at both ends, but a few long runs share out badly.
enum { SHORTEST_RUN = 8, LONGEST_RUN = 64 };

static stencil_grid grid_of(const stencil_plan *plan) {
    return (stencil_grid){.row_bytes = plan->layout.row_bytes,
                          .plane_bytes = plan->layout.plane_bytes,
                          .nz = (int32_t)plan->problem.nz,
                          .ny = (int32_t)plan->problem.ny,
                          .nx = (int32_t)plan->problem.nx,
                          // In core nothing wraps, however thin the grid.
                          .ring = plan->layout.in_core ? INT32_MAX : (int32_t)plan->layout.ring};
}

static stencil_number number_of(const stencil_problem *problem, double value) {
    return problem->value_bytes == sizeof(float) ? (stencil_number){.fp32 = (float)value}
                                                 : (stencil_number){.fp64 = value};
}

static void set_weights(const stencil_problem *problem, stencil_step *step) {
    double centre = 0;
    for (int axis = 0; axis < STENCIL_AXES; axis++) {
        centre += problem->weights[axis][STENCIL_MAX_RADIUS];
        for (int tap = 0; tap < STENCIL_TAPS; tap++)
            step->weights[axis][tap] = number_of(problem, problem->weights[axis][tap]);
    }
    step->centre = number_of(problem, centre);
}

tc_status stencil_launch_step(const stencil_plan *plan, stencil_planes planes, size_t steps_before,
                              double factor, void *stream) {
    const stencil_problem *problem = &plan->problem;
    size_t count = planes.end - planes.first;
    size_t across = tc_ceil_div(plan->layout.row_bytes / STENCIL_VECTOR_BYTES,
                                (size_t)plan->step_kernel->tile_vectors);
    size_t tiles = across * tc_ceil_div(problem->ny, (size_t)plan->step_kernel->tile_rows);
    size_t runs_to_fill = tc_min((size_t)plan->step.resident_blocks / tiles, count / SHORTEST_RUN);
    size_t run = tc_ceil_div(count, tc_max(runs_to_fill, tc_ceil_div(count, LONGEST_RUN)));
    stencil_step step = {
        .grid = grid_of(plan),
        .now = stencil_ring(plan, STENCIL_NOW, steps_before),
        .next = stencil_ring(plan, STENCIL_PREVIOUS, steps_before),
        .factors = problem->per_cell ? stencil_ring(plan, STENCIL_FACTORS, 0) : NULL,
        .not_finite = plan->not_finite,
        .first = (int32_t)planes.first,
        .end = (int32_t)planes.end,
        .run = (int32_t)run,
        .tiles_across = (uint32_t)across,
        .tiles = (uint32_t)tiles,
        .order = (uint32_t)problem->order,
        .factor = number_of(problem, factor),
    };
    set_weights(problem, &step);
    return tc_device_launch(&plan->device, &plan->step, (uint32_t)(tiles * tc_ceil_div(count, run)),
                            &step, stream, true);
}

tc_status stencil_launch_coding(const stencil_plan *plan, tc_direction direction,
                                stencil_planes planes, int field, size_t steps_before, void *packed,
                                void *stream) {
    const tc_function *function = direction == TC_UPLOAD ? &plan->decode : &plan->encode;
    size_t across = tc_ceil_div(plan->problem.nx, STENCIL_CUBE);
    size_t cubes = across * tc_ceil_div(plan->problem.ny, STENCIL_CUBE);
    stencil_coding coding = {
        .grid = grid_of(plan),
        .field = stencil_ring(plan, field, steps_before),
        .base = field == STENCIL_PREVIOUS ? stencil_ring(plan, STENCIL_NOW, steps_before) : NULL,
        .packed = packed,
        .not_finite = plan->not_finite,
        .first = (int32_t)planes.first,
        .cubes_across = (uint32_t)across,
        .cubes = (uint32_t)cubes,
        .words = (uint32_t)(2 * plan->problem.bits),
    };
    size_t blocks = tc_ceil_div(planes.end - planes.first, STENCIL_CUBE) *
                    tc_ceil_div(cubes, (size_t)function->kernel->threads);
    return tc_device_launch(&plan->device, function, (uint32_t)blocks, &coding, stream, true);
}
