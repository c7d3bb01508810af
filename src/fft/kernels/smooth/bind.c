#include "fft/kernels/smooth/bind.h"

#include <string.h>

#include "fft/kernels/smooth/scales.h"
#include "fft/kernels/smooth/shorten.h"
#include "fft/kernels/smooth/tile/matrix.h"

// Where a part of the batch starts along each axis, and how much of each it takes.
typedef struct {
    int64_t first[FFT_BATCH_AXES], length[FFT_BATCH_AXES];
} chunk;

static const float *window_at(const smooth_call *call, uint32_t table) {
    return table == FFT_WINDOW_OF_CALL ? call->window
           : table                     ? (const float *)(call->buffers[FFT_TABLES] + table)
                                       : NULL;
}

static void finish_end(const smooth_access_rules *rules, const smooth_call *call, const chunk *part,
                       fft_io io, smooth_access *access) {
    access->data = call->buffers[rules->buffer];
    // The workspace holds one portion at a time.
    for (int axis = 0; axis < FFT_BATCH_AXES && rules->buffer < FFT_WORK; axis++) {
        access->data += part->first[axis] * rules->batch_steps[axis].address;
        access->base.origin += part->first[axis] * rules->batch_steps[axis].origin;
    }
    for (uint32_t map = 0; map < access->map_count; map++)
        access->maps[map].weights = window_at(call, access->maps[map].window);
    uint64_t offsets = rules->offsets | (uintptr_t)access->data;
    uint64_t point_bytes = 2 * (uint64_t)FFT_FORMAT_BYTES(access->format);
    if (access->path == SMOOTH_BY_MAPS) {
        access->joined &= (offsets | rules->point_offsets) % point_bytes == 0;
        access->direct &= io == FFT_INPUT
                              ? (offsets | rules->row_offsets) % (point_bytes == 2 ? 8 : 16) == 0
                              : access->joined || access->packing == FFT_REAL;
        access->direct &= (uintptr_t)access->maps[0].weights % 16 == 0;
    } else if (offsets % 16) {
        access->path = offsets % 4 ? SMOOTH_BY_HALVES : SMOOTH_BY_WORDS;
    }
    if (call->inverse && rules->follows_direction)
        access->phase.sign = -access->phase.sign;
    if (call->inverse && rules->conjugates_in_inverse)
        access->conjugation = -access->conjugation;
}

static tc_status run_step(const smooth_program *program, int number, const smooth_call *call,
                          const chunk *part, bool is_followed) {
    smooth_launch step = program->steps[number];
    if (call->shortened)
        smooth_shorten_step(program, call->shortened, &step);
    smooth_arguments *args = &step.args;
    args->tables = call->buffers[FFT_TABLES];
    args->overflow_flag = step.flags_overflow ? call->overflow_flag : NULL;
    args->window_amax = number == 0 ? call->window_amax : NULL;
    // A pass without a spectrum still steps its pointer, by nothing.
    args->spectrum = !step.spectrum_bytes ? call->buffers[FFT_TABLES]
                     : step.spectrum < 0  ? call->filter_spectrum
                                          : call->chirp_spectra[step.spectrum];
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++) {
        args->spectrum += part->first[axis] * step.spectrum_steps[axis];
        if (step.batch_loops[axis] >= 0)
            smooth_set_loop_length(args, step.batch_loops[axis], part->length[axis]);
    }
    for (fft_io io = FFT_INPUT; io <= (args->prepares ? FFT_INPUT : FFT_OUTPUT); io++)
        finish_end(&step.access[io], call, part, io, &args->access[io]);
    for (smooth_stage *stage = args->stages; stage < args->stages + args->stage_count; stage++) {
        stage->sign = call->inverse && step.action == FFT_TRANSFORM ? 1 : stage->sign;
        stage->matrix += stage->sign > 0 ? smooth_matrix_bytes(stage->radix) : 0;
    }
    smooth_set_scales(&step.scaling, call->scale, args);
    return tc_device_launch(call->device, &step.function, (uint32_t)smooth_block_count(args), args,
                            call->stream, is_followed);
}

static tc_status run_sum(const smooth_program *program, const smooth_call *call, const chunk *part,
                         bool is_followed) {
    sum_arguments sum = program->sum;
    int64_t steps[FFT_MAX_RANK];
    memcpy(steps, program->sum_steps, sizeof steps);
    if (call->shortened)
        smooth_shorten_sum(program, call->shortened, &sum, steps);
    sum.in = (const float *)call->buffers[FFT_SUMS];
    sum.out = call->buffers[FFT_OUT];
    sum.window = window_at(call, program->sum_window);
    sum.overflow_flag = call->overflow_flag;
    uint32_t blocks = sum.blocks.divisor;
    for (int axis = 0; axis < FFT_MAX_RANK; axis++) {
        sum.out += part->first[axis] * steps[axis];
        sum.batch[FFT_MAX_RANK - 1 - axis] = fft_divider_of((uint32_t)part->length[axis]);
        sum.batch_stride[FFT_MAX_RANK - 1 - axis] = steps[axis];
        blocks *= (uint32_t)part->length[axis];
    }
    return tc_device_launch(call->device, &program->sum_function, blocks, &sum, call->stream,
                            is_followed);
}

tc_status smooth_run_program(const smooth_program *program, const smooth_call *call,
                             int64_t count) {
    const int64_t batch[FFT_BATCH_AXES] = {count, program->batch[1], program->batch[2],
                                           call->shortened ? call->shortened->frames.count
                                                           : program->batch[FFT_FRAMES]};
    const int64_t most[FFT_BATCH_AXES] = {
        call->shortened ? smooth_shortened_portion(program, call->shortened) : program->chunk[0],
        program->chunk[1], program->chunk[2], program->chunk[FFT_FRAMES]};
    for (chunk part = {{0}, {0}}; part.first[0] < count;) {
        bool is_followed = call->is_followed;
        for (int axis = 0; axis < FFT_BATCH_AXES; axis++) {
            int64_t left = batch[axis] - part.first[axis];
            part.length[axis] = left < most[axis] ? left : most[axis];
            is_followed |= part.length[axis] < left;
        }
        for (int i = 0; i < program->step_count; i++)
            TC_TRY(run_step(program, i, call, &part,
                            is_followed || program->sums_bytes || i + 1 < program->step_count));
        if (program->sums_bytes)
            TC_TRY(run_sum(program, call, &part, is_followed));
        for (int axis = FFT_BATCH_AXES - 1;
             (part.first[axis] += part.length[axis]) == batch[axis] && axis; axis--)
            part.first[axis] = 0;
    }
    return TC_OK;
}
