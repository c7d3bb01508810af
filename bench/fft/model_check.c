#include "bench/fft/model_check.h"

#include <math.h>
#include <stdlib.h>

#include "examples/support/processor.h"
#include "tests/reference/job_error.h"
#include "tests/reference/job_model.h"
#include "tests/reference/random.h"

enum { LEAST_SPOTS = 4, MOST_SPOTS = 64, SPOT_POINTS = 1 << 20 };

// A padded filter in FP64 takes about 100 bytes a value.
enum { MOST_FILTERED_VALUES = 1 << 28 };

bool job_suits_cufft(const test_job *job) {
    const tcfftProblem *p = &job->problem;
    return !p->bands && p->logFloor == 0 && p->inputFormat != TCFFT_INT4 &&
           p->outputFormat != TCFFT_INT8 &&
           !job_has(job,
                    TCFFT_POLYPHASE | TCFFT_CROSS_SPECTRUM | TCFFT_GATE_INPUT | TCFFT_GATE_OUTPUT);
}

bool job_is_spot_checked(const test_job *job) {
    return !job_suits_cufft(job) || (job_filters(job) && job_batch(job) > MOST_SPOTS &&
                                     job_values(job, INPUT_SIDE) > MOST_FILTERED_VALUES);
}

// The batch's two ends, and one item from each of equal steps between them.
static model_check choose_items(const test_job *job) {
    long long batch = job_batch(job);
    double points = (double)shape_points(job_shape(job)) * (double)job_frames_of(job).count;
    long long spots = (long long)fmin(fmax(SPOT_POINTS / points, LEAST_SPOTS), MOST_SPOTS);
    model_check check = {.count = job_is_spot_checked(job) && spots < batch ? spots : batch};
    check.items = test_allocate((size_t)check.count, sizeof *check.items);
    test_random random = {1};
    long long step = batch / check.count;
    for (long long i = 1; i < check.count; i++)
        check.items[i] = i * step + (long long)(random_bits(&random) % (uint64_t)step);
    check.items[check.count - 1] = batch - 1;
    return check;
}

// Those items as a dense batch of their own, in which each is a channel.
static test_job job_of_items(const model_check *check, const test_job *job) {
    test_job few = {job->problem, .scale = job->scale, .inverse = job->inverse};
    tcfftProblem *p = &few.problem;
    p->batchRank = 1;
    p->batch[0] = check->count;
    p->frameStride = 0;
    for (int axis = 0; axis < 3; axis++)
        p->inputStride[axis] = p->inputBatchStride[axis] = p->outputStride[axis] =
            p->outputBatchStride[axis] = 0;
    return few;
}

// The side's slowest `batch_rank` dimensions count its items, which repeat if they are too few.
static double complex *gather_items(const model_check *check, long long count, job_side side,
                                    int batch_rank, const void *memory) {
    job_side item = side;
    for (int axis = 0; axis < batch_rank; axis++)
        item.length[axis] = 1;
    item.values = side.item_values;
    size_t number = format_bytes(side.format);
    size_t bytes = (job_position(&item, item.values - 1) + (size_t)side.imaginary + 1) * number;
    void *numbers = test_allocate(bytes, 1);
    double complex *values = test_allocate((size_t)count * item.values, sizeof *values);
    for (long long i = 0; i < count; i++) {
        size_t start = job_position(&side, (size_t)check->items[i] * item.values);
        processor_download(numbers, (const char *)memory + start * number, bytes);
        side_gather(item, numbers, values + (size_t)i * item.values);
    }
    free(numbers);
    return values;
}

static double complex *gather_side(const model_check *check, const test_job *job, test_side side,
                                   const void *memory) {
    return gather_items(check, check->count, job_side_of(job, side), job->problem.batchRank,
                        memory);
}

static double complex *gather_taps(const model_check *check, const test_job *job,
                                   const void *filter) {
    job_side taps = job_filter_side(job);
    taps.item_values = shape_points(job_filter_shape(job));
    taps.count = 2;
    taps.length[0] = (long long)(taps.values / taps.item_values);
    taps.length[1] = (long long)taps.item_values;
    taps.stride[0] = taps.length[1] * taps.element;
    taps.stride[1] = taps.element;
    return gather_items(check, job_has(job, TCFFT_FILTER_PER_CHANNEL) ? check->count : 1, taps, 1,
                        filter);
}

model_check model_check_create(const test_job *job, const void *in, const job_operands *operands) {
    model_check check = choose_items(job);
    job_data data = {.input = gather_side(&check, job, INPUT_SIDE, in)};
    if (job_filters(job))
        data.filter = gather_taps(&check, job, operands->filter);
    for (job_operand operand = INPUT_GATE; operand < OPERANDS; operand++)
        if (job_has_operand(job, operand))
            data.operands[operand] =
                gather_side(&check, job, job_operand_side(job, operand), operands->arrays[operand]);
    test_job few = job_of_items(&check, job);
    check.exact = job_model(&few, data);
    job_data_free(data);
    return check;
}

double model_check_error(const model_check *check, const test_job *job, const void *out) {
    double complex *result = gather_side(check, job, OUTPUT_SIDE, out);
    test_job few = job_of_items(check, job);
    double error = job_error(&few, result, check->exact);
    free(result);
    return error;
}

void model_check_destroy(const model_check *check) {
    free(check->items);
    free(check->exact);
}
