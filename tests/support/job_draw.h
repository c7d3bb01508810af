// Random jobs, over every option of tcfftProblem.
#ifndef TESTS_SUPPORT_JOB_DRAW_H
#define TESTS_SUPPORT_JOB_DRAW_H

#include "tests/support/job.h"

enum { DRAWN_WINDOW_LOG2 = 21 };

// A third of the jobs get FP32 arithmetic, and half of those FP32 on both sides too.
void draw_precision(test_random *random, test_job *job);

// A transform has at most 2^`largest_log2` points, which is no more than a window may have.
// It has no scale yet.
test_job draw_job(test_random *random, int largest_log2);

// The same with at least one of: int4, int8 output, a polyphase sum, bands, a logarithm, a
// cross-spectrum, a causal mode, gates and a prepared filter.
test_job draw_whole_job(test_random *random, int largest_log2);

typedef struct {
    enum { FOR_TRANSFORM, FOR_FILTER, FOR_FRAMES, FOR_OVERLAP_ADD } purpose;
    long long length;
    bool is_radio; // bytes, and a polyphase sum is critically sampled
} job_aim;

// Of rank 1, with or without those options, and mostly planned for a large batch.
test_job draw_aimed_job(test_random *random, job_aim aim);
// A filter's job with a flag for either gradient, and at least 64 values of that. `aim` may be
// NULL.
test_job draw_gradient_job(test_random *random, const job_aim *aim);
// Overlapping triangles that widen, as mel's do. They are good until the next call.
const float *triangular_bands(long long bands, long long values);

// Runs the job on noise of any magnitude that its formats allow, at a scale to suit, and holds it
// to the library's bound.
void expect_drawn_job_right(test_random *random, test_job job);

// The same two for jobs without options, which may be larger and come through any planning call.
// A batch has about twice 2^`largest_log2` points at most.
test_job draw_plain_job(test_random *random, int largest_log2);
void expect_plain_draw_right(test_random *random, test_job job);

#endif
