// The emulator has no NCCL, and MPI can reach its memory.
#include <string.h>

#include "tests/mp/suite.h"

void open_backend(void) {
}

tcfftMpNcclComm shared_nccl(void) {
    return NULL;
}

void close_backend(void) {
}

TEST(mpi_is_chosen_and_nccl_is_refused) {
    const tcfftProblem problem = {.size = sizeof problem, .rank = 2, .n = {8, 8}};
    const tcfftMpOptions options = {.size = sizeof options, .transport = TCFFT_MP_NCCL};
    tcfftMpHandle plan = 0;
    EXPECT(tcfftMpPlan(&plan, &problem, MPI_COMM_WORLD, &options) == TCFFT_NOT_SUPPORTED &&
               strstr(tcfftMpGetLastErrorMessage(), "emulator"),
           "%s", tcfftMpGetLastErrorMessage());
    MP_OK(tcfftMpPlan(&plan, &problem, MPI_COMM_WORLD, NULL));
    EXPECT(info_of(plan).transport == TCFFT_MP_MPI, "the transport is %d", info_of(plan).transport);
    MP_OK(tcfftMpDestroy(plan));
}
END_TEST

void add_backend_tests(TCase *tests) {
    add_file_tests(tests);
}
