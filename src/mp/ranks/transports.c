#include "mp/ranks/transports.h"

#include <stdio.h>

#include "runtime/streams.h"

// NCCL refuses two ranks with one of these. Only those two learn of it, and the rest would wait.
typedef struct {
    char uuid[TC_UUID_BYTES];
    char host[48];
} gpu_name;

static tc_status compare_names(const mp_team *team, const gpu_name *own, gpu_name *all) {
    TC_TRY(mp_mpi_status(
        MPI_Allgather(own, sizeof *own, MPI_BYTE, all, sizeof *own, MPI_BYTE, team->comm),
        TC_SETUP_FAILED, "asking for the other ranks' GPUs"));
    for (int other = 0; other < team->process; other++)
        if (memcmp(&all[other], own, sizeof *own) == 0)
            return TC_FAIL(
                TC_NOT_SUPPORTED,
                "its GPU is rank %d's too, which NCCL refuses; call cudaSetDevice before "
                "planning, or use TCFFT_MP_MPI",
                other);
    return TC_OK;
}

// Collective.
static tc_status check_nccl_can_run(const mp_team *team, const mp_share *share) {
    TC_TRY(mp_agree(team, mp_nccl_load()));
    if (share->problem.nccl)
        return TC_OK;
    gpu_name own = {0};
    const char *host = getenv("NCCL_HOSTID");
    (void)snprintf(own.host, sizeof own.host, "%s", host ? host : "");
    gpu_name *all = malloc((size_t)team->processes * sizeof *all);
    tc_status status =
        mp_agree(team, all ? tc_device_uuid(&share->device, own.uuid) : MP_NO_MEMORY);
    if (status == TC_OK && all)
        status = mp_agree(team, compare_names(team, &own, all));
    free(all);
    return status;
}

tc_status mp_transport_open(const mp_team *team, const mp_share *share, mp_transport **transport) {
    const tcfftMpTransport wanted = share->problem.transport;
    bool by_nccl = wanted == TCFFT_MP_NCCL || (wanted == TCFFT_MP_AUTO && team->processes > 1);
    if (by_nccl) {
        const tc_status status = check_nccl_can_run(team, share);
        if (status != TC_OK && (wanted == TCFFT_MP_NCCL || status != TC_NOT_SUPPORTED))
            return status;
        by_nccl = status == TC_OK;
    }
    *transport = NULL;
    const tc_status status = by_nccl ? mp_nccl_open(team, share, transport)
                                     : mp_agree(team, mp_mpi_open(team, share, transport));
    if (status != TC_OK && *transport) {
        (*transport)->close(*transport);
        *transport = NULL;
    }
    return status;
}
