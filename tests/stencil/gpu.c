// What needs a GPU: each kind of memory, real overlap, and the long accuracy job.
#include <stdio.h>

#include "tests/stencil/grids.h"
#include "tests/support/cuda_ok.h"

enum { PAGEABLE, PINNED, MANAGED, DEVICE, MEMORY_KINDS };

static void *copy_into(int kind, void *from, size_t bytes) {
    void *memory = from;
    if (kind == PAGEABLE)
        return memory;
    CUDA_OK(kind == PINNED    ? cudaMallocHost(&memory, bytes)
            : kind == MANAGED ? cudaMallocManaged(&memory, bytes, cudaMemAttachGlobal)
                              : cudaMalloc(&memory, bytes));
    CUDA_OK(cudaMemcpy(memory, from, bytes, cudaMemcpyDefault));
    return memory;
}

static void move_back(int kind, void *to, void *memory, size_t bytes) {
    if (kind == PAGEABLE)
        return;
    CUDA_OK(cudaMemcpy(to, memory, bytes, cudaMemcpyDefault));
    CUDA_OK(kind == PINNED ? cudaFreeHost(memory) : cudaFree(memory));
}

// Large enough for copies and kernels to overlap; with padded rows and without, exact and not.
LOOP_TEST(every_kind_of_memory_gives_the_same_bits, 0, 4 * MEMORY_KINDS) {
    int kind = _i % MEMORY_KINDS;
    bool packed = _i / MEMORY_KINDS / 2;
    grid got = grid_of_noise(PROBLEM(301, 130, 260 - _i / MEMORY_KINDS % 2, .stepsPerVisit = 5,
                                     .flags = TCSTENCIL_PER_CELL_FACTOR, .bits = packed ? 16 : 0));
    grid wanted = grid_advanced_in_core(&got, 23);
    got.problem.memoryBudget = got.bytes;
    grid placed = got;
    for (int array = 0; array < ARRAYS; array++)
        placed.arrays[array] = copy_into(kind, got.arrays[array], got.bytes);
    ck_assert(!grid_advance(&placed, 23).inCore);
    for (int array = 0; array < ARRAYS; array++)
        move_back(kind, got.arrays[array], placed.arrays[array], got.bytes);
    ck_assert(packed ? grid_error(&got, &wanted, NOW) < 4e-4 : grids_equal(&got, &wanted));
    grid_free(&got);
    grid_free(&wanted);
}

LOOP_TEST(the_accuracy_job_keeps_its_bound, 0, 4) {
    bool wide = _i % 2;
    grid got = grid_of_pulse(
        PROBLEM(128, 128, 128, .type = (tcstencilType)wide, .stepsPerVisit = 12,
                .flags = _i / 2 ? TCSTENCIL_PER_CELL_FACTOR : 0, .bits = wide ? 32 : 16),
        4);
    grid wanted = grid_advanced_in_core(&got, 4320);
    got.problem.memoryBudget = (2 + (size_t)_i / 2) * got.bytes;
    ck_assert(!grid_advance(&got, 4320).inCore);
    double error = grid_error(&got, &wanted, NOW);
    printf("The accuracy job in FP%d at 2:1, %s: error %.2e\n", wide ? 64 : 32,
           _i / 2 ? "factor per cell" : "one factor", error);
    ck_assert_double_le(error, wide ? 1e-6 : 1e-3);
    grid_free(&got);
    grid_free(&wanted);
}

TEST(a_plan_outlives_a_reset) {
    grid start = grid_of_noise(PROBLEM(16, 16, 16, .flags = 0));
    tcstencilInfo info = {.size = sizeof info};
    tcstencilHandle plan = grid_plan(&start, &info);
    CUDA_OK(cudaDeviceReset());
    EXPECT(tcstencilExec(plan, start.arrays[PREVIOUS], start.arrays[NOW], NULL, 1, NULL, NULL),
           TCSTENCIL_INVALID_DEVICE, "reset or destroyed");
    SUCCEEDS(tcstencilDestroy(plan));
    grid_free(&start);
}

void add_backend_tests(Suite *suite) {
    TCase *tests = add_case(suite, "large", 0);
    tcase_set_tags(tests, "large"); // too slow for compute-sanitizer
    add_file_tests(tests);
}
