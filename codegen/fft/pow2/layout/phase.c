#include "codegen/fft/pow2/layout/phase.h"

static int eagerness(const gen_wish *wish, int bit) {
    int place = wish ? list_find(&wish->lanes, bit) : -1;
    if (place >= 0)
        return MAX_BITS - place;
    return wish && set_has(wish->registers, bit) ? -2 * MAX_BITS : 0;
}

// The `count` candidates that the wishes most want in lanes. Ties keep their order, so that stages
// with nothing to tell them apart share one matrix.
static bit_list pick(bit_list candidates, int count, const gen_wish *read, const gen_wish *write) {
    bit_list picked = {0};
    while (picked.count < count && candidates.count > 0) {
        int best = candidates.at[0];
        for (int i = 1; i < candidates.count; i++) {
            int bit = candidates.at[i];
            if (eagerness(read, bit) + eagerness(write, bit) >
                eagerness(read, best) + eagerness(write, best))
                best = bit;
        }
        list_add(&picked, best);
        candidates = list_filter(&candidates, ~set_of(best));
    }
    return picked;
}

static bit_list without(const bit_list *list, bit_list unwanted) {
    return list_filter(list, ~list_set(&unwanted));
}

static bit_list first_lanes(const phase_request *request, const bit_list *chunk) {
    const bit_list *digit = &request->digits[0];
    bit_list others = without(chunk, *digit);
    bit_list spare = without(&others, request->tail);
    if (!digit->count)
        return pick(spare, LANE_BITS, &request->read, &request->write);

    bit_list rows = pick(*digit, 2, &request->read, NULL);
    bit_list moving = request->digits[1].count ? pick(request->digits[1], 2, &request->read, NULL)
                                               : pick(spare, 2, &request->read, &request->write);
    bit_list leaving = pick(without(&others, moving), 1, &request->read, NULL);
    return list_joined(list_joined(rows, leaving), moving);
}

// Lanes 2 to 4 after a product. If another follows, the first of them ends in a register.
static bit_list frequency_lanes(const bit_list *digit, bool last, const gen_wish *write) {
    bit_list top_three = list_slice(digit, digit->count - 3, 3);
    bit_list order = list_joined(top_three, without(digit, top_three));
    if (last)
        return pick(order, 3, NULL, write);
    bit_list usual = list_slice(&order, 1, 2);
    bit_list staying = pick(list_joined(usual, without(&order, usual)), 2, NULL, write);
    bit_list rest = without(&order, staying);
    return list_joined(list_slice(&rest, 0, 1), staying);
}

static bool lay_out_product(gen_stage *stage, bool last, const gen_wish *write) {
    bit_set digit = list_set(&stage->digit);
    bit_list rows = list_filter(&stage->digit, list_set(&stage->in.registers));
    bit_list columns = list_filter(&stage->in.registers, ~digit);
    if (!columns.count)
        return false;
    bit_list tail_columns = list_filter(&columns, list_set(&stage->tail));
    stage->row = rows.at[0];
    stage->half = rows.count > 1 ? rows.at[1] : -1;
    stage->column = tail_columns.count ? tail_columns.at[0] : columns.at[0];

    bit_list frequencies = frequency_lanes(&stage->digit, last, write);
    bit_list upper = without(&stage->digit, frequencies);
    stage->upper = upper.count ? upper.at[0] : -1;
    stage->out.lanes = list_joined(list_slice(&stage->in.lanes, 3, 2), frequencies);

    bit_list group = {2, {stage->in.lanes.at[2], (uint8_t)stage->column}};
    group = list_joined(group, without(&stage->tail, group));
    stage->group_bits = group.count;
    stage->out.registers = list_joined(list_joined(group, upper), without(&columns, group));
    return true;
}

static void lay_out_tail_alone(gen_stage *stage) {
    stage->out.lanes = stage->in.lanes;
    stage->out.registers = list_joined(stage->tail, without(&stage->in.registers, stage->tail));
    stage->group_bits = stage->tail.count;
}

bool phase_build(const gen_tile *tile, const phase_request *request, gen_phase *result) {
    bit_list chunk = list_filter(&tile->memory[FFT_INPUT], request->chunk);
    gen_layout now = {.lanes = first_lanes(request, &chunk)};
    if (now.lanes.count < LANE_BITS)
        return false;
    now.registers = without(&chunk, now.lanes);

    result->stage_count = request->digits[1].count ? 2 : 1;
    result->before = request->before;
    result->consumed = list_set(&request->tail);
    for (int i = 0; i < result->stage_count; i++) {
        gen_stage *current = &result->stages[i];
        bool last = i + 1 == result->stage_count;
        *current = (gen_stage){.digit = request->digits[i], .in = now, .half = -1, .upper = -1};
        if (last)
            current->tail = request->tail;
        if (!current->digit.count)
            lay_out_tail_alone(current);
        else if (!lay_out_product(current, last, &request->write))
            return false;
        result->consumed |= list_set(&current->digit);
        now = current->out;
    }
    return true;
}

gen_access layout_access(const gen_layout *layout, const bit_list *memory) {
    gen_access result = {0};
    bit_set registers = list_set(&layout->registers);
    while (result.width_bits < POW2_VECTOR_BITS &&
           set_has(registers, memory->at[result.width_bits]))
        result.width_bits++;
    result.run_bits = result.width_bits;
    while (result.run_bits < memory->count && !set_has(registers, memory->at[result.run_bits]) &&
           list_find(&layout->lanes, memory->at[result.run_bits]) >= 0)
        result.run_bits++;
    // Wide accesses are served a half or a quarter of the warp at a time.
    bit_list together = list_slice(&layout->lanes, 0, LANE_BITS - result.width_bits);
    for (int i = result.width_bits; i < POW2_VECTOR_BITS; i++)
        result.conflicts |= list_find(&together, memory->at[i]) < 0;
    return result;
}
