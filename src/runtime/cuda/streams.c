// Streams, events and asynchronous copies.
#include "runtime/streams.h"

#include "runtime/cuda/in_context.h"

typedef struct {
    unsigned type; // 0 for memory that the driver does not know
    unsigned managed;
    CUdeviceptr allocation;
} pointer_facts;

static pointer_facts facts_of(uintptr_t address) {
    pointer_facts facts = {0};
    CUpointer_attribute questions[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                       CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                       CU_POINTER_ATTRIBUTE_RANGE_START_ADDR};
    void *answers[] = {&facts.type, &facts.managed, &facts.allocation};
    if (tc_driver.cuPointerGetAttributes(3, questions, answers, address) != CUDA_SUCCESS)
        return (pointer_facts){0};
    return facts;
}

tc_memory_kind tc_memory_kind_of(const tc_device *device, const void *memory, size_t bytes) {
    bool lent = tc_context_lend(device);
    pointer_facts first = facts_of((uintptr_t)memory);
    pointer_facts last = facts_of((uintptr_t)memory + (bytes ? bytes - 1 : 0));
    tc_context_take_back(lent);
    if (first.type == 0 || first.managed)
        return TC_PAGEABLE;
    if (first.type != CU_MEMORYTYPE_HOST)
        return TC_ON_DEVICE;
    return last.type == first.type && last.allocation == first.allocation ? TC_PINNED : TC_PAGEABLE;
}

tc_status tc_device_uuid(const tc_device *device, char uuid[TC_UUID_BYTES]) {
    TC_RETURN_IN_CONTEXT(device, cuDeviceGetUuid((CUuuid *)uuid, device->ordinal), TC_SETUP_FAILED,
                         "asking for the GPU's UUID");
}

tc_status tc_stream_create(const tc_device *device, void **stream) {
    TC_RETURN_IN_CONTEXT(device, cuStreamCreate((CUstream *)stream, CU_STREAM_DEFAULT),
                         TC_EXEC_FAILED, "creating a stream");
}

// The driver clamps the priority.
tc_status tc_stream_create_urgent(const tc_device *device, void **stream) {
    TC_RETURN_IN_CONTEXT(
        device, cuStreamCreateWithPriority((CUstream *)stream, CU_STREAM_NON_BLOCKING, INT16_MIN),
        TC_SETUP_FAILED, "creating a stream");
}

void tc_stream_destroy(const tc_device *device, void *stream) {
    (void)device;
    if (stream)
        (void)tc_driver.cuStreamDestroy(stream);
}

tc_status tc_stream_finish(const tc_device *device, void *stream) {
    TC_RETURN_IN_CONTEXT(device, cuStreamSynchronize(stream), TC_EXEC_FAILED,
                         "waiting for stream %p", stream);
}

tc_status tc_stream_finish_foreign(const tc_device *device, void *stream) {
    return tc_stream_finish(device, stream);
}

tc_status tc_event_create(const tc_device *device, void **event) {
    TC_RETURN_IN_CONTEXT(device, cuEventCreate((CUevent *)event, CU_EVENT_DISABLE_TIMING),
                         TC_EXEC_FAILED, "creating an event");
}

void tc_event_destroy(const tc_device *device, void *event) {
    (void)device;
    if (event)
        (void)tc_driver.cuEventDestroy(event);
}

tc_status tc_event_record(const tc_device *device, void *event, void *stream) {
    TC_RETURN_IN_CONTEXT(device, cuEventRecord(event, stream), TC_EXEC_FAILED,
                         "recording an event");
}

tc_status tc_event_record_foreign(const tc_device *device, void *event, void *stream) {
    return tc_event_record(device, event, stream);
}

tc_status tc_event_finish(const tc_device *device, void *event) {
    TC_RETURN_IN_CONTEXT(device, cuEventSynchronize(event), TC_EXEC_FAILED, "waiting for the GPU");
}

tc_status tc_stream_follow(const tc_device *device, void *stream, void *event) {
    TC_RETURN_IN_CONTEXT(device, cuStreamWaitEvent(stream, event, 0), TC_EXEC_FAILED,
                         "making one stream wait for another");
}

tc_status tc_stream_copy(const tc_device *device, void *stream, tc_direction direction,
                         const tc_copy *copy) {
    const char *way = direction == TC_UPLOAD ? "to" : direction == TC_DOWNLOAD ? "from" : "within";
    CUdeviceptr to = (uintptr_t)copy->to;
    CUdeviceptr from = (uintptr_t)copy->from;
    size_t bytes = copy->width * copy->rows;
    if (copy->rows == 1 || (copy->to_pitch == copy->width && copy->from_pitch == copy->width))
        TC_RETURN_IN_CONTEXT(device, cuMemcpyAsync(to, from, bytes, stream), TC_EXEC_FAILED,
                             "copying %zu bytes %s the GPU", bytes, way);
    CUDA_MEMCPY2D rows = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                          .srcDevice = from,
                          .srcPitch = copy->from_pitch,
                          .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                          .dstDevice = to,
                          .dstPitch = copy->to_pitch,
                          .WidthInBytes = copy->width,
                          .Height = copy->rows};
    TC_RETURN_IN_CONTEXT(device, cuMemcpy2DAsync(&rows, stream), TC_EXEC_FAILED,
                         "copying %zu rows of %zu bytes %s the GPU", copy->rows, copy->width, way);
}
