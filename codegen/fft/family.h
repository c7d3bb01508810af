// What the generator knows of a kernel family. main.c lists them.
#ifndef CODEGEN_FFT_FAMILY_H
#define CODEGEN_FFT_FAMILY_H

#include <stdbool.h>

typedef struct {
    const char *header; // that declares the type of its entries in the registry
    // Visits the names of the kernels that a build has by default.
    void (*for_each)(void (*visit)(const char *name, void *context), void *context);
    bool (*has_name)(const char *name); // the last family has none
    // Writes a kernel's source, and its entry: a constant of that name, whose `base` is an
    // fft_kernel.
    void (*emit)(const char *name, const char *source_path, const char *entry_path);
} gen_family;

extern const gen_family single_generator, smooth_generator, reg_generator, frames_generator,
    chan_generator, ra_generator;

#endif
