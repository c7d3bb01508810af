// The executor: it takes each chunk of a call's batch through a sequence's launches.
#include "fft/exec.h"

// `workspace` is where the sequence's own buffers start.
static tc_status run_sequence(const fft_sequence *sequence, uint8_t *workspace,
                              const int64_t batch[FFT_BATCH_AXES],
                              const int64_t chunk[FFT_BATCH_AXES], fft_binding call) {
    tc_function functions[FFT_MAX_PASSES];
    for (int i = 0; i < sequence->count; i++) {
        functions[i] = sequence->launches[i]->function;
        TC_TRY(tc_device_fit(call.device, call.stream, &functions[i]));
    }
    for (fft_buffer buffer = FFT_COUNTERS; buffer < FFT_BUFFERS && workspace; buffer++)
        call.buffers[buffer] = workspace + sequence->offsets[buffer];
    while (sequence->count && call.first[0] < batch[0]) {
        bool has_more = call.is_followed;
        for (int axis = 0; axis < FFT_BATCH_AXES; axis++) {
            call.length[axis] = fft_least(batch[axis] - call.first[axis], chunk[axis]);
            has_more |= call.first[axis] + call.length[axis] < batch[axis];
        }
        for (int i = 0; i < sequence->count; i++) {
            const fft_pass *pass = sequence->launches[i]->passes;
            fft_binding own = call;
            own.function = &functions[i];
            own.scale = pass->scale != 0 ? pass->scale : call.scale;
            own.inverse = pass->sign ? pass->sign > 0 : call.inverse;
            own.is_followed = has_more || i + 1 < sequence->count;
            for (int axis = 0; axis < FFT_BATCH_AXES; axis++) {
                own.first[axis] *= fft_pass_parts(pass, axis);
                own.length[axis] *= fft_pass_parts(pass, axis);
            }
            TC_TRY(pass->family->run(sequence->launches[i], &own));
        }
        int axis = FFT_BATCH_AXES - 1; // the fastest that has more, or the first
        while (axis && call.first[axis] + call.length[axis] == batch[axis])
            call.first[axis--] = 0;
        call.first[axis] += call.length[axis];
    }
    return TC_OK;
}

static fft_binding binding_for(const fft_transform *transform, const fft_schedule *schedule,
                               void *stream) {
    fft_binding call = {.device = &transform->device, .stream = stream, .scale = 1};
    for (fft_buffer buffer = FFT_TABLES; buffer < FFT_SPECTRUM && transform->tables; buffer++)
        call.buffers[buffer] = transform->tables + schedule->offsets[buffer];
    return call;
}

tc_status fft_transform_set_up(const fft_transform *transform, void *workspace, void *stream) {
    for (int i = 0; i < transform->plan.schedule_count * FFT_MAX_RANK; i++) {
        const fft_schedule *schedule = &transform->plan.schedules[i / FFT_MAX_RANK];
        const fft_sequence *chirp = &schedule->sequences[i % FFT_MAX_RANK];
        TC_TRY(run_sequence(chirp, workspace, chirp->batch, chirp->chunk,
                            binding_for(transform, schedule, stream)));
    }
    return TC_OK;
}

// With fewer frames, blocks that sum power each take fewer, so that about as many share the work.
// The room for sums then holds more signals; but a kernel planned for one has no loop over them.
static void shorten(const fft_sequence *data, int64_t frames, fft_binding *call, int64_t *signals) {
    const int64_t granule = data->launches[0]->frames_at_once;
    call->share = granule ? ((frames - 1) / (data->rows * granule) + 1) * granule : 1;
    call->rows = (frames - 1) / call->share + 1;
    if (data->has_only_sums && *signals > 1)
        *signals = *signals * data->rows / call->rows;
}

static void bind_buffers(const fft_plan *plan, const fft_schedule *schedule, const fft_call *given,
                         fft_binding *call) {
    const void *const callers[] = {[FFT_IN] = given->in,
                                   [FFT_OUT] = given->out,
                                   [FFT_TAPS] = given->filter,
                                   [FFT_WINDOW] = given->window,
                                   [FFT_SECOND_IN] = given->second_in,
                                   [FFT_INPUT_GATE] = given->gates[FFT_INPUT],
                                   [FFT_OUTPUT_GATE] = given->gates[FFT_OUTPUT]};
    for (fft_buffer buffer = FFT_IN; buffer < FFT_TABLES; buffer++)
        call->buffers[buffer] = (uint8_t *)callers[buffer];
    uint8_t *prepared = given->prepares ? given->out : (uint8_t *)given->spectrum;
    uint8_t *lasting = prepared
                           ? prepared + fft_spectrum_offset(plan, (int)(schedule - plan->schedules))
                           : given->workspace;
    for (fft_buffer buffer = FFT_SPECTRUM; buffer < FFT_COUNTERS && lasting; buffer++)
        call->buffers[buffer] = lasting + schedule->offsets[buffer];
}

tc_status fft_transform_run(const fft_transform *transform, const fft_call *given) {
    if (given->batch == 0)
        return TC_OK;
    const fft_problem *problem = &transform->plan.problem;
    const fft_schedule *schedule = fft_schedule_for(&transform->plan, fft_call_is_in_place(given));
    const fft_sequence *filter = &schedule->sequences[FFT_FILTER_SEQUENCE];
    const fft_sequence *data = &schedule->sequences[FFT_DATA_SEQUENCE];
    uint8_t *workspace =
        given->workspace ? (uint8_t *)given->workspace + schedule->sequence_offset : NULL;
    fft_binding early = binding_for(transform, schedule, given->stream);
    bind_buffers(&transform->plan, schedule, given, &early);
    fft_binding last = early;
    last.shortened = given->shortened;
    last.overflow_flag = given->overflow_flag;
    last.scale = given->scale;
    last.inverse = given->inverse;
    last.is_followed = given->is_followed;
    early.is_followed = !given->prepares;

    int64_t batch[] = {given->batch / data->batch[1] / data->batch[2], data->batch[1],
                       data->batch[2],
                       given->shortened ? given->shortened->frames.count : data->batch[FFT_FRAMES]};
    // A call that takes only the first channels has only their filters.
    const bool cuts_channels = problem->filter.per_channel && problem->batch_rank == 1;
    const int64_t channels[] = {cuts_channels ? batch[0] : filter->batch[0], 1, 1, 1};
    if (problem->filter.is_gradient) {
        TC_TRY(run_sequence(data, workspace, batch, data->chunk, early));
        return run_sequence(filter, workspace, channels, filter->chunk, last);
    }
    if (!given->spectrum)
        TC_TRY(run_sequence(filter, workspace, channels, filter->chunk, early));
    if (given->prepares)
        return TC_OK;
    int64_t chunk[FFT_BATCH_AXES];
    memcpy(chunk, data->chunk, sizeof chunk);
    if (given->shortened)
        shorten(data, batch[FFT_FRAMES], &last, &chunk[0]);
    return run_sequence(data, workspace, batch, chunk, last);
}
