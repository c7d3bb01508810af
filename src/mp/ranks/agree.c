#include "mp/ranks/agree.h"

#include <limits.h>
#include <math.h>

#include "mp/run/outcome.h"

tc_status mp_mpi_status(int result, tc_status failure, const char *what) {
    if (result == MPI_SUCCESS)
        return TC_OK;
    char words[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    (void)MPI_Error_string(result, words, &length);
    return TC_FAIL(failure, "%s failed: %s", what, words);
}

tc_status mp_check_mpi_runs(void) {
    int has_begun = 0;
    int has_ended = 0;
    (void)MPI_Initialized(&has_begun);
    (void)MPI_Finalized(&has_ended);
    if (has_ended)
        return TC_FAIL(TC_INVALID_VALUE, "MPI has been finalized");
    if (!has_begun)
        return TC_FAIL(TC_INVALID_VALUE, "MPI is not initialized; call MPI_Init, in the MPI that "
                                         "libtcfft_mp was built with");
    return TC_OK;
}

tc_status mp_team_join(MPI_Comm comm, mp_team *team) {
    int is_between_groups = 0;
    TC_TRY(mp_check_mpi_runs());
    if (comm == MPI_COMM_NULL || !comm)
        return TC_FAIL(TC_INVALID_VALUE, "comm is MPI_COMM_NULL, or no communicator");
    TC_TRY(mp_mpi_status(MPI_Comm_test_inter(comm, &is_between_groups), TC_INVALID_VALUE,
                         "looking at comm"));
    if (is_between_groups)
        return TC_FAIL(TC_INVALID_VALUE, "comm is an intercommunicator; merge it first");
    TC_TRY(mp_mpi_status(MPI_Comm_dup(comm, &team->comm), TC_SETUP_FAILED, "duplicating comm"));
    (void)MPI_Comm_set_errhandler(team->comm, MPI_ERRORS_RETURN);
    (void)MPI_Comm_rank(team->comm, &team->process);
    (void)MPI_Comm_size(team->comm, &team->processes);
    return TC_OK;
}

void mp_team_leave(mp_team *team) {
    int has_ended = 0;
    (void)MPI_Finalized(&has_ended);
    if (!has_ended)
        (void)MPI_Comm_free(&team->comm);
}

tc_status mp_agree(const mp_team *team, tc_status own) {
    mp_outcome outcome = {TC_OK};
    mp_note(&outcome, own);
    int culprit = own == TC_OK ? INT_MAX : team->process;
    TC_TRY(mp_mpi_status(MPI_Allreduce(MPI_IN_PLACE, &culprit, 1, MPI_INT, MPI_MIN, team->comm),
                         TC_EXEC_FAILED, "hearing from the other ranks"));
    if (culprit == INT_MAX)
        return own;
    TC_TRY(mp_mpi_status(MPI_Bcast(&outcome, sizeof outcome, MPI_BYTE, culprit, team->comm),
                         TC_EXEC_FAILED, "hearing of another rank's failure"));
    return TC_FAIL(outcome.status, "rank %d: %s", culprit, outcome.message);
}

// If process 0 has failed its settings mean nothing, but then its own failure is the first.
tc_status mp_agree_on(const mp_team *team, tc_status own, mp_setting *settings, int count) {
    double first[MP_MOST_SETTINGS];
    for (int i = 0; i < count; i++)
        first[i] = settings[i].value;
    TC_TRY(mp_mpi_status(MPI_Bcast(first, count, MPI_DOUBLE, 0, team->comm), TC_EXEC_FAILED,
                         "hearing from rank 0"));
    for (int i = 0; i < count && own == TC_OK; i++)
        if (isnan(settings[i].value))
            settings[i].value = first[i];
        else if (settings[i].value != first[i])
            own = TC_FAIL(TC_INVALID_VALUE, "%s is %.17g, but %.17g on rank 0; they must agree",
                          settings[i].name, settings[i].value, first[i]);
    return mp_agree(team, own);
}

tc_status mp_agree_on_problem(const mp_team *team, tc_status own, const mp_problem *problem) {
    mp_setting settings[] = {
        {"problem->rank", problem->rank},
        {"n[0]", (double)problem->n[0]},
        {"n[1]", (double)problem->n[1]},
        {"n[2]", (double)problem->n[2]},
        {"type", problem->type},
        {"inputFormat", problem->input_format},
        {"outputFormat", problem->output_format},
        {"precision", problem->is_single ? TCFFT_PRECISION_SINGLE : TCFFT_PRECISION_HALF},
        {"TCFFT_OUT_OF_PLACE_ONLY", problem->why_not_in_place != NULL},
        {"TCFFT_MP_NATURAL_ORDER", problem->is_natural},
        {"the grid's number of columns", problem->grid[1]},
        {"the number of NCCL communicators given", problem->nccl != NULL},
        {"transport", problem->transport},
        {"chunkBytes", (double)problem->chunk_bytes},
        {"messageBytes", (double)problem->message_bytes}};
    enum { COUNT = sizeof settings / sizeof *settings };
    _Static_assert((int)COUNT <= MP_MOST_SETTINGS, "process 0's settings need room");
    return mp_agree_on(team, own, settings, COUNT);
}
