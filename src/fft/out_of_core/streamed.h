// A plan for host data, within a budget of device memory. It runs one call at a time.
#ifndef FFT_OUT_OF_CORE_STREAMED_H
#define FFT_OUT_OF_CORE_STREAMED_H

#include "fft/exec.h"
#include "runtime/pipeline/progress.h"

enum { FFT_MAX_STREAMED_POINTS_LOG2 = 32 };

typedef struct fft_streamed fft_streamed;

tc_status fft_streamed_create(const fft_problem *problem, const tc_device *device, size_t budget,
                              fft_streamed **streamed);
void fft_streamed_destroy(fft_streamed *streamed);

// The device memory that a call needs as its workspace.
size_t fft_streamed_workspace_bytes(const fft_streamed *streamed);
// As snprintf.
size_t fft_streamed_describe(const fft_streamed *streamed, char *text, size_t capacity);

// Waits for the call's stream, and returns when the whole batch is done or the call has stopped:
// `*done` transforms are then whole. `filter_bytes` is the size of one channel's filter.
tc_status fft_streamed_run(fft_streamed *streamed, const fft_call *call, size_t filter_bytes,
                           tc_progress *progress, int64_t *done);

#endif
