// Stream capture, in its strictest form: global mode, on a stream that the default one waits for.
#include "tests/gpu/gpu.h"
#include "tests/support/job.h"
#include "tests/support/job_kernels.h"

static cudaStream_t stream;

static void set_up(void) {
    CUDA_OK(cudaStreamCreate(&stream));
}

static void begin_capture(void) {
    CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
}

// Tests judge their calls only after this, as a capture left open would fail all later tests.
static cudaGraph_t end_capture(void) {
    cudaGraph_t graph = NULL;
    cudaError_t captured = cudaStreamEndCapture(stream, &graph);
    (void)cudaGetLastError();
    REQUIRE(captured == cudaSuccess, "the capture broke: %s", cudaGetErrorString(captured));
    return graph;
}

static void tear_down(void) {
    CUDA_OK(cudaStreamDestroy(stream));
}

// Destroys the graph, which runs on `arrays`.
static void expect_replays(cudaGraph_t graph, job_arrays *arrays) {
    ck_assert_msg(buffer_is_unwritten(arrays->out), "work ran during the capture");
    cudaGraphExec_t executable = NULL;
    CUDA_OK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    for (uint64_t seed = 1; seed <= 2; seed++) {
        arrays_write_noise(arrays, seed);
        CUDA_OK(cudaGraphLaunch(executable, stream));
        CUDA_OK(cudaStreamSynchronize(stream));
        expect_arrays_right(arrays);
    }
    CUDA_OK(cudaGraphExecDestroy(executable));
    CUDA_OK(cudaGraphDestroy(graph));
}

// Ends the capture in which planning gave `result`. Destroys the plan and the arrays.
static void expect_planned_in_capture(tcfftResult result, const tcfftHandle *plan,
                                      job_arrays *arrays) {
    if (result == TCFFT_SUCCESS)
        result = tcfftSetStream(*plan, stream);
    if (result == TCFFT_SUCCESS)
        result = arrays_exec(*plan, arrays);
    cudaGraph_t graph = end_capture();
    SUCCEEDS(result);
    expect_replays(graph, arrays);
    SUCCEEDS(tcfftDestroy(*plan));
    arrays_destroy(arrays);
}

// cupy/cupy 7559. It comes first, so that its kernels have not been loaded yet.
START_TEST(planning_leaves_a_capture_intact) {
    static const int lengths[] = {131, 1 << 19, 100003};
    test_job job = with_placement(job_of((test_shape){1, {lengths[_i]}}, 3), IN_PLACE);
    job_arrays arrays = arrays_create(&job);
    tcfftHandle plan = 0;
    begin_capture();
    expect_planned_in_capture(tcfftPlan1d(&plan, lengths[_i], TCFFT_C2C, 3), &plan, &arrays);
}
END_TEST

static void check_capture(test_job job) {
    job.scale = 0.25;
    job_arrays arrays = arrays_create(&job);
    tcfftHandle plan = job_plan(&job, NULL, NULL);
    SUCCEEDS(tcfftSetStream(plan, stream));
    begin_capture();
    tcfftResult result = arrays_exec(plan, &arrays);
    cudaGraph_t graph = end_capture();
    SUCCEEDS(result);
    SUCCEEDS(tcfftSetScale(plan, 7, 7)); // the graph keeps the scale that it captured
    expect_replays(graph, &arrays);
    SUCCEEDS(tcfftDestroy(plan));
    arrays_destroy(&arrays);
}

static const test_shape shapes[] = {{1, {1024}},    {1, {65536}},      {2, {256, 256}},
                                    {1, {1 << 20}}, {2, {1024, 1024}}, {3, {128, 64, 128}},
                                    {1, {400}},     {1, {100003}},     {2, {540, 960}}};

// Its kernel carries the tables, so the graph has its own.
START_TEST(a_captured_volume_of_powers_of_two_outlives_its_plan) {
    const test_job job = job_of_kind(_i, (test_shape){3, {16, 2, 8}}, 1 << 17);
    REQUIRE(job_uses(&job, _i < C2C_BF16 ? "carried_" : "mapped_carried_"), "%s", job_name(&job));
    job_arrays arrays = arrays_create(&job);
    tcfftHandle plan = job_plan(&job, NULL, NULL);
    SUCCEEDS(tcfftSetStream(plan, stream));
    begin_capture();
    const tcfftResult result = arrays_exec(plan, &arrays);
    cudaGraph_t graph = end_capture();
    SUCCEEDS(result);
    SUCCEEDS(tcfftDestroy(plan));
    expect_replays(graph, &arrays);
    arrays_destroy(&arrays);
}
END_TEST

START_TEST(a_captured_transform_replays) {
    test_job job = job_of_kind(_i % JOB_KINDS, shapes[_i / JOB_KINDS], 2);
    check_capture(job);
    job.in_place = true;
    check_capture(job);
}
END_TEST

// The filter changes between the replays, as the input does.
START_TEST(a_captured_filter_reads_its_taps_at_each_replay) {
    test_job job = {.problem = {.size = sizeof job.problem,
                                .n = {9000},
                                .operation = TCFFT_CONVOLVE,
                                .mode = TCFFT_FULL,
                                .filterLength = {1000},
                                .outputLength = {9000}}};
    job_arrays arrays = arrays_create(&job);
    job.problem.filter = arrays.filter.data;
    tcfftHandle plan = 0;
    begin_capture();
    expect_planned_in_capture(tcfftPlan(&plan, &job.problem), &plan, &arrays);
}
END_TEST

// pytorch/pytorch 190483.
START_TEST(an_empty_batch_launches_nothing) {
    test_buffer data = buffer_create(4);
    test_job empty = job_of((test_shape){1, {1024}}, 0);
    tcfftHandle plan = job_plan(&empty, NULL, NULL);
    SUCCEEDS(tcfftSetStream(plan, stream));
    begin_capture();
    tcfftResult result = tcfftExec(plan, data.data, data.data, TCFFT_FORWARD);
    cudaGraph_t graph = end_capture();
    SUCCEEDS(result);
    size_t nodes = 1;
    CUDA_OK(cudaGraphGetNodes(graph, NULL, &nodes));
    ck_assert_uint_eq(nodes, 0);
    CUDA_OK(cudaGraphDestroy(graph));
    SUCCEEDS(tcfftDestroy(plan));
    buffer_destroy(data);
}
END_TEST

void add_graph_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, planning_leaves_a_capture_intact, 0, 3);
    tcase_add_test(tests, a_captured_filter_reads_its_taps_at_each_replay);
    tcase_add_loop_test(tests, a_captured_volume_of_powers_of_two_outlives_its_plan, 0, C2R_BF16);
    tcase_add_loop_test(tests, a_captured_transform_replays, 0, JOB_KINDS * COUNT(shapes));
    tcase_add_test(tests, an_empty_batch_launches_nothing);
}
