#include "fft/kernels/plain/choice.h"

#include <math.h>

enum { MAILBOX_BYTES = 16 };

int plain_likely_width(const plain_nest *nest, fft_io io, int64_t more) {
    const int64_t element = plain_is_in_parts(nest, io) ? FFT_HALF_BYTES : FFT_POINT_BYTES;
    const bool goes_on = nest->batch_goes_on[io];
    int64_t offsets = more | 4 * element | (goes_on ? 0 : nest->run[io]);
    for (int i = goes_on; i < nest->loop_count; i++)
        offsets |= nest->loops[i].step[io];
    for (int i = 0; i < nest->dimension_count; i++)
        offsets |= nest->dimensions[i].step[io] < nest->run[io] ? 0 : nest->dimensions[i].step[io];
    return nest->is_scattered[io] ? 1 : (int)fft_most((offsets & -offsets) / element, 1);
}

double plain_parts_instructions(int width) {
    return width == 4 ? 5 : width == 2 ? 9 : 15;
}

// A real stage of radix R leaves R/2 + 1 points for R/2 pairs, so a long one wastes least. It may
// be on any dimension. Returns the instructions of the stages, for each point that is left.
static double choose_real_stage(const plain_nest *nest, const double *costs,
                                smooth_tile_shape *shape) {
    enum { OTHER_INSTRUCTIONS = 10 };
    const smooth_tile_shape complex = *shape;
    double best = INFINITY;
    double stages = 0;
    for (int radix = SMOOTH_MAX_REAL_RADIX; radix > 0; radix--) {
        const int points = radix / 2 + 1;
        const double waste = 2.0 * points / radix;
        for (int i = 0; i < nest->dimension_count; i++) {
            const int length = (int)nest->dimensions[i].length;
            if (length % radix || (radix == 1 && length > 1))
                continue;
            const int width = plain_likely_width(
                nest, nest->times, length / radix * nest->dimensions[i].step[nest->times]);
            const double others = costs[0] + costs[1] + costs[2] - costs[i];
            const double moves = plain_parts_instructions(width) + OTHER_INSTRUCTIONS;
            if (waste * (others + moves + 0.6 * costs[i]) >= best)
                continue;
            double own = 0;
            const smooth_radices radices = smooth_choose_real_radices(
                length, radix, (smooth_demands){.general = true, .plain = true}, &own);
            if (waste * (others + moves + own) < best) {
                best = waste * (others + moves + own);
                stages = others + own;
                *shape = complex;
                shape->radices[i] = radices;
            }
        }
    }
    return stages;
}

static double choose_radices(const plain_nest *nest, smooth_tile_shape *shape) {
    double costs[FFT_MAX_RANK] = {0};
    for (int i = 0; i < nest->dimension_count; i++) {
        const smooth_demands demands = {.gathered = i == nest->dimension_count - 1 &&
                                                    nest->run[nest->frequencies] > FFT_POINT_BYTES,
                                        .general = true,
                                        .plain = true};
        shape->radices[i] =
            smooth_choose_radices((int)nest->dimensions[i].length, demands, &costs[i]);
    }
    return nest->is_real ? choose_real_stage(nest, costs, shape) : costs[0] + costs[1] + costs[2];
}

static smooth_request request_of(const plain_nest *nest, const smooth_tile_shape *shape,
                                 int64_t turns) {
    smooth_request request = {.points = plain_words(shape),
                              .transforms = nest->transforms * turns,
                              .length = nest->loops->length};
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        if (nest->batch_goes_on[io] && nest->run[io] < SMOOTH_RUN_BYTES)
            request.run = fft_most(request.run, (SMOOTH_RUN_BYTES - 1) / nest->run[io] + 1);
    return request;
}

// A specialised kernel is lean, and has the strides of padded rows built in.
static const smooth_kernel *specialised_kernel(const plain_nest *nest,
                                               const tc_device_limits *limits,
                                               smooth_tile_shape *shape) {
    const smooth_kernel *kernel =
        smooth_find_kernel(&plain_family, SMOOTH_PLAIN, 0, nest->dimensions->length);
    if (!kernel || nest->dimension_count > 1 || shape->order == SMOOTH_BATCH_FASTEST ||
        nest->twiddled >= 0 || nest->pass->halved_length || plain_is_in_parts(nest, FFT_INPUT) ||
        plain_is_in_parts(nest, FFT_OUTPUT))
        return NULL;
    smooth_tile_shape own = *shape;
    own.radices[0] = kernel->radices;
    if (!smooth_try_layout(&(smooth_request){0}, &own, true, limits->shared_per_block,
                           &(smooth_choice){0}))
        return NULL;
    *shape = own;
    return kernel;
}

// A table's offsets have 32 bits.
static bool has_short_offsets(const plain_nest *nest, int64_t transforms) {
    double most = 0;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        double bytes = (double)nest->loops->step[io] * (double)(transforms - 1);
        for (int i = 0; i < nest->dimension_count; i++)
            bytes += (double)nest->dimensions[i].step[io] * (double)(nest->dimensions[i].length - 1);
        most = bytes > most ? bytes : most;
    }
    return most < UINT32_MAX;
}

static bool choose_tile(plain_choice *choice, int number, const tc_device_limits *limits) {
    const plain_nest *nest = &choice->nests[number];
    smooth_choice *tile = &choice->tiles[number];
    const int64_t element = plain_is_in_parts(nest, nest->times) ? FFT_HALF_BYTES : FFT_POINT_BYTES;
    const bool is_columns = nest->batch_goes_on[nest->times] && nest->run[nest->times] == element;
    smooth_tile_shape shape = {.dimension_count = nest->dimension_count,
                               .order = is_columns ? SMOOTH_BATCH_FASTEST : SMOOTH_BATCH_SLOWEST,
                               .transforms = 1};
    choice->stages[number] = choose_radices(nest, &shape);
    tile->kernel = choice->count == 1 ? specialised_kernel(nest, limits, &shape) : NULL;
    smooth_request request =
        request_of(nest, &shape, choice->count == 2 ? nest->pass->batch[0] : 1);
    request.keeps_padding = tile->kernel;
    tc_device_limits room = *limits;
    room.shared_per_block -= choice->count == 2 ? MAILBOX_BYTES : 0;
    room.shared_per_multiprocessor -= choice->count == 2 ? 2 * MAILBOX_BYTES : 0;
    return smooth_fit_tile(&request, shape, &room, tile) &&
           tile->layout.digit_count <= PLAIN_MAX_STAGES &&
           has_short_offsets(nest, tile->layout.shape.transforms);
}

bool plain_choose(const fft_pass *pass, const tc_device_limits *limits, plain_choice *choice) {
    choice->count = 1 + pass->relays;
    int largest = 0;
    size_t bytes = 0;
    for (int i = 0; i < choice->count; i++) {
        if (!plain_nest_of(&pass[i], pass->relays, &choice->nests[i]) ||
            !choose_tile(choice, i, limits))
            return false;
        for (int j = 0; j < choice->nests[i].dimension_count; j++)
            largest = (int)fft_most(largest, choice->tiles[i].layout.shape.radices[j].largest);
        bytes = choice->tiles[i].shared_bytes > bytes ? choice->tiles[i].shared_bytes : bytes;
    }
    const smooth_kernel *kernel = choice->tiles->kernel;
    if (!kernel)
        kernel = smooth_find_kernel(&plain_family, pass->relays ? SMOOTH_RELAY : SMOOTH_PLAIN,
                                    largest, 0);
    for (int i = 0; i < choice->count; i++) {
        choice->tiles[i].kernel = kernel;
        choice->tiles[i].shared_bytes = bytes + (pass->relays ? MAILBOX_BYTES : 0);
    }
    return kernel;
}
