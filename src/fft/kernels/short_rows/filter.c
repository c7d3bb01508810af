#include "fft/kernels/short_rows/filter.h"

#include <math.h>

static int64_t parts_of(const fft_view *view) {
    return view->packing == FFT_COMPLEX ? 2 : 1;
}

int64_t short_numbers(const fft_pass *pass, fft_io io) {
    return pass->indices->length[io] * parts_of(pass->views);
}

bool short_can_count(const fft_pass *pass) {
    enum { MOST_OUTPUTS = 1024, MOST_TAPS = 1 << 29, MOST_ROWS = 7 << 28 };
    return pass->indices->length[FFT_OUTPUT] <= MOST_OUTPUTS && pass->scaling.taps <= MOST_TAPS &&
           fft_batch_size(pass->batch) <= MOST_ROWS;
}

static int64_t segments_of(const fft_pass *pass, fft_io io, int64_t segment) {
    return (short_numbers(pass, io) - 1) / segment + 1;
}

static int64_t floor_quotient(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

// The taps that reach a result. Those of a circular filter all do.
static fft_support support_of(const fft_pass *pass) {
    const fft_placement *at = &pass->placement;
    const int64_t before = pass->indices->length[FFT_INPUT] - 1 + at->delays[0];
    const int64_t after = pass->indices->length[FFT_OUTPUT] - 1 - at->delays[0];
    if (at->delays[0] != at->delays[1])
        return (fft_support){0, pass->scaling.taps};
    const int64_t first = fft_most(at->is_reversed ? -after : -before, 0);
    return (fft_support){
        first, fft_least(pass->scaling.taps - 1, at->is_reversed ? before : after) + 1 - first};
}

// The diagonals that are left out have only zeros.
short_arguments short_matrix_of(const fft_pass *pass, int64_t segment) {
    const fft_placement *at = &pass->placement;
    const fft_support taps = support_of(pass);
    const int32_t direction = at->is_reversed ? -1 : 1;
    const int64_t delays[2] = {at->delays[0] + direction * taps.first,
                               at->delays[1] + direction * taps.first};
    const int64_t least = fft_least(delays[0], delays[1]) - (at->is_reversed ? taps.count - 1 : 0);
    const int64_t most = fft_most(delays[0], delays[1]) + (at->is_reversed ? 0 : taps.count - 1);
    const int64_t values = segment / parts_of(pass->views);
    const int64_t first =
        fft_most(floor_quotient(-most, values), 1 - segments_of(pass, FFT_OUTPUT, segment));
    const int64_t last =
        fft_least(-floor_quotient(least, values), segments_of(pass, FFT_INPUT, segment) - 1);
    return (short_arguments){.first_diagonal = (int32_t)first,
                             .diagonals = (uint32_t)(last - first + 1),
                             .delays = {(int32_t)delays[0], (int32_t)delays[1]},
                             .direction = direction,
                             .taps = (uint32_t)taps.count,
                             .is_complex = parts_of(pass->views) == 2};
}

int64_t short_blocks(const fft_pass *pass, int64_t segment) {
    const short_arguments matrix = short_matrix_of(pass, segment);
    const int64_t columns = segments_of(pass, FFT_INPUT, segment);
    int64_t blocks = 0;
    for (int64_t out = 0; out < segments_of(pass, FFT_OUTPUT, segment); out++) {
        const int64_t first = out + matrix.first_diagonal;
        blocks += fft_most(fft_least(first + matrix.diagonals, columns) - fft_most(first, 0), 0);
    }
    return blocks;
}

uint32_t short_access_bytes(const fft_view *view, const int64_t batch[FFT_BATCH_AXES],
                            uintptr_t address) {
    int64_t offsets = 16 | (int64_t)address | (int64_t)view->maps->count * fft_element_bytes(view);
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
        offsets |= batch[axis] > 1 ? view->batch[axis] : 0;
    return (uint32_t)(offsets & -offsets);
}

// The digits of a row's number are the batch's axes, fastest first, but for the channels'.
static void bind_side(const fft_pass *pass, fft_io io, const fft_binding *call,
                      short_arguments *args) {
    const fft_view *view = &pass->views[io];
    short_side *side = &args->sides[io];
    side->data = call->buffers[view->buffer] + view->address;
    for (int digit = 0; digit < 3; digit++)
        side->steps[digit] = view->batch[2 - digit];
    side->channel_step = pass->channel_axis < 0 ? 0 : view->batch[pass->channel_axis];
    side->numbers = (uint32_t)(view->maps->count * parts_of(view));
    side->format = view->format;
    if (view->flags_overflow)
        args->overflow_flag = call->overflow_flag;
}

void short_bind(const fft_pass *pass, const fft_binding *call, short_arguments *args) {
    args->tables = call->buffers[FFT_SPECTRUM];
    bind_side(pass, FFT_INPUT, call, args);
    if (pass->action == FFT_CONVOLVE)
        bind_side(pass, FFT_OUTPUT, call, args);
    else
        args->sides->data += support_of(pass).first * fft_element_bytes(pass->views);
    for (int digit = 0; digit < 2; digit++)
        args->digits[digit] =
            fft_divider_of(2 - digit == pass->channel_axis ? 1 : (uint32_t)call->length[2 - digit]);
    args->rows = (uint32_t)(fft_batch_size(call->length) / fft_pass_channels(pass, call->length));
    args->gain = (float)frexp(call->scale * pass->scaling.constant, &args->exponent);
}
