// What a launch costs: the larger of its instructions and its traffic, and some of the other.
#include "fft/kernels/cost.h"

#include "fft/kernels/plain/choice.h"

// For each word of the tile.
static double side_instructions(const plain_nest *nest, const smooth_layout *layout, fft_io io) {
    enum { TWIDDLE = 15, MIRROR = 4 };
    const int real = plain_real_dimension(layout);
    const bool has_times = io == nest->times;
    const int64_t more = has_times && real >= 0
                             ? nest->dimensions[real].length / layout->shape.radices[real].real *
                                   nest->dimensions[real].step[io]
                             : 0;
    const int width = plain_likely_width(nest, io, more);
    if (plain_is_in_parts(nest, io))
        return plain_parts_instructions(width);
    const bool is_columns = layout->shape.order == SMOOTH_BATCH_FASTEST;
    const bool mirrors = !has_times && (nest->is_real || nest->pass->halved_length);
    const bool in_vectors = width == 4 && (!mirrors || is_columns);
    return (!in_vectors               ? 7
            : has_times || is_columns ? 2.5
                                      : 5) +
           (mirrors && !in_vectors ? MIRROR : 0) + (!has_times && nest->twiddled >= 0 ? TWIDDLE : 0);
}

// Of a side's bytes. Short runs cost more, and so do those that lie across sectors.
static double side_traffic(const plain_nest *nest, const smooth_layout *layout, fft_io io) {
    if (nest->is_scattered[io])
        return FFT_SCATTERING_COST;
    const double run =
        (double)nest->run[io] * (nest->batch_goes_on[io] ? layout->shape.transforms : 1);
    const bool is_aligned = plain_likely_width(nest, io, 0) == 4;
    return 1 + (io == FFT_INPUT ? 16 : 22) * (is_aligned ? 1 : 2) / run +
           (run < 32 ? 32 / run - 1 : 0);
}

// What lies between a relay's passes costs less than memory, while L2 holds it.
static double share_in_l2(const fft_pass *pass, const tc_device_limits *limits) {
    const double bytes = fft_pass_bytes(pass, FFT_OUTPUT) / (double)pass->batch[0];
    return 0.55 + fft_dearer(3 * bytes / (double)limits->l2_bytes - 0.25, 0);
}

double plain_launch_cost(const plain_choice *choice, const tc_device_limits *limits) {
    enum { BLOCK_COST = 6000, HANDOVER_COST = 6000 };
    const fft_pass *pass = choice->nests->pass;
    const double turns = pass->relays ? (double)pass->batch[0] : 1;
    double computing = 0;
    double moving = 0;
    double longest = 0;
    for (int i = 0; i < choice->count; i++) {
        const plain_nest *nest = &choice->nests[i];
        const smooth_layout *layout = &choice->tiles[i].layout;
        const int64_t length = nest->loops->length;
        const int64_t tiles =
            nest->transforms / length * ((length - 1) / layout->shape.transforms + 1);
        const double words = (double)plain_words(&layout->shape);
        double instructions = choice->stages[i] * (choice->tiles[i].kernel->length ? 0.9 : 1);
        for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
            const bool is_between = pass->relays && i != (int)io;
            instructions += side_instructions(nest, layout, io);
            moving += (is_between ? share_in_l2(pass, limits) : 1) * FFT_POINT_BYTES * words *
                      (double)nest->transforms * turns * side_traffic(nest, layout, io);
        }
        // A tile that takes most of a multiprocessor overlaps little.
        const double share =
            (double)choice->tiles[i].shared_bytes / (double)limits->shared_per_multiprocessor;
        const double tile = FFT_INSTRUCTION_COST * instructions * words * layout->shape.transforms *
                                (share > 0.5 ? 1.45 : share > 0.33 ? 1.15 : 1) +
                            BLOCK_COST + pass->relays * HANDOVER_COST;
        computing += tile * (double)tiles * turns;
        longest += tile;
    }
    const double most = fft_dearer(computing, moving);
    const double other = computing + moving - most;
    return fft_launch_cost(limits, most + 0.1 * other * other / most, longest, FFT_TABLE_DELAY) +
           (double)pass->relays * FFT_LAUNCH_DELAY * limits->multiprocessors;
}
