#include "tests/runtime/trials.h"

#include <string.h>

#include "runtime/code.h"
#include "runtime/half.h"

TC_DECLARE_KERNEL(exercise);
TC_DECLARE_KERNEL(exchange);

tc_kernel trial_kernel(const trial *run) {
    tc_kernel kernel = {
        .name = "exercise",
        .code = TC_KERNEL_CODE(exercise),
        .threads = THREADS,
        .cluster_blocks = 1,
        .shared_bytes = BLOCK_WORDS * sizeof(uint32_t) + run->extra_shared_bytes,
        .argument_bytes = sizeof run->arguments,
    };
    if (run->arguments.kind >= TRIAL_EXCHANGE) {
        kernel.name = "exchange";
        kernel.code = TC_KERNEL_CODE(exchange);
        kernel.shared_bytes += 8; // its inbox
        kernel.cluster_blocks = (int)run->arguments.cluster_blocks;
    }
    return kernel;
}

tc_status run_trial(const trial *run) {
    tc_kernel kernel = trial_kernel(run);
    tc_device device;
    tc_function function;
    TC_TRY(tc_device_open(&device));
    TC_TRY(tc_device_load(&device, &kernel, &function));
    TC_TRY(
        tc_device_zero(&device, run->arguments.counters, COUNTERS * sizeof(uint32_t), run->stream));
    return tc_device_launch(&device, &function, BLOCKS, &run->arguments, run->stream, false);
}

float word_as_float(uint32_t word) {
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
}

static uint32_t float_as_word(float value) {
    uint32_t word;
    memcpy(&word, &value, sizeof word);
    return word;
}

static uint32_t next_word(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

// In [-1, 1).
static float next_float(uint64_t *state) {
    return (float)(next_word(state) >> 8) * 0x1p-23F - 1;
}

// Every other one lies halfway between two halves. They run from under the least to over the most.
static uint32_t float_to_round(uint64_t *state, uint32_t index) {
    uint32_t exponent = 100 + next_word(state) % 45;
    uint32_t word = (next_word(state) & 0x807fffffU) | exponent << 23;
    return index / 2 % 2 ? word : (word & ~0x1fffU) | 0x1000U;
}

static uint32_t operand_of(trial_kind kind, float value) {
    return kind == TRIAL_MMA_BF16 ? float_as_word(value) >> 16 : tc_float_to_half(value);
}

// Odd blocks get subnormal halves in b. Their sums start from zero, so that those matter.
static uint32_t matrix_word(trial_kind kind, uint64_t *state, uint32_t index) {
    int tiny = index / BLOCK_WORDS % 2 == 1;
    if (index % WORDS >= 8)
        return tiny ? 0 : float_as_word(next_float(state));
    float scale = tiny && index % WORDS >= 4 ? 0x1p-15F : 1;
    uint32_t low = operand_of(kind, scale * next_float(state));
    return low | operand_of(kind, scale * next_float(state)) << 16;
}

void make_trial_input(trial_kind kind, uint32_t *words) {
    uint64_t state = 1;
    for (uint32_t i = 0; i < ALL_WORDS; i++) {
        if (kind == TRIAL_PACK)
            words[i] = float_to_round(&state, i);
        else if (kind == TRIAL_UNPACK) // the even words hold every half
            words[i] = i | (i + 1) << 16;
        else if (kind == TRIAL_SINCOS)
            words[i] = float_as_word(3.1415926F * next_float(&state));
        else if (kind >= TRIAL_MMA && kind <= TRIAL_MMA_BY_WMMA)
            words[i] = matrix_word(kind, &state, i);
        else
            words[i] = next_word(&state);
    }
}
