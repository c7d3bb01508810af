#include "fft/kernels/smooth/bind.h"

#include <string.h>

#include "fft/kernels/pow2/bind.h"
#include "fft/kernels/smooth/scales.h"
#include "fft/kernels/smooth/shorten.h"
#include "fft/kernels/smooth/tile/matrix.h"

// Where a part of the batch starts along each axis, and how much of each it takes.
typedef struct {
    int64_t first[MIX_BATCH_AXES], length[MIX_BATCH_AXES];
} portion;

static const float *window_at(const mix_call *call, uint32_t table) {
    return table == MIX_WINDOW_OF_CALL ? call->window
           : table                     ? (const float *)(call->buffers[MIX_TABLES] + table)
                                       : NULL;
}

static void finish_end(const mix_end_rules *rules, const mix_call *call, const portion *part,
                       fft_end which, mix_end *end) {
    end->data = call->buffers[rules->buffer];
    // The workspace holds one portion at a time.
    for (int axis = 0; axis < MIX_BATCH_AXES && rules->buffer < MIX_WORK; axis++) {
        end->data += part->first[axis] * rules->batch_steps[axis].address;
        end->base.origin += part->first[axis] * rules->batch_steps[axis].origin;
    }
    for (uint32_t map = 0; map < end->map_count; map++)
        end->maps[map].weights = window_at(call, end->maps[map].window);
    uint64_t offsets = rules->offsets | (uintptr_t)end->data;
    uint64_t point_bytes = 2 * (uint64_t)FFT_FORMAT_BYTES(end->format);
    if (end->path == MIX_BY_MAPS) {
        end->joined &= (offsets | rules->point_offsets) % point_bytes == 0;
        end->direct &= which == FFT_INPUT
                           ? (offsets | rules->row_offsets) % (point_bytes == 2 ? 8 : 16) == 0
                           : end->joined || end->packing == MIX_REAL;
        end->direct &= (uintptr_t)end->maps[0].weights % 16 == 0;
    } else if (offsets % 16) {
        end->path = offsets % 4 ? MIX_BY_HALVES : MIX_BY_WORDS;
    }
    if (call->inverse && rules->turns_with_direction)
        end->phase_sign = -end->phase_sign;
    if (call->inverse && rules->conjugates_in_inverse)
        end->conjugation = -end->conjugation;
}

static tc_status run_step(const mix_program *program, int number, const mix_call *call,
                          const portion *part, bool is_followed) {
    mix_step step = program->steps[number];
    if (call->shortened)
        mix_shorten_step(program, call->shortened, &step);
    mix_pass *pass = &step.pass;
    pass->tables = call->buffers[MIX_TABLES];
    pass->overflow_flag = step.flags_overflow ? call->overflow_flag : NULL;
    pass->window_peak = number == 0 ? call->window_peak : NULL;
    // A pass without a spectrum still steps its pointer, by nothing.
    pass->spectrum = !step.spectrum_bytes ? call->buffers[MIX_TABLES]
                     : step.spectrum < 0  ? call->filter_spectrum
                                          : call->chirp_spectra[step.spectrum];
    for (int axis = 0; axis < MIX_BATCH_AXES; axis++) {
        pass->spectrum += part->first[axis] * step.spectrum_steps[axis];
        if (step.batch_loops[axis] >= 0)
            mix_set_loop_length(pass, step.batch_loops[axis], part->length[axis]);
    }
    for (fft_end end = FFT_INPUT; end <= (pass->prepares ? FFT_INPUT : FFT_OUTPUT); end++)
        finish_end(&step.ends[end], call, part, end, &pass->ends[end]);
    for (mix_stage *stage = pass->stages; stage < pass->stages + pass->stage_count; stage++) {
        stage->sign = call->inverse && step.action == MIX_TRANSFORM ? 1 : stage->sign;
        stage->matrix += stage->sign > 0 ? mix_matrix_bytes(stage->radix) : 0;
    }
    mix_set_scales(&step.scaling, call->scale, pass);
    return tc_device_launch(call->device, &step.function, (uint32_t)mix_block_count(pass), pass,
                            call->stream, is_followed);
}

static tc_status run_sum(const mix_program *program, const mix_call *call, const portion *part,
                         bool is_followed) {
    mix_sum sum = program->sum;
    int64_t steps[FFT_MAX_RANK];
    memcpy(steps, program->sum_steps, sizeof steps);
    if (call->shortened)
        mix_shorten_sum(program, call->shortened, &sum, steps);
    sum.in = (const float *)call->buffers[MIX_SUMS];
    sum.out = call->buffers[MIX_OUTPUT];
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

tc_status mix_run_program(const mix_program *program, const mix_call *call, int64_t count) {
    const int64_t batch[MIX_BATCH_AXES] = {count, program->batch[1], program->batch[2],
                                           call->shortened ? call->shortened->frames.count
                                                           : program->batch[MIX_FRAMES]};
    const int64_t most[MIX_BATCH_AXES] = {
        call->shortened ? mix_shortened_portion(program, call->shortened) : program->portion[0],
        program->portion[1], program->portion[2], program->portion[MIX_FRAMES]};
    for (portion part = {{0}, {0}}; part.first[0] < count;) {
        bool is_followed = call->is_followed;
        for (int axis = 0; axis < MIX_BATCH_AXES; axis++) {
            int64_t left = batch[axis] - part.first[axis];
            part.length[axis] = left < most[axis] ? left : most[axis];
            is_followed |= part.length[axis] < left;
        }
        for (int i = 0; i < program->step_count; i++)
            TC_TRY(run_step(program, i, call, &part,
                            is_followed || program->sums_bytes || i + 1 < program->step_count));
        if (program->sums_bytes)
            TC_TRY(run_sum(program, call, &part, is_followed));
        for (int axis = MIX_BATCH_AXES - 1;
             (part.first[axis] += part.length[axis]) == batch[axis] && axis; axis--)
            part.first[axis] = 0;
    }
    return TC_OK;
}
