// Passes that only load and store, at about the speed of a copy.
#include <stdlib.h>

#include "fft/kernels/copy/arguments.h"
#include "fft/kernels/cost.h"

enum { WARP = 32, SECTOR_LANES = 8, MOST_BURSTS = 12, RESIDENT = COPY_BLOCKS * COPY_THREADS };

FFT_WRITTEN_KERNEL(fft_copy, COPY_THREADS, 0, copy_arguments, RESIDENT);
FFT_WRITTEN_KERNEL(fft_amax, COPY_THREADS, 0, copy_arguments, RESIDENT);

// Dense real rows move two values at a time, as complex ones, where no option parts the two.
static fft_pass in_pairs(const fft_pass *given) {
    fft_pass pass = *given;
    const int last = pass.dimension_count - 1;
    int64_t odd = pass.sizes[last];
    pass.sizes[last] /= 2;
    for (fft_view *view = pass.views; view < pass.views + FFT_IO && view->buffer; view++) {
        const fft_map map = view->maps[last];
        odd |= map.origin | map.extent | map.length | map.shift | map.start | map.count |
               view->hop |
               (view->packing != FFT_REAL || map.stride != fft_element_bytes(view) || map.window ||
                map.edges || view->period || view->power);
        view->maps[last] =
            (fft_map){2 * map.stride, map.origin / 2, map.extent / 2,        map.length / 2,
                      map.shift / 2,  map.start / 2,  .count = map.count / 2};
        view->x[last] /= 2;
        view->hop /= 2;
        view->packing = FFT_COMPLEX;
        view->imaginary = map.stride;
    }
    return odd % 2 ? *given : pass;
}

// Neighbouring threads take neighbouring elements of the input. Opening a row is dear, so few lanes
// share one if they fill sectors, and each takes several bursts, in whole waves of blocks.
static copy_arguments share_rows(const fft_pass *pass, const tc_device_limits *limits) {
    copy_arguments args = {.innermost = fft_nearest_batch_axis(pass->views, pass->batch, 2)};
    const int64_t length = pass->sizes[pass->dimension_count - 1];
    const int64_t inner = args.innermost >= 0 ? pass->batch[args.innermost] : 1;
    const double waves = fft_pass_points(pass) / (limits->multiprocessors * RESIDENT * FFT_BURST);
    const int64_t rounds = (int64_t)(waves / MOST_BURSTS) + 1;
    const int64_t most = (int64_t)(waves / (double)rounds) + 1;
    int64_t lanes = 1;
    for (; inner * lanes < WARP && FFT_BURST * lanes * (lanes < SECTOR_LANES ? 1 : most) < length;
         lanes *= 2)
        args.lane_bits++;
    const int64_t bursts = (length - 1) / (FFT_BURST * lanes) + 1;
    args.segments = fft_divider_of((uint32_t)((bursts - 1) / most + 1));
    args.bursts = (int32_t)((bursts - 1) / args.segments.divisor + 1);
    return args;
}

static double cost(fft_pass *given, const tc_device_limits *limits) {
    enum { THREAD_COST = 100, BURST_COST = 35, EDGE_COST = 150 }; // of instructions, in each thread
    if (given->action != FFT_COPY && given->action != FFT_FIND_AMAX)
        return INFINITY;
    const fft_pass pass = in_pairs(given);
    const copy_arguments args = share_rows(&pass, limits);
    const int last = pass.dimension_count - 1;
    const double threads = fft_pass_points(&pass) / (double)pass.sizes[last] *
                           (args.segments.divisor << args.lane_bits);
    double bytes = 0;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        const fft_view *view = &pass.views[io];
        const int64_t stride =
            args.innermost >= 0 ? view->batch[args.innermost] : view->maps[last].stride;
        bytes += fft_pass_bytes(given, io) *
                 (llabs(stride) > fft_element_bytes(view) ? FFT_SCATTERING_COST : 1.1);
    }
    double each =
        THREAD_COST + BURST_COST * args.bursts * (pass.spectrum || pass.views->period ? 1.5 : 1);
    each += last && pass.views->maps[last].halved ? EDGE_COST : 0;
    const double work = fft_dearer(bytes, threads * each * (pass.action == FFT_COPY ? 1 : 0.7));
    return fft_launch_cost(limits, work, 0, FFT_TABLE_DELAY) *
           (pass.action == FFT_COPY ? 1.1 : 1.2);
}

static tc_status lower(fft_launch *launch, const tc_device_limits *limits, fft_tables *tables) {
    fft_pass *pass = launch->passes;
    const fft_view *in = &pass->views[FFT_INPUT];
    const bool copies = pass->action == FFT_COPY;
    launch->kernel = copies ? fft_copy : fft_amax;
    FFT_APPEND(launch->texts[0], "%s %s",
               copies       ? "copies"
               : pass->amax ? "finds the amax of"
                            : "looks for overflow in",
               pass->spectrum                                  ? "the product of the spectra"
               : in->buffer == FFT_STAGE || in->flags_overflow ? "the result"
                                                               : "the input");
    *pass = in_pairs(pass);
    copy_arguments *args = launch->state;
    *args = share_rows(pass, limits);
    // Below this, the data's lift could overflow before the window had undone it.
    args->least = in->buffer == FFT_WINDOW ? 0x1p-100F : 0;
    int64_t bytes = FFT_POINT_BYTES; // of the dense spectrum
    for (int slot = FFT_MAX_RANK - 1, axis = pass->dimension_count - 1; slot >= 0; slot--, axis--) {
        args->first[slot] = axis >= 0 ? in->x[axis] : 0;
        args->lengths[slot] = fft_divider_of(axis >= 0 ? (uint32_t)pass->sizes[axis] : 1);
        args->spectrum_rows[slot] = bytes;
        bytes *= args->lengths[slot].divisor;
    }
    if (pass->channel_axis >= 0)
        args->spectrum_steps[pass->channel_axis] = bytes;
    launch->spectrum_bytes = (size_t)bytes;
    launch->amax_bytes = pass->amax == FFT_FILTER_AMAX ? sizeof(float) : 0;
    // A chirp is made from the tables' 1.
    return in->buffer == FFT_TABLES ? fft_tables_add(tables, 0, &(uint32_t){0}, &(void *){0})
                                    : TC_OK;
}

// A chunk's transforms have a word each, and a filter one for each channel.
static copy_amax amax_in(fft_buffer buffer, const fft_pass *pass, const fft_binding *call) {
    copy_amax amax = {.words = (uint32_t *)call->buffers[buffer]};
    for (int axis = FFT_BATCH_AXES - 1, step = 1; axis >= 0 && fft_holds_one_chunk(buffer);
         axis--) {
        amax.steps[axis] = (uint32_t)step;
        step *= (int)call->length[axis];
    }
    if (buffer == FFT_FILTER_AMAX && pass->channel_axis >= 0) {
        amax.steps[pass->channel_axis] = 1;
        amax.words += call->first[pass->channel_axis];
    }
    return amax;
}

static tc_status run(const fft_launch *launch, const fft_binding *call) {
    const fft_pass *pass = launch->passes;
    copy_arguments args = *(const copy_arguments *)launch->state;
    for (fft_io io = FFT_INPUT; io < FFT_IO && pass->views[io].buffer; io++)
        args.operands[io] = fft_operand_of(&pass->views[io], pass->dimension_count, call);
    args.inner = fft_divider_of(args.innermost >= 0 ? (uint32_t)call->length[args.innermost] : 1);
    for (int axis = 0; axis < FFT_BATCH_AXES; axis++)
        args.batch[axis] =
            fft_divider_of(axis == args.innermost ? 1 : (uint32_t)call->length[axis]);
    args.transforms = (uint32_t)fft_batch_size(call->length);
    const uint32_t rows = args.transforms * args.lengths[0].divisor * args.lengths[1].divisor;
    args.thread_count = rows * args.segments.divisor << args.lane_bits;
    args.spectrum =
        pass->spectrum ? fft_chunk_start(call, pass->spectrum, args.spectrum_steps) : NULL;
    args.amax = amax_in(pass->amax, pass, call);
    for (fft_buffer buffer = FFT_FILTER_AMAX, count = 0; buffer < FFT_BUFFERS; buffer++)
        if (pass->undoes >> buffer & 1)
            args.undone[count++] = amax_in(buffer, pass, call);
    const double scale = fft_held_scale(pass->scaling.points[FFT_OUTPUT], call->scale);
    args.gain = (float)frexp(pass->scaling.constant * scale, &args.exponent);
    args.power = pass->views[FFT_OUTPUT].power;
    args.overflow_flag =
        pass->views[FFT_INPUT].flags_overflow || pass->views[FFT_OUTPUT].flags_overflow
            ? call->overflow_flag
            : NULL;
    args.is_usual = !args.power && !pass->views[FFT_OUTPUT].flags_overflow;
    for (const fft_operand *side = args.operands; side < args.operands + FFT_IO && side->data;
         side++)
        args.is_usual &= side->format == FFT_FP16 && side->joined && side->conjugation > 0 &&
                         side->chirp.sign == 0;
    if (pass->action == FFT_FIND_AMAX && pass->amax && args.thread_count > COPY_THREADS)
        TC_TRY(tc_device_zero(call->device, args.amax.words, 4 * (size_t)args.transforms,
                              call->stream));
    return fft_start(call, (args.thread_count - 1) / COPY_THREADS + 1, &args);
}

const fft_family copy_family = {NULL, cost, lower, sizeof(copy_arguments), .run = run};
