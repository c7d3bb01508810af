// A plan bound to a device, with its kernels loaded. Calls only read it, so threads may share it.
#ifndef FFT_EXEC_H
#define FFT_EXEC_H

#include "fft/plan/plan.h"

typedef struct fft_transform {
    fft_plan plan;
    tc_device device;
    uint8_t *tables; // on the device; NULL if it has none
    bool is_idle;    // for good, so that destroying it need not wait for the device
} fft_transform;

// Plans within `device->limits`. `only` is as in fft_search.
tc_status fft_transform_create(const fft_problem *problem, const fft_kernel *const *only,
                               const tc_device *device, fft_transform **transform);
void fft_transform_destroy(fft_transform *transform);

// Gives the sizes of the plan that fft_transform_create would make. It leaves nothing to free.
tc_status fft_transform_estimate(const fft_problem *problem, const tc_device *device,
                                 fft_plan *plan);

// One execution, already checked: `in` and `out` are the same or do not overlap.
typedef struct {
    const void *in;
    void *out;
    void *workspace; // aligned to 16; may be NULL if the call's schedule has none
    void *stream;
    const void *filter;                    // if the problem has one
    void *overflow_flag;                   // NULL unless the problem flags overflow
    const float *window;                   // if the problem's frames take one from each call
    const void *second_in, *gates[FFT_IO]; // likewise
    const void *spectrum; // NULL, or what a call that prepares has made of the filter
    // Unless 0, the call only makes `out` that spectrum, as far as this schedule less 1 has it.
    int prepares;
    // NULL, or the problem with this call's frames, signal length and batch strides.
    const fft_problem *shortened;
    int64_t batch; // up to the planned count, in whole steps of the first batch axis
    double scale;
    bool inverse;
    bool is_followed; // of its last launch, as in tc_device_launch
} fft_call;

static inline bool fft_call_is_in_place(const fft_call *call) {
    return call->prepares ? call->prepares > 1 : call->in == call->out;
}

tc_status fft_transform_run(const fft_transform *transform, const fft_call *given);
// Makes the chirps' spectra, in `setup_bytes` of workspace.
tc_status fft_transform_set_up(const fft_transform *transform, void *workspace, void *stream);

#endif
