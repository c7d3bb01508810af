// What only a GPU has: streams, graphs, and threads that have no context yet.
#include <pthread.h>
#include <stdlib.h>

#include "tests/gpu/gpu.h"
#include "tests/gpu/kernels.h"
#include "tests/sparse/layers.h"
#include "tests/support/runner.h"

enum { CHANNELS = 32, HALF_ONE = 0x3c00, HALF_64 = 0x5400 };

START_TEST(a_layer_is_planned_on_a_stream_and_captured) {
    const int32_t coords[] = {0, 0, 0, 0, 0, 1};
    static uint16_t ones[27 * CHANNELS * CHANNELS];
    uint16_t results[2 * CHANNELS];
    for (int i = 0; i < COUNT(ones); i++)
        ones[i] = HALF_ONE;
    tcsparseCloud cloud = {
        .size = sizeof cloud, .count = 2, .coords = upload(coords, sizeof coords)};
    tcsparseHalf *operands = upload(ones, sizeof ones);
    tcsparseLayer layer = {.size = sizeof layer,
                           .input = operands,
                           .weights = operands,
                           .output = upload(ones, sizeof results),
                           .inputChannels = CHANNELS,
                           .outputChannels = CHANNELS};
    cudaStream_t stream = NULL;
    cudaGraph_t graph = NULL;
    cudaGraphExec_t ready = NULL;
    tcsparseSites sites = NULL;
    tcsparseMap map = NULL;
    CUDA_OK(cudaDeviceSynchronize());
    CUDA_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    WORKS(tcsparseCreateSites(&sites, &cloud, stream));
    WORKS(tcsparsePlan(&map, sites, sites, NULL, stream));
    CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    WORKS(tcsparseExec(map, &layer, stream));
    CUDA_OK(cudaStreamEndCapture(stream, &graph));
    backend_copy(results, layer.output, sizeof results);
    ck_assert_int_eq(results[0], HALF_ONE);

    CUDA_OK(cudaGraphInstantiate(&ready, graph, 0));
    CUDA_OK(cudaGraphLaunch(ready, stream));
    CUDA_OK(cudaStreamSynchronize(stream));
    backend_copy(results, layer.output, sizeof results);
    for (int i = 0; i < COUNT(results); i++)
        ck_assert_int_eq(results[i], HALF_64);
    CUDA_OK(cudaGraphExecDestroy(ready));
    CUDA_OK(cudaGraphDestroy(graph));
    CUDA_OK(cudaStreamDestroy(stream));
    tcsparseDestroyMap(map);
    tcsparseDestroySites(sites);
    backend_free(layer.output);
    backend_free(operands);
    backend_free((void *)cloud.coords);
}
END_TEST

typedef struct {
    tcsparseSites sites;
    tcsparseMap map;
    tcsparseResult result;
} planner;

static void *plan_in_thread(void *context) {
    planner *job = context;
    job->result = tcsparsePlan(&job->map, job->sites, job->sites, NULL, NULL);
    return NULL;
}

START_TEST(new_threads_plan_on_the_same_sites) {
    test_random random = {8};
    test_cloud cloud = random_cloud(&random, 500, 3, 12, 0);
    tcsparseWindow window = cubic_window(3, 1);
    test_map expected = brute_force_map(cloud, cloud, &window);
    tcsparseSites sites = sites_of(cloud);
    planner jobs[3];
    pthread_t threads[COUNT(jobs)];
    for (int i = 0; i < COUNT(jobs); i++) {
        jobs[i].sites = sites;
        ck_assert_int_eq(pthread_create(&threads[i], NULL, plan_in_thread, &jobs[i]), 0);
    }
    for (int i = 0; i < COUNT(jobs); i++)
        ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
    for (int i = 0; i < COUNT(jobs); i++) {
        WORKS(jobs[i].result);
        (void)run_and_check(jobs[i].map, expected, (test_layer){.in = 8, .out = 8});
        tcsparseDestroyMap(jobs[i].map);
    }
    tcsparseDestroySites(sites);
    free(expected.neighbors);
    free(cloud.coords);
}
END_TEST

enum { SITES = 1000, WIDE = 192, HALF_96 = 0x5600, HALF_55296 = 0x7ac0 };

static tcsparseMap plan_a_row(void) {
    static int32_t coords[SITES][3];
    for (int i = 0; i < SITES; i++)
        coords[i][2] = i;
    tcsparseSites sites = sites_of((test_cloud){*coords, SITES, 3});
    tcsparseWindow window = cubic_window(3, 1);
    window.flags = TCSPARSE_BACKWARD;
    tcsparseMap map = NULL;
    WORKS(tcsparsePlan(&map, sites, sites, &window, NULL));
    tcsparseDestroySites(sites);
    return map;
}

// Sites in a row each sum the ones of three sites, but for those at its ends. Backward then takes
// that result for its gradient, which none of its kernels may read too soon. The first tile is
// shallow, so the input's gradient outlasts the others.
START_TEST(a_kernel_that_does_not_wait_sees_the_whole_layer) {
    static uint16_t halves[SITES * WIDE];
    for (int i = 0; i < COUNT(halves); i++)
        halves[i] = HALF_ONE;
    tcsparseMap map = plan_a_row();
    tcsparseHalf *ones = upload(halves, sizeof halves);
    void *seen = upload(halves, sizeof halves);
    tcsparseLayer layer = {.size = sizeof layer,
                           .input = ones,
                           .weights = ones,
                           .output = upload(halves, sizeof halves),
                           .inputChannels = CHANNELS,
                           .outputChannels = WIDE};
    tcsparseGradients back = {.size = sizeof back,
                              .output = layer.output,
                              .input = upload(halves, sizeof halves),
                              .weights = backend_allocate(sizeof(float[27][CHANNELS][WIDE])),
                              .bias = backend_allocate(sizeof(float[WIDE])),
                              .tile = 1};
    WORKS(tcsparseGetBackwardWorkSize(map, &layer, &back, &back.workBytes));
    back.workArea = backend_allocate(back.workBytes);
    cudaStream_t stream = independent_stream();
    CUDA_OK(cudaDeviceSynchronize());
    for (int round = 0; round < 20; round++) {
        bool trains = round % 2;
        CUDA_OK(cudaMemsetAsync(layer.output, 0, sizeof halves, stream));
        CUDA_OK(cudaMemsetAsync(back.input, 0, sizeof halves, stream));
        CUDA_OK(gpu_occupy(stream, 1, 400000));
        WORKS(tcsparseExec(map, &layer, stream));
        if (trains)
            WORKS(tcsparseExecBackward(map, &layer, &back, stream));
        CUDA_OK(gpu_copy_impatiently(stream, trains ? back.input : layer.output, seen,
                                     sizeof halves / 4));
        CUDA_OK(cudaStreamSynchronize(stream));
        backend_copy(halves, seen, sizeof halves);
        int width = trains ? CHANNELS : WIDE;
        int edge = trains ? 2 : 1;
        for (int i = edge * width; i < (SITES - edge) * width; i++)
            REQUIRE(halves[i] == (trains ? HALF_55296 : HALF_96), "stale data was read");
        float bias = 0;
        backend_copy(&bias, back.bias, sizeof bias);
        REQUIRE(!trains || bias == 96 * SITES - 2 * CHANNELS, "the bias's gradient is %g", bias);
    }
    CUDA_OK(cudaStreamDestroy(stream));
    tcsparseDestroyMap(map);
    void *arrays[] = {layer.output, seen, ones, back.input, back.weights, back.bias, back.workArea};
    for (int i = 0; i < COUNT(arrays); i++)
        backend_free(arrays[i]);
}
END_TEST

START_TEST(sites_outlive_a_reset) {
    int32_t coords[] = {0, 0, 0};
    tcsparseSites sites = sites_of((test_cloud){coords, 1, 3});
    tcsparseMap map = NULL;
    CUDA_OK(cudaDeviceReset());
    REFUSES(tcsparsePlan(&map, sites, sites, NULL, NULL), TCSPARSE_INVALID_DEVICE, "reset");
    tcsparseDestroySites(sites);
}
END_TEST

void add_sparse_backend_tests(Suite *suite, int timeout_seconds) {
    TCase *tests = add_case(suite, "backend", timeout_seconds);
    tcase_add_test(tests, a_kernel_that_does_not_wait_sees_the_whole_layer);
    tcase_add_test(tests, sites_outlive_a_reset);
    tcase_add_test(tests, a_layer_is_planned_on_a_stream_and_captured);

    TCase *threaded = add_case(suite, "threads", timeout_seconds);
    tcase_set_tags(threaded, "threads"); // racecheck cannot follow them
    tcase_add_test(threaded, new_threads_plan_on_the_same_sites);
}
