// The kernels of a whole STFT, and of its inverse, at the ends of the range and beyond.
#include <math.h>
#include <stdlib.h>

#include "tests/support/frame_jobs.h"
#include "tests/support/levels.h"
#include "tests/support/suites.h"

static bool is_finite(double complex value) {
    return isfinite(creal(value)) && isfinite(cimag(value));
}

// A short frame must not read on, nor a band take what it has no weight for.
LOOP_TEST(what_is_not_finite_stays_in_its_frames, 0, FRAME_KERNELS) {
    const frame_kernel kernel = frame_kernel_at(_i);
    const bool is_forward = _i < FORWARD_FRAME_KERNELS;
    for (int turn = 0; turn < 2; turn++) {
        test_job job = frame_job(kernel, kernel.length / 2, 12);
        tcfftProblem *p = &job.problem;
        (is_forward ? p->inputLength : p->outputLength)[0] = turn ? kernel.length / 2 + 6 : 0;
        job = !turn ? job : is_forward ? with_bands(job, 40) : from_format(job, TCFFT_BF16);
        job.watches_overflow = true;
        expect_frame_kernel(&job, kernel);
        const job_data data = job_noise(&job, 1, 1);
        const long long row = kernel.length / 2 + 1;
        data.input[3 * row + 7] = NAN;
        data.input[8 * row + 71] = is_forward ? INFINITY : NAN;
        double complex *expected = job_model(&job, data);
        if (!is_forward) { // these parts are ignored
            data.input[0] = value_of(creal(data.input[0]), NAN);
            data.input[row - 1] = value_of(creal(data.input[row - 1]), INFINITY);
        }
        double complex *result = job_run(&job, data);
        for (size_t i = 0, count = job_values(&job, OUTPUT_SIDE); i < count; i++) {
            if (is_finite(expected[i]))
                continue;
            REQUIRE(!is_finite(result[i]), "%s: value %zu is finite", job_name(&job), i);
            result[i] = expected[i] = 0;
        }
        expect_job_within(&job, result, expected, job_bound(&job));
        free(result);
        free(expected);
        job_data_free(data);
    }
}

// The exponents of the input's amplitude, of the window's height and of the result's RMS.
LOOP_TEST(the_whole_range_keeps_its_digits, 0, FRAME_KERNELS) {
    static const int levels[][3] = {{127, 0, 120},    {-120, 0, -110}, {-100, 100, 50},
                                    {100, -100, -50}, {0, 126, 120},   {-110, -10, -70}};
    const frame_kernel kernel = frame_kernel_at(_i);
    const bool is_forward = _i < FORWARD_FRAME_KERNELS;
    float *window = test_allocate((size_t)kernel.length, sizeof *window);
    for (int i = 0; i < COUNT(levels); i++) {
        test_job job = as_complex(frame_job(kernel, kernel.length / 2, 5), TCFFT_FP32);
        job = from_format(job, job_is_single(&job) ? TCFFT_FP32 : TCFFT_BF16);
        const float **own = is_forward ? job.problem.inputWindow : job.problem.outputWindow;
        for (long long j = 0; j < kernel.length; j++)
            window[j] = ldexpf((*own)[j], levels[i][1]);
        *own = window;
        job.problem.flags &= ~TCFFT_DIVIDE_BY_WINDOW;
        job.window_per_call = (i + _i) % 2;
        job.scale =
            ldexp(1 / sqrt((double)kernel.length), levels[i][2] - levels[i][1] - levels[i][0]);
        expect_frame_kernel(&job, kernel);
        expect_job_right(&job, job_noise(&job, ldexp(1, levels[i][0]), 1), job_bound(&job));
    }
    free(window);
}

// Neighbours in one round differ by 2^80, and lose that again before they are judged together.
LOOP_TEST(each_frame_has_its_own_range, 0, FORWARD_FRAME_KERNELS) {
    const frame_kernel kernel = frame_kernel_at(_i);
    const size_t n = (size_t)kernel.length;
    test_job job = frame_job(kernel, kernel.length, 9);
    job = from_format(job, TCFFT_BF16);
    job.problem.flags = TCFFT_POWER;
    expect_frame_kernel(&job, kernel);
    const job_data data = job_noise(&job, 1, 1);
    double complex *expected = job_model(&job, data);
    for (size_t i = 0, count = job_values(&job, INPUT_SIDE); i < count; i++)
        data.input[i] *= i / n % 2 ? 0x1p40 : 0x1p-40;
    double complex *result = job_run(&job, data);
    for (size_t i = 0, count = job_values(&job, OUTPUT_SIDE); i < count; i++)
        result[i] *= i / (n / 2 + 1) % 2 ? 0x1p-80 : 0x1p80;
    expect_job_within(&job, result, expected, job_noise_bound(&job));
    free(result);
    free(expected);
    job_data_free(data);
}

// A constant's sums are the largest that there are.
LOOP_TEST(a_loud_constant_fits, 0, FRAME_KERNELS) {
    const frame_kernel kernel = frame_kernel_at(_i);
    test_job job = frame_job(kernel, kernel.length / 2, 5);
    job = as_complex(job, job.problem.inputFormat);
    job.scale = 0;
    expect_job_at_full_scale(job, job_constant(&job, loud_level(job.problem.inputFormat)),
                             job_tone_bound(&job));
}

void add_frame_range_tests(TCase *tests) {
    add_file_tests(tests);
}
