#include "bench/cufft/baseline.h"

#include <limits.h>
#include <stdio.h>

#include "bench/support/buffers.h"
#include "examples/support/cuda_check.h"
#include "examples/support/processor.h"

enum { LEAST_BLOCK = 1024, LONGEST_BLOCK_TAPS = 1 << 16, MOST_BLOCK_RATIO = 8 };

typedef struct {
    cufft_baseline *made;
    const test_job *job;
    const job_operands *operands;
    cufft_method method;
    test_shape shape;    // of the FFTs
    long long start[3];  // of the values to keep, in their results
    job_frames frames;   // the problem's, or the blocks of overlap-save
    long long hop;       // 0 without either
    array_view sides[2]; // the caller's
    double scale;        // what is still to be applied
} builder;

static long long next_length(long long least, bool power_of_two) {
    long long power = 1;
    while (power < least)
        power *= 2;
    while (!power_of_two && shape_largest_prime((test_shape){1, {least}}) > 7)
        least++;
    return power_of_two ? power : least;
}

static long long block_length(const test_job *job, int ratio) {
    long long taps = job_filter_shape(job).n[0];
    bool applies =
        job_rank(job) == 1 && job->problem.mode != TCFFT_CIRCULAR && taps <= LONGEST_BLOCK_TAPS;
    return applies ? next_length(ratio * (taps < LEAST_BLOCK / 4 ? LEAST_BLOCK / 4 : taps), true)
                   : 0;
}

size_t baseline_input_slack(const test_job *job) {
    return 2 * (size_t)block_length(job, MOST_BLOCK_RATIO);
}

// Values s to s + len of a convolution of n + k - 1 survive a cyclic one of length N if
// N >= s + len and N >= n + k - 1 - s. A correlation's results come k - 1 places earlier.
static bool choose_lengths(builder *b) {
    const tcfftProblem *p = &b->job->problem;
    test_shape kept = job_kept_shape(b->job, OUTPUT_SIDE);
    bool linear = p->mode != TCFFT_CIRCULAR;
    bool is_new = !b->method.padded;
    for (int axis = 0; axis < b->shape.rank; axis++) {
        long long n = b->shape.n[axis];
        long long tail = linear ? job_filter_shape(b->job).n[axis] - 1 : 0;
        long long start = p->outputStart[axis] + (p->mode == TCFFT_VALID  ? tail
                                                  : p->mode == TCFFT_SAME ? tail / 2
                                                                          : 0);
        const long long needs[] = {start + kept.n[axis], n + tail - start, tail + 1};
        for (int i = 0; i < 3; i++)
            n = needs[i] > n ? needs[i] : n;
        b->shape.n[axis] = linear ? next_length(n, b->method.padded) : n;
        is_new |= linear && b->shape.n[axis] != next_length(n, false);
        if (b->method.block) {
            b->shape.n[0] = block_length(b->job, b->method.block);
            if (!b->shape.n[0] || b->shape.n[0] >= n)
                return false;
            b->hop = (b->shape.n[0] - tail) / 32 * 32;
            b->frames = (job_frames){(kept.n[0] + b->hop - 1) / b->hop, start - tail, p->n[0]};
            start = tail;
        }
        start -= p->operation == TCFFT_CORRELATE ? tail : 0;
        b->start[axis] = (start + b->shape.n[axis]) % b->shape.n[axis];
    }
    return is_new;
}

static unsigned narrow(const builder *b, size_t elements) {
    if (elements >= UINT_MAX)
        fail("%s: the benchmark takes arrays of under 2^32 elements", b->job->origin);
    return (unsigned)elements;
}

static bool is_signal(const builder *b, test_side side) {
    return b->method.block || (b->hop && side == job_signal_side(b->job));
}

static array_view caller_view(const builder *b, test_side which, void *data) {
    job_side side = job_side_of(b->job, which);
    narrow(b, side.extent / (size_t)side.element * (is_signal(b, which) ? 2 : 1));
    int rank = b->shape.rank;
    int frame = b->job->problem.batchRank;
    bool is_exact = b->method.format == FP64 && which == OUTPUT_SIDE;
    array_view view = {.array = {data, is_exact ? FP64 : (int)side.format, side.element == 2,
                                 side.element == 2 ? 0 : (size_t)side.imaginary},
                       .count = frame + 1 + rank};
    for (int axis = 0; axis < view.count; axis++) {
        int own = axis <= frame ? axis : axis + side.count - view.count;
        view.length[axis] =
            axis > frame ? job_kept_shape(b->job, which).n[axis - frame - 1] : side.length[own];
        view.stride[axis] = side.stride[own] / side.element;
    }
    view.length[frame] = b->frames.count;
    if (side.count < view.count)
        view.stride[frame] *= is_signal(b, which) ? b->hop : 0;
    if (b->method.block)
        view.length[frame + 1] = which == INPUT_SIDE ? b->shape.n[0] : b->hop;
    return view;
}

static void *allocate(builder *b, size_t bytes) {
    return b->made->buffers[b->made->buffer_count++] = buffer_allocate(bytes);
}

typedef enum { SAMPLES, SPECTRA } domain;

// Dense, for the batch and frames of `like`. Checking takes real data as complex, so that it also
// defines the result of a spectrum that is not Hermitian.
static array_view work_view(builder *b, const array_view *like, domain holds) {
    tcfftType type = b->job->problem.type;
    bool is_real = type != TCFFT_C2C && b->method.format != FP64;
    array_view view = *like;
    view.array = (glue_array){NULL, b->method.format, !is_real || holds == SPECTRA, 0};
    long long stride = 1;
    for (int axis = view.count - 1, own = b->shape.rank - 1; axis >= 0; axis--, own--) {
        if (own >= 0)
            view.length[axis] = b->shape.n[own];
        if (axis == view.count - 1 && is_real && holds == SPECTRA)
            view.length[axis] = view.length[axis] / 2 + 1;
        view.stride[axis] = stride;
        stride *= view.length[axis];
    }
    view.array.data = allocate(b, narrow(b, (size_t)stride) * element_bytes(&view.array));
    return view;
}

static size_t view_bytes(const array_view *view) {
    return view_values(view) * element_bytes(&view->array) * (view->array.plane ? 2 : 1);
}

static void add_kernel(builder *b, const char *name, glue_kernel *kernel, const glue *work,
                       size_t bytes) {
    b->made->stages[b->made->stage_count++] = (baseline_stage){name, bytes, kernel, .work = *work};
}

static void add_transform(builder *b, const array_view *in, const array_view *out, int direction) {
    baseline_stage stage = {.name = "cuFFT", .bytes = view_bytes(in) + view_bytes(out)};
    b->made->refused =
        b->made->refused || !transform_plan(&stage.transform, b->shape, in, out, direction);
    if (b->made->refused)
        return;
    b->made->stages[b->made->stage_count++] = stage;
    size_t bytes = stage.transform.work_bytes;
    b->made->refused = bytes && cufftSetWorkArea(stage.transform.plan, allocate(b, bytes));
}

// Over the target's indices, with zeros where the source is shorter.
static glue glue_between(const array_view *from, const array_view *to) {
    glue work = {from->array, to->array, to->count, .scale = 1};
    for (int axis = 0; axis < to->count; axis++)
        work.axes[axis] = (glue_axis){
            (unsigned)to->length[axis], (unsigned)from->stride[axis], (unsigned)to->stride[axis],
            .period = (unsigned)to->length[axis], .present = (unsigned)from->length[axis]};
    return work;
}

static bool is_shifted(const builder *b, test_side side, int axis) {
    bool halved = b->job->problem.type == (side == INPUT_SIDE ? TCFFT_C2R : TCFFT_R2C);
    return job_has(b->job, side == INPUT_SIDE ? TCFFT_IFFTSHIFT_INPUT : TCFFT_FFTSHIFT_OUTPUT) &&
           !(halved && axis == b->shape.rank - 1);
}

static void set_signal(const builder *b, glue *work, test_side side, glue_edge edge) {
    job_side signal = job_side_of(b->job, side);
    work->edge = edge;
    work->samples = (unsigned)signal.length[signal.count - 1];
    work->sample_stride = (unsigned)(signal.stride[signal.count - 1] / signal.element);
    work->first = edge == STORE_NOTHING ? 0 : (int)b->frames.first;
    work->axes[work->count - 2].time = (int)b->hop;
    work->axes[work->count - 1].time = 1;
}

static array_view add_load(builder *b, domain holds) {
    array_view to = work_view(b, &b->sides[INPUT_SIDE], holds);
    glue work = glue_between(&b->sides[INPUT_SIDE], &to);
    glue_axis *axes = work.axes + work.count - b->shape.rank;
    for (int axis = 0; axis < b->shape.rank; axis++) {
        axes[axis].shift = is_shifted(b, INPUT_SIDE, axis) ? axes[axis].length / 2 : 0;
        axes[axis].window = b->operands->windows[INPUT_SIDE][axis];
    }
    axes[b->shape.rank - 1].doubles = holds == SPECTRA && b->method.format == FP64;
    if (is_signal(b, INPUT_SIDE))
        set_signal(b, &work, INPUT_SIDE,
                   job_has(b->job, TCFFT_REFLECT_EDGES) ? LOAD_MIRROR : LOAD_ZEROS);
    work.loads = true;
    work.offset = b->job->problem.inputOffset;
    work.scale = b->scale;
    add_kernel(b, "load", glue_move, &work, job_side_bytes(b->job, INPUT_SIDE) + view_bytes(&to));
    return to;
}

static void add_store(builder *b, const array_view *from) {
    glue work = glue_between(from, &b->sides[OUTPUT_SIDE]);
    glue_axis *axes = work.axes + work.count - b->shape.rank;
    for (int axis = 0; axis < b->shape.rank; axis++) {
        long long n = b->shape.n[axis];
        long long start = b->start[axis] + (is_shifted(b, OUTPUT_SIDE, axis) ? n - n / 2 : 0);
        axes[axis].period = (unsigned)n;
        axes[axis].shift = (unsigned)(start % n);
        axes[axis].window = b->operands->windows[OUTPUT_SIDE][axis];
    }
    work.scale = b->scale;
    work.power = job_has(b->job, TCFFT_POWER);
    work.divides = job_has(b->job, TCFFT_DIVIDE_BY_WINDOW);
    work.overflow_flag = b->method.format == FP64 ? NULL : b->operands->overflow_flag;
    size_t bytes = job_side_bytes(b->job, OUTPUT_SIDE);
    if (job_has(b->job, TCFFT_SUM_FRAMES)) {
        glue clear = work;
        clear.axes[work.count - 2].length = 1;
        clear.scale = 0;
        add_kernel(b, "clear", glue_move, &clear, bytes);
        add_kernel(b, "sum", glue_sum_power, &work, view_bytes(from) + bytes);
        return;
    }
    bool adds = job_has(b->job, TCFFT_OVERLAP_ADD);
    if (is_signal(b, OUTPUT_SIDE))
        set_signal(b, &work, OUTPUT_SIDE, adds ? NO_SIGNAL : STORE_NOTHING);
    add_kernel(b, "store", adds ? glue_overlap_add : glue_move, &work, view_bytes(from) + bytes);
}

// The taps' transform counts, as it does for tcFFT.
static array_view add_response(builder *b) {
    const tcfftProblem *p = &b->job->problem;
    test_shape shape = job_filter_shape(b->job);
    array_view taps = {{b->operands->filter, (int)p->filterFormat, p->type == TCFFT_C2C, 0},
                       .count = 1 + shape.rank};
    long long stride = 1;
    for (int axis = shape.rank; axis >= 0; axis--) {
        taps.length[axis] =
            axis ? shape.n[axis - 1] : (long long)job_filter_values(b->job) / stride;
        taps.stride[axis] = stride;
        stride *= taps.length[axis];
    }
    array_view padded = work_view(b, &taps, SAMPLES);
    array_view response = work_view(b, &taps, SPECTRA);
    glue work = glue_between(&taps, &padded);
    add_kernel(b, "load taps", glue_move, &work, view_bytes(&taps) + view_bytes(&padded));
    add_transform(b, &padded, &response, CUFFT_FORWARD);
    return response;
}

// Returns the filtered spectra.
static array_view add_filter(builder *b, const array_view *in, double scale) {
    array_view response = add_response(b);
    array_view spectra = work_view(b, in, SPECTRA);
    add_transform(b, in, &spectra, CUFFT_FORWARD);
    unsigned channels = (unsigned)response.length[0];
    glue work = {.to = spectra.array,
                 .count = 4,
                 .axes = {{(unsigned)job_batch(b->job) / channels},
                          {channels},
                          {(unsigned)b->frames.count},
                          {(unsigned)response.stride[0]}},
                 .scale = scale / (double)shape_points(b->shape),
                 .response = response.array.data,
                 .conjugates = b->job->problem.operation == TCFFT_CORRELATE};
    add_kernel(b, "multiply", glue_multiply, &work, 2 * view_bytes(&spectra));
    return spectra;
}

// Whether cuFFT could read or write the side as it lies, strides permitting.
static bool is_bare(const builder *b, test_side side) {
    const tcfftProblem *p = &b->job->problem;
    const array_view *view = &b->sides[side];
    bool halved = p->type == (side == INPUT_SIDE ? TCFFT_C2R : TCFFT_R2C);
    bool bare = view->array.format == b->method.format && !view->array.plane &&
                (b->method.format != FP64 || p->type == TCFFT_C2C);
    for (int axis = 0; axis < b->shape.rank; axis++) {
        long long n = halved && axis == b->shape.rank - 1 ? p->n[axis] / 2 + 1 : b->shape.n[axis];
        bare &= view->length[view->count - b->shape.rank + axis] == n &&
                !b->operands->windows[side][axis] && !is_shifted(b, side, axis) &&
                (side == INPUT_SIDE || !b->start[axis]);
    }
    if (side == OUTPUT_SIDE)
        return bare && !job_has(b->job, TCFFT_POWER) && !is_signal(b, side);
    // What a block reads past a valid filter's signal reaches only values that are not kept.
    if (b->method.block)
        return bare && p->mode == TCFFT_VALID && !b->frames.first && job_is_dense(b->job, side);
    long long reach = b->frames.first + (b->frames.count - 1) * b->hop + b->shape.n[0];
    return bare && (!is_signal(b, side) || (!b->frames.first && reach <= b->frames.signal_length));
}

static void add_stages(builder *b, bool loads, bool stores) {
    tcfftType type = b->job->problem.type;
    bool filters = job_filters(b->job);
    stores |= !loads && !filters && b->scale != 1;
    // Integers are brought to about 1 on load, or FP16 would overflow.
    double later = stores || filters ? b->scale * job_amplitude(b->job) : 1;
    b->scale /= later;
    array_view in =
        loads ? add_load(b, type == TCFFT_C2R ? SPECTRA : SAMPLES) : b->sides[INPUT_SIDE];
    b->scale = filters ? 1 : later;
    if (filters)
        in = add_filter(b, &in, later);
    bool reuses = (loads || filters) && (type == TCFFT_C2C || b->method.format == FP64);
    array_view out = !stores  ? b->sides[OUTPUT_SIDE]
                     : reuses ? in
                              : work_view(b, &in, type == TCFFT_R2C ? SPECTRA : SAMPLES);
    add_transform(b, &in, &out, filters ? CUFFT_INVERSE : job_direction(b->job));
    if (stores) {
        add_store(b, &out);
    } else if (b->operands->overflow_flag && b->method.format != FP64) {
        glue scan = glue_between(&out, &out);
        scan.to.data = NULL;
        scan.overflow_flag = b->operands->overflow_flag;
        add_kernel(b, "scan", glue_move, &scan, view_bytes(&out));
    }
}

bool baseline_create(cufft_baseline *made, const test_job *job, const job_operands *operands,
                     void *in, void *out, cufft_method method) {
    *made = (cufft_baseline){0};
    builder b = {made,
                 job,
                 operands,
                 method,
                 job_shape(job),
                 .frames = job_frames_of(job),
                 .hop = job->problem.hop,
                 .scale = job->scale};
    if (!choose_lengths(&b))
        return false;
    bool direct[2];
    bool strided = false;
    for (test_side side = INPUT_SIDE; side <= OUTPUT_SIDE; side++) {
        b.sides[side] = caller_view(&b, side, side == INPUT_SIDE ? in : out);
        bool dense = view_is_dense(&b.sides[side]);
        direct[side] = is_bare(&b, side) && (dense || method.strided);
        strided |= direct[side] && !dense;
    }
    if (strided != method.strided)
        return false;
    add_stages(&b, !direct[INPUT_SIDE], !direct[OUTPUT_SIDE]);
    (void)snprintf(made->name, sizeof made->name, "%s%s%s%s%s",
                   method.format == FP64 ? "FP64" : format_name((tcfftFormat)method.format),
                   strided ? " strided" : "", made->stage_count > 1 ? " with kernels" : "",
                   method.block        ? " in blocks of "
                   : job->problem.mode ? " at "
                                       : "",
                   job->problem.mode ? shape_name(b.shape) : "");
    if (made->refused)
        baseline_destroy(made);
    return !made->refused;
}

void baseline_destroy(cufft_baseline *baseline) {
    processor_wait();
    for (int i = 0; i < baseline->stage_count; i++)
        if (!baseline->stages[i].kernel)
            cufftDestroy(baseline->stages[i].transform.plan);
    for (int i = 0; i < baseline->buffer_count; i++)
        buffer_free(baseline->buffers[i]);
}

static bool try_stage(const baseline_stage *stage) {
    if (stage->kernel)
        REQUIRE_CUDA(stage->kernel(&stage->work));
    return stage->kernel || transform_run(&stage->transform);
}

void baseline_run(void *baseline) {
    cufft_baseline *self = baseline;
    for (int i = 0; i < self->stage_count && !self->refused; i++)
        self->refused = !try_stage(&self->stages[i]);
}

void baseline_run_stage(void *stage) {
    try_stage(stage);
}
