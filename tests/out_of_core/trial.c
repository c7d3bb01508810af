#include "tests/out_of_core/trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/samples.h"

static void fill_with_noise(void *buffer, tcfftFormat format, size_t bytes) {
    test_sample *noise =
        random_samples_as(format == TCFFT_FP16 ? format : TCFFT_BF16, bytes / 4, 1, bytes);
    memcpy(buffer, noise, bytes); // two BF16 numbers make a fine FP32 one, or any integers
    free(noise);
}

void trial_open(trial *opened) {
    opened->in = buffer_allocate(opened->bytes);
    opened->out = opened->in_place ? opened->in : buffer_allocate(opened->bytes);
    opened->wanted = buffer_allocate(opened->bytes);
    memset(opened->out, 0, opened->bytes);
    fill_with_noise(opened->in, opened->problem.inputFormat, opened->bytes);
    if (opened->problem.operation != TCFFT_TRANSFORM) {
        void *filter = buffer_allocate(opened->bytes);
        fill_with_noise(filter, opened->problem.filterFormat, opened->bytes);
        opened->problem.filter = filter;
    }
}

void trial_expect(const trial *run) {
    tcfftProblem ordinary = run->problem;
    ordinary.memoryBudget = 0;
    memcpy(run->wanted, run->out, run->bytes);
    tcfftHandle plan = 0;
    SUCCEEDS(tcfftPlan(&plan, &ordinary));
    SUCCEEDS(tcfftSetScale(plan, run->scale, run->scale));
    SUCCEEDS(tcfftExec(plan, run->in_place ? run->wanted : run->in, run->wanted, run->direction));
    wait_for_kernels();
    SUCCEEDS(tcfftDestroy(plan));
}

tcfftHandle trial_plan(const trial *run, int trips) {
    tcfftHandle plan = 0;
    size_t bytes = 0;
    char text[64];
    char words[32];
    SUCCEEDS(tcfftPlan(&plan, &run->problem));
    SUCCEEDS(tcfftSetScale(plan, run->scale, run->scale));
    SUCCEEDS(tcfftGetSize(plan, &bytes));
    ck_assert(bytes > 0 && bytes <= run->problem.memoryBudget);
    SUCCEEDS(tcfftDescribe(plan, text, sizeof text, NULL));
    (void)snprintf(words, sizeof words, "trip 1 of %d ", trips);
    ck_assert_msg(strstr(text, words), "%s", text);
    return plan;
}

static double complex word_value(const trial *run, const void *buffer, size_t word) {
    if (run->problem.outputFormat == TCFFT_FP32 || run->problem.flags & TCFFT_POWER)
        return ((const float *)buffer)[word];
    return sample_value_as(run->problem.outputFormat, ((const test_sample *)buffer)[word]);
}

double trial_error(const trial *run, size_t bytes) {
    double error = 0;
    double norm = 0;
    for (size_t word = 0; word < bytes / 4; word++) {
        double complex wanted = word_value(run, run->wanted, word);
        error += pow(cabs(word_value(run, run->out, word) - wanted), 2);
        norm += pow(cabs(wanted), 2);
    }
    return sqrt(error / norm);
}

void trial_close(trial *closed) {
    buffer_free(closed->in);
    if (!closed->in_place)
        buffer_free(closed->out);
    buffer_free(closed->wanted);
    buffer_free((void *)closed->problem.filter);
}

size_t least_budget(tcfftProblem problem) {
    static const char words[] = "the least that would work is ";
    tcfftHandle plan = 0;
    problem.memoryBudget = 1;
    FAILS(tcfftPlan(&plan, &problem), TCFFT_INVALID_SIZE, words);
    return strtoull(strstr(tcfftGetLastErrorMessage(), words) + strlen(words), NULL, 10);
}
