// Built against an install, and run on two ranks. The argument is the back end that it expects.
#include <stdio.h>
#include <string.h>
#include <tcfft_mp.h>

int main(int argc, char **argv) {
    static float ones[2][4][2];
    tcfftProblem problem;
    tcfftMpHandle plan = 0;
    int rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    memset(&problem, 0, sizeof problem);
    problem.size = sizeof problem;
    problem.rank = 2;
    problem.n[0] = problem.n[1] = 4;
    problem.inputFormat = problem.outputFormat = TCFFT_FP32;
    for (int i = 0; i < 8; i++)
        ones[i / 4][i % 4][0] = 1;

    const tcfftResult result = tcfftMpPlan(&plan, &problem, MPI_COMM_WORLD, NULL);
    int works = argc == 2 && strcmp(argv[1], tcfftGetBackend()) == 0;
    if (strcmp(tcfftGetBackend(), "emulator") == 0)
        works &= tcfftMpExec(plan, ones, ones, TCFFT_FORWARD) == TCFFT_SUCCESS &&
                 ones[0][0][0] == (rank == 0 ? 16.0F : 0.0F);
    else // There may be no GPU.
        works &= result == TCFFT_SUCCESS || result == TCFFT_SETUP_FAILED;
    if (!works)
        (void)fprintf(stderr, "It failed: %s\n", tcfftMpGetLastErrorMessage());
    if (result == TCFFT_SUCCESS)
        tcfftMpDestroy(plan);
    MPI_Finalize();
    return !works;
}
