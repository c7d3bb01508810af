// A stream of radio samples, from a recording or synthesised.
#ifndef DEMO_SOURCE_H
#define DEMO_SOURCE_H

#include <stdint.h>

#include "examples/demo/recording.h"

typedef struct {
    const char *name;
    iq_recording recording; // with no file for the synthesised signal
    uint64_t bytes_read;
    uint64_t not_finite; // samples that were read as 0, as one would spoil every bin
} iq_source;

// A NULL path gives the synthesised signal, and a NULL format the file's own. These end the program
// on a bad file.
iq_source source_open(const char *path, const sample_format *format);
// Returns whole samples; fewer than `capacity` only at the end.
size_t source_read(iq_source *source, void *samples, size_t capacity);
void source_close(iq_source *source);

#endif
