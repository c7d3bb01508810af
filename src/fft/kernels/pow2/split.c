#include "fft/kernels/pow2/split.h"

int pow2_complex_bits(const fft_problem *problem, int axis) {
    int bits = __builtin_ctzll((uint64_t)problem->axes[axis].length);
    return bits - (bits && problem->kind != FFT_C2C && axis == problem->rank - 1);
}

pow2_split pow2_split_start(const fft_problem *problem) {
    pow2_split split = {0};
    for (int axis = problem->rank - 1; axis >= 0; axis--) {
        int bits = pow2_complex_bits(problem, axis);
        split.total_bits += bits;
        if (bits) {
            split.problem_axis[split.axis_count] = axis;
            split.axis_bits[split.axis_count++] = bits;
        }
    }
    return split;
}

// Takes the top `bits` of what is left of the current axis.
static const pow2_digit *take_digit(pow2_split *split, int bits) {
    int axis = 0;
    int start = 0;
    while (axis < split->axis_count && start + split->axis_bits[axis] <= split->done_bits)
        start += split->axis_bits[axis++];
    if (axis == split->axis_count)
        return NULL;
    int below = start + split->axis_bits[axis] - split->done_bits - bits;
    if (below < 0)
        return NULL;
    pow2_digit *digit = &split->digits[split->digit_count++];
    *digit = (pow2_digit){
        axis, bits, split->pass_count, {below, split->done_bits - start}, start + below};
    split->done_bits += bits;
    return digit;
}

static bool take_pass(pow2_split *split, const pow2_pass_info *pass) {
    const pow2_shape *shape = &pass->shape;
    if (split->pass_count == POW2_MAX_PASSES ||
        (shape->pattern != POW2_COLUMNS && split->pass_count > 0))
        return false;
    if (shape->bits[POW2_INNER]) {
        const pow2_digit *inner = take_digit(split, shape->bits[POW2_INNER]);
        if (!inner || inner->shift[FFT_INPUT])
            return false;
    }
    if (shape->bits[POW2_OUTER]) {
        const pow2_digit *outer = take_digit(split, shape->bits[POW2_OUTER]);
        if (!outer)
            return false;
        // Rows are neither cut from the fastest axis, nor twiddled each in its own way.
        bool can_leave_rest =
            shape->twiddled &&
            (shape->pattern != POW2_ROWS || (shape->bits[POW2_INNER] && !shape->bits[POW2_BATCH]));
        if (outer->shift[FFT_INPUT] ? !can_leave_rest : shape->pattern == POW2_TRANSPOSE)
            return false;
    } else if (split->total_bits) {
        return false;
    }
    split->passes[split->pass_count++] = pass;
    return true;
}

bool pow2_split_extend(pow2_split *split, const pow2_kernel *kernel) {
    for (int i = 0; i < kernel->pass_count; i++)
        if (!take_pass(split, &kernel->passes[i]))
            return false;
    // Passes that meet in L2 hand over whole transforms.
    return kernel->pass_count < 2 || (split->pass_count == 2 && pow2_split_is_complete(split));
}

const pow2_digit *pow2_split_first_batch(const pow2_split *split) {
    const pow2_digit *transform = NULL;
    for (int i = 0; i < split->digit_count; i++) {
        const pow2_digit *digit = &split->digits[i];
        if (digit->pass > 0 && (!transform || digit->dense_shift < transform->dense_shift))
            transform = digit;
    }
    return transform;
}

bool pow2_split_reorders(const pow2_split *split) {
    for (int i = 0; i < split->digit_count; i++)
        if (split->digits[i].shift[FFT_INPUT] != split->digits[i].shift[FFT_OUTPUT])
            return true;
    return false;
}
