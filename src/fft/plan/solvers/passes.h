// The passes of a job, one after the other, as tasks.
#ifndef FFT_PLAN_SOLVERS_PASSES_H
#define FFT_PLAN_SOLVERS_PASSES_H

#include "fft/kernels/pass.h"
#include "fft/plan/solvers/cooley_tukey.h"

enum { SMOOTH_MAX_MOVES = 2 * (SMOOTH_MAX_AXIS_DIGITS + FFT_MAX_RANK) };

// A transform or a convolution of the caller's data, or the making of a filter's spectrum.
typedef enum { SMOOTH_JOB_TRANSFORM, SMOOTH_JOB_CONVOLUTION, SMOOTH_JOB_SPECTRUM } smooth_job_kind;

typedef struct {
    smooth_job_kind kind;
    int rank;
    smooth_cut cut;
    int64_t lengths[FFT_MAX_RANK]; // of a transform
    int64_t taps;                  // of a filter in all
    fft_kind transform_kind;
    bool wide; // FP16 cannot hold what lies between the passes
    double gain;
    bool power, flags_overflow;
    bool varies;                   // as in fft_pass
    uint32_t share;                // as in fft_pass
    int spectrum;                  // of a filter; a chirp's is its axis
    int channel_axis;              // the batch axis along which the filter changes, or -1
    int64_t batch[FFT_BATCH_AXES]; // the most that one launch takes
    fft_view views[FFT_IO];
    fft_view between;
} smooth_job;

// One pass takes one digit of a group of axes.
typedef struct {
    smooth_group group;
    int digit;
    fft_action action;
} smooth_move;

int smooth_list_moves(const smooth_job *job, smooth_move moves[SMOOTH_MAX_MOVES]);
fft_pass smooth_task_of(const smooth_job *job, const smooth_move *moves, int count, int number);

// A half spectrum's edges need maps, which would slow all of a first pass. It may do without, and
// be done again for the edges alone.
bool smooth_redoes_edges(const smooth_job *job, const smooth_move *moves);
fft_pass smooth_edges_task(const smooth_job *job, const smooth_move *moves, int count);

// The values along an axis between the passes.
int64_t smooth_held_length(const smooth_job *job, int axis);

#endif
