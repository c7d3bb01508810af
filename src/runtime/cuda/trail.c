#include "runtime/trail.h"

#include "runtime/cuda/context.h"

// Asking a stream for its own id would break its capture.
static CUresult identify(CUstream stream, bool *captures, unsigned long long *id) {
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    cuuint64_t capture = 0;
#if CUDA_VERSION >= 13000
    CUresult result =
        tc_driver.cuStreamGetCaptureInfo(stream, &status, &capture, NULL, NULL, NULL, NULL);
#else
    CUresult result = tc_driver.cuStreamGetCaptureInfo(stream, &status, &capture, NULL, NULL, NULL);
#endif
    *captures = status != CU_STREAM_CAPTURE_STATUS_NONE;
    *id = capture;
    return result != CUDA_SUCCESS || *captures ? result : tc_driver.cuStreamGetId(stream, id);
}

// The owner outlasts a green context.
static CUresult create_event(const tc_context *context, void **event) {
    CUresult result = tc_driver.cuCtxPushCurrent(context->owner);
    if (result != CUDA_SUCCESS)
        return result;
    CUcontext popped = NULL;
    result = tc_driver.cuEventCreate((CUevent *)event, CU_EVENT_DISABLE_TIMING);
    (void)tc_driver.cuCtxPopCurrent(&popped);
    return result;
}

// A stream's own mark, or else the oldest.
static tc_mark *mark_for(tc_trail *trail, unsigned long long id) {
    if (trail->in_turn)
        return trail->streams;
    for (tc_mark *mark = trail->streams; mark < trail->streams + TC_TRAIL_MARKS; mark++)
        if (mark->event && mark->id == id)
            return mark;
    return &trail->streams[trail->oldest++ % TC_TRAIL_MARKS];
}

// A stream that takes another's mark waits for it first, so that the mark then stands for both.
static CUresult join(const tc_context *context, tc_trail *trail, CUstream stream) {
    bool captures = false;
    unsigned long long id = 0;
    CUresult result = identify(stream, &captures, &id);
    if (result != CUDA_SUCCESS)
        return result;
    tc_mark *mark = captures ? &trail->capture : mark_for(trail, id);
    const bool is_own = mark->event && mark->id == id;
    if (!mark->event)
        result = create_event(context, &mark->event);
    else if (captures ? is_own && trail->in_turn : !is_own)
        result = tc_driver.cuStreamWaitEvent(stream, mark->event, 0);
    if (result != CUDA_SUCCESS)
        return result;
    trail->captures += captures && !is_own;
    trail->joined = mark;
    mark->id = id;
    return CUDA_SUCCESS;
}

tc_status tc_trail_join(const tc_device *device, tc_trail *trail, void *stream) {
    bool lent = tc_context_lend(device);
    CUresult result = join(device->context, trail, stream);
    tc_context_take_back(lent);
    if (result != CUDA_SUCCESS)
        return tc_driver_failure(result, TC_EXEC_FAILED, "ordering the call on stream %p", stream);
    return TC_OK;
}

tc_status tc_trail_leave(const tc_device *device, tc_trail *trail, void *stream, tc_status status) {
    bool lent = tc_context_lend(device);
    CUresult result = tc_driver.cuEventRecord(trail->joined->event, stream);
    // A stream of an unrelated context cannot take the event, so its call must end here.
    if (result == CUDA_ERROR_INVALID_HANDLE)
        result = tc_driver.cuStreamSynchronize(stream);
    tc_context_take_back(lent);
    trail->joined = NULL;
    if (status == TC_OK && result != CUDA_SUCCESS)
        return tc_driver_failure(result, TC_EXEC_FAILED, "marking the call on stream %p", stream);
    return status;
}

// The first result of `ask` that is no success. The events go with their context.
static CUresult ask_marks(const tc_device *device, const tc_trail *trail,
                          CUresult (*ask)(CUevent)) {
    tc_visit visit;
    if (tc_context_enter(device->context, &visit) != TC_OK)
        return CUDA_ERROR_INVALID_CONTEXT;
    CUresult result = CUDA_SUCCESS;
    for (int i = 0; i < TC_TRAIL_MARKS && result == CUDA_SUCCESS; i++)
        if (trail->streams[i].event)
            result = ask(trail->streams[i].event);
    tc_context_leave(&visit);
    return result;
}

bool tc_trail_is_busy(const tc_device *device, const tc_trail *trail) {
    return ask_marks(device, trail, tc_driver.cuEventQuery) == CUDA_ERROR_NOT_READY;
}

bool tc_trail_finish(const tc_device *device, const tc_trail *trail) {
    return ask_marks(device, trail, tc_driver.cuEventSynchronize) == CUDA_SUCCESS &&
           !trail->captures;
}

void tc_trail_clear(const tc_device *device, tc_trail *trail) {
    for (int i = 0; i <= TC_TRAIL_MARKS; i++) {
        void *event = i < TC_TRAIL_MARKS ? trail->streams[i].event : trail->capture.event;
        if (event && tc_context_check_alive(device->context) == TC_OK)
            (void)tc_driver.cuEventDestroy(event);
    }
    *trail = (tc_trail){.in_turn = trail->in_turn};
}
