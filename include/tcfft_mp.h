/* tcfft_mp: one transform across many GPUs and machines, on MPI and NCCL. See docs/distributed.md.
 *
 * Each rank has one GPU, and holds a box of the signal and a box of the spectrum. Every rank must
 * make the calls marked collective, in the same order and where it may call MPI. They give every
 * rank the same result, and the message of a failure names the rank that caused it. */
#ifndef TCFFT_MP_H
#define TCFFT_MP_H

#include <mpi.h>

#include "tcfft.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int tcfftMpHandle;

/* The same type as ncclComm_t. */
typedef struct ncclComm *tcfftMpNcclComm;

typedef enum tcfftMpTransport_t {
    TCFFT_MP_AUTO = 0, /* NCCL if every rank can load it and has a GPU of its own; else MPI */
    TCFFT_MP_NCCL = 1, /* in stream order */
    /* Open MPI before 5 cannot say for sure, so there TCFFT_MP_AUTO goes through the host. */
    TCFFT_MP_MPI = 2,     /* with device pointers if MPI says that it takes them; else as below */
    TCFFT_MP_MPI_HOST = 3 /* through pinned host memory */
} tcfftMpTransport;

/* tcfftMpOptions.flags */
#define TCFFT_MP_NATURAL_ORDER 0x1U /* of rank 2 or 3: divide the spectrum as the signal is */
#define TCFFT_MP_PENCILS 0x2U       /* divide a volume along two axes */

/* Set `size`; in every other field, zero means the default. */
typedef struct tcfftMpOptions {
    size_t size; /* sizeof(tcfftMpOptions) */
    unsigned flags;
    tcfftMpTransport transport;
    /* For pencils: rank r is in row r / grid[1] and column r % grid[1]. By default, the grid with
     * the smallest boxes. */
    int grid[2];
    /* The caller's, with the same ranks in the same order. It must outlive the plan. By default a
     * plan makes its own. */
    tcfftMpNcclComm nccl;
    size_t chunkBytes;   /* data is not cut into smaller chunks for overlap; default 8 MiB */
    size_t messageBytes; /* shorter runs are packed into one message; default 128 KiB */
} tcfftMpOptions;

/* Along each of the problem's axes, the indices from start on. It is stored dense and row-major.
 * Axes past the problem's rank have length 1, and an empty box has a length of 0. */
typedef struct tcfftMpBox {
    long long start[3], length[3];
} tcfftMpBox;

/* All of it is this rank's. */
typedef struct tcfftMpInfo {
    size_t size;                /* sizeof(tcfftMpInfo); the call fills in the rest */
    tcfftMpTransport transport; /* as chosen: TCFFT_MP_MPI only with device pointers */
    int grid[2];                /* slabs have one column */
    int reserved;
    size_t workBytes, pinnedBytes; /* on the GPU, and on the host */
    /* In a forward call, or a C2R: what goes to other ranks, and what is copied to and from the
     * buffers of messages because the transforms' strides cannot reach those. */
    size_t sentBytes, packedBytes;
} tcfftMpInfo;

/* Collective. `problem` is the whole transform. Of its fields only rank, n, type, the formats,
 * precision and TCFFT_OUT_OF_PLACE_ONLY may be set. The plan belongs to the current device, and
 * keeps a duplicate of `comm`. `options` may be NULL. */
TCFFT_API tcfftResult tcfftMpPlan(tcfftMpHandle *plan, const tcfftProblem *problem, MPI_Comm comm,
                                  const tcfftMpOptions *options);
/* The same for other languages, with the communicator as Fortran and mpi4py's py2f() give it. */
TCFFT_API tcfftResult tcfftMpPlanFint(tcfftMpHandle *plan, const tcfftProblem *problem,
                                      MPI_Fint comm, const tcfftMpOptions *options);

/* Collective. It waits for the GPU. */
TCFFT_API tcfftResult tcfftMpDestroy(tcfftMpHandle plan);

/* Any rank's boxes. Either pointer may be NULL. */
TCFFT_API tcfftResult tcfftMpGetBoxes(tcfftMpHandle plan, int rank, tcfftMpBox *signal,
                                      tcfftMpBox *spectrum);
TCFFT_API tcfftResult tcfftMpGetInfo(tcfftMpHandle plan, tcfftMpInfo *info);

/* Every rank must have the same scale when it runs the plan. */
TCFFT_API tcfftResult tcfftMpSetScale(tcfftMpHandle plan, double forward, double inverse);
TCFFT_API tcfftResult tcfftMpSetStream(tcfftMpHandle plan, tcfftStream stream);

/* Collective. Forward takes the signal's box to the spectrum's, and inverse takes it back; real
 * transforms ignore the direction. The pointer of an empty box is ignored. `in == out` runs in
 * place, in an array with room for either box, and real rows are then padded to 2(n/2+1) values;
 * a real transform does so on all ranks or on none. The result is there for whatever follows on the
 * stream. */
TCFFT_API tcfftResult tcfftMpExec(tcfftMpHandle plan, const void *in, void *out, int direction);

/* This thread's last failure in one of these calls. tcfftGetErrorString names the codes. */
TCFFT_API const char *tcfftMpGetLastErrorMessage(void);

#ifdef __cplusplus
}
#endif

#endif
