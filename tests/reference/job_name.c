#include <stdio.h>
#include <string.h>

#include "tests/reference/job_spec.h"

static _Thread_local char name[1200];

static void append(const char *text) {
    size_t length = strlen(name);
    (void)snprintf(name + length, sizeof name - length, "%s", text);
}

static void append_number(const char *field, double value) {
    char text[80];
    (void)snprintf(text, sizeof text, " %s=%.15g", field, value);
    if (value != 0)
        append(text);
}

static void append_list(const char *field, const long long *values) {
    int count = values[2] ? 3 : values[1] ? 2 : values[0] != 0;
    for (int i = 0; i < count; i++) {
        char text[80];
        (void)snprintf(text, sizeof text, "%s%s%s%lld", i ? "" : " ", i ? "" : field, i ? "," : "=",
                       values[i]);
        append(text);
    }
}

static void append_word(const char *word) {
    append(name[0] ? " " : "");
    append(word);
}

#define NUMBER(owner, field) append_number(#field, (double)(owner)->field)
#define LIST(field) append_list(#field, p->field)

static void append_kind(const test_job *job) {
    static const char *const modes[] = {"CIRCULAR", "FULL", "SAME", "VALID", "CAUSAL"};
    static const char *const flags[] = {
        "OUT_OF_PLACE_ONLY", "PLANAR_INPUT",    "PLANAR_OUTPUT",    "IFFTSHIFT_INPUT",
        "FFTSHIFT_OUTPUT",   "POWER",           "CENTER_FRAMES",    "REFLECT_EDGES",
        "SUM_FRAMES",        "OVERLAP_ADD",     "DIVIDE_BY_WINDOW", "FILTER_PER_CHANNEL",
        "VARIABLE_LENGTH",   "WINDOW_PER_CALL", "TRACK_CALLS",      "POLYPHASE",
        "CROSS_SPECTRUM",    "GATE_INPUT",      "GATE_OUTPUT",      "DATA_GRADIENT",
        "FILTER_GRADIENT",   "REAL_INPUT"};
    const tcfftProblem *p = &job->problem;
    append_word(job_is_real(job, INPUT_SIDE) ? "R2" : "C2");
    append(job_is_real(job, OUTPUT_SIDE) ? "R" : "C");
    append_word(format_name(p->inputFormat));
    append_word("to");
    append_word(format_name(p->outputFormat));
    if (p->precision != TCFFT_PRECISION_AUTO)
        append_word(p->precision == TCFFT_PRECISION_HALF ? "HALF" : "SINGLE");
    if (job_filters(job)) {
        append_word(p->operation == TCFFT_CONVOLVE ? "CONVOLVE" : "CORRELATE");
        append_word(modes[p->mode]);
        append_word(format_name(p->filterFormat));
    }
    for (size_t bit = 0; bit < sizeof flags / sizeof *flags; bit++)
        if (job_has(job, 1U << bit))
            append_word(flags[bit]);
}

const char *job_name(const test_job *job) {
    const tcfftProblem *p = &job->problem;
    name[0] = '\0';
    if (job->origin)
        append_word(job->origin);
    append_kind(job);
    LIST(n);
    LIST(batch);
    LIST(filterLength);
    LIST(inputStart);
    LIST(inputLength);
    LIST(outputStart);
    LIST(outputLength);
    append_list("inputWindow",
                (long long[]){!!p->inputWindow[0], !!p->inputWindow[1], !!p->inputWindow[2]});
    append_list("outputWindow",
                (long long[]){!!p->outputWindow[0], !!p->outputWindow[1], !!p->outputWindow[2]});
    NUMBER(p, inputOffset);
    NUMBER(p, hop);
    NUMBER(p, signalLength);
    NUMBER(p, frames);
    NUMBER(p, frameStride);
    NUMBER(p, bands);
    NUMBER(p, logFloor);
    LIST(inputStride);
    LIST(inputBatchStride);
    NUMBER(p, inputPlane);
    LIST(outputStride);
    LIST(outputBatchStride);
    NUMBER(p, outputPlane);
    append_number("executed", (double)job->batch);
    append_list("offsets", (long long[]){job->offset[0], job->offset[1], 0});
    NUMBER(job, scale);
    NUMBER(job, planner);
    NUMBER(job, inverse);
    NUMBER(job, in_place);
    NUMBER(job, watches_overflow);
    NUMBER(job, small_chip);
    NUMBER(job, shuffle);
    NUMBER(job, prepares);
    NUMBER(job, window_per_call);
    NUMBER(job, planned_length);
    NUMBER(job, planned_frames);
    return name;
}
