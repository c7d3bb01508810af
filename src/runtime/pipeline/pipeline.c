#include "runtime/pipeline/pipeline.h"

#include "runtime/sizes.h"

enum { UPLOADS = TC_UPLOAD, DOWNLOADS = TC_DOWNLOAD, KERNELS, STAGES };

// Below this a row costs the copy engine more than it costs the host to pack.
enum { LEAST_DIRECT_WIDTH = 128, STAGING_ALIGNMENT = 256 };

#define DIRECT SIZE_MAX

typedef struct {
    tc_chunk chunk;
    size_t offsets[2][TC_CHUNK_TRANSFERS]; // in the slot's staging buffer, or DIRECT
    void *done[STAGES];
} slot;

typedef struct {
    const tc_device *device;
    tc_staging *staging;
    const tc_job *job;
    void *streams[STAGES];
    slot slots[TC_PIPELINE_DEPTH];
} pipeline;

void tc_staging_release(const tc_device *device, tc_staging *staging) {
    for (int i = 0; i < TC_PIPELINE_DEPTH; i++)
        tc_pinned_free(device, staging->memory[i]);
    *staging = (tc_staging){0};
}

static bool goes_directly(const tc_device *device, const tc_transfer *transfer) {
    tc_memory_kind kind = tc_memory_kind_of(device, transfer->host, tc_transfer_span(transfer));
    if (kind != TC_PINNED || transfer->rank == 0)
        return kind != TC_PAGEABLE;
    size_t pitch = transfer->axes[0].step;
    return transfer->rank == 1 && transfer->width >= LEAST_DIRECT_WIDTH &&
           pitch >= transfer->width && pitch <= TC_MAX_PITCH;
}

// A chunk's downloads follow its uploads, so the two share one buffer.
static tc_status reserve_staging(const pipeline *line, slot *place) {
    size_t needed = 0;
    for (int way = TC_UPLOAD; way <= TC_DOWNLOAD; way++) {
        size_t used = 0;
        for (int i = 0; i < place->chunk.counts[way]; i++) {
            const tc_transfer *transfer = &place->chunk.transfers[way][i];
            bool direct = goes_directly(line->device, transfer);
            place->offsets[way][i] = direct ? DIRECT : used;
            if (!direct)
                used +=
                    tc_round_up(transfer->width * tc_transfer_rows(transfer), STAGING_ALIGNMENT);
        }
        needed = tc_max(needed, used);
    }
    void **memory = &line->staging->memory[place->chunk.slot];
    size_t *bytes = &line->staging->bytes[place->chunk.slot];
    if (needed <= *bytes)
        return TC_OK;
    tc_pinned_free(line->device, *memory);
    *bytes = 0;
    TC_TRY(tc_pinned_allocate(line->device, needed, memory));
    *bytes = needed;
    return TC_OK;
}

// NULL for a transfer that goes directly.
static char *staged_at(const pipeline *line, const slot *place, tc_direction way, int i) {
    size_t offset = place->offsets[way][i];
    return offset == DIRECT ? NULL : (char *)line->staging->memory[place->chunk.slot] + offset;
}

static tc_status queue_copies(const pipeline *line, const slot *place, tc_direction way) {
    for (int i = 0; i < place->chunk.counts[way]; i++) {
        const tc_transfer *transfer = &place->chunk.transfers[way][i];
        char *staged = staged_at(line, place, way, i);
        if (staged && way == TC_UPLOAD)
            tc_transfer_stage(transfer, way, staged);
        void *host = staged ? staged : transfer->host;
        size_t width = transfer->width;
        size_t rows = tc_transfer_rows(transfer);
        size_t host_pitch = staged || rows == 1 ? width : transfer->axes[0].step;
        size_t device_pitch = tc_max(transfer->device_pitch, width);
        if (host_pitch == width && device_pitch == width) {
            width *= rows;
            rows = 1;
        }
        tc_copy copy =
            way == TC_UPLOAD
                ? (tc_copy){transfer->device, host, width, rows, device_pitch, host_pitch}
                : (tc_copy){host, transfer->device, width, rows, host_pitch, device_pitch};
        TC_TRY(tc_stream_copy(line->device, line->streams[way], way, &copy));
    }
    return tc_event_record(line->device, place->done[way], line->streams[way]);
}

static tc_status start_chunk(pipeline *line, size_t index) {
    const tc_job *job = line->job;
    int number = (int)(index % (size_t)job->depth);
    slot *place = &line->slots[number];
    place->chunk = (tc_chunk){.index = index, .slot = number};
    job->describe(job->context, &place->chunk);
    TC_TRY(reserve_staging(line, place));
    TC_TRY(queue_copies(line, place, TC_UPLOAD));
    TC_TRY(tc_stream_follow(line->device, line->streams[KERNELS], place->done[UPLOADS]));
    if (job->compute)
        TC_TRY(job->compute(job->context, &place->chunk, line->streams[KERNELS]));
    TC_TRY(tc_event_record(line->device, place->done[KERNELS], line->streams[KERNELS]));
    TC_TRY(tc_stream_follow(line->device, line->streams[DOWNLOADS], place->done[KERNELS]));
    return queue_copies(line, place, TC_DOWNLOAD);
}

static tc_status finish_chunk(const pipeline *line, size_t index) {
    const slot *place = &line->slots[index % (size_t)line->job->depth];
    TC_TRY(tc_event_finish(line->device, place->done[DOWNLOADS]));
    for (int i = 0; i < place->chunk.counts[TC_DOWNLOAD]; i++) {
        char *staged = staged_at(line, place, TC_DOWNLOAD, i);
        if (staged)
            tc_transfer_stage(&place->chunk.transfers[TC_DOWNLOAD][i], TC_DOWNLOAD, staged);
    }
    return TC_OK;
}

static tc_status run_chunks(pipeline *line, size_t *finished) {
    const tc_job *job = line->job;
    size_t wanted = job->chunks;
    for (size_t started = 0; *finished < wanted;) {
        for (; started < tc_min(wanted, *finished + (size_t)job->depth); started++)
            TC_TRY(start_chunk(line, started));
        TC_TRY(finish_chunk(line, *finished));
        ++*finished;
        if (job->proceed && !job->proceed(job->context, *finished))
            wanted = started;
    }
    return TC_OK;
}

// Streams and events last for one job, so that none can outlive its context.
static tc_status open_streams(pipeline *line) {
    for (int stage = 0; stage < STAGES; stage++) {
        TC_TRY(tc_stream_create(line->device, &line->streams[stage]));
        for (int i = 0; i < line->job->depth; i++)
            TC_TRY(tc_event_create(line->device, &line->slots[i].done[stage]));
    }
    return TC_OK;
}

static void close_streams(const pipeline *line) {
    for (int stage = 0; stage < STAGES; stage++) {
        if (line->streams[stage])
            (void)tc_stream_finish(line->device, line->streams[stage]);
        for (int i = 0; i < line->job->depth; i++)
            tc_event_destroy(line->device, line->slots[i].done[stage]);
        tc_stream_destroy(line->device, line->streams[stage]);
    }
}

tc_status tc_pipeline_run(const tc_device *device, tc_staging *staging, const tc_job *job,
                          size_t *finished) {
    pipeline line = {.device = device, .staging = staging, .job = job};
    *finished = 0;
    tc_status status = open_streams(&line);
    if (status == TC_OK)
        status = run_chunks(&line, finished);
    close_streams(&line);
    return status;
}
