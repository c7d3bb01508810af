// What a launch costs, in the bytes of kernels/cost.h. The constants were fitted to some thousands
// of timed plans, which they predict to about a tenth. Most are bound by their instructions and
// delays.
#include "fft/kernels/cost.h"

#include "fft/kernels/mixed/choice.h"
#include "fft/kernels/mixed/points.h"
#include "fft/kernels/mixed/range.h"

int mixed_likely_width(const mixed_nest *nest, fft_io io, int64_t more) {
    const int64_t element = mixed_lane_bytes(nest, io);
    const bool goes_on = nest->batch_goes_on[io];
    int64_t offsets = more | 4 * element | mixed_outer_steps(nest, io) |
                      (goes_on ? 0 : nest->run[io] | nest->loops->step[io]);
    for (int i = 0; i < nest->dimension_count; i++)
        offsets |= nest->dimensions[i].step[io] < nest->run[io] ? 0 : nest->dimensions[i].step[io];
    return nest->is_scattered[io] ? 1 : (int)fft_most((offsets & -offsets) / element, 1);
}

// Of the walks, for each word of the tile.
static double moving_cost(const mixed_nest *nest, const smooth_layout *layout, fft_io io) {
    const int real = io == nest->times ? mixed_real_dimension(&layout->shape) : -1;
    const int64_t more = real < 0
                             ? 0
                             : nest->dimensions[real].length / layout->shape.radices[real].real *
                                   nest->dimensions[real].step[io];
    const int width = mixed_likely_width(nest, io, more);
    const bool is_columns = layout->shape.order == SMOOTH_BATCH_FASTEST;
    const bool loads = io == FFT_INPUT;
    if (mixed_is_in_parts(nest, io)) {
        static const double by_width[FFT_IO][3] = {{3, 1.4, 1.2}, {3, 2.5, 2}};
        return by_width[io][width / 2];
    }
    const bool mirrors = mixed_mirrors(nest, io);
    const bool is_run =
        4 * nest->run[io] >= mixed_words(&layout->shape) * mixed_lane_bytes(nest, io);
    if (is_run && !mirrors)
        return mixed_words(&layout->shape) * layout->shape.transforms % 4 ? 1.4 : 0;
    if (width == 4 && is_columns)
        return 0;
    if (!is_run)
        return width == 4 && !mirrors ? 0 : loads ? 1.9 : 0.85;
    // A lane has half of the top digit, or a point of each transform.
    const int64_t steps =
        fft_most(layout->digits[layout->digit_count - 1].radix / 2, layout->shape.transforms);
    return 1.4 + 1 / (double)steps;
}

// `resident` is of the threads. With few, conversions wait for their loads in turn.
static double side_cost(const mixed_nest *nest, const smooth_layout *layout, fft_io io,
                        int resident) {
    const fft_view *view = &nest->pass->views[io];
    const bool converts = view->format >= FFT_FP32 && !view->power;
    const bool is_twiddled = io == nest->frequencies && nest->twiddled >= 0;
    double cost = moving_cost(nest, layout, io) + is_twiddled + 1.5 * converts;
    if (io == FFT_INPUT && converts)
        cost += 285.0 / resident;
    if (io == nest->frequencies && nest->pass->halved_length)
        cost += 38 / (double)nest->pass->halved_length;
    cost += mixed_sweeps(nest, io) ? 2 : 0;
    // Short runs cost more, and most where they are stored across sectors.
    const int64_t run = nest->run[io] * (nest->batch_goes_on[io] ? layout->shape.transforms : 1);
    const bool is_aligned = mixed_likely_width(nest, io, 0) == 4 && run % 32 == 0;
    const double each = io == FFT_OUTPUT && !is_aligned ? 130 : 58;
    return cost +
           (nest->is_scattered[io] ? FFT_SCATTERING_COST * FFT_POINT_BYTES : each / (double)run);
}

// Of one tile, while `blocks` share the multiprocessor. Rows have tables that may outgrow L1.
static double tile_cost(const mixed_choice *choice, int number, int blocks,
                        const tc_device_limits *limits) {
    enum { TILE_DELAY = 61000, HANDOVER_COST = 4700, L1_BYTES = 28 << 10 };
    const smooth_choice *tile = &choice->tiles[number];
    const smooth_layout *layout = &tile->layout;
    const int resident = tile->kernel->base.resident_threads;
    const double words = (double)mixed_words(&layout->shape) * layout->shape.transforms;
    const double l1_bytes = L1_BYTES + (double)limits->shared_per_multiprocessor -
                            (double)((size_t)blocks * tile->shared_bytes);
    const double instruction = (tile->kernel->length ? 0.8 : 1) * 47 / resident + 0.044 / blocks;
    const double tables = layout->shape.order == SMOOTH_BATCH_FASTEST ? 0 : words / l1_bytes;
    const double each_thread =
        7.7 * layout->digit_count + (choice->nests[number].pass->halved_length ? 81 : 0);
    // Where padding does not fit, a column's points may share their banks.
    int conflicts = 0;
    for (const smooth_digit *digit = layout->digits; digit < layout->digits + layout->digit_count;
         digit++)
        conflicts += digit->stride % 32 == 0 ? 3 : digit->stride % 16 == 0;
    return words * (instruction * choice->stages[number] + 0.58 * layout->digit_count +
                    0.7 * tables + 1.3 * conflicts) +
           (TILE_DELAY + each_thread * resident) / blocks + (choice->count - 1) * HANDOVER_COST;
}

// What lies between a relay's passes costs less than memory, while L2 holds it.
static double share_in_l2(const fft_pass *pass, const tc_device_limits *limits) {
    const double bytes = fft_pass_bytes(pass, FFT_OUTPUT) / (double)pass->batch[0];
    const double more = fft_dearer(3 * bytes / (double)limits->l2_bytes - 0.25, 0);
    return 0.6 + (more < 0.4 ? more : 0.4);
}

double mixed_launch_cost(const mixed_choice *choice, const tc_device_limits *limits) {
    enum { LEAST_THREADS = 128, TIMED_SHARED_BYTES = 228 << 10 };
    const fft_pass *pass = choice->nests->pass;
    const double turns = pass->relays ? (double)pass->batch[0] : 1;
    const int resident = choice->tiles->kernel->base.resident_threads;
    const tc_kernel code = {.threads = LEAST_THREADS, .shared_bytes = choice->tiles->shared_bytes};
    const int blocks = fft_resident_blocks(limits, &code, resident);
    double computing = 0;
    double moving = 0;
    double longest = 0;
    double waves = 0;
    for (int i = 0; i < choice->count; i++) {
        const mixed_nest *nest = &choice->nests[i];
        const smooth_layout *layout = &choice->tiles[i].layout;
        const int64_t length = nest->loops->length;
        const int64_t tiles =
            nest->transforms / length * ((length - 1) / layout->shape.transforms + 1);
        const double words = (double)mixed_words(&layout->shape) * (double)nest->transforms * turns;
        double cost = tile_cost(choice, i, blocks, limits) * (double)tiles * turns;
        for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
            cost += words * side_cost(nest, layout, io, resident);
            moving += fft_pass_bytes(&pass[i], io) *
                      (pass->relays && i != (int)io ? share_in_l2(pass, limits) : 1);
        }
        computing += cost;
        waves += (double)tiles * turns / (blocks * limits->multiprocessors);
        longest += cost / (double)tiles / turns;
    }
    // A block that is alone moves nothing while it computes. GPUs with less shared memory than the
    // one that was timed also have less bandwidth to each multiprocessor, and so more time a byte.
    moving *= blocks == 1 ? 1.4 : 1;
    computing *= limits->shared_per_multiprocessor < TIMED_SHARED_BYTES
                     ? (double)limits->shared_per_multiprocessor / TIMED_SHARED_BYTES
                     : 1;
    // A relay that outgrows L2 waits for memory in both passes.
    computing *= 1 + (pass->relays ? 0.18 * (share_in_l2(pass, limits) - 0.6) : 0);
    const double most = fft_dearer(computing, moving);
    const double other = (computing + moving - most) / most;
    // The last tiles leave the device half idle, and a relay clears its counters first.
    const double tail = 0.72 * longest * blocks * (waves < 1 ? waves : 1) * limits->multiprocessors;
    const double work = most * (1 + 0.28 * other * other * other) + tail;
    return fft_launch_cost(limits, work, 0.6 * longest, FFT_TABLE_DELAY) +
           (double)pass->relays * FFT_LAUNCH_DELAY * limits->multiprocessors;
}
