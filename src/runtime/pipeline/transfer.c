#include "runtime/pipeline/transfer.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "runtime/sizes.h"

enum { MOST_THREADS = 12, LEAST_THREAD_BYTES = 2 << 20 };

void tc_transfer_repeat(tc_transfer *transfer, size_t count, size_t step) {
    int last = transfer->rank - 1;
    if (count == 1)
        return;
    if (last < 0 && step == transfer->width &&
        (!transfer->device_pitch || transfer->device_pitch == step)) {
        transfer->width *= count;
        transfer->device_pitch = 0;
    } else if (last >= 0 && step == transfer->axes[last].count * transfer->axes[last].step) {
        transfer->axes[last].count *= count;
    } else {
        transfer->axes[transfer->rank].count = count;
        transfer->axes[transfer->rank++].step = step;
    }
}

size_t tc_transfer_rows(const tc_transfer *transfer) {
    size_t rows = 1;
    for (int axis = 0; axis < transfer->rank; axis++)
        rows *= transfer->axes[axis].count;
    return rows;
}

static size_t row_offset(const tc_transfer *transfer, size_t row) {
    size_t offset = 0;
    for (int axis = 0; axis < transfer->rank; axis++) {
        offset += row % transfer->axes[axis].count * transfer->axes[axis].step;
        row /= transfer->axes[axis].count;
    }
    return offset;
}

size_t tc_transfer_span(const tc_transfer *transfer) {
    return row_offset(transfer, tc_transfer_rows(transfer) - 1) + transfer->width;
}

// One thread's bytes of the packed form.
typedef struct {
    const tc_transfer *transfer;
    char *packed;
    size_t begin, end;
    pthread_t thread;
    tc_direction direction;
    bool has_thread;
} share;

static void *copy_share(void *argument) {
    const share *part = argument;
    const tc_transfer *transfer = part->transfer;
    size_t row = part->begin / transfer->width;
    size_t column = part->begin % transfer->width;
    size_t offset = 0;
    size_t rows_in_line = 0; // before a slower axis moves on
    for (size_t at = part->begin; at < part->end; row++, rows_in_line--, column = 0) {
        if (rows_in_line) {
            offset += transfer->axes[0].step;
        } else {
            size_t line = transfer->rank ? transfer->axes[0].count : 1;
            offset = row_offset(transfer, row);
            rows_in_line = line - row % line;
        }
        char *host = (char *)transfer->host + offset + column;
        size_t bytes = tc_min(transfer->width - column, part->end - at);
        if (part->direction == TC_UPLOAD)
            memcpy(part->packed + at, host, bytes);
        else
            memcpy(host, part->packed + at, bytes);
        at += bytes;
    }
    return NULL;
}

static size_t threads_for(size_t bytes) {
    size_t wanted = tc_min(bytes / LEAST_THREAD_BYTES, MOST_THREADS);
    long cores = wanted > 1 ? sysconf(_SC_NPROCESSORS_ONLN) : 1;
    return cores > 1 ? tc_min(wanted, (size_t)cores) : 1;
}

void tc_transfer_stage(const tc_transfer *transfer, tc_direction direction, void *packed) {
    size_t bytes = transfer->width * tc_transfer_rows(transfer);
    size_t count = threads_for(bytes);
    share parts[MOST_THREADS];
    for (size_t i = 0; i < count; i++) {
        parts[i] = (share){.transfer = transfer,
                           .packed = packed,
                           .begin = bytes * i / count,
                           .end = bytes * (i + 1) / count,
                           .direction = direction};
        parts[i].has_thread =
            i > 0 && pthread_create(&parts[i].thread, NULL, copy_share, &parts[i]) == 0;
    }
    for (size_t i = 0; i < count; i++) {
        if (parts[i].has_thread)
            pthread_join(parts[i].thread, NULL);
        else
            copy_share(&parts[i]);
    }
}
