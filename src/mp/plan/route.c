#include "mp/plan/route.h"

#include "runtime/sizes.h"

// Named for the axis that stays whole. Slabs have one column, so their first two are alike.
#define ALONG_Z ((mp_division){{0, 1}})
#define ALONG_Y ((mp_division){{0, 2}})
#define ALONG_X ((mp_division){{1, 2}})

static mp_division caller_division(const mp_problem *problem, bool is_spectrum) {
    return is_spectrum && !problem->is_natural ? ALONG_X : ALONG_Z;
}

static void add_stop(mp_leg *leg, mp_division division, int first_axis, int axes) {
    leg->stops[leg->stop_count++] = (mp_stop){division, first_axis, axes};
}

static mp_route forward_route(const mp_problem *problem) {
    mp_route route = {.leg_count = mp_is_local(problem) ? 1 : 2};
    mp_leg *first = &route.legs[0];
    mp_leg *second = &route.legs[1];
    add_stop(first, ALONG_Z, 0, 0);
    if (mp_is_local(problem)) {
        add_stop(first, ALONG_Z, 0, problem->rank);
        add_stop(first, ALONG_Z, 0, 0);
        return route;
    }
    if (problem->rank == 1) {
        add_stop(first, ALONG_X, 0, 1);
        add_stop(first, ALONG_Z, 0, 0);
        first->hops[1].twiddles = true;
        add_stop(second, ALONG_Z, 0, 0);
        add_stop(second, ALONG_Z, 1, 1);
        second->hops[1].is_transposed = true;
    } else {
        const bool takes_planes =
            problem->grid[1] == 1 && problem->n[1] * problem->n[2] <= 1 << MP_LOCAL_POINTS_LOG2;
        if (!takes_planes)
            add_stop(first, ALONG_Z, 2, 1);
        add_stop(first, ALONG_Y, 1, takes_planes ? problem->rank - 1 : 1);
        add_stop(first, ALONG_X, 0, 0);
        add_stop(second, ALONG_X, 0, 0);
        add_stop(second, ALONG_X, 0, 1);
    }
    add_stop(second, caller_division(problem, true), 0, 0);
    return route;
}

static mp_route backwards(const mp_route *forward) {
    mp_route route = {.leg_count = forward->leg_count};
    for (int i = 0; i < route.leg_count; i++) {
        const mp_leg *from = &forward->legs[route.leg_count - 1 - i];
        mp_leg *to = &route.legs[i];
        to->stop_count = from->stop_count;
        for (int stop = 0; stop < to->stop_count; stop++)
            to->stops[stop] = from->stops[to->stop_count - 1 - stop];
        for (int hop = 0; hop < to->stop_count - 1; hop++)
            to->hops[hop] = from->hops[to->stop_count - 2 - hop];
    }
    return route;
}

// One exchange keeps up to 4 chunks in the workspace and two keep 6, beside the middle array. A
// transposing transform cannot run in place, so whole it would leave no room for its own workspace.
// Pencils in natural order divide the chunks' axis anew, and a few processes would get all of one.
static void cut_into_chunks(const mp_problem *problem, mp_leg *leg) {
    int exchanges = 0;
    bool transposes = false;
    for (int hop = 0; hop < leg->stop_count - 1; hop++) {
        exchanges += leg->hops[hop].exchanges;
        transposes |= leg->hops[hop].is_transposed;
    }
    const int parts = exchanges * MP_MOST_PARTS / 2;
    const int axis = leg->stops[1].division.axis[0];
    const bool spreads = axis == 0 || problem->grid[1] == 1 || !problem->is_natural;
    const int64_t length = problem->shape[axis];
    const size_t share = (size_t)(mp_points(problem->shape) / mp_processes(problem)) *
                         mp_point_bytes(mp_middle_format(problem));
    const int64_t longest = (int64_t)tc_ceil_div((size_t)length, (size_t)problem->grid[0]);
    const bool cuts = parts > 0 && spreads && length / problem->grid[0] >= parts &&
                      (transposes || share / (size_t)parts >= problem->chunk_bytes);
    leg->parts = cuts ? parts : 1;
    leg->height = cuts ? length / problem->grid[0] / parts : longest;
    leg->chunks = (int)tc_ceil_div((size_t)longest, (size_t)leg->height);
}

mp_route mp_route_of(const mp_problem *problem, int direction) {
    const mp_route forward = forward_route(problem);
    mp_route route = direction == TCFFT_FORWARD ? forward : backwards(&forward);
    for (int i = 0; i < route.leg_count; i++) {
        mp_leg *leg = &route.legs[i];
        for (int stop = 0; stop < leg->stop_count - 1; stop++) {
            mp_hop *hop = &leg->hops[stop];
            const bool is_last = i == route.leg_count - 1 && stop == leg->stop_count - 2;
            hop->format = i == 0 && stop == 0 ? problem->input_format
                          : is_last           ? problem->output_format
                                              : mp_middle_format(problem);
            hop->narrows = hop->format == TCFFT_FP32 && !problem->is_single;
            hop->exchanges = hop->twiddles || !mp_divide_alike(problem, leg->stops[stop].division,
                                                               leg->stops[stop + 1].division);
        }
        cut_into_chunks(problem, leg);
    }
    return route;
}

mp_box mp_box_at(const mp_problem *problem, const mp_leg *leg, int stop, int process, int chunk) {
    const mp_stop *at = &leg->stops[stop];
    const mp_box box = mp_box_of(problem, at->division, process);
    return at->axes ? mp_slice(&box, at->division.axis[0], chunk * leg->height, leg->height) : box;
}

size_t mp_data_bytes(const mp_problem *problem, const mp_route *route, int process) {
    size_t points = 0;
    for (const mp_leg *leg = route->legs; leg < route->legs + route->leg_count; leg++)
        for (int stop = 0; stop < leg->stop_count; stop++) {
            const mp_box box = mp_box_of(problem, leg->stops[stop].division, process);
            points = tc_max(points, (size_t)mp_points(box.length));
        }
    return points * mp_point_bytes(mp_middle_format(problem));
}

mp_layout mp_caller_layout(const mp_problem *problem, bool is_spectrum, bool in_place,
                           int process) {
    mp_box box = mp_box_of(problem, caller_division(problem, is_spectrum), process);
    const int last = problem->rank - 1;
    if (problem->type != TCFFT_C2C && !is_spectrum)
        box.length[last] = in_place ? 2 * problem->shape[last] : problem->n[last];
    return mp_dense(&box, is_spectrum && problem->rank == 1);
}

// Point (r, c) of a long transform's matrix is x[r C + c], or X[r + R c].
mp_box mp_caller_box(const mp_problem *problem, bool is_spectrum, int process) {
    const mp_box box = mp_caller_layout(problem, is_spectrum, false, process).box;
    if (problem->rank > 1)
        return box;
    return (mp_box){{box.start[is_spectrum] * problem->shape[!is_spectrum]},
                    {mp_points(box.length), 1, 1}};
}

size_t mp_caller_element_bytes(const mp_problem *problem, bool is_spectrum, tcfftFormat format) {
    return mp_point_bytes(format) / (problem->type == TCFFT_C2C || is_spectrum ? 1 : 2);
}
