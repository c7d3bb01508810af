#include "tests/examples/jobs.h"

#include "examples/jobs/signals.h"
#include "examples/jobs/stft.h"
#include "tests/reference/job_error.h"
#include "tests/reference/job_model.h"

radar_shape job_radar(const example_job *job) {
    return (radar_shape){job->items, job->rows, job->samples, job->taps};
}

test_job job_for_model(const example_job *job) {
    test_job model = {.problem = {.n = {job->samples},
                                  .batchRank = 1,
                                  .batch = {job->items},
                                  .inputFormat = job->format}};
    tcfftProblem *p = &model.problem;
    if (job->taps) {
        p->operation = job->kind == RADAR ? TCFFT_CORRELATE : TCFFT_CONVOLVE;
        p->mode = job->kind == RADAR ? TCFFT_VALID : TCFFT_CIRCULAR;
        p->filterLength[0] = job->taps;
        p->batch[0] *= job->rows;
        model.scale = 1 / sqrt((double)job->taps);
        return model;
    }
    p->signalLength = job->rows * job->samples;
    p->outputFormat = TCFFT_FP32;
    if (job->kind == STFT_POWER) {
        p->type = TCFFT_R2C;
        p->n[0] = STFT_FRAME;
        p->hop = STFT_HOP;
        p->flags = TCFFT_POWER | TCFFT_CENTER_FRAMES | TCFFT_REFLECT_EDGES;
    } else {
        p->hop = job->samples;
        p->flags = TCFFT_POWER | TCFFT_SUM_FRAMES | TCFFT_FFTSHIFT_OUTPUT;
    }
    p->inputWindow[0] = hann_window(p->n[0]);
    return model;
}

double complex *read_values(const void *numbers, tcfftFormat format, bool is_real, size_t count) {
    double complex *values = test_allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = is_real ? number_load(format, numbers, i)
                            : value_of(number_load(format, numbers, 2 * i),
                                       number_load(format, numbers, 2 * i + 1));
    return values;
}

// Frees `from`.
static double complex *transposed(double complex *from, long long matrices, long long rows,
                                  long long columns) {
    double complex *to = test_allocate((size_t)(matrices * rows * columns), sizeof *to);
    for (long long row = 0; row < matrices * rows; row++)
        for (long long column = 0; column < columns; column++)
            to[(row / rows * columns + column) * rows + row % rows] = from[row * columns + column];
    free(from);
    return to;
}

double complex *exact_result(const example_job *job, const void *input, const void *filter) {
    test_job model = job_for_model(job);
    job_side in = job_side_of(&model, INPUT_SIDE);
    job_data data = {.input = read_values(input, in.format, in.is_real, in.values),
                     .filter = read_values(filter, TCFFT_FP16, false, (size_t)job->taps)};
    double complex *exact = job_model(&model, data);
    job_data_free(data);
    free((void *)model.problem.inputWindow[0]);
    if (job->kind != RADAR)
        return exact;
    long long ranges = radar_ranges(job_radar(job));
    test_job doppler = {
        .problem = {.n = {job->rows}, .batchRank = 1, .batch = {job->items * ranges}}};
    data = (job_data){.input = transposed(exact, job->items, job->rows, ranges)};
    exact = transposed(job_model(&doppler, data), job->items, ranges, job->rows);
    job_data_free(data);
    return exact;
}

size_t item_values(const example_job *job) {
    return (size_t)(job->kind == STFT_POWER ? stft_frames(job->samples) * STFT_BINS
                    : job->kind == RADAR    ? job->rows * radar_ranges(job_radar(job))
                                            : job->samples);
}

static void include(job_measure *measure, double error) {
    measure->error = isnan(error) ? INFINITY : fmax(measure->error, error);
}

static void include_power(job_measure *measure, double result, double exact) {
    include(measure, result == exact ? 0 : fabs(10 * log10(result / exact)));
}

// Bins further down count as if they were 40 dB down, so they too must be written, and small.
static void judge_frame(const double complex *result, const double complex *exact,
                        job_measure measures[MEASURES]) {
    double peak = 0;
    for (int bin = 0; bin < STFT_BINS; bin++)
        peak = fmax(peak, creal(exact[bin]));
    for (int bin = 0; bin < STFT_BINS; bin++) {
        double got = creal(result[bin]);
        double wanted = creal(exact[bin]);
        if (wanted >= peak * pow(10, -2.5))
            include_power(&measures[0], got, wanted);
        if (wanted >= peak * 1e-4 || !(got >= 0 && got <= peak * 1e-4))
            include_power(&measures[1], got, fmax(wanted, peak * 1e-4));
    }
}

void judge_item(const example_job *job, const double complex *result, const double complex *exact,
                job_measure measures[MEASURES]) {
    static const job_measure stated[][MEASURES] = {
        [SPECTROMETER] = {{"dB in any channel", 0, 0.05}},
        [STFT_POWER] = {{"dB within 25 dB of a frame's peak", 0, 0.1}, {"dB within 40 dB", 0, 0.5}},
        [CONVOLUTION] = {{"L2 in the worst signal", 0, 1.5e-3}},
        [RADAR] = {{"L2 in the worst map", 0, 1.5e-3}, {"dB on a target 60 dB down", 0, 0.5}}};
    for (int i = 0; i < MEASURES && !measures[i].name; i++)
        measures[i] = stated[job->kind][i];
    size_t values = item_values(job);
    for (size_t i = 0; i < values && job->kind == SPECTROMETER; i++)
        include_power(&measures[0], creal(result[i]), creal(exact[i]));
    for (size_t i = 0; i < values && job->kind == STFT_POWER; i += STFT_BINS)
        judge_frame(result + i, exact + i, measures);
    if (job->taps)
        include(&measures[0],
                job_error(&(test_job){.problem.n = {(long long)values}}, result, exact));
    if (job->kind == RADAR) {
        radar_target weak = scene_target(job_radar(job), WEAK_TARGET);
        long long cell = weak.doppler_bin * radar_ranges(job_radar(job)) + weak.range;
        include_power(&measures[1], squared_modulus(result[cell]), squared_modulus(exact[cell]));
    }
}
