// One trip over the link: a batch of transforms in host memory, which an ordinary plan takes a
// chunk at a time.
#ifndef FFT_OUT_OF_CORE_TRIP_H
#define FFT_OUT_OF_CORE_TRIP_H

#include "fft/exec.h"
#include "runtime/pipeline/pipeline.h"
#include "runtime/pipeline/progress.h"

typedef struct {
    fft_problem problem;    // with the host's strides
    int64_t twiddle_points; // N: if set, result k of transform b is multiplied by W_N^(k b)
    // The side's transforms are columns of a whole spectrum, of which the host has the first half.
    bool mirrored[FFT_IO];
} fft_trip_problem;

// A chunk is `count` steps of the batch axis `cut`, with one of each slower axis.
typedef struct {
    fft_problem inner; // with the device's strides, and the batch of one chunk
    int cut;
    int64_t count;
    int depth;
    // The last batch axis is the fastest, as on the host, so that copies move long rows.
    bool in_columns[FFT_IO];
    size_t side_bytes[FFT_IO];
    size_t bytes; // each slot's two sides, then the workspace
    size_t table_bytes;
} fft_chunking;

// The device memory of a plan with these two trips, which share all but their tables.
size_t fft_chunkings_bytes(const fft_chunking *one, const fft_chunking *other);

// The best chunking that fits `budget` beside `other`. If none does, the smallest.
tc_status fft_chunking_choose(const fft_trip_problem *task, const tc_device *device, size_t budget,
                              const fft_chunking *other, fft_chunking *chunking);

typedef struct {
    int64_t length;
    int64_t *stride;
} fft_chunk_axis;

// The axes of a chunk's side in `problem`, fastest on the device first. Returns their number.
int fft_chunk_axes(const fft_chunking *chunking, fft_problem *problem, fft_io io,
                   fft_chunk_axis axes[TC_TRANSFER_AXES]);

typedef struct {
    fft_chunking chunking;
    fft_transform *transform;
    tc_function twiddle, mirror;
} fft_trip;

// Sets the rest of a trip that has its chunking.
tc_status fft_trip_load(fft_trip *trip, const fft_trip_problem *task, const tc_device *device);

typedef struct {
    const fft_trip *trip;
    const tc_device *device;
    tc_staging *staging;
    fft_trip_problem task; // the planned one, but for the host's strides
    fft_call call;         // on host data, with all the device memory as its workspace
    size_t filter_bytes;
    tc_progress *progress;
    double done_before, done_after;
    bool may_stop;
} fft_journey;

// `*done` counts the task's transforms.
tc_status fft_trip_run(fft_journey *journey, int64_t *done);

#endif
