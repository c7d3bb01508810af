#include "fft/kernels/pow2/split.h"

int fft_complex_bits(const fft_problem *problem, int axis) {
    int bits = __builtin_ctzll((uint64_t)problem->axes[axis].length);
    return bits - (bits && problem->kind != FFT_C2C && axis == problem->rank - 1);
}

fft_split fft_split_start(const fft_problem *problem) {
    fft_split split = {0};
    for (int axis = problem->rank - 1; axis >= 0; axis--) {
        int bits = fft_complex_bits(problem, axis);
        split.total_bits += bits;
        if (bits) {
            split.problem_axis[split.axis_count] = axis;
            split.axis_bits[split.axis_count++] = bits;
        }
    }
    return split;
}

// Takes the top `bits` of what is left of the current axis.
static const fft_digit *take_digit(fft_split *split, int bits) {
    int axis = 0;
    int start = 0;
    while (axis < split->axis_count && start + split->axis_bits[axis] <= split->done_bits)
        start += split->axis_bits[axis++];
    if (axis == split->axis_count)
        return NULL;
    int below = start + split->axis_bits[axis] - split->done_bits - bits;
    if (below < 0)
        return NULL;
    fft_digit *digit = &split->digits[split->digit_count++];
    *digit = (fft_digit){
        axis, bits, split->pass_count, {below, split->done_bits - start}, start + below};
    split->done_bits += bits;
    return digit;
}

static bool take_pass(fft_split *split, const fft_pass_info *pass) {
    const fft_pass_shape *shape = &pass->shape;
    if (split->pass_count == FFT_MAX_PASSES ||
        (shape->pattern != FFT_COLUMNS && split->pass_count > 0))
        return false;
    if (shape->bits[FFT_INNER]) {
        const fft_digit *inner = take_digit(split, shape->bits[FFT_INNER]);
        if (!inner || inner->shift[FFT_INPUT])
            return false;
    }
    if (shape->bits[FFT_OUTER]) {
        const fft_digit *outer = take_digit(split, shape->bits[FFT_OUTER]);
        if (!outer)
            return false;
        // Rows are neither cut from the fastest axis, nor twiddled each in its own way.
        bool can_leave_rest =
            shape->twiddled &&
            (shape->pattern != FFT_ROWS || (shape->bits[FFT_INNER] && !shape->bits[FFT_SIDE]));
        if (outer->shift[FFT_INPUT] ? !can_leave_rest : shape->pattern == FFT_TRANSPOSE)
            return false;
    } else if (split->total_bits) {
        return false;
    }
    split->passes[split->pass_count++] = pass;
    return true;
}

bool fft_split_extend(fft_split *split, const fft_kernel *kernel) {
    for (int i = 0; i < kernel->pass_count; i++)
        if (!take_pass(split, &kernel->passes[i]))
            return false;
    // Passes that meet in L2 hand over whole transforms.
    return kernel->pass_count < 2 || (split->pass_count == 2 && fft_split_is_complete(split));
}

const fft_digit *fft_split_first_side(const fft_split *split) {
    const fft_digit *side = NULL;
    for (int i = 0; i < split->digit_count; i++) {
        const fft_digit *digit = &split->digits[i];
        if (digit->pass > 0 && (!side || digit->dense_shift < side->dense_shift))
            side = digit;
    }
    return side;
}

bool fft_split_reorders(const fft_split *split) {
    for (int i = 0; i < split->digit_count; i++)
        if (split->digits[i].shift[FFT_INPUT] != split->digits[i].shift[FFT_OUTPUT])
            return true;
    return false;
}
