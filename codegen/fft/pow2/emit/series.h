// The real steps of tiles that lack the mirror images, or have them in other columns.
// fft/kernels/pow2/device/preprocess.h and column_pairs.h have their arithmetic.
#ifndef CODEGEN_FFT_POW2_EMIT_SERIES_H
#define CODEGEN_FFT_POW2_EMIT_SERIES_H

#include "codegen/fft/pow2/layout/schedule.h"

// Defines <prefix>prefetch(), and <prefix>load_preprocessed(), which waits for its data.
void emit_preprocessing_load(writer *out, const char *prefix, const gen_schedule *schedule);
// Defines <prefix>load_column_pairs(), which starts copies as <prefix>load() does.
void emit_column_pair_load(writer *out, const char *prefix, const gen_schedule *schedule);
// Defines <prefix>store_postprocessed(). In a cluster it also reads the other blocks' buffers.
void emit_postprocessing_store(writer *out, const char *prefix, const gen_schedule *schedule);

#endif
