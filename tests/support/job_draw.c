#include "tests/support/job_draw.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/job_layout.h"
#include "tests/support/shapes.h"
#include "tests/support/suites.h"

// With fewer than LEAST_VALUES in the output, the error is noisy.
enum { USUAL_LOG2 = 12, LEAST_VALUES = 1024, MOST_FRAMES = 40, WINDOW_STARTS = 64 };

// Lopsided, so that a window that is reversed or shifted shows.
static const float *draw_window(test_random *random) {
    static float factors[(1 << DRAWN_WINDOW_LOG2) + WINDOW_STARTS];
    test_random own = {1};
    for (int i = factors[0] == 0 ? 0 : COUNT(factors); i < COUNT(factors); i++)
        factors[i] = (float)(0.75 + 0.25 * random_uniform(&own)) * (one_in(&own, 8) ? -1.0F : 1.0F);
    return factors + random_below(random, WINDOW_STARTS);
}

static void draw_flag(test_random *random, test_job *job, unsigned flag, int chances) {
    job->problem.flags |= one_in(random, chances) ? flag : 0;
}

void draw_precision(test_random *random, test_job *job) {
    bool is_single = one_in(random, 3);
    if (is_single && one_in(random, 2))
        *job = in_fp32(*job);
    job->problem.precision = TCFFT_PRECISION_AUTO;
    if (job_is_single(job) != is_single || one_in(random, 4))
        job->problem.precision = is_single ? TCFFT_PRECISION_SINGLE : TCFFT_PRECISION_HALF;
}

static void draw_formats(test_random *random, test_job *job, bool is_radio) {
    tcfftProblem *p = &job->problem;
    p->inputFormat = one_in(random, 3) ? TCFFT_FP16 : (tcfftFormat)random_below(random, FORMATS);
    p->outputFormat = (tcfftFormat)random_below(random, FLOAT_FORMATS);
    if (is_radio)
        p->inputFormat = one_in(random, 2) ? TCFFT_INT8 : TCFFT_UINT8;
    else
        draw_precision(random, job);
    if (p->inputFormat == TCFFT_UINT8)
        p->inputOffset = (const double[]){127.5, 128, 100.3}[random_below(random, 3)];
    else if (format_is_integer(p->inputFormat) && one_in(random, 3))
        p->inputOffset = random_between(random, -40, 40) / 4.0;
    if (!job_is_real(job, OUTPUT_SIDE) && !job_has(job, TCFFT_OVERLAP_ADD))
        draw_flag(random, job, TCFFT_POWER, p->hop ? 2 : 6);
    if (job_has(job, TCFFT_POWER))
        p->outputFormat = TCFFT_FP32;
    else if (!job_is_real(job, OUTPUT_SIDE))
        draw_flag(random, job, TCFFT_PLANAR_OUTPUT, 4);
    if (!job_is_real(job, INPUT_SIDE))
        draw_flag(random, job, TCFFT_PLANAR_INPUT, 4);
}

// At least half stays, so that what is kept of a linear result is as loud as the rest.
static void draw_crop(test_random *random, test_job *job) {
    test_shape whole = job_whole_shape(job, OUTPUT_SIDE);
    for (int axis = 0; axis < whole.rank; axis++) {
        int cut = random_between(random, 0, (int)whole.n[axis] / 2);
        int start = one_in(random, 3)   ? 0
                    : one_in(random, 3) ? cut
                                        : random_between(random, 0, cut);
        job->problem.outputStart[axis] = start;
        job->problem.outputLength[axis] = start == cut ? 0 : whole.n[axis] - cut;
    }
}

static void draw_steps(test_random *random, test_job *job) {
    tcfftProblem *p = &job->problem;
    test_shape whole = job_whole_shape(job, INPUT_SIDE);
    bool pads = one_in(random, 3);
    bool windows[] = {one_in(random, 2), one_in(random, p->hop ? 2 : 4)};
    for (int axis = 0; axis < whole.rank; axis++) {
        if (pads && !one_in(random, 4))
            p->inputLength[axis] = random_between(random, 1, (int)whole.n[axis]);
        if (windows[INPUT_SIDE] && !one_in(random, 4))
            p->inputWindow[axis] = draw_window(random);
        if (windows[OUTPUT_SIDE] && !one_in(random, 4))
            p->outputWindow[axis] = draw_window(random);
    }
    if (whole.rank > 1 || p->type != TCFFT_C2R)
        draw_flag(random, job, TCFFT_IFFTSHIFT_INPUT, 4);
    if (whole.rank > 1 || p->type != TCFFT_R2C)
        draw_flag(random, job, TCFFT_FFTSHIFT_OUTPUT, 4);
}

// Most overlap, some touch, and some leave gaps.
static void draw_frames(test_random *random, test_job *job, bool is_radio) {
    tcfftProblem *p = &job->problem;
    bool adds = job_has(job, TCFFT_OVERLAP_ADD);
    int length = (int)job_kept_shape(job, adds ? OUTPUT_SIDE : INPUT_SIDE).n[0];
    int hop = one_in(random, 4) ? length : random_between(random, 1, length + length / 4);
    if (is_radio && job_has(job, TCFFT_POLYPHASE))
        hop = (int)p->n[0];
    int most = (int)fmax(3, fmin(MOST_FRAMES, (4 << USUAL_LOG2) / (double)p->n[0]));
    if (p->n[0] <= 256 && one_in(random, 8))
        most *= 10;
    int count = random_between(random, adds ? 2 : 1, most);
    p->hop = hop;
    draw_flag(random, job, TCFFT_CENTER_FRAMES, 2);
    int span = (count - 1) * hop + length;
    if (adds) {
        p->frames = count;
        p->signalLength = one_in(random, 2) ? 0 : random_between(random, span / 2, span + length);
        if (p->outputWindow[0])
            draw_flag(random, job, TCFFT_DIVIDE_BY_WINDOW, 2);
    } else {
        p->signalLength = span + random_below(random, hop);
        if (one_in(random, 3) || job_frames_of(job).count > 2LL * most)
            p->frames = count + one_in(random, 2);
        if (job_has(job, TCFFT_POWER))
            draw_flag(random, job, TCFFT_SUM_FRAMES, 2);
    }
    job_frames frames = job_frames_of(job);
    long long end = frames.first + (frames.count - 1) * hop + length;
    if (end < 2 * frames.signal_length && -frames.first < frames.signal_length &&
        !job_has(job, TCFFT_DIVIDE_BY_WINDOW))
        draw_flag(random, job, TCFFT_REFLECT_EDGES, 2);
}

static void draw_filter(test_random *random, test_job *job) {
    tcfftProblem *p = &job->problem;
    p->operation = one_in(random, 2) ? TCFFT_CONVOLVE : TCFFT_CORRELATE;
    p->mode = one_in(random, 5) ? TCFFT_CIRCULAR : (tcfftMode)random_below(random, 4);
    p->filterFormat = (tcfftFormat)random_below(random, FLOAT_FORMATS);
    bool may_be_longer = p->mode == TCFFT_FULL || p->mode == TCFFT_SAME;
    for (int axis = 0; axis < p->rank; axis++)
        if (!one_in(random, 6))
            p->filterLength[axis] = random_count(random, p->n[axis] * (may_be_longer ? 3 : 2) / 2);
    draw_flag(random, job, TCFFT_FILTER_PER_CHANNEL, 3);
}

static void draw_batch(test_random *random, test_job *job) {
    tcfftProblem *p = &job->problem;
    long long values = (long long)job_side_of(job, OUTPUT_SIDE).item_values;
    long long points = (long long)shape_points(job_shape(job)) * job_frames_of(job).count;
    long long least = (LEAST_VALUES + values - 1) / values;
    long long affordable = (8LL << USUAL_LOG2) / points + 2;
    least = least < 8 * affordable ? least : 8 * affordable;
    long long wanted = least - 1 + random_count(random, affordable);
    bool needs_axis = wanted > 1 || job_has(job, TCFFT_FILTER_PER_CHANNEL);
    p->batchRank = one_in(random, 2) ? 1 : random_between(random, needs_axis, 3);
    draw_batch_axes(random, job, wanted, 5);
}

const float *triangular_bands(long long bands, long long values) {
    static float *weights;
    free(weights);
    weights = test_allocate((size_t)(bands * values), sizeof *weights);
    for (long long i = 0; i < bands * values; i++) {
        long long band = i / values;
        double place =
            (double)(bands + 1) * log2(1 + 7 * ((double)(i % values) + 0.5) / (double)values) / 3;
        weights[i] = (float)fmax(0, 1 - fabs(place - (double)band - 1));
    }
    return weights;
}

static void draw_whole_formats(test_random *random, test_job *job) {
    tcfftProblem *p = &job->problem;
    if (!job_is_real(job, INPUT_SIDE) && one_in(random, 6)) {
        p->inputFormat = TCFFT_INT4;
        p->inputOffset = one_in(random, 2) ? 0 : -0.5;
        p->flags &= ~TCFFT_PLANAR_INPUT;
    }
    if (!job_has(job, TCFFT_POWER) && one_in(random, 5))
        p->outputFormat = TCFFT_INT8;
}

// For a job that has its steps and its crop.
static void draw_whole_options(test_random *random, test_job *job) {
    tcfftProblem *p = &job->problem;
    if (job_filters(job)) {
        if (p->mode == TCFFT_SAME && one_in(random, 2))
            p->mode = TCFFT_CAUSAL;
        if (p->type == TCFFT_R2R && !format_is_integer(p->inputFormat))
            draw_flag(random, job, TCFFT_GATE_INPUT, 2);
        if (p->type == TCFFT_R2R && !format_is_integer(p->outputFormat))
            draw_flag(random, job, TCFFT_GATE_OUTPUT, 2);
        job->prepares = one_in(random, 3);
    } else if (p->rank == 1 && p->type != TCFFT_C2R && !job_has(job, TCFFT_OVERLAP_ADD) &&
               one_in(random, 3)) {
        p->flags |= TCFFT_POLYPHASE;
        p->inputLength[0] = p->n[0] * random_between(random, 1, 8) +
                            (one_in(random, 3) ? random_below(random, (int)p->n[0]) : 0);
    }
}

// For a job that has its frames.
static void draw_whole_power(test_random *random, test_job *job) {
    tcfftProblem *p = &job->problem;
    long long values = job_kept_shape(job, OUTPUT_SIDE).n[0];
    if (job_has(job, TCFFT_SUM_FRAMES) && one_in(random, 2)) {
        p->flags ^= TCFFT_POWER | TCFFT_CROSS_SPECTRUM;
        draw_flag(random, job, TCFFT_PLANAR_OUTPUT, 4);
    }
    if (!job_has(job, TCFFT_POWER) || job_has(job, TCFFT_SUM_FRAMES) || p->rank > 1 ||
        job_filters(job))
        return;
    if (!one_in(random, 4)) {
        p->bands = random_between(random, 1 + (int)values / 100, 130 + (int)values / 100);
        p->bandWeights = triangular_bands(p->bands, values);
    }
    p->logFloor = one_in(random, 2) ? 0 : one_in(random, 2) ? 1e-10 : 0.01;
}

static void draw_gradient(test_random *random, test_job *job) {
    tcfftProblem *p = &job->problem;
    p->flags &= ~TCFFT_POWER;
    p->flags |= one_in(random, 2) ? TCFFT_DATA_GRADIENT : TCFFT_FILTER_GRADIENT;
    job->prepares &= job_has(job, TCFFT_DATA_GRADIENT);
    memset(p->outputStart, 0, sizeof p->outputStart);
    memset(p->outputLength, 0, sizeof p->outputLength);
}

typedef enum { USUAL_JOB, WHOLE_JOB, GRADIENT_JOB } job_sort;

// Special kernels win on large batches, of which the call then takes the first few.
static void plan_for_more(test_job *job) {
    enum { TIMES = 64 };
    if (!job->problem.batchRank || job_has(job, TCFFT_FILTER_GRADIENT))
        return;
    job->batch = job_batch(job);
    job->problem.batch[0] *= TIMES;
}

static test_job draw_sort(test_random *random, int largest_log2, job_sort sort,
                          const job_aim *aim) {
    static const int purposes[] = {FOR_TRANSFORM, FOR_TRANSFORM, FOR_TRANSFORM, FOR_FILTER,
                                   FOR_FILTER,    FOR_FRAMES,    FOR_FRAMES,    FOR_OVERLAP_ADD};
    static const tcfftType types[][3] = {[FOR_TRANSFORM] = {TCFFT_C2C, TCFFT_R2C, TCFFT_C2R},
                                         [FOR_FILTER] = {TCFFT_C2C, TCFFT_R2R, TCFFT_C2C},
                                         [FOR_FRAMES] = {TCFFT_C2C, TCFFT_R2C, TCFFT_R2C},
                                         [FOR_OVERLAP_ADD] = {TCFFT_C2C, TCFFT_C2R, TCFFT_C2R}};
    int purpose =
        sort == GRADIENT_JOB ? FOR_FILTER : purposes[random_below(random, COUNT(purposes))];
    purpose = aim ? (int)aim->purpose : purpose;
    test_job job = {.problem = {.type = types[purpose][random_below(random, 3)]}};
    tcfftProblem *p = &job.problem;
    p->hop = purpose >= FOR_FRAMES;
    p->flags = purpose == FOR_OVERLAP_ADD ? TCFFT_OVERLAP_ADD : 0;
    p->rank = aim || p->hop || one_in(random, 2) ? 1 : 2 + one_in(random, 3);
    job.small_chip = !aim && one_in(random, 3);
    int log2_points = one_in(random, 12) ? random_between(random, USUAL_LOG2, largest_log2)
                      : job.small_chip   ? random_between(random, USUAL_LOG2 - 2, USUAL_LOG2 + 2)
                                         : random_between(random, 0, USUAL_LOG2);
    test_shape shape = with_any_lengths(random, random_shape(random, p->rank, log2_points));
    shape.n[0] = aim ? aim->length : shape.n[0];
    memcpy(p->n, shape.n, sizeof p->n);

    const bool is_radio = aim && aim->is_radio;
    draw_formats(random, &job, is_radio);
    if (sort == WHOLE_JOB)
        draw_whole_formats(random, &job);
    if (purpose == FOR_FILTER)
        draw_filter(random, &job);
    else
        draw_steps(random, &job);
    if (one_in(random, 3))
        draw_crop(random, &job);
    if (sort != USUAL_JOB)
        draw_whole_options(random, &job);
    if (p->hop)
        draw_frames(random, &job, is_radio);
    if (sort == WHOLE_JOB)
        draw_whole_power(random, &job);
    if (sort == GRADIENT_JOB)
        draw_gradient(random, &job);
    draw_batch(random, &job);
    if (aim)
        plan_for_more(&job);
    draw_job_layout(random, &job);
    job.inverse = one_in(random, 2);
    job.watches_overflow = one_in(random, 4);
    // The kernels of plain powers of two do not fit a small chip, and a flag keeps them away.
    job.watches_overflow |= job.small_chip && shape_largest_prime(shape) <= 2;
    job.per_call = one_in(random, 2);
    return job;
}

test_job draw_job(test_random *random, int largest_log2) {
    return draw_sort(random, largest_log2, USUAL_JOB, NULL);
}

test_job draw_whole_job(test_random *random, int largest_log2) {
    for (;;) {
        test_job job = draw_sort(random, largest_log2, WHOLE_JOB, NULL);
        const tcfftProblem *p = &job.problem;
        if (p->flags >= TCFFT_POLYPHASE || p->inputFormat == TCFFT_INT4 ||
            p->outputFormat == TCFFT_INT8 || p->bands || p->logFloor != 0 ||
            p->mode == TCFFT_CAUSAL || job.prepares)
            return job;
    }
}

test_job draw_aimed_job(test_random *random, job_aim aim) {
    return draw_sort(random, USUAL_LOG2, WHOLE_JOB, &aim);
}

test_job draw_gradient_job(test_random *random, const job_aim *aim) {
    enum { MOST_TERMS = 20000000 }; // that the model sums
    for (;;) {
        test_job job = draw_sort(random, USUAL_LOG2 + 1, GRADIENT_JOB, aim);
        // A call that takes only the first channels writes only their taps.
        if (job.batch && job.problem.batchRank == 1 && job_has(&job, TCFFT_FILTER_GRADIENT))
            job.problem.flags &= ~TCFFT_FILTER_PER_CHANNEL;
        if (!format_is_integer(job.problem.inputFormat) && job_result_values(&job) >= 64 &&
            job_values(&job, OUTPUT_SIDE) * shape_points(job_filter_shape(&job)) <= MOST_TERMS)
            return job;
    }
}

// Gives the job a scale that takes the RMS of `expected` to about 2^`exponent`, and applies it.
static void rescale(test_job *job, double complex *expected, int exponent, double factor) {
    bool is_power = job_has(job, TCFFT_POWER | TCFFT_CROSS_SPECTRUM);
    size_t count = job_values(job, OUTPUT_SIDE);
    double energy = 0;
    for (size_t i = 0; i < count; i++)
        energy += is_power ? cabs(expected[i]) : squared_modulus(expected[i]);
    job->scale = ldexp(factor, exponent - (energy > 0 ? ilogb(energy / (double)count) / 2 : 0));
    for (size_t i = 0; i < count; i++)
        expected[i] *= is_power ? job->scale * job->scale : job->scale;
}

void expect_drawn_job_right(test_random *random, test_job job) {
    bool is_wide = format_is_wide(job.problem.inputFormat);
    double amplitude =
        ldexp(1, is_wide ? random_between(random, -20, 20) : random_between(random, -2, 4));
    job_data data = job_noise(&job, amplitude, random_bits(random));
    test_job linear = job;
    linear.problem.logFloor = 0;
    double complex *expected = job_model(&linear, data);
    int exponent = format_is_wide(job.problem.outputFormat) ? random_between(random, -20, 20)
                                                            : random_between(random, -4, 8);
    // FP32 holds a large logarithm to fewer digits of its power. Some int8 should saturate.
    if (job.problem.logFloor != 0)
        exponent /= 8;
    if (job.problem.outputFormat == TCFFT_INT8)
        exponent = 4 + abs(exponent) % 3;
    rescale(&job, expected, exponent, (const double[]){1, 1, 0.7, -1.3}[random_below(random, 4)]);
    job_take_logarithm(&job, expected);
    double complex *result = job_run(&job, data);
    expect_job_within(&job, result, expected, job_noise_bound(&job));
    if (one_in(random, job_has(&job, TCFFT_SUM_FRAMES | TCFFT_OVERLAP_ADD) ? 2 : 8)) {
        job.shuffle = 1 + (uint32_t)random_below(random, 1000);
        expect_same_bits(&job, data, result);
    }
    free(result);
    free(expected);
    job_data_free(data);
}
