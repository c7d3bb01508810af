#include "bench/streaming/host.h"

#include <pthread.h>

#include "examples/support/cuda_check.h"

typedef struct {
    share_of_work *work;
    void *context;
    size_t count;
    int number;
    pthread_t thread;
} worker;

static void *work_on_share(void *argument) {
    const worker *self = argument;
    self->work(self->context, self->count * (size_t)self->number / HOST_THREADS,
               self->count * (size_t)(self->number + 1) / HOST_THREADS, self->number);
    return NULL;
}

void in_parallel(share_of_work *work, void *context, size_t count) {
    worker workers[HOST_THREADS];
    for (int i = 0; i < HOST_THREADS; i++) {
        workers[i] = (worker){.work = work, .context = context, .count = count, .number = i};
        if (pthread_create(&workers[i].thread, NULL, work_on_share, &workers[i]) != 0)
            fail("cannot start a thread");
    }
    for (int i = 0; i < HOST_THREADS; i++)
        pthread_join(workers[i].thread, NULL);
}

double noise_at(uint64_t index) {
    for (int round = 0; round < 3; round++)
        index = ((index ^ index >> 29) + 1) * 0x9e3779b97f4a7c15U;
    return (double)(int32_t)(index >> 32) * 0x1p-31;
}

void *pinned_array(int number) {
    static void *arrays[PINNED_ARRAYS];
    if (!arrays[number])
        REQUIRE_CUDA(cudaMallocHost(&arrays[number], PINNED_BYTES));
    return arrays[number];
}
