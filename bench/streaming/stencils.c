// The acoustic wave: in core beside a copy, and out of core with and without compression.
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/streaming/host.h"
#include "bench/support/timing.h"
#include "examples/support/cuda_check.h"
#include "examples/support/stopwatch.h"
#include "tcstencil.h"

enum { PREVIOUS, NOW, FACTOR, ARRAYS };

static void require(tcstencilResult result) {
    if (result != TCSTENCIL_SUCCESS)
        fail("%s", tcstencilGetLastErrorMessage());
}

typedef struct {
    tcstencilProblem problem;
    size_t side, cells, bytes;
    void *arrays[ARRAYS];
} cube;

static cube cube_of(long long side, tcstencilType type, unsigned flags) {
    size_t cells = (size_t)(side * side * side);
    return (cube){{sizeof(tcstencilProblem), {side, side, side}, .type = type, .flags = flags},
                  (size_t)side,
                  cells,
                  cells * (type == TCSTENCIL_FP64 ? 8 : 4),
                  {0}};
}

// Ripples with a little noise, in a medium that varies from cell to cell.
static double start_value(int array, size_t cell) {
    double ripple = (double)(cell % 64 * (64 - cell % 64)) / 1024;
    return array == FACTOR ? 0.08 + 0.02 * noise_at(~cell) : ripple + 0.01 * noise_at(cell);
}

static void fill(void *context, size_t first, size_t end, int thread) {
    (void)thread;
    const cube *grid = context;
    for (int array = 0; array < ARRAYS; array++) {
        for (size_t cell = first; cell < end; cell++) {
            if (grid->problem.type == TCSTENCIL_FP64)
                ((double *)grid->arrays[array])[cell] = start_value(array, cell);
            else
                ((float *)grid->arrays[array])[cell] = (float)start_value(array, cell);
        }
    }
}

static void copy_arrays(const cube *to, const cube *from) {
    for (int array = 0; array < ARRAYS; array++)
        REQUIRE_CUDA(
            cudaMemcpy(to->arrays[array], from->arrays[array], to->bytes, cudaMemcpyDefault));
}

static cube copy_to_device(const cube *host) {
    cube device = *host;
    for (int array = 0; array < ARRAYS; array++)
        REQUIRE_CUDA(cudaMalloc(&device.arrays[array], host->bytes));
    copy_arrays(&device, host);
    return device;
}

static double seconds_for(tcstencilHandle plan, const cube *grid, const void *factor, int steps) {
    double start = wall_ms();
    require(
        tcstencilExec(plan, grid->arrays[PREVIOUS], grid->arrays[NOW], factor, steps, NULL, NULL));
    return (wall_ms() - start) / 1e3;
}

// ---- In core

static void check_first_step(const cube *grid) {
    static const double weights[] = {-205.0 / 144, 8.0 / 5, -1.0 / 5, 8.0 / 315, -1.0 / 560};
    bool wide = grid->problem.type == TCSTENCIL_FP64;
    for (size_t cell = 0; cell < grid->cells; cell += grid->cells / 997) {
        double sum = 0;
        for (size_t stride = 1; stride < grid->cells; stride *= grid->side)
            for (size_t d = 0, at = cell / stride % grid->side; d <= 4; d++)
                sum +=
                    weights[d] * ((at >= d ? start_value(NOW, cell - d * stride) : 0) +
                                  (at + d < grid->side ? start_value(NOW, cell + d * stride) : 0));
        double wanted =
            start_value(NOW, cell) + start_value(FACTOR, grid->problem.flags ? cell : 0) * sum;
        union {
            float narrow;
            double wide;
        } got;
        size_t bytes = grid->bytes / grid->cells;
        REQUIRE_CUDA(
            cudaMemcpy(&got, (char *)grid->arrays[NOW] + cell * bytes, bytes, cudaMemcpyDefault));
        if (!(fabs((wide ? got.wide : got.narrow) - wanted) < (wide ? 1e-14 : 1e-6)))
            fail("cell %zu is wrong after one step", cell);
    }
}

// The difference of two calls leaves out the copies into and out of the plan.
static void time_in_core(const cube *host, unsigned flags) {
    enum { STEPS = 64 };
    cube grid = copy_to_device(host);
    grid.problem.flags = flags;
    const void *factor = (flags ? &grid : host)->arrays[FACTOR];
    tcstencilHandle plan = 0;
    require(tcstencilPlan(&plan, &grid.problem));
    (void)seconds_for(plan, &grid, factor, 1);
    check_first_step(&grid);
    double few = seconds_for(plan, &grid, factor, 4);
    double step = (seconds_for(plan, &grid, factor, 4 + STEPS) - few) / STEPS;
    double rate = (flags ? 4 : 3) * (double)grid.bytes / step;
    double copy_rate =
        2e3 * (double)grid.bytes /
        time_copy(grid.arrays[PREVIOUS], grid.arrays[NOW], grid.bytes, DEFAULT_SAMPLES);
    printf("in core, %zu^3, FP%zu, %-16s %6.3f ms a step, %4.0f GB/s, %.0f%% of a copy\n",
           grid.side, 8 * grid.bytes / grid.cells,
           flags ? "factor per cell:" : "one factor:", 1e3 * step, rate / 1e9,
           100 * rate / copy_rate);
    require(tcstencilDestroy(plan));
    for (int array = 0; array < ARRAYS; array++)
        REQUIRE_CUDA(cudaFree(grid.arrays[array]));
}

void bench_stencils_in_core(void) {
    for (tcstencilType type = TCSTENCIL_FP32; type <= TCSTENCIL_FP64; type++) {
        cube host = cube_of(512, type, 0);
        for (int array = 0; array < ARRAYS; array++)
            host.arrays[array] = allocate_or_fail(host.bytes, 1);
        in_parallel(fill, &host, host.cells);
        time_in_core(&host, TCSTENCIL_PER_CELL_FACTOR);
        time_in_core(&host, 0);
        for (int array = 0; array < ARRAYS; array++)
            free(host.arrays[array]);
    }
}

// ---- Out of core

enum { LONG_RUN = 144 };

typedef struct {
    const float *got, *wanted;
    double errors[HOST_THREADS], norms[HOST_THREADS];
} comparison;

static void compare(void *context, size_t first, size_t end, int thread) {
    comparison *both = context;
    double error = 0;
    double norm = 0;
    for (size_t cell = first; cell < end; cell++) {
        double difference = both->got[cell] - both->wanted[cell];
        error += difference * difference;
        norm += both->wanted[cell] * both->wanted[cell];
    }
    both->errors[thread] = error;
    both->norms[thread] = norm;
}

// The host's factors have been sent by now, so their array is free to take the in-core result.
static double error_of(const cube *host, const cube *finished) {
    REQUIRE_CUDA(
        cudaMemcpy(host->arrays[FACTOR], finished->arrays[NOW], host->bytes, cudaMemcpyDefault));
    comparison both = {.got = host->arrays[NOW], .wanted = host->arrays[FACTOR]};
    in_parallel(compare, &both, host->cells);
    for (int thread = 1; thread < HOST_THREADS; thread++) {
        both.errors[0] += both.errors[thread];
        both.norms[0] += both.norms[thread];
    }
    return sqrt(both.errors[0] / both.norms[0]);
}

void bench_stencils_out_of_core(void) {
    static const struct {
        int visit_steps, bits;
    } settings[] = {{12, 0}, {12, 16}, {36, 0}, {48, 0}, {0, 0}};
    cube host = cube_of(1024, TCSTENCIL_FP32, TCSTENCIL_PER_CELL_FACTOR);
    for (int array = 0; array < ARRAYS; array++)
        host.arrays[array] = pinned_array(array);
    in_parallel(fill, &host, host.cells);
    time_in_core(&host, TCSTENCIL_PER_CELL_FACTOR);
    cube start = copy_to_device(&host);
    cube finished = copy_to_device(&start);
    tcstencilHandle plan = 0;
    require(tcstencilPlan(&plan, &host.problem));
    (void)seconds_for(plan, &finished, finished.arrays[FACTOR], LONG_RUN);
    require(tcstencilDestroy(plan));

    double baseline = 0;
    host.problem.memoryBudget = ARRAYS * host.bytes / 4;
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        host.problem.stepsPerVisit = settings[i].visit_steps;
        host.problem.bits = settings[i].bits;
        tcstencilInfo info = {.size = sizeof info};
        require(tcstencilPlan(&plan, &host.problem));
        require(tcstencilGetInfo(plan, &info));
        copy_arrays(&host, &start);
        double seconds = seconds_for(plan, &host, host.arrays[FACTOR], LONG_RUN);
        require(tcstencilDestroy(plan));
        double error = error_of(&host, &finished);
        if (!(error <= (settings[i].bits ? 1e-3 : 0)))
            fail("the out-of-core result is off by %g", error);
        baseline = i ? baseline : seconds;
        printf(
            "out of core, 1024^3 in 3 GiB, %2d bits, %2d steps a visit, slabs of %2lld: %.3f s for "
            "%d steps, %.2f times as fast, error %.1e\n",
            settings[i].bits ? settings[i].bits : 32, info.stepsPerVisit, info.slabPlanes, seconds,
            LONG_RUN, baseline / seconds, error);
    }
    for (int array = 0; array < ARRAYS; array++) {
        REQUIRE_CUDA(cudaFree(start.arrays[array]));
        REQUIRE_CUDA(cudaFree(finished.arrays[array]));
    }
}
