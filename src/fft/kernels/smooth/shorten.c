#include "fft/kernels/smooth/shorten.h"

#include "runtime/sizes.h"

// Blocks that sum power each take fewer tiles, so that about as many blocks share the work.
static uint32_t repeats_for(const smooth_program *program, int64_t frames) {
    return (uint32_t)tc_ceil_div((size_t)frames,
                                 (size_t)program->sum.rows * program->steps->args.transforms);
}

static int64_t sum_rows_for(const smooth_program *program, int64_t frames) {
    const smooth_arguments *args = &program->steps->args;
    return args->repeats
               ? (int64_t)tc_ceil_div((size_t)frames,
                                      (size_t)repeats_for(program, frames) * args->transforms)
               : frames;
}

// The room for sums holds more signals if they are shorter. A portion of one has no loop over them.
int64_t smooth_shortened_portion(const smooth_program *program, const fft_problem *problem) {
    const int64_t planned = program->chunk[0];
    if (!program->sums_bytes || program->work_bytes || planned == 1)
        return planned;
    return planned * program->sum.rows / sum_rows_for(program, problem->frames.count);
}

static int64_t batch_bytes(const fft_problem *problem, int axis, fft_io io) {
    return problem->batch[axis].stride[io] * FFT_FORMAT_BYTES(problem->format[io]);
}

static void set_batch_steps(const smooth_program *program, const fft_problem *problem, fft_io io,
                            smooth_launch *step) {
    smooth_access_rules *rules = &step->access[io];
    for (int axis = 0; axis < problem->batch_rank; axis++) {
        int64_t *bytes = &rules->batch_steps[axis].address;
        if (rules->buffer == FFT_SUMS)
            *bytes = *bytes / program->sum.rows * sum_rows_for(program, problem->frames.count);
        else if (rules->buffer != FFT_WORK)
            *bytes = batch_bytes(problem, axis, rules->buffer == FFT_IN ? FFT_INPUT : FFT_OUTPUT);
        if (step->batch_loops[axis] >= 0) {
            step->args.loops[step->batch_loops[axis]].step[io].address = *bytes;
            rules->offsets |= (uint64_t)*bytes;
        }
    }
}

// An end without the map needs nothing: all of its frames lie inside the signal.
static void set_signal_length(int64_t length, int map, smooth_access *access) {
    if (map < 0)
        return;
    const int64_t less = access->maps[map].extent - length;
    access->maps[map].extent = length;
    if (map == 0)
        access->straight_starts =
            access->straight_starts > less ? access->straight_starts - less : 0;
}

void smooth_shorten_step(const smooth_program *program, const fft_problem *problem,
                         smooth_launch *step) {
    const smooth_access_rules *in = &step->access[FFT_INPUT];
    if (in->buffer == FFT_IN && problem->frames.signal == FFT_INPUT)
        set_signal_length(problem->frames.signal_length, in->first_map,
                          &step->args.access[FFT_INPUT]);
    if (step->args.repeats)
        step->args.repeats = repeats_for(program, problem->frames.count);
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        set_batch_steps(program, problem, io, step);
}

void smooth_shorten_sum(const smooth_program *program, const fft_problem *problem,
                        sum_arguments *sum, int64_t steps[FFT_MAX_RANK]) {
    sum->rows = sum_rows_for(program, problem->frames.count);
    if (problem->frames.signal == FFT_OUTPUT) {
        sum->length = problem->frames.signal_length;
        sum->blocks = fft_divider_of(
            (uint32_t)tc_ceil_div((size_t)sum->length, (size_t)1 << sum->value_bits));
    }
    for (int axis = 0; axis < problem->batch_rank; axis++)
        steps[axis] = batch_bytes(problem, axis, FFT_OUTPUT);
}
