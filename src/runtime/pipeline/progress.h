// Tells a caller how far its call has got, and remembers whether it asked to stop.
#ifndef TC_RUNTIME_PIPELINE_PROGRESS_H
#define TC_RUNTIME_PIPELINE_PROGRESS_H

#include <stdbool.h>

typedef struct {
    int (*report)(void *context, double done); // optional
    void *context;
    bool cancelled; // after which it is not called again
} tc_progress;

// Returns whether to go on.
static inline bool tc_progress_report(tc_progress *progress, double done) {
    if (progress->report && !progress->cancelled)
        progress->cancelled = progress->report(progress->context, done) != 0;
    return !progress->cancelled;
}

#endif
