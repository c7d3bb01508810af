#include "fft/plan/solvers/sums.h"

#include "fft/kernels/smooth/choice.h"

enum { TILE_POINTS = 4096, MOST_WAVES = 8, LARGEST_SHARE = 1 << 30, MANY_ROWS = 32, LANES = 32 };

// A block sums frames itself if it has room for the sums. Its share leaves enough blocks to keep
// the device evenly busy.
static uint32_t share_of(const fft_problem *problem, const smooth_job *job,
                         const tc_device_limits *limits) {
    const smooth_axis_cut *axis = &job->cut.axes[0];
    int64_t frames = problem->frames.count;
    const smooth_kernel *line = job->cut.line;
    // A chirp's spectrum has the tile's padding, so the tile must keep room for that too.
    if (!line && (!problem->frames.summed || frames == 1 || axis->digit_count > 1 ||
                  (axis->chirped ? 3 : 2) * axis->size > smooth_tile_capacity(limits)))
        return 0;
    // Storing the sums takes about as long as two more tiles.
    int64_t tile = line || axis->size > TILE_POINTS ? axis->size : TILE_POINTS;
    int64_t most = line ? line->resident_threads / line->code.threads : 4;
    int64_t granule = line ? 1 : SMOOTH_LEAST_SHARE;
    int64_t fitting = (int64_t)limits->shared_per_multiprocessor / (9 * tile);
    int64_t resident = limits->multiprocessors * (fitting < 1      ? 1
                                                  : fitting < most ? fitting
                                                                   : most);
    int64_t signals = job->batch[0] * job->batch[1] * job->batch[2];
    int64_t best = 0;
    int64_t best_time = INT64_MAX;
    for (int64_t waves = 1; waves <= MOST_WAVES; waves++) {
        int64_t rows = waves * resident / signals;
        int64_t share = ((frames - 1) / (rows ? rows : 1) / granule + 1) * granule;
        share = share < LARGEST_SHARE ? share : LARGEST_SHARE;
        int64_t blocks = signals * ((frames - 1) / share + 1);
        int64_t time = ((blocks - 1) / resident + 1) * (share * axis->size + 2 * tile);
        best = time < best_time ? share : best;
        best_time = time < best_time ? time : best_time;
    }
    return (uint32_t)best;
}

tc_status smooth_plan_sums(const fft_problem *problem, const tc_device_limits *limits,
                           smooth_job *job, smooth_program *program) {
    const fft_frames *frames = &problem->frames;
    fft_view *out = &job->views[FFT_OUTPUT];
    sum_arguments *sum = &program->sum;
    job->share = share_of(problem, job, limits);
    *sum =
        (sum_arguments){.rows = job->share ? (frames->count - 1) / job->share + 1 : frames->count,
                        .hop = frames->summed ? 0 : frames->hop,
                        .first = frames->summed ? 0 : frames->first,
                        .length = frames->summed ? out->maps[0].count : frames->signal_length,
                        .stride = out->maps[0].stride,
                        .imaginary = out->imaginary,
                        .width = (uint32_t)out->maps[0].count,
                        .parts = out->packing == FFT_REAL ? 1 : 2,
                        .divides = frames->divides,
                        .format = out->format};
    int64_t values = frames->summed && sum->rows >= MANY_ROWS ? LANES : SUM_THREADS;
    int64_t blocks = (sum->length - 1) / values + 1;
    if (blocks > INT32_MAX / (job->batch[0] * job->batch[1] * job->batch[2]))
        return TC_FAIL(TC_INVALID_SIZE, "the output passes the limit of 2^31 - 1 tiles in one "
                                        "launch; split the batch");
    sum->value_bits = (uint32_t)__builtin_ctzll(values);
    sum->blocks = fft_divider_of((uint32_t)blocks);
    program->sum_window = frames->divides ? out->maps[0].window : 0;
    for (int axis = 0; axis < FFT_MAX_RANK; axis++)
        program->sum_steps[axis] = out->batch[axis];

    out->buffer = FFT_SUMS;
    out->format = FFT_FP32;
    out->imaginary = (int64_t)sizeof(float) * (sum->parts - 1);
    out->maps[0].stride = (int64_t)sizeof(float) * sum->parts;
    out->batch[FFT_FRAMES] = sum->width * out->maps[0].stride;
    job->flags_overflow = false;

    const smooth_kernel *kernel = NULL;
    TC_TRY(smooth_find_sum_kernel(&kernel));
    program->sum_code = kernel->code;
    return TC_OK;
}
