// Spectrometers of integer samples that are too long for a block.
#include <math.h>

#include "tests/support/backend.h"
#include "tests/support/channel_jobs.h"
#include "tests/support/suites.h"

enum { LONG = 1 << 15 };

// The plan is for more frames than the call has; or where they cannot vary, for more signals.
static test_job among_many(test_job job) {
    job.batch = job_planned_batch(&job);
    if (job.problem.batchRank > 1 || job.problem.inputFormat == TCFFT_INT4) {
        job.problem.batch[0] = 100;
    } else if (!job.planned_frames) {
        job.planned_frames = 200;
        job.planned_length = job.planned_frames * job.problem.hop;
    }
    REQUIRE(job_uses(&job, "channels_columns_"), "%s takes other kernels", job_name(&job));
    return job;
}

static void expect_long_right(test_job job) {
    expect_job_right_by(among_many(job), "channels_rows_", 0);
}

// Each kernel, and then three passes. The emulator has time for fewer.
LOOP_TEST(long_spectrometers_take_each_length, 0, backend_is_gpu() ? 10 : 8) {
    test_job job = radio_job(LONG << _i, 1, _i < 4 ? 5 : 2, _i % RADIO_KINDS, TCFFT_FP32);
    job.problem.batch[0] = _i < 2 ? 2 : 1;
    expect_long_right(varied(job, _i));
}

LOOP_TEST(real_samples_need_half_the_rows, 0, 2) {
    test_job job = radio_job(LONG << (_i ? 7 : 1), 1, 2, RADIO_REAL, TCFFT_FP32);
    job.problem.batch[0] = 1;
    expect_long_right(job);
}

// Frames past either end, and off the vectors.
LOOP_TEST(long_spectrometers_take_each_kind, 0, 2 * RADIO_KINDS) {
    test_job job = radio_job(LONG, 1, 3, _i / 2, TCFFT_FP32);
    job.problem.flags |= _i % 3 ? TCFFT_CENTER_FRAMES | TCFFT_REFLECT_EDGES : 0;
    job.problem.hop -= _i % 4 == 2 ? 251 : 0;
    expect_long_right(varied(_i % 2 ? with_polarisations(job) : job, _i));
}

// More frames than a block's ring, in several rows of sums.
LOOP_TEST(a_long_call_brings_its_length_and_its_window, 0, 2) {
    test_job job = radio_job(LONG, 1, 19, RADIO_INT8, TCFFT_FP32);
    job = with_window_of_size(job, _i ? 1e-15F : 3e15F);
    job.planned_frames = _i ? 5000 : 40;
    job.planned_length = job.planned_frames * LONG;
    expect_long_right(job);
}

// The loudest constant, a tone between two channels, and one count.
LOOP_TEST(long_spectrometers_fill_the_range, 0, 6) {
    const size_t length = (size_t)LONG << (_i % 2 ? 7 : 3);
    test_job job = radio_job((int)length, 1, 2, RADIO_INT8, TCFFT_FP32);
    job.problem.batch[0] = 1;
    job.problem.inputWindow[0] = _i < 2 ? NULL : job.problem.inputWindow[0];
    job = among_many(job);
    job_data data = job_constant(&job, _i < 2 ? -128 * (1 + I) : 0);
    for (size_t i = 0; i < 2 * length && _i / 2 == 1; i++)
        data.input[i] =
            round(127 * cos(0.7123 * (double)i)) + I * round(127 * sin(0.7123 * (double)i));
    data.input[length / 3] += _i / 2 == 2;
    expect_job_right(&job, data, job_tone_bound(&job));
}

void add_long_spectrometer_tests(TCase *tests) {
    add_file_tests(tests);
}
