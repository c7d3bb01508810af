#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/backend.h"
#include "tests/support/chip.h"
#include "tests/support/job.h"
#include "tests/support/suites.h"

enum { GUARD_BYTES = 4096, UNWRITTEN_BYTE = 0xff };

// Memory of the back end between guard zones, and a copy on the host of what it should hold.
// What is not written is a NaN in every floating-point format.
typedef struct {
    char *memory, *image;
    size_t bytes, start;
} region;

static region region_create(const test_job *job, size_t offset, size_t bytes) {
    size_t guard = job->unguarded ? 0 : GUARD_BYTES;
    region made = {.bytes = guard + offset + bytes + guard, .start = guard + offset};
    made.memory = backend_allocate(made.bytes);
    made.image = memset(test_allocate(made.bytes, 1), UNWRITTEN_BYTE, made.bytes);
    return made;
}

static void *region_upload(const region *place) {
    if (!place->memory)
        return NULL;
    backend_copy(place->memory, place->image, place->bytes);
    return place->memory + place->start;
}

// Free the result.
static char *region_download(const region *place) {
    char *held = test_allocate(place->bytes, 1);
    backend_copy(held, place->memory, place->bytes);
    return held;
}

// Frees `held` and the region.
static void region_close(const test_job *job, const region *place, char *held, const char *what) {
    size_t same = 0;
    while (same < place->bytes && held[same] == place->image[same])
        same++;
    free(held);
    free(place->image);
    backend_free(place->memory);
    REQUIRE(same == place->bytes, "%s: byte %lld of the %s was written", job_name(job),
            (long long)same - (long long)place->start, what);
}

static void expect_unchanged(const test_job *job, const region *place, const char *what) {
    if (place->memory)
        region_close(job, place, region_download(place), what);
}

static void scatter(const job_side *side, const double complex *values, const region *place) {
    for (size_t i = 0; i < side->values; i++) {
        size_t at = job_position(side, i);
        number_store(side->format, place->image + place->start, at, creal(values[i]));
        if (!side->is_real)
            number_store(side->format, place->image + place->start, at + (size_t)side->imaginary,
                         cimag(values[i]));
    }
}

// Accepts what `held` has in the side's elements, and reads it into `values` unless that is NULL.
static void gather(const job_side *side, const region *place, const char *held,
                   double complex *values) {
    size_t bytes = format_bytes(side->format);
    const char *numbers = held + place->start;
    for (size_t i = 0; i < side->values; i++) {
        size_t real = job_position(side, i);
        size_t imaginary = real + (size_t)side->imaginary;
        if (values)
            values[i] = value_of(number_load(side->format, numbers, real),
                                 side->is_real ? 0 : number_load(side->format, numbers, imaginary));
        memcpy(place->image + place->start + real * bytes, numbers + real * bytes, bytes);
        memcpy(place->image + place->start + imaginary * bytes, numbers + imaginary * bytes, bytes);
    }
}

static region region_for(const test_job *job, const job_side *side, int offset) {
    size_t bytes = format_bytes(side->format);
    return region_create(job, (size_t)(offset * side->element) * bytes, side->extent * bytes);
}

static region filter_region(const test_job *job, const double complex *filter) {
    if (!job_filters(job))
        return (region){0};
    bool is_real = job_is_real(job, INPUT_SIDE);
    job_side side = {.format = job->problem.filterFormat,
                     .is_real = is_real,
                     .count = 1,
                     .element = is_real ? 1 : 2,
                     .imaginary = !is_real,
                     .values = job_filter_values(job)};
    side.length[0] = (long long)side.values;
    side.stride[0] = side.element;
    side.extent = side.values * (size_t)side.element;
    region place = region_for(job, &side, job->offset[OUTPUT_SIDE]);
    scatter(&side, filter, &place);
    return place;
}

static const float **frames_window(const test_job *job, tcfftProblem *problem) {
    return job_signal_side(job) == INPUT_SIDE ? problem->inputWindow : problem->outputWindow;
}

static region window_region(const test_job *job) {
    if (!job->window_per_call)
        return (region){0};
    tcfftProblem problem = job->problem;
    size_t bytes = (size_t)job_kept_shape(job, job_signal_side(job)).n[0] * sizeof(float);
    region place = region_create(job, (size_t)job->offset[OUTPUT_SIDE] * sizeof(float), bytes);
    memcpy(place.image + place.start, *frames_window(job, &problem), bytes);
    return place;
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

tcfftHandle job_plan(const test_job *job, const void *filter, int *overflow_flag) {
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
    tcfftHandle plan = 0;
    size_t work_bytes = 0;
    SUCCEEDS(tcfftCreate(&plan));
    SUCCEEDS(tcfftSetAutoAllocation(plan, job->unguarded));
    chip_make_small(job->small_chip);
    tcfftResult result = tcfftMakePlan(plan, &problem, &work_bytes);
    chip_make_small(false);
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

// `flags` has two ints: the call's, and then one that planning gets if the call brings its own.
static void execute(const test_job *job, const void *in, void *out, const void *filter,
                    int *flags) {
    tcfftHandle plan =
        job_plan(job, job->per_call ? NULL : filter, flags ? &flags[job->per_call] : NULL);
    tcfftExecOptions options = {.size = sizeof options, .batch = job->batch, .filter = filter};
    options.overflowFlag = flags;
    region window = window_region(job);
    options.window = region_upload(&window);
    options.signalLength = job->problem.signalLength;
    options.frames = job->problem.frames;
    options.flags = (job->batch ? TCFFT_WITH_BATCH : 0) |
                    (job->window_per_call ? TCFFT_WITH_WINDOW : 0) |
                    (job->planned_frames ? TCFFT_WITH_SIGNAL_LENGTH : 0) |
                    (job->per_call && filter ? TCFFT_WITH_FILTER : 0) |
                    (job->per_call && flags ? TCFFT_WITH_OVERFLOW_FLAG : 0);
    size_t work_bytes = 0;
    SUCCEEDS(tcfftGetSize(plan, &work_bytes));
    region work_area = {0};
    if (work_bytes && !job->unguarded) {
        work_area = region_create(job, 16, work_bytes);
        SUCCEEDS(tcfftSetWorkArea(plan, region_upload(&work_area)));
    }
    chip_shuffle(job->shuffle);
    chip_begin_call();
    // Only a complex transform heeds the direction, so the others may get the wrong one.
    tcfftResult result =
        tcfftExecWithOptions(plan, in, out, job->inverse ? TCFFT_INVERSE : TCFFT_FORWARD, &options);
    chip_shuffle(0);
    REQUIRE(result == TCFFT_SUCCESS, "%s: %s", job_name(job), tcfftGetLastErrorMessage());
    chip_end_call();
    expect_unchanged(job, &window, "window");
    if (work_area.memory) {
        char *held = region_download(&work_area);
        memset(held + work_area.start, UNWRITTEN_BYTE, work_bytes);
        region_close(job, &work_area, held, "work area's guard");
    }
    SUCCEEDS(tcfftDestroy(plan));
}

static void expect_flag_agrees(const test_job *job, const region *flags,
                               const double complex *result, size_t count) {
    int wanted = 0;
    for (size_t i = 0; i < count; i++)
        wanted |= !isfinite(creal(result[i])) || !isfinite(cimag(result[i]));
    int flag = 0;
    char *held = region_download(flags);
    memcpy(&flag, held + flags->start, sizeof flag);
    memset(held + flags->start, 0, sizeof flag);
    region_close(job, flags, held, "overflow flag's guard");
    REQUIRE(flag == wanted, "%s: the overflow flag is %d, not %d", job_name(job), flag, wanted);
}

double complex *job_run(const test_job *job, job_data data) {
    job_side in = job_side_of(job, INPUT_SIDE);
    job_side out = job_side_of(job, OUTPUT_SIDE);
    const job_side *larger = job->in_place && in.is_real ? &out : &in;
    region input = region_for(job, larger, job->offset[INPUT_SIDE]);
    region output = job->in_place ? input : region_for(job, &out, job->offset[OUTPUT_SIDE]);
    region filter = filter_region(job, data.filter);
    region flags = {0};
    if (job->watches_overflow) {
        flags = region_create(job, sizeof(int), 2 * sizeof(int));
        memset(flags.image + flags.start, 0, 2 * sizeof(int));
    }
    scatter(&in, data.input, &input);
    void *source = region_upload(&input);
    execute(job, source, job->in_place ? source : region_upload(&output), region_upload(&filter),
            region_upload(&flags));

    double complex *result = test_allocate(out.values, sizeof *result);
    char *held = region_download(&output);
    gather(&out, &output, held, result);
    if (job->in_place) // the padding of real rows may be written
        gather(&in, &output, held, NULL);
    else
        expect_unchanged(job, &input, "input");
    region_close(job, &output, held, "output's gaps and guards");
    expect_unchanged(job, &filter, "filter");
    if (job->watches_overflow)
        expect_flag_agrees(job, &flags, result, out.values);
    return result;
}
