// mpirun -n RANKS PROGRAM mpi|nccl
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "tests/mp/suite.h"
#include "tests/support/runner.h"

int own_rank, ranks;
bool over_nccl;

void fail_all(const char *file, int line, const char *format, ...) {
    char message[1024];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(message, sizeof message, format, values);
    va_end(values);
    (void)fprintf(stderr, "%s:%d: %s on rank %d of %d: %s\n", file, line, tcase_name(), own_rank,
                  ranks, message);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    abort();
}

tcfftMpOptions with_transport(tcfftMpOptions options, bool through_host) {
    options.size = sizeof options;
    options.transport = over_nccl ? TCFFT_MP_NCCL : through_host ? TCFFT_MP_MPI_HOST : TCFFT_MP_MPI;
    options.nccl = over_nccl ? shared_nccl() : NULL;
    return options;
}

tcfftMpInfo info_of(tcfftMpHandle plan) {
    tcfftMpInfo info = {.size = sizeof info};
    MP_OK(tcfftMpGetInfo(plan, &info));
    return info;
}

static bool is_refused_without_mpi(const char *words) {
    tcfftMpHandle plan = 0;
    const tcfftProblem problem = {.size = sizeof problem, .n = {64}};
    return tcfftMpPlan(&plan, &problem, MPI_COMM_WORLD, NULL) == TCFFT_INVALID_VALUE &&
           strstr(tcfftMpGetLastErrorMessage(), words);
}

int main(int argc, char **argv) {
    const bool was_refused = is_refused_without_mpi("not initialized");
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    over_nccl = argc > 1 && strcmp(argv[1], "nccl") == 0;
    if (own_rank > 0)
        setenv("CK_VERBOSITY", "silent", 1);
    open_backend();
    Suite *suite = suite_create("mp");
    add_draw_tests(add_case(suite, "draws", 0));
    add_range_tests(add_case(suite, "range", 0));
    add_traffic_tests(add_case(suite, "traffic", 0));
    add_failure_tests(add_case(suite, "failures", 0));
    add_backend_tests(add_case(suite, "back end", 0));
    if (ranks == 1)
        add_large_tests(add_case(suite, "large", 0));
    const int status = run_at_least(1, srunner_create(suite), CK_NOFORK);
    close_backend();
    MPI_Finalize();
    if (was_refused && is_refused_without_mpi("finalized"))
        return status;
    (void)fputs("A plan was not refused while MPI did not run.\n", stderr);
    return EXIT_FAILURE;
}
