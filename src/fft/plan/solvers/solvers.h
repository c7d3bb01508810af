// The solvers, and what they ask of each other. Each file has its algorithm at the top.
#ifndef FFT_PLAN_SOLVERS_SOLVERS_H
#define FFT_PLAN_SOLVERS_SOLVERS_H

#include "fft/plan/search/search.h"

// Each rewrites the task, which is its own copy, and calls fft_solve for every result. One that has
// nothing to do with the task hands it on as it is.
fft_solver fft_solve_adjoint, fft_solve_whole, fft_solve_long_spectrometer, fft_solve_short_rows,
    fft_solve_right_angle, fft_solve_gradient, fft_solve_epilogue, fft_solve_sums,
    fft_solve_prologue, fft_solve_staged, fft_solve_direct, fft_solve_columns,
    fft_solve_overlap_save, fft_solve_convolution, fft_solve_pairs, fft_solve_bluestein,
    fft_solve_real, fft_solve_cooley_tukey;

// ---- whole.c

// Submits each kernel that does a transform of rank 1 in one pass, and hands nothing on.
void fft_offer_whole(fft_search *search, const fft_task *task);

// ---- sizes.c

// Calls `solve` with FFT sizes of at least `least`, on each axis where that is not 0.
void fft_try_sizes(fft_search *search, fft_task *task, const int64_t least[FFT_MAX_RANK],
                   fft_solver *solve);

// ---- placement.c

fft_placement fft_placement_of(const fft_problem *problem);
// Whether the task is a caller's filter of rank 1 in half precision, between dense rows of floats.
bool fft_filters_dense_rows(const fft_search *search, const fft_task *task);

// ---- convolution.c

// Where a filtered axis lies in its FFT.
typedef struct {
    int64_t start, outputs; // the first result that is kept, and how many
    int64_t delay;          // zeros before the taps, which put that result on a vector
    int64_t overlap;        // at least delay + taps - 1
} fft_filter_axis;

fft_filter_axis fft_filter_axis_of(const fft_problem *problem, const fft_task *task, int axis);
// The least size at which nothing of a linear convolution wraps onto a result that is kept.
int64_t fft_linear_size(const fft_problem *problem, const fft_task *task, int axis);
// Sets the maps of an axis that has its size. With `discards`, the FFT starts `overlap` values
// before the first result, and those are not kept.
void fft_map_filter_axis(const fft_problem *problem, fft_task *task, int axis, bool discards);
// Tries a convolution that has its sizes and maps, with and without child plans.
void fft_solve_sized_convolution(fft_search *search, fft_task *task);
// Submits the passes that make a spectrum which `data` multiplies by.
void fft_solve_spectrum(fft_search *search, const fft_draft *data, fft_buffer spectrum);

// ---- staged.c

void fft_stage_convolution(fft_search *search, const fft_task *task);
void fft_stage_spectrum(fft_search *search, const fft_task *task);
// A pass that finds each transform's amax, after its windows.
void fft_add_amax(fft_draft *draft, const fft_task *task);
// For a window that the call brings, which could not be scaled to 1 when planning.
void fft_solve_window_amax(fft_search *search);

// ---- passes.c

// Submits the passes of a factorization, unless FP16 lacks the range for what lies between them.
bool fft_submit_factorization(fft_search *search, const fft_task *task,
                              const fft_factorization *factorization);

// Where a pass stands among the others.
typedef struct {
    bool is_first, is_last;
    bool is_active[FFT_MAX_RANK]; // it has a factor of the axis
    bool is_begun[FFT_MAX_RANK];  // an earlier one has
    bool is_ended[FFT_MAX_RANK];  // no later one has
    bool is_split[FFT_MAX_RANK];  // into several factors
} fft_place;

// ---- What a solver adds to the passes of a task that it has rewritten

void fft_add_chirps(const fft_task *task, const fft_place *place, fft_pass *pass);
// The last pass so far is at that place. This may add another.
void fft_add_real_steps(const fft_task *task, const fft_place *place, bool postprocesses,
                        fft_draft *draft);
// For the real factor, which is of that axis and length.
void fft_add_real_factor(const fft_task *task, const fft_place *place, int axis, int64_t length,
                         fft_pass *pass);
void fft_share_frames(const fft_task *task, const fft_tile *tile, const tc_device_limits *limits,
                      fft_pass *pass);

// Bluestein's filter for an axis.
fft_view fft_chirp_view(const fft_task_axis *axis);

#endif
