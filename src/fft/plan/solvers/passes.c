// Writes a Cooley-Tukey factorization out as passes. Of an axis' factors, the one with the product
// `before` ahead of it and `after` behind it has the step `after` in time, and `before` in
// frequency. One pass reverses the digits, by loading at the first steps and storing at the
// second: the first pass or the last. So all others work in place.
//
// A convolution goes forward without that, multiplies, and comes back through the same tiles. A C2R
// with a real factor only comes back.
#include "fft/plan/solvers/solvers.h"

typedef struct {
    const fft_tile *tile;
    fft_action action;
} move;

typedef struct {
    fft_task task;
    int tile_count;
    const fft_tile *tiles[FFT_MAX_TILES]; // in the order of their passes
    bool is_split[FFT_MAX_RANK], has_split;
    int count;
    move moves[2 * FFT_MAX_TILES];
    fft_view between;
} itinerary;

static int fastest_axis(const fft_tile *tile) {
    return tile->factors[2] ? 2 : tile->factors[1] ? 1 : 0;
}

static int chirped_axis(const fft_task *task, const fft_tile *tile) {
    for (int axis = 0; axis < task->rank; axis++)
        if (tile->factors[axis] && task->axes[axis].chirped)
            return axis;
    return -1;
}

// If the last pass sorts, it takes the last axis, and so has runs of memory on both sides. But a
// real axis that becomes a half spectrum in one pass goes first, and halves the rest.
static void order_tiles(itinerary *all, const fft_factorization *factorization) {
    const fft_task *task = &all->task;
    for (int i = 0; i < factorization->count; i++)
        for (int axis = 0; axis < task->rank; axis++)
            all->is_split[axis] |= factorization->tiles[i].factors[axis] &&
                                   factorization->tiles[i].factors[axis] < task->axes[axis].size;
    all->has_split = all->is_split[0] || all->is_split[1] || all->is_split[2];
    const bool keeps =
        task->sorts_first || (task->kind == FFT_R2C && !all->is_split[task->rank - 1]);
    for (int axis = 0; axis < (keeps ? 1 : task->rank); axis++)
        for (int i = 0; i < factorization->count; i++)
            if (keeps || fastest_axis(&factorization->tiles[i]) == axis)
                all->tiles[all->tile_count++] = &factorization->tiles[i];
}

// The forward moves from `first` on become a convolution.
static void turn_back(itinerary *all, int first) {
    all->moves[all->count - 1].action = FFT_CONVOLVE;
    for (int i = all->count - 2; i >= first; i--)
        all->moves[all->count++] = (move){all->moves[i].tile, FFT_BACKWARD};
}

static void list_moves(itinerary *all) {
    const fft_task *task = &all->task;
    for (int i = 0, first = 0; i < all->tile_count; i++) {
        const int chirped = task->action == FFT_TRANSFORM ? chirped_axis(task, all->tiles[i]) : -1;
        const bool direct = task->action == FFT_TRANSFORM && chirped < 0;
        all->moves[all->count++] = (move){all->tiles[i], direct ? FFT_TRANSFORM : FFT_FORWARD};
        if (chirped >= 0 && i + 1 < all->tile_count && all->tiles[i + 1]->factors[chirped])
            continue;
        if (chirped >= 0)
            turn_back(all, first);
        first = all->count;
    }
    for (int i = 0; i < all->count && task->real_factor == FFT_C2R; i++)
        all->moves[i].tile = all->tiles[all->count - 1 - i];
    if (task->action == FFT_PREPARE)
        all->moves[all->count - 1].action = FFT_PREPARE;
    if (task->action == FFT_CONVOLVE)
        turn_back(all, 0);
}

// The values along an axis before its passes (FFT_INPUT), or after them.
static int64_t length_at(const itinerary *all, int axis, fft_io io) {
    const fft_task *task = &all->task;
    const bool halved =
        axis == task->rank - 1 &&
        (io == FFT_INPUT ? task->kind == FFT_C2R : task->kind == FFT_R2C && !all->is_split[axis]);
    return task->action != FFT_TRANSFORM ? task->axes[axis].size
           : halved                      ? task->axes[axis].length / 2 + 1
                                         : task->axes[axis].length;
}

static bool is_shifted(const fft_view *view) {
    return view->maps[0].shift || view->maps[1].shift || view->maps[2].shift;
}

// Passes meet in the output if it can hold what lies between them, and else in the workspace.
// Returns whether that would spoil a call in place.
static bool choose_between(itinerary *all) {
    enum { ROW_GRANULE = 8, LONG_ROW = 64 };
    const fft_task *task = &all->task;
    const fft_view *out = &task->views[FFT_OUTPUT];
    const bool permutes = task->sorts_first ? all->has_split || task->real_step == FFT_PREPROCESS
                                            : is_shifted(&task->views[FFT_INPUT]);
    const bool is_single = all->tiles[0]->family->is_single;
    const bool has_digits = is_single ? out->format == FFT_FP32 && out->packing != FFT_REAL &&
                                            fft_view_is_plain(out) && task->action == FFT_TRANSFORM
                                      : !task->dynamic;
    // On tensor cores, an option or a second format leaves FP16 in the workspace between them.
    const bool is_plain = fft_view_is_plain(task->views) && fft_view_is_plain(out) &&
                          task->views->format == out->format;
    const bool has_room = task->sorts_first
                              ? (is_plain || is_single) && out->packing != FFT_REAL
                              : has_digits && task->kind != FFT_C2R && !task->real_factor &&
                                    !is_shifted(out) && !all->has_split;
    const bool in_cluster = all->tiles[0]->cluster_blocks; // whose view only numbers the points
    all->between = *out;
    if (all->count == 1 || (has_room && !in_cluster && !(permutes && task->in_place)))
        return all->count > 1 && permutes;

    int64_t lengths[FFT_MAX_RANK] = {0};
    for (int axis = 0; axis < task->rank; axis++)
        lengths[axis] = all->is_split[axis]
                            ? task->axes[axis].size
                            : length_at(all, axis, task->kind == FFT_R2C ? FFT_OUTPUT : FFT_INPUT);
    if (task->real_factor) {
        const int64_t factor = all->tiles[0]->factors[fastest_axis(all->tiles[0])];
        lengths[fastest_axis(all->tiles[0])] /= factor;
        lengths[fastest_axis(all->tiles[0])] *= factor / 2 + 1;
    }
    const fft_format format = is_single                       ? FFT_FP32
                              : task->sorts_first && is_plain ? out->format
                                                              : FFT_FP16;
    all->between =
        fft_dense_view(in_cluster ? FFT_NO_BUFFER : FFT_WORK, format, false, task->rank, lengths);
    if (in_cluster)
        return false;
    // A family that cuts anywhere has runs that go on from row to row.
    if (all->between.pitch >= LONG_ROW && !all->tiles[0]->family->has_real_factor)
        all->between.pitch += -all->between.pitch & (ROW_GRANULE - 1);
    if ((!task->sorts_first || all->tiles[0]->is_columns) && !(is_single && all->tiles[0]->slots))
        all->between.innermost = fft_nearest_batch_axis(&task->views[FFT_INPUT], task->batch, 2);
    all->between.slots = all->tiles[0]->slots;
    return false;
}

// ---- One pass

static fft_place place_of(const itinerary *all, int number) {
    fft_place place = {.is_first = number == 0, .is_last = number == all->count - 1};
    for (int axis = 0; axis < all->task.rank; axis++) {
        place.is_split[axis] = all->is_split[axis];
        place.is_active[axis] = all->moves[number].tile->factors[axis];
        place.is_ended[axis] = true;
        for (int i = 0; i < all->count; i++) {
            place.is_begun[axis] |= i < number && all->moves[i].tile->factors[axis];
            place.is_ended[axis] &= i <= number || !all->moves[i].tile->factors[axis];
        }
    }
    return place;
}

static void add_axis(const itinerary *all, const move *own, const fft_place *place, int axis,
                     fft_pass *pass) {
    const fft_task *task = &all->task;
    const bool sortable = task->action == FFT_TRANSFORM && !task->axes[axis].chirped;
    const bool comes_back = task->real_factor == FFT_C2R;
    const bool sorted[FFT_IO] = {comes_back ? place->is_first
                                            : sortable && task->sorts_first && !place->is_first,
                                 !comes_back && sortable && (task->sorts_first || place->is_last)};
    if (!place->is_active[axis] && !(all->is_split[axis] && sorted[0] != sorted[1])) {
        const int64_t length = length_at(all, axis, place->is_begun[axis] ? FFT_OUTPUT : FFT_INPUT);
        fft_add_index(pass, FFT_WHOLE_AXIS(axis, length), 0);
        return;
    }
    const fft_io twiddled = own->action == FFT_BACKWARD || comes_back ? FFT_INPUT : FFT_OUTPUT;
    bool is_past_own = false;
    for (int64_t i = 0, before = 1; i < all->tile_count; i++) {
        const int64_t factor = all->tiles[i]->factors[axis];
        if (!factor)
            continue;
        const int64_t after = task->axes[axis].size / before / factor;
        fft_index index = {.axis = axis,
                           .length = {factor, factor},
                           .step = {sorted[0] ? before : after, sorted[1] ? before : after}};
        before *= factor;
        // The twiddle is W_(factor after)^(u v): u is this frequency, and v the time that is left.
        index.v[twiddled] = is_past_own ? (int32_t)after : 0;
        if (all->tiles[i] != own->tile) {
            fft_add_index(pass, index, 0);
            continue;
        }
        is_past_own = true;
        if (after > 1) {
            index.u[twiddled] = 1;
            pass->views[twiddled].period = factor * after;
            pass->views[twiddled].sign = own->action == FFT_BACKWARD ? 1 : -1;
            pass->views[twiddled].follows_direction = own->action == FFT_TRANSFORM;
        }
        if (factor > 1 || (axis == fastest_axis(own->tile) && !pass->dimension_count))
            fft_add_index(pass, index, factor);
    }
    if (place->is_active[axis] && !place->is_begun[axis] && !place->is_first)
        pass->views[FFT_INPUT].maps[axis].length = (int32_t)length_at(all, axis, FFT_INPUT);
    if (place->is_active[axis] && place->is_ended[axis] && !place->is_last)
        pass->views[FFT_OUTPUT].maps[axis].length = (int32_t)length_at(all, axis, FFT_OUTPUT);
}

// Each place along the spectrum's other factors has a row of it. A chirp's has only its own axis.
static void set_spectrum(const fft_task *task, const fft_tile *tile, fft_pass *pass) {
    const int chirped = chirped_axis(task, tile);
    pass->spectrum =
        task->action == FFT_TRANSFORM ? (fft_buffer)(FFT_CHIRP + chirped) : task->spectrum;
    pass->channel_axis = task->channel_axis;
    pass->filter_rows = 1;
    for (int i = pass->index_count - 1; i >= pass->dimension_count; i--) {
        fft_index *loop = &pass->indices[i];
        if (task->action != FFT_TRANSFORM || loop->axis == chirped) {
            loop->filter_rows = pass->filter_rows;
            pass->filter_rows *= loop->length[FFT_INPUT];
        }
    }
}

// The points that the tile's FFTs have, or with `of_transform`, that the caller's transform has.
static int64_t points_of(const itinerary *all, const fft_tile *tile, bool of_transform) {
    int64_t points = 1;
    for (int axis = 0; axis < all->task.rank; axis++) {
        const fft_task_axis *own = &all->task.axes[axis];
        const bool whole = of_transform && (!all->is_split[axis] || own->chirped);
        points *= !tile->factors[axis] ? 1 : whole ? own->length : tile->factors[axis];
    }
    return points;
}

// How much of the call's scale the data holds after the first `done` passes.
static int64_t scale_after(const itinerary *all, int done) {
    const bool transforms = all->task.action == FFT_TRANSFORM;
    int64_t points = done && transforms ? 1 : FFT_UNSCALED;
    // FP32 has no exponent between its passes, so a small scale waits for the last.
    bool more = all->task.action == FFT_PREPARE ||
                (transforms && all->tiles[0]->family->is_single && done < all->count);
    for (int i = 0; i < all->count; i++) {
        if (all->moves[i].action == FFT_TRANSFORM || all->moves[i].action == FFT_CONVOLVE) {
            more |= i >= done;
            points *= i < done && transforms ? points_of(all, all->moves[i].tile, true) : 1;
        }
    }
    return more ? points : FFT_SCALED;
}

// The points of the first `done` passes, over how many of them can be a filter's taps, twice.
static double sparseness(const itinerary *all, int done) {
    int64_t points = 1;
    for (int i = 0; i < done; i++)
        points *= points_of(all, all->moves[i].tile, false);
    return (double)points / (double)fft_least(points, 2 * all->task.taps);
}

// Forward passes take means, of the data and of the filter; the product restores the filter's.
static fft_scaling scaling_of(const itinerary *all, int number) {
    const fft_task *task = &all->task;
    const move *own = &all->moves[number];
    const int64_t points = points_of(all, own->tile, false);
    // What lies between the passes then stays as small as the input or the output.
    const bool takes_gain =
        number == (task->gain > 1 || all->tiles[0]->keeps_exponent ? all->count - 1 : 0);
    fft_scaling scaling = {.dynamic = task->dynamic || own->action != FFT_TRANSFORM,
                           .points = {scale_after(all, number), scale_after(all, number + 1)},
                           .constant = takes_gain ? task->gain : 1,
                           .taps = task->taps ? fft_least(task->taps, points) : points};
    scaling.loaded_exponent = fft_integer_exponent(task->views);
    scaling.is_wide = task->views->format == FFT_BF16;
    scaling.keeps_means = fft_view_drops(&task->views[FFT_OUTPUT]);
    // An FP32 spectrum has no exponent, so its means are over the taps, and not their padding.
    if (own->tile->family->is_single && task->taps) {
        if (task->action == FFT_PREPARE)
            scaling.constant *= sparseness(all, number + 1) / sparseness(all, number);
        else if (own->action == FFT_CONVOLVE)
            scaling.constant /= sparseness(all, number + 1);
    }
    if (own->action == FFT_FORWARD)
        scaling.constant /= (double)points;
    for (int i = number - 1;
         own->action == FFT_CONVOLVE && i >= 0 && all->moves[i].action == FFT_FORWARD; i--)
        scaling.constant *= (double)points_of(all, all->moves[i].tile, false);
    return scaling;
}

static void add_pass(const itinerary *all, int number, fft_draft *draft) {
    const fft_task *task = &all->task;
    const move *own = &all->moves[number];
    const fft_place place = place_of(all, number);
    fft_pass *pass =
        fft_add_pass(draft, own->action, place.is_first ? &task->views[FFT_INPUT] : &all->between,
                     place.is_last ? &task->views[FFT_OUTPUT] : &all->between);
    pass->family = own->tile->family;
    pass->kernel = own->tile->kernel;
    pass->scaling = scaling_of(all, number);
    pass->relays = !number && (all->tiles[0]->slots || all->tiles[0]->cluster_blocks);
    pass->cluster_blocks = all->tiles[0]->cluster_blocks;
    for (int axis = 0; axis < task->rank; axis++)
        add_axis(all, own, &place, axis, pass);
    if (own->action == FFT_CONVOLVE || own->action == FFT_PREPARE)
        set_spectrum(task, own->tile, pass);
    fft_add_chirps(task, &place, pass);
    if (task->real_factor) {
        const int axis = fastest_axis(all->tiles[0]);
        fft_add_real_factor(task, &place, axis, all->tiles[0]->factors[axis], pass);
    }
    fft_add_real_steps(task, &place, own->tile->postprocesses, draft);
}

bool fft_submit_factorization(fft_search *search, const fft_task *task,
                              const fft_factorization *factorization) {
    itinerary all = {.task = *task, .tiles = {factorization->tiles}};
    order_tiles(&all, factorization);
    list_moves(&all);
    // A chirp of several passes leaves partial sums of no fixed size.
    for (int axis = 0; axis < task->rank; axis++)
        all.task.dynamic |= task->axes[axis].chirped && all.is_split[axis];
    const bool needs_range = all.task.dynamic && all.count > 1;
    if (needs_range && !all.tiles[0]->family->is_single && !task->sorts_first &&
        !all.tiles[0]->keeps_exponent)
        return false;
    // A launch of two passes is its first tile's, whichever that now is.
    if (all.tiles[0] != factorization->tiles &&
        (factorization->tiles->slots || factorization->tiles->cluster_blocks))
        return true;
    fft_draft *draft = fft_begin_draft(search, task);
    draft->factorization = *factorization;
    draft->overwrites |= choose_between(&all);
    const bool finds_amax = needs_range && all.tiles[0]->needs_amax;
    if (finds_amax)
        fft_add_amax(draft, task);
    for (int number = 0; number < all.count; number++) {
        add_pass(&all, number, draft);
        draft->passes[draft->count - 1].amax = finds_amax ? FFT_AMAX : FFT_NO_BUFFER;
    }
    if (draft->count == 1)
        fft_share_frames(task, all.tiles[0], search->limits, draft->passes);
    fft_submit(search);
    return true;
}
