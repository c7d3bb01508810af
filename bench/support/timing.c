#include "bench/support/timing.h"

#include <math.h>

#include "bench/support/buffers.h"
#include "examples/support/cuda_check.h"
#include "examples/support/stopwatch.h"

enum { WARM_UP_CALLS = 2, CALLS_PER_SAMPLE = 2 };

static cudaEvent_t marks[MAX_SAMPLES + 1];

// Not between timed calls, where it would delay their launches.
static void create_marks(int last) {
    for (int i = 0; i <= last; i++)
        if (!marks[i])
            REQUIRE_CUDA(cudaEventCreate(&marks[i]));
}

static void call_then_mark(timed_call *call, void *context, int calls, int mark) {
    for (int i = 0; i < calls; i++)
        call(context);
    REQUIRE_CUDA(cudaEventRecord(marks[mark], NULL));
}

static double ms_after_mark(int mark) {
    float ms = 0;
    REQUIRE_CUDA(cudaEventSynchronize(marks[mark + 1]));
    REQUIRE_CUDA(cudaEventElapsedTime(&ms, marks[mark], marks[mark + 1]));
    return ms;
}

double time_median(timed_call *call, void *context, int samples) {
    if (samples < 1 || samples > MAX_SAMPLES)
        fail("cannot time %d samples: the range is 1 to %d", samples, MAX_SAMPLES);
    create_marks(samples);
    call_then_mark(call, context, WARM_UP_CALLS, 0);
    for (int i = 0; i < samples; i++)
        call_then_mark(call, context, CALLS_PER_SAMPLE, i + 1);
    double ms[MAX_SAMPLES];
    for (int i = 0; i < samples; i++)
        ms[i] = ms_after_mark(i) / CALLS_PER_SAMPLE;
    return median(ms, (size_t)samples);
}

double time_burst(timed_call *call, void *context, int calls) {
    create_marks(1);
    REQUIRE_CUDA(cudaDeviceSynchronize());
    REQUIRE_CUDA(cudaEventRecord(marks[0], NULL));
    call_then_mark(call, context, calls, 1);
    return ms_after_mark(0) / calls;
}

typedef struct {
    void *to;
    const void *from;
    size_t bytes;
} copy_call;

static void copy_with_kernel(void *context) {
    const copy_call *copy = context;
    REQUIRE_CUDA(buffer_copy(copy->to, copy->from, copy->bytes));
}

static void copy_with_runtime(void *context) {
    const copy_call *copy = context;
    REQUIRE_CUDA(
        cudaMemcpyAsync(copy->to, copy->from, copy->bytes, cudaMemcpyDeviceToDevice, NULL));
}

double time_copy(void *to, const void *from, size_t bytes, int samples) {
    copy_call copy = {to, from, bytes};
    double kernel_ms = time_median(copy_with_kernel, &copy, samples);
    return fmin(kernel_ms, time_median(copy_with_runtime, &copy, samples));
}

double two_way_rate(void) {
    enum { SAMPLES = 5, COPIES = 4 };
    const size_t bytes = (size_t)256 << 20;
    char *host = NULL;
    char *device = NULL;
    cudaStream_t up = NULL;
    cudaStream_t down = NULL;
    REQUIRE_CUDA(cudaMallocHost((void **)&host, 2 * bytes));
    REQUIRE_CUDA(cudaMalloc((void **)&device, 2 * bytes));
    REQUIRE_CUDA(cudaStreamCreate(&up));
    REQUIRE_CUDA(cudaStreamCreate(&down));
    double ms[SAMPLES];
    for (int sample = 0; sample < SAMPLES; sample++) {
        double start = wall_ms();
        for (int i = 0; i < COPIES; i++) {
            REQUIRE_CUDA(cudaMemcpyAsync(device, host, bytes, cudaMemcpyDefault, up));
            REQUIRE_CUDA(
                cudaMemcpyAsync(host + bytes, device + bytes, bytes, cudaMemcpyDefault, down));
        }
        REQUIRE_CUDA(cudaDeviceSynchronize());
        ms[sample] = wall_ms() - start;
    }
    REQUIRE_CUDA(cudaStreamDestroy(up));
    REQUIRE_CUDA(cudaStreamDestroy(down));
    REQUIRE_CUDA(cudaFree(device));
    REQUIRE_CUDA(cudaFreeHost(host));
    return 1e3 * COPIES * (double)bytes / median(ms, SAMPLES);
}
