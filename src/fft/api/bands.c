#include "fft/api/bands.h"

#include <float.h>
#include <math.h>

#include "fft/api/arguments.h"

static tc_status read_weights(const tcfftProblem *options, fft_problem *problem) {
    const int64_t values = fft_problem_length(problem, 0, FFT_OUTPUT);
    TC_TRY(fft_check_size(options->bands, 1, (INT64_C(1) << FFT_MAX_POINTS_LOG2) / values, "bands",
                          -1, "for the limit of 2^27 weights"));
    TC_TRY(TC_CHECK_NOT_NULL(options->bandWeights, "bandWeights",
                             "a row on the host for each band, with a weight for each value"));
    for (int64_t i = 0; i < options->bands * values; i++)
        if (!isfinite(options->bandWeights[i]))
            return TC_FAIL(TC_INVALID_VALUE, "bandWeights[%lld] is %g; a weight must be finite",
                           (long long)i, options->bandWeights[i]);
    problem->bands.count = options->bands;
    problem->bands.weights = options->bandWeights;
    return TC_OK;
}

tc_status fft_read_bands(const tcfftProblem *options, fft_problem *problem) {
    const char *obstacle = !problem->power ? "TCFFT_POWER is not; it applies to power only"
                           : problem->rank > 1 || fft_problem_filters(problem)
                               ? "it applies to transforms of rank 1 only; clear it"
                           : problem->frames.summed
                               ? "so is TCFFT_SUM_FRAMES, and it applies to single frames only"
                               : NULL;
    if (obstacle)
        return FFT_CHECK_UNSET(obstacle, FFT_FIELD(options, bands), FFT_FIELD(options, bandWeights),
                               FFT_FIELD(options, logFloor));
    if (options->logFloor != 0 && !(options->logFloor >= FLT_MIN && options->logFloor <= FLT_MAX))
        return TC_FAIL(TC_INVALID_VALUE, "logFloor is %g; it must be from %g to %g, or 0 for none",
                       options->logFloor, FLT_MIN, FLT_MAX);
    problem->bands.log_floor = (float)options->logFloor;
    return options->bands ? read_weights(options, problem)
                          : FFT_CHECK_UNSET("bands is 0; set it to the weights' rows",
                                            FFT_FIELD(options, bandWeights));
}
