// The mixed-radix kernels. Their code is in src/fft/kernels/, and the generator fixes its
// constants.
#ifndef CODEGEN_FFT_SMOOTH_H
#define CODEGEN_FFT_SMOOTH_H

#include <stdbool.h>

void smooth_for_each(void (*visit)(const char *name, void *context), void *context);
bool smooth_has_name(const char *name);
void smooth_emit_kernel(const char *name, const char *source_path, const char *entry_path);

#endif
