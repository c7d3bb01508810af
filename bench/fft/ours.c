#include "bench/fft/ours.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "examples/support/describe.h"
#include "examples/support/fail.h"
#include "examples/support/processor.h"
#include "tests/reference/job_error.h"
#include "tests/reference/random.h"

static void *uploaded(const void *host, size_t bytes) {
    void *memory = processor_allocate(bytes);
    processor_upload(memory, host, bytes);
    return memory;
}

static const float **windows_of(tcfftProblem *problem, test_side side) {
    return side == INPUT_SIDE ? problem->inputWindow : problem->outputWindow;
}

// Hamming's, which unlike Hann's leaves no value unchecked, and can be divided by.
static void make_windows(our_call *call, test_side side) {
    test_shape shape = job_kept_shape(&call->job, side);
    for (int axis = 0; axis < shape.rank; axis++) {
        size_t length = (size_t)shape.n[axis];
        float *window = allocate_or_fail(length, sizeof *window);
        for (size_t i = 0; i < length; i++)
            window[i] = (float)(0.54 - 0.46 * cos(2 * M_PI * (double)i / (double)length));
        windows_of(&call->job.problem, side)[axis] = window;
        call->operands.windows[side][axis] = uploaded(window, length * sizeof *window);
    }
}

// Triangles, evenly spaced in mels up to 8 kHz, and each at least a bin wide on both sides.
static void make_bands(our_call *call) {
    tcfftProblem *p = &call->job.problem;
    long long bins = job_kept_shape(&call->job, OUTPUT_SIDE).n[0];
    float *weights = allocate_or_fail((size_t)p->bands, (size_t)bins * sizeof *weights);
    const double top = 8000.0 / 700;
    for (long long band = 0; band < p->bands; band++) {
        double edges[3];
        for (int i = 0; i < 3; i++)
            edges[i] = (double)(bins - 1) / top *
                       expm1(log1p(top) * (double)(band + i) / (double)(p->bands + 1));
        for (long long bin = 0; bin < bins; bin++) {
            double away = (double)bin - edges[1];
            double width = fmax(away < 0 ? edges[1] - edges[0] : edges[2] - edges[1], 1);
            weights[band * bins + bin] = (float)fmax(1 - fabs(away) / width, 0);
        }
    }
    p->bandWeights = weights;
}

static void make_filter(our_call *call) {
    tcfftFormat format = call->job.problem.filterFormat;
    size_t numbers = job_filter_side(&call->job).extent;
    void *stored = allocate_or_fail(numbers, format_bytes(format));
    test_random random = {1};
    for (size_t i = 0; i < numbers; i++)
        number_store(format, stored, i, random_uniform(&random));
    call->operands.filter = uploaded(stored, numbers * format_bytes(format));
    free(stored);
}

static void allocate_operands(our_call *call) {
    for (job_operand operand = INPUT_GATE; operand < OPERANDS; operand++) {
        job_side side = job_side_of(&call->job, job_operand_side(&call->job, operand));
        if (job_has_operand(&call->job, operand))
            call->operands.arrays[operand] =
                processor_allocate(side.extent * format_bytes(side.format));
    }
}

static tcfftResult prepare_filter(our_call *call) {
    tcfftInfo info = {.size = sizeof info};
    require_tcfft(tcfftGetInfo(call->plan, &info));
    call->spectrum = info.spectrumBytes ? processor_allocate(info.spectrumBytes) : NULL;
    return tcfftPrepareFilter(call->plan, call->spectrum, NULL);
}

bool our_call_create(our_call *call, const bench_problem *problem, bool describe) {
    *call = (our_call){.job = problem->job};
    const test_job *job = &call->job;
    bool has_data = problem_has_data(problem);
    for (test_side side = INPUT_SIDE; side <= OUTPUT_SIDE; side++)
        if (has_data && problem->windows[side])
            make_windows(call, side);
    if (has_data && job->problem.bands)
        make_bands(call);
    if (has_data && job_filters(job))
        make_filter(call);
    if (job->watches_overflow)
        call->operands.overflow_flag = uploaded(&(int){0}, sizeof(int));
    tcfftProblem planned = job->problem;
    planned.filter = call->operands.filter;
    planned.overflowFlag = call->operands.overflow_flag;
    if (job_has(job, TCFFT_WINDOW_PER_CALL))
        windows_of(&planned, job_signal_side(job))[0] = NULL;
    call->result = tcfftPlan(&call->plan, &planned);
    if (call->result == TCFFT_SUCCESS)
        call->result = tcfftSetScale(call->plan, job->scale, job->scale);
    if (call->result == TCFFT_SUCCESS && job->prepares)
        call->result = prepare_filter(call);
    if (!our_call_succeeded(call)) {
        our_call_destroy(call);
        return false;
    }
    if (!has_data)
        fail("a call of %s has no values, or more than 2^36", job->origin);
    allocate_operands(call);
    if (describe)
        print_plan(stderr, call->plan);
    char text[512];
    require_tcfft(tcfftDescribe(call->plan, text, sizeof text, NULL));
    call->bound = job_promised_bound(job, described_passes(text));
    return true;
}

void our_call_destroy(our_call *call) {
    if (call->plan > 0)
        require_tcfft(tcfftDestroy(call->plan));
    for (test_side side = INPUT_SIDE; side <= OUTPUT_SIDE; side++)
        for (int axis = 0; axis < 3; axis++) {
            free((void *)windows_of(&call->job.problem, side)[axis]);
            processor_free(call->operands.windows[side][axis]);
        }
    processor_free(call->operands.filter);
    processor_free(call->operands.overflow_flag);
    for (job_operand operand = INPUT_GATE; operand < OPERANDS; operand++)
        processor_free(call->operands.arrays[operand]);
    processor_free(call->spectrum);
    free((void *)call->job.problem.bandWeights);
}

void our_run(void *context) {
    our_call *call = context;
    const test_job *job = &call->job;
    tcfftExecOptions options = {.size = sizeof options,
                                .window = call->operands.windows[job_signal_side(job)][0],
                                .secondInput = call->operands.arrays[SECOND_INPUT],
                                .inputGate = call->operands.arrays[INPUT_GATE],
                                .outputGate = call->operands.arrays[OUTPUT_GATE],
                                .spectrum = call->spectrum};
    options.flags = (job_has(job, TCFFT_WINDOW_PER_CALL) ? TCFFT_WITH_WINDOW : 0) |
                    (options.secondInput ? TCFFT_WITH_SECOND_INPUT : 0) |
                    (options.inputGate || options.outputGate ? TCFFT_WITH_GATES : 0) |
                    (options.spectrum ? TCFFT_WITH_SPECTRUM : 0);
    int direction = job_direction(job);
    if (call->result != TCFFT_SUCCESS)
        return;
    if (job->problem.memoryBudget)
        call->result = tcfftExecHost(call->plan, call->in, call->out, direction);
    else if (options.flags)
        call->result = tcfftExecWithOptions(call->plan, call->in, call->out, direction, &options);
    else
        call->result = tcfftExec(call->plan, call->in, call->out, direction);
}

bool our_call_succeeded(const our_call *call) {
    if (call->result != TCFFT_SUCCESS)
        (void)fprintf(stderr, "%s: %s: %s\n", call->job.origin, tcfftGetErrorString(call->result),
                      tcfftGetLastErrorMessage());
    return call->result == TCFFT_SUCCESS;
}
