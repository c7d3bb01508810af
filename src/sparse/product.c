#include "sparse/product.h"

#include <stdlib.h>
#include <time.h>

#include "runtime/sizes.h"
#include "runtime/streams.h"
#include "sparse/kernels/registry.h"
#include "sparse/launch.h"

static bool reads_chunks(const sparse_product_arguments *job) {
    return job->input_access == SPARSE_CHUNKS && job->weights_access == SPARSE_CHUNKS;
}

static bool can_run(const sparse_map *map, const sparse_product_arguments *job,
                    const sparse_tile *tile) {
    return tile->code.shared_bytes <= map->home.device.limits.shared_per_block &&
           (reads_chunks(job) || tile->any_alignment);
}

static size_t count_blocks(const sparse_map *map, const sparse_product_arguments *job,
                           const sparse_tile *tile) {
    return tc_ceil_div(map->outputs, (size_t)tile->rows) *
           tc_ceil_div(job->output_channels, (size_t)tile->columns);
}

// How many doublings `size` is from the power of two that covers `wanted`, up to `most`.
static int doublings_off(int size, uint32_t wanted, int most) {
    int best = SPARSE_GROUP_SLOTS;
    while (best < most && (uint32_t)best < wanted)
        best *= 2;
    return abs(__builtin_ctz((unsigned)size) - __builtin_ctz((unsigned)best));
}

// A tile should cover the channels. A small cloud takes as long as its slowest tile, which is
// quicker with fewer rows; a large one gains more from using the weights for more rows.
static int misfit(const sparse_map *map, const sparse_product_arguments *job,
                  const sparse_tile *tile) {
    enum { LARGE_CLOUD = 1024 }; // outputs for each multiprocessor
    bool large = map->outputs / LARGE_CLOUD >= (uint32_t)map->home.device.limits.multiprocessors;
    return 16 * tile->any_alignment + 3 * doublings_off(tile->columns, job->output_channels, 128) +
           2 * doublings_off(tile->depth, job->input_channels, 64) +
           doublings_off(tile->rows, large ? 128 : 64, 128);
}

static const sparse_tile *likeliest_tile(const sparse_map *map,
                                         const sparse_product_arguments *job) {
    const sparse_tile *best = NULL;
    for (const sparse_tile *tile = sparse_tiles; tile < sparse_tiles + sparse_tile_count; tile++)
        if (can_run(map, job, tile) && (!best || misfit(map, job, tile) < misfit(map, job, best)))
            best = tile;
    return best;
}

static tc_status launch(const sparse_map *map, const sparse_product_arguments *job,
                        const sparse_tile *tile, void *stream) {
    sparse_product_arguments tiled = *job;
    tiled.column_tiles = (uint32_t)tc_ceil_div(job->output_channels, (size_t)tile->columns);
    return sparse_launch(sparse_queue_on(&map->home, stream), &tile->code,
                         count_blocks(map, job, tile), &tiled);
}

tc_status sparse_product_run(const sparse_map *map, const sparse_layer *layer, void *stream) {
    const sparse_product_arguments *job = &layer->product;
    long long tile = layer->tile;
    if (tile < 0 || tile > sparse_tile_count)
        return TC_FAIL(TC_INVALID_VALUE,
                       "layer->tile is %lld; it must be 0, or one that tcsparseTune gave (1 to %d)",
                       tile, sparse_tile_count);
    const sparse_tile *chosen = tile && can_run(map, job, &sparse_tiles[tile - 1])
                                    ? &sparse_tiles[tile - 1]
                                    : likeliest_tile(map, job);
    if (!chosen)
        return TC_FAIL(TC_NOT_SUPPORTED, "no tile fits in the GPU's %zu bytes of shared memory",
                       map->home.device.limits.shared_per_block);
    for (size_t i = 0; i < sizeof layer->pads / sizeof *layer->pads; i++) {
        const sparse_pad_arguments *pad = &layer->pads[i];
        TC_TRY(sparse_launch_items(sparse_followed(sparse_queue_on(&map->home, stream)),
                                   &sparse_pad, (size_t)pad->rows * pad->row_chunks, pad));
    }
    return launch(map, job, chosen, stream);
}

static double seconds_now(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// The mean of a burst that lasts long enough for the wait not to count. The first burst, of one
// launch, may also load the kernel.
static tc_status time_tile(const sparse_map *map, const sparse_product_arguments *job,
                           const sparse_tile *tile, void *stream, double *seconds) {
    enum { LONGEST_BURST = 64 };
    const double enough_seconds = 1e-3;
    for (int burst = 1;; burst *= 2) {
        double start = seconds_now();
        for (int i = 0; i < burst; i++)
            TC_TRY(launch(map, job, tile, stream));
        TC_TRY(tc_stream_finish_foreign(&map->home.device, stream));
        *seconds = (seconds_now() - start) / burst;
        if (burst == LONGEST_BURST || (burst > 1 && *seconds * burst >= enough_seconds))
            return TC_OK;
    }
}

// A busy GPU slows its clock, which would favour whichever tile ran first. So each one is timed
// between two runs of the best so far.
tc_status sparse_product_tune(const sparse_map *map, const sparse_layer *layer, long long *tile,
                              void *stream) {
    const sparse_product_arguments *job = &layer->product;
    // This also fills the work area, and reports a layer that no tile can run.
    TC_TRY(sparse_product_run(map, layer, stream));
    const sparse_tile *likeliest = likeliest_tile(map, job);
    const sparse_tile *best = likeliest;
    double before = 0;
    TC_TRY(time_tile(map, job, best, stream, &before));
    for (const sparse_tile *rival = sparse_tiles; rival < sparse_tiles + sparse_tile_count;
         rival++) {
        if (rival == likeliest || rival->any_alignment == reads_chunks(job) ||
            !can_run(map, job, rival))
            continue;
        double seconds = 0;
        double after = 0;
        TC_TRY(time_tile(map, job, rival, stream, &seconds));
        TC_TRY(time_tile(map, job, best, stream, &after));
        bool wins = seconds < before && seconds < after;
        best = wins ? rival : best;
        before = wins ? seconds : after;
    }
    *tile = best - sparse_tiles + 1;
    return TC_OK;
}
