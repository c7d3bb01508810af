// One process's share of a plan, on its device. It knows nothing of MPI.
#ifndef MP_RUN_SHARE_H
#define MP_RUN_SHARE_H

#include "mp/plan/local.h"
#include "mp/run/transport.h"
#include "runtime/trail.h"

enum { MP_PROGRAMS = 4 }; // for each direction, out of place and in place

typedef struct {
    mp_problem problem;
    int process;
    tc_device device;
    mp_locals locals;
    mp_program programs[MP_PROGRAMS];
    void *pieces[MP_PROGRAMS]; // on the device
    tc_function pack, unpack;
    void *workspace;
    size_t work_bytes;
    struct {
        void *stream, *event;
    } lanes[MP_LANES];
    tc_trail trail;
} mp_share;

// A complex route reads all of its input before it writes, so one program serves both placements.
static inline int mp_program_index(const mp_problem *problem, int direction, bool in_place) {
    const bool has_its_own = in_place && (problem->type != TCFFT_C2C || mp_is_local(problem));
    return 2 * (direction == TCFFT_INVERSE) + has_its_own;
}

// The direction that a call has, whatever it asks for if the transform is real.
static inline int mp_direction(const mp_problem *problem, int asked) {
    return problem->type == TCFFT_C2C   ? asked
           : problem->type == TCFFT_R2C ? TCFFT_FORWARD
                                        : TCFFT_INVERSE;
}

// On the current device. It must be released even after a failure.
tc_status mp_share_load(mp_share *share, const mp_problem *problem, int process);
void mp_share_release(mp_share *share);

#endif
