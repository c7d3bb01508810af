#include "mp/plan/schedule.h"

#include "mp/plan/exchange.h"
#include "mp/plan/workspace.h"

// A batch is halved at most so often to make its workspace fit, and never for a few counters.
enum { MOST_HALVINGS = 6, SMALL_WORKSPACE = 4096 };

typedef struct {
    mp_address address;
    mp_layout layout;
    tcfftFormat format;
    size_t element_bytes;
    mp_span span; // of the workspace, if the step that reads it is the last to
} array;

typedef struct {
    const mp_problem *problem;
    int process, direction;
    mp_locals *locals;
    mp_program *program;
    mp_workspace workspace;
    unsigned busy_lanes;

    const mp_leg *leg;
    bool is_first_leg, is_last_leg;
    // The leg's last array. Without it, the leg has one chunk and ends wherever that does.
    bool has_target;
    array target;
    int64_t points_before; // of the axes of earlier legs
} builder;

// A chunk on its way.
typedef struct {
    int chunk, stop;
    array data;
    // While an exchange takes it to the next stop:
    bool is_travelling;
    mp_exchange_step exchange;
    mp_packing_step unpacking; // unless it has no pieces
    array arrival;
} traveller;

static array take_bytes(builder *build, size_t bytes, int parts) {
    const mp_span span = mp_workspace_take(&build->workspace, bytes, parts);
    return (array){.address = {MP_WORK, span.offset}, .span = span};
}

static array take_array(builder *build, const mp_box *box, const mp_hop *hop, int parts) {
    const size_t point_bytes = mp_point_bytes(hop->format);
    array made = take_bytes(build, (size_t)mp_points(box->length) * point_bytes, parts);
    made.layout = mp_dense(box, hop->is_transposed);
    made.format = hop->format;
    made.element_bytes = point_bytes;
    return made;
}

static void replace(builder *build, array *old, array next) {
    mp_workspace_drop(&build->workspace, old->span);
    *old = next;
}

static bool is_end(const builder *build, int stop) {
    return stop == build->leg->stop_count - 1;
}

// Where the chunk's data will lie once it has taken the hop from its stop.
static array take_arrival(builder *build, const traveller *at) {
    if (is_end(build, at->stop + 1) && build->has_target)
        return build->target;
    const mp_box box =
        mp_box_at(build->problem, build->leg, at->stop + 1, build->process, at->chunk);
    return take_array(build, &box, &build->leg->hops[at->stop], build->leg->parts);
}

// ---- Transforms

// A long transform's lengths are its factors.
static int64_t length_of(const mp_problem *problem, int axis) {
    return problem->rank == 1 ? problem->shape[axis] : problem->n[axis];
}

static int64_t points_of(const mp_problem *problem, const mp_stop *stop) {
    int64_t points = 1;
    for (int i = 0; i < stop->axes; i++)
        points *= length_of(problem, stop->first_axis + i);
    return points;
}

static bool is_batch_axis(const mp_stop *stop, int axis) {
    return axis < stop->first_axis || axis >= stop->first_axis + stop->axes;
}

static tcfftProblem local_problem(const mp_problem *problem, const mp_stop *stop, const mp_box *box,
                                  const array *in, const array *out) {
    const bool has_last_axis = !is_batch_axis(stop, problem->rank - 1);
    tcfftProblem local = {.size = sizeof local,
                          .type = has_last_axis ? problem->type : TCFFT_C2C,
                          .inputFormat = in->format,
                          .outputFormat = out->format,
                          .precision =
                              problem->is_single ? TCFFT_PRECISION_SINGLE : TCFFT_PRECISION_HALF};
    if (in->address.buffer != out->address.buffer || in->address.offset != out->address.offset)
        local.flags = TCFFT_OUT_OF_PLACE_ONLY;
    for (int axis = 0; axis < MP_AXES; axis++) {
        if (!is_batch_axis(stop, axis)) {
            local.n[local.rank] = length_of(problem, axis);
            local.inputStride[local.rank] = in->layout.stride[axis];
            local.outputStride[local.rank++] = out->layout.stride[axis];
        } else if (box->length[axis] > 1) {
            local.batch[local.batchRank] = box->length[axis];
            local.inputBatchStride[local.batchRank] = in->layout.stride[axis];
            local.outputBatchStride[local.batchRank++] = out->layout.stride[axis];
        }
    }
    return local;
}

static mp_address address_of(const array *data, const mp_box *box) {
    const size_t offset = (size_t)mp_offset_of(&data->layout, box) * data->element_bytes;
    return (mp_address){data->address.buffer, data->address.offset + offset};
}

static tc_status add_transforms(builder *build, int index, const mp_box *box, const array *in,
                                const array *out, int halvings) {
    const mp_stop *stop = &build->leg->stops[index];
    const tcfftProblem problem = local_problem(build->problem, stop, box, in, out);
    mp_local *local = NULL;
    TC_TRY(mp_find_local(build->locals, &problem, &local));
    if (local->work_bytes > SMALL_WORKSPACE &&
        local->work_bytes > mp_workspace_room(&build->workspace) && problem.batchRank > 0 &&
        halvings < MOST_HALVINGS) {
        int axis = 0;
        while (!is_batch_axis(stop, axis) || box->length[axis] == 1)
            axis++;
        const int64_t half = (box->length[axis] + 1) / 2;
        const mp_box halves[2] = {mp_slice(box, axis, 0, half), mp_slice(box, axis, half, half)};
        TC_TRY(add_transforms(build, index, &halves[0], in, out, halvings + 1));
        return add_transforms(build, index, &halves[1], in, out, halvings + 1);
    }
    local->is_used = true;
    const int64_t before =
        build->points_before * points_of(build->problem, &build->leg->stops[index - 1]);
    const mp_step step = {
        .kind = MP_TRANSFORM,
        .transform = {.plan = local->plan,
                      .in = address_of(in, box),
                      .out = address_of(out, box),
                      .work = {MP_WORK, mp_workspace_borrow(&build->workspace, local->work_bytes)},
                      .points_before = before,
                      .points_after = before * points_of(build->problem, stop),
                      .is_first = build->is_first_leg && index == 1,
                      .is_last = build->is_last_leg && is_end(build, index + 1)}};
    return MP_APPEND(build->program->steps, &step);
}

// It stores into the leg's target if no exchange comes between, and else in place if it can.
static tc_status transform(builder *build, traveller *at) {
    const mp_leg *leg = build->leg;
    const mp_hop *before = &leg->hops[at->stop - 1];
    const mp_hop *after = &leg->hops[at->stop];
    const mp_box box = mp_box_at(build->problem, leg, at->stop, build->process, at->chunk);
    const bool reaches_target =
        !after->exchanges && is_end(build, at->stop + 1) && build->has_target;
    const bool in_place = !reaches_target && at->data.span.bytes &&
                          before->format == after->format &&
                          before->is_transposed == after->is_transposed;
    const array out = reaches_target ? build->target
                      : in_place     ? at->data
                                     : take_array(build, &box, after, leg->parts);
    if (mp_points(box.length))
        TC_TRY(add_transforms(build, at->stop, &box, &at->data, &out, 0));
    if (!in_place)
        replace(build, &at->data, out);
    return TC_OK;
}

// ---- Exchanges

static tc_status add_packing(builder *build, mp_side side, mp_packing_step packing,
                             const array *data, const array *messages) {
    packing.array = data->address;
    packing.messages = messages->address;
    const mp_step step = {.kind = side == MP_SEND ? MP_PACK : MP_UNPACK, .packing = packing};
    return MP_APPEND(build->program->steps, &step);
}

static tc_status start_exchange(builder *build, traveller *at) {
    const mp_exchange exchange = {build->problem, build->leg, at->stop, at->chunk, build->process};
    const int parts = build->leg->parts;
    mp_step step = {.kind = MP_START, .exchange = {.lane = __builtin_ctz(~build->busy_lanes)}};
    mp_packing_step packing;
    size_t bytes = mp_packed_bytes(&exchange, MP_SEND);
    TC_TRY(mp_add_messages(&exchange, MP_SEND, build->program, &step.exchange,
                           bytes ? &packing : NULL));
    if (bytes) {
        const array messages = take_bytes(build, bytes, parts);
        TC_TRY(add_packing(build, MP_SEND, packing, &at->data, &messages));
        replace(build, &at->data, messages);
    }
    bytes = mp_packed_bytes(&exchange, MP_RECEIVE);
    at->unpacking.pieces = 0;
    TC_TRY(mp_add_messages(&exchange, MP_RECEIVE, build->program, &step.exchange,
                           bytes ? &at->unpacking : NULL));
    at->arrival = bytes ? take_bytes(build, bytes, parts) : take_arrival(build, at);
    step.exchange.sides[MP_SEND].address = at->data.address;
    step.exchange.sides[MP_RECEIVE].address = at->arrival.address;
    build->busy_lanes |= 1U << step.exchange.lane;
    at->exchange = step.exchange;
    at->is_travelling = true;
    return MP_APPEND(build->program->steps, &step);
}

static tc_status finish_exchange(builder *build, traveller *at) {
    const mp_step step = {.kind = MP_FINISH, .exchange = at->exchange};
    TC_TRY(MP_APPEND(build->program->steps, &step));
    build->busy_lanes &= ~(1U << at->exchange.lane);
    replace(build, &at->data, at->arrival);
    if (at->unpacking.pieces) {
        const array unpacked = take_arrival(build, at);
        TC_TRY(add_packing(build, MP_RECEIVE, at->unpacking, &unpacked, &at->data));
        replace(build, &at->data, unpacked);
    }
    at->is_travelling = false;
    at->stop++;
    return TC_OK;
}

// ---- Legs

// Up to the start of the chunk's next exchange, or to the leg's end.
static tc_status advance(builder *build, traveller *at) {
    if (at->is_travelling)
        TC_TRY(finish_exchange(build, at));
    for (; !is_end(build, at->stop); at->stop++) {
        if (at->stop > 0)
            TC_TRY(transform(build, at));
        if (build->leg->hops[at->stop].exchanges)
            return start_exchange(build, at);
    }
    return TC_OK;
}

// A chunk's work comes before the finish of the exchange of the one ahead, which it overlaps.
// `data` goes from the leg's first array to its last.
static tc_status add_leg(builder *build, array *data, const array *target) {
    enum { UNDER_WAY = 3 }; // chunks, with two exchanges
    const int chunks = build->leg->chunks;
    traveller travellers[UNDER_WAY] = {0};
    build->has_target = target != NULL;
    build->target = target ? *target : (array){0};
    build->target.span = (mp_span){0};
    for (int time = 0; time < chunks + UNDER_WAY - 1; time++) {
        if (time < chunks) {
            traveller *fresh = &travellers[time % UNDER_WAY];
            *fresh = (traveller){.chunk = time, .data = *data};
            if (chunks > 1)
                fresh->data.span = (mp_span){0};
        }
        for (int chunk = time; chunk > time - UNDER_WAY && chunk >= 0; chunk--)
            if (chunk < chunks)
                TC_TRY(advance(build, &travellers[chunk % UNDER_WAY]));
    }
    if (chunks > 1)
        mp_workspace_drop(&build->workspace, data->span);
    *data = target ? *target : travellers[0].data;
    for (int stop = 0; stop < build->leg->stop_count; stop++)
        build->points_before *= points_of(build->problem, &build->leg->stops[stop]);
    return TC_OK;
}

static array caller_array(const builder *build, mp_buffer buffer, bool in_place) {
    const mp_problem *problem = build->problem;
    const bool is_spectrum = (buffer == MP_OUT) == (build->direction == TCFFT_FORWARD);
    const tcfftFormat format = buffer == MP_IN ? problem->input_format : problem->output_format;
    return (array){.address = {in_place && mp_is_local(problem) ? MP_OUT : buffer, 0},
                   .layout = mp_caller_layout(problem, is_spectrum, in_place, build->process),
                   .format = format,
                   .element_bytes = mp_caller_element_bytes(problem, is_spectrum, format)};
}

tc_status mp_schedule(const mp_problem *problem, int process, int direction, bool in_place,
                      mp_locals *locals, mp_program *program) {
    const mp_route route = mp_route_of(problem, direction);
    builder build = {.problem = problem,
                     .process = process,
                     .direction = direction,
                     .locals = locals,
                     .program = program,
                     .workspace = {.data_bytes = mp_data_bytes(problem, &route, process)},
                     .leg = route.legs,
                     .is_first_leg = true,
                     .points_before = 1};
    array data = caller_array(&build, MP_IN, in_place);
    if (route.leg_count == 2) {
        const int end = build.leg->stop_count - 1;
        const mp_box box = mp_box_at(problem, build.leg, end, process, 0);
        const bool is_cut = build.leg->chunks > 1;
        const array middle =
            is_cut ? take_array(&build, &box, &build.leg->hops[end - 1], 1) : (array){0};
        TC_TRY(add_leg(&build, &data, is_cut ? &middle : NULL));
        build.leg++;
        build.is_first_leg = false;
    }
    build.is_last_leg = true;
    const array out = caller_array(&build, MP_OUT, in_place);
    TC_TRY(add_leg(&build, &data, &out));
    program->work_bytes = build.workspace.peak;
    return TC_OK;
}
