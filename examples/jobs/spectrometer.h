// A spectrometer as one plan: from 8-bit IQ to the power in each channel, summed over frames.
#ifndef JOBS_SPECTROMETER_H
#define JOBS_SPECTROMETER_H

#include <stdlib.h>

#include "examples/jobs/hann.h"
#include "tcfft.h"

// In: [signal][frames × channels] pairs of the format; those of TCFFT_UINT8 lie around 127.5.
// Out: [signal][channels] floats, from the most negative frequency up.
static inline tcfftResult plan_spectrometer(tcfftHandle *plan, tcfftFormat format,
                                            long long channels, long long frames,
                                            long long signals) {
    float *window = hann_window(channels);
    tcfftProblem problem = {
        .size = sizeof problem,
        .n = {channels},
        .batchRank = 1,
        .batch = {signals},
        .inputFormat = format,
        .inputOffset = format == TCFFT_UINT8 ? 127.5 : 0,
        .inputWindow = {window},
        .hop = channels,
        .signalLength = frames * channels,
        .flags = TCFFT_POWER | TCFFT_SUM_FRAMES | TCFFT_FFTSHIFT_OUTPUT,
        .outputFormat = TCFFT_FP32,
    };
    tcfftResult result = tcfftPlan(plan, &problem);
    free(window);
    return result;
}

#endif
