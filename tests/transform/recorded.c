// Recorded signals, from the folder in TCFFT_DATA or else ../shared/data.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/job.h"
#include "tests/support/suites.h"

#define RADIO_FILE "modes1.bin"
#define PHOTOGRAPH_FILE "camera.pgm"
enum { RADIO_SAMPLES = 356868 };
enum { PHOTOGRAPH_SIDE = 512, PHOTOGRAPH_HEADER = 15, PHOTOGRAPH_SUM = 33832495 };

static const char *path_of(const char *name) {
    static char path[4096];
    const char *folder = getenv("TCFFT_DATA");
    (void)snprintf(path, sizeof path, "%s/%s", folder ? folder : "../shared/data", name);
    return path;
}

static unsigned char *read_bytes(const char *name, long start, size_t count) {
    unsigned char *bytes = test_allocate(count, 1);
    FILE *file = fopen(path_of(name), "rb");
    REQUIRE(file && fseek(file, start, SEEK_SET) == 0 && fread(bytes, 1, count, file) == count,
            "cannot read %zu bytes of %s", count, path_of(name));
    (void)fclose(file);
    return bytes;
}

// Unscaled, the longer spectra would overflow.
START_TEST(radio_spectra_match_fftw) {
    long long length = 1LL << 2 * _i;
    test_job job = job_of((test_shape){1, {length}}, RADIO_SAMPLES / length);
    job.scale = 1 / sqrt((double)length);
    size_t count = job_values(&job, INPUT_SIDE);
    unsigned char *bytes = read_bytes(RADIO_FILE, 0, 2 * count);
    job_data data = job_constant(&job, 0);
    for (size_t i = 0; i < count; i++)
        data.input[i] = value_of(bytes[2 * i] - 127.5, bytes[2 * i + 1] - 127.5);
    double complex *expected = job_model(&job, data);
    double complex *result = job_run(&job, data);
    double error = relative_error(result, expected, count);
    REQUIRE(error <= job_bound(&job), "%s: the error is %.3g", job_name(&job), error);
    free(result);
    free(expected);
    job_data_free(data);
    free(bytes);
}
END_TEST

START_TEST(the_photograph_goes_there_and_back) {
    test_job job = {.problem = {.rank = 2, .n = {PHOTOGRAPH_SIDE, PHOTOGRAPH_SIDE}},
                    .scale = 0x1p-10};
    size_t points = job_values(&job, INPUT_SIDE);
    unsigned char *pixels = read_bytes(PHOTOGRAPH_FILE, PHOTOGRAPH_HEADER, points);
    job_data data = job_constant(&job, 0);
    for (size_t i = 0; i < points; i++)
        data.input[i] = pixels[i];
    job_data spectrum = {.input = job_run(&job, data)};
    expect_job_right(&job, data, job_bound(&job));
    ck_assert_double_eq_tol(creal(spectrum.input[0]) / job.scale / PHOTOGRAPH_SUM, 1,
                            job_bound(&job));

    job.inverse = true;
    job.scale = 1 / job.scale / (double)points;
    double complex *restored = job_run(&job, spectrum);
    for (size_t i = 0; i < points; i++)
        REQUIRE(cabs(restored[i] - pixels[i]) < 1, "pixel %zu is off by a level", i);
    free(restored);
    job_data_free(spectrum);
    free(pixels);
}
END_TEST

static bool is_present(const char *name) {
    bool present = access(path_of(name), R_OK) == 0;
    if (!present)
        report_skip(path_of(name), "no such file; TCFFT_DATA names the folder");
    return present;
}

void add_recorded_tests(TCase *tests) {
    if (is_present(RADIO_FILE))
        tcase_add_loop_test(tests, radio_spectra_match_fftw, 3, 10);
    if (is_present(PHOTOGRAPH_FILE))
        tcase_add_test(tests, the_photograph_goes_there_and_back);
}
