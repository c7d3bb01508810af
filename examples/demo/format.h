// The formats of IQ samples: pairs of little-endian numbers, I first.
#ifndef DEMO_FORMAT_H
#define DEMO_FORMAT_H

#include <stddef.h>
#include <stdint.h>

#include "tcfft.h"

#define FORMAT_NAMES "cu8, cs8, cs16 or cf32"
#define FORMAT_ADVICE "pass --format (FORMAT= from make) with " FORMAT_NAMES

typedef struct {
    const char *name;
    tcfftFormat number;
    size_t bytes;      // of a pair
    double full_scale; // the amplitude of a tone at 0 dBFS
    uint8_t flip;      // the bits to invert in each byte, before it is a `number`
} sample_format;

extern const sample_format CU8, CS8, CS16, CF32;

// By its own name or another program's, in either case. NULL for an unknown name.
const sample_format *format_named(const char *name);
// The same for a name that the user passed. An unknown one ends the program.
const sample_format *format_given(const char *name);

#endif
