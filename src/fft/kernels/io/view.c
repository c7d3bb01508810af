#include "fft/kernels/io/view.h"

#include <math.h>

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

static fft_map identity_map(int64_t length) {
    return (fft_map){.extent = length, .length = (int32_t)length, .count = (int32_t)length};
}

fft_view fft_blank_view(fft_buffer buffer, fft_format format, bool real, int rank,
                        const int64_t *lengths) {
    fft_view view = {.buffer = buffer,
                     .format = format,
                     .packing = real ? FFT_REAL : FFT_COMPLEX,
                     .imaginary = real ? 0 : FFT_FORMAT_BYTES(format)};
    for (int axis = 0; axis < rank; axis++)
        view.maps[axis] = identity_map(lengths[axis]);
    return view;
}

static fft_map transform_map(const fft_problem *problem, int axis, fft_io io) {
    const fft_side_options *side = &problem->sides[io];
    int64_t whole = fft_problem_whole_length(problem, axis, io);
    bool halved =
        axis == problem->rank - 1 && problem->kind == (io == FFT_INPUT ? FFT_C2R : FFT_R2C);
    fft_map map = identity_map(whole);
    map.shift = side->shifted && !halved ? (int32_t)(whole / 2) : 0;
    map.start = (int32_t)side->start[axis];
    map.count = (int32_t)fft_problem_length(problem, axis, io);
    return map;
}

// A circular correlation's filter is reversed about its first tap, and a linear one's about its
// middle. Only an axis that is not aligned can do the former; others load the data that much later.
static fft_map filtered_map(const fft_problem *problem, const smooth_cut *cut, int axis,
                            fft_io io) {
    const fft_filter *filter = &problem->filter;
    const smooth_axis_cut *own = &cut->axes[axis];
    int64_t start = problem->sides[FFT_OUTPUT].start[axis] + own->delay;
    int64_t overlap = own->overlap;
    fft_map map = identity_map(own->size);
    map.extent = fft_problem_length(problem, axis, io);
    if (io == FFT_OUTPUT) {
        map.start = (int32_t)(own->aligned ? overlap : start);
        map.count -= map.start;
    } else if (own->aligned) {
        map.origin = start - (filter->circular && filter->correlates ? 0 : overlap);
        map.edges = filter->circular ? FFT_WRAP : FFT_ZEROS;
        // What lies further on would reach no result, but a NaN there would reach them all.
        int64_t reached = fft_problem_length(problem, axis, FFT_OUTPUT) + overlap - own->delay;
        map.count = (int32_t)(reached < own->size ? reached : own->size);
    }
    return map;
}

static void add_frames(const fft_problem *problem, fft_io io, fft_view *view) {
    const fft_frames *frames = &problem->frames;
    if (io != frames->signal) {
        view->batch[FFT_FRAMES] = frames->stride * FFT_FORMAT_BYTES(view->format);
    } else if (io == FFT_INPUT) {
        view->hop = frames->hop;
        view->frames = frames->count;
        view->maps[0].origin = frames->first;
        view->maps[0].extent = frames->signal_length;
        view->maps[0].edges = frames->reflects ? FFT_REFLECT : FFT_ZEROS;
    }
}

fft_view fft_caller_view(const fft_problem *problem, const smooth_cut *cut,
                         const fft_windows *windows, fft_io io) {
    const int64_t bytes = FFT_FORMAT_BYTES(problem->format[io]);
    fft_view view = fft_blank_view(io == FFT_INPUT ? FFT_IN : FFT_OUT, problem->format[io],
                                   fft_problem_is_real(problem, io), 0, NULL);
    if (problem->sides[io].plane)
        view.imaginary = problem->sides[io].plane * bytes;
    view.offset = io == FFT_INPUT ? problem->input_offset : 0;
    for (int axis = 0; axis < problem->rank; axis++) {
        view.maps[axis] = fft_problem_filters(problem) ? filtered_map(problem, cut, axis, io)
                                                       : transform_map(problem, axis, io);
        view.maps[axis].stride = problem->axes[axis].stride[io] * bytes;
        view.maps[axis].window = windows->tables[io][axis];
    }
    for (int axis = 0; axis < problem->batch_rank; axis++)
        view.batch[axis] = problem->batch[axis].stride[io] * bytes;
    view.hop = cut->hop;
    view.frames = cut->frames;
    if (problem->frames.hop)
        add_frames(problem, io, &view);
    return view;
}

fft_view fft_filter_view(const fft_problem *problem, const smooth_cut *cut) {
    const fft_filter *filter = &problem->filter;
    bool real = problem->kind == FFT_R2R;
    fft_view view = fft_blank_view(FFT_TAPS, filter->format, real, problem->rank, filter->taps);
    int64_t stride = (int64_t)FFT_FORMAT_BYTES(filter->format) * (real ? 1 : 2);
    view.conjugates = filter->correlates && !real;
    for (int axis = problem->rank - 1; axis >= 0; axis--) {
        fft_map *map = &view.maps[axis];
        map->length = (int32_t)cut->axes[axis].size;
        map->start = (int32_t)cut->axes[axis].delay;
        map->stride = filter->correlates ? -stride : stride;
        if (filter->correlates) {
            view.address += (filter->taps[axis] - 1) * stride;
            map->shift = filter->circular && !cut->axes[axis].aligned ? map->count - 1 : 0;
        }
        stride *= filter->taps[axis];
    }
    view.batch[0] = stride;
    return view;
}

fft_view fft_chirp_view(int64_t length, int64_t middle, uint32_t one) {
    int64_t taps = 2 * length - 1;
    fft_view view = fft_blank_view(FFT_TABLES, FFT_FP32, true, 1, &taps);
    view.address = one;
    view.period = 2 * length;
    view.sign = 1;
    view.maps[0].start = (int32_t)(middle + 1 - length);
    view.maps[0].length += view.maps[0].start;
    view.u = view.v = (int32_t)-middle;
    return view;
}
