// One pass in generated code: its tables and functions, and the calls that run a tile through them.
#ifndef CODEGEN_FFT_POW2_EMIT_PASS_H
#define CODEGEN_FFT_POW2_EMIT_PASS_H

#include "codegen/fft/pow2/emit/code.h"

void emit_pass_functions(writer *out, const pass_code *pass);

// The rest is for a body in which `pass` and `tile` point to the arguments and the tile, and in
// a mapped kernel `options` to those.

// Starts to load the tile that the expression `tile` points to.
void emit_load_call(writer *out, const pass_code *pass, const char *tile);
void emit_matrix_declarations(writer *out, const pass_code *pass);
// Loads the matrices, if they are few enough to stay in registers.
void emit_kept_matrices(writer *out, const pass_code *pass);
// Loads what a step needs of the others. It goes before the barrier, which hides the wait.
void emit_matrices_for(writer *out, const pass_code *pass, int step);
// For a pass that is not `ready`: the amax and the C2R pre-processing of the tile in the first
// buffer.
void emit_start(writer *out, const pass_code *pass);
// That, and the barrier between two steps.
void emit_exchange_before(writer *out, const pass_code *pass, int step);
// Runs the steps [first, end) in `buffer`, with barriers between them.
void emit_steps(writer *out, const pass_code *pass, int first, int end, const char *buffer);
void emit_step_call(writer *out, const pass_code *pass, int step, const char *buffer,
                    const char *target);
// The epilogue. Unless the last step has stored the tile, post-processes it for an R2C and stores
// it.
void emit_finish(writer *out, const pass_code *pass, const char *buffer);

// "16 16 | 8": a bar is an exchange, a double bar one between blocks, and a dot joins a tail.
text pass_radices(const gen_schedule *schedule);

#endif
