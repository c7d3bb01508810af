#include "fft/plan/program.h"

#include <stdlib.h>

#include "fft/kernels/io/view.h"

enum { WORKSPACE_BUDGET_BYTES = 64 << 20, ROW_GRANULE = 8, LONG_ROW = 64 };

static int64_t row_pitch(int64_t length) {
    return length < LONG_ROW ? length : (length + ROW_GRANULE - 1) / ROW_GRANULE * ROW_GRANULE;
}

// The batch axis of the portion that lies nearest in the input, if nearer than the transform's.
static int innermost_batch_axis(const smooth_job *job) {
    const fft_view *in = &job->views[FFT_INPUT];
    int64_t least = llabs(in->maps[job->rank - 1].stride);
    int innermost = -1;
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++) {
        if (job->batch[axis] > 1 && in->batch[axis] > 0 && in->batch[axis] < least) {
            least = in->batch[axis];
            innermost = axis;
        }
    }
    return innermost;
}

// Lays the job's batch out in the workspace, in the order of the input. Returns its bytes.
static int64_t lay_out_work(smooth_job *job) {
    int64_t lengths[FFT_MAX_RANK] = {0};
    for (int axis = 0; axis < job->rank; axis++)
        lengths[axis] = smooth_held_length(job, axis);
    fft_format format = job->wide ? FFT_FP32 : FFT_FP16;
    fft_view *view = &job->between;
    *view = fft_blank_view(FFT_WORK, format, false, job->rank, lengths);
    int64_t stride = 2 * (int64_t)FFT_FORMAT_BYTES(format);
    int innermost = innermost_batch_axis(job);
    if (innermost >= 0) {
        view->batch[innermost] = stride;
        stride *= job->batch[innermost];
    }
    for (int axis = job->rank - 1; axis >= 0; axis--) {
        view->maps[axis].stride = stride;
        stride *= axis == job->rank - 1 ? row_pitch(lengths[axis]) : lengths[axis];
    }
    for (int axis = FFT_BATCH_AXES - 1; axis >= 0; axis--) {
        if (axis != innermost) {
            view->batch[axis] = stride;
            stride *= job->batch[axis];
        }
    }
    return stride;
}

// Takes whole axes, from the fastest up, and then part of one. `bytes` is what one index of the
// last axis that may be cut, `last`, takes.
static void cut_portion(int64_t budget, int64_t bytes, int last, int64_t chunk[FFT_BATCH_AXES]) {
    int64_t room = bytes ? budget / bytes : INT64_MAX;
    for (int axis = last; axis >= 0; axis--) {
        int64_t portions = room > 0 ? (chunk[axis] - 1) / room + 1 : chunk[axis];
        room /= chunk[axis];
        chunk[axis] = (chunk[axis] - 1) / portions + 1;
    }
}

static int64_t one_transform_bytes(smooth_job job) {
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
        job.batch[axis] = 1;
    return lay_out_work(&job);
}

// A signal's frames stay together where they are summed.
static void lay_out_buffers(smooth_job *job, bool needs_work, int64_t sum_rows, int64_t budget,
                            smooth_program *program) {
    fft_view *out = &job->views[FFT_OUTPUT];
    int64_t work = needs_work ? one_transform_bytes(*job) : 0;
    int64_t sums = sum_rows * out->batch[FFT_FRAMES];
    if (sum_rows)
        cut_portion(budget, work * job->batch[FFT_FRAMES] + sums, FFT_FRAMES - 1, job->batch);
    else
        cut_portion(budget, work, FFT_FRAMES, job->batch);
    for (int axis = FFT_FRAMES - 1; axis >= 0 && sum_rows; axis--) {
        out->batch[axis] = sums;
        sums *= job->batch[axis];
    }
    program->sums_bytes = (size_t)sums;
    program->work_bytes = needs_work ? (size_t)lay_out_work(job) : 0;
}

tc_status smooth_plan_program(smooth_job job, int64_t sum_rows, const tc_device_limits *limits,
                              fft_tables *tables, smooth_program *program) {
    smooth_move moves[SMOOTH_MAX_MOVES];
    int count = smooth_list_moves(&job, moves);
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
        program->batch[axis] = job.batch[axis];
    const int64_t budget =
        limits->chunk_bytes ? (int64_t)limits->chunk_bytes : WORKSPACE_BUDGET_BYTES;
    lay_out_buffers(&job, count > 1 && job.between.buffer != FFT_OUT, sum_rows, budget, program);
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
        program->chunk[axis] = job.batch[axis];

    const int redone = smooth_redoes_edges(&job, moves);
    void *steps = NULL;
    TC_TRY(fft_scratch((size_t)(count + redone) * sizeof(smooth_launch), &steps));
    program->steps = steps;
    program->step_count = count + redone;
    for (int i = 0; i < program->step_count; i++) {
        fft_pass task = redone && i == 1 ? smooth_edges_task(&job, moves, count)
                                         : smooth_task_of(&job, moves, count, i ? i - redone : 0);
        TC_TRY(smooth_lower(&task, limits, tables, &program->steps[i]));
    }
    return TC_OK;
}

void smooth_free_program(smooth_program *program) {
    free(program->steps);
    *program = (smooth_program){0};
}
