#include "mp/plan/exchange.h"

#include "runtime/sizes.h"

// What two processes trade. Both work it out alike, so their runs match.
typedef struct {
    int peer;
    mp_box box;
    size_t points, bytes;
    size_t run;   // points
    size_t pitch; // from run to run in this process's array; 0 if they do not lie so
} trade;

static const mp_hop *hop_of(const mp_exchange *exchange) {
    return &exchange->leg->hops[exchange->hop];
}

static mp_layout layout_of(const mp_exchange *exchange, mp_side side, int process) {
    const mp_box box = mp_box_at(exchange->problem, exchange->leg, exchange->hop + (int)side,
                                 process, exchange->chunk);
    return mp_dense(&box, hop_of(exchange)->is_transposed);
}

// The pitch of a box's runs of `run` points, or 0 unless they are dense and evenly apart.
static size_t pitch_of(const mp_layout *layout, const mp_box *box, bool is_transposed, size_t run) {
    size_t points = 1;
    size_t pitch = run;
    size_t expected = 1;
    for (int place = MP_AXES - 1; place >= 0; place--) {
        const int axis = mp_axis_at(place, is_transposed);
        const size_t stride = (size_t)layout->stride[axis];
        if (box->length[axis] == 1)
            continue;
        if (points == run)
            expected = pitch = stride;
        if (stride != expected)
            return 0;
        expected *= (size_t)box->length[axis];
        points *= (size_t)box->length[axis];
    }
    return pitch;
}

// The longest runs that lie evenly in both arrays, if they are worth a message each. Otherwise the
// box is one run, and a side where it is not dense has to pack it.
static size_t choose_run(const mp_exchange *exchange, const mp_layout layouts[2],
                         const mp_box *box) {
    const mp_hop *hop = hop_of(exchange);
    const size_t points = (size_t)mp_points(box->length);
    size_t run = points;
    for (int place = 0; place < MP_AXES && !hop->narrows; place++) {
        if (run * mp_point_bytes(hop->format) < exchange->problem->message_bytes)
            break;
        if (pitch_of(&layouts[0], box, hop->is_transposed, run) &&
            pitch_of(&layouts[1], box, hop->is_transposed, run))
            return run;
        run /= (size_t)box->length[mp_axis_at(place, hop->is_transposed)];
    }
    return points;
}

// In its turn t a process sends t places ahead, so that no peer hears from all at once.
static trade trade_of(const mp_exchange *exchange, mp_side side, int turn) {
    const int processes = mp_processes(exchange->problem);
    const mp_hop *hop = hop_of(exchange);
    trade made = {.peer = (exchange->process + (side == MP_SEND ? turn : processes - turn)) %
                          processes};
    const mp_layout layouts[2] = {layout_of(exchange, side, exchange->process),
                                  layout_of(exchange, !side, made.peer)};
    made.box = mp_intersection(&layouts[0].box, &layouts[1].box);
    made.points = (size_t)mp_points(made.box.length);
    if (made.points == 0)
        return made;
    made.bytes = hop->narrows ? 4 * (made.points + tc_ceil_div(made.points, MP_GROUP_POINTS))
                              : made.points * mp_point_bytes(hop->format);
    made.run = choose_run(exchange, layouts, &made.box);
    made.pitch = pitch_of(&layouts[0], &made.box, hop->is_transposed, made.run);
    return made;
}

size_t mp_packed_bytes(const mp_exchange *exchange, mp_side side) {
    bool packs = hop_of(exchange)->narrows || (hop_of(exchange)->twiddles && side == MP_SEND);
    size_t bytes = 0;
    for (int turn = 0; turn < mp_processes(exchange->problem); turn++) {
        const trade with = trade_of(exchange, side, turn);
        packs |= with.points && !with.pitch;
        bytes += with.bytes;
    }
    return packs ? bytes : 0;
}

// Of a piece's outer, middle and inner axis. A matrix has a third axis of length 1, which goes
// first.
static int piece_axis(const mp_exchange *exchange, int place) {
    return mp_axis_at(exchange->problem->shape[2] == 1 ? (place + 2) % MP_AXES : place,
                      hop_of(exchange)->is_transposed);
}

static mp_packing packing_of(const mp_exchange *exchange, mp_side side, const mp_layout *layout) {
    const mp_hop *hop = hop_of(exchange);
    mp_packing packing = {.format = hop->format, .narrows = hop->narrows};
    for (int place = 0; place < 2; place++)
        packing.stride[place] = (uint64_t)layout->stride[piece_axis(exchange, place)];
    if (hop->twiddles && side == MP_SEND) {
        __extension__ const unsigned __int128 step =
            ((unsigned __int128)1 << 88) / (uint64_t)exchange->problem->n[0];
        packing.step = (uint64_t)(step >> 24);
        packing.step_fraction = (uint64_t)step & 0xffffff;
    }
    return packing;
}

static tc_status add_piece(const mp_exchange *exchange, const trade *with, size_t array_offset,
                           size_t message_offset, mp_program *program, mp_packing_step *packing) {
    mp_piece piece = {
        .array_offset = array_offset, .message_offset = message_offset / 4, .points = with->points};
    for (int i = 0; i < 2; i++) {
        piece.length[i] = (uint64_t)with->box.length[piece_axis(exchange, i + 1)];
        piece.start[i] = (uint64_t)with->box.start[piece_axis(exchange, i + 1)];
    }
    uint32_t *blocks = &packing->arguments.blocks_per_piece;
    *blocks = (uint32_t)tc_max(*blocks, tc_ceil_div(with->points, MP_BLOCK_POINTS));
    packing->pieces++;
    program->packed_bytes += with->bytes;
    return MP_APPEND(program->pieces, &piece);
}

tc_status mp_add_messages(const mp_exchange *exchange, mp_side side, mp_program *program,
                          mp_exchange_step *step, mp_packing_step *packing) {
    const mp_hop *hop = hop_of(exchange);
    const mp_layout layout = layout_of(exchange, side, exchange->process);
    const size_t point_bytes = mp_point_bytes(hop->format);
    size_t packed = 0;
    step->sides[side].first_message = program->messages.count;
    if (packing)
        *packing = (mp_packing_step){.first_piece = program->pieces.count,
                                     .arguments = packing_of(exchange, side, &layout)};
    for (int turn = 0; turn < mp_processes(exchange->problem); turn++) {
        const trade with = trade_of(exchange, side, turn);
        if (with.points == 0)
            continue;
        const size_t offset = (size_t)mp_offset_of(&layout, &with.box);
        const size_t runs = with.points / with.run;
        const mp_message message = {with.peer, packing ? packed : offset * point_bytes,
                                    with.bytes / runs, runs,
                                    packing ? with.bytes / runs : with.pitch * point_bytes};
        if (packing)
            TC_TRY(add_piece(exchange, &with, offset, packed, program, packing));
        packed += with.bytes;
        if (turn == 0) {
            step->sides[side].own = message;
            continue;
        }
        TC_TRY(MP_APPEND(program->messages, &message));
        step->sides[side].messages++;
        program->sent_bytes += side == MP_SEND ? with.bytes : 0;
    }
    return TC_OK;
}
