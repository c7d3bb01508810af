// WAV and RF64 files with I and Q as their two channels.
#ifndef DEMO_WAV_H
#define DEMO_WAV_H

#include "examples/demo/recording.h"

// With a `format`, the header may be missing.
iq_recording wav_open(const char *path, const sample_format *format);

#endif
