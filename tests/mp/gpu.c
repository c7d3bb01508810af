// Ranks that share one GPU. NCCL allows that if each seems to be on a host of its own.
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/symbols.h"
#include "tests/mp/trial.h"

#define CUDA_OK(call) EXPECT((call) == cudaSuccess, "%s", cudaGetErrorString(cudaGetLastError()))

// The tests build without NCCL too.
typedef struct {
    char bytes[128];
} nccl_id;
static int (*get_id)(nccl_id *);
static int (*init_rank)(tcfftMpNcclComm *, int, nccl_id, int);
static int (*destroy)(tcfftMpNcclComm);
static tcfftMpNcclComm world;

static void find(const char *name, void *function_pointer) {
    void *library = dlopen("libnccl.so.2", RTLD_NOW);
    EXPECT(library && tc_find_function(library, name, function_pointer), "%s", dlerror());
}

static tcfftMpNcclComm make_nccl(int own) {
    nccl_id id = {0};
    tcfftMpNcclComm comm = NULL;
    EXPECT(own_rank > 0 || get_id(&id) == 0, "NCCL gave no id");
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    EXPECT(init_rank(&comm, ranks, id, own) == 0, "NCCL made no communicator");
    return comm;
}

void open_backend(void) {
    CUDA_OK(cudaSetDevice(0));
    if (!over_nccl)
        return;
    char host[32];
    (void)snprintf(host, sizeof host, "rank-%d", own_rank);
    setenv("NCCL_HOSTID", host, 1);
    find("ncclGetUniqueId", (void *)&get_id);
    find("ncclCommInitRank", (void *)&init_rank);
    find("ncclCommDestroy", (void *)&destroy);
    world = make_nccl(own_rank);
}

tcfftMpNcclComm shared_nccl(void) {
    return world;
}

void close_backend(void) {
    if (world)
        destroy(world);
}

// Large enough for chunks and for messages from the transforms' own arrays, by default.
static mp_trial large_volume(tcfftMpOptions options) {
    return (mp_trial){.problem = {.rank = 3,
                                  .n = {32, 512, 512},
                                  .type = TCFFT_C2C,
                                  .inputFormat = TCFFT_FP32,
                                  .outputFormat = TCFFT_FP32},
                      .options = options,
                      .direction = TCFFT_FORWARD};
}

TEST(the_default_is_nccl_unless_ranks_share_a_gpu) {
    const mp_trial trial =
        large_volume((tcfftMpOptions){.size = sizeof(tcfftMpOptions), .chunkBytes = 1 << 20});
    const tcfftMpInfo info = trial_check(&trial);
    EXPECT((info.transport == TCFFT_MP_NCCL) == over_nccl, "the transport is %d", info.transport);
    EXPECT(info.packedBytes == 0, "%zu bytes are packed", info.packedBytes);
}
END_TEST

LOOP_TEST(an_unsuitable_nccl_is_refused, 0, ranks > 1) {
    const tcfftProblem problem = {.size = sizeof problem, .rank = 2, .n = {8, 8}};
    const tcfftMpOptions options = {.size = sizeof options,
                                    .transport = TCFFT_MP_NCCL,
                                    .nccl = over_nccl ? make_nccl(ranks - 1 - own_rank) : NULL};
    tcfftMpHandle plan = 0;
    EXPECT(tcfftMpPlan(&plan, &problem, MPI_COMM_WORLD, &options) ==
               (over_nccl ? TCFFT_INVALID_VALUE : TCFFT_NOT_SUPPORTED),
           "%s", tcfftMpGetLastErrorMessage());
    EXPECT(!over_nccl || strstr(tcfftMpGetLastErrorMessage(), "in nccl"), "%s",
           tcfftMpGetLastErrorMessage());
    if (options.nccl)
        destroy(options.nccl);
}
END_TEST

static void wait_for_gate(void *gate) {
    while (!atomic_load((atomic_bool *)gate))
        continue;
}

// The input arrives on the stream, and the result is taken from it. Over NCCL the call must return
// while the stream is still held up.
LOOP_TEST(a_call_is_in_stream_order, 0, 2) {
    mp_trial trial = large_volume(
        with_transport((tcfftMpOptions){.flags = _i ? TCFFT_MP_PENCILS | TCFFT_MP_NATURAL_ORDER : 0,
                                        .chunkBytes = 1},
                       true));
    trial.problem.n[1] = trial.problem.n[2] = 128;
    trial_run run = trial_begin(&trial);
    cudaStream_t stream = NULL;
    void *kept = NULL;
    CUDA_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    CUDA_OK(cudaMalloc(&kept, run.bytes[0] + run.bytes[1]));
    CUDA_OK(cudaMemcpy(kept, run.arrays[0], run.bytes[0], cudaMemcpyDefault));
    CUDA_OK(cudaMemset(run.arrays[0], 0, run.bytes[0]));
    trial_exec(&run);
    CUDA_OK(cudaDeviceSynchronize());

    atomic_bool is_open = !over_nccl;
    MP_OK(tcfftMpSetStream(run.plan, stream));
    CUDA_OK(cudaLaunchHostFunc(stream, wait_for_gate, (void *)&is_open));
    CUDA_OK(cudaMemcpyAsync(run.arrays[0], kept, run.bytes[0], cudaMemcpyDefault, stream));
    trial_exec(&run);
    CUDA_OK(cudaMemcpyAsync(kept, run.arrays[1], run.bytes[1], cudaMemcpyDefault, stream));
    atomic_store(&is_open, true);
    CUDA_OK(cudaStreamSynchronize(stream));
    CUDA_OK(cudaMemcpy(run.arrays[1], kept, run.bytes[1], cudaMemcpyDefault));
    trial_end(&run);
    CUDA_OK(cudaFree(kept));
    CUDA_OK(cudaStreamDestroy(stream));
}
END_TEST

void add_backend_tests(TCase *tests) {
    add_file_tests(tests);
}
