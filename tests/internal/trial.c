#include "tests/internal/trial.h"

#include "tests/support/backend.h"

const tc_device_limits h100_limits = {132, 16, 227 << 10, 228 << 10, 50 << 20, 0};
const tc_device_limits a100_limits = {108, 1, 163 << 10, 164 << 10, 40 << 20, 0};
const tc_device_limits rtx4090_limits = {128, 1, 99 << 10, 100 << 10, 72 << 20, 0};

static bool is_plain_kernel(const fft_kernel *kernel) {
    return pow2_kernel_of(kernel) && !pow2_kernel_of(kernel)->mapped;
}

int pow2_kernel_count(void) {
    int count = 0;
    for (int i = 0; i < fft_kernel_count; i++)
        count += is_plain_kernel(fft_kernels[i]);
    return count;
}

const pow2_kernel *pow2_kernel_at(int index) {
    const fft_kernel *const *entry = fft_kernels;
    while (!is_plain_kernel(*entry) || index--)
        entry++;
    return pow2_kernel_of(*entry);
}

int passes_of(const fft_plan *plan) {
    int passes = 0;
    for (int i = 0; i < data_of(plan)->count; i++)
        passes += data_of(plan)->launches[i]->pass_count;
    return passes;
}

fft_problem volume_of(const int bits[3], int64_t batch) {
    fft_problem problem = {.rank = 3, .batch_rank = 1, .batch = {{.length = batch}}};
    for (int axis = 0; axis < 3; axis++)
        problem.axes[axis].length = 1LL << bits[axis];
    fft_problem_make_dense(&problem);
    return problem;
}

fft_problem problem_of(int outer_bits, int inner_bits, int64_t batch) {
    return volume_of((int[]){0, inner_bits ? outer_bits : 0, inner_bits ? inner_bits : outer_bits},
                     batch);
}

fft_problem problem_as(fft_problem problem, fft_kind kind, fft_format format) {
    problem.kind = kind;
    problem.format[FFT_INPUT] = problem.format[FFT_OUTPUT] = format;
    problem.axes[problem.rank - 1].length *= kind == FFT_C2C ? 1 : 2;
    fft_problem_make_dense(&problem);
    return problem;
}

bool kernel_fits(const pow2_kernel *kernel, const tc_device_limits *limits) {
    return kernel->base.code.shared_bytes <= limits->shared_per_block &&
           kernel->base.code.cluster_blocks <= limits->cluster_blocks;
}

bool is_large_relay(const pow2_kernel *kernel) {
    int bits = 0;
    for (int pass = 0; pass < kernel->pass_count; pass++)
        bits += pow2_transformed_bits(&kernel->passes[pass].shape);
    return bits > 17;
}

// The smallest kernel of the pattern for one axis of at least 2^bits points.
static const pow2_kernel *helper(pow2_pattern pattern, int bits) {
    const pow2_kernel *best = NULL;
    for (int i = 0; i < pow2_kernel_count(); i++) {
        const pow2_shape *shape = &pow2_kernel_at(i)->passes[0].shape;
        if (pow2_kernel_at(i)->pass_count == 1 && shape->pattern == pattern &&
            !shape->bits[POW2_INNER] && shape->bits[POW2_OUTER] >= bits &&
            (!best || shape->bits[POW2_OUTER] < best->passes[0].shape.bits[POW2_OUTER]))
            best = pow2_kernel_at(i);
    }
    ck_assert_ptr_nonnull(best);
    return best;
}

static int append(trial *small, const pow2_kernel *kernel) {
    const fft_kernel **end = small->kernels;
    while (*end)
        end++;
    *end = &kernel->base;
    return kernel->passes[0].shape.bits[POW2_OUTER];
}

static trial relay_trial(const pow2_kernel *kernel) {
    const pow2_shape *first = &kernel->passes[0].shape;
    const pow2_shape *second = &kernel->passes[1].shape;
    int bits[3] = {0, first->bits[POW2_OUTER], first->bits[POW2_INNER]};
    if (second->bits[POW2_INNER]) {
        bits[2] = first->bits[POW2_OUTER] + second->bits[POW2_INNER];
        bits[1] = second->bits[POW2_OUTER];
    } else {
        bits[first->twiddled ? 1 : 0] += second->bits[POW2_OUTER];
    }
    int64_t batch = bits[0] + bits[1] + bits[2] > 18 && !backend_is_gpu() ? 1 : 3;
    return (trial){bits[2] ? volume_of(bits, batch) : problem_of(bits[0], bits[1], batch),
                   {&kernel->base}};
}

static trial pass_trial(const pow2_kernel *kernel) {
    const pow2_shape *shape = &kernel->passes[0].shape;
    int inner = shape->bits[POW2_INNER];
    int side = shape->bits[POW2_BATCH];
    trial result = {0};
    if (shape->depth_bits) {
        const int bits[] = {shape->depth_bits, shape->bits[POW2_OUTER] - shape->depth_bits, inner};
        return (trial){volume_of(bits, (2 << side) + 1), {&kernel->base}};
    }
    if (shape->pattern == POW2_COLUMNS)
        inner += append(&result, helper(inner ? POW2_TRANSPOSE : POW2_ROWS, side));
    int outer = append(&result, kernel);
    int64_t batch = (2 << side) + 1;
    if (shape->twiddled) {
        // No planner would follow one radix-2 pass with another, and BF16 would lose by it.
        int more = shape->pattern == POW2_TRANSPOSE ? side : outer == 1 ? 3 : 1;
        outer += append(&result, helper(POW2_COLUMNS, more));
        batch = outer + inner > 17 ? 1 : 2;
    }
    result.problem = problem_of(outer, inner, batch);
    return result;
}

trial trial_for(const pow2_kernel *kernel) {
    if (kernel->pass_count == 2)
        return relay_trial(kernel);
    if (kernel->pass_count == 0) {
        // Real rows of two values are single points, which no tile can take in pairs.
        trial few = {.problem = volume_of((int[]){0, 9, 0}, 3)};
        append(&few, helper(POW2_ROWS, 9));
        return trial_as(few, FFT_R2C, FFT_FP16);
    }
    return pass_trial(kernel);
}

trial trial_as(trial complex_fp16, fft_kind kind, fft_format format) {
    complex_fp16.problem = problem_as(complex_fp16.problem, kind, format);
    return complex_fp16;
}
