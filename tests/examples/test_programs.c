// The examples as a user runs them, on the emulator. Expected values are from float64 transforms.
#include <math.h>
#include <sndfile.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "examples/jobs/audio.h"
#include "examples/jobs/stft.h"
#include "tests/demo/run.h"
#include "tests/examples/jobs.h"
#include "tests/support/single_case.h" // last, as Check defines a macro called fail

#ifndef EXAMPLES
#define EXAMPLES "build/examples/"
#endif
#define SPECTROMETER_PROGRAM EXAMPLES "spectrometer-emu"
#define STFT_PROGRAM EXAMPLES "stft-emu"
#define CONVOLUTION_PROGRAM EXAMPLES "convolution-emu"
#define RADAR_PROGRAM EXAMPLES "radar-emu"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static char path[] = "/tmp/tcfft example XXXXXX";

static void make_file(void) {
    ck_assert_int_eq(close(mkstemp(path)), 0);
}

static void remove_file(void) {
    unlink(path);
}

static const program_run *run(const char *program, const char *file) {
    return run_program((const char *[]){program, file, NULL});
}

static const char *output_of(const char *program, const char *file) {
    const program_run *result = run(program, file);
    ck_assert_msg(result->status == 0, "%s failed: %s", program, result->err);
    return result->out;
}

static double number_after(const char *text, const char *label) {
    expect_text(text, label);
    return strtod(strstr(text, label) + strlen(label), NULL);
}

static const char *stft_of(const char *file) {
    const char *out = output_of(STFT_PROGRAM, file);
    ck_assert_double_le(number_after(out, "there and back: "), 1e-3);
    return out;
}

static const char *convolution_of(const char *file) {
    const char *out = output_of(CONVOLUTION_PROGRAM, file);
    ck_assert_double_le(number_after(out, "the input: "), 1.5e-3);
    return out;
}

START_TEST(each_runs_on_its_synthetic_signal) {
    const char *out = output_of(SPECTROMETER_PROGRAM, NULL);
    ck_assert_double_eq_tol(number_after(out, "integration 1: channel +128, "), -6, 0.05);
    stft_of(NULL);
    convolution_of(NULL);
}
END_TEST

START_TEST(the_radar_finds_both_targets) {
    const char *out = output_of(RADAR_PROGRAM, NULL);
    ck_assert_double_eq_tol(number_after(out, "range 2667, Doppler bin 17: "), 0, 0.05);
    ck_assert_double_eq_tol(number_after(out, "range 2917, Doppler bin 95: "), -60, 0.5);
}
END_TEST

// Two channels at 8 kHz that fade in and out: 200 Hz, and 1000 Hz at twice that amplitude.
static void write_tones(int format, double amplitude, int samples) {
    SF_INFO info = {.samplerate = 8000, .channels = 2, .format = format};
    SNDFILE *file = sf_open(path, SFM_WRITE, &info);
    ck_assert_msg(file, "%s", sf_strerror(NULL));
    for (int i = 0; i < samples; i++) {
        double level = amplitude * sin(M_PI * i / samples);
        double frame[] = {level / 2 * sin(2 * M_PI * i / 40), level * sin(2 * M_PI * i / 8)};
        ck_assert_int_eq(sf_writef_double(file, frame, 1), 1);
    }
    ck_assert_int_eq(sf_close(file), 0);
}

// Floats may lie far outside FP16's range.
static const struct {
    int format;
    double amplitude;
} ENCODINGS[] = {
    {SF_FORMAT_WAV | SF_FORMAT_PCM_24, 0.5},
    {SF_FORMAT_FLAC | SF_FORMAT_PCM_16, 0.5},
    {SF_FORMAT_WAVEX | SF_FORMAT_FLOAT, 1e7},
    {SF_FORMAT_WAV | SF_FORMAT_FLOAT, 1e-9},
};

START_TEST(reads_stereo_at_any_level) {
    write_tones(ENCODINGS[_i].format, ENCODINGS[_i].amplitude, 8001);
    const char *out = stft_of(path);
    ck_assert_double_eq_tol(number_after(out, "loudest: "), 20 * log10(ENCODINGS[_i].amplitude),
                            0.1);
    expect_text(out, "at 1000 Hz");
    ck_assert_double_eq_tol(number_after(convolution_of(path), "below 400 Hz: "), 20, 0.15);
}
END_TEST

START_TEST(refuses_bad_audio) {
    const char *program = _i ? STFT_PROGRAM : CONVOLUTION_PROGRAM;
    write_tones(SF_FORMAT_WAV | SF_FORMAT_PCM_16, 0.5, 399);
    expect_error(run(program, path), path, "too short: it has 399 samples");
    write_tones(SF_FORMAT_WAV | SF_FORMAT_PCM_16, 0, 2000);
    expect_error(run(program, path), path, "silent");
    write_tones(SF_FORMAT_WAV | SF_FORMAT_FLOAT, NAN, 2000);
    expect_error(run(program, path), path, "not a finite number");
    write_tones(SF_FORMAT_RAW | SF_FORMAT_PCM_16, 0.5, 2000);
    expect_error(run(program, path), path, "as audio");
}
END_TEST

// Left is I and right is Q, so the louder tone splits evenly between two channels.
START_TEST(the_spectrometer_reads_other_formats) {
    write_tones(SF_FORMAT_RAW | SF_FORMAT_PCM_16, 0.5, 256 * 1024);
    const char *program = SPECTROMETER_PROGRAM;
    const program_run *result =
        run_program((const char *[]){program, "--format", "cs16", path, NULL});
    ck_assert_double_eq(fabs(number_after(result->out, "channel ")), 128);
    // Half of the amplitude, and the fade halves the power.
    ck_assert_double_eq_tol(number_after(result->out, "128, "), 10 * log10(0.25 * 0.25 / 2), 0.05);
}
END_TEST

START_TEST(the_spectrometer_refuses_a_short_file) {
    write_tones(SF_FORMAT_RAW | SF_FORMAT_PCM_U8, 0.5, 2000);
    expect_error(run(SPECTROMETER_PROGRAM, path), path, "too short: it has 2000 samples");
}
END_TEST

static const char *recording(const char *name) {
    static char file[4096];
    const char *folder = getenv("TCFFT_DATA");
    (void)snprintf(file, sizeof file, "%s/%s", folder ? folder : "../shared/data", name);
    return file;
}

static bool is_present(const char *name) {
    bool present = access(recording(name), R_OK) == 0;
    if (!present)
        printf("SKIPPED %s: no such file; TCFFT_DATA names the folder\n", recording(name));
    return present;
}

START_TEST(the_spectrometer_runs_on_a_radio_recording) {
    const char *out = output_of(SPECTROMETER_PROGRAM, recording("modes1.bin"));
    ck_assert_double_eq_tol(number_after(out, "integration 0: channel -34, "), -21.82, 0.05);
    expect_text(out, "dropped the last 94724 samples");
}
END_TEST

static const struct {
    const char *name;
    double loudest;
    const char *where;
    double percent_kept;
} RECORDINGS[] = {
    {"voice.wav", -8.476, "at 360 Hz, 1.207 s", 87.88},
    {"ao73.wav", -14.401, "at 1080 Hz, 1.713 s", 84.19},
};

START_TEST(runs_on_recorded_audio) {
    const char *out = stft_of(recording(RECORDINGS[_i].name));
    ck_assert_double_eq_tol(number_after(out, "loudest: "), RECORDINGS[_i].loudest, 0.02);
    expect_text(out, RECORDINGS[_i].where);
    out = convolution_of(recording(RECORDINGS[_i].name));
    ck_assert_double_eq_tol(number_after(out, "below 2400 Hz: "), RECORDINGS[_i].percent_kept,
                            0.15);
}
END_TEST

START_TEST(recorded_spectrograms_keep_their_accuracy) {
    char *arguments[] = {"", (char *)recording(RECORDINGS[_i].name)};
    audio_clip clip = audio_from_arguments(2, arguments, STFT_FRAME);
    example_job job = {"recording", STFT_POWER, TCFFT_FP32, 1, 1, clip.samples, 0};
    float *power = allocate_or_fail(item_values(&job), sizeof *power);
    tcfftHandle plan = 0;
    require_tcfft(plan_stft_power(&plan, TCFFT_FP32, clip.samples, 1));
    require_tcfft(tcfftExec(plan, clip.data, power, TCFFT_FORWARD));
    require_tcfft(tcfftDestroy(plan));
    double complex *exact = exact_result(&job, clip.data, NULL);
    double complex *result = read_values(power, TCFFT_FP32, true, item_values(&job));
    job_measure measures[MEASURES] = {{0}};
    judge_item(&job, result, exact, measures);
    for (int i = 0; i < MEASURES; i++)
        ck_assert_double_le(measures[i].error, measures[i].bound);
    free(result);
    free(exact);
    free(power);
    free(clip.data);
}
END_TEST

int main(void) {
    TCase *cases = tcase_create("examples");
    tcase_set_timeout(cases, 300);
    tcase_add_unchecked_fixture(cases, make_file, remove_file);
    tcase_add_test(cases, each_runs_on_its_synthetic_signal);
    tcase_add_test(cases, the_radar_finds_both_targets);
    tcase_add_loop_test(cases, reads_stereo_at_any_level, 0, COUNT(ENCODINGS));
    tcase_add_loop_test(cases, refuses_bad_audio, 0, 2);
    tcase_add_test(cases, the_spectrometer_reads_other_formats);
    tcase_add_test(cases, the_spectrometer_refuses_a_short_file);
    if (is_present("modes1.bin"))
        tcase_add_test(cases, the_spectrometer_runs_on_a_radio_recording);
    for (int i = 0; i < (int)COUNT(RECORDINGS); i++) {
        if (!is_present(RECORDINGS[i].name))
            continue;
        tcase_add_loop_test(cases, runs_on_recorded_audio, i, i + 1);
        tcase_add_loop_test(cases, recorded_spectrograms_keep_their_accuracy, i, i + 1);
    }
    return run_single_case("examples", cases);
}
