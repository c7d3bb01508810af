// One tone has the same place and level in every format and container, or the demo says what to do.
#include <dirent.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/demo/peaks.h"
#include "tests/demo/run.h"
#include "tests/support/checks.h"
#include "tests/support/single_case.h"

enum { SIZE = 4096, SAMPLES = 2 * SIZE, CHUNK_SAMPLES = 1 << 20 };

typedef enum { CU8, CS8, CS16, CF32, WAV8 } encoding;
static const char *const NAMES[] = {"cu8", "cs8", "cs16", "cf32", "cu8 around 128"};
static const int BITS[] = {8, 8, 16, 32, 8};

static char folder[] = "/tmp/tcfft formats.cs16 XXXXXX";
static char path[sizeof folder + 64];

static void make_folder(void) {
    ck_assert_ptr_nonnull(mkdtemp(folder));
}

static void remove_folder(void) {
    DIR *listing = opendir(folder);
    ck_assert_ptr_nonnull(listing);
    for (const struct dirent *entry; (entry = readdir(listing));)
        unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
    rmdir(folder);
}

static const char *locate(const char *name) {
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

// `path` then names it.
static FILE *create(const char *name) {
    FILE *file = fopen(locate(name), "wb");
    ck_assert_ptr_nonnull(file);
    return file;
}

static void finish(FILE *file) {
    ck_assert(!ferror(file) && fclose(file) == 0);
}

static void put_integer(FILE *file, long long value, int bytes) {
    for (int i = 0; i < bytes; i++)
        (void)fputc((int)((uint64_t)value >> 8 * i & UINT8_MAX), file);
}

static void put_float(FILE *file, float value) {
    (void)fwrite(&value, sizeof value, 1, file);
}

// At +0.1 cycles a sample. Dithered, or its rounding would make peaks of its own.
static void put_tone(FILE *file, encoding as, double decibels, int samples) {
    static const double FULL_SCALE[] = {127.5, 128, 32768, 1, 128};
    static const double SILENCE[] = {127.5, 0, 0, 0, 128};
    double amplitude = FULL_SCALE[as] * pow(10, decibels / 20);
    unsigned short state[3] = {1, 2, 3};
    for (int i = 0; i < 2 * samples; i++) {
        int time = i / 2;
        double angle = 2 * M_PI * 0.1 * time;
        double value = SILENCE[as] + amplitude * (i % 2 ? sin(angle) : cos(angle));
        if (as == CF32)
            put_float(file, (float)value);
        else
            put_integer(file, lround(value + erand48(state) - erand48(state)), BITS[as] / 8);
    }
}

static void write_tone(const char *name, encoding as, double decibels) {
    FILE *file = create(name);
    put_tone(file, as, decibels, SAMPLES);
    finish(file);
}

static void write_text(const char *name, const char *text) {
    FILE *file = create(name);
    (void)fputs(text, file);
    finish(file);
}

// `format` may be NULL.
static const program_run *run_as(const char *format) {
    return run_demo_with((const char *[]){path, format ? "--format" : NULL, format, NULL});
}

// The tone lies 0.4 bins under bin 410, where the Hann window takes 0.91 dB off it.
static void expect_tone(const program_run *run, encoding as, double decibels) {
    expect_peaks(run, &(tone){410, decibels - 0.91}, 1);
    char line[32];
    (void)snprintf(line, sizeof line, "format %s, ", NAMES[as]);
    expect_text(run->out, line);
    ck_assert_str_eq(run->err, "");
}

static const struct {
    const char *name;
    encoding as;
} RAW_FILES[] = {
    {"a.cu8", CU8},   {"a.bin", CU8},    {"no extension", CU8},   {"a.cf32.old", CU8},
    {"a.cs8", CS8},   {"A.C8", CS8},     {"a.complex16s", CS8},   {"a.cs16", CS16},
    {"A.CS16", CS16}, {"a.sc16", CS16},  {"433.92 M.ci16", CS16}, {"a.cf32", CF32},
    {"a.fc32", CF32}, {"a.cfile", CF32},
};

LOOP_TEST(takes_the_format_from_the_extension, 0, COUNT(RAW_FILES)) {
    write_tone(RAW_FILES[_i].name, RAW_FILES[_i].as, -0.25);
    expect_tone(run_as(NULL), RAW_FILES[_i].as, -0.25);
}

LOOP_TEST(prefers_the_option_to_the_extension, CU8, CF32 + 1) {
    write_tone(_i == CS8 ? "a.cf32" : "a.cs8", _i, -20);
    expect_tone(run_as(NAMES[_i]), _i, -20);
}

LOOP_TEST(drops_a_partial_sample, CU8, CF32 + 1) {
    int bytes = BITS[_i] / 4;
    FILE *file = create("a.bin");
    put_tone(file, _i, -6, SAMPLES);
    put_integer(file, -1, bytes - 1);
    finish(file);
    const program_run *run = run_as(NAMES[_i]);
    expect_tone(run, _i, -6);
    char note[64];
    (void)snprintf(note, sizeof note, "only %d of its %d bytes", bytes - 1, bytes);
    expect_text(run->out, note);
}

// From subnormal floats to nearly the largest.
static const double FLOAT_LEVELS[] = {-800, -400, -160, 90, 400, 770};

LOOP_TEST(takes_floats_of_any_amplitude, 0, COUNT(FLOAT_LEVELS)) {
    write_tone("a.cf32", CF32, FLOAT_LEVELS[_i]);
    expect_tone(run_as(NULL), CF32, FLOAT_LEVELS[_i]);
}

LOOP_TEST(averages_chunks_of_different_amplitudes, 0, 2) {
    FILE *file = create("a.cf32");
    put_tone(file, CF32, _i ? -INFINITY : -320, CHUNK_SAMPLES);
    put_tone(file, CF32, -300, SIZE);
    finish(file);
    double frames = (double)CHUNK_SAMPLES / SIZE;
    double mean = ((_i ? 0 : frames / 100) + 1) / (frames + 1);
    expect_tone(run_as(NULL), CF32, -300 + 10 * log10(mean));
}

TEST(finds_no_peak_in_float_silence) {
    write_tone("a.cf32", CF32, -INFINITY);
    const program_run *run = run_as(NULL);
    expect_peaks(run, NULL, 0);
    expect_text(run->out, "floor of -140.0 dBFS");
}

TEST(reads_what_is_not_finite_as_zero) {
    FILE *file = create("a.cf32");
    put_tone(file, CF32, -6, SAMPLES);
    ck_assert_int_eq(fseek(file, SIZE / 2 * sizeof(float[2]), SEEK_SET), 0);
    const float numbers[] = {NAN, 1, 1, -INFINITY};
    for (int i = 0; i < COUNT(numbers); i++)
        put_float(file, numbers[i]);
    finish(file);
    const program_run *run = run_as(NULL);
    expect_tone(run, CF32, -6);
    expect_text(run->out, "read 2 samples as 0");
}

typedef struct {
    encoding as;
    int channels, bits; // in the header, where 0 is the truth
    bool extensible, rf64;
    bool unfinished; // the recorder never wrote the length
} wav_kind;

static void put_chunk(FILE *file, const char *tag, long long bytes) {
    (void)fputs(tag, file);
    put_integer(file, bytes, 4);
}

static void put_wav_format(FILE *file, wav_kind kind) {
    int code = kind.as == CF32 ? 3 : 1;
    int channels = kind.channels ? kind.channels : 2;
    int bits = kind.bits ? kind.bits : BITS[kind.as];
    put_chunk(file, "fmt ", kind.extensible ? 40 : 16);
    put_integer(file, kind.extensible ? 0xfffe : code, 2);
    put_integer(file, channels, 2);
    put_integer(file, 2048000, 4);
    put_integer(file, 2048000LL * channels * bits / 8, 4);
    put_integer(file, channels * bits / 8, 2);
    put_integer(file, bits, 2);
    if (kind.extensible) {
        put_integer(file, 22 | bits << 16 | 3LL << 32, 8);
        put_integer(file, code | 0x10LL << 48, 8);
        put_integer(file, 0x719b3800aa000080, 8);
    }
}

// A chunk of odd length comes before the samples, and another after them.
static void write_wav(const char *name, wav_kind kind) {
    long long bytes = kind.unfinished ? 0 : SAMPLES * BITS[kind.as] / 4;
    FILE *file = create(name);
    put_chunk(file, kind.rf64 ? "RF64" : "RIFF", -1);
    (void)fputs("WAVE", file);
    if (kind.rf64) {
        put_chunk(file, "ds64", 28);
        put_integer(file, -1, 8);
        put_integer(file, bytes, 8);
        put_integer(file, SAMPLES, 8);
        put_integer(file, 0, 4);
    }
    put_wav_format(file, kind);
    put_chunk(file, "auxi", 5);
    (void)fputs("data..", file);
    put_chunk(file, "data", kind.rf64 ? -1 : bytes);
    put_tone(file, kind.as, -6, SAMPLES);
    if (!kind.unfinished)
        put_chunk(file, "JUNK", 0);
    finish(file);
}

static const wav_kind WAVS[] = {
    {.as = WAV8},
    {.as = CS16},
    {.as = CF32},
    {.as = CF32, .extensible = true},
    {.as = CS16, .rf64 = true},
    {.as = CS16, .unfinished = true},
};

LOOP_TEST(reads_a_wav_file, 0, COUNT(WAVS)) {
    write_wav(_i % 2 ? "a.wav" : "A.WAV", WAVS[_i]);
    const program_run *run = run_as(NULL);
    expect_tone(run, WAVS[_i].as, -6);
    expect_text(run->out, "+205 kHz");
    ck_assert_ptr_null(strstr(run->out, "dropped"));
}

TEST(skips_a_wav_header_under_the_options) {
    write_wav("a.wav", (wav_kind){.as = CF32});
    const program_run *run =
        run_demo_with((const char *[]){"--format", "cf32", "--rate", "4096", path, NULL});
    expect_tone(run, CF32, -6);
    expect_text(run->out, "+410 Hz");
}

TEST(refuses_a_wav_file_that_needs_converting) {
    write_wav("a.wav", (wav_kind){.as = CS16, .channels = 1});
    expect_error(run_as(NULL), "one channel", "remix 1 0");
    write_wav("a.wav", (wav_kind){.as = CS16, .channels = 4});
    expect_error(run_as(NULL), "4 channels", "remix 1 2");
    write_wav("a.wav", (wav_kind){.as = CS16, .bits = 24});
    expect_error(run_as(NULL), "24-bit", "sox FILE");
}

TEST(refuses_a_cut_wav_header) {
    write_wav("a.wav", (wav_kind){.as = CS16});
    ck_assert_int_eq(truncate(path, 30), 0);
    expect_error(run_as(NULL), path, "cut short");
}

static const char *const UNDESCRIBED[] = {"raw.wav", "alone.sigmf-data"};

LOOP_TEST(asks_for_a_format_that_nothing_names, 0, COUNT(UNDESCRIBED)) {
    write_tone(UNDESCRIBED[_i], CS16, -6);
    expect_error(run_as(NULL), folder, "pass --format (FORMAT= from make)");
    expect_tone(run_as("cs16"), CS16, -6);
}

static const char *const SIGMF_TYPES[] = {"cu8", "ci8", "ci16_le", "cf32_le"};

LOOP_TEST(reads_a_sigmf_recording, 0, COUNT(SIGMF_TYPES)) {
    const char *meta = _i % 2 ? "a.sigmf-meta" : "A.SIGMF-META";
    FILE *file = create(meta);
    (void)fprintf(
        file,
        "{\"global\": {\"core:description\": \"not \\\"core:datatype\\\": \\\"ri8\\\"\",\r\n"
        "\"core:author\": \"core:sample_rate\", \"core:num_channels\": 1,\r\n"
        "\"core:datatype\" :\r\n\t\"%s\",\"core:sample_rate\":2.048e6}}",
        SIGMF_TYPES[_i]);
    finish(file);
    write_tone(_i % 2 ? "a.sigmf-data" : "A.SIGMF-DATA", _i, -6);
    expect_tone(run_as(NULL), _i, -6);
    locate(meta);
    const program_run *run = run_as(NULL);
    expect_tone(run, _i, -6);
    expect_text(run->out, "+205 kHz");
}

static const struct {
    const char *json, *cause, *cure;
} BAD_SIGMF[] = {
    {"", "no core:datatype", "--format"},
    {"{\"global\": {\"core:datatype\": \"ci16_be\"}}", "ci16_be", "iq.cf32"},
    {"{\"global\": {\"core:datatype\": \"rf32_le\"}}", "rf32_le", "iq.cf32"},
    {"{\"global\": {\"core:datatype\": \"ci8\", \"core:num_channels\": 2}}", "2 interleaved",
     "a file of its own"},
};

LOOP_TEST(refuses_other_sigmf_samples, 0, COUNT(BAD_SIGMF)) {
    write_text("b.sigmf-meta", BAD_SIGMF[_i].json);
    write_tone("b.sigmf-data", CS16, -6);
    expect_error(run_as(NULL), BAD_SIGMF[_i].cause, BAD_SIGMF[_i].cure);
}

static const struct {
    const char *name, *cure;
} CONTAINERS[] = {
    {"a.sigmf", "pass the .sigmf-data file"},
    {"a.cs16.GZ", "unpack it"},
    {"a.flac", "pass iq.wav"},
    {"a.npy", "pass iq.cf32"},
};

LOOP_TEST(refuses_a_container_that_it_cannot_open, 0, COUNT(CONTAINERS)) {
    write_tone(CONTAINERS[_i].name, CS16, -6);
    expect_error(run_as(NULL), path, CONTAINERS[_i].cure);
    expect_error(run_as("cs16"), path, CONTAINERS[_i].cure);
}

int main(void) {
    TCase *cases = tcase_create("formats");
    tcase_set_timeout(cases, 300);
    tcase_add_unchecked_fixture(cases, make_folder, remove_folder);
    add_file_tests(cases);

    return run_single_case("demo formats", cases);
}
