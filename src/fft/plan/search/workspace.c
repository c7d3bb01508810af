// A batch goes through the workspace a chunk at a time, so that the latter does not grow with it.
#include "fft/plan/search/search.h"

// Lays the draft out for its chunk, and returns the bytes of all buffers.
static int64_t lay_out(fft_draft *draft) {
    memset(draft->bytes, 0, sizeof draft->bytes);
    for (fft_pass *pass = draft->passes; pass < draft->passes + draft->count; pass++) {
        for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
            pass->batch[axis] = draft->chunk[axis] * fft_pass_parts(pass, axis);
        if (fft_holds_one_chunk(pass->amax))
            draft->bytes[pass->amax] = (int64_t)sizeof(float) * fft_batch_size(draft->chunk);
        for (fft_view *view = pass->views; view < pass->views + FFT_IO; view++)
            if (fft_holds_one_chunk(view->buffer))
                draft->bytes[view->buffer] =
                    fft_most(draft->bytes[view->buffer], fft_lay_out_view(view, draft->chunk));
    }
    int64_t bytes = 0;
    for (fft_buffer buffer = FFT_COUNTERS; buffer < FFT_BUFFERS; buffer++)
        bytes += draft->bytes[buffer];
    return bytes;
}

// Takes whole axes, from `fastest` up, and then even parts of one. The channels of a long filter
// come last, so that each spectrum is read in one chunk only.
static void cut_chunk(fft_draft *draft, int64_t room, int fastest) {
    const int last = draft->taps.buffer ? draft->task.channel_axis : -1;
    for (int turn = fastest; turn >= -1; turn--) {
        const int axis = turn < 0 ? last : turn;
        if (turn == last)
            continue;
        const int64_t length = draft->batch[axis];
        const int64_t chunks = room > 0 ? (length - 1) / room + 1 : length;
        draft->chunk[axis] = (length - 1) / chunks + 1;
        room /= length;
    }
}

// An overlap-add needs all of a signal's frames, and blocks that sum power share them. Other sums
// go on from chunk to chunk.
static bool keeps_frames_together(const fft_draft *draft) {
    const fft_pass *last = &draft->passes[draft->count - 1];
    return draft->passes->share ||
           (last->views[FFT_OUTPUT].hop && draft->task.action != FFT_CONVOLVE);
}

// The transforms in a chunk, if one takes `each` bytes. A relay's slots take turns, so they need no
// chunks, or with an amax only large ones. Rows of FP32 get what the slots leave.
static int64_t room_for(const fft_draft *draft, int64_t each, int64_t budget) {
    enum { RELAYED_CHUNKS = 16 };
    const int64_t work = draft->bytes[FFT_WORK];
    const int64_t rows = draft->bytes[FFT_SUMS] + draft->bytes[FFT_ROWS];
    int64_t slots = 0;
    for (int i = 0; i < draft->count && each == work + draft->bytes[FFT_AMAX] + rows; i++)
        slots = fft_most(slots, draft->passes[i].views[FFT_OUTPUT].slots);
    if (!each || (slots && each == work))
        return INT64_MAX;
    return !slots ? budget / each
           : rows ? fft_most(budget / each, (budget - slots * work) / (each - work))
                  : budget / ((each + RELAYED_CHUNKS - 1) / RELAYED_CHUNKS);
}

bool fft_lay_out_workspace(fft_draft *draft, const tc_device_limits *limits, int64_t most_bytes) {
    enum { MOST_BYTES_A_POINT = 9, GAPS = 16 * FFT_BUFFER_ALIGNMENT }; // for alignment and counters
    memcpy(draft->chunk, (const int64_t[]){1, 1, 1, 1}, sizeof draft->chunk);
    int64_t each = lay_out(draft);
    const int64_t between = draft->bytes[FFT_STAGE] + draft->bytes[FFT_WORK];
    const int64_t points = fft_task_points(&draft->task) * (draft->task.real_step ? 2 : 1);
    if (between > (most_bytes >= 0 ? most_bytes
                                   : fft_most(FFT_WORKSPACE_BUDGET, MOST_BYTES_A_POINT * points)))
        return false;
    const bool sums = keeps_frames_together(draft);
    if (sums) {
        draft->chunk[FFT_FRAMES] = draft->batch[FFT_FRAMES];
        each = lay_out(draft);
    }
    const int64_t budget = limits->chunk_bytes
                               ? (int64_t)limits->chunk_bytes
                               : FFT_WORKSPACE_BUDGET - (each == draft->bytes[FFT_WORK] ? 0 : GAPS);
    if (draft->room[0]) {
        cut_chunk(draft, draft->room[1], FFT_FRAMES);
        cut_chunk(draft, draft->room[0], FFT_FRAMES - 1);
    } else {
        cut_chunk(draft, sums && each ? budget / each : room_for(draft, each, budget),
                  FFT_FRAMES - sums);
    }
    lay_out(draft);
    return true;
}
