// tcfft-noise: the data of docs/accuracy.md, as CSV. `make accuracy-chart` draws it.
#include <stdio.h>
#include <stdlib.h>

#include "examples/jobs/signals.h"
#include "examples/support/fail.h"
#include "examples/support/processor.h"
#include "tests/reference/dft.h"
#include "tests/reference/numbers.h"

enum { SHOWN_LENGTH = 1024, SHOWN_BIN = 141, TONES = 32, LEVEL_LENGTH = 4096, LEVEL_BATCH = 4 };

static const size_t LENGTHS[] = {64,   96,   256,  400,   1000,  1009,  1024,  1920,
                                 3000, 4096, 4099, 10000, 16384, 20480, 48000, 65536};

static void print_point(const char *series, double x, double y) {
    printf("%s,%.6g,%.6g\n", series, x, y);
}

// Rounds `data` to the format, and returns tcFFT's transform of that in the same format.
static double complex *transform(double complex *data, size_t length, size_t batch,
                                 tcfftFormat format, double scale) {
    size_t numbers = 2 * length * batch;
    size_t bytes = numbers * format_bytes(format);
    double *parts = (double *)data;
    void *stored = allocate_or_fail(bytes, 1);
    for (size_t i = 0; i < numbers; i++) {
        number_store(format, stored, i, parts[i]);
        parts[i] = number_load(format, stored, i);
    }
    tcfftProblem problem = {.size = sizeof problem,
                            .n = {(long long)length},
                            .batchRank = 1,
                            .batch = {(long long)batch},
                            .inputFormat = format,
                            .outputFormat = format};
    tcfftHandle plan = 0;
    require_tcfft(tcfftPlan(&plan, &problem));
    require_tcfft(tcfftSetScale(plan, scale, 1));
    void *memory = processor_allocate(bytes);
    processor_upload(memory, stored, bytes);
    require_tcfft(tcfftExec(plan, memory, memory, TCFFT_FORWARD));
    processor_download(stored, memory, bytes);
    require_tcfft(tcfftDestroy(plan));
    processor_free(memory);

    double *result = allocate_or_fail(numbers, sizeof *result);
    for (size_t i = 0; i < numbers; i++)
        result[i] = number_load(format, stored, i) / scale;
    free(stored);
    return (double complex *)result;
}

static void put_tone(double complex *data, size_t length, size_t bin, double amplitude,
                     double phase) {
    for (size_t i = 0; i < length; i++)
        data[i] =
            amplitude * cexp(2 * M_PI * I * ((double)(i * bin % length) / (double)length + phase));
}

static double decibels(double complex value, double carrier) {
    return 10 * log10(squared_modulus(value) / (carrier * carrier));
}

// The scale leaves a tone's bin at this times its amplitude, and so the floor far above 6e-5.
#define TONE_GAIN 32768.0

static void print_spectrum(void) {
    double complex data[SHOWN_LENGTH];
    put_tone(data, SHOWN_LENGTH, SHOWN_BIN, 0.9, 0.1);
    double complex *result = transform(data, SHOWN_LENGTH, 1, TCFFT_FP16, TONE_GAIN / SHOWN_LENGTH);
    reference_in_place(data, (test_shape){1, {SHOWN_LENGTH}}, 1, TCFFT_FORWARD);
    for (int bin = 0; bin < SHOWN_LENGTH; bin++) {
        print_point("spectrum", bin, decibels(result[bin], 0.9 * SHOWN_LENGTH));
        print_point("exact_spectrum", bin, decibels(data[bin], 0.9 * SHOWN_LENGTH));
    }
    free(result);
}

// Of what the transform adds to tones at random bins, amplitudes and phases, away from their bins.
static void print_floor_and_spur(size_t length) {
    double complex *data = allocate_or_fail(TONES * length, sizeof *data);
    size_t bins[TONES];
    uint64_t seed = length;
    for (size_t tone = 0; tone < TONES; tone++) {
        bins[tone] = (size_t)((draw_noise(&seed) + 1) / 2 * (double)length);
        double amplitude = 0.75 + 0.25 * draw_noise(&seed);
        put_tone(data + tone * length, length, bins[tone], amplitude, draw_noise(&seed));
    }
    double complex *result = transform(data, length, TONES, TCFFT_FP16, TONE_GAIN / (double)length);
    reference_in_place(data, (test_shape){1, {(long long)length}}, TONES, TCFFT_FORWARD);
    double mean = 0;
    double worst = 0;
    for (size_t i = 0; i < TONES * length; i++) {
        size_t carrier = i / length * length + bins[i / length];
        double added = i == carrier
                           ? 0
                           : squared_modulus(result[i] - data[i]) / squared_modulus(data[carrier]);
        mean += added / (double)(TONES * (length - 1));
        worst = fmax(worst, added);
    }
    print_point("floor", (double)length, 10 * log10(mean));
    print_point("spur", (double)length, 10 * log10(worst));
    free(result);
    free(data);
}

// Uniform noise, at the scale that gives the result this RMS modulus.
static void print_level(const char *series, tcfftFormat format, double rms) {
    size_t points = (size_t)LEVEL_LENGTH * LEVEL_BATCH;
    double complex *data = allocate_or_fail(points, sizeof *data);
    uint64_t seed = 1;
    for (size_t i = 0; i < 2 * points; i++)
        ((double *)data)[i] = draw_noise(&seed);
    double scale = rms / sqrt(LEVEL_LENGTH * 2.0 / 3);
    double complex *result = transform(data, LEVEL_LENGTH, LEVEL_BATCH, format, scale);
    reference_in_place(data, (test_shape){1, {LEVEL_LENGTH}}, LEVEL_BATCH, TCFFT_FORWARD);
    double difference = 0;
    double norm = 0;
    for (size_t i = 0; i < points; i++) {
        difference += squared_modulus(result[i] - data[i]);
        norm += squared_modulus(data[i]);
    }
    print_point(series, rms, sqrt(difference / norm));
    free(result);
    free(data);
}

int main(void) {
    printf("# %s\nseries,x,y\n", processor_open());
    print_spectrum();
    for (size_t i = 0; i < sizeof LENGTHS / sizeof *LENGTHS; i++)
        print_floor_and_spur(LENGTHS[i]);
    for (int quarter_decades = -28; quarter_decades <= 28; quarter_decades++) {
        double rms = pow(10, quarter_decades / 4.0);
        print_level("FP16", TCFFT_FP16, rms);
        print_level("BF16", TCFFT_BF16, rms);
        print_level("FP32", TCFFT_FP32, rms);
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
