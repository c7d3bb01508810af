#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/backend.h"
#include "tests/support/chip.h"
#include "tests/support/job.h"
#include "tests/support/suites.h"

static const float **frames_window(const test_job *job, tcfftProblem *problem) {
    return job_signal_side(job) == INPUT_SIDE ? problem->inputWindow : problem->outputWindow;
}

static tcfftProblem planned_problem(const test_job *job) {
    tcfftProblem problem = job->problem;
    problem.size = sizeof problem;
    if (job->window_per_call) {
        problem.flags |= TCFFT_WINDOW_PER_CALL;
        *frames_window(job, &problem) = NULL;
    }
    if (job->planned_frames) {
        problem.flags |= TCFFT_VARIABLE_LENGTH;
        problem.signalLength = job->planned_length;
        problem.frames = job->planned_frames;
    }
    return problem;
}

tcfftDataType job_data_type(const test_job *job, test_side side) {
    static const tcfftDataType types[FORMATS][2] = {
        {TCFFT_C_16F, TCFFT_R_16F}, {TCFFT_C_16BF, TCFFT_R_16BF}, {TCFFT_C_32F, TCFFT_R_32F},
        {TCFFT_C_8I, TCFFT_R_8I},   {TCFFT_C_8U, TCFFT_R_8U},     {TCFFT_C_16I, TCFFT_R_16I}};
    tcfftFormat format = side == INPUT_SIDE ? job->problem.inputFormat : job->problem.outputFormat;
    return types[format][job_is_real(job, side)];
}

// One side in cuFFT's terms, for the calls that take long long and those that take int.
typedef struct {
    long long embed[3], stride, distance;
    int int_embed[3];
} advanced_layout;

static advanced_layout advanced_layout_of(const test_job *job, test_side side) {
    const tcfftProblem *p = &job->problem;
    const long long *strides = side == INPUT_SIDE ? p->inputStride : p->outputStride;
    advanced_layout layout = {.stride = strides[p->rank - 1]};
    layout.distance = side == INPUT_SIDE ? p->inputBatchStride[0] : p->outputBatchStride[0];
    for (int axis = 0; axis < p->rank && !job_is_dense(job, side); axis++) {
        layout.embed[axis] =
            axis ? strides[axis - 1] / strides[axis] : job_kept_shape(job, side).n[0];
        layout.int_embed[axis] = (int)layout.embed[axis];
    }
    return layout;
}

static tcfftResult plan_many(tcfftHandle *plan, const test_job *job) {
    const tcfftProblem *p = &job->problem;
    advanced_layout in = advanced_layout_of(job, INPUT_SIDE);
    advanced_layout out = advanced_layout_of(job, OUTPUT_SIDE);
    bool dense = job_is_dense(job, INPUT_SIDE);
    if (job->planner == BY_PLAN_MANY)
        return tcfftPlanMany(plan, p->rank, (int[]){(int)p->n[0], (int)p->n[1], (int)p->n[2]},
                             dense ? NULL : in.int_embed, (int)in.stride, (int)in.distance,
                             dense ? NULL : out.int_embed, (int)out.stride, (int)out.distance,
                             p->type, (int)p->batch[0]);
    tcfftDataType execution = job_is_single(job)             ? TCFFT_C_32F
                              : p->inputFormat == TCFFT_BF16 ? TCFFT_C_16BF
                                                             : TCFFT_C_16F;
    size_t bytes = 0;
    SUCCEEDS(tcfftCreate(plan));
    return tcfftXtMakePlanMany(*plan, p->rank, p->n, dense ? NULL : in.embed, in.stride,
                               in.distance, job_data_type(job, INPUT_SIDE),
                               dense ? NULL : out.embed, out.stride, out.distance,
                               job_data_type(job, OUTPUT_SIDE), p->batch[0], &bytes, execution);
}

static tcfftResult plan_without_work_area(tcfftHandle *plan, const tcfftProblem *problem) {
    size_t bytes = 0;
    SUCCEEDS(tcfftCreate(plan));
    SUCCEEDS(tcfftSetAutoAllocation(*plan, 0));
    return tcfftMakePlan(*plan, problem, &bytes);
}

static tcfftHandle make_plan(const test_job *job, const void *filter, int *overflow_flag,
                             bool allocates) {
    tcfftProblem problem = planned_problem(job);
    problem.filter = filter;
    problem.overflowFlag = overflow_flag;
    float *copies[2][3] = {{NULL}};
    size_t bytes[2][3] = {{0}};
    for (test_side side = INPUT_SIDE; side <= OUTPUT_SIDE; side++)
        for (int axis = 0; axis < job_rank(job); axis++) {
            const float **window =
                &(side == INPUT_SIDE ? problem.inputWindow : problem.outputWindow)[axis];
            bytes[side][axis] = (size_t)job_kept_shape(job, side).n[axis] * sizeof(float);
            if (*window)
                *window = copies[side][axis] =
                    memcpy(test_allocate(bytes[side][axis], 1), *window, bytes[side][axis]);
        }
    size_t weight_bytes =
        (size_t)(problem.bands * job_kept_shape(job, OUTPUT_SIDE).n[0]) * sizeof(float);
    float *weights = test_allocate(weight_bytes, 1);
    if (problem.bands)
        problem.bandWeights = memcpy(weights, problem.bandWeights, weight_bytes);
    tcfftHandle plan = 0;
    chip_make_small(job->small_chip);
    tcfftResult result = job->planner != BY_PROBLEM ? plan_many(&plan, job)
                         : allocates                ? tcfftPlan(&plan, &problem)
                                                    : plan_without_work_area(&plan, &problem);
    chip_make_small(false);
    explicit_bzero(weights, weight_bytes);
    free(weights);
    for (test_side side = INPUT_SIDE; side <= OUTPUT_SIDE; side++)
        for (int axis = 0; axis < job_rank(job); axis++) {
            if (copies[side][axis])
                explicit_bzero(copies[side][axis], bytes[side][axis]);
            free(copies[side][axis]);
        }
    REQUIRE(result == TCFFT_SUCCESS, "%s: %s", job_name(job), tcfftGetLastErrorMessage());
    bool inverse = job_direction(job) == TCFFT_INVERSE;
    if (job->scale != 0)
        SUCCEEDS(tcfftSetScale(plan, inverse ? 1 : job->scale, inverse ? job->scale : 1));
    return plan;
}

tcfftHandle job_plan(const test_job *job, const void *filter, int *overflow_flag) {
    return make_plan(job, filter, overflow_flag, true);
}

static tcfftHandle plan_to_ask(const test_job *job) {
    static int never_set;
    return make_plan(job, NULL, job->watches_overflow ? &never_set : NULL, false);
}

int job_passes(const test_job *job) {
    char text[512];
    tcfftHandle plan = plan_to_ask(job);
    SUCCEEDS(tcfftDescribe(plan, text, sizeof text, NULL));
    SUCCEEDS(tcfftDestroy(plan));
    const char *more = job->in_place ? strstr(text, "in place it takes ") : NULL;
    int passes =
        more ? (int)strtol(more + strlen("in place it takes "), NULL, 10) : described_passes(text);
    REQUIRE(passes > 0, "\"%s\" does not count passes", text);
    return passes;
}

size_t job_workspace(const test_job *job) {
    size_t bytes = 0;
    tcfftHandle plan = plan_to_ask(job);
    SUCCEEDS(tcfftGetSize(plan, &bytes));
    SUCCEEDS(tcfftDestroy(plan));
    return bytes;
}

tcfftResult arrays_exec(tcfftHandle plan, const job_arrays *arrays) {
    return tcfftExec(plan, arrays->in.data, arrays->out.data, job_direction(&arrays->job));
}

// Floats or ints that a call is given besides its arrays; none if `words` is NULL.
static test_buffer words_at(const test_job *job, const void *words, size_t count, int offset) {
    if (!words)
        return (test_buffer){0};
    test_buffer buffer = buffer_create_at(4 * count, 4 * (size_t)offset, !job->unguarded);
    buffer_write(buffer, words);
    return buffer;
}

// The call then has the spectrum, and no filter.
static test_buffer prepare_filter(tcfftHandle plan, tcfftExecOptions *options) {
    tcfftInfo info = {.size = sizeof info};
    SUCCEEDS(tcfftGetInfo(plan, &info));
    test_buffer spectrum = buffer_create_at(info.spectrumBytes, 16, true);
    tcfftExecOptions own = *options;
    own.flags &= TCFFT_WITH_FILTER;
    SUCCEEDS(tcfftPrepareFilter(plan, spectrum.data, own.flags ? &own : NULL));
    options->flags ^= own.flags | TCFFT_WITH_SPECTRUM;
    options->spectrum = spectrum.data;
    return spectrum;
}

// `flags` has two ints: the call's, and then one that planning gets if the call brings its own.
static void execute(const job_arrays *arrays, int *flags) {
    const test_job *job = &arrays->job;
    bool of_data = job_has(job, TCFFT_DATA_GRADIENT), of_taps = job_has(job, TCFFT_FILTER_GRADIENT);
    const void *filter = of_taps ? NULL : arrays->filter.data;
    const void *in = of_data ? arrays->operands[SECOND_INPUT].data : arrays->in.data;
    void *out = of_data ? arrays->in.data : of_taps ? arrays->filter.data : arrays->out.data;
    // A plain job's work area replaces an automatic one, and any other's is the plan's first.
    bool allocates = job->unguarded || job_is_plain(job);
    tcfftHandle plan = make_plan(job, job->per_call ? NULL : filter,
                                 flags ? &flags[job->per_call] : NULL, allocates);
    tcfftProblem problem = job->problem;
    const float *factors = job->window_per_call ? *frames_window(job, &problem) : NULL;
    size_t length = (size_t)job_kept_shape(job, job_signal_side(job)).n[0];
    test_buffer window = words_at(job, factors, length, job->offset[OUTPUT_SIDE]);
    tcfftExecOptions options = {.size = sizeof options, .batch = job->batch, .filter = filter};
    options.overflowFlag = flags;
    options.window = (const void *)window.data;
    options.signalLength = problem.signalLength;
    options.frames = problem.frames;
    options.inputGate = arrays->operands[INPUT_GATE].data;
    options.outputGate = arrays->operands[OUTPUT_GATE].data;
    options.secondInput = of_data ? NULL : arrays->operands[SECOND_INPUT].data;
    options.flags = (options.inputGate || options.outputGate ? TCFFT_WITH_GATES : 0) |
                    (options.secondInput ? TCFFT_WITH_SECOND_INPUT : 0) |
                    (job->batch ? TCFFT_WITH_BATCH : 0) |
                    (job->window_per_call ? TCFFT_WITH_WINDOW : 0) |
                    (job->planned_frames ? TCFFT_WITH_SIGNAL_LENGTH : 0) |
                    (job->per_call && filter ? TCFFT_WITH_FILTER : 0) |
                    (job->per_call && flags ? TCFFT_WITH_OVERFLOW_FLAG : 0);
    size_t work_bytes = 0;
    SUCCEEDS(tcfftGetSize(plan, &work_bytes));
    test_buffer work_area = {0};
    if (work_bytes && !job->unguarded) {
        bool is_aligned = allocates && !job->offset[INPUT_SIDE];
        work_area = buffer_create_at(work_bytes, is_aligned ? 0 : 16, true);
        SUCCEEDS(tcfftSetWorkArea(plan, work_area.data));
    }
    test_buffer spectrum = job->prepares ? prepare_filter(plan, &options) : (test_buffer){0};
    if (job->prepares && work_area.data)
        backend_fill(work_area.data, UNWRITTEN_BYTE, work_bytes);
    chip_shuffle(job->shuffle);
    chip_begin_call();
    // Only a complex transform heeds the direction, so the others may get the wrong one.
    int direction = job->inverse ? TCFFT_INVERSE : TCFFT_FORWARD;
    tcfftResult result = options.flags || job->per_call
                             ? tcfftExecWithOptions(plan, in, out, direction, &options)
                             : tcfftExec(plan, in, out, direction);
    chip_shuffle(0);
    REQUIRE(result == TCFFT_SUCCESS, "%s: %s", job_name(job), tcfftGetLastErrorMessage());
    chip_end_call();
    REQUIRE(buffer_equals(window, factors), "%s: the window was written", job_name(job));
    buffer_destroy(window);
    buffer_destroy(spectrum);
    SUCCEEDS(tcfftDestroy(plan));
    REQUIRE(buffer_release(work_area), "%s: a write fell outside the work area", job_name(job));
}

void job_execute(const job_arrays *arrays) {
    execute(arrays, NULL);
}

double complex *job_run(const test_job *job, job_data data) {
    int wanted[2] = {0, 0};
    job_arrays arrays = arrays_create(job);
    test_buffer flags = words_at(job, job->watches_overflow ? wanted : NULL, 2, 1);
    arrays_write(&arrays, data);
    execute(&arrays, (void *)flags.data);
    double complex *result = arrays_result(&arrays);
    arrays_destroy(&arrays);
    // An int8 at either end of its range may have been saturated.
    bool may_be_set = false;
    for (size_t i = 0, count = flags.data ? job_result_values(job) : 0; i < count; i++) {
        wanted[0] |= !isfinite(creal(result[i])) || !isfinite(cimag(result[i]));
        may_be_set |= job->problem.outputFormat == TCFFT_INT8 &&
                      fmax(fabs(creal(result[i]) + 0.5), fabs(cimag(result[i]) + 0.5)) > 127;
    }
    REQUIRE(buffer_equals(flags, wanted) || (may_be_set && buffer_equals(flags, (int[]){1, 0})),
            "%s: the overflow flag is not %d, or the next int not 0", job_name(job), wanted[0]);
    buffer_destroy(flags);
    return result;
}
