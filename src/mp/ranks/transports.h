// The two transports, and the choice between them.
#ifndef MP_RANKS_TRANSPORTS_H
#define MP_RANKS_TRANSPORTS_H

#include "mp/ranks/agree.h"
#include "mp/run/share.h"

// Collective. After a failure no process has a transport.
tc_status mp_transport_open(const mp_team *team, const mp_share *share, mp_transport **transport);

// Even after a failure, these two may leave a transport to close.
tc_status mp_mpi_open(const mp_team *team, const mp_share *share, mp_transport **transport);
// Collective, once mp_nccl_load has succeeded everywhere.
tc_status mp_nccl_open(const mp_team *team, const mp_share *share, mp_transport **transport);

// NCCL is found at run time, so that nothing needs it.
tc_status mp_nccl_load(void);

#endif
