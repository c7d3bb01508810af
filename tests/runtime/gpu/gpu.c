#include "tests/runtime/gpu/gpu.h"

#include <math.h>
#include <stdbool.h>

#include "tests/support/runner.h"

static _Alignas(16) uint32_t input[ALL_WORDS];

trial prepare_trial(trial_kind kind, uint32_t cluster_blocks) {
    void *memory = NULL;
    size_t bytes = 2 * sizeof input + COUNTERS * sizeof *input;
    make_trial_input(kind, input);
    CUDA_OK(cudaMalloc(&memory, bytes));
    CUDA_OK(cudaMemset(memory, 0x55, bytes));
    CUDA_OK(cudaMemcpy(memory, input, sizeof input, cudaMemcpyHostToDevice));
    CUDA_OK(cudaDeviceSynchronize());
    uint32_t *in = memory;
    uint32_t *out = in + ALL_WORDS;
    return (trial){.arguments = {in, out, out + ALL_WORDS, kind, cluster_blocks}};
}

void finish_trial(const trial *run, uint32_t *out) {
    CUDA_OK(cudaDeviceSynchronize());
    CUDA_OK(cudaMemcpy(out, run->arguments.out, sizeof input, cudaMemcpyDeviceToHost));
    CUDA_OK(cudaFree((void *)run->arguments.in));
}

static bool agrees(trial_kind kind, uint32_t index, uint32_t gpu, uint32_t emulated) {
    float difference = fabsf(word_as_float(gpu) - word_as_float(emulated));
    if (gpu == emulated)
        return true;
    switch (kind) {
    case TRIAL_UNPACK:
        return isnan(word_as_float(gpu)) && isnan(word_as_float(emulated));
    case TRIAL_SINCOS:
        return difference <= 1e-6F;
    case TRIAL_MMA:
    case TRIAL_MMA_BF16:
    case TRIAL_MMA_NARROW:
    case TRIAL_MMA_BY_SYNC:
        // Tensor cores truncate as they sum. Odd blocks have the tiny operands.
        return index % WORDS >= 8 && difference <= (index / BLOCK_WORDS % 2 ? 0x1p-13F : 1) * 1e-5F;
    default:
        return false;
    }
}

void expect_as_emulated(const trial *run) {
    static uint32_t gpu[ALL_WORDS];
    static _Alignas(16) uint32_t emulated[ALL_WORDS];
    uint32_t counters[COUNTERS];
    trial_kind kind = run->arguments.kind;
    finish_trial(run, gpu);
    make_trial_input(kind, input);
    trial on_host = {.arguments = {input, emulated, counters, kind, run->arguments.cluster_blocks}};
    SUCCEEDS(emulate_trial(&on_host));
    for (uint32_t i = 0; i < ALL_WORDS; i++)
        REQUIRE(agrees(kind, i, gpu[i], emulated[i]),
                "trial %d, block %u, thread %u, word %u: the GPU gave %#x, and the emulator %#x",
                kind, i / BLOCK_WORDS, i / WORDS % THREADS, i % WORDS, gpu[i], emulated[i]);
}

int main(void) {
    Suite *suite = suite_create("device");
    TCase *tests = add_case(suite, "GPU", 0);
    add_context_tests(tests);
    add_primitive_tests(tests);
    return run_suite(suite, CK_NOFORK);
}
