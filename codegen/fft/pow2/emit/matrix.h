// The DFT matrices of a pass, as tables in the order that lanes and registers need.
#ifndef CODEGEN_FFT_POW2_EMIT_MATRIX_H
#define CODEGEN_FFT_POW2_EMIT_MATRIX_H

#include "codegen/fft/pow2/layout/schedule.h"

enum { MATRIX_WORDS = 2 * 4 * 32 * 4 }; // [direction][block][lane][word]

typedef struct {
    int blocks;  // 16x16 operands: 1 for radix 8, 4 for radix 16
    double gain; // a factor on every entry that makes them round better
    uint32_t words[MATRIX_WORDS];
} gen_matrix;

typedef struct {
    int count;
    gen_matrix distinct[MAX_STEPS * MAX_STAGES];
    gen_matrix bf16;                     // the first stage's, for reading that format
    int of_stage[MAX_STEPS][MAX_STAGES]; // -1 for a stage without a product
} gen_matrices;

// Whether the first two stages have one matrix, whose format BF16 must then change between them.
static inline bool matrices_swap_in_step(const gen_matrices *all) {
    return all->of_stage[0][0] == 0 && all->of_stage[0][1] == 0;
}

void matrices_collect(const gen_schedule *schedule, gen_matrices *all);
// Defines <prefix>table<i> for each. The first stage's is followed by its BF16 form.
void emit_matrix_tables(writer *out, const char *prefix, const gen_matrices *all);
// Loads matrix<number>. The expression `bf16`, 0 or 1, chooses its form.
void emit_matrix_load(writer *out, const char *prefix, const gen_matrices *all, int number,
                      const char *bf16);

#endif
