#include "tests/mp/trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/reference/dft.h"
#include "tests/reference/job_error.h"
#include "tests/reference/numbers.h"
#include "tests/reference/random.h"
#include "tests/support/backend.h"

enum { GUARD_BYTES = 64, UNWRITTEN = 0xff };

test_shape trial_shape(const mp_trial *trial) {
    const long long *n = trial->problem.n;
    return (test_shape){trial->problem.rank, {n[0], n[1], n[2]}};
}

const char *trial_name(const mp_trial *trial) {
    static char name[300];
    const tcfftProblem *problem = &trial->problem;
    const tcfftMpOptions *options = &trial->options;
    (void)snprintf(name, sizeof name,
                   "%s, type %#x, %s to %s, precision %d, direction %d%s, flags %u, grid %dx%d, "
                   "transport %d, chunks of %zu, messages of %zu, level %g, scale %g, seed %llu",
                   shape_name(trial_shape(trial)), problem->type, format_name(problem->inputFormat),
                   format_name(problem->outputFormat), problem->precision, trial->direction,
                   trial->in_place ? " in place" : "", options->flags, options->grid[0],
                   options->grid[1], options->transport, options->chunkBytes, options->messageBytes,
                   trial->level, trial->scale, (unsigned long long)trial->seed);
    return name;
}

// This rank's box of the input or the output.
typedef struct {
    tcfftFormat format;
    bool is_real;
    tcfftMpBox box;
    size_t values, row, pitch; // values in all, in a row, and from row to row
    long long n[3];
} side;

static side side_of(const trial_run *run, bool is_output) {
    const tcfftProblem *problem = &run->trial.problem;
    const bool is_spectrum = is_output == (run->trial.direction == TCFFT_FORWARD);
    side made = {.format = is_output ? problem->outputFormat : problem->inputFormat,
                 .is_real = problem->type != TCFFT_C2C && !is_spectrum};
    MP_OK(tcfftMpGetBoxes(run->plan, own_rank, is_spectrum ? NULL : &made.box,
                          is_spectrum ? &made.box : NULL));
    for (int axis = 0; axis < 3; axis++)
        made.n[axis] = axis < problem->rank ? problem->n[axis] : 1;
    made.values = (size_t)(made.box.length[0] * made.box.length[1] * made.box.length[2]);
    made.row = (size_t)made.box.length[problem->rank - 1];
    made.pitch = made.is_real && run->trial.in_place ? 2 * (made.row / 2 + 1) : made.row;
    return made;
}

static size_t side_bytes(const side *at) {
    return at->values
               ? at->values / at->row * at->pitch * format_bytes(at->format) * (at->is_real ? 1 : 2)
               : 0;
}

// Of the box's value i: its first number in memory, and its index in the full array.
static size_t number_of(const side *at, size_t i) {
    return (i / at->row * at->pitch + i % at->row) * (at->is_real ? 1 : 2);
}

static size_t index_of(const side *at, size_t i) {
    const long long *length = at->box.length;
    const long long *start = at->box.start;
    const long long local = (long long)i;
    const long long x = start[0] + local / (length[1] * length[2]);
    const long long y = start[1] + local / length[2] % length[1];
    return (size_t)((x * at->n[1] + y) * at->n[2] + start[2] + local % length[2]);
}

static double complex *whole_input(const mp_trial *trial) {
    const size_t points = shape_points(trial_shape(trial));
    const double level = trial->level != 0 ? trial->level : 1;
    double complex *values = test_allocate(points, sizeof *values);
    test_random random = {trial->seed};
    for (size_t i = 0; i < points; i++) {
        double parts[2] = {trial->signal == CONSTANT || i == 0, 0};
        for (int part = 0; part < 2 && trial->signal == NOISE; part++)
            parts[part] = random_uniform(&random);
        const double imaginary = trial->problem.type == TCFFT_R2C ? 0 : parts[1];
        values[i] =
            value_rounded(trial->problem.inputFormat, level * value_of(parts[0], imaginary));
    }
    return values;
}

static double scale_of(const mp_trial *trial) {
    return trial->scale != 0 ? trial->scale : 1 / sqrt((double)shape_points(trial_shape(trial)));
}

// A C2R is the real part of the inverse of its half spectrum, with the mirrored bins doubled.
static double complex *whole_output(const mp_trial *trial) {
    const test_shape shape = trial_shape(trial);
    const size_t row = shape_row_length(shape);
    double complex *values = whole_input(trial);
    for (size_t i = 0; i < shape_points(shape); i++) {
        const size_t bin = i % row;
        const int copies = bin == 0 || 2 * bin == row ? 1 : 2 * bin < row ? 2 : 0;
        values[i] *= scale_of(trial) * (trial->problem.type == TCFFT_C2R ? copies : 1);
    }
    reference_in_place(values, shape, 1, trial->direction);
    return values;
}

trial_run trial_begin(const mp_trial *trial) {
    trial_run run = {.trial = *trial};
    run.trial.problem.size = sizeof run.trial.problem;
    EXPECT(tcfftMpPlan(&run.plan, &run.trial.problem, MPI_COMM_WORLD, &trial->options) == 0,
           "%s: %s", trial_name(trial), tcfftMpGetLastErrorMessage());
    const bool is_forward = trial->direction == TCFFT_FORWARD;
    MP_OK(tcfftMpSetScale(run.plan, is_forward ? scale_of(trial) : 0,
                          is_forward ? 0 : scale_of(trial)));
    const side in = side_of(&run, false);
    const side out = side_of(&run, true);
    run.bytes[0] = side_bytes(&in);
    run.bytes[1] = side_bytes(&out);
    if (trial->in_place)
        run.bytes[0] = run.bytes[1] = run.bytes[run.bytes[1] > run.bytes[0]];
    for (int i = 0; i < (trial->in_place ? 1 : 2); i++) {
        run.arrays[1] = run.arrays[i] = backend_allocate(run.bytes[i] + GUARD_BYTES);
        backend_fill(run.arrays[i], UNWRITTEN, run.bytes[i] + GUARD_BYTES);
    }
    double complex *values = whole_input(trial);
    run.input = test_allocate(run.bytes[0] + 1, 1);
    for (size_t i = 0; i < in.values; i++) {
        number_store(in.format, run.input, number_of(&in, i), creal(values[index_of(&in, i)]));
        if (!in.is_real)
            number_store(in.format, run.input, number_of(&in, i) + 1,
                         cimag(values[index_of(&in, i)]));
    }
    backend_copy(run.arrays[0], run.input, run.bytes[0]);
    free(values);
    return run;
}

void trial_exec(const trial_run *run) {
    const int direction = run->trial.problem.type == TCFFT_C2C ? run->trial.direction : 0;
    // An empty box gets the pointer that would suggest the other placement.
    void *arrays[2];
    for (int i = 0; i < 2; i++)
        arrays[i] = side_of(run, i).values ? run->arrays[i]
                    : run->trial.in_place  ? NULL
                                           : run->arrays[!i];
    EXPECT(tcfftMpExec(run->plan, arrays[0], arrays[1], direction) == TCFFT_SUCCESS, "%s: %s",
           trial_name(&run->trial), tcfftMpGetLastErrorMessage());
}

static double bound_on_one_gpu(const tcfftProblem *problem) {
    tcfftHandle plan = 0;
    char description[200] = "";
    EXPECT(tcfftPlan(&plan, problem) == TCFFT_SUCCESS, "%s", tcfftGetLastErrorMessage());
    tcfftDescribe(plan, description, sizeof description, NULL);
    tcfftDestroy(plan);
    const test_job job = {.problem = *problem};
    return job_promised_bound(&job, described_passes(description));
}

static double error_of(const trial_run *run, const void *result) {
    const side out = side_of(run, true);
    double complex *expected = whole_output(&run->trial);
    double sums[2] = {0, 0};
    for (size_t i = 0; i < out.values; i++) {
        const double complex wanted = expected[index_of(&out, i)];
        const size_t number = number_of(&out, i);
        const double complex got =
            value_of(number_load(out.format, result, number),
                     out.is_real ? 0 : number_load(out.format, result, number + 1));
        sums[0] += squared_modulus(got - (out.is_real ? creal(wanted) : wanted));
        sums[1] += squared_modulus(out.is_real ? creal(wanted) : wanted);
    }
    free(expected);
    MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sqrt(sums[0] / sums[1]);
}

void trial_end(trial_run *run) {
    const mp_trial *trial = &run->trial;
    for (int i = trial->in_place; i < 2; i++) {
        unsigned char *now = test_allocate(run->bytes[i] + GUARD_BYTES, 1);
        backend_copy(now, run->arrays[i], run->bytes[i] + GUARD_BYTES);
        for (size_t guard = 0; guard < GUARD_BYTES; guard++)
            EXPECT(now[run->bytes[i] + guard] == UNWRITTEN, "%s: wrote past an array",
                   trial_name(trial));
        if (i == 0) {
            EXPECT(memcmp(now, run->input, run->bytes[0]) == 0, "%s: wrote the input",
                   trial_name(trial));
        } else {
            const double error = error_of(run, now);
            const double bound = 1.5 * bound_on_one_gpu(&trial->problem);
            EXPECT(error <= bound, "%s: the error is %g, over %g", trial_name(trial), error, bound);
        }
        free(now);
        backend_free(run->arrays[i]);
    }
    free(run->input);
    MP_OK(tcfftMpDestroy(run->plan));
}

tcfftMpInfo trial_check(const mp_trial *trial) {
    trial_run run = trial_begin(trial);
    const tcfftMpInfo info = info_of(run.plan);
    trial_exec(&run);
    trial_end(&run);
    return info;
}
