#include "fft/api/buffers.h"

#include "fft/api/arguments.h"
#include "fft/api/filter.h"

static fft_extent measure(const fft_problem *problem, fft_io io) {
    fft_footprint footprint = fft_footprint_of_plane(problem, io);
    return (fft_extent){fft_footprint_extent(&footprint),
                        problem->batch[0].stride[io] * FFT_FORMAT_BYTES(problem->format[io])};
}

static void measure_filter(const fft_problem *problem, fft_buffer_rules *rules) {
    rules->filter_alignment = fft_filter_tap_bytes(problem);
    rules->filter_bytes = rules->filter_alignment;
    for (int axis = 0; axis < problem->rank; axis++)
        rules->filter_bytes *= (size_t)problem->filter.taps[axis];
    rules->filter_channels =
        problem->filter.per_channel ? problem->batch[problem->batch_rank - 1].length : 1;
}

fft_buffer_rules fft_buffer_rules_for(const fft_problem *problem, const char *why_not_in_place) {
    fft_buffer_rules rules = {.why_not_in_place = why_not_in_place,
                              .transforms = fft_problem_transforms(problem),
                              .slice_transforms = 1,
                              .writes_taps = problem->filter.is_gradient,
                              .second_side = problem->frames.crosses       ? FFT_INPUT
                                             : problem->filter.is_gradient ? FFT_OUTPUT
                                                                           : -1,
                              .is_transposed = problem->filter.is_transposed};
    for (int axis = 1; axis < problem->batch_rank; axis++)
        rules.slice_transforms *= problem->batch[axis].length;

    fft_problem in_place = fft_problem_placed(problem, true);
    fft_footprint sides[FFT_IO];
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        sides[io] = fft_footprint_of_plane(problem, io);
        rules.gated[io] = problem->sides[io].gated;
        rules.alignment[io] = (size_t)sides[io].element;
        rules.plane_bytes[io] = (size_t)(problem->sides[io].plane * sides[io].element);
        rules.out_of_place[io] = measure(problem, io);
        rules.in_place[io] = measure(&in_place, io);
    }
    rules.period_count = fft_footprint_find_periods(sides, rules.periods);
    measure_filter(problem, &rules);
    if (problem->frames.window_per_call)
        rules.window_bytes =
            sizeof(float) * (size_t)fft_problem_length(problem, 0, problem->frames.signal);
    return rules;
}

tc_status fft_check_batch(const fft_buffer_rules *rules, long long batch) {
    if (batch < 0 || batch > rules->transforms)
        return TC_FAIL(TC_INVALID_SIZE,
                       "options->batch is %lld; it must be from 0 to the planned %lld", batch,
                       (long long)rules->transforms);
    if (batch % rules->slice_transforms != 0)
        return TC_FAIL(
            TC_INVALID_VALUE,
            "options->batch is %lld, but the batch axes do not step evenly or have "
            "filters of their own, so only the slowest can be cut short; pass a multiple of %lld",
            batch, (long long)rules->slice_transforms);
    return TC_OK;
}

typedef struct {
    uintptr_t start;
    size_t bytes;
} range;

static range range_at(const void *start, size_t bytes) {
    return (range){(uintptr_t)start, bytes};
}

static int plane_count(const fft_buffer_rules *rules, fft_io io) {
    return rules->plane_bytes[io] ? 2 : 1;
}

static range plane_of(const fft_buffer_rules *rules, const fft_call *call, const void *data,
                      fft_io io, int plane) {
    fft_extent extent = (call->in == call->out ? rules->in_place : rules->out_of_place)[io];
    int64_t left_out = rules->transforms - call->batch;
    if (left_out)
        extent.whole -= left_out / rules->slice_transforms * extent.slice;
    range spanned = range_at(data, (size_t)extent.whole);
    spanned.start += plane ? rules->plane_bytes[io] : 0;
    return spanned;
}

static size_t filter_bytes(const fft_buffer_rules *rules, const fft_call *call) {
    int64_t channels = call->batch < rules->filter_channels ? call->batch : rules->filter_channels;
    return rules->filter_bytes * (size_t)channels;
}

static bool overlap(range a, range b) {
    return a.start <= b.start ? b.start - a.start < a.bytes : a.start - b.start < b.bytes;
}

// Whether each side falls in the other's gaps.
static bool interleave(const fft_buffer_rules *rules, range in, range out) {
    int64_t distance = (int64_t)(out.start - in.start);
    for (int i = 0; i < rules->period_count; i++) {
        const fft_period *period = &rules->periods[i];
        int64_t start = distance % period->length;
        if (start < 0)
            start += period->length;
        if (start >= period->width[FFT_INPUT] &&
            start + period->width[FFT_OUTPUT] <= period->length)
            return true;
    }
    return false;
}

static tc_status check_sides(const fft_buffer_rules *rules, const fft_call *call) {
    TC_TRY(TC_CHECK_NOT_NULL(call->in, "in", "the address of the input on the device"));
    TC_TRY(TC_CHECK_NOT_NULL(call->out, "out", "the address of the output on the device"));
    TC_TRY(tc_check_alignment(call->in, rules->alignment[FFT_INPUT], "in"));
    TC_TRY(tc_check_alignment(call->out, rules->alignment[FFT_OUTPUT], "out"));
    if (call->in == call->out) {
        if (!rules->why_not_in_place)
            return TC_OK;
        return TC_FAIL(TC_INVALID_VALUE, "in and out are both %p, but %s", call->in,
                       rules->why_not_in_place);
    }
    for (int i = 0; i < plane_count(rules, FFT_INPUT); i++) {
        for (int j = 0; j < plane_count(rules, FFT_OUTPUT); j++) {
            range in = plane_of(rules, call, call->in, FFT_INPUT, i);
            range out = plane_of(rules, call, call->out, FFT_OUTPUT, j);
            if (overlap(in, out) && !interleave(rules, in, out))
                return TC_FAIL(TC_INVALID_VALUE,
                               "in (%p, spanning %zu bytes) and out (%p, spanning %zu) overlap in "
                               "part; they must be equal, apart, or in each other's gaps at a "
                               "common stride",
                               call->in, in.bytes + rules->plane_bytes[FFT_INPUT], call->out,
                               out.bytes + rules->plane_bytes[FFT_OUTPUT]);
        }
    }
    return TC_OK;
}

int fft_list_operands(const fft_buffer_rules *rules, const fft_call *call,
                      fft_operand_rule operands[FFT_MAX_OPERANDS]) {
    int count = 0;
    if (call->spectrum)
        operands[count++] = (fft_operand_rule){
            "spectrum", "", call->spectrum, -1, rules->spectrum_bytes, FFT_WORK_AREA_ALIGNMENT};
    else if (rules->filter_bytes && !rules->writes_taps)
        operands[count++] = (fft_operand_rule){"filter",
                                               "in the problem or the call's options",
                                               call->filter,
                                               -1,
                                               filter_bytes(rules, call),
                                               rules->filter_alignment};
    if (call->prepares)
        return count;
    if (rules->window_bytes)
        operands[count++] = (fft_operand_rule){"window",
                                               "in the call's options, with TCFFT_WITH_WINDOW",
                                               call->window,
                                               -1,
                                               rules->window_bytes,
                                               sizeof(float)};
    if (rules->second_side >= 0)
        operands[count++] =
            (fft_operand_rule){"secondInput",
                               "in the call's options, with TCFFT_WITH_SECOND_INPUT",
                               call->second_in,
                               rules->second_side,
                               0,
                               rules->alignment[rules->second_side]};
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        if (rules->gated[io])
            operands[count++] = (fft_operand_rule){
                (io == FFT_INPUT) != rules->is_transposed ? "inputGate" : "outputGate",
                "in the call's options, with TCFFT_WITH_GATES",
                call->gates[io],
                io,
                0,
                rules->alignment[io]};
    return count;
}

static fft_operand_rule input_of(const fft_buffer_rules *rules, const fft_call *call) {
    return (fft_operand_rule){"in", "", call->in, FFT_INPUT, 0, rules->alignment[FFT_INPUT]};
}

// What the call writes.
static fft_operand_rule output_of(const fft_buffer_rules *rules, const fft_call *call) {
    if (call->prepares)
        return (fft_operand_rule){
            "spectrum", "", call->out, -1, rules->spectrum_bytes, FFT_WORK_AREA_ALIGNMENT};
    if (rules->writes_taps)
        return (fft_operand_rule){
            "out", "", call->out, -1, filter_bytes(rules, call), rules->filter_alignment};
    return (fft_operand_rule){"out", "", call->out, FFT_OUTPUT, 0, rules->alignment[FFT_OUTPUT]};
}

// An operand with one plane gives it twice.
static range range_of(const fft_buffer_rules *rules, const fft_call *call,
                      const fft_operand_rule *operand, int plane) {
    return operand->side < 0 ? range_at(operand->memory, operand->bytes)
                             : plane_of(rules, call, operand->memory, (fft_io)operand->side, plane);
}

static bool meet(const fft_buffer_rules *rules, const fft_call *call, const fft_operand_rule *a,
                 const fft_operand_rule *b) {
    bool meets = false;
    for (int planes = 0; planes < 4; planes++)
        meets |=
            overlap(range_of(rules, call, a, planes / 2), range_of(rules, call, b, planes % 2));
    return meets;
}

static tc_status check_pointer(const fft_operand_rule *operand) {
    if (!operand->memory)
        return TC_FAIL(TC_INVALID_VALUE, "%s is NULL; pass its address on the device%s%s",
                       operand->name, *operand->advice ? ", " : "", operand->advice);
    return tc_check_alignment(operand->memory, operand->alignment, operand->name);
}

static tc_status check_operand(const fft_buffer_rules *rules, const fft_call *call,
                               const fft_operand_rule *operand) {
    const fft_operand_rule out = output_of(rules, call);
    TC_TRY(check_pointer(operand));
    if (meet(rules, call, operand, &out))
        return TC_FAIL(TC_INVALID_VALUE,
                       "%s (%p, spanning %zu bytes) overlaps %s (%p); they must lie apart",
                       operand->name, operand->memory, range_of(rules, call, operand, 0).bytes,
                       out.name, out.memory);
    return TC_OK;
}

// For memory that a call writes besides its output.
static tc_status check_apart(const fft_buffer_rules *rules, const fft_call *call, const char *name,
                             const void *memory, size_t bytes) {
    const fft_operand_rule own = {name, "", memory, -1, bytes, 1};
    fft_operand_rule others[2 + FFT_MAX_OPERANDS] = {input_of(rules, call), output_of(rules, call)};
    const int count = 2 + fft_list_operands(rules, call, &others[2]);
    for (int i = call->prepares ? 1 : 0; i < count; i++)
        if (meet(rules, call, &own, &others[i]))
            return TC_FAIL(TC_INVALID_VALUE,
                           "%s (%p) overlaps %s (%p); it needs %zu bytes of its own", name, memory,
                           others[i].name, others[i].memory, bytes);
    return TC_OK;
}

tc_status fft_check_buffers(const fft_buffer_rules *rules, const fft_call *call) {
    fft_operand_rule operands[1 + FFT_MAX_OPERANDS];
    int count = fft_list_operands(rules, call, operands);
    if (call->prepares || rules->writes_taps) {
        const fft_operand_rule out = output_of(rules, call);
        TC_TRY(check_pointer(&out));
    } else {
        TC_TRY(check_sides(rules, call));
    }
    if (rules->writes_taps)
        operands[count++] = input_of(rules, call);
    for (int i = 0; i < count; i++)
        TC_TRY(check_operand(rules, call, &operands[i]));
    if (!call->overflow_flag)
        return TC_OK;
    TC_TRY(tc_check_alignment(call->overflow_flag, sizeof(int), "overflowFlag"));
    return check_apart(rules, call, "overflowFlag", call->overflow_flag, sizeof(int));
}

tc_status fft_check_work_area_apart(const fft_buffer_rules *rules, const fft_call *call,
                                    size_t work_bytes) {
    if (call->overflow_flag &&
        overlap(range_at(call->workspace, work_bytes), range_at(call->overflow_flag, sizeof(int))))
        return TC_FAIL(TC_INVALID_VALUE,
                       "workArea (%p) overlaps overflowFlag (%p); it needs %zu bytes of its own",
                       call->workspace, call->overflow_flag, work_bytes);
    return check_apart(rules, call, "workArea", call->workspace, work_bytes);
}
