// Times the building of a map beside a hash table, on a scan and on 25 copies of it.
// It links the library's objects, so that it can time the search and the sort by themselves.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/sparse/hash_table.h"
#include "bench/support/timing.h"
#include "examples/sparse/require.h"
#include "examples/sparse/scan.h"
#include "examples/support/cuda_check.h"
#include "examples/support/processor.h"
#include "examples/support/stopwatch.h"
#include "runtime/sizes.h"
#include "sparse/box.h"
#include "sparse/search.h"
#include "sparse/sites.h"

enum { OFFSETS = 27, CALLS_IN_GRAPH = 10, WALL_SAMPLES = 11, MOST_SLOT_DOUBLINGS = 4 };

typedef struct {
    sparse_queue queue;
    const sparse_keys *sorted;
    sparse_window window;
    tc_sort sort;
    hash_job hash;
    uint32_t *table;
    size_t table_bytes;
} contest;

static void search(void *context) {
    const contest *run = context;
    require_tcsparse((tcsparseResult)sparse_search_neighbors(
        run->queue, run->sorted, run->sorted, &run->window, run->table, run->hash.pitch));
}

static void sort_and_search(void *context) {
    const contest *run = context;
    require_tcsparse(
        (tcsparseResult)tc_sort_pairs(&run->queue.home->device, &run->sort, run->queue.stream));
    search(context);
}

static void hash(void *context) {
    const contest *run = context;
    REQUIRE_CUDA(hash_build_map(&run->hash, run->queue.stream));
}

static void replay(void *graph) {
    REQUIRE_CUDA(cudaGraphLaunch(graph, NULL));
}

// Microseconds of the GPU's time. In a graph, the host's cost of launching counts for no one.
static double time_in_graph(timed_call *call, contest *run) {
    cudaGraph_t graph = NULL;
    cudaGraphExec_t ready = NULL;
    REQUIRE_CUDA(cudaMemset(run->table, 0, run->table_bytes));
    REQUIRE_CUDA(cudaStreamBeginCapture(run->queue.stream, cudaStreamCaptureModeGlobal));
    for (int i = 0; i < CALLS_IN_GRAPH; i++)
        call(run);
    REQUIRE_CUDA(cudaStreamEndCapture(run->queue.stream, &graph));
    REQUIRE_CUDA(cudaGraphInstantiate(&ready, graph, 0));
    double ms = time_median(replay, ready, DEFAULT_SAMPLES);
    REQUIRE_CUDA(cudaGraphExecDestroy(ready));
    REQUIRE_CUDA(cudaGraphDestroy(graph));
    return 1000 * ms / CALLS_IN_GRAPH;
}

static void *download(const void *memory, size_t bytes) {
    void *host = allocate_or_fail(bytes, 1);
    processor_download(host, memory, bytes);
    return host;
}

static void require_table(const contest *run, const void *expected, const char *whose) {
    void *table = download(run->table, run->table_bytes);
    if (memcmp(table, expected, run->table_bytes) != 0)
        fail("%s map differs from the search's", whose);
    free(table);
}

// The best of several sizes of table, from at most half full.
static double time_hash(contest *run, bool mirrored, const void *expected) {
    hash_job *job = &run->hash;
    double best = INFINITY;
    job->mirrored = mirrored;
    for (int doublings = 1; doublings <= MOST_SLOT_DOUBLINGS; doublings++) {
        job->slot_bits = (int)ceil(log2(job->count)) + doublings;
        job->slot_keys = processor_allocate(sizeof(uint64_t) << job->slot_bits);
        job->slot_values = processor_allocate(sizeof(uint32_t) << job->slot_bits);
        best = fmin(best, time_in_graph(hash, run));
        require_table(run, expected, "the hash table's");
        processor_free(job->slot_keys);
        processor_free(job->slot_values);
    }
    return best;
}

static void shuffle(void *items, size_t count, size_t bytes) {
    unsigned short seed[3] = {1, 2, 3};
    char *all = items;
    char kept[16];
    for (size_t i = 1; i < count; i++) {
        char *other = all + (size_t)nrand48(seed) % (i + 1) * bytes;
        memcpy(kept, other, bytes);
        memmove(other, all + i * bytes, bytes);
        memcpy(all + i * bytes, kept, bytes);
    }
}

// The hash table gets the same sites in the same order, and the sort gets them shuffled.
static void upload_keys(const contest *run) {
    const sparse_keys *sorted = run->sorted;
    size_t bytes = sorted->count * sizeof(uint64_t);
    uint64_t *keys = download(sorted->keys, bytes);
    uint64_t *spaced = allocate_or_fail(bytes, 1);
    for (int axis = SPARSE_X; axis < SPARSE_AXES; axis++) {
        if (sorted->box.span[axis] + 2ULL >= 1U << HASH_FIELD_BITS)
            fail("the scan is too wide for the hash table's keys");
        for (uint32_t i = 0; i < sorted->count; i++) {
            int64_t field =
                sparse_box_coord(&sorted->box, keys[i], axis) - sorted->box.low[axis] + 1;
            spaced[i] = spaced[i] << HASH_FIELD_BITS | (uint64_t)field;
        }
    }
    processor_upload((void *)run->hash.keys, spaced, bytes);
    shuffle(keys, sorted->count, sizeof *keys);
    processor_upload(run->sort.keys, keys, bytes);
    free(spaced);
    free(keys);
}

static void compare_with_hash(const sparse_sites *sites, cudaStream_t stream) {
    uint32_t count = sites->sorted.count;
    uint32_t pitch = (uint32_t)tc_round_up(count, SPARSE_SLOT_MULTIPLE);
    contest run = {.queue = {&sites->home, stream}, .sorted = &sites->sorted};
    run.table_bytes = sizeof(uint32_t) * OFFSETS * pitch;
    sparse_scratch scratch;
    require_tcsparse((tcsparseResult)sparse_window_from(NULL, &run.window));
    require_tcsparse(
        (tcsparseResult)sparse_scratch_open(run.queue, count, true, run.table_bytes, &scratch));
    run.table = scratch.extra;
    run.hash = (hash_job){scratch.sort.sorted_keys, count, .table = run.table, .pitch = pitch};
    run.sort = scratch.sort;
    run.sort.sorted_keys = sites->sorted.keys; // it puts back what is there
    run.sort.key_bits = sparse_box_key_bits(&sites->sorted.box);
    upload_keys(&run);

    double searched = time_in_graph(search, &run);
    void *expected = download(run.table, run.table_bytes);
    double sorted = time_in_graph(sort_and_search, &run);
    require_table(&run, expected, "the newly sorted");
    double hashed = time_hash(&run, false, expected);
    double mirrored = time_hash(&run, true, expected);
    void *copy = processor_allocate(run.table_bytes);
    double copied = 1000 * time_copy(copy, run.table, run.table_bytes, DEFAULT_SAMPLES);
    printf("%u,%.1f,%.1f,%.1f,%.1f,%.1f,%.2f,%.2f,", count, searched, sorted, hashed, mirrored,
           copied, hashed / searched, hashed / sorted);
    processor_free(copy);
    free(expected);
    require_tcsparse((tcsparseResult)sparse_scratch_close(run.queue, &scratch, TC_OK));
}

static void *take_pooled(void *stream, size_t bytes) {
    void *memory = NULL;
    return cudaMallocAsync(&memory, bytes, stream) == cudaSuccess ? memory : NULL;
}

static void release_pooled(void *stream, void *memory) {
    REQUIRE_CUDA(cudaFreeAsync(memory, stream));
}

// The public calls by the host's clock, with all their checking, waiting and grouping.
static void time_whole_calls(const tcsparseCloud *cloud, cudaStream_t stream, char ending) {
    double sorting[WALL_SAMPLES];
    double planning[WALL_SAMPLES];
    for (int i = 0; i < WALL_SAMPLES; i++) {
        tcsparseSites sites = NULL;
        tcsparseMap map = NULL;
        double start = wall_ms();
        require_tcsparse(tcsparseCreateSites(&sites, cloud, stream));
        sorting[i] = wall_ms() - start;
        require_tcsparse(tcsparsePlan(&map, sites, sites, NULL, stream));
        planning[i] = wall_ms() - start - sorting[i];
        tcsparseDestroyMap(map);
        tcsparseDestroySites(sites);
    }
    printf("%.0f,%.0f%c", 1000 * median(sorting, WALL_SAMPLES),
           1000 * median(planning, WALL_SAMPLES), ending);
}

static void measure(voxel_list voxels, cudaStream_t stream) {
    size_t row_bytes = 3 * sizeof(int32_t);
    int32_t *coords = processor_allocate(voxels.count * row_bytes);
    shuffle(voxels.coords, voxels.count, row_bytes);
    processor_upload(coords, voxels.coords, voxels.count * row_bytes);
    tcsparseCloud cloud = {
        .size = sizeof cloud, .count = (long long)voxels.count, .coords = coords};
    tcsparseSites sites = NULL;
    require_tcsparse(tcsparseCreateSites(&sites, &cloud, stream));
    compare_with_hash(sites, stream);
    tcsparseDestroySites(sites);
    time_whole_calls(&cloud, stream, ',');
    cloud.allocate = take_pooled;
    cloud.release = release_pooled;
    cloud.pool = stream;
    time_whole_calls(&cloud, stream, '\n');
    processor_free(coords);
    free(voxels.coords);
}

int main(int count, char *words[]) {
    if (count != 2)
        fail("usage: %s SCAN, a file of float32 x, y, z in metres", words[0]);
    voxel_list scan = read_scan(words[1], SCAN_VOXEL_METRES);
    voxel_list copies = tile_voxels(scan);
    printf("# %s; microseconds\n", processor_open());
    cudaStream_t stream = NULL;
    cudaMemPool_t pool = NULL;
    REQUIRE_CUDA(cudaStreamCreate(&stream));
    REQUIRE_CUDA(cudaDeviceGetDefaultMemPool(&pool, 0));
    REQUIRE_CUDA(
        cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &(uint64_t){UINT64_MAX}));
    printf("voxels,search,sort_and_search,hash,mirrored_hash,copy_of_map,speedup,speedup_with_sort,"
           "create_sites,plan,pooled_create_sites,pooled_plan\n");
    measure(scan, stream);
    measure(copies, stream);
    REQUIRE_CUDA(cudaStreamDestroy(stream));
    return EXIT_SUCCESS;
}
