#include "mp/run/call.h"

#include <math.h>

#include "mp/plan/route.h"
#include "mp/run/copy.h"
#include "mp/run/outcome.h"
#include "runtime/arguments.h"

static tc_status check_array(const mp_share *share, const mp_call *call, bool is_output,
                             size_t *bytes) {
    const mp_problem *problem = &share->problem;
    const bool is_spectrum = is_output == (call->direction == TCFFT_FORWARD);
    const void *pointer = is_output ? call->out : call->in;
    const char *name = is_output ? "out" : "in";
    const size_t element = mp_caller_element_bytes(
        problem, is_spectrum, is_output ? problem->output_format : problem->input_format);
    *bytes =
        (size_t)mp_points(mp_caller_box(problem, is_spectrum, share->process).length) * element;
    if (*bytes == 0)
        return TC_OK;
    TC_TRY(tc_device_check_pointer(&share->device, pointer, name));
    return tc_check_alignment(pointer, element, name);
}

tc_status mp_call_check(const mp_share *share, mp_call *call, bool *shows_placement) {
    if (call->direction != TCFFT_FORWARD && call->direction != TCFFT_INVERSE)
        return TC_FAIL(TC_INVALID_VALUE,
                       "direction is %d; it must be TCFFT_FORWARD or TCFFT_INVERSE",
                       call->direction);
    size_t in_bytes = 0;
    size_t out_bytes = 0;
    TC_TRY(tc_device_check_current(&share->device));
    TC_TRY(check_array(share, call, false, &in_bytes));
    TC_TRY(check_array(share, call, true, &out_bytes));
    const uintptr_t in = (uintptr_t)call->in;
    const uintptr_t out = (uintptr_t)call->out;
    *shows_placement = in_bytes && out_bytes;
    call->in_place = *shows_placement && in == out;
    if (call->in_place && share->problem.why_not_in_place)
        return TC_FAIL(TC_INVALID_VALUE, "in and out are the same, but %s",
                       share->problem.why_not_in_place);
    if (*shows_placement && in != out && (out - in < in_bytes || in - out < out_bytes))
        return TC_FAIL(TC_INVALID_VALUE,
                       "in and out overlap in part; they have %zu and %zu bytes on this rank",
                       in_bytes, out_bytes);
    return TC_OK;
}

typedef struct {
    mp_share *share;
    const mp_call *call;
    const mp_program *program;
    const mp_piece *pieces;
    char *buffers[MP_BUFFERS];
} run;

static char *pointer_to(const run *now, mp_address address) {
    return address.offset ? now->buffers[address.buffer] + address.offset
                          : now->buffers[address.buffer];
}

static double power_of_two_within(double value) {
    int exponent = 0;
    (void)frexp(value, &exponent);
    return ldexp(0.5, exponent);
}

// Once the transforms cover M points, the scale so far is max(s, 1/M): no partial result is then
// larger than the largest input or output. FP16 rounds that down to 2^k / M, so that a constant
// stays exact. In a wide format the parts may fit where their modulus does not, so it keeps
// sqrt(2) in hand, and a power of two leaves the caller's scale to be rounded once.
static double scale_so_far(const run *now, int64_t covered) {
    const double points = (double)covered;
    const double gain = fmax(fabs(now->call->scale) * points, 1);
    return mp_middle_format(&now->share->problem) == TCFFT_FP16
               ? power_of_two_within(gain) / points
               : power_of_two_within(0.7 * gain / points);
}

static tc_status transform(const run *now, const mp_transform_step *step) {
    const double before = step->is_first ? 1 : scale_so_far(now, step->points_before);
    const double after = step->is_last ? now->call->scale : scale_so_far(now, step->points_after);
    const tcfftExecOptions options = {.size = sizeof options,
                                      .flags = TCFFT_WITH_STREAM | TCFFT_WITH_WORK_AREA |
                                               TCFFT_WITH_SCALE,
                                      .stream = now->call->stream,
                                      .workArea = pointer_to(now, step->work),
                                      .scale = after / before};
    return mp_local_status(tcfftExecWithOptions(step->plan, pointer_to(now, step->in),
                                                pointer_to(now, step->out), now->call->direction,
                                                &options));
}

static tc_status repack(const run *now, const tc_function *kernel, const mp_packing_step *step) {
    mp_packing arguments = step->arguments;
    arguments.array = (uint32_t *)pointer_to(now, step->array);
    arguments.messages = (uint32_t *)pointer_to(now, step->messages);
    arguments.pieces = now->pieces + step->first_piece;
    arguments.sign = arguments.step ? (float)now->call->direction : 0;
    return tc_device_launch(&now->share->device, kernel,
                            (uint32_t)step->pieces * arguments.blocks_per_piece, &arguments,
                            now->call->stream, false);
}

static mp_transfer transfer_of(const run *now, const mp_exchange_step *step) {
    mp_transfer transfer = {.device = &now->share->device,
                            .lane = step->lane,
                            .stream = now->share->lanes[step->lane].stream};
    for (mp_side side = MP_SEND; side < MP_SIDES; side++) {
        transfer.sides[side].buffer = pointer_to(now, step->sides[side].address);
        transfer.sides[side].own = step->sides[side].own;
        transfer.sides[side].count = step->sides[side].messages;
        if (step->sides[side].messages)
            transfer.sides[side].messages =
                now->program->messages.items + step->sides[side].first_message;
    }
    return transfer;
}

// The lane follows the caller's stream, and copies what stays in this process.
static tc_status leave_stream(const run *now, const mp_transfer *transfer) {
    void *event = now->share->lanes[transfer->lane].event;
    TC_TRY(tc_event_record_foreign(transfer->device, event, now->call->stream));
    TC_TRY(tc_stream_follow(transfer->device, transfer->stream, event));
    const mp_message *from = &transfer->sides[MP_SEND].own;
    const mp_message *to = &transfer->sides[MP_RECEIVE].own;
    if (from->runs == 0)
        return TC_OK;
    return mp_copy_runs(transfer->device, transfer->stream, TC_WITHIN_DEVICE,
                        (tc_copy){transfer->sides[MP_RECEIVE].buffer + to->offset,
                                  transfer->sides[MP_SEND].buffer + from->offset, from->bytes,
                                  from->runs, to->pitch, from->pitch});
}

static tc_status rejoin_stream(const run *now, const mp_transfer *transfer) {
    void *event = now->share->lanes[transfer->lane].event;
    TC_TRY(tc_event_record(transfer->device, event, transfer->stream));
    return tc_stream_follow(transfer->device, now->call->stream, event);
}

static void run_step(const run *now, mp_transport *transport, const mp_step *step,
                     mp_outcome *outcome) {
    if (step->kind == MP_START || step->kind == MP_FINISH) {
        const mp_transfer transfer = transfer_of(now, &step->exchange);
        if (step->kind == MP_START) {
            mp_note(outcome, leave_stream(now, &transfer));
            mp_note(outcome, transport->start(transport, &transfer));
        } else {
            mp_note(outcome, transport->finish(transport, &transfer));
            mp_note(outcome, rejoin_stream(now, &transfer));
        }
    } else if (outcome->status == TC_OK) {
        const mp_share *share = now->share;
        mp_note(outcome, step->kind == MP_TRANSFORM
                             ? transform(now, &step->transform)
                             : repack(now, step->kind == MP_PACK ? &share->pack : &share->unpack,
                                      &step->packing));
    }
}

tc_status mp_call_run(mp_share *share, mp_transport *transport, const mp_call *call) {
    const int index = mp_program_index(&share->problem, call->direction, call->in_place);
    const run now = {share, call, &share->programs[index], share->pieces[index],
                     .buffers = {(char *)call->in, call->out, share->workspace}};
    mp_outcome outcome = {TC_OK};
    mp_note(&outcome, tc_trail_join(&share->device, &share->trail, call->stream));
    const bool has_joined = outcome.status == TC_OK;
    for (size_t i = 0; i < now.program->steps.count; i++)
        run_step(&now, transport, &now.program->steps.items[i], &outcome);
    if (has_joined)
        mp_note(&outcome, tc_trail_leave(&share->device, &share->trail, call->stream, TC_OK));
    return mp_conclude(&outcome);
}
