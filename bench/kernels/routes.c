// Times chosen kernels, for tuning. Each line of the input is a shape and the kernels of a route.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/fft/arrays.h"
#include "bench/support/buffers.h"
#include "bench/support/timing.h"
#include "examples/support/fail.h"
#include "fft/exec.h"
#include "tests/reference/job_error.h"

enum { CALL_POINTS = 1 << 27, SAMPLES = 5, CALLS_PER_BURST = 400, MOST_KERNELS = 4 };

typedef struct {
    test_job job;
    int count;
    const fft_kernel *kernels[MOST_KERNELS + 1];
    size_t l2_bytes; // what the planner is told, which bounds a relay's lead; 0 for the truth
} request;

typedef struct {
    const fft_transform *transform;
    fft_call call;
} job;

static void require(tc_status status) {
    if (status != TC_OK)
        fail("%s", tc_last_message());
}

static void run(void *context) {
    const job *work = context;
    require(fft_transform_run(work->transform, &work->call));
}

static double time_job(job *work) {
    if (work->call.batch * fft_problem_points(&work->transform->plan.problem) == CALL_POINTS)
        return time_median(run, work, SAMPLES);
    time_burst(run, work, CALLS_PER_BURST);
    return time_burst(run, work, CALLS_PER_BURST);
}

static const fft_kernel *kernel_named(const char *name) {
    for (int i = 0; i < fft_kernel_count; i++)
        if (strcmp(fft_kernels[i]->code.name, name) == 0)
            return fft_kernels[i];
    fail("this program was built without the kernel %s", name);
}

// False for a blank line.
static bool parse_request(char *line, request *result) {
    static const char spaces[] = " \t\r\n";
    const char *word = strtok(line, spaces);
    if (!word)
        return false;
    *result = (request){.job = parse_problem(word).job};
    long long points = (long long)shape_points(job_shape(&result->job));
    if (word[strspn(word, "0123456789x^")] || points > CALL_POINTS || (points & (points - 1)))
        fail("\"%s\" is not a complex FP16 power-of-two shape of at most 2^27 points", word);
    result->job.scale = 1 / sqrt((double)points);
    long long *batch = result->job.problem.batch;
    *batch = CALL_POINTS / points;
    while ((word = strtok(NULL, spaces))) {
        long long number;
        if (strncmp(word, "l2=", 3) == 0 && scan_count(word + 3, &number))
            result->l2_bytes = (size_t)number << 20;
        else if (strncmp(word, "batch=", 6) == 0 && scan_count(word + 6, &number) && number)
            *batch = number < *batch ? number : *batch;
        else if (result->count < MOST_KERNELS)
            result->kernels[result->count++] = kernel_named(word);
        else
            fail("a route has at most %d kernels", MOST_KERNELS);
    }
    return true;
}

static fft_sequence *launches_of(fft_transform *transform) {
    return &transform->plan.schedules[0].sequences[FFT_DATA_SEQUENCE];
}

static void print_each_pass(const job *whole, double unit) {
    fft_transform alone = *whole->transform;
    const fft_sequence all = *launches_of(&alone);
    for (int i = 0; i < all.count; i++) {
        printf(" %s", all.launches[i]->kernel.code.name);
        launches_of(&alone)->launches = &all.launches[i];
        launches_of(&alone)->count = 1;
        if (all.count > 1)
            printf(" (%.3f)", time_job(&(job){&alone, whole->call}) / unit);
    }
}

static bool time_request(const request *wanted, void *workspace, tc_device device) {
    test_shape shape = job_shape(&wanted->job);
    long long batch = job_batch(&wanted->job);
    fft_problem problem = {.rank = shape.rank, .batch_rank = 1, .batch = {{.length = batch}}};
    for (int axis = 0; axis < shape.rank; axis++)
        problem.axes[axis].length = shape.n[axis];
    fft_problem_make_dense(&problem);
    if (wanted->l2_bytes)
        device.limits.l2_bytes = wanted->l2_bytes;
    fft_transform *transform;
    require(fft_transform_create(&problem, wanted->kernels, &device, &transform));
    gpu_arrays data = arrays_create(&wanted->job, &(job_operands){0});
    job work = {transform,
                {.in = data.in,
                 .out = data.out,
                 .workspace = workspace,
                 .batch = batch,
                 .scale = wanted->job.scale}};

    // A full call is timed in copies, and a smaller one in microseconds, launching included.
    bool full = shape_points(shape) * (size_t)batch == CALL_POINTS;
    double unit = full ? time_copy(data.out, data.noise, data.bytes[INPUT_SIDE], 3) : 1e-3;
    arrays_reset(&data);
    double apart = time_job(&work);
    double error = arrays_error(&data, 1);
    job in_place = work;
    in_place.call.in = data.out;
    bool right = error <= job_promised_bound(&wanted->job, wanted->count);
    printf("%-12s %.3f  in place %.3f  error %.1e%s  blocks %d  L2 %zu ", shape_name(shape),
           apart / unit, time_job(&in_place) / unit, error, right ? "" : " WRONG",
           launches_of(transform)->launches[0]->function.resident_blocks,
           device.limits.l2_bytes >> 20);
    print_each_pass(&work, unit);
    printf("\n");
    fft_transform_destroy(transform);
    arrays_destroy(&data);
    arrays_free_exact(&data);
    return fflush(stdout) == 0 && right;
}

int main(void) {
    tc_device device;
    void *workspace = buffer_allocate((size_t)16 * CALL_POINTS);
    require(tc_device_open(&device));
    bool all_right = true;
    char line[1024];
    while (fgets(line, sizeof line, stdin)) {
        request wanted;
        if (parse_request(line, &wanted))
            all_right &= time_request(&wanted, workspace, device);
    }
    buffer_free(workspace);
    return all_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
