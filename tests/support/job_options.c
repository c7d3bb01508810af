#include "tests/support/job_options.h"

#include "tests/support/suites.h"

const float *window_for(int axis) {
    static float window[(1 << 21) + 3];
    for (int i = window[0] == 0 ? 0 : COUNT(window); i < COUNT(window); i++)
        window[i] = 0.5F + 0.25F * (float)(i % 7);
    return window + axis;
}

static void add_axis_option(test_random *random, test_job *job, int axis, int option) {
    tcfftProblem *p = &job->problem;
    const int inputs = (int)job_whole_shape(job, INPUT_SIDE).n[axis];
    const int outputs = (int)job_whole_shape(job, OUTPUT_SIDE).n[axis];
    if (option == WITH_WINDOW && p->type != TCFFT_C2R)
        p->inputWindow[axis] = window_for(axis);
    if (option == WITH_OUT_WINDOW && p->type != TCFFT_R2C)
        p->outputWindow[axis] = window_for(axis);
    if (option == WITH_PAD && (p->type != TCFFT_C2R || axis == p->rank - 1))
        p->inputLength[axis] = random_between(random, (inputs + 1) / 2, inputs);
    if (option == WITH_CROP) {
        p->outputLength[axis] = random_between(random, (outputs + 1) / 2, outputs);
        p->outputStart[axis] = random_between(random, 0, outputs - (int)p->outputLength[axis]);
    }
}

void add_option(test_random *random, test_job *job, int option) {
    tcfftProblem *p = &job->problem;
    const bool is_real[] = {job_is_real(job, INPUT_SIDE), job_is_real(job, OUTPUT_SIDE)};
    const bool has_power = job_has(job, TCFFT_POWER);
    if (option <= WITH_BFLOATS)
        p->inputFormat = (const tcfftFormat[]){TCFFT_UINT8, TCFFT_INT16, TCFFT_BF16}[option];
    p->inputOffset = p->inputFormat == TCFFT_UINT8 ? 127.5 : 0;
    if (option == WITH_POWER && !is_real[OUTPUT_SIDE] && !job_has(job, TCFFT_PLANAR_OUTPUT))
        p->flags |= TCFFT_POWER;
    if (option == WITH_WIDE || option == WITH_BFLOATS || job_has(job, TCFFT_POWER))
        p->outputFormat =
            option == WITH_WIDE || job_has(job, TCFFT_POWER) ? TCFFT_FP32 : TCFFT_BF16;
    if (option == WITH_SHIFTS)
        p->flags |= (p->rank > 1 || p->type != TCFFT_C2R ? TCFFT_IFFTSHIFT_INPUT : 0) |
                    (p->rank > 1 || p->type != TCFFT_R2C ? TCFFT_FFTSHIFT_OUTPUT : 0);
    if (option == WITH_PLANES)
        p->flags |= (is_real[INPUT_SIDE] ? 0 : TCFFT_PLANAR_INPUT) |
                    (is_real[OUTPUT_SIDE] || has_power ? 0 : TCFFT_PLANAR_OUTPUT);
    job->watches_overflow |= option == WITH_FLAG;
    for (int axis = 0; axis < p->rank; axis++)
        add_axis_option(random, job, axis, option);
}
