// Solves Poisson's equation on a periodic grid that the ranks share, and checks the answer.
//
//     mpirun -n 4 poisson
//
// The data is FP32, and travels between the ranks as FP16.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "examples/support/fail.h"
#include "examples/support/processor.h"
#include "tcfft_mp.h"

static const long long n[3] = {50, 42, 64};

// Every rank gets the same failure, so all stop here together.
static void require(tcfftResult result) {
    if (result != TCFFT_SUCCESS)
        fail("%s", tcfftMpGetLastErrorMessage());
}

static tcfftMpHandle plan_for(tcfftType type) {
    const tcfftProblem problem = {.size = sizeof problem,
                                  .rank = 3,
                                  .n = {n[0], n[1], n[2]},
                                  .type = type,
                                  .inputFormat = TCFFT_FP32,
                                  .outputFormat = TCFFT_FP32,
                                  .precision = TCFFT_PRECISION_HALF};
    tcfftMpHandle plan;
    require(tcfftMpPlan(&plan, &problem, MPI_COMM_WORLD, NULL));
    require(tcfftMpSetScale(plan, 1.0 / (double)(n[0] * n[1] * n[2]), 1));
    return plan;
}

static size_t values_in(const tcfftMpBox *box) {
    return (size_t)(box->length[0] * box->length[1] * box->length[2]);
}

// Along an axis of the whole grid, for the box's value i.
static long long index_of(const tcfftMpBox *box, size_t i, int axis) {
    for (int inner = 2; inner > axis; inner--)
        i /= (size_t)box->length[inner];
    return box->start[axis] + (long long)i % box->length[axis];
}

// sin(x) cos(2y) sin(3z), whose Laplacian is -14 times itself.
static double solution(const tcfftMpBox *box, size_t i) {
    double at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = 2 * M_PI * (double)index_of(box, i, axis) / (double)n[axis];
    return sin(at[0]) * cos(2 * at[1]) * sin(3 * at[2]);
}

// Divides each mode by -|k|^2. A real program would do this in a kernel.
static void invert_laplacian(const tcfftMpBox *box, void *spectrum) {
    const size_t bytes = values_in(box) * 2 * sizeof(float);
    float *modes = allocate_or_fail(bytes + 1, 1);
    processor_download(modes, spectrum, bytes);
    for (size_t i = 0; i < 2 * values_in(box); i++) {
        long long k2 = 0;
        for (int axis = 0; axis < 3; axis++) {
            const long long k = index_of(box, i / 2, axis);
            k2 += 2 * k > n[axis] ? (n[axis] - k) * (n[axis] - k) : k * k;
        }
        modes[i] = k2 ? -modes[i] / (float)k2 : 0;
    }
    processor_upload(spectrum, modes, bytes);
    free(modes);
}

// Each rank of a machine takes the next of its GPUs.
static const char *open_own_gpu(void) {
    MPI_Comm machine;
    int place = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &place);
    MPI_Comm_free(&machine);
    return processor_open_nth(place);
}

int main(int argc, char **argv) {
    int rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const char *processor = open_own_gpu();
    const tcfftMpHandle forward = plan_for(TCFFT_R2C);
    const tcfftMpHandle inverse = plan_for(TCFFT_C2R);
    tcfftMpBox signal_box;
    tcfftMpBox spectrum_box;
    require(tcfftMpGetBoxes(forward, rank, &signal_box, &spectrum_box));
    printf("Rank %d, on %s, has %lld planes from x = %lld, and then %lld from y = %lld.\n", rank,
           processor, signal_box.length[0], signal_box.start[0], spectrum_box.length[1],
           spectrum_box.start[1]);

    const size_t values = values_in(&signal_box);
    float *field = allocate_or_fail(values + 1, sizeof *field);
    void *signal = processor_allocate((values + 1) * sizeof *field);
    void *spectrum = processor_allocate((values_in(&spectrum_box) + 1) * 2 * sizeof *field);
    for (size_t i = 0; i < values; i++)
        field[i] = (float)(-14 * solution(&signal_box, i));
    processor_upload(signal, field, values * sizeof *field);
    require(tcfftMpExec(forward, signal, spectrum, TCFFT_FORWARD));
    invert_laplacian(&spectrum_box, spectrum);
    require(tcfftMpExec(inverse, spectrum, signal, TCFFT_INVERSE));
    processor_download(field, signal, values * sizeof *field);

    double squares = 0;
    for (size_t i = 0; i < values; i++)
        squares += pow(field[i] - solution(&signal_box, i), 2);
    MPI_Allreduce(MPI_IN_PLACE, &squares, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    const double error = sqrt(8 * squares / (double)(n[0] * n[1] * n[2]));
    if (rank == 0)
        printf("The solution's relative error is %.1e.\n", error);

    require(tcfftMpDestroy(forward));
    require(tcfftMpDestroy(inverse));
    processor_free(signal);
    processor_free(spectrum);
    free(field);
    MPI_Finalize();
    return error < 2e-3 ? EXIT_SUCCESS : EXIT_FAILURE;
}
