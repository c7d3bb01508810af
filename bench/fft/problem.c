#include "bench/fft/problem.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "examples/support/fail.h"

const char PROBLEM_SYNTAX[] =
    "A problem is a shape and any of these words, joined by colons: 4096, r2c:fp32:256x256,\n"
    "int8:1024:window:hop=1024:signal=2^18:power:sum. Lengths are slowest first, and any number\n"
    "may be written as 2^12. A+B is two problems that run one after the other.\n"
    "\n"
    "  kind     c2c (the default), inverse, r2c, c2r, r2r (for a filter)\n"
    "  formats  fp16 (the default), bf16, fp32; int8, uint8, int16, int4 (input); in=F, out=F,\n"
    "           out=int8, offset=X (127.5 with uint8), precision=half or single, scale=X\n"
    "  batch    batch=AxBxC; channels=N, a last batch axis; columns, which interleaves as many\n"
    "           transforms as the shape's last number, as in columns:256x8001\n"
    "  layout   in-place, out-of-place-only, in-planar, in-plane=N, in-stride=AxBxC,\n"
    "           in-batch-stride=AxBxC, the same four with out-, and frame-stride=N\n"
    "  load     window, ifftshift, in-length=AxBxC, pad (half of each axis is zeros),\n"
    "           polyphase=N (a frame has N blocks of n samples, which are summed)\n"
    "  store    out-window, fftshift, out-start=AxBxC, out-length=AxBxC, crop (to half of each\n"
    "           axis), power, bands=N (mel's, at 16 kHz), log-floor=X, flag\n"
    "  frames   hop=N, signal=N, frames=N, center, reflect, sum, overlap-add, divide,\n"
    "           variable-length, window-per-call, cross-spectrum (of two inputs, with sum)\n"
    "  filter   convolve, correlate, taps=AxBxC, filter=F, per-channel, in-gate, out-gate,\n"
    "           prepared (the taps' transform is not timed), and a mode: circular (the default),\n"
    "           full, same, valid or causal\n"
    "  other    track-calls; budget=BYTES, for pinned host data, or pageable\n";

// A problem, and the words that depend on the rest of it.
typedef struct {
    bench_problem made;
    bool names_output, columns, pads, crops;
    long long channels, blocks;
} spelling;

typedef enum { SWITCH, BITS, CHOICE, FORMAT, REAL, COUNTS } word_kind;

#define OWN(field) offsetof(spelling, field)
#define API(field) OWN(made.job.problem.field)

// `value` is the bits, the choice, or the most counts.
static const struct {
    const char *word;
    word_kind kind;
    int value;
    size_t field;
} WORDS[] = {
    {"c2c", CHOICE, TCFFT_C2C, API(type)},
    {"r2c", CHOICE, TCFFT_R2C, API(type)},
    {"c2r", CHOICE, TCFFT_C2R, API(type)},
    {"r2r", CHOICE, TCFFT_R2R, API(type)},
    {"inverse", SWITCH, 0, OWN(made.job.inverse)},
    {"in=", FORMAT, 0, API(inputFormat)},
    {"out=", FORMAT, 0, API(outputFormat)},
    {"offset=", REAL, 0, API(inputOffset)},
    {"precision=half", CHOICE, TCFFT_PRECISION_HALF, API(precision)},
    {"precision=single", CHOICE, TCFFT_PRECISION_SINGLE, API(precision)},
    {"scale=", REAL, 0, OWN(made.job.scale)},
    {"batch=", COUNTS, 3, API(batch)},
    {"channels=", COUNTS, 1, OWN(channels)},
    {"columns", SWITCH, 0, OWN(columns)},
    {"in-place", SWITCH, 0, OWN(made.job.in_place)},
    {"out-of-place-only", BITS, TCFFT_OUT_OF_PLACE_ONLY, API(flags)},
    {"in-planar", BITS, TCFFT_PLANAR_INPUT, API(flags)},
    {"in-plane=", COUNTS, 1, API(inputPlane)},
    {"in-stride=", COUNTS, 3, API(inputStride)},
    {"in-batch-stride=", COUNTS, 3, API(inputBatchStride)},
    {"out-planar", BITS, TCFFT_PLANAR_OUTPUT, API(flags)},
    {"out-plane=", COUNTS, 1, API(outputPlane)},
    {"out-stride=", COUNTS, 3, API(outputStride)},
    {"out-batch-stride=", COUNTS, 3, API(outputBatchStride)},
    {"frame-stride=", COUNTS, 1, API(frameStride)},
    {"window", SWITCH, 0, OWN(made.windows[INPUT_SIDE])},
    {"ifftshift", BITS, TCFFT_IFFTSHIFT_INPUT, API(flags)},
    {"in-length=", COUNTS, 3, API(inputLength)},
    {"pad", SWITCH, 0, OWN(pads)},
    {"polyphase=", COUNTS, 1, OWN(blocks)},
    {"out-window", SWITCH, 0, OWN(made.windows[OUTPUT_SIDE])},
    {"fftshift", BITS, TCFFT_FFTSHIFT_OUTPUT, API(flags)},
    {"out-start=", COUNTS, 3, API(outputStart)},
    {"out-length=", COUNTS, 3, API(outputLength)},
    {"crop", SWITCH, 0, OWN(crops)},
    {"power", BITS, TCFFT_POWER, API(flags)},
    {"bands=", COUNTS, 1, API(bands)},
    {"log-floor=", REAL, 0, API(logFloor)},
    {"flag", SWITCH, 0, OWN(made.job.watches_overflow)},
    {"hop=", COUNTS, 1, API(hop)},
    {"signal=", COUNTS, 1, API(signalLength)},
    {"frames=", COUNTS, 1, API(frames)},
    {"center", BITS, TCFFT_CENTER_FRAMES, API(flags)},
    {"reflect", BITS, TCFFT_REFLECT_EDGES, API(flags)},
    {"sum", BITS, TCFFT_SUM_FRAMES, API(flags)},
    {"overlap-add", BITS, TCFFT_OVERLAP_ADD, API(flags)},
    {"divide", BITS, TCFFT_DIVIDE_BY_WINDOW, API(flags)},
    {"variable-length", BITS, TCFFT_VARIABLE_LENGTH, API(flags)},
    {"window-per-call", BITS, TCFFT_WINDOW_PER_CALL, API(flags)},
    {"cross-spectrum", BITS, TCFFT_CROSS_SPECTRUM, API(flags)},
    {"convolve", CHOICE, TCFFT_CONVOLVE, API(operation)},
    {"correlate", CHOICE, TCFFT_CORRELATE, API(operation)},
    {"taps=", COUNTS, 3, API(filterLength)},
    {"filter=", FORMAT, 0, API(filterFormat)},
    {"per-channel", BITS, TCFFT_FILTER_PER_CHANNEL, API(flags)},
    {"in-gate", BITS, TCFFT_GATE_INPUT, API(flags)},
    {"out-gate", BITS, TCFFT_GATE_OUTPUT, API(flags)},
    {"prepared", SWITCH, 0, OWN(made.job.prepares)},
    {"circular", CHOICE, TCFFT_CIRCULAR, API(mode)},
    {"full", CHOICE, TCFFT_FULL, API(mode)},
    {"same", CHOICE, TCFFT_SAME, API(mode)},
    {"valid", CHOICE, TCFFT_VALID, API(mode)},
    {"causal", CHOICE, TCFFT_CAUSAL, API(mode)},
    {"track-calls", BITS, TCFFT_TRACK_CALLS, API(flags)},
    {"budget=", COUNTS, 1, API(memoryBudget)},
    {"pageable", SWITCH, 0, OWN(made.pageable)},
};

const char *scan_count(const char *text, long long *count) {
    bool is_power = text[0] == '2' && text[1] == '^';
    const char *digits = is_power ? text + 2 : text;
    if (!isdigit((unsigned char)*digits))
        return NULL;
    char *end = NULL;
    long long value = strtoll(digits, &end, 10);
    if (is_power && value > 62)
        return NULL;
    *count = is_power ? 1LL << value : value;
    return *count <= MAX_CALL_POINTS ? end : NULL;
}

// Returns how many there were, or 0 if the text is anything else.
static int read_counts(const char *text, long long *counts, int most) {
    for (int found = 0; found < most && (text = scan_count(text, &counts[found])); found++)
        if (*text++ != 'x')
            return text[-1] ? 0 : found + 1;
    return 0;
}

static bool read_format(const char *text, tcfftFormat *format) {
    for (int known = 0; known <= TCFFT_INT4; known++)
        if (strcasecmp(text, format_name((tcfftFormat)known)) == 0) {
            *format = (tcfftFormat)known;
            return true;
        }
    return false;
}

static bool read_value(const char *text, word_kind kind, int value, void *field) {
    if (kind == FORMAT)
        return read_format(text, field);
    if (kind == COUNTS)
        return read_counts(text, field, value);
    char *end = NULL;
    if (kind == REAL)
        *(double *)field = strtod(text, &end);
    else if (kind == SWITCH)
        *(bool *)field = true;
    else
        *(unsigned *)field = (unsigned)value | (kind == BITS ? *(unsigned *)field : 0);
    return kind != REAL || (end != text && !*end);
}

static bool read_word(const char *word, spelling *into, long long shape[4], int *rank) {
    tcfftProblem *p = &into->made.job.problem;
    if (isdigit((unsigned char)*word))
        return !*rank && (*rank = read_counts(word, shape, 4));
    into->names_output |= strncmp(word, "out=", 4) == 0;
    if (read_format(word, &p->inputFormat)) {
        if (!format_is_integer(p->inputFormat) && !into->names_output)
            p->outputFormat = p->inputFormat;
        return true;
    }
    for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++) {
        size_t length = strlen(WORDS[i].word);
        if (strncmp(word, WORDS[i].word, length + (WORDS[i].kind < FORMAT)) == 0)
            return read_value(word + length, WORDS[i].kind, WORDS[i].value,
                              (char *)into + WORDS[i].field);
    }
    return false;
}

// Integers, many taps or a transform of billions of points would overflow FP16 unscaled. An int8
// result gets a standard deviation of 20 to 40, so that it seldom saturates.
static double usual_scale(const test_job *job) {
    bool to_int8 = job->problem.outputFormat == TCFFT_INT8;
    test_shape terms = job_filters(job) ? job_filter_shape(job)
                       : to_int8        ? job_kept_shape(job, INPUT_SIDE)
                                        : job_shape(job);
    bool grows = job_filters(job) || job->problem.memoryBudget || to_int8;
    return (to_int8 ? 64 : 1) /
           (job_amplitude(job) * sqrt(grows ? (double)shape_points(terms) : 1));
}

static void complete(spelling *spelled) {
    test_job *job = &spelled->made.job;
    tcfftProblem *p = &job->problem;
    if (isnan(p->inputOffset))
        p->inputOffset = p->inputFormat == TCFFT_UINT8 ? 127.5 : 0;
    if (job->inverse && job_direction(job) != TCFFT_INVERSE)
        fail("'%s' has no inverse direction: R2C and filters are forward", job->origin);
    if (job_has(job, TCFFT_OVERLAP_ADD) && job_has(job, TCFFT_REFLECT_EDGES))
        fail("'%s' cannot be checked: the baseline's overlap-add does not reflect", job->origin);
    if (job_has(job, TCFFT_POWER | TCFFT_CROSS_SPECTRUM) && !spelled->names_output)
        p->outputFormat = TCFFT_FP32;
    if (spelled->blocks > MAX_CALL_POINTS / p->n[0])
        fail("'%s' has frames of more than 2^36 samples", job->origin);
    if (spelled->blocks) {
        p->flags |= TCFFT_POLYPHASE;
        p->inputLength[0] = spelled->blocks * p->n[0];
    }
    for (int axis = 0; axis < p->rank; axis++) {
        if (spelled->pads)
            p->inputLength[axis] = (job_kept_shape(job, INPUT_SIDE).n[axis] + 1) / 2;
        if (spelled->crops)
            p->outputLength[axis] = (job_kept_shape(job, OUTPUT_SIDE).n[axis] + 1) / 2;
    }
    p->batchRank = p->batch[2] ? 3 : p->batch[1] ? 2 : 1;
    const long long more[] = {spelled->channels, spelled->made.columns};
    for (int i = 0; i < 2; i++) {
        if (more[i] && p->batchRank == 3)
            fail("'%s' has more than three batch axes", job->origin);
        if (more[i])
            p->batch[p->batchRank++] = more[i];
    }
    if (job->scale == 0)
        job->scale = usual_scale(job);
}

bench_problem parse_problem(const char *text) {
    spelling spelled = {
        .made.job = {
            .problem = {.size = sizeof(tcfftProblem), .type = TCFFT_C2C, .inputOffset = NAN},
            .origin = text}};
    long long shape[4] = {0};
    int rank = 0;
    char *words = memcpy(allocate_or_fail(strlen(text) + 1, 1), text, strlen(text));
    for (char *rest = words; rest;) {
        const char *word = strsep(&rest, ":");
        if (!read_word(word, &spelled, shape, &rank))
            fail("'%s' is not a problem: '%s' is not a word that --help lists, nor its one shape",
                 text, word);
    }
    free(words);
    double points = 1;
    for (int axis = 0; axis < rank; axis++)
        points *= (double)shape[axis];
    if (spelled.columns && rank)
        spelled.made.columns = shape[--rank];
    if (rank < 1 || rank > 3 || points < 1 || points > (double)MAX_CALL_POINTS)
        fail("'%s' needs a shape such as 4096, 2^20 or 256x512: up to three axes and 2^36 points, "
             "and with columns one more number",
             text);
    spelled.made.job.problem.rank = rank;
    memcpy(spelled.made.job.problem.n, shape, (size_t)rank * sizeof *shape);
    complete(&spelled);
    return spelled.made;
}

bool problem_has_data(const bench_problem *problem) {
    const test_job *job = &problem->job;
    const tcfftProblem *p = &job->problem;
    job_frames frames = job_frames_of(job);
    double transforms = (double)frames.count;
    for (int axis = 0; axis < p->batchRank; axis++)
        transforms *= fmax((double)p->batch[axis], !axis);
    double values[] = {transforms, transforms, 1, p->hop ? (double)frames.signal_length : 1};
    const test_shape shapes[] = {job_kept_shape(job, INPUT_SIDE),
                                 job_kept_shape(job, OUTPUT_SIDE),
                                 job_filter_shape(job),
                                 {0}};
    bool has_data = true;
    for (int i = 0; i < 4; i++) {
        for (int axis = 0; axis < shapes[i].rank; axis++)
            values[i] *= fmax((double)shapes[i].n[axis], 0);
        has_data &= values[i] >= 1 && values[i] <= (double)MAX_CALL_POINTS;
    }
    return has_data;
}

long long problem_numbers(const bench_problem *problem, bool on_larger_side) {
    test_job job = problem->job;
    job.problem.batch[0] = 1;
    if (!on_larger_side && !job.problem.hop)
        return job_planned_batch(&job) * (long long)shape_points(job_shape(&job)) *
               (job.problem.type == TCFFT_C2C ? 2 : 1);
    size_t in = job_side_numbers(&job, INPUT_SIDE);
    size_t out = job_side_numbers(&job, OUTPUT_SIDE);
    return (long long)(in > out ? in : out);
}

// The last batch axis becomes the fastest of a dense side.
static void interleave(tcfftProblem *p, const test_job *dense, test_side which) {
    job_side side = job_side_of(dense, which);
    long long *batch = which == INPUT_SIDE ? p->inputBatchStride : p->outputBatchStride;
    long long *axes = which == INPUT_SIDE ? p->inputStride : p->outputStride;
    for (int i = 0, last = p->batchRank - 1; i < side.count; i++) {
        int axis = i - (side.count - p->rank);
        long long stride = side.stride[i] / side.element;
        if (i <= last)
            batch[i] = i < last ? stride : 1;
        else
            *(axis < 0 ? &p->frameStride : &axes[axis]) = stride * p->batch[last];
    }
}

void problem_set_batch(bench_problem *problem, long long batch) {
    problem->job.problem.batch[0] = batch;
    test_job dense = problem->job;
    for (test_side side = INPUT_SIDE; side <= OUTPUT_SIDE; side++)
        if (problem->columns && problem_has_data(problem) && job_is_dense(&dense, side))
            interleave(&problem->job.problem, &dense, side);
}

size_t job_operand_bytes(const test_job *job) {
    job_side taps = job_filter_side(job);
    size_t bytes = taps.extent * format_bytes(taps.format);
    for (job_operand operand = INPUT_GATE; operand < OPERANDS; operand++)
        if (job_has_operand(job, operand))
            bytes += job_side_bytes(job, job_operand_side(job, operand));
    return bytes;
}

double job_amplitude(const test_job *job) {
    tcfftFormat format = job->problem.inputFormat;
    return !format_is_integer(format) ? 1
           : format == TCFFT_INT16    ? 32768
           : format == TCFFT_INT4     ? 8
                                      : 128;
}
