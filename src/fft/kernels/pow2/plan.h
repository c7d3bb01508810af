// A problem and a route, laid out as launches. Making one needs no device.
#ifndef FFT_KERNELS_POW2_PLAN_H
#define FFT_KERNELS_POW2_PLAN_H

#include "fft/kernels/pow2/pass.h"
#include "fft/kernels/pow2/route.h"

// The passes of one placement. They meet in the output if they can. If they would overwrite input
// that is still needed, they meet in the workspace's slots, each of which holds one transform.
typedef struct {
    fft_problem problem; // as this placement sees it
    pow2_geometry geometry;
    int64_t slots;    // 0 if the passes meet in the output
    int portion_axis; // the batch axis that goes through them
    pow2_pass_plan passes[POW2_MAX_KERNELS];
} pow2_course;

typedef struct {
    fft_problem problem;
    pow2_route route;
    int pass_count;         // unfolding included, where it has a kernel to itself
    pow2_course courses[2]; // out of place, and in place
    int lead;               // of a relay's first pass, in its tiles
    int ring_length;        // how many transforms a relay may have between its passes
    size_t counter_bytes;   // at the start of the workspace, before the slots
    size_t workspace_bytes;
} fft_plan;

tc_status fft_plan_make(const fft_problem *problem, const pow2_route *route,
                        const tc_device_limits *limits, fft_plan *plan);

// As snprintf: returns the length of the whole text.
size_t fft_plan_describe(const fft_plan *plan, char *text, size_t capacity);

// The blocks that the kernel which unfolds takes for so many transforms.
int64_t pow2_postprocessing_blocks(const pow2_spectrum *spectrum, int64_t transforms);

#endif
