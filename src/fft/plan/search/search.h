// The one search. Solvers rewrite a task in each way that they know, and hand the results on. What
// ends as passes is a draft. The kernel families price each draft, and the cheapest wins.
#ifndef FFT_PLAN_SEARCH_SEARCH_H
#define FFT_PLAN_SEARCH_SEARCH_H

#include "fft/kernels/family.h"

enum {
    FFT_MAX_TILES = 8,
    FFT_MAX_PASSES = 4 * FFT_MAX_TILES, // there and back for two inputs, with what loads and stores
    FFT_MAX_DEPTH = 4                   // a sum, a prologue, real pairs, and their FFT
};

typedef struct {
    int count;
    fft_tile tiles[FFT_MAX_TILES];
} fft_factorization;

struct fft_search;

typedef struct fft_draft {
    double cost;
    // Submits the passes that make its filter's spectrum. NULL leaves that to fft_solve_spectrum.
    void (*prepare)(struct fft_search *search, const struct fft_draft *data);
    // For the gradient of taps: submits the passes from its sums to those. Returns the sums' bytes.
    size_t (*finish)(struct fft_search *search, const struct fft_draft *data);
    bool overwrites; // in place, it would overwrite input that it has yet to read
    fft_view taps;   // for that, where the task below is a child's with a filter of its own
    double scale;    // its task's, which its passes and its child plans inherit
    int sign;        // likewise
    // The innermost task that needs spectra, and its factorization unless child plans do its FFTs.
    fft_task task;
    fft_factorization factorization;
    int64_t room[2]; // unless 0, the most signals and frames in a chunk, whatever the budget
    int64_t batch[FFT_BATCH_AXES], chunk[FFT_BATCH_AXES];
    int64_t bytes[FFT_BUFFERS]; // of those that hold one chunk
    int count;
    fft_pass passes[FFT_MAX_PASSES];
} fft_draft;

// A child plan's search is the next element of the same array.
typedef struct fft_search {
    const fft_problem *problem;
    const tc_device_limits *limits;
    const fft_kernel *const *only; // NULL, or a NULL-terminated list of the launches to take
    int64_t most_bytes;            // of workspace, that the manual promises this problem; or -1
    int depth;
    fft_draft trial, best;
} fft_search;

// The problems that are promised a small workspace are promised no tables either.
static inline bool fft_may_use(const fft_search *search, const fft_family *family) {
    return search->most_bytes < 0 || !family->needs_tables;
}

// Hands the task to the next solver.
void fft_solve(fft_search *search, const fft_task *task);
// A fresh search beside this one.
fft_search *fft_begin_child(fft_search *search);

// Empties the trial draft, for a task.
fft_draft *fft_begin_draft(fft_search *search, const fft_task *task);
fft_pass *fft_add_pass(fft_draft *draft, fft_action action, const fft_view *in,
                       const fft_view *out);
// Appends the cheapest passes for a task of its own to the trial draft. False if there are none, or
// no room for them and two more.
bool fft_add_child(fft_search *search, fft_task task);
// The same for the best draft that the child's search has now.
bool fft_adopt_child(fft_search *search);
// Prices the trial draft, and keeps it if it is the best so far.
void fft_submit(fft_search *search);

enum { FFT_BUFFER_ALIGNMENT = 256 };

// Sets the draft's chunk and bytes, and its passes' batch and strides in the workspace. False if
// one transform alone takes more than `most_bytes`, or where that is -1, than the budget and 9
// bytes a point.
bool fft_lay_out_workspace(fft_draft *draft, const tc_device_limits *limits, int64_t most_bytes);

typedef void fft_solver(fft_search *search, fft_task *task);
extern fft_solver *const fft_solvers[];        // in plan/solvers/solvers.c
extern const fft_family *const fft_families[]; // in plan/families.c; it ends with NULL

#endif
