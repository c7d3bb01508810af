// Frames that are added up: their power, a cross-spectrum, or an overlap-add. A child plan for each
// input stores them as rows of FP32, and a last pass gathers each value of the output from the rows
// that cover it.
#include "fft/plan/solvers/solvers.h"

static void submit_sum(fft_search *search, const fft_task *task, const fft_view *rows,
                       fft_buffer conjugate) {
    fft_draft *draft = &search->trial;
    fft_view stored = *rows;
    stored.buffer = FFT_SUMS;
    stored.rows = draft->passes[draft->count - 1].views[FFT_OUTPUT].rows;
    fft_pass *sum = fft_add_pass(draft, FFT_SUM, &stored, &task->views[FFT_OUTPUT]);
    fft_add_index(sum, FFT_WHOLE_AXIS(0, stored.pitch), stored.pitch);
    sum->divides = search->problem->frames.divides;
    sum->conjugate = conjugate;
    fft_submit(search);
}

// Only a kernel that does all of it can sum the products of two inputs itself. And where one of its
// blocks has all of a signal's frames, their power needs no further pass.
static void sum_in_one_kernel(fft_search *search, const fft_task *task, fft_task child) {
    const fft_view *out = &task->views[FFT_OUTPUT];
    child.sums_power = true;
    fft_pass *pass = fft_begin_draft(search, task)->passes;
    fft_offer_whole(fft_begin_child(search), &child);
    if (!fft_adopt_child(search))
        return;
    if (search->problem->frames.crosses) {
        submit_sum(search, task, &child.views[FFT_OUTPUT], FFT_NO_BUFFER);
    } else if (pass->family->ends_sums && pass->views[FFT_OUTPUT].rows == 1 &&
               out->format == FFT_FP32 && !fft_view_needs_epilogue(out)) {
        pass->views[FFT_OUTPUT] = *out;
        pass->views[FFT_OUTPUT].rows = 1;
        fft_submit(search);
    }
}

void fft_solve_sums(fft_search *search, fft_task *task) {
    const fft_frames *frames = &search->problem->frames;
    const bool sums = frames->hop && (frames->summed || frames->signal == FFT_OUTPUT);
    if (!sums || task->views[FFT_OUTPUT].buffer != FFT_OUT) {
        fft_solve(search, task);
        return;
    }
    fft_task child = *task;
    child.dynamic = true;
    fft_view *rows = &child.views[FFT_OUTPUT];
    child.sums_power = rows->power && frames->count > 1;
    *rows = fft_fp32_view(FFT_SUMS, &task->views[FFT_OUTPUT], task->batch);
    rows->rows = frames->count;
    if (frames->crosses || child.sums_power)
        sum_in_one_kernel(search, task, child);
    fft_begin_draft(search, task);
    if (!fft_add_child(search, child))
        return;
    child.views[FFT_INPUT].buffer = FFT_SECOND_IN;
    rows->buffer = FFT_ROWS;
    if (!frames->crosses || fft_add_child(search, child))
        submit_sum(search, task, rows, frames->crosses ? FFT_ROWS : FFT_NO_BUFFER);
}

// One wave of blocks, each with whole signals or with an even stretch of their frames. A signal's
// start costs a block about two `round`s, and a pass that adds up rows three.
static void share_stretches(int64_t signals, int64_t frames, int64_t round, int64_t blocks,
                            fft_pass *pass) {
    const int64_t laid = ((frames - 1) / round + 1) * round, whole = (signals - 1) / blocks + 1;
    const int64_t even = ((signals * laid - 1) / blocks / round + 1) * round;
    const int64_t starts = (even - 1) / laid + 2;
    const bool parts_signals = even + (2 * starts + 3) * round < whole * (laid + 2 * round);
    pass->share = (uint32_t)(parts_signals ? even : whole * laid);
    // One stretch has a signal's first round, and so many more its others: never more than frames.
    pass->views[FFT_OUTPUT].rows = parts_signals ? (laid - round + even - 1) / even + 1 : 1;
}

// A block that sums frames itself takes a share that leaves enough blocks to keep the device evenly
// busy. Storing its sums takes about as long as two more tiles.
void fft_share_frames(const fft_task *task, const fft_tile *tile, const tc_device_limits *limits,
                      fft_pass *pass) {
    enum { TILE_POINTS = 4096, MOST_WAVES = 8, LARGEST_SHARE = 1 << 30 };
    if (!task->sums_power || !tile->summing_blocks)
        return;
    const int64_t size = task->axes[0].size;
    const int64_t granule = tile->summing_frames;
    const int64_t tile_points = granule > 1 ? fft_most(size, TILE_POINTS) : size;
    const int64_t resident = (int64_t)limits->multiprocessors * tile->summing_blocks;
    const int64_t frames = task->batch[FFT_FRAMES];
    const int64_t signals = fft_batch_size(task->batch) / frames;
    if (tile->sums_stretches) {
        share_stretches(signals, frames, granule, resident, pass);
        return;
    }
    int64_t best_time = INT64_MAX;
    for (int64_t waves = 1; waves <= MOST_WAVES; waves++) {
        const int64_t rows = fft_most(waves * resident / signals, 1);
        const int64_t share =
            fft_least(((frames - 1) / rows / granule + 1) * granule, LARGEST_SHARE);
        const int64_t blocks = signals * ((frames - 1) / share + 1);
        const int64_t time = ((blocks - 1) / resident + 1) * (share * size + 2 * tile_points);
        pass->share = time < best_time ? (uint32_t)share : pass->share;
        best_time = fft_least(time, best_time);
    }
    pass->views[FFT_OUTPUT].rows = (frames - 1) / pass->share + 1;
}
