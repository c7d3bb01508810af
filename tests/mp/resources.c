#include "tests/mp/resources.h"

#include "runtime/streams.h"
#include "tcfft_mp.h"

mp_resources resources;

static bool fails(void) {
    return ++resources.requests == resources.failing;
}

// Under a sanitizer, the linker refuses hidden ones.
#define WRAP(result, name, parameters)                        \
    result real_##name parameters __asm__("__real_" #name);   \
    result wrapped_##name parameters __asm__("__wrap_" #name) \
        __attribute__((visibility("default")));               \
    result wrapped_##name parameters

static void *counted(void *made) {
    resources.held += made != NULL;
    return made;
}

WRAP(void *, malloc, (size_t bytes)) {
    return fails() ? NULL : counted(real_malloc(bytes));
}

WRAP(void *, calloc, (size_t count, size_t bytes)) {
    return fails() ? NULL : counted(real_calloc(count, bytes));
}

WRAP(void *, realloc, (void *memory, size_t bytes)) {
    if (fails())
        return NULL;
    resources.held += memory == NULL;
    return real_realloc(memory, bytes);
}

WRAP(void, free, (void *memory)) {
    resources.held -= memory != NULL;
    real_free(memory);
}

WRAP(tcfftResult, tcfftCreate, (tcfftHandle * plan)) {
    resources.held++;
    return real_tcfftCreate(plan);
}

WRAP(tcfftResult, tcfftDestroy, (tcfftHandle plan)) {
    resources.held--;
    return real_tcfftDestroy(plan);
}

WRAP(tcfftResult, tcfftMakePlan, (tcfftHandle plan, const tcfftProblem *problem, size_t *bytes)) {
    return fails() ? TCFFT_ALLOC_FAILED : real_tcfftMakePlan(plan, problem, bytes);
}

WRAP(tcfftResult, tcfftExecWithOptions,
     (tcfftHandle plan, const void *in, void *out, int direction,
      const tcfftExecOptions *options)) {
    return fails() ? TCFFT_EXEC_FAILED
                   : real_tcfftExecWithOptions(plan, in, out, direction, options);
}

// What the back end allocates for these is not counted again.
#define WRAP_PAIR(make, parameters, arguments, release)                 \
    WRAP(tc_status, make, parameters) {                                 \
        *made = NULL;                                                   \
        if (fails())                                                    \
            return TC_FAIL(TC_ALLOC_FAILED, #make " was made to fail"); \
        const mp_resources before = resources;                          \
        resources.failing = 0;                                          \
        const tc_status status = real_##make arguments;                 \
        resources = before;                                             \
        counted(*made);                                                 \
        return status;                                                  \
    }                                                                   \
    WRAP(void, release, (const tc_device *device, void *made)) {        \
        const long held = resources.held - (made != NULL);              \
        real_##release(device, made);                                   \
        resources.held = held;                                          \
    }
#define WRAP_MEMORY(make, release)                                                               \
    WRAP_PAIR(make, (const tc_device *device, size_t bytes, void **made), (device, bytes, made), \
              release)
#define WRAP_OBJECT(make, release) \
    WRAP_PAIR(make, (const tc_device *device, void **made), (device, made), release)

WRAP_MEMORY(tc_device_allocate, tc_device_free)
WRAP_MEMORY(tc_pinned_allocate, tc_pinned_free)
WRAP_OBJECT(tc_stream_create_urgent, tc_stream_destroy)
WRAP_OBJECT(tc_event_create, tc_event_destroy)

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *newcomm) {
    resources.held++;
    return PMPI_Comm_dup(comm, newcomm);
}

int MPI_Comm_free(MPI_Comm *comm) {
    resources.held--;
    return PMPI_Comm_free(comm);
}

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request) {
    int bytes = 0;
    MPI_Type_size(datatype, &bytes);
    resources.sent += (size_t)count * (size_t)bytes;
    resources.messages++;
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}
