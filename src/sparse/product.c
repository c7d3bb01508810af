#include "sparse/product.h"

#include <stdlib.h>
#include <time.h>

#include "runtime/sizes.h"
#include "runtime/streams.h"
#include "sparse/launch.h"

sparse_product sparse_product_of(const sparse_way *way, sparse_format format, sparse_operand input,
                                 sparse_operand weights, size_t channels,
                                 const sparse_array *output) {
    sparse_view view = sparse_view_of(output);
    sparse_product_arguments job = {.schedule = way->schedule,
                                    .input = input,
                                    .weights = weights,
                                    .output = (char *)output->start,
                                    .input_channels = (uint32_t)channels,
                                    .output_channels = view.columns,
                                    .output_pitch = (int32_t)view.row_step,
                                    .output_format = view.format,
                                    .output_access = sparse_widest_access(&view)};
    return (sparse_product){job, format, way->outputs, NULL};
}

static bool reads_chunks(const sparse_product *product) {
    return product->job.input.access == SPARSE_CHUNKS &&
           product->job.weights.access == SPARSE_CHUNKS;
}

static bool can_run(const tc_device *device, const sparse_product *product,
                    const sparse_tile *tile) {
    return tile->code->shared_bytes <= device->limits.shared_per_block &&
           (reads_chunks(product) || tile->any_alignment);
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
static int misfit(const tc_device *device, const sparse_product *product, const sparse_tile *tile) {
    const sparse_product_arguments *job = &product->job;
    enum { LARGE_CLOUD = 1024 }; // outputs for each multiprocessor
    bool large = product->outputs / LARGE_CLOUD >= (uint32_t)device->limits.multiprocessors;
    return 16 * tile->any_alignment + 3 * doublings_off(tile->columns, job->output_channels, 128) +
           2 * doublings_off(tile->depth, job->input_channels, 64) +
           doublings_off(tile->rows, large ? 128 : 64, 128);
}

static const sparse_tile *likeliest_tile(const tc_device *device, const sparse_product *product) {
    const sparse_tile *best = NULL;
    for (const sparse_tile *tile = sparse_tiles; tile < sparse_tiles + sparse_tile_count; tile++)
        if (can_run(device, product, tile) &&
            (!best || misfit(device, product, tile) < misfit(device, product, best)))
            best = tile;
    return best;
}

tc_status sparse_product_choose(const tc_device *device, sparse_product *product, long long tile,
                                const char *owner) {
    if (tile < 0 || tile > sparse_tile_count)
        return TC_FAIL(TC_INVALID_VALUE,
                       "%s->tile is %lld; it must be 0, or one from tcsparseTune or "
                       "tcsparseTuneBackward (1 to %d)",
                       owner, tile, sparse_tile_count);
    product->tile = tile && can_run(device, product, &sparse_tiles[tile - 1])
                        ? &sparse_tiles[tile - 1]
                        : likeliest_tile(device, product);
    if (!product->tile)
        return TC_FAIL(TC_NOT_SUPPORTED, "no tile fits in the GPU's %zu bytes of shared memory",
                       device->limits.shared_per_block);
    return TC_OK;
}

tc_status sparse_product_run(sparse_queue queue, const sparse_product *product) {
    const sparse_tile *tile = product->tile;
    sparse_product_arguments job = product->job;
    job.column_tiles = (uint32_t)tc_ceil_div(job.output_channels, (size_t)tile->columns);
    return sparse_launch(queue, &tile->code[2 * job.weights.transposed + product->format],
                         tc_ceil_div(product->outputs, (size_t)tile->rows) * job.column_tiles,
                         &job);
}

static double seconds_now(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

typedef struct {
    sparse_queue queue;
    sparse_product *product;
    sparse_pass *run;
    const void *pass;
} trial;

// The mean of a burst that lasts long enough for the wait not to count. The first burst, of one
// launch, may also load the kernel.
static tc_status time_tile(const trial *with, const sparse_tile *tile, double *seconds) {
    enum { LONGEST_BURST = 64 };
    const double enough_seconds = 1e-3;
    sparse_queue queue = with->queue;
    with->product->tile = tile;
    for (int burst = 1;; burst *= 2) {
        double start = seconds_now();
        for (int i = 0; i < burst; i++)
            TC_TRY(with->run(queue, with->pass));
        TC_TRY(tc_stream_finish_foreign(&queue.home->device, queue.stream));
        *seconds = (seconds_now() - start) / burst;
        if (burst == LONGEST_BURST || (burst > 1 && *seconds * burst >= enough_seconds))
            return TC_OK;
    }
}

// A busy GPU slows its clock, which would favour whichever tile ran first. So each one is timed
// between two runs of the best so far.
tc_status sparse_product_tune(sparse_queue queue, sparse_product *product, sparse_pass *run,
                              const void *pass, long long *tile) {
    const trial with = {queue, product, run, pass};
    const tc_device *device = &queue.home->device;
    const sparse_tile *likeliest = likeliest_tile(device, product);
    const sparse_tile *best = likeliest;
    double before = 0;
    TC_TRY(time_tile(&with, best, &before));
    for (const sparse_tile *rival = sparse_tiles; rival < sparse_tiles + sparse_tile_count;
         rival++) {
        if (rival == likeliest || rival->any_alignment == reads_chunks(product) ||
            !can_run(device, product, rival))
            continue;
        double seconds = 0;
        double after = 0;
        TC_TRY(time_tile(&with, rival, &seconds));
        TC_TRY(time_tile(&with, best, &after));
        bool wins = seconds < before && seconds < after;
        best = wins ? rival : best;
        before = wins ? seconds : after;
    }
    *tile = best - sparse_tiles + 1;
    return TC_OK;
}
