#include "fft/kernels/family.h"

// Rows of FP32 close up. What lies between the passes of an FFT stays as planned.
int64_t fft_step_in_call(const fft_view *view, fft_io io, int axis, int64_t planned,
                         const fft_binding *call) {
    if (!fft_holds_one_chunk(view->buffer))
        return fft_problem_batch_bytes(call->shortened, axis, io);
    return view->varies ? planned / view->rows * call->rows : planned;
}

fft_view fft_view_in_call(const fft_view *view, fft_io io, const fft_binding *call) {
    const fft_problem *problem = call->shortened;
    fft_view own = *view;
    if (!problem)
        return own;
    for (int axis = 0; axis < problem->batch_rank; axis++)
        own.batch[axis] = fft_step_in_call(view, io, axis, view->batch[axis], call);
    if (view->hop)
        own.maps[0].extent = problem->frames.signal_length;
    return own;
}

fft_operand fft_operand_of(const fft_view *view, int rank, const fft_binding *call) {
    fft_operand operand = {.data = fft_chunk_start(call, view->buffer, view->batch) + view->address,
                           .hop = view->hop,
                           .first_map = (uint32_t)(FFT_MAX_RANK - rank),
                           .format = view->format,
                           .packing = view->packing,
                           .imaginary = view->imaginary,
                           .offset = view->offset,
                           .edge_weight = view->edge_weight,
                           .chirp = fft_phase_of(view),
                           .u = view->u};
    uint64_t offsets = (uintptr_t)operand.data;
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
        offsets |= (uint64_t)(operand.batch[axis] = call->length[axis] > 1 ? view->batch[axis] : 0);
    for (int axis = 0; axis < rank; axis++) {
        fft_map *map = &operand.maps[operand.first_map + axis];
        *map = view->maps[axis];
        map->origin += call->first[FFT_FRAMES] * view->hop;
        map->weights = fft_window_at(call, map->window);
        offsets |= (uint64_t)map->stride;
    }
    operand.joined = view->packing == FFT_COMPLEX &&
                     2 * view->imaginary == fft_element_bytes(view) &&
                     offsets % (uint64_t)fft_element_bytes(view) == 0;
    fft_bind_direction(view, call, &operand.chirp, &operand.conjugation);
    return operand;
}
