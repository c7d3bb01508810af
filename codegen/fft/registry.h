// The tables through which the planners find a build's kernels.
#ifndef CODEGEN_FFT_REGISTRY_H
#define CODEGEN_FFT_REGISTRY_H

// It includes each kernel's entry file.
void emit_registry(const char *path, int count, char *const names[]);

#endif
