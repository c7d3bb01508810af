// An exchange is groups of NCCL's sends and receives, on its lane's stream.
#include <dlfcn.h>
#include <pthread.h>

#include "mp/ranks/transports.h"
#include "mp/run/outcome.h"
#include "runtime/sizes.h"
#include "runtime/symbols.h"

// What is used of nccl.h, which has stayed the same since NCCL 2.14.
enum { NCCL_SUCCESS = 0, NCCL_IN_PROGRESS = 7, NCCL_CHAR = 0 };
typedef struct {
    char bytes[128];
} nccl_id;

#define NCCL_CALLS(X)                                                       \
    X(int, GetUniqueId, (nccl_id *))                                        \
    X(int, CommInitRank, (tcfftMpNcclComm *, int, nccl_id, int))            \
    X(int, CommDestroy, (tcfftMpNcclComm))                                  \
    X(int, CommAbort, (tcfftMpNcclComm))                                    \
    X(int, CommCount, (tcfftMpNcclComm, int *))                             \
    X(int, CommUserRank, (tcfftMpNcclComm, int *))                          \
    X(int, CommCuDevice, (tcfftMpNcclComm, int *))                          \
    X(int, CommGetAsyncError, (tcfftMpNcclComm, int *))                     \
    X(int, GroupStart, (void))                                              \
    X(int, GroupEnd, (void))                                                \
    X(int, Send, (const void *, size_t, int, int, tcfftMpNcclComm, void *)) \
    X(int, Recv, (void *, size_t, int, int, tcfftMpNcclComm, void *))       \
    X(const char *, GetErrorString, (int))

#define MEMBER(result, name, parameters) \
    result(*name) parameters; // NOLINT(bugprone-macro-parentheses)
static struct { NCCL_CALLS(MEMBER) } nccl;

static tc_status find(void *library, const char *name, void *function_pointer) {
    return tc_find_function(library, name, function_pointer)
               ? TC_OK
               : TC_FAIL(TC_NOT_SUPPORTED, "libnccl.so.2 has no %s; update it", name);
}

// A copy that the program has loaded, such as PyTorch's, comes first.
static tc_status load(void) {
    if (strcmp(tc_device_backend(), "cuda") != 0)
        return TC_FAIL(TC_NOT_SUPPORTED, "NCCL needs a GPU, and this is the emulator");
    void *library = dlopen("libnccl.so.2", RTLD_NOW);
    if (!library)
        return TC_FAIL(TC_NOT_SUPPORTED, "NCCL could not be loaded: %s", dlerror());
#define FIND(result, name, parameters) TC_TRY(find(library, "nccl" #name, (void *)&nccl.name));
    NCCL_CALLS(FIND)
    return TC_OK;
}

// A failure is tried again, since the program may have loaded NCCL meanwhile.
tc_status mp_nccl_load(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool is_loaded;
    pthread_mutex_lock(&lock);
    const tc_status status = is_loaded ? TC_OK : load();
    is_loaded = status == TC_OK;
    pthread_mutex_unlock(&lock);
    return status;
}

static tc_status nccl_status(int result, tc_status failure, const char *what) {
    return result == NCCL_SUCCESS
               ? TC_OK
               : TC_FAIL(failure, "%s failed: %s", what, nccl.GetErrorString(result));
}

// NCCL before 2.30 is reported to hang on large groups, which ranks cut into kernels differently.
// So the runs go in groups of about this many each way, cut at the same places everywhere.
enum { GROUP_RUNS = 128 };

typedef struct {
    mp_transport transport;
    tcfftMpNcclComm comm;
    bool is_own;
    size_t group_runs; // of each message
} by_nccl;

static tc_status post(const by_nccl *self, const mp_transfer *transfer, mp_side side,
                      size_t first) {
    for (size_t i = 0; i < transfer->sides[side].count; i++) {
        const mp_message *message = &transfer->sides[side].messages[i];
        for (size_t run = first; run < tc_min(message->runs, first + self->group_runs); run++) {
            char *at = transfer->sides[side].buffer + message->offset + run * message->pitch;
            const int result = side == MP_SEND
                                   ? nccl.Send(at, message->bytes, NCCL_CHAR, message->peer,
                                               self->comm, transfer->stream)
                                   : nccl.Recv(at, message->bytes, NCCL_CHAR, message->peer,
                                               self->comm, transfer->stream);
            TC_TRY(nccl_status(result, TC_EXEC_FAILED, "posting a message to NCCL"));
        }
    }
    return TC_OK;
}

// A caller's communicator may be one that does not block, and queues its kernel later.
static tc_status end_group(const by_nccl *self) {
    int result = nccl.GroupEnd();
    while (result == NCCL_IN_PROGRESS)
        TC_TRY(nccl_status(nccl.CommGetAsyncError(self->comm, &result), TC_EXEC_FAILED,
                           "waiting for NCCL"));
    return nccl_status(result, TC_EXEC_FAILED, "exchanging messages by NCCL");
}

static tc_status start(mp_transport *transport, const mp_transfer *transfer) {
    const by_nccl *self = (by_nccl *)transport;
    mp_outcome outcome = {TC_OK};
    size_t runs = 0;
    for (mp_side side = MP_SEND; side < MP_SIDES; side++)
        for (size_t i = 0; i < transfer->sides[side].count; i++)
            runs = tc_max(runs, transfer->sides[side].messages[i].runs);
    for (size_t first = 0; first < runs; first += self->group_runs) {
        TC_TRY(nccl_status(nccl.GroupStart(), TC_EXEC_FAILED, "starting a group of NCCL's"));
        mp_note(&outcome, post(self, transfer, MP_SEND, first));
        mp_note(&outcome, post(self, transfer, MP_RECEIVE, first));
        mp_note(&outcome, end_group(self));
    }
    return mp_conclude(&outcome);
}

static tc_status finish(mp_transport *transport, const mp_transfer *transfer) {
    (void)transport;
    (void)transfer;
    return TC_OK;
}

// Destroying may wait for the other processes, and for kernels that a failure has left waiting.
static void close_nccl(mp_transport *transport) {
    by_nccl *self = (by_nccl *)transport;
    if (self->is_own && self->comm)
        (void)(transport->has_succeeded ? nccl.CommDestroy : nccl.CommAbort)(self->comm);
    free(self);
}

static tc_status check_callers(const mp_team *team, const mp_share *share) {
    tcfftMpNcclComm comm = share->problem.nccl;
    int count = 0;
    int process = 0;
    int ordinal = 0;
    TC_TRY(nccl_status(nccl.CommCount(comm, &count), TC_INVALID_VALUE, "looking at nccl"));
    TC_TRY(nccl_status(nccl.CommUserRank(comm, &process), TC_INVALID_VALUE, "looking at nccl"));
    TC_TRY(nccl_status(nccl.CommCuDevice(comm, &ordinal), TC_INVALID_VALUE, "looking at nccl"));
    if (count != team->processes || process != team->process)
        return TC_FAIL(TC_INVALID_VALUE, "it is rank %d of %d in nccl, but one of %d in comm",
                       process, count, team->processes);
    if (ordinal != share->device.ordinal)
        return TC_FAIL(TC_INVALID_DEVICE, "nccl is on device %d, but device %d is current", ordinal,
                       share->device.ordinal);
    return TC_OK;
}

tc_status mp_nccl_open(const mp_team *team, const mp_share *share, mp_transport **transport) {
    nccl_id id = {0};
    by_nccl *self = malloc(sizeof *self);
    tc_status status = self ? TC_OK : MP_NO_MEMORY;
    if (self) {
        *self = (by_nccl){{TCFFT_MP_NCCL, .start = start, .finish = finish, .close = close_nccl},
                          share->problem.nccl,
                          .is_own = !share->problem.nccl,
                          .group_runs = tc_max(GROUP_RUNS / (size_t)team->processes, 1)};
        *transport = &self->transport;
    }
    if (share->problem.nccl)
        return mp_agree(team, self ? check_callers(team, share) : status);
    if (self && team->process == 0)
        status = nccl_status(nccl.GetUniqueId(&id), TC_SETUP_FAILED, "starting NCCL");
    // No process may enter NCCL's rendezvous unless all do.
    status = mp_agree(team, status);
    if (status != TC_OK || !self)
        return status;
    TC_TRY(mp_mpi_status(MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, team->comm), TC_SETUP_FAILED,
                         "hearing NCCL's id"));
    return mp_agree(team,
                    nccl_status(nccl.CommInitRank(&self->comm, team->processes, id, team->process),
                                TC_SETUP_FAILED, "making an NCCL communicator"));
}
