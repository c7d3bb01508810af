// The summed power of long frames of bytes, by Cooley-Tukey with n = R M or R R' M. Passes over
// columns of R and R' points leave FP16 in the stage. The next transforms its rows of M points,
// and keeps their sums of power in registers, so no spectrum is ever stored. Those are gathered
// once a signal ends. Real samples need only the rows up to R / 2, of which the others are mirror
// images.
#include "fft/kernels/channels/kernel.h"
#include "fft/plan/solvers/solvers.h"

enum { LEAST_COLUMN = 32, MOST_COLUMN = 256, LEAST_ROW = 1024, MOST_ROW = 8192 };

// Returns how many there are.
static int factor(int64_t n, int64_t factors[3]) {
    if (n <= (int64_t)MOST_COLUMN * MOST_ROW) {
        factors[0] = fft_least(n / LEAST_ROW, MOST_COLUMN);
        factors[1] = n / factors[0];
        return 2;
    }
    factors[2] = LEAST_ROW;
    factors[0] = INT64_C(1) << (__builtin_ctzll((uint64_t)n / LEAST_ROW) + 1) / 2;
    factors[1] = n / LEAST_ROW / factors[0];
    return 3;
}

// Sets the draft's room, and returns a signal's rows of sums: enough for a wave of blocks. Each is
// as large as a frame of the stage. Weights and sums move once a chunk, so where the budget holds
// hardly any frames, it takes the manual's 32 bytes a point.
static int64_t share_workspace(fft_draft *draft, const tc_device_limits *limits) {
    enum { FEW = 4, ENOUGH = 8, LEAST_SHARE = 8, RESIDENT_POINTS = 4096 };
    const int64_t n = draft->task.axes[0].length;
    const int64_t budget =
        limits->chunk_bytes ? (int64_t)limits->chunk_bytes : FFT_WORKSPACE_BUDGET;
    const int64_t fitting = budget / (n * FFT_POINT_BYTES);
    const int64_t places = fitting < FEW ? ENOUGH : fitting;
    const int64_t all = fft_batch_size(draft->batch) / draft->batch[FFT_FRAMES];
    // Where whole signals would leave much of the room empty, a chunk has halves of more.
    int64_t frames = fft_least(draft->batch[FFT_FRAMES], places - 1);
    if (all > 2 && frames / LEAST_SHARE >= ENOUGH && 3 * frames > places && 3 * frames < 2 * places)
        frames = (frames + 1) / 2;
    const int64_t signals = fft_least(all, places / (frames + 1));
    const int64_t rows =
        fft_clamp((int64_t)RESIDENT_POINTS * limits->multiprocessors / (signals * n), 1,
                  fft_most(frames / LEAST_SHARE, 1));
    draft->room[1] = fft_least(frames, places - rows);
    draft->room[0] = places / (draft->room[1] + rows);
    return rows;
}

static void submit(fft_search *search, const fft_task *task) {
    const int64_t n = task->axes[0].length;
    const fft_view *in = &task->views[FFT_INPUT];
    const fft_view stage = fft_dense_view(FFT_STAGE, FFT_FP16, false, 1, &n);
    fft_draft *draft = fft_begin_draft(search, task);
    fft_view sums = fft_dense_view(FFT_SUMS, FFT_FP32, true, 1, &n);
    sums.rows = share_workspace(draft, search->limits);
    sums.frames = task->batch[FFT_FRAMES];
    int64_t factors[3], left = n;
    const int count = factor(n, factors);
    double held = 1;
    for (int i = 0; i < count; i++) {
        const bool is_last = i + 1 == count;
        fft_pass *pass =
            fft_add_pass(draft, FFT_FORWARD, i ? &stage : in, is_last ? &sums : &stage);
        pass->real_lengths[0] = task->kind == FFT_R2C ? n : 0;
        pass->family = &chan_long_family;
        pass->amax = in->maps->window == FFT_WINDOW_OF_CALL ? FFT_FILTER_AMAX : FFT_NO_BUFFER;
        pass->scaling.constant = is_last ? task->gain / held
                                 : i     ? 1
                                         : ldexp(1, fft_integer_exponent(in));
        held *= pass->scaling.constant / (double)factors[i];
        for (int j = 0; j <= i; j++)
            fft_add_index(pass, FFT_WHOLE_AXIS(0, factors[j]), j == i ? factors[i] : 0);
        left /= factors[i];
        fft_add_index(pass, FFT_WHOLE_AXIS(0, left), 0);
    }
    fft_pass *gather = &draft->passes[draft->count++];
    *gather = gather[-1];
    gather->action = FFT_SUM;
    gather->views[FFT_INPUT] = sums;
    gather->views[FFT_OUTPUT] = task->views[FFT_OUTPUT];
    fft_submit(search);
}

void fft_solve_long_spectrometer(fft_search *search, fft_task *task) {
    const int64_t n = task->axes[0].length;
    if (search->problem->frames.summed && task->views[FFT_OUTPUT].power && !search->depth &&
        !search->only && !(n & (n - 1)) && n >= (int64_t)LEAST_COLUMN * LEAST_ROW &&
        chan_suits_task(task, n))
        submit(search, task);
    fft_solve(search, task);
}
