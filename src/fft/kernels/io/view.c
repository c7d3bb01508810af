#include "fft/kernels/io/view.h"

#include <math.h>
#include <stdlib.h>

static tc_status copy_window(const float *window, int64_t length, bool normalised,
                             fft_tables *tables, uint32_t *table, double *gain) {
    float largest = 0;
    for (int64_t i = 0; i < length && normalised; i++)
        largest = fabsf(window[i]) > largest ? fabsf(window[i]) : largest;
    int exponent = 0;
    if (frexpf(largest, &exponent) == 0.5F)
        exponent--;
    void *memory = NULL;
    TC_TRY(fft_tables_add(tables, (size_t)length * sizeof *window, table, &memory));
    double factor = ldexp(1, -exponent);
    for (int64_t i = 0; i < length; i++)
        ((float *)memory)[i] = (float)(window[i] * factor);
    *gain /= factor;
    return TC_OK;
}

tc_status fft_copy_windows(const fft_problem *problem, fft_tables *tables, fft_windows *windows) {
    *windows = (fft_windows){.gain = 1};
    if (problem->frames.window_per_call)
        windows->tables[problem->frames.signal][0] = FFT_WINDOW_OF_CALL;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        for (int axis = 0; axis < problem->rank; axis++)
            if (problem->sides[io].window[axis])
                TC_TRY(copy_window(problem->sides[io].window[axis],
                                   fft_problem_length(problem, axis, io), io == FFT_INPUT, tables,
                                   &windows->tables[io][axis], &windows->gain));
    return TC_OK;
}

fft_view fft_caller_view(const fft_problem *problem, const fft_windows *windows, fft_io io) {
    const fft_side_options *side = &problem->sides[io];
    const int64_t bytes = FFT_FORMAT_BYTES(problem->format[io]);
    fft_view view = fft_dense_view(io == FFT_INPUT ? FFT_IN : FFT_OUT, problem->format[io],
                                   fft_problem_is_real(problem, io), 0, NULL);
    view.imaginary = side->plane ? side->plane * bytes : view.imaginary;
    view.is_planar = side->plane;
    view.is_two_sided = io == FFT_INPUT && problem->real_input;
    view.power = io == FFT_OUTPUT && problem->power;
    view.flags_overflow = io == FFT_OUTPUT && problem->flags_overflow;
    view.varies = problem->frames.varies;
    view.nibbles = io == FFT_INPUT && problem->nibbles;
    view.gate = side->gated ? (fft_buffer)(FFT_INPUT_GATE + io) : FFT_NO_BUFFER;
    view.bands = io == FFT_OUTPUT ? problem->bands : view.bands;
    view.offset = io == FFT_INPUT ? problem->input_offset : 0;
    for (int axis = 0; axis < problem->rank; axis++) {
        const bool halved =
            axis == problem->rank - 1 && problem->kind == (io == FFT_INPUT ? FFT_C2R : FFT_R2C);
        fft_map *map = &view.maps[axis];
        *map = fft_identity_map(fft_problem_whole_length(problem, axis, io));
        map->shift = side->shifted && !halved ? map->length / 2 : 0;
        map->start = (int32_t)side->start[axis];
        map->count = (int32_t)fft_problem_length(problem, axis, io);
        map->stride = problem->axes[axis].stride[io] * bytes;
        map->window = windows->tables[io][axis];
    }
    view.is_polyphase = view.maps[0].count > view.maps[0].length && !fft_problem_filters(problem);
    if (view.is_polyphase)
        view.maps[0].extent = view.maps[0].count;
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
        view.batch[axis] =
            axis < problem->batch_rank ? fft_problem_batch_bytes(problem, axis, io) : 0;
    const fft_frames *frames = &problem->frames;
    if (frames->hop && io == frames->signal) {
        view.hop = frames->hop;
        view.frames = frames->count;
        view.maps[0].origin = frames->first;
        view.maps[0].extent = frames->signal_length;
        view.maps[0].edges = frames->reflects ? FFT_REFLECT : FFT_ZEROS;
    } else if (frames->hop) {
        view.batch[FFT_FRAMES] = frames->stride * bytes;
        view.rows = frames->summed;
    }
    return view;
}

fft_view fft_dense_view(fft_buffer buffer, fft_format format, bool real, int rank,
                        const int64_t *lengths) {
    fft_view view = {.buffer = buffer,
                     .format = format,
                     .packing = real ? FFT_REAL : FFT_COMPLEX,
                     .imaginary = real ? 0 : FFT_FORMAT_BYTES(format),
                     .innermost = -1};
    for (int axis = 0; axis < rank; axis++)
        view.maps[axis] = fft_identity_map(view.pitch = lengths[axis]);
    fft_lay_out_view(&view, (const int64_t[]){1, 1, 1, 1});
    return view;
}

fft_view fft_fp32_view(fft_buffer buffer, const fft_view *like,
                       const int64_t chunk[FFT_BATCH_AXES]) {
    fft_view view = fft_dense_view(buffer, FFT_FP32, like->packing == FFT_REAL, 0, NULL);
    const int last = fft_view_rank(like) - 1;
    for (int axis = 0; axis <= last; axis++) {
        fft_map *map = &view.maps[axis];
        *map = like->maps[axis];
        view.pitch = map->count = like->is_polyphase ? map->length : map->count;
        map->origin = 0;
        map->extent = axis == last ? map->length : map->count;
        map->edges = FFT_ZEROS;
    }
    view.power = like->power;
    view.varies = like->varies;
    fft_lay_out_view(&view, chunk);
    return view;
}

int64_t fft_lay_out_view(fft_view *view, const int64_t chunk[FFT_BATCH_AXES]) {
    int64_t stride = fft_element_bytes(view);
    if (view->innermost >= 0) {
        view->batch[view->innermost] = stride;
        stride *= chunk[view->innermost];
    }
    for (int axis = FFT_MAX_RANK - 1, done = 0; axis >= 0; axis--) {
        if (view->maps[axis].extent) {
            view->maps[axis].stride = stride;
            stride *= done++ ? view->maps[axis].extent : view->pitch;
        }
    }
    for (int axis = FFT_BATCH_AXES - 1; axis >= 0; axis--) {
        if (axis == view->innermost)
            continue;
        view->batch[axis] = stride;
        const int64_t length = view->slots ? 1 : chunk[axis] * fft_parts(view, axis);
        const bool is_cut = axis == FFT_FRAMES && view->rows && view->rows < length;
        stride = fft_saturated_product(stride, is_cut ? view->rows : length);
    }
    return view->slots ? stride * fft_least(view->slots, fft_batch_size(chunk)) : stride;
}

bool fft_view_needs_prologue(const fft_view *view) {
    return view->nibbles || view->gate || view->is_polyphase;
}

bool fft_view_needs_epilogue(const fft_view *view) {
    return view->gate || view->bands.count || view->bands.log_floor != 0 ||
           view->format == FFT_INT8;
}

bool fft_view_is_plain(const fft_view *view) {
    bool plain =
        !view->hop && !view->conjugates && !view->power && !view->flags_overflow && !view->varies &&
        !view->is_planar && !fft_view_needs_prologue(view) && !fft_view_needs_epilogue(view) &&
        (view->packing != FFT_COMPLEX || view->imaginary == FFT_FORMAT_BYTES(view->format));
    for (const fft_map *map = view->maps; map < view->maps + FFT_MAX_RANK; map++)
        plain &= !map->shift && !map->start && !map->origin && !map->window && !map->real_length &&
                 map->count >= map->length && map->extent >= map->length;
    return plain;
}

bool fft_views_are_plain_halves(const fft_view views[FFT_IO]) {
    return views[FFT_INPUT].format == views[FFT_OUTPUT].format && views->format <= FFT_BF16 &&
           fft_view_is_plain(&views[FFT_INPUT]) && fft_view_is_plain(&views[FFT_OUTPUT]);
}

bool fft_view_has_window(const fft_view *view) {
    return view->maps[0].window || view->maps[1].window || view->maps[2].window;
}

bool fft_view_drops(const fft_view *view) {
    bool drops = false;
    for (const fft_map *map = view->maps; map < view->maps + FFT_MAX_RANK; map++)
        drops |= map->window || map->count < map->length;
    return drops;
}

int fft_nearest_batch_axis(const fft_view *view, const int64_t batch[FFT_BATCH_AXES],
                           int64_t least) {
    int64_t distance = INT64_MAX;
    for (const fft_map *map = view->maps; map < view->maps + FFT_MAX_RANK; map++)
        if (map->length > 1 && llabs(map->stride) < distance)
            distance = llabs(map->stride);
    int nearest = -1;
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++) {
        if (batch[axis] >= least && view->batch[axis] > 0 && view->batch[axis] < distance) {
            distance = view->batch[axis];
            nearest = axis;
        }
    }
    return nearest;
}

float fft_integer_bound(const fft_view *view) {
    const float above = (float)FFT_FORMAT_MOST(view->format) - view->offset;
    const float below = view->offset - (float)FFT_FORMAT_LEAST(view->format);
    return above > below ? above : below;
}

int fft_integer_exponent(const fft_view *view) {
    if (!FFT_FORMAT_IS_INTEGER(view->format))
        return 0;
    int exponent = 0;
    (void)frexpf(fft_integer_bound(view), &exponent);
    return 15 - exponent;
}

// By long division.
fft_phase fft_phase_of(const fft_view *view) {
    fft_phase phase = {.sign = view->period ? (float)view->sign : 0};
    uint64_t remainder = 1;
    for (int i = 0; i < 3 && view->period; i++) {
        phase.step[i] = (uint32_t)((remainder << 32) / (uint64_t)view->period);
        remainder = (remainder << 32) % (uint64_t)view->period;
    }
    return phase;
}
