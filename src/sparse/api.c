// The public calls: they check their arguments, and own the objects.
#include <stdlib.h>

#include "sparse/backward.h"
#include "sparse/checks.h"
#include "sparse/forward.h"
#include "sparse/kernels/registry.h"

// Macros, so that the static analyser sees the test in each caller.
#define CHECK_OBJECT(object) \
    ((object) ? TC_OK : TC_FAIL(TC_INVALID_PLAN, "%s is NULL, so it was never created", #object))
#define CHECK_USABLE(object) \
    ((object) ? tc_device_check_current(&(object)->home.device) : CHECK_OBJECT(object))
#define TRY(call)                           \
    do {                                    \
        tc_status status_ = (call);         \
        if (status_ != TC_OK)               \
            return (tcsparseResult)status_; \
    } while (0)

static tc_status check_cloud(const tcsparseCloud *cloud) {
    TC_TRY(SPARSE_CHECK_STRUCT(cloud, "cloud", tcsparseCloud));
    if (cloud->count < 0 || cloud->count > SPARSE_MAX_SITES)
        return TC_FAIL(TC_INVALID_SIZE, "cloud->count is %lld; it must be from 0 to 2^30",
                       cloud->count);
    if (cloud->columns != 0 && cloud->columns != 3 && cloud->columns != 4)
        return TC_FAIL(SPARSE_SHAPE_MISMATCH,
                       "the coordinates have %lld columns; they must have 3, or 4 with the batch "
                       "index first",
                       cloud->columns);
    if (!cloud->allocate != !cloud->release)
        return TC_FAIL(TC_INVALID_VALUE, "set both cloud->allocate and cloud->release, or neither");
    return TC_OK;
}

static tc_status new_sites(const sparse_home *home, uint32_t columns, sparse_sites **sites) {
    *sites = malloc(sizeof **sites);
    if (!*sites)
        return TC_FAIL(TC_ALLOC_FAILED, "no host memory for the sites");
    **sites = (sparse_sites){.home = *home, .columns = columns};
    return TC_OK;
}

static tcsparseResult hand_over_sites(tc_status status, sparse_sites *made, tcsparseSites *sites) {
    if (status == TC_OK)
        *sites = made;
    else
        tcsparseDestroySites(made);
    return (tcsparseResult)status;
}

tcsparseResult tcsparseCreateSites(tcsparseSites *sites, const tcsparseCloud *cloud,
                                   tcsparseStream stream) {
    TRY(TC_CHECK_NOT_NULL(sites, "sites", "the address of a tcsparseSites"));
    *sites = NULL;
    TRY(check_cloud(cloud));
    sparse_home home = {
        .allocate = cloud->allocate, .release = cloud->release, .pool = cloud->pool};
    TRY(tc_device_open(&home.device));
    TRY(sparse_check_array(&home.device, cloud->coords, cloud->count == 0, sizeof(int32_t),
                           "cloud->coords"));
    sparse_sites *made = NULL;
    TRY(new_sites(&home, cloud->columns ? (uint32_t)cloud->columns : 3, &made));
    return hand_over_sites(sparse_sites_sort(made, cloud->coords, (uint32_t)cloud->count, stream),
                           made, sites);
}

tcsparseResult tcsparseCreateStridedSites(tcsparseSites *sites, tcsparseSites input,
                                          const tcsparseWindow *window, tcsparseStream stream) {
    TRY(TC_CHECK_NOT_NULL(sites, "sites", "the address of a tcsparseSites"));
    *sites = NULL;
    TRY(CHECK_USABLE(input));
    sparse_window checked;
    TRY(sparse_window_from(window, &checked));
    if (checked.flags & TCSPARSE_TRANSPOSED)
        TRY(TC_FAIL(TC_INVALID_VALUE, "a transposed convolution makes no sites of its own; give "
                                      "tcsparsePlan those that it should return to"));
    sparse_sites *made = NULL;
    TRY(new_sites(&input->home, input->columns, &made));
    return hand_over_sites(sparse_sites_coarsen(made, input, &checked, stream), made, sites);
}

tcsparseResult tcsparsePlan(tcsparseMap *map, tcsparseSites input, tcsparseSites output,
                            const tcsparseWindow *window, tcsparseStream stream) {
    TRY(TC_CHECK_NOT_NULL(map, "map", "the address of a tcsparseMap"));
    *map = NULL;
    TRY(CHECK_USABLE(input));
    TRY(CHECK_USABLE(output));
    if (input->columns != output->columns)
        TRY(TC_FAIL(SPARSE_SHAPE_MISMATCH,
                    "the input's coordinates have %u columns, but the output's have %u",
                    input->columns, output->columns));
    sparse_window checked;
    TRY(sparse_window_from(window, &checked));
    sparse_map *made = malloc(sizeof *made);
    if (!made)
        return (tcsparseResult)TC_FAIL(TC_ALLOC_FAILED, "no host memory for the map");
    *made = (sparse_map){.home = input->home, .window = checked};
    tc_status status = sparse_map_build(made, input, output, stream);
    if (status == TC_OK)
        *map = made;
    else
        tcsparseDestroyMap(made);
    return (tcsparseResult)status;
}

void tcsparseDestroySites(tcsparseSites sites) {
    if (sites)
        sparse_release(&sites->home, sites->memory);
    free(sites);
}

void tcsparseDestroyMap(tcsparseMap map) {
    if (map)
        sparse_map_release(map);
    free(map);
}

tcsparseResult tcsparseExec(tcsparseMap map, const tcsparseLayer *layer, tcsparseStream stream) {
    sparse_layer checked;
    TRY(CHECK_USABLE(map));
    TRY(sparse_layer_from(map, layer, &checked));
    return (tcsparseResult)sparse_forward(&checked, NULL, stream);
}

tcsparseResult tcsparseGetWorkSize(tcsparseMap map, const tcsparseLayer *layer, size_t *bytes) {
    sparse_layer checked;
    TRY(CHECK_OBJECT(map));
    TRY(TC_CHECK_NOT_NULL(bytes, "bytes", "the address of a size_t"));
    TRY(sparse_layer_from(map, layer, &checked));
    *bytes = sparse_forward_work_bytes(&checked);
    return TCSPARSE_SUCCESS;
}

tcsparseResult tcsparseTune(tcsparseMap map, tcsparseLayer *layer, tcsparseStream stream) {
    sparse_layer checked;
    TRY(CHECK_USABLE(map));
    TRY(sparse_layer_from(map, layer, &checked));
    return (tcsparseResult)sparse_forward(&checked, &layer->tile, stream);
}

tcsparseResult tcsparseExecBackward(tcsparseMap map, const tcsparseLayer *layer,
                                    const tcsparseGradients *gradients, tcsparseStream stream) {
    sparse_layer checked;
    TRY(CHECK_USABLE(map));
    TRY(sparse_layer_from(map, layer, &checked));
    return (tcsparseResult)sparse_backward(&checked, gradients, NULL, stream);
}

tcsparseResult tcsparseGetBackwardWorkSize(tcsparseMap map, const tcsparseLayer *layer,
                                           const tcsparseGradients *gradients, size_t *bytes) {
    sparse_layer checked;
    TRY(CHECK_OBJECT(map));
    TRY(TC_CHECK_NOT_NULL(bytes, "bytes", "the address of a size_t"));
    TRY(sparse_layer_from(map, layer, &checked));
    return (tcsparseResult)sparse_backward_work_bytes(&checked, gradients, bytes);
}

tcsparseResult tcsparseTuneBackward(tcsparseMap map, const tcsparseLayer *layer,
                                    tcsparseGradients *gradients, tcsparseStream stream) {
    sparse_layer checked;
    TRY(CHECK_USABLE(map));
    TRY(TC_CHECK_NOT_NULL(gradients, "gradients", "the address of a tcsparseGradients"));
    TRY(sparse_layer_from(map, layer, &checked));
    return (tcsparseResult)sparse_backward(&checked, gradients, &gradients->tile, stream);
}

tcsparseResult tcsparseGetSiteCount(tcsparseSites sites, long long *count) {
    TRY(CHECK_OBJECT(sites));
    TRY(TC_CHECK_NOT_NULL(count, "count", "the address of a long long"));
    *count = sites->sorted.count;
    return TCSPARSE_SUCCESS;
}

tcsparseResult tcsparseGetCoords(tcsparseSites sites, int32_t *coords, tcsparseStream stream) {
    TRY(CHECK_USABLE(sites));
    TRY(sparse_check_array(&sites->home.device, coords, sites->sorted.count == 0, sizeof *coords,
                           "coords"));
    return (tcsparseResult)sparse_sites_write_coords(sites, coords, stream);
}

tcsparseResult tcsparseGetMapInfo(tcsparseMap map, tcsparseMapInfo *info) {
    TRY(CHECK_OBJECT(map));
    TRY(SPARSE_CHECK_STRUCT(info, "info", tcsparseMapInfo));
    info->inputs = map->ways->inputs;
    info->outputs = map->ways->outputs;
    info->offsets = map->ways->schedule.offsets;
    info->pairs = (long long)map->ways->totals.pairs;
    info->paddedPairs = (long long)map->ways->totals.padded_pairs;
    return TCSPARSE_SUCCESS;
}

tcsparseResult tcsparseGetNeighbors(tcsparseMap map, int32_t *neighbors, tcsparseStream stream) {
    TRY(CHECK_USABLE(map));
    TRY(sparse_check_array(&map->home.device, neighbors, map->ways->outputs == 0, sizeof *neighbors,
                           "neighbors"));
    return (tcsparseResult)sparse_map_write_neighbors(map, neighbors, stream);
}

int tcsparseGetTileCount(void) {
    return sparse_tile_count;
}
