// Chooses how much of a batch crosses the link at a time.
#include "fft/out_of_core/trip.h"
#include "runtime/sizes.h"

enum {
    SIDE_ALIGNMENT = 256,
    // The first upload and the last download overlap nothing, so chunks should be many.
    WANTED_CHUNKS = 64,
    SMALLEST_CHUNK_BYTES = 1 << 20,
    LARGEST_CHUNK_BYTES = 32 << 20,
    WANTED_ROW_BYTES = 8192, // columns in shorter rows stream more slowly
    COUNT_MULTIPLE = 32,     // keeps rows of columns aligned
};

int fft_chunk_axes(const fft_chunking *chunking, fft_problem *problem, fft_io io,
                   fft_chunk_axis axes[TC_TRANSFER_AXES]) {
    int count = 0;
    fft_span *batch = &problem->batch[problem->batch_rank - 1];
    if (chunking->in_columns[io])
        axes[count++] = (fft_chunk_axis){batch->length, &batch->stride[io]};
    for (int axis = problem->rank - 1; axis >= 0; axis--)
        axes[count++] = (fft_chunk_axis){fft_problem_stored_length(problem, axis, io),
                                         &problem->axes[axis].stride[io]};
    if (fft_problem_stores_frames(problem, io))
        axes[count++] = (fft_chunk_axis){problem->frames.count, &problem->frames.stride};
    for (int axis = problem->batch_rank - 1 - chunking->in_columns[io]; axis >= chunking->cut;
         axis--)
        axes[count++] =
            (fft_chunk_axis){problem->batch[axis].length, &problem->batch[axis].stride[io]};
    return count;
}

static bool lies_in_columns(const fft_trip_problem *task, fft_io io) {
    const fft_problem *problem = &task->problem;
    return task->mirrored[io] ||
           (fft_problem_points(problem) > 1 && problem->batch[problem->batch_rank - 1].stride[io] ==
                                                   fft_problem_element_numbers(problem, io));
}

// Without what the inner plan takes.
static fft_chunking cut_at(const fft_trip_problem *task, int cut, int64_t count, int depth) {
    fft_chunking made = {.inner = task->problem, .cut = cut, .count = count};
    fft_problem *inner = &made.inner;
    inner->out_of_place_only = true;
    inner->pads_in_place = false;
    size_t chunks = tc_ceil_div((size_t)inner->batch[cut].length, (size_t)count);
    for (int axis = 0; axis < cut; axis++) {
        chunks *= (size_t)inner->batch[axis].length;
        inner->batch[axis] = (fft_span){.length = 1};
    }
    inner->batch[cut].length = count;
    made.depth = (int)tc_min((size_t)depth, tc_max(chunks, 1));
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++) {
        fft_chunk_axis axes[TC_TRANSFER_AXES];
        made.in_columns[io] = lies_in_columns(task, io);
        int64_t numbers = fft_problem_element_numbers(inner, io);
        for (int i = 0, rank = fft_chunk_axes(&made, inner, io, axes); i < rank; i++) {
            *axes[i].stride = numbers;
            numbers *= axes[i].length;
        }
        if (inner->sides[io].plane) {
            inner->sides[io].plane = numbers;
            numbers *= 2;
        }
        made.side_bytes[io] =
            tc_round_up((size_t)numbers * FFT_FORMAT_BYTES(inner->format[io]), SIDE_ALIGNMENT);
        made.bytes += (size_t)made.depth * made.side_bytes[io];
    }
    return made;
}

static tc_status add_inner_plan(fft_chunking *chunking, const tc_device *device) {
    fft_problem inner = chunking->inner;
    fft_plan sizes;
    fft_problem_join_batch(&inner);
    TC_TRY(fft_transform_estimate(&inner, device, &sizes));
    // Planning ends before the slots are allocated.
    chunking->bytes = tc_max(chunking->bytes + sizes.workspace_bytes, sizes.setup_bytes);
    chunking->table_bytes = sizes.device_bytes;
    return TC_OK;
}

size_t fft_chunkings_bytes(const fft_chunking *one, const fft_chunking *other) {
    return tc_max(one->bytes, other->bytes) + one->table_bytes + other->table_bytes;
}

// 0 if even one step of the axis makes too large a chunk.
static int64_t wanted_count(const fft_trip_problem *task, int cut) {
    const fft_problem *problem = &task->problem;
    size_t length = (size_t)problem->batch[cut].length;
    fft_chunking whole = cut_at(task, cut, (int64_t)length, 1);
    size_t bytes = tc_max(whole.side_bytes[FFT_INPUT], whole.side_bytes[FFT_OUTPUT]);
    size_t wanted_bytes =
        tc_min(tc_max(bytes / WANTED_CHUNKS, SMALLEST_CHUNK_BYTES), LARGEST_CHUNK_BYTES);
    size_t step_bytes = tc_ceil_div(bytes, length);
    size_t count = wanted_bytes / step_bytes;
    if (cut < problem->batch_rank - 1)
        return (int64_t)tc_min(tc_max(count, step_bytes <= LARGEST_CHUNK_BYTES), length);
    for (fft_io io = FFT_INPUT; io < FFT_IO; io++)
        if (whole.in_columns[io])
            count = tc_max(count, WANTED_ROW_BYTES / FFT_FORMAT_BYTES(problem->format[io]) /
                                      (size_t)fft_problem_element_numbers(problem, io));
    return (int64_t)tc_min(tc_max(count, 1), length);
}

static int64_t rounded_down(int64_t count) {
    return count > COUNT_MULTIPLE ? count - count % COUNT_MULTIPLE : count;
}

tc_status fft_chunking_choose(const fft_trip_problem *task, const tc_device *device, size_t budget,
                              const fft_chunking *other, fft_chunking *chunking) {
    const fft_problem *problem = &task->problem;
    *chunking = cut_at(task, problem->batch_rank - 1, 1, 1);
    TC_TRY(add_inner_plan(chunking, device));
    if (fft_chunkings_bytes(chunking, other) > budget || fft_problem_transforms(problem) == 0)
        return TC_OK;
    for (int depth = TC_PIPELINE_DEPTH; depth > 0; depth--) {
        for (int cut = 0; cut < problem->batch_rank; cut++) {
            int64_t count = wanted_count(task, cut);
            if (count < problem->batch[cut].length)
                count = rounded_down(count);
            for (; count > 0; count = rounded_down(count * 7 / 8)) {
                fft_chunking tried = cut_at(task, cut, count, depth);
                if (fft_chunkings_bytes(&tried, other) <= budget)
                    TC_TRY(add_inner_plan(&tried, device));
                if (fft_chunkings_bytes(&tried, other) <= budget) {
                    *chunking = tried;
                    return TC_OK;
                }
                // Two chunks in flight nearly fill the link, so longer rows are worth the third.
                if (depth > 2 && (tried.in_columns[FFT_INPUT] || tried.in_columns[FFT_OUTPUT]))
                    break;
            }
        }
    }
    return TC_OK;
}
