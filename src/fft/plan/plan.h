// A problem as launches. Making one needs no device, only its limits.
#ifndef FFT_PLAN_PLAN_H
#define FFT_PLAN_PLAN_H

#include "fft/plan/search/search.h"

// Launches that each chunk of a batch goes through in turn.
typedef struct {
    int count;
    fft_launch **launches; // among the plan's
    int64_t batch[FFT_BATCH_AXES], chunk[FFT_BATCH_AXES];
    int64_t rows;                // of sums that a signal has, if it has any
    bool has_only_sums;          // in its workspace
    size_t offsets[FFT_BUFFERS]; // of the buffers that hold one chunk
    size_t bytes;                // of all of those
} fft_sequence;

// The first sequences transform each axis' chirp, when the plan is loaded. A call runs the
// filter's, which may instead find a window's amax, and then the data's. For the gradient of taps,
// the filter's comes last.
enum { FFT_FILTER_SEQUENCE = FFT_MAX_RANK, FFT_DATA_SEQUENCE, FFT_SEQUENCES };
enum { FFT_MAX_LAUNCHES = 2 * FFT_SEQUENCES * FFT_MAX_PASSES };

// The workspace holds the buffers that last for a call, and then those of the running sequence.
typedef struct {
    fft_sequence sequences[FFT_SEQUENCES];
    size_t offsets[FFT_BUFFERS]; // of the call's buffers there, and of chirps after the tables
    size_t sequence_offset, workspace_bytes;
} fft_schedule;

typedef struct {
    fft_problem problem;
    int schedule_count;
    fft_schedule schedules[2]; // the second is for calls in place, where those differ
    int launch_count;
    fft_launch *launches[FFT_MAX_LAUNCHES];
    fft_tables tables;
    size_t device_bytes; // of the tables and the chirps' spectra
    size_t setup_bytes;  // of the workspace in which those are made
    size_t workspace_bytes;
} fft_plan;

// `only` is as in fft_search. The plan needs fft_plan_free even if this fails.
tc_status fft_plan_make(const fft_problem *problem, const tc_device_limits *limits,
                        const fft_kernel *const *only, fft_plan *plan);
void fft_plan_free(fft_plan *plan);

static inline const fft_schedule *fft_schedule_for(const fft_plan *plan, bool in_place) {
    return &plan->schedules[in_place && plan->schedule_count > 1];
}

// Where a schedule's part of a prepared spectrum starts: the buffers that last for a call. With the
// count of schedules, the bytes of all.
static inline size_t fft_spectrum_offset(const fft_plan *plan, int schedule) {
    size_t bytes = 0;
    for (int i = 0; i < schedule; i++)
        bytes += plan->schedules[i].sequence_offset;
    return bytes;
}

// As snprintf: returns the length of the whole text.
size_t fft_plan_describe(const fft_plan *plan, char *text, size_t capacity);

#endif
