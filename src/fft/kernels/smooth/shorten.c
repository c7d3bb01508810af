#include "fft/kernels/smooth/shorten.h"

#include "fft/kernels/pow2/bind.h"
#include "runtime/sizes.h"

// Blocks that sum power each take fewer tiles, so that about as many blocks share the work.
static uint32_t repeats_for(const mix_program *program, int64_t frames) {
    return (uint32_t)tc_pieces((size_t)frames,
                               (size_t)program->sum.rows * program->steps->pass.sides);
}

static int64_t sum_rows_for(const mix_program *program, int64_t frames) {
    const mix_pass *pass = &program->steps->pass;
    return pass->repeats ? (int64_t)tc_pieces((size_t)frames,
                                              (size_t)repeats_for(program, frames) * pass->sides)
                         : frames;
}

// The room for sums holds more signals if they are shorter. A portion of one has no loop over them.
int64_t mix_shortened_portion(const mix_program *program, const fft_problem *problem) {
    const int64_t planned = program->portion[0];
    if (!program->sums_bytes || program->work_bytes || planned == 1)
        return planned;
    return planned * program->sum.rows / sum_rows_for(program, problem->frames.count);
}

static int64_t batch_bytes(const fft_problem *problem, int axis, fft_end end) {
    return problem->batch[axis].stride[end] * FFT_FORMAT_BYTES(problem->format[end]);
}

static void set_batch_steps(const mix_program *program, const fft_problem *problem, fft_end which,
                            mix_step *step) {
    mix_end_rules *rules = &step->ends[which];
    for (int axis = 0; axis < problem->batch_rank; axis++) {
        int64_t *bytes = &rules->batch_steps[axis].address;
        if (rules->buffer == MIX_SUMS)
            *bytes = *bytes / program->sum.rows * sum_rows_for(program, problem->frames.count);
        else if (rules->buffer != MIX_WORK)
            *bytes =
                batch_bytes(problem, axis, rules->buffer == MIX_INPUT ? FFT_INPUT : FFT_OUTPUT);
        if (step->batch_loops[axis] >= 0) {
            step->pass.loops[step->batch_loops[axis]].step[which].address = *bytes;
            rules->offsets |= (uint64_t)*bytes;
        }
    }
}

// An end without the map needs nothing: all of its frames lie inside the signal.
static void set_signal_length(int64_t length, int map, mix_end *end) {
    if (map < 0)
        return;
    const int64_t less = end->maps[map].extent - length;
    end->maps[map].extent = length;
    if (map == 0)
        end->straight_starts = end->straight_starts > less ? end->straight_starts - less : 0;
}

void mix_shorten_step(const mix_program *program, const fft_problem *problem, mix_step *step) {
    const mix_end_rules *in = &step->ends[FFT_INPUT];
    if (in->buffer == MIX_INPUT && problem->frames.signal == FFT_INPUT)
        set_signal_length(problem->frames.signal_length, in->first_map,
                          &step->pass.ends[FFT_INPUT]);
    if (step->pass.repeats)
        step->pass.repeats = repeats_for(program, problem->frames.count);
    for (fft_end end = FFT_INPUT; end < FFT_ENDS; end++)
        set_batch_steps(program, problem, end, step);
}

void mix_shorten_sum(const mix_program *program, const fft_problem *problem, mix_sum *sum,
                     int64_t steps[FFT_MAX_RANK]) {
    sum->rows = sum_rows_for(program, problem->frames.count);
    if (problem->frames.signal == FFT_OUTPUT) {
        sum->length = problem->frames.signal_length;
        sum->blocks =
            fft_divider_of((uint32_t)tc_pieces((size_t)sum->length, (size_t)1 << sum->value_bits));
    }
    for (int axis = 0; axis < problem->batch_rank; axis++)
        steps[axis] = batch_bytes(problem, axis, FFT_OUTPUT);
}
