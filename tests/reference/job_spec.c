#include "tests/reference/job_spec.h"

int job_rank(const test_job *job) {
    return job->problem.rank ? job->problem.rank : 1;
}

bool job_has(const test_job *job, unsigned flag) {
    return job->problem.flags & flag;
}

bool job_filters(const test_job *job) {
    return job->problem.operation != TCFFT_TRANSFORM;
}

bool job_is_single(const test_job *job) {
    const tcfftProblem *p = &job->problem;
    return p->precision == TCFFT_PRECISION_SINGLE || job_has(job, TCFFT_REAL_INPUT) ||
           (p->precision == TCFFT_PRECISION_AUTO && p->inputFormat == TCFFT_FP32);
}

static bool any(const long long *values) {
    return values[0] || values[1] || values[2];
}

bool job_is_dense(const test_job *job, test_side side) {
    const tcfftProblem *p = &job->problem;
    if (side != job_signal_side(job) && p->frameStride)
        return false;
    return side == INPUT_SIDE ? !any(p->inputStride) && !any(p->inputBatchStride)
                              : !any(p->outputStride) && !any(p->outputBatchStride);
}

bool job_is_plain(const test_job *job) {
    const tcfftProblem *p = &job->problem;
    for (int axis = 0; axis < job_rank(job); axis++)
        if (p->inputWindow[axis] || p->outputWindow[axis])
            return false;
    return p->inputFormat == p->outputFormat && format_bytes(p->inputFormat) == 2 &&
           !job_has(job, ~(unsigned)(TCFFT_OUT_OF_PLACE_ONLY | TCFFT_TRACK_CALLS)) &&
           !job_filters(job) && !p->hop && !any(p->inputStart) && !any(p->inputLength) &&
           !any(p->outputStart) && !any(p->outputLength) && !job->watches_overflow;
}

bool job_is_real(const test_job *job, test_side side) {
    tcfftType type = job->problem.type;
    if (side == INPUT_SIDE && job_has(job, TCFFT_REAL_INPUT))
        return true;
    return type == TCFFT_R2R || type == (side == INPUT_SIDE ? TCFFT_R2C : TCFFT_C2R);
}

int job_direction(const test_job *job) {
    bool inverse = job->problem.type == TCFFT_C2R ||
                   (job->inverse && job->problem.type != TCFFT_R2C && !job_filters(job));
    return inverse ? TCFFT_INVERSE : TCFFT_FORWARD;
}

long long job_planned_batch(const test_job *job) {
    long long count = 1;
    for (int axis = 0; axis < job->problem.batchRank; axis++)
        count *= job->problem.batch[axis];
    return count;
}

long long job_batch(const test_job *job) {
    return job->batch ? job->batch : job_planned_batch(job);
}

static test_shape shape_or(const long long *lengths, test_shape shape) {
    for (int axis = 0; axis < shape.rank; axis++)
        if (lengths[axis])
            shape.n[axis] = lengths[axis];
    return shape;
}

test_shape job_shape(const test_job *job) {
    return shape_or(job->problem.n, (test_shape){.rank = job_rank(job)});
}

test_shape job_filter_shape(const test_job *job) {
    return shape_or(job->problem.filterLength, job_shape(job));
}

size_t job_filter_values(const test_job *job) {
    const tcfftProblem *p = &job->problem;
    long long channels = job_has(job, TCFFT_FILTER_PER_CHANNEL) ? p->batch[p->batchRank - 1] : 1;
    return job_filters(job) ? shape_points(job_filter_shape(job)) * (size_t)channels : 0;
}

test_shape job_whole_shape(const test_job *job, test_side side) {
    test_shape shape = job_shape(job);
    if (job->problem.type == (side == INPUT_SIDE ? TCFFT_C2R : TCFFT_R2C))
        shape.n[shape.rank - 1] = shape.n[shape.rank - 1] / 2 + 1;
    for (int axis = 0; axis < shape.rank && side == OUTPUT_SIDE; axis++) {
        long long tail = job_filter_shape(job).n[axis] - 1;
        tcfftMode mode = job->problem.mode;
        shape.n[axis] += mode == TCFFT_FULL ? tail : mode == TCFFT_VALID ? -tail : 0;
    }
    return shape;
}

test_shape job_kept_shape(const test_job *job, test_side side) {
    test_shape shape = job_whole_shape(job, side);
    const tcfftProblem *p = &job->problem;
    for (int axis = 0; axis < shape.rank; axis++)
        shape.n[axis] -= (side == INPUT_SIDE ? p->inputStart : p->outputStart)[axis];
    return shape_or(side == INPUT_SIDE ? p->inputLength : p->outputLength, shape);
}

test_side job_signal_side(const test_job *job) {
    return job_has(job, TCFFT_OVERLAP_ADD) ? OUTPUT_SIDE : INPUT_SIDE;
}

job_frames job_frames_of(const test_job *job) {
    const tcfftProblem *p = &job->problem;
    if (!p->hop)
        return (job_frames){.count = 1};
    long long length = job_kept_shape(job, job_signal_side(job)).n[0];
    long long margin = job_has(job, TCFFT_CENTER_FRAMES) ? length / 2 : 0;
    job_frames frames = {p->frames, -margin, p->signalLength};
    if (!frames.count)
        frames.count = 1 + (p->signalLength + 2 * margin - length) / p->hop;
    if (!frames.signal_length)
        frames.signal_length = length + p->hop * (frames.count - 1) - 2 * margin;
    return frames;
}

bool job_has_operand(const test_job *job, job_operand operand) {
    return job_has(job, operand == INPUT_GATE ? TCFFT_GATE_INPUT
                        : operand == OUTPUT_GATE
                            ? TCFFT_GATE_OUTPUT
                            : TCFFT_CROSS_SPECTRUM | TCFFT_FILTER_GRADIENT | TCFFT_DATA_GRADIENT);
}

test_side job_operand_side(const test_job *job, job_operand operand) {
    return operand == INPUT_GATE || job_has(job, TCFFT_CROSS_SPECTRUM) ? INPUT_SIDE : OUTPUT_SIDE;
}

long long job_mode_start(const test_job *job, int axis) {
    long long tail = job_filter_shape(job).n[axis] - 1;
    return job->problem.mode == TCFFT_VALID ? tail : job->problem.mode == TCFFT_SAME ? tail / 2 : 0;
}

job_side job_filter_side(const test_job *job) {
    long long element = job_is_real(job, INPUT_SIDE) ? 1 : 2;
    size_t values = job_filter_values(job);
    return (job_side){.format = job->problem.filterFormat,
                      .is_real = element == 1,
                      .count = 1,
                      .length = {(long long)values},
                      .stride = {element},
                      .element = element,
                      .imaginary = element - 1,
                      .values = values,
                      .extent = values * (size_t)element};
}

static void add_dimension(job_side *side, long long length, long long stride) {
    side->length[side->count] = length;
    side->stride[side->count++] = stride * side->element;
}

static job_side list_dimensions(const test_job *job, test_side which) {
    const tcfftProblem *p = &job->problem;
    bool input = which == INPUT_SIDE;
    job_side side = {.format = input ? p->inputFormat : p->outputFormat,
                     .is_real = job_is_real(job, which) || (!input && job_has(job, TCFFT_POWER))};
    bool planar = job_has(job, input ? TCFFT_PLANAR_INPUT : TCFFT_PLANAR_OUTPUT);
    side.element = side.is_real || planar || side.format == TCFFT_INT4 ? 1 : 2;
    for (int axis = 0; axis < p->batchRank; axis++)
        add_dimension(&side, p->batch[axis],
                      (input ? p->inputBatchStride : p->outputBatchStride)[axis]);
    test_shape shape = job_kept_shape(job, which);
    if (!input && p->bands)
        shape.n[0] = p->bands;
    if (p->hop && which == job_signal_side(job))
        shape.n[0] = job_frames_of(job).signal_length;
    else if (p->hop && !job_has(job, TCFFT_SUM_FRAMES))
        add_dimension(&side, job_frames_of(job).count, p->frameStride);
    for (int axis = 0; axis < shape.rank; axis++)
        add_dimension(&side, shape.n[axis], (input ? p->inputStride : p->outputStride)[axis]);
    return side;
}

job_side job_side_of(const test_job *job, test_side which) {
    job_side side = list_dimensions(job, which);
    bool dense = job_is_dense(job, which);
    bool padded = job->in_place && side.is_real && job->problem.type != TCFFT_R2R;
    long long stride = side.element;
    size_t planned = 1;
    for (int i = side.count - 1; i >= 0; i--) {
        if (dense)
            side.stride[i] = stride;
        stride *= padded && i == side.count - 1 ? 2 * (side.length[i] / 2 + 1) : side.length[i];
        planned *= (size_t)side.length[i];
    }
    side.item_values = planned / (size_t)job_planned_batch(job);
    side.values = side.item_values * (size_t)job_batch(job);

    long long plane = which == INPUT_SIDE ? job->problem.inputPlane : job->problem.outputPlane;
    if (job_has(job, which == INPUT_SIDE ? TCFFT_PLANAR_INPUT : TCFFT_PLANAR_OUTPUT))
        side.imaginary = plane ? plane : (long long)job_position(&side, planned - 1) + 1;
    else
        side.imaginary = side.element - 1;
    side.extent = job_position(&side, side.values - 1) + (size_t)side.imaginary + 1;
    return side;
}

size_t job_values(const test_job *job, test_side side) {
    return job_side_of(job, side).values;
}

size_t job_result_values(const test_job *job) {
    return job_has(job, TCFFT_FILTER_GRADIENT)
               ? job_filter_values(job)
               : job_values(job, job_has(job, TCFFT_DATA_GRADIENT) ? INPUT_SIDE : OUTPUT_SIDE);
}

size_t job_side_numbers(const test_job *job, test_side side) {
    job_side data = job_side_of(job, side);
    return data.values * (data.is_real || data.format == TCFFT_INT4 ? 1 : 2);
}

size_t job_side_bytes(const test_job *job, test_side side) {
    return job_side_numbers(job, side) * format_bytes(job_side_of(job, side).format);
}

size_t job_position(const job_side *side, size_t value) {
    size_t position = 0;
    for (int i = side->count - 1; i >= 0 && value; i--) {
        position += value % (size_t)side->length[i] * (size_t)side->stride[i];
        value /= (size_t)side->length[i];
    }
    return position;
}
