#include "fft/out_of_core/trip.h"

#include "fft/out_of_core/kernels/arguments.h"
#include "runtime/code.h"
#include "runtime/sizes.h"

TC_DECLARE_KERNEL(fft_twiddle_rows);
TC_DECLARE_KERNEL(fft_mirror_strip);

static const tc_kernel twiddle_kernel = {
    "fft_twiddle_rows",   TC_KERNEL_CODE(fft_twiddle_rows), FFT_JOIN_THREADS, 1, 0,
    sizeof(fft_twiddling)};
static const tc_kernel mirror_kernel = {
    "fft_mirror_strip",   TC_KERNEL_CODE(fft_mirror_strip), FFT_JOIN_THREADS, 1, 0,
    sizeof(fft_mirroring)};

tc_status fft_trip_load(fft_trip *trip, const fft_trip_problem *task, const tc_device *device) {
    if (task->twiddle_points)
        TC_TRY(tc_device_load(device, &twiddle_kernel, &trip->twiddle));
    if (task->mirrored[FFT_INPUT] || task->mirrored[FFT_OUTPUT])
        TC_TRY(tc_device_load(device, &mirror_kernel, &trip->mirror));
    fft_problem inner = trip->chunking.inner;
    fft_problem_join_batch(&inner);
    return fft_transform_create(&inner, NULL, device, &trip->transform);
}

// ---- A chunk's place

typedef struct {
    int64_t first, count;       // along the axis that is cut
    int64_t offsets[FFT_IO];    // of its first transform on the host, in numbers
    int64_t before, transforms; // in the whole batch
} batch_part;

static size_t chunks_along_cut(const fft_journey *journey) {
    const fft_chunking *chunking = &journey->trip->chunking;
    return tc_ceil_div((size_t)journey->task.problem.batch[chunking->cut].length,
                       (size_t)chunking->count);
}

static size_t chunks_of(const fft_journey *journey) {
    size_t chunks = chunks_along_cut(journey);
    for (int axis = 0; axis < journey->trip->chunking.cut; axis++)
        chunks *= (size_t)journey->task.problem.batch[axis].length;
    return chunks;
}

static batch_part part_of(const fft_journey *journey, size_t index) {
    const fft_chunking *chunking = &journey->trip->chunking;
    const fft_span *batch = journey->task.problem.batch;
    int64_t length = batch[chunking->cut].length;
    int64_t slice = fft_problem_transforms(&chunking->inner) / chunking->count;
    int64_t outer = (int64_t)(index / chunks_along_cut(journey));
    batch_part part = {.first = (int64_t)(index % chunks_along_cut(journey)) * chunking->count};
    part.count = (int64_t)tc_min((size_t)chunking->count, (size_t)(length - part.first));
    part.before = (outer * length + part.first) * slice;
    part.transforms = part.count * slice;
    int64_t rest = outer * length + part.first;
    for (int axis = chunking->cut; axis >= 0; rest /= batch[axis--].length)
        for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
            part.offsets[io] += rest % batch[axis].length * batch[axis].stride[io];
    return part;
}

static char *slot_side(const fft_journey *journey, int slot, fft_io io) {
    const size_t *bytes = journey->trip->chunking.side_bytes;
    return (char *)journey->call.workspace + (size_t)slot * (bytes[FFT_INPUT] + bytes[FFT_OUTPUT]) +
           (io == FFT_OUTPUT ? bytes[FFT_INPUT] : 0);
}

// ---- Copies

static void add_side(const fft_journey *journey, tc_chunk *chunk, batch_part part, fft_io io) {
    const fft_chunking *chunking = &journey->trip->chunking;
    fft_problem host = journey->task.problem;
    size_t number = FFT_FORMAT_BYTES(host.format[io]);
    size_t element = number * (size_t)fft_problem_element_numbers(&host, io);
    host.batch[chunking->cut].length = part.count;
    if (journey->task.mirrored[io])
        host.axes[0].length /= 2;

    fft_chunk_axis axes[TC_TRANSFER_AXES];
    int rank = fft_chunk_axes(chunking, &host, io, axes);
    char *data = io == FFT_INPUT ? (char *)journey->call.in : journey->call.out;
    tc_transfer transfer = {.host = data + (size_t)part.offsets[io] * number,
                            .device = slot_side(journey, chunk->slot, io),
                            .width = element};
    if (chunking->in_columns[io]) {
        transfer.width *= (size_t)axes[0].length;
        transfer.device_pitch = element * (size_t)chunking->inner.batch[host.batch_rank - 1].length;
    }
    for (int i = chunking->in_columns[io]; i < rank; i++)
        tc_transfer_repeat(&transfer, (size_t)axes[i].length, (size_t)*axes[i].stride * number);
    tc_direction way = io == FFT_INPUT ? TC_UPLOAD : TC_DOWNLOAD;
    tc_chunk_add(chunk, way, transfer);

    // A second one like it: the imaginary plane, or the columns that mirror these.
    if (host.sides[io].plane) {
        transfer.host = (char *)transfer.host + (size_t)host.sides[io].plane * number;
        transfer.device =
            (char *)transfer.device + (size_t)chunking->inner.sides[io].plane * number;
        tc_chunk_add(chunk, way, transfer);
    } else if (journey->task.mirrored[io]) {
        transfer.host = data + (size_t)host.axes[0].stride[io] * number -
                        (size_t)(part.first + part.count - 1) * element;
        transfer.device =
            (char *)transfer.device + (size_t)(host.axes[0].length * chunking->count) * element;
        tc_chunk_add(chunk, way, transfer);
    }
}

static void describe(void *context, tc_chunk *chunk) {
    const fft_journey *journey = context;
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        add_side(journey, chunk, part_of(journey, chunk->index), io);
}

// ---- Kernels

static tc_status mirror(const fft_journey *journey, int slot, batch_part part, fft_io io,
                        void *stream) {
    const fft_problem *problem = &journey->task.problem;
    uint64_t half_rows = (uint64_t)problem->axes[0].length / 2;
    uint64_t count = half_rows * (uint64_t)part.count;
    fft_mirroring args = {.points = (uint32_t *)slot_side(journey, slot, io),
                          .nyquist = part.first        ? FFT_NO_NYQUIST
                                     : io == FFT_INPUT ? count - 1
                                                       : 0,
                          .half_rows = (uint32_t)half_rows,
                          .row_points = (uint32_t)part.count,
                          .pitch = (uint32_t)journey->trip->chunking.count,
                          .point_words = FFT_FORMAT_BYTES(problem->format[io]) / 2};
    return tc_device_launch(journey->device, &journey->trip->mirror,
                            (uint32_t)tc_ceil_div(count, (size_t)2 * FFT_JOIN_POINTS), &args,
                            stream, true);
}

static tc_status twiddle(const fft_journey *journey, int slot, batch_part part, void *stream) {
    const fft_problem *problem = &journey->task.problem;
    int64_t row_points = fft_problem_length(problem, 0, FFT_OUTPUT);
    uint64_t step = UINT64_MAX / (uint64_t)journey->task.twiddle_points;
    fft_twiddling args = {.points = (uint32_t *)slot_side(journey, slot, FFT_OUTPUT),
                          .count = (uint64_t)(row_points * part.count),
                          .step = journey->call.inverse ? step : -step,
                          .row_points = (uint32_t)row_points,
                          .first_row = (uint32_t)part.first,
                          .format = problem->format[FFT_OUTPUT]};
    return tc_device_launch(journey->device, &journey->trip->twiddle,
                            (uint32_t)tc_ceil_div(args.count, FFT_JOIN_POINTS), &args, stream,
                            true);
}

static tc_status compute(void *context, const tc_chunk *chunk, void *stream) {
    const fft_journey *journey = context;
    const fft_trip_problem *task = &journey->task;
    batch_part part = part_of(journey, chunk->index);
    fft_call call = journey->call;
    call.in = slot_side(journey, chunk->slot, FFT_INPUT);
    call.out = slot_side(journey, chunk->slot, FFT_OUTPUT);
    call.workspace = slot_side(journey, journey->trip->chunking.depth, FFT_INPUT);
    call.stream = stream;
    call.is_followed = true; // the stream is ours
    call.batch = part.transforms;
    if (task->problem.filter.per_channel) {
        int64_t channel = part.before % task->problem.batch[task->problem.batch_rank - 1].length;
        call.filter = (const char *)call.filter + (size_t)channel * journey->filter_bytes;
    }
    if (task->mirrored[FFT_INPUT])
        TC_TRY(mirror(journey, chunk->slot, part, FFT_INPUT, stream));
    TC_TRY(fft_transform_run(journey->trip->transform, &call));
    if (task->mirrored[FFT_OUTPUT])
        TC_TRY(mirror(journey, chunk->slot, part, FFT_OUTPUT, stream));
    return task->twiddle_points ? twiddle(journey, chunk->slot, part, stream) : TC_OK;
}

static bool proceed(void *context, size_t finished) {
    const fft_journey *journey = context;
    double left = 1 - (double)finished / (double)chunks_of(journey);
    double done = journey->done_after - left * (journey->done_after - journey->done_before);
    return tc_progress_report(journey->progress, done) || !journey->may_stop;
}

tc_status fft_trip_run(fft_journey *journey, int64_t *done) {
    tc_job job = {
        chunks_of(journey), journey->trip->chunking.depth, journey, describe, compute, proceed};
    size_t finished = 0;
    tc_status status = tc_pipeline_run(journey->device, journey->staging, &job, &finished);
    *done = part_of(journey, finished).before;
    return status;
}
