// The passes of a job, one after the other, as tasks.
#ifndef FFT_PLAN_SOLVERS_PASSES_H
#define FFT_PLAN_SOLVERS_PASSES_H

#include "fft/kernels/pass.h"
#include "fft/plan/solvers/cooley_tukey.h"

enum { MIX_MAX_MOVES = 2 * (MIX_MAX_AXIS_DIGITS + FFT_MAX_RANK) };

// A transform or a convolution of the caller's data, or the making of a filter's spectrum.
typedef enum { MIX_JOB_TRANSFORM, MIX_JOB_CONVOLUTION, MIX_JOB_SPECTRUM } mix_job_kind;

typedef struct {
    mix_job_kind kind;
    int rank;
    mix_cut cut;
    int64_t lengths[FFT_MAX_RANK]; // of a transform
    int64_t taps;                  // of a filter in all
    fft_kind transform_kind;
    bool wide; // FP16 cannot hold what lies between the passes
    double gain;
    bool power, flags_overflow;
    bool varies;                   // as in mix_task
    uint32_t share;                // as in mix_task
    int spectrum;                  // of a filter; a chirp's is its axis
    int channel_axis;              // the batch axis along which the filter changes, or -1
    int64_t batch[MIX_BATCH_AXES]; // the most that one launch takes
    mix_view views[FFT_ENDS];
    mix_view between;
} mix_job;

// One pass takes one digit of a group of axes.
typedef struct {
    mix_group group;
    int digit;
    mix_action action;
} mix_move;

int mix_list_moves(const mix_job *job, mix_move moves[MIX_MAX_MOVES]);
mix_task mix_task_of(const mix_job *job, const mix_move *moves, int count, int number);

// A half spectrum's edges need maps, which would slow all of a first pass. It may do without, and
// be done again for the edges alone.
bool mix_redoes_edges(const mix_job *job, const mix_move *moves);
mix_task mix_edges_task(const mix_job *job, const mix_move *moves, int count);

// The values along an axis between the passes.
int64_t mix_held_length(const mix_job *job, int axis);

#endif
