// MPI knows no streams, so the host posts an exchange's messages when it is to finish. The GPU has
// the next chunk's work by then.
#include "mp/ranks/transports.h"
#include "mp/run/copy.h"
#include "mp/run/outcome.h"
#include "runtime/sizes.h"

enum { MOST_POSTED_BYTES = 1 << 30 }; // MPI counts in int

// Open MPI, MPICH and MVAPICH have it, if they were built for CUDA.
int MPIX_Query_cuda_support(void)
    __attribute__((weak)); // NOLINT(readability-redundant-declaration)

typedef struct {
    mp_transport transport;
    MPI_Comm comm;
    const tc_device *device;
    MPI_Request *requests;
    void *pinned[MP_LANES]; // a lane's sent runs and then its received ones, without gaps
} by_mpi;

static bool is_staged(const by_mpi *mpi) {
    return mpi->transport.kind == TCFFT_MP_MPI_HOST;
}

static size_t bytes_of(const mp_message *messages, size_t count) {
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += messages[i].bytes * messages[i].runs;
    return bytes;
}

static char *stage_of(const by_mpi *mpi, const mp_transfer *transfer, mp_side side) {
    char *stage = mpi->pinned[transfer->lane];
    return side == MP_SEND || !stage ? stage
                                     : stage + bytes_of(transfer->sides[MP_SEND].messages,
                                                        transfer->sides[MP_SEND].count);
}

static tc_status copy_stage(const by_mpi *mpi, const mp_transfer *transfer, mp_side side) {
    char *stage = stage_of(mpi, transfer, side);
    for (size_t i = 0; i < transfer->sides[side].count && is_staged(mpi); i++) {
        const mp_message *message = &transfer->sides[side].messages[i];
        char *runs = transfer->sides[side].buffer + message->offset;
        const size_t bytes = message->bytes;
        TC_TRY(side == MP_SEND ? mp_copy_runs(mpi->device, transfer->stream, TC_DOWNLOAD,
                                              (tc_copy){stage, runs, bytes, message->runs, bytes,
                                                        message->pitch})
                               : mp_copy_runs(mpi->device, transfer->stream, TC_UPLOAD,
                                              (tc_copy){runs, stage, bytes, message->runs,
                                                        message->pitch, bytes}));
        stage += bytes * message->runs;
    }
    return TC_OK;
}

static tc_status post_run(by_mpi *mpi, mp_side side, const mp_message *message, char *run,
                          int *posted) {
    for (size_t done = 0; done < message->bytes; done += MOST_POSTED_BYTES) {
        const int bytes = (int)tc_min(message->bytes - done, MOST_POSTED_BYTES);
        MPI_Request *request = &mpi->requests[*posted];
        TC_TRY(mp_mpi_status(
            side == MP_SEND
                ? MPI_Isend(run + done, bytes, MPI_BYTE, message->peer, 0, mpi->comm, request)
                : MPI_Irecv(run + done, bytes, MPI_BYTE, message->peer, 0, mpi->comm, request),
            TC_EXEC_FAILED, "posting a message"));
        ++*posted;
    }
    return TC_OK;
}

static tc_status post(by_mpi *mpi, const mp_transfer *transfer, mp_side side, int *posted) {
    char *stage = stage_of(mpi, transfer, side);
    size_t staged = 0;
    for (size_t i = 0; i < transfer->sides[side].count; i++) {
        const mp_message *message = &transfer->sides[side].messages[i];
        char *first = transfer->sides[side].buffer + message->offset;
        for (size_t run = 0; run < message->runs; run++, staged += message->bytes)
            TC_TRY(post_run(mpi, side, message,
                            is_staged(mpi) ? stage + staged : first + run * message->pitch,
                            posted));
    }
    return TC_OK;
}

static tc_status start(mp_transport *transport, const mp_transfer *transfer) {
    return copy_stage((by_mpi *)transport, transfer, MP_SEND);
}

static tc_status finish(mp_transport *transport, const mp_transfer *transfer) {
    by_mpi *mpi = (by_mpi *)transport;
    mp_outcome outcome = {TC_OK};
    int posted = 0;
    mp_note(&outcome, tc_stream_finish(mpi->device, transfer->stream));
    mp_note(&outcome, post(mpi, transfer, MP_RECEIVE, &posted));
    mp_note(&outcome, post(mpi, transfer, MP_SEND, &posted));
    mp_note(&outcome, mp_mpi_status(MPI_Waitall(posted, mpi->requests, MPI_STATUSES_IGNORE),
                                    TC_EXEC_FAILED, "exchanging messages"));
    TC_TRY(mp_conclude(&outcome));
    return copy_stage(mpi, transfer, MP_RECEIVE);
}

static void close_mpi(mp_transport *transport) {
    by_mpi *mpi = (by_mpi *)transport;
    for (int lane = 0; lane < MP_LANES; lane++)
        tc_pinned_free(mpi->device, mpi->pinned[lane]);
    free(mpi->requests);
    free(mpi);
}

// Raises the most requests of an exchange, and the most bytes of each lane's.
static void measure(const mp_program *program, size_t *most_requests, size_t lanes[MP_LANES]) {
    for (size_t i = 0; i < program->steps.count; i++) {
        if (program->steps.items[i].kind != MP_START)
            continue;
        const mp_exchange_step *step = &program->steps.items[i].exchange;
        size_t requests = 0;
        size_t bytes = 0;
        for (mp_side side = MP_SEND; side < MP_SIDES; side++)
            for (size_t j = 0; j < step->sides[side].messages; j++) {
                const mp_message *message =
                    &program->messages.items[step->sides[side].first_message + j];
                requests += message->runs * tc_ceil_div(message->bytes, MOST_POSTED_BYTES);
                bytes += bytes_of(message, 1);
            }
        *most_requests = tc_max(*most_requests, requests);
        lanes[step->lane] = tc_max(lanes[step->lane], bytes);
    }
}

// Open MPI before 5 answers only how it was built, and may have that turned off.
static bool takes_device_pointers(tcfftMpTransport wanted) {
#if defined(OMPI_MAJOR_VERSION) && OMPI_MAJOR_VERSION < 5
    const bool may_ask = wanted == TCFFT_MP_MPI;
#else
    const bool may_ask = true;
#endif
    return wanted != TCFFT_MP_MPI_HOST &&
           (strcmp(tc_device_backend(), "cuda") != 0 ||
            (may_ask && MPIX_Query_cuda_support && MPIX_Query_cuda_support()));
}

// Staged or not, the messages are the same, so processes may differ in that.
tc_status mp_mpi_open(const mp_team *team, const mp_share *share, mp_transport **transport) {
    const bool stages = !takes_device_pointers(share->problem.transport);
    size_t requests = 1;
    size_t lanes[MP_LANES] = {0};
    for (int i = 0; i < MP_PROGRAMS; i++)
        measure(&share->programs[i], &requests, lanes);
    by_mpi *mpi = malloc(sizeof *mpi);
    if (!mpi)
        return MP_NO_MEMORY;
    *mpi = (by_mpi){{stages ? TCFFT_MP_MPI_HOST : TCFFT_MP_MPI, .start = start, .finish = finish,
                     .close = close_mpi},
                    team->comm,
                    &share->device,
                    .requests = calloc(requests, sizeof(MPI_Request))};
    *transport = &mpi->transport;
    if (!mpi->requests)
        return TC_FAIL(TC_ALLOC_FAILED, "the host has no memory for %zu requests", requests);
    for (int lane = 0; lane < MP_LANES && stages; lane++) {
        TC_TRY(tc_pinned_allocate(mpi->device, lanes[lane], &mpi->pinned[lane]));
        mpi->transport.pinned_bytes += lanes[lane];
    }
    return TC_OK;
}
