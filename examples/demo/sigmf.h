// SigMF recordings: raw samples in NAME.sigmf-data, which NAME.sigmf-meta describes.
#ifndef DEMO_SIGMF_H
#define DEMO_SIGMF_H

#include "examples/demo/recording.h"

// `path` is either file. With a `format`, the description may be missing.
iq_recording sigmf_open(const char *path, const sample_format *format);

#endif
