// Collective checks, after which every process has the same status and message.
#ifndef MP_RANKS_AGREE_H
#define MP_RANKS_AGREE_H

#include "mp/plan/problem.h"

typedef struct {
    MPI_Comm comm;
    int process, processes;
} mp_team;

// Of a result of MPI's. `what` says what was being done.
tc_status mp_mpi_status(int result, tc_status failure, const char *what);

// The team has a duplicate of the communicator, on which errors return.
tc_status mp_team_join(MPI_Comm comm, mp_team *team);
void mp_team_leave(mp_team *team);
tc_status mp_check_mpi_runs(void);

// The status of the first process that has failed, with its number before its message.
tc_status mp_agree(const mp_team *team, tc_status own);

enum { MP_MOST_SETTINGS = 16 };
typedef struct {
    const char *name;
    double value;
} mp_setting;

// As mp_agree, and a process fails if a setting is not process 0's. One that is NaN becomes that.
tc_status mp_agree_on(const mp_team *team, tc_status own, mp_setting *settings, int count);
tc_status mp_agree_on_problem(const mp_team *team, tc_status own, const mp_problem *problem);

#endif
