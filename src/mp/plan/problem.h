// A checked request, which is the same on every rank.
#ifndef MP_PLAN_PROBLEM_H
#define MP_PLAN_PROBLEM_H

#include <stdbool.h>
#include <stdint.h>

#include "runtime/status.h"
#include "tcfft_mp.h"

enum { MP_AXES = 3, MP_MOST_POINTS_LOG2 = 40, MP_LOCAL_POINTS_LOG2 = 27 };

typedef struct {
    int rank; // of the transform; the ranks of MPI are called processes here
    tcfftType type;
    int64_t n[MP_AXES]; // 1 past the rank
    // The complex array that is exchanged. A long transform's is the matrix of its two factors.
    int64_t shape[MP_AXES];
    tcfftFormat input_format, output_format;
    bool is_single;
    bool is_natural;              // the spectrum is divided as the signal is
    const char *why_not_in_place; // NULL if it may run so
    int grid[2];
    size_t chunk_bytes, message_bytes;
    tcfftMpTransport transport;
    tcfftMpNcclComm nccl; // the only field that is a process's own
} mp_problem;

tc_status mp_problem_check(const tcfftProblem *given, const tcfftMpOptions *options, int processes,
                           mp_problem *problem);

// Whether one process can leave all of it to one plan of libtcfft's.
bool mp_is_local(const mp_problem *problem);

// The format between the local transforms.
tcfftFormat mp_middle_format(const mp_problem *problem);

static inline int mp_processes(const mp_problem *problem) {
    return problem->grid[0] * problem->grid[1];
}

static inline int64_t mp_points(const int64_t length[MP_AXES]) {
    return length[0] * length[1] * length[2];
}

// Of a complex value.
static inline size_t mp_point_bytes(tcfftFormat format) {
    return format == TCFFT_FP32 ? 8 : 4;
}

#endif
