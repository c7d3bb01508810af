// The averaged spectrum of a radio recording, or of a synthesised signal, from one fused plan.
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "examples/demo/analyser.h"
#include "examples/demo/display.h"
#include "examples/demo/source.h"
#include "examples/support/describe.h"
#include "examples/support/fail.h"
#include "examples/support/processor.h"

enum { DEFAULT_SIZE = 4096, LARGEST_SIZE = 1 << 27 };

// About this many are read and transformed at a time, however long the file is.
enum { CHUNK_SAMPLES = 1 << 20 };

#define USAGE                                                                               \
    "usage: demo [--size SAMPLES_PER_FRAME] [--rate SAMPLES_PER_SECOND] [--format FORMAT] " \
    "[IQ_FILE]"

static const char HELP[] =
    USAGE "\n"
          "   or: make demo [SIZE=...] [RATE=...] [FORMAT=...] [FILE=...]\n\n"
          "Plots the averaged spectrum of a radio recording, or of three synthesised tones.\n\n"
          "FORMAT  I and Q as            0 dBFS  other names\n"
          "cu8     uint8 around 127.5    127.5   complex16u\n"
          "cs8     int8                  128     ci8, sc8, c8, complex16s\n"
          "cs16    little-endian int16   32768   ci16, ci16_le, sc16, c16, complex32s\n"
          "cf32    little-endian float   1       cf32_le, fc32, cfile, complex\n\n"
          "Without --format, the file's extension names it, and an unknown one means cu8.\n"
          "Two-channel .wav, .sigmf-data and .sigmf-meta files bring their own format and rate.";

typedef struct {
    const char *path;
    size_t size;
    double rate;
    const sample_format *format;
} demo_options;

static size_t parse_size(const char *text) {
    char *end = NULL;
    long long size = strtoll(text, &end, 10);
    if (*end || size < 2 || size > LARGEST_SIZE)
        fail("the size is '%s', but must be a whole number from 2 to %d", text, LARGEST_SIZE);
    return (size_t)size;
}

static double parse_rate(const char *text) {
    char *end = NULL;
    double rate = strtod(text, &end);
    if (*end || !isfinite(rate) || rate <= 0)
        fail("the rate is '%s', but must be samples a second, such as 2000000 or 2e6", text);
    return rate;
}

// Steps from an option to its value.
static const char *take_value(char **argv, int *i) {
    if (!argv[*i + 1])
        fail("%s needs a value\n" USAGE, argv[*i]);
    return argv[++*i];
}

static demo_options parse_options(int argc, char **argv) {
    demo_options options = {.size = DEFAULT_SIZE};
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            puts(HELP);
            exit(EXIT_SUCCESS);
        }
        if (strcmp(argv[i], "--rate") == 0)
            options.rate = parse_rate(take_value(argv, &i));
        else if (strcmp(argv[i], "--size") == 0)
            options.size = parse_size(take_value(argv, &i));
        else if (strcmp(argv[i], "--format") == 0)
            options.format = format_given(take_value(argv, &i));
        else if (options.path || strncmp(argv[i], "--", 2) == 0)
            fail("did not expect '%s'\n" USAGE, argv[i]);
        else
            options.path = argv[i];
    }
    if (options.format && !options.path)
        fail("a format describes a file: pass one (FILE= from make), or leave the format out");
    return options;
}

static spectrum_analyser analyse(iq_source *source, size_t size) {
    const sample_format *format = source->recording.format;
    size_t capacity = (CHUNK_SAMPLES + size - 1) / size * size;
    void *chunk = allocate_or_fail(capacity, format->bytes);
    size_t samples = source_read(source, chunk, capacity);
    if (samples < size)
        fail("%s is too short: it has %zu samples of %s, and one frame takes %zu (%zu bytes), "
             "which --size (SIZE= from make) sets",
             source->name, samples, format->name, size, size * format->bytes);
    spectrum_analyser analyser = analyser_create(format, size, samples / size);
    while (samples >= size) {
        analyser_add(&analyser, chunk, samples / size);
        samples = source_read(source, chunk, capacity);
    }
    free(chunk);
    return analyser;
}

static void print_input(const iq_source *source, uint64_t frames, size_t size) {
    const sample_format *format = source->recording.format;
    uint64_t samples = source->bytes_read / format->bytes;
    printf("Input: %s\n", source->name);
    printf("    format %s, %s\n", format->name, source->recording.format_origin);
    printf("    %" PRIu64 " samples, as %" PRIu64 " Hann-windowed frames of %zu\n", samples, frames,
           size);
    if (samples % size)
        printf("    dropped the last %" PRIu64 " samples, which do not fill a frame\n",
               samples % size);
    if (source->bytes_read % format->bytes)
        printf("    dropped a last sample that has only %" PRIu64 " of its %zu bytes\n",
               source->bytes_read % format->bytes, format->bytes);
    if (source->not_finite)
        printf("    read %" PRIu64 " samples as 0, which hold a NaN or an infinity\n",
               source->not_finite);
}

static void print_time(const spectrum_analyser *analyser, const char *processor) {
    double ms = analyser_time_batch(analyser);
    printf("Time on %s: %.4g ms for %zu transforms, %.1f million points a second\n", processor, ms,
           analyser->batch, (double)(analyser->batch * analyser->size) / ms / 1e3);
    puts(processor_is_gpu()
             ? "    warmed up, with the data already on the GPU; \"make bench\" times large calls"
             : "    it runs the GPU's kernel source, and says nothing of a GPU's speed");
}

int main(int argc, char **argv) {
    demo_options options = parse_options(argc, argv);
    iq_source source = source_open(options.path, options.format);
    double rate = options.rate > 0 ? options.rate : source.recording.rate;
    const char *processor = processor_open();
    spectrum_analyser analyser = analyse(&source, options.size);
    source_close(&source);

    power_spectrum spectrum = analyser_average(&analyser);
    printf("tcFFT on %s\n", processor);
    print_input(&source, spectrum.frames, spectrum.size);
    putchar('\n');
    display_plot(&spectrum, rate);
    display_peaks(&spectrum, rate);
    puts("Plan:");
    print_plan(stdout, analyser.plan);
    print_time(&analyser, processor);

    free(spectrum.decibels);
    analyser_destroy(&analyser);
    return EXIT_SUCCESS;
}
