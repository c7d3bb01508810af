// A file of IQ samples. Its extension says how to open it; its samples are never inspected.
#ifndef DEMO_RECORDING_H
#define DEMO_RECORDING_H

#include <stdint.h>
#include <stdio.h>

#include "examples/demo/format.h"

typedef struct {
    FILE *file; // at the first sample
    const sample_format *format;
    const char *format_origin; // such as "from the extension"
    double rate;               // samples a second, or 0 if the file does not say
    uint64_t bytes;            // of samples, or 0 if they run to the file's end
} iq_recording;

// A `format` overrides the file's own, and may be NULL. Ends the program on a bad file.
iq_recording recording_open(const char *path, const sample_format *format);

#endif
