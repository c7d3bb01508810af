// The demo finds the tones that were put in, and says what is wrong with a bad file.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/demo/peaks.h"
#include "tests/demo/run.h"
#include "tests/support/checks.h"
#include "tests/support/single_case.h"

enum { SIZE = 4096, FRAME_BYTES = 2 * SIZE, CHUNK_FRAMES = 256 };

static char folder[] = "/tmp/tcfft demo XXXXXX";
static char path[sizeof folder + 32];
static uint8_t bytes[(CHUNK_FRAMES + 65) * FRAME_BYTES];

static void make_folder(void) {
    ck_assert_ptr_nonnull(mkdtemp(folder));
    (void)snprintf(path, sizeof path, "%s/a radio's samples.bin", folder);
}

static void remove_folder(void) {
    unlink(path);
    rmdir(folder);
}

static void write_file(size_t count) {
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(bytes, 1, count, file), count);
    ck_assert_int_eq(fclose(file), 0);
}

// Dithered, or the rounding of a periodic signal would make peaks of its own.
static void put_tones(size_t first_frame, size_t frames, const tone *tones, size_t count) {
    unsigned short state[3] = {1, 2, 3};
    for (size_t i = first_frame * FRAME_BYTES; i < (first_frame + frames) * FRAME_BYTES; i++) {
        size_t time = i / 2;
        double level = 127.5 + erand48(state) - erand48(state);
        for (size_t k = 0; k < count; k++) {
            double angle = 2 * M_PI * (double)tones[k].bin * (double)time / SIZE;
            level += 127.5 * pow(10, tones[k].decibels / 20) * (i % 2 ? sin(angle) : cos(angle));
        }
        bytes[i] = (uint8_t)lround(level);
    }
}

static const int SIZES[] = {64, 960, SIZE};

LOOP_TEST(finds_the_synthesised_tones, 0, COUNT(SIZES)) {
    long step = SIZES[_i] / 64;
    const tone tones[] = {{8 * step, -6}, {-20 * step, -20}, {23 * step, -40}};
    const program_run *run = run_demo(SIZES[_i], NULL, NULL);
    expect_peaks(run, tones, COUNT(tones));
    expect_text(run->out, "Time on the CPU emulator");
    expect_text(run->out, "fused_");
}

// The tones then fall between bins, where the Hann window takes 0.09, 0.55 and 0.86 dB off them.
TEST(takes_a_prime_size) {
    const program_run *run = run_demo(1009, NULL, NULL);
    const tone tones[] = {{126, -6.1}, {-315, -20.55}, {363, -40.85}};
    expect_peaks(run, tones, COUNT(tones));
}

TEST(refuses_a_bad_size) {
    expect_error(run_demo(1, NULL, NULL), "the size is '1'", "from 2 to");
}

TEST(finds_strong_and_weak_tones_in_a_file) {
    const tone tones[] = {{-1024, -1}, {333, -50}};
    put_tones(0, 16, tones, COUNT(tones));
    write_file((size_t)16 * FRAME_BYTES);
    const program_run *run = run_demo(SIZE, path, "2e6");
    expect_peaks(run, tones, COUNT(tones));
    expect_text(run->out, "-500 kHz");
    ck_assert_ptr_null(strstr(run->out, "dropped"));
    ck_assert_str_eq(run->err, "");
}

TEST(averages_over_a_file_longer_than_a_chunk) {
    put_tones(0, CHUNK_FRAMES, &(tone){100, -10}, 1);
    put_tones(CHUNK_FRAMES, 64, &(tone){-700, -10}, 1);
    write_file((size_t)(CHUNK_FRAMES + 64) * FRAME_BYTES + 201);
    const tone averaged[] = {{100, -10 + 10 * log10(0.8)}, {-700, -10 + 10 * log10(0.2)}};
    const program_run *run = run_demo(SIZE, path, NULL);
    expect_peaks(run, averaged, COUNT(averaged));
    expect_text(run->out, "dropped the last 100 samples");
    expect_text(run->out, "only 1 of its 2 bytes");
}

LOOP_TEST(survives_the_largest_input, 0, COUNT(SIZES)) {
    memset(bytes, UINT8_MAX, FRAME_BYTES);
    write_file(FRAME_BYTES);
    const program_run *run = run_demo(SIZES[_i], path, NULL);
    expect_peaks(run, &(tone){0, 10 * log10(2)}, 1);
    ck_assert_str_eq(run->err, "");
}

TEST(refuses_a_missing_file) {
    unlink(path);
    expect_error(run_demo(SIZE, path, NULL), path, "No such file");
}

TEST(refuses_an_empty_file) {
    write_file(0);
    expect_error(run_demo(SIZE, path, NULL), path, "is empty");
}

TEST(refuses_less_than_a_frame) {
    put_tones(0, 1, NULL, 0);
    write_file(FRAME_BYTES - 1);
    expect_error(run_demo(SIZE, path, NULL), path, "too short: it has 4095 samples");
}

TEST(refuses_a_directory) {
    expect_error(run_demo(SIZE, folder, NULL), folder, "Is a directory");
}

// Permissions do not stop root, but nobody can read a process's memory at address 0.
TEST(refuses_an_unreadable_file) {
    expect_error(run_demo(SIZE, "/proc/self/mem", NULL), "/proc/self/mem", "error: cannot");
}

// Samples may spell anything, so only a name or an option says what a file is.
TEST(takes_samples_that_spell_a_signature) {
    static const char start[] = "RIFF\1\1\1\1WAVE";
    put_tones(0, 1, &(tone){100, -10}, 1);
    memcpy(bytes, start, sizeof start);
    write_file(FRAME_BYTES);
    expect_peaks(run_demo(SIZE, path, NULL), &(tone){100, -10}, 1);
}

LOOP_TEST(helps, 0, 2) {
    const program_run *run = run_demo_with((const char *[]){_i ? "-h" : "--help", NULL});
    ck_assert_int_eq(run->status, EXIT_SUCCESS);
    expect_text(run->out, "[--format FORMAT]");
    ck_assert_str_eq(run->err, "");
}

static const struct {
    const char *arguments[3];
    const char *subject, *cause;
} BAD_OPTIONS[] = {
    {{"--format"}, "--format", "needs a value"},
    {{"--format", "cs12"}, "'cs12'", "cu8, cs8, cs16 or cf32"},
    {{"--format", "cs8"}, "a format describes a file", "FILE="},
    {{"--fromat"}, "'--fromat'", "usage:"},
};

LOOP_TEST(refuses_a_bad_option, 0, COUNT(BAD_OPTIONS)) {
    expect_error(run_demo_with(BAD_OPTIONS[_i].arguments), BAD_OPTIONS[_i].subject,
                 BAD_OPTIONS[_i].cause);
}

static const char *const BAD_RATES[] = {"2MHz", "0", "-1", "nan", "2,000,000"};

LOOP_TEST(refuses_a_bad_rate, 0, COUNT(BAD_RATES)) {
    expect_error(run_demo(SIZE, NULL, BAD_RATES[_i]), BAD_RATES[_i], "samples a second");
}

int main(void) {
    TCase *cases = tcase_create("demo");
    tcase_set_timeout(cases, 300);
    tcase_add_unchecked_fixture(cases, make_folder, remove_folder);
    add_file_tests(cases);

    return run_single_case("demo", cases);
}
