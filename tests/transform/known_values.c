// Small results from NumPy, SciPy and PyTorch, which fix what each option means. They hold the
// model to account as well as the library.
#include <stdlib.h>

#include "tests/support/job.h"
#include "tests/support/suites.h"

enum { MOST_VALUES = 9 };

static const float w[] = {0.25F, 0.5F, 1, 0.75F, 0.5F};

static const struct {
    const char *call;
    tcfftProblem problem;
    size_t count;
    double complex values[MOST_VALUES];
} known[] = {
    {"fftshift(fft(ifftshift(x)))",
     {.n = {5}, .flags = TCFFT_IFFTSHIFT_INPUT | TCFFT_FFTSHIFT_OUTPUT},
     5,
     {-2.29657 + 2 * I, 7.37425 + 2 * I, 1 + 2 * I, 3.57002 + 2 * I, -4.64771 + 2 * I}},
    {"fftshift(rfft2(x), axes=0)",
     {.rank = 2, .n = {3, 3}, .type = TCFFT_R2C, .flags = TCFFT_FFTSHIFT_OUTPUT},
     6,
     {-2, -6.5 - 6.06218 * I, 7, 1 + 6.9282 * I, -2, -5 - 3.4641 * I}},
    {"irfft(x, 7, norm='forward')[2:] * w",
     {.n = {7}, .type = TCFFT_C2R, .inputLength = {3}, .outputStart = {2}, .outputWindow = {w}},
     5,
     {-1.22659, -1.04867, -6.61645, -3.35828, 2.75615}},
    {"convolve(x, h, 'same')",
     {.n = {5},
      .type = TCFFT_R2R,
      .operation = TCFFT_CONVOLVE,
      .mode = TCFFT_SAME,
      .filterLength = {4}},
     5,
     {-2, -1, 2, 13, 6}},
    {"correlate(x, h, 'full')",
     {.n = {4}, .operation = TCFFT_CORRELATE, .mode = TCFFT_FULL, .filterLength = {3}},
     6,
     {-6 + 2 * I, 3 + 3 * I, 8 + 9 * I, 13 - 5 * I, 8 - 4 * I, 0 - 5 * I}},
    {"correlate(x, h, 'same')",
     {.n = {3}, .operation = TCFFT_CORRELATE, .mode = TCFFT_SAME, .filterLength = {4}},
     3,
     {4 + 2 * I, 11 + 9 * I, 8 + 9 * I}},
    {"correlate(x, h, 'valid')",
     {.rank = 2,
      .n = {3, 4},
      .operation = TCFFT_CORRELATE,
      .mode = TCFFT_VALID,
      .filterLength = {2, 3}},
     4,
     {36 + 24 * I, 31 - 4 * I, 44 + 16 * I, 11 + 1 * I}},
    {"ifft(fft(x) * conj(fft(h, 5)))",
     {.n = {5}, .operation = TCFFT_CORRELATE, .filterLength = {2}},
     5,
     {3 + 4 * I, 8, 8 - 4 * I, -4 - 3 * I, -6 + 6 * I}},
    {"torch.stft(x, 4, 3, window=w[:4], return_complex=True).T",
     {.n = {4},
      .type = TCFFT_R2C,
      .hop = 3,
      .signalLength = 6,
      .inputWindow = {w},
      .flags = TCFFT_CENTER_FRAMES | TCFFT_REFLECT_EDGES},
     9,
     {0.75, 2.25 + 0.5 * I, -4.25, 1.5, -1.5 - 2 * I, 3.5, 0.5, 1.5, -5.5}},
    {"torch.stft(x, 5, 3, window=w, pad_mode='constant', return_complex=True).T",
     {.n = {5},
      .type = TCFFT_R2C,
      .hop = 3,
      .signalLength = 6,
      .inputWindow = {w},
      .flags = TCFFT_CENTER_FRAMES},
     6,
     {0, 0.55902 + 2.53278 * I, -0.55902 - 3.03481 * I, 3, 0.71353 - 1.10619 * I,
      -0.96353 + 3.91648 * I}},
    {"5 * torch.istft(x.T, 5, 2, window=w)",
     {.n = {5},
      .type = TCFFT_C2R,
      .hop = 2,
      .frames = 3,
      .outputWindow = {w},
      .flags = TCFFT_CENTER_FRAMES | TCFFT_OVERLAP_ADD | TCFFT_DIVIDE_BY_WINDOW},
     5,
     {-0.93118, -9.92971, 8.13556, 5.05358, 5.75233}}};

// The calls' x and h, in row-major order.
static job_data known_data(const test_job *job) {
    job_data data = job_constant(job, 0);
    double complex unit = job_is_real(job, INPUT_SIDE) ? 0 : I;
    for (int i = 0; i < (int)job_values(job, INPUT_SIDE); i++)
        data.input[i] = (i * i + 3 * i) % 7 - 2 + unit * ((5 * i + 1) % 4 - 1);
    for (int i = 0; i < (int)job_filter_values(job); i++)
        data.filter[i] = i + 1 + unit * (2 - i * i % 3);
    return data;
}

static void expect_known(int index, double complex *(*compute)(const test_job *, job_data),
                         bool is_exact) {
    test_job job = {.problem = known[index].problem, .origin = known[index].call};
    ck_assert_uint_eq(job_values(&job, OUTPUT_SIDE), known[index].count);
    job_data data = known_data(&job);
    double complex *result = compute(&job, data);
    expect_job_within(&job, result, known[index].values, is_exact ? 1e-5 : job_bound(&job));
    free(result);
    job_data_free(data);
}

LOOP_TEST(the_model_gives_the_known_values, 0, COUNT(known)) {
    expect_known(_i, job_model, true);
}

LOOP_TEST(the_library_gives_the_known_values, 0, COUNT(known)) {
    expect_known(_i, job_run, false);
}

void add_known_value_tests(TCase *tests) {
    add_file_tests(tests);
}
