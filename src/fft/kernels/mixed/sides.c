// Which points each walk of a load or a store takes.
//
// The spectrum of real data has X[-k] = conj X[k]. Memory keeps one half of it: k up to n/2 on the
// last axis. A tile with a real stage has another half, and so have the tiles after a real factor.
// So a point k of memory is the tile's own k, or the conjugate of its image -k, or both. On the
// edges of memory's half, where it has -k too, a load takes the mean of the two: the Hermitian
// part.
#include <stdlib.h>

#include "fft/kernels/mixed/launch.h"
#include "fft/kernels/mixed/points.h"

typedef enum {
    TIMES,
    WRAPPED_TIMES, // the words whose second value a shift has put before their first
    FREQUENCIES,   // each point once, but for those of DC_ONLY
    DC_ONLY,       // those that memory has only at the halved loop's frequency 0
    IMAGES,        // those whose image's place is still to be filled
    MEANS,         // or to be averaged with them
    EVERY_PLACE,   // FREQUENCIES and IMAGES
    EDGES,         // IMAGES and MEANS
    REAL_VALUES    // those that are their own images
} selection;

typedef struct {
    mixed_points all;
    bool is_halved; // its ranged loop is
    fft_tables *tables;
    mixed_arguments *args;
    mixed_point *points;
} side;

// ---- One point

// The two factors of the halved axis make k = ranged + L at, so -k borrows from `at`.
static mixed_position image_of(const side *own, mixed_position of) {
    const mixed_nest *nest = own->all.nest;
    mixed_position image = {of.ranged ? nest->pass->halved_length - of.ranged : 0, {0}};
    for (int i = 0; i < nest->dimension_count; i++) {
        const bool borrows = of.ranged && nest->dimensions[i].axis == own->all.ranged->axis;
        image.at[i] = borrows || of.at[i] ? nest->dimensions[i].length - of.at[i] - borrows : 0;
    }
    return image;
}

static bool is_in_half(const side *own, mixed_position point) {
    const fft_pass *pass = own->all.nest->pass;
    bool is_in = true;
    for (int i = 0; i < own->all.nest->dimension_count; i++) {
        const mixed_span *span = &own->all.nest->dimensions[i];
        const bool is_split = own->is_halved && span->axis == own->all.ranged->axis &&
                              span->axis == fft_view_rank(pass->views) - 1;
        is_in &= is_split ? 2 * (point.ranged + pass->halved_length * point.at[i]) <=
                                pass->real_lengths[span->axis]
                          : point.at[i] < span->kept;
    }
    return is_in;
}

// From a real side's first value of a word to its second.
static int64_t distance_of(const side *own, selection which) {
    const mixed_span *real = &own->all.nest->dimensions[own->all.real];
    return (own->all.words - (which == WRAPPED_TIMES ? real->length : 0)) * real->step[own->all.io];
}

static mixed_point real_word(const side *own, selection which, mixed_position point) {
    mixed_point word = {mixed_offset_of(&own->all, point), mixed_place_of(&own->all, point)};
    point.at[own->all.real] += own->all.words;
    const int64_t second = point.at[own->all.real] < own->all.nest->dimensions[own->all.real].length
                               ? mixed_offset_of(&own->all, point)
                               : -1;
    const bool is_wrapped = second >= 0 && second < word.offset;
    if (word.slot == MIXED_ABSENT || (word.offset < 0 && second < 0) ||
        is_wrapped != (which == WRAPPED_TIMES))
        return (mixed_point){0, MIXED_ABSENT};
    if (word.offset < 0)
        return (mixed_point){second - distance_of(own, which), word.slot | MIXED_NO_FIRST};
    return (mixed_point){word.offset, word.slot | (second < 0 ? MIXED_NO_SECOND : 0)};
}

// With the flag that makes up for the first stage's conjugation.
static uint32_t slot_of(const side *own, mixed_position point) {
    const smooth_layout *layout = own->all.layout;
    const smooth_digit *top = &layout->digits[layout->digit_count - 1];
    const uint32_t place = mixed_place_of(&own->all, point);
    const bool flips = own->all.io == FFT_INPUT &&
                       mixed_has_mirrored_stage(own->all.nest, layout) &&
                       point.at[top->dimension] >= (int64_t)top->before * ((top->radix + 1) / 2);
    return place | (flips ? MIXED_CONJUGATED : 0);
}

static uint32_t frequency_slot(const side *own, selection which, mixed_position point) {
    mixed_position inside = point;
    inside.ranged = own->is_halved;
    if (!is_in_half(own, which == FREQUENCIES ? inside : point))
        return MIXED_ABSENT;
    const uint32_t place = slot_of(own, point);
    const mixed_position image = image_of(own, point);
    const fft_view *view = &own->all.nest->pass->views[own->all.io];
    const bool is_own_image = !memcmp(&image, &point, sizeof point);
    // In a halved loop, that also depends on the tile.
    const bool is_real = is_own_image && !own->is_halved && own->all.real >= 0 && !view->power &&
                         (own->all.io == FFT_INPUT || view->buffer != FFT_WORK);
    if (is_real)
        return which == FREQUENCIES ? place | MIXED_REAL : MIXED_ABSENT;
    if (which == FREQUENCIES && place != MIXED_ABSENT)
        return place;
    if (which == DC_ONLY)
        return is_in_half(own, inside) ? MIXED_ABSENT : place;
    if (which == REAL_VALUES)
        return is_own_image ? 0 : MIXED_ABSENT;
    const uint32_t other = slot_of(own, image);
    const uint32_t conjugated = view->power ? 0 : MIXED_CONJUGATED;
    const bool takes_mean = own->all.io == FFT_INPUT && is_in_half(own, image);
    if (which == FREQUENCIES)
        return takes_mean ? MIXED_ABSENT : other ^ conjugated;
    return other == MIXED_ABSENT || takes_mean != (which == MEANS) ||
                   (!takes_mean && place == MIXED_ABSENT)
               ? MIXED_ABSENT
               : (other ^ conjugated) | (takes_mean ? MIXED_MARKED : 0);
}

static mixed_point point_at(const side *own, selection which, mixed_position point) {
    const int twiddled = own->all.nest->twiddled;
    if (which <= WRAPPED_TIMES && own->all.real >= 0)
        return real_word(own, which, point);
    uint32_t slot =
        which == TIMES ? mixed_place_of(&own->all, point) : frequency_slot(own, which, point);
    const int64_t offset = slot == MIXED_ABSENT ? -1 : mixed_offset_of(&own->all, point);
    if (which != TIMES && twiddled >= 0)
        slot |= (uint32_t)point.at[twiddled] << MIXED_U_SHIFT;
    return (mixed_point){offset, offset < 0 ? MIXED_ABSENT : slot};
}

// ---- Walks

static int by_offset(const void *a, const void *b) {
    const int64_t more = ((const mixed_point *)a)->offset - ((const mixed_point *)b)->offset;
    return (more > 0) - (more < 0);
}

static uint32_t list_points(const side *own, selection which, int64_t ranged) {
    const selection first = which == EVERY_PLACE ? FREQUENCIES : which == EDGES ? MEANS : which;
    const bool has_two = first != which;
    uint32_t count = 0;
    bool is_sorted = true;
    mixed_position point = {ranged, {0}};
    do {
        for (int i = 0; i <= has_two; i++) {
            const mixed_point next = point_at(own, i ? IMAGES : first, point);
            if (next.slot == MIXED_ABSENT)
                continue;
            is_sorted &= !count || own->points[count - 1].offset <= next.offset;
            own->points[count++] = next;
        }
    } while (mixed_next_position(&own->all, &point));
    if (!is_sorted)
        qsort(own->points, count, sizeof *own->points, by_offset);
    return count;
}

static mixed_move move_of(const side *own, selection which) {
    const mixed_nest *nest = own->all.nest;
    const fft_view *view = &nest->pass->views[own->all.io];
    const bool converts = view->format >= FFT_FP32 && !view->power;
    if (which == REAL_VALUES)
        return MIXED_ZEROS;
    if (mixed_is_in_parts(nest, own->all.io))
        return converts || mixed_mirrors(nest, own->all.io) ? MIXED_CONVERTED_PARTS
                                                            : MIXED_IN_PARTS;
    return converts ? MIXED_CONVERTED : MIXED_POINTS;
}

static bool goes_to_images(const side *own, selection which) {
    return own->is_halved && (which == IMAGES || which == MEANS || which == EDGES);
}

// If the call's pointer is aligned. See mixed_part_of.
static int64_t starts_of(const side *own, const mixed_walk *walk) {
    const mixed_nest *nest = own->all.nest;
    const fft_io io = own->all.io;
    const int64_t transforms = own->all.layout->shape.transforms;
    const int64_t steps = nest->ranged[io] || !walk->is_image ? 0 : walk->end;
    return (nest->address[io] + walk->address + steps * nest->loops->step[io]) |
           (nest->loops->length > transforms ? nest->loops->step[io] * transforms : 0) |
           mixed_outer_steps(nest, io);
}

// Places are evenly spaced along each digit. Those of times may be so along its upper part too,
// with a warp's worth of neighbours below that.
static void list_steps(const side *own, mixed_list *list) {
    const smooth_layout *layout = own->all.layout;
    const bool has_times = own->all.io == own->all.nest->times;
    for (const smooth_digit *digit = layout->digits; digit < layout->digits + layout->digit_count;
         digit++) {
        const int64_t step = own->all.nest->dimensions[digit->dimension].step[own->all.io] *
                             (has_times ? digit->after : digit->before);
        uint32_t lower = 1;
        while (lower < digit->radix && (digit->radix % lower || step * lower < SMOOTH_RUN_BYTES))
            lower++;
        list->steps[list->step_count++] = step;
        if (has_times && lower > 1 && lower < digit->radix)
            list->steps[list->step_count++] = step * lower;
    }
}

// For the ranged loop's coordinates from `first` to below `end`, whose points lie alike.
static tc_status add_walk(side *own, selection which, int64_t first, int64_t end) {
    const mixed_nest *nest = own->all.nest;
    const fft_io io = own->all.io;
    const bool is_image = goes_to_images(own, which);
    const bool is_batch = nest->ranged[io] == 0;
    const int64_t inner = own->all.ranged ? own->all.ranged->axis_inner : 1;
    const int64_t lowest = is_image ? image_of(own, (mixed_position){end - 1, {0}}).ranged : first;
    mixed_list list = {own->points,
                       list_points(own, which, lowest),
                       mixed_lane_bytes(nest, io),
                       nest->loops->step[io],
                       4 * own->all.layout->transform_stride,
                       which > WRAPPED_TIMES && nest->twiddled >= 0,
                       .mirrors = mixed_mirrors(nest, io),
                       .is_carried = nest->pass->family == &mixed_carried_family};
    if (!list.count)
        return TC_OK;
    if (own->args->sides[io].end_walk == MIXED_MAX_WALKS)
        return TC_FAIL(TC_INTERNAL_ERROR, "a pass has more walks than it has room for");
    const int64_t transforms = own->all.layout->shape.transforms;
    mixed_walk *walk = &own->args->walks[own->args->sides[io].end_walk++];
    *walk = (mixed_walk){
        .address = list.points->offset,
        .first = (int32_t)(first * inner),
        .end = (int32_t)(end * inner),
        .transforms =
            (uint16_t)(is_batch ? fft_least(transforms, (end - first) * inner) : transforms),
        .move = (uint8_t)move_of(own, which),
        .waits = which == REAL_VALUES,
        .is_image = is_image};
    if (which <= WRAPPED_TIMES && own->all.real >= 0)
        walk->imaginary = distance_of(own, which);
    else if (which == REAL_VALUES || mixed_is_in_parts(nest, io))
        walk->imaginary = nest->pass->views[io].imaginary;
    for (uint32_t i = 0; i < list.count; i++) {
        list.points[i].offset -= walk->address;
        list.points[i].slot += is_image && is_batch ? (walk->transforms - 1U) * list.slot_step : 0;
    }
    list.slot_step = is_image && is_batch ? -list.slot_step : list.slot_step;
    list.starts = starts_of(own, walk);
    list_steps(own, &list);
    return mixed_plan_walk(&list, io, own->args->threads, own->tables, walk);
}

// A map is even but where x + shift passes 0, the start and the end. An image's x is L - `first`.
static tc_status add_ranges(side *own, selection which, int64_t first, int64_t end) {
    const mixed_nest *nest = own->all.nest;
    const mixed_span *ranged = own->all.ranged;
    const bool is_mapped = ranged && mixed_is_mapped(nest, own->all.io, ranged);
    for (int64_t next = end; first < end; first = next, next = end) {
        for (int i = 0; i < 3 && is_mapped; i++) {
            const fft_map *map = &nest->pass->views[own->all.io].maps[ranged->axis];
            const int64_t period =
                own->is_halved ? nest->pass->halved_length : ranged->length / ranged->axis_inner;
            const int64_t index = i == 0 ? 0 : i == 1 ? map->start : map->start + map->count;
            const int64_t x = (index + map->length - map->shift) % map->length % period;
            const int64_t cut = goes_to_images(own, which) ? period - x + 1 : x;
            next = cut > first && cut < next ? cut : next;
        }
        TC_TRY(add_walk(own, which, first, next));
    }
    return TC_OK;
}

// The halved loop's frequencies 0 and L/2 are their own images, so only a load needs those twice.
static tc_status add_halved_walks(side *own) {
    const selection edges = own->all.io == FFT_INPUT ? EDGES : REAL_VALUES;
    const int64_t length = own->all.nest->pass->halved_length;
    TC_TRY(add_ranges(own, FREQUENCIES, 0, length / 2 + 1));
    TC_TRY(add_ranges(own, DC_ONLY, 0, 1));
    TC_TRY(add_ranges(own, IMAGES, 1, (length + 1) / 2));
    if (edges == EDGES)
        TC_TRY(add_ranges(own, MEANS, 1, (length + 1) / 2));
    if (own->all.nest->pass->views[own->all.io].power)
        return TC_OK;
    TC_TRY(add_ranges(own, edges, 0, 1));
    return add_ranges(own, edges, (length + 1) / 2, length / 2 + 1);
}

static tc_status add_walks(side *own) {
    const mixed_nest *nest = own->all.nest;
    const fft_io io = own->all.io;
    const fft_view *view = &nest->pass->views[io];
    const int64_t end = own->all.ranged ? own->all.ranged->length / own->all.ranged->axis_inner : 1;
    if (own->is_halved)
        return add_halved_walks(own);
    if (io == nest->frequencies && (io == FFT_OUTPUT || own->all.real < 0))
        return add_ranges(own, FREQUENCIES, 0, end);
    if (io == nest->frequencies) {
        TC_TRY(add_ranges(own, EVERY_PLACE, 0, end));
        return add_ranges(own, MEANS, 0, end);
    }
    TC_TRY(add_ranges(own, TIMES, 0, end));
    return own->all.real >= 0 && view->maps[nest->dimensions[own->all.real].axis].shift
               ? add_ranges(own, WRAPPED_TIMES, 0, end)
               : TC_OK;
}

tc_status mixed_plan_side(const mixed_nest *nest, const smooth_layout *layout, fft_io io,
                          fft_tables *tables, mixed_arguments *args) {
    side own = {.is_halved = nest->pass->halved_length && io == nest->frequencies,
                .tables = tables,
                .args = args};
    mixed_side *planned = &args->sides[io];
    planned->first_walk = planned->end_walk = io == FFT_INPUT ? 0 : args->sides->end_walk;
    planned->format = nest->pass->views[io].format;
    planned->is_real = nest->is_real && io == nest->times;
    planned->ranged_loop = nest->ranged[io];
    planned->ranged_step = nest->ranged[io] < 0 ? 0 : nest->loops[nest->ranged[io]].step[io];
    size_t points = 1;
    for (int i = 0; i < nest->dimension_count; i++)
        points *= (size_t)nest->dimensions[i].length;
    TC_TRY(mixed_open_points(nest, layout, io, &own.all));
    void *memory = NULL;
    tc_status status = fft_zeros(2 * points * sizeof(mixed_point), &memory);
    own.points = memory;
    status = status ? status : add_walks(&own);
    free(memory);
    mixed_close_points(&own.all);
    return status;
}
