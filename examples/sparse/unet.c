// A small U-Net over a laser scan: three levels, which give each voxel a score for each class.
// Its weights are random, so it shows the calls and their cost, and not a useful labelling.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "examples/sparse/require.h"
#include "examples/sparse/scan.h"
#include "examples/support/processor.h"
#include "examples/support/stopwatch.h"
#include "runtime/half.h"

enum { LEVELS = 3, FIRST_CHANNELS = 16, CLASSES = 8, LAYERS = 4 * LEVELS - 2 };

typedef struct {
    tcsparseSites sites;
    long long count;
    tcsparseMap same;     // shared by the way down and the way up
    tcsparseMap down, up; // to and from the next level
} level;

// Some columns of an array of features.
typedef struct {
    tcsparseHalf *start;
    int channels, pitch;
} features;

typedef struct {
    level levels[LEVELS];
    tcsparseMap maps[LAYERS];
    tcsparseLayer layers[LAYERS];
    int layer_count;
    void *arrays[2 * LAYERS + 1];
    int array_count;
} network;

static tcsparseHalf *new_array(network *net, size_t halves) {
    return net->arrays[net->array_count++] = processor_allocate(halves * sizeof(tcsparseHalf));
}

static features new_features(network *net, long long rows, int channels) {
    return (features){new_array(net, (size_t)rows * channels), channels, channels};
}

static void plan_levels(level *levels, const int32_t *coords, size_t count) {
    const tcsparseWindow down = {.size = sizeof down, .kernel = {2, 2, 2}, .stride = {2, 2, 2}};
    tcsparseWindow up = down;
    up.flags = TCSPARSE_TRANSPOSED;
    tcsparseCloud cloud = {.size = sizeof cloud, .count = (long long)count, .coords = coords};
    require_tcsparse(tcsparseCreateSites(&levels->sites, &cloud, NULL));
    for (level *at = levels; at < levels + LEVELS; at++) {
        require_tcsparse(tcsparseGetSiteCount(at->sites, &at->count));
        require_tcsparse(tcsparsePlan(&at->same, at->sites, at->sites, NULL, NULL));
        if (at + 1 == levels + LEVELS)
            break;
        require_tcsparse(tcsparseCreateStridedSites(&at[1].sites, at->sites, &down, NULL));
        require_tcsparse(tcsparsePlan(&at->down, at->sites, at[1].sites, &down, NULL));
        require_tcsparse(tcsparsePlan(&at->up, at[1].sites, at->sites, &up, NULL));
    }
}

// Scaled by the inputs that a voxel really has, so that features keep their size.
static tcsparseHalf *random_weights(network *net, tcsparseMap map, int in, int out) {
    static unsigned short seed[3] = {1, 2, 3};
    tcsparseMapInfo info = {.size = sizeof info};
    require_tcsparse(tcsparseGetMapInfo(map, &info));
    double bound = sqrt(6.0 * (double)info.outputs / (double)info.pairs / in);
    size_t count = (size_t)info.offsets * in * out;
    uint16_t *host = allocate_or_fail(count, sizeof *host);
    for (size_t i = 0; i < count; i++)
        host[i] = tc_float_to_half((float)(bound * (2 * erand48(seed) - 1)));
    tcsparseHalf *weights = new_array(net, count);
    processor_upload(weights, host, count * sizeof *host);
    free(host);
    return weights;
}

static features add_layer(network *net, tcsparseMap map, features input, features output) {
    net->maps[net->layer_count] = map;
    net->layers[net->layer_count++] = (tcsparseLayer){
        .size = sizeof(tcsparseLayer),
        .input = input.start,
        .weights = random_weights(net, map, input.channels, output.channels),
        .output = output.start,
        .inputChannels = input.channels,
        .outputChannels = output.channels,
        .inputPitch = input.pitch,
        .outputPitch = output.pitch,
        .flags = TCSPARSE_RELU,
    };
    return output;
}

// The way down and the way up write the two halves of one array, which joins them for free.
static features add_level(network *net, const level *at, features input, int channels) {
    if (!at->down)
        return add_layer(net, at->same, input, new_features(net, at->count, channels));
    features joined = new_features(net, at->count, 2 * channels);
    features skipped = {joined.start, channels, joined.pitch};
    features returned = {joined.start + channels, channels, joined.pitch};
    add_layer(net, at->same, input, skipped);
    features below =
        add_layer(net, at->down, skipped, new_features(net, at[1].count, 2 * channels));
    add_layer(net, at->up, add_level(net, at + 1, below, 2 * channels), returned);
    return add_layer(net, at->same, joined, new_features(net, at->count, channels));
}

// A voxel's features are 1, and its height in metres.
static features first_features(network *net, voxel_list scan) {
    uint16_t *host = allocate_or_fail(scan.count, 2 * sizeof *host);
    for (size_t i = 0; i < scan.count; i++) {
        host[2 * i] = tc_float_to_half(1);
        host[2 * i + 1] = tc_float_to_half((float)(scan.coords[3 * i + 2] * SCAN_VOXEL_METRES));
    }
    features input = new_features(net, (long long)scan.count, 2);
    processor_upload(input.start, host, scan.count * 2 * sizeof *host);
    free(host);
    return input;
}

static double run_layers(const network *net) {
    double start = wall_ms();
    for (int i = 0; i < net->layer_count; i++)
        require_tcsparse(tcsparseExec(net->maps[i], &net->layers[i], NULL));
    processor_wait();
    return wall_ms() - start;
}

static void print_classes(features scores, size_t count) {
    uint16_t *host = allocate_or_fail(count, CLASSES * sizeof *host);
    processor_download(host, scores.start, count * CLASSES * sizeof *host);
    size_t voxels[CLASSES] = {0};
    for (const uint16_t *row = host; row < host + count * CLASSES; row += CLASSES) {
        int best = 0;
        for (int i = 0; i < CLASSES; i++) {
            if (!isfinite(tc_half_to_float(row[i])))
                fail("a score is not finite: the scan's heights are too large for half precision");
            best = tc_half_to_float(row[i]) > tc_half_to_float(row[best]) ? i : best;
        }
        voxels[best]++;
    }
    printf("Voxels in each class:");
    for (int i = 0; i < CLASSES; i++)
        printf(" %zu", voxels[i]);
    printf("\n");
    free(host);
}

static void destroy(network *net) {
    for (int i = 0; i < net->array_count; i++)
        processor_free(net->arrays[i]);
    for (level *at = net->levels; at < net->levels + LEVELS; at++) {
        tcsparseDestroyMap(at->same);
        tcsparseDestroyMap(at->down);
        tcsparseDestroyMap(at->up);
        tcsparseDestroySites(at->sites);
    }
}

int main(int count, char *words[]) {
    if (count != 2)
        fail("usage: %s SCAN, a file of float32 x, y, z in metres", words[0]);
    voxel_list scan = read_scan(words[1], SCAN_VOXEL_METRES);
    printf("%zu voxels of 2 cm, on %s\n", scan.count, processor_open());
    int32_t *coords = processor_allocate(3 * scan.count * sizeof *coords);
    processor_upload(coords, scan.coords, 3 * scan.count * sizeof *coords);

    static network net;
    double start = wall_ms();
    plan_levels(net.levels, coords, scan.count);
    printf("Levels of %lld, %lld and %lld sites, loaded and planned in %.1f ms\n",
           net.levels[0].count, net.levels[1].count, net.levels[2].count, wall_ms() - start);

    features last = add_level(&net, net.levels, first_features(&net, scan), FIRST_CHANNELS);
    features scores =
        add_layer(&net, net.levels->same, last, new_features(&net, net.levels->count, CLASSES));
    net.layers[net.layer_count - 1].flags = 0;
    for (int i = 0; processor_is_gpu() && i < net.layer_count; i++)
        require_tcsparse(tcsparseTune(net.maps[i], &net.layers[i], NULL));
    printf("%d layers ran in %.3f ms\n", net.layer_count, run_layers(&net));
    print_classes(scores, scan.count);

    destroy(&net);
    processor_free(coords);
    free(scan.coords);
    return EXIT_SUCCESS;
}
