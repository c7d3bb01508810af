// Which points each walk of a load or a store takes.
//
// The spectrum of real data has X[-k] = conj X[k]. Memory keeps one half of it: k up to n/2 on the
// last axis. A tile with a real stage has another half, and so have the tiles after a real factor.
// So a point k of memory is the tile's own k, or the conjugate of its image -k, or both. On the
// edges of memory's half, where it has -k too, a load takes the mean of the two: the Hermitian part.
#include <stdlib.h>

#include "fft/kernels/plain/launch.h"

#define ABSENT UINT32_MAX

typedef enum {
    TIMES,
    FREQUENCIES, // each point once, but for those of DC_ONLY
    DC_ONLY,     // those that memory has only at the halved loop's frequency 0
    IMAGES,      // those whose place is still to be filled, or averaged
    REAL_VALUES  // those that are their own images
} selection;

typedef struct {
    const plain_nest *nest;
    const smooth_layout *layout;
    fft_io io;
    fft_tables *tables;
    plain_arguments *args;
    int real;                       // dimension, or -1
    int64_t words;                  // along that one
    int halved_axis;                // of a halved loop on this side, or -1
    int order[FFT_MAX_RANK];        // of the dimensions in memory, fastest first
    uint32_t *places[FFT_MAX_RANK]; // bytes, of each time or frequency
    plain_point *points;
    bool must_wait; // the next walk, for those before it
} side;

// A point's coordinates in memory: along the halved loop, and along the dimensions.
typedef struct {
    int64_t halved, at[FFT_MAX_RANK];
} position;

// The two factors of the halved axis make k = halved + L at, so -k borrows from `at`.
static position image_of(const side *own, position of) {
    position image = {of.halved ? own->nest->pass->halved_length - of.halved : 0, {0}};
    for (int i = 0; i < own->nest->dimension_count; i++) {
        const plain_span *span = &own->nest->dimensions[i];
        const bool borrows = span->axis == own->halved_axis && of.halved;
        image.at[i] = borrows || of.at[i] ? span->length - of.at[i] - borrows : 0;
    }
    return image;
}

static bool is_in_memory(const side *own, position point) {
    const fft_pass *pass = own->nest->pass;
    bool is_in = true;
    for (int i = 0; i < own->nest->dimension_count; i++) {
        const plain_span *span = &own->nest->dimensions[i];
        const bool is_split =
            span->axis == own->halved_axis && span->axis == fft_view_rank(pass->views) - 1;
        is_in &= is_split ? 2 * (point.halved + pass->halved_length * point.at[i]) <=
                                pass->real_lengths[span->axis]
                          : point.at[i] < span->kept;
    }
    return is_in;
}

static uint32_t place_of(const side *own, position point) {
    uint32_t place = 0;
    for (int i = 0; i < own->nest->dimension_count; i++) {
        if (own->places[i][point.at[i]] == ABSENT)
            return ABSENT;
        place += own->places[i][point.at[i]];
    }
    return place;
}

static uint32_t time_slot(const side *own, position point) {
    const uint32_t place = place_of(own, point);
    const bool is_alone = own->real >= 0 && point.at[own->real] + own->words >=
                                                own->nest->dimensions[own->real].length;
    return place == ABSENT ? ABSENT : place | (is_alone ? PLAIN_ALONE : 0);
}

static uint32_t frequency_slot(const side *own, selection which, position point) {
    if (!is_in_memory(own, point))
        return ABSENT;
    const uint32_t place = place_of(own, point);
    if (which == FREQUENCIES && place != ABSENT)
        return place;
    if (which == DC_ONLY)
        return is_in_memory(own, (position){1, {point.at[0], point.at[1], point.at[2]}}) ? ABSENT
                                                                                         : place;
    const position image = image_of(own, point);
    if (which == REAL_VALUES)
        return memcmp(&image, &point, sizeof point) ? ABSENT : PLAIN_MARKED;
    const uint32_t other = place_of(own, image);
    const bool takes_mean = own->io == FFT_INPUT && is_in_memory(own, image);
    if (which == FREQUENCIES)
        return takes_mean ? PLAIN_SKIPPED : other | PLAIN_CONJUGATED;
    return other == ABSENT || (place == ABSENT && !takes_mean)
               ? ABSENT
               : other | PLAIN_CONJUGATED | (takes_mean ? PLAIN_MARKED : 0);
}

static uint32_t list_points(const side *own, selection which, int64_t halved) {
    const plain_nest *nest = own->nest;
    uint32_t count = 0;
    for (position point = {halved, {0}};;) {
        plain_point next = {
            0, which == TIMES ? time_slot(own, point) : frequency_slot(own, which, point)};
        if (next.slot != ABSENT) {
            for (int i = 0; i < nest->dimension_count; i++)
                next.offset += point.at[i] * nest->dimensions[i].step[own->io];
            if (which != TIMES && nest->twiddled >= 0 && next.slot != PLAIN_SKIPPED)
                next.slot |= (uint32_t)point.at[nest->twiddled] << PLAIN_U_SHIFT;
            own->points[count++] = next;
        }
        int level = 0;
        for (; level < nest->dimension_count; point.at[own->order[level++]] = 0)
            if (++point.at[own->order[level]] < nest->dimensions[own->order[level]].length)
                break;
        if (level == nest->dimension_count)
            return count;
    }
}

// For the halved loop's frequencies from `first` to below `end`, which have the same points.
static tc_status add_walk(side *own, selection which, int64_t first, int64_t end) {
    const plain_nest *nest = own->nest;
    const bool is_halved = own->halved_axis >= 0;
    const bool is_image = is_halved && which == IMAGES;
    const bool is_batch = is_halved && nest->loops->mirror == PLAIN_HALVED;
    const int64_t halved = is_image               ? image_of(own, (position){first, {0}}).halved
                           : which == FREQUENCIES ? is_halved
                                                  : first;
    plain_list list = {own->points, first < end ? list_points(own, which, halved) : 0,
                       nest->loops->step[own->io], 4 * own->layout->transform_stride,
                       which != TIMES && nest->twiddled >= 0};
    if (!list.count)
        return TC_OK;
    const uint32_t transforms = own->layout->shape.transforms;
    plain_walk *walk = &own->args->walks[own->args->sides[own->io].end_walk++];
    *walk = (plain_walk){.move = plain_is_in_parts(nest, own->io) ? PLAIN_IN_PARTS : PLAIN_POINTS,
                         .flags = which == REAL_VALUES ? PLAIN_MARKED : 0,
                         .waits = own->must_wait,
                         .is_image = is_image,
                         .transforms = is_batch ? (uint32_t)fft_least(transforms, end - first)
                                                : transforms,
                         .first = (int32_t)first,
                         .end = (int32_t)end};
    own->must_wait = false;
    for (uint32_t i = 0; i < list.count && is_image && is_batch; i++)
        list.points[i].slot += (walk->transforms - 1) * list.slot_step;
    list.slot_step = is_image && is_batch ? -list.slot_step : list.slot_step;
    TC_TRY(plain_plan_walk(&list, own->io, own->tables, walk));
    // Where these start depends on the tile.
    walk->width = is_halved && (which != FREQUENCIES || (!is_batch && own->args->sides[own->io].halved_step % 16)) ? 1 : walk->width;
    walk->compact_bytes = which == FREQUENCIES || which == TIMES || is_image ? walk->compact_bytes : 0;
    return TC_OK;
}

// The halved loop's frequencies 0 and L/2 are their own images, so only a load needs those twice.
static tc_status add_halved_walks(side *own) {
    const int64_t length = own->nest->pass->halved_length;
    const bool loads = own->io == FFT_INPUT;
    TC_TRY(add_walk(own, FREQUENCIES, 0, length / 2 + 1));
    TC_TRY(add_walk(own, DC_ONLY, 0, 1));
    own->must_wait = loads;
    TC_TRY(add_walk(own, IMAGES, 1, (length + 1) / 2));
    own->must_wait |= !loads;
    TC_TRY(add_walk(own, loads ? IMAGES : REAL_VALUES, 0, 1));
    return add_walk(own, loads ? IMAGES : REAL_VALUES, (length + 1) / 2, length / 2 + 1);
}

static tc_status add_walks(side *own) {
    if (own->io == own->nest->times)
        return add_walk(own, TIMES, 0, 1);
    if (own->halved_axis >= 0)
        return add_halved_walks(own);
    TC_TRY(add_walk(own, FREQUENCIES, 0, 1));
    own->must_wait = true;
    if (own->real >= 0 && own->io == FFT_INPUT)
        return add_walk(own, IMAGES, 0, 1);
    return own->real >= 0 && own->nest->pass->views[own->io].buffer != FFT_WORK
               ? add_walk(own, REAL_VALUES, 0, 1)
               : TC_OK;
}

static void find_places(side *own, uint32_t *places) {
    const bool has_times = own->io == own->nest->times;
    for (int i = 0; i < own->nest->dimension_count; i++) {
        const smooth_radices *radices = &own->layout->shape.radices[i];
        own->places[i] = places;
        for (uint32_t k = 0; k < own->nest->dimensions[i].length; k++) {
            const bool exists = !radices->real ||
                                (has_times ? k < own->words : (int)k % radices->real < radices->at[0]);
            *places++ = exists ? 4 * smooth_place(own->layout, i, !has_times, k) : ABSENT;
        }
    }
}

tc_status plain_plan_side(const plain_nest *nest, const smooth_layout *layout, fft_io io,
                          fft_tables *tables, plain_arguments *args) {
    const fft_pass *pass = nest->pass;
    plain_side *planned = &args->sides[io];
    side own = {nest, layout, io, tables, args, plain_real_dimension(layout), .halved_axis = -1};
    planned->first_walk = planned->end_walk = io == FFT_INPUT ? 0 : args->sides->end_walk;
    planned->imaginary = pass->views[io].imaginary;
    planned->phase = fft_phase_of(&pass->views[io]);
    if (own.real >= 0) {
        const smooth_radices *radices = &layout->shape.radices[own.real];
        own.words = nest->dimensions[own.real].length / radices->real * radices->at[0];
        if (io == nest->times)
            planned->imaginary = own.words * nest->dimensions[own.real].step[io];
    }
    for (int i = 0; i < nest->loop_count && io == nest->frequencies; i++) {
        if (nest->loops[i].mirror == PLAIN_HALVED) {
            own.halved_axis = nest->loops[i].axis;
            planned->halved_length = (int32_t)pass->halved_length;
            planned->halved_step = nest->loops[i].step[io];
        }
    }
    size_t points = 1;
    size_t lengths = 0;
    for (int i = 0; i < nest->dimension_count; i++) {
        int rank = 0;
        for (int other = 0; other < nest->dimension_count; other++)
            rank += nest->dimensions[other].step[io] - (other > i) < nest->dimensions[i].step[io];
        own.order[rank] = i;
        points *= (size_t)nest->dimensions[i].length;
        lengths += (size_t)nest->dimensions[i].length;
    }
    void *memory = NULL;
    TC_TRY(fft_zeros(points * sizeof(plain_point) + lengths * sizeof(uint32_t), &memory));
    own.points = memory;
    find_places(&own, (uint32_t *)(own.points + points));
    const tc_status status = add_walks(&own);
    free(memory);
    return status;
}
