// Jobs for the kernels that do a whole STFT, or its inverse.
#ifndef TESTS_SUPPORT_FRAME_JOBS_H
#define TESTS_SUPPORT_FRAME_JOBS_H

#include "tests/support/job_kernels.h"

// How a kernel's name starts, and the length that follows.
typedef struct {
    const char *kind;
    long long length;
} frame_kernel;

enum { FRAME_KERNELS = 31, FORWARD_FRAME_KERNELS = 15 }; // the forward ones come first
frame_kernel frame_kernel_at(int index);

// Two signals of so many centred frames, under a window that is good until the next call. The
// forward job reflects its edges and stores power, and the inverse one divides by the window. It
// is planned for many more signals, since a small call may be quicker on other kernels.
test_job frame_job(frame_kernel kernel, long long hop, long long frames);
// Gives a forward job so many triangular bands.
test_job with_bands(test_job job, long long bands);
// It keeps its precision. Two of the integer formats get an offset.
test_job from_format(test_job job, tcfftFormat format);
// It stores that format, and no power.
test_job as_complex(test_job job, tcfftFormat format);

// Fails the test unless the job's plan has that kernel.
void expect_frame_kernel(const test_job *job, frame_kernel kernel);

#endif
