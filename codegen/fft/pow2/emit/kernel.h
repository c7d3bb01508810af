// The generator's files.
#ifndef CODEGEN_FFT_POW2_EMIT_KERNEL_H
#define CODEGEN_FFT_POW2_EMIT_KERNEL_H

// A kernel's source, and its entry for a registry to include as <name>.entry.
void emit_kernel(const char *name, const char *source_path, const char *entry_path);

#endif
