// The solvers, in the order in which they see a task. The last one hands nothing on.
#include "fft/plan/solvers/solvers.h"

fft_solver *const fft_solvers[] = {
    fft_solve_adjoint,      fft_solve_whole,       fft_solve_long_spectrometer,
    fft_solve_short_rows,   fft_solve_right_angle, fft_solve_gradient,
    fft_solve_epilogue,     fft_solve_sums,        fft_solve_prologue,
    fft_solve_staged,       fft_solve_direct,      fft_solve_columns,
    fft_solve_overlap_save, fft_solve_convolution, fft_solve_pairs,
    fft_solve_bluestein,    fft_solve_real,        fft_solve_cooley_tukey};
