// Each job against float64, at its stated accuracy: small on the emulator, and whole on a GPU.
#include <stdio.h>
#include <string.h>

#include "examples/jobs/signals.h"
#include "examples/jobs/spectrometer.h"
#include "examples/jobs/stft.h"
#include "examples/support/graph.h"
#include "examples/support/processor.h"
#include "tests/examples/jobs.h"
#include "tests/support/single_case.h" // last, as Check defines a macro called fail

enum { JOBS = 8, CALL_POINTS = 1 << 27, SUMMED = 256, DISTINCT_POINTS = 1 << 19 };

static const example_job SMALL_JOBS[JOBS] = {
    {"spectrometer:1024", SPECTROMETER, TCFFT_INT8, 4, SUMMED, 1024, 0},
    {"spectrometer:20480", SPECTROMETER, TCFFT_INT8, 2, 12, 20480, 0},
    {"stft:fp32", STFT_POWER, TCFFT_FP32, 4, 1, 16000, 0},
    {"stft:fp16", STFT_POWER, TCFFT_FP16, 4, 1, 16003, 0},
    {"convolution:1024", CONVOLUTION, TCFFT_FP16, 37, 1, 1024, 1024},
    {"convolution:4096", CONVOLUTION, TCFFT_FP16, 9, 1, 4096, 4096},
    {"convolution:16384", CONVOLUTION, TCFFT_FP16, 3, 1, 16384, 16384},
    {"radar", RADAR, TCFFT_FP16, 2, 16, 9000, 1000},
};

static const example_job FULL_JOBS[JOBS] = {
    {"spectrometer:1024", SPECTROMETER, TCFFT_INT8, CALL_POINTS / SUMMED / 1024, SUMMED, 1024, 0},
    {"spectrometer:20480", SPECTROMETER, TCFFT_INT8, CALL_POINTS / SUMMED / 20480, SUMMED, 20480,
     0},
    {"stft:fp32", STFT_POWER, TCFFT_FP32, 256, 1, 480000, 0},
    {"stft:fp16", STFT_POWER, TCFFT_FP16, 256, 1, 480000, 0},
    {"convolution:1024", CONVOLUTION, TCFFT_FP16, CALL_POINTS / 1024, 1, 1024, 1024},
    {"convolution:4096", CONVOLUTION, TCFFT_FP16, CALL_POINTS / 4096, 1, 4096, 4096},
    {"convolution:16384", CONVOLUTION, TCFFT_FP16, CALL_POINTS / 16384, 1, 16384, 16384},
    {"radar", RADAR, TCFFT_FP16, 16, 128, 9000, 1000},
};

// The input repeats after a few items, which keeps float64 cheap enough to check every item. Their
// count is odd, so that an error in a power-of-two stride does not land on the same data.
typedef struct {
    example_job job; // of those items
    size_t item_bytes;
    char *input;
    tcfftHalfComplex *filter;
    double complex *exact;
} period;

static void fill_with_noise(void *halves, size_t count, uint64_t seed) {
    for (size_t i = 0; i < count; i++)
        number_store(TCFFT_FP16, halves, i, draw_noise(&seed));
}

static period period_create(example_job job) {
    long long distinct = job.kind == CONVOLUTION ? DISTINCT_POINTS / job.samples | 1 : 3;
    job.items = distinct < job.items ? distinct : job.items;
    size_t samples = (size_t)(job.rows * job.samples);
    size_t bytes = samples * format_bytes(job.format) * (job.kind == STFT_POWER ? 1 : 2);
    period made = {job, bytes, test_allocate((size_t)job.items, bytes),
                   .filter = test_allocate((size_t)job.taps + 1, sizeof *made.filter)};
    float *audio = test_allocate(samples, sizeof *audio);
    for (size_t item = 0; item < (size_t)job.items && !job.taps; item++) {
        if (job.kind == SPECTROMETER) {
            synthesise_sky((int8_t *)made.input + item * bytes, samples, item);
            continue;
        }
        synthesise_voice(audio, samples, item);
        for (size_t i = 0; i < samples; i++)
            number_store(job.format, made.input + item * bytes, i, audio[i]);
    }
    free(audio);
    if (job.kind == CONVOLUTION) {
        fill_with_noise(made.input, 2 * (size_t)job.items * samples, 1);
        fill_with_noise(made.filter, 2 * (size_t)job.taps, 2);
    } else if (job.kind == RADAR) {
        synthesise_chirp(made.filter, job.taps);
        synthesise_echoes((tcfftHalfComplex *)made.input, job_radar(&job), 1);
    }
    made.exact = exact_result(&job, made.input, made.filter);
    return made;
}

static void period_destroy(period *data) {
    free(data->input);
    free(data->filter);
    free(data->exact);
}

static void *upload_repeats(const void *host, size_t host_bytes, size_t bytes) {
    char *memory = processor_allocate(bytes);
    for (size_t done = 0; done < bytes; done += host_bytes)
        processor_upload(memory + done, host,
                         bytes - done < host_bytes ? bytes - done : host_bytes);
    return memory;
}

// With the examples' own plans, and the radar in a graph.
static void run_job(const example_job *job, const void *in, void *out, const void *filter) {
    tcfftHandle plan = 0;
    if (job->kind == RADAR) {
        radar_chain chain = {.echoes = in, .map = out};
        require_tcfft(plan_radar(&chain, job_radar(job), filter));
        work_graph graph = graph_record(queue_radar, &chain);
        graph_replay(&graph);
        processor_wait();
        graph_destroy(&graph);
        require_tcfft(tcfftDestroy(chain.matched_filter));
        require_tcfft(tcfftDestroy(chain.doppler));
        return;
    }
    if (job->kind == SPECTROMETER) {
        require_tcfft(plan_spectrometer(&plan, job->format, job->samples, job->rows, job->items));
    } else if (job->kind == STFT_POWER) {
        require_tcfft(plan_stft_power(&plan, job->format, job->samples, job->items));
    } else {
        test_job model = job_for_model(job);
        model.problem.size = sizeof model.problem;
        model.problem.filter = filter;
        require_tcfft(tcfftPlan(&plan, &model.problem));
        require_tcfft(tcfftSetScale(plan, model.scale, 1));
    }
    require_tcfft(tcfftExec(plan, in, out, TCFFT_FORWARD));
    require_tcfft(tcfftDestroy(plan));
}

// Every value has four bytes: a power is a float, and the rest are complex halves.
static size_t stored_bytes(const example_job *job) {
    return 4 * (job->kind == RADAR ? (size_t)(job->rows * radar_pitch(job_radar(job)))
                                   : item_values(job));
}

static void judge_stored(const period *data, char *stored, size_t items, job_measure *measures) {
    const example_job *job = &data->job;
    size_t values = item_values(job);
    for (size_t item = 0; item < items; item++, stored += stored_bytes(job)) {
        size_t rows = job->kind == RADAR ? (size_t)job->rows : 1;
        for (size_t row = 1; row < rows; row++) // drops the rows' padding
            memmove(stored + 4 * values / rows * row, stored + stored_bytes(job) / rows * row,
                    4 * values / rows);
        double complex *result =
            read_values(stored, job->taps ? TCFFT_FP16 : TCFFT_FP32, !job->taps, values);
        judge_item(job, result, data->exact + item * values, measures);
        free(result);
    }
}

START_TEST(keeps_its_accuracy) {
    processor_open();
    const example_job *job = &(processor_is_gpu() ? FULL_JOBS : SMALL_JOBS)[_i];
    period data = period_create(*job);
    size_t items = (size_t)job->items;
    size_t distinct = (size_t)data.job.items;
    size_t bytes = stored_bytes(job);
    char *stored = memset(test_allocate(distinct, bytes), 0xff, distinct * bytes);
    char *judged = test_allocate(distinct, bytes);
    size_t filter_bytes = (size_t)(job->taps + 1) * sizeof *data.filter;
    void *filter = upload_repeats(data.filter, filter_bytes, filter_bytes);
    void *in = upload_repeats(data.input, distinct * data.item_bytes, items * data.item_bytes);
    char *out = upload_repeats(stored, distinct * bytes, items * bytes);
    run_job(job, in, out, filter);

    job_measure measures[MEASURES] = {{0}};
    for (size_t first = 0; first < items; first += distinct) {
        size_t count = items - first < distinct ? items - first : distinct;
        processor_download(stored, out + first * bytes, count * bytes);
        if (first && memcmp(stored, judged, count * bytes) == 0)
            continue; // the same bits have the same errors
        memcpy(judged, stored, count * bytes);
        judge_stored(&data, stored, count, measures);
    }
    for (job_measure *one = measures; one < measures + MEASURES && one->name; one++) {
        printf("%s: %.2g %s\n", job->name, one->error, one->name);
        ck_assert_msg(one->error <= one->bound, "%s: %.3g %s", job->name, one->error, one->name);
    }
    processor_free(in);
    processor_free(out);
    processor_free(filter);
    free(stored);
    free(judged);
    period_destroy(&data);
}
END_TEST

static bool passes(const period *data, double factor, size_t unwritten) {
    size_t values = item_values(&data->job);
    double complex *result = test_allocate(values, sizeof *result);
    for (size_t i = 0; i < values; i++)
        result[i] = i == unwritten ? NAN : data->exact[i] * factor;
    job_measure measures[MEASURES] = {{0}};
    judge_item(&data->job, result, data->exact, measures);
    free(result);
    return measures[0].error <= measures[0].bound && measures[1].error <= measures[1].bound;
}

START_TEST(its_measure_notices_a_wrong_result) {
    period data = period_create(SMALL_JOBS[_i]);
    ck_assert(passes(&data, 1, SIZE_MAX));
    ck_assert(!passes(&data, 1.03, SIZE_MAX));
    ck_assert(!passes(&data, 0.97, SIZE_MAX));
    ck_assert(!passes(&data, 1, 200));
    period_destroy(&data);
}
END_TEST

int main(void) {
    TCase *cases = tcase_create("jobs");
    tcase_set_timeout(cases, 300);
    tcase_add_loop_test(cases, keeps_its_accuracy, 0, JOBS);
    if (!processor_is_gpu())
        tcase_add_loop_test(cases, its_measure_notices_a_wrong_result, 0, JOBS);
    return run_single_case("jobs", cases);
}
