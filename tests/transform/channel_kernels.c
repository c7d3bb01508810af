// The spectrometers and filter banks of integer samples, at every length and on each path.
#include <math.h>
#include <stdlib.h>

#include "tests/support/backend.h"
#include "tests/support/channel_jobs.h"
#include "tests/support/suites.h"

enum { SHORTEST = 512, LENGTHS = 6, BANK_LENGTHS = 4, TAPS = 8 };

static const tcfftFormat outputs[] = {TCFFT_INT8, TCFFT_FP16, TCFFT_FP32};

static void expect_right(test_job job) {
    expect_job_right_by(job, radio_kernel(&job), job.problem.n[0]);
}

static void expect_right_on(const test_job *job, job_data data) {
    REQUIRE(job_uses(job, radio_kernel(job)), "%s takes other kernels", job_name(job));
    expect_job_right(job, data, job_bound(job));
}

// Frees `data`. Free the result.
static double complex *run_flagged(const test_job *job, job_data data, int overflows) {
    test_buffer flag = buffer_create_at(sizeof(int), 0, true);
    backend_fill(flag.data, 0, sizeof(int));
    tcfftHandle plan = job_plan(job, NULL, (void *)flag.data);
    job_arrays arrays = arrays_create(job);
    arrays_write(&arrays, data);
    SUCCEEDS(arrays_exec(plan, &arrays));
    double complex *result = arrays_result(&arrays);
    REQUIRE(buffer_equals(flag, &overflows), "%s: the flag is not %d", job_name(job), overflows);
    arrays_destroy(&arrays);
    SUCCEEDS(tcfftDestroy(plan));
    buffer_destroy(flag);
    job_data_free(data);
    return result;
}

// Three frames leave a round, and a real transform, half empty.
LOOP_TEST(a_spectrometer_takes_each_kind, 0, LENGTHS *RADIO_KINDS) {
    const int length = _i / RADIO_KINDS;
    expect_right(
        varied(radio_job(SHORTEST << length, 1, 3, _i % RADIO_KINDS, TCFFT_FP32), _i + length));
}

LOOP_TEST(a_spectrometer_takes_two_polarisations, 0, LENGTHS *RADIO_KINDS) {
    const int length = _i / RADIO_KINDS;
    const test_job job = radio_job(SHORTEST << length, 1, 3, _i % RADIO_KINDS, TCFFT_FP32);
    expect_right(varied(with_polarisations(job), _i + length));
}

static test_job cross_job(long long n, long long frames, radio_samples samples) {
    test_job job = radio_job(n, 1, frames, samples, TCFFT_FP32);
    job.problem.flags ^= TCFFT_POWER | TCFFT_CROSS_SPECTRUM;
    return job;
}

// Dense, and as every other sample; with edges, and with more frames than a block's ring.
LOOP_TEST(a_cross_spectrum_takes_each_kind, 0, BANK_LENGTHS *RADIO_KINDS * 2) {
    const int length = _i / RADIO_KINDS / 2;
    test_job job = cross_job(SHORTEST << length, length ? 3 : 21, _i / 2 % RADIO_KINDS);
    job.problem.flags |= _i % 3 == 1 ? TCFFT_CENTER_FRAMES | TCFFT_REFLECT_EDGES : 0;
    job.problem.inputStride[0] = 1 + _i % 2;
    job.problem.inputBatchStride[0] = 2 * job.problem.signalLength;
    job.problem.batch[0] = 2000;
    job.batch = 2;
    expect_right(varied(job, _i / 2 + length));
}

LOOP_TEST(two_polarisations_may_be_the_two_inputs, 0, RADIO_KINDS) {
    test_job job = cross_job(1024, 7, _i);
    job.problem.batchRank = 0;
    job.problem.batch[0] = 0;
    job.problem.inputStride[0] = 2;
    job.problem.flags |= _i % 2 ? TCFFT_CENTER_FRAMES : 0;
    job.problem.inputOffset = 0;
    REQUIRE(job_uses(&job, radio_kernel(&job)), "%s takes other kernels", job_name(&job));
    job_arrays arrays = arrays_with_noise(&job, 1);
    const size_t sample = _i == RADIO_INT4 || _i == RADIO_REAL ? 1 : 2;
    const size_t bytes = 2 * sample * (size_t)job.problem.signalLength;
    uint8_t *inputs[2] = {buffer_read(arrays.in), buffer_read(arrays.operands[SECOND_INPUT])};
    uint8_t *mixed = malloc(bytes);
    ck_assert_ptr_nonnull(mixed);
    for (size_t i = 0; i < bytes; i++)
        mixed[i] = inputs[i / sample % 2][i - i / sample % 2 * sample];
    test_buffer both = buffer_create(bytes);
    buffer_write(both, mixed);
    tcfftHandle plan = job_plan(&job, NULL, NULL);
    const tcfftExecOptions options = {.size = sizeof options,
                                      .flags = TCFFT_WITH_SECOND_INPUT,
                                      .secondInput = both.data + sample};
    SUCCEEDS(tcfftExecWithOptions(plan, both.data, arrays.out.data, TCFFT_FORWARD, &options));
    expect_arrays_right(&arrays);
    SUCCEEDS(tcfftDestroy(plan));
    buffer_destroy(both);
    arrays_destroy(&arrays);
    free(mixed);
    free(inputs[0]);
    free(inputs[1]);
}

// The input then ends with the first polarisation's last sample.
LOOP_TEST(a_call_may_take_one_of_two_polarisations, 0, 2 * RADIO_KINDS) {
    test_job job = radio_job(_i % 2 ? 16384 : 1024, 1, 4, _i / 2, TCFFT_FP32);
    job.problem.batchRank = 0;
    job = with_polarisations(job);
    job.batch = 1;
    expect_right(job);
}

LOOP_TEST(a_filter_bank_takes_each_kind, 0, BANK_LENGTHS *COUNT(outputs) * RADIO_KINDS) {
    const int kernel = _i / RADIO_KINDS;
    test_job job = radio_job(SHORTEST << kernel / COUNT(outputs), TAPS, 5, _i % RADIO_KINDS,
                             outputs[kernel % COUNT(outputs)]);
    job.problem.batch[0] = job.problem.n[0] > 1024 ? 1 : 2;
    job.watches_overflow = _i % 2;
    expect_right(varied(job, _i + kernel));
}

// Without a window all taps weigh alike, which is the worst for the rounding of their sum.
LOOP_TEST(a_filter_bank_takes_any_window, 0, 5 * COUNT(outputs)) {
    static const int taps[] = {2, 3, 5, 13, 16};
    test_job job = radio_job(SHORTEST, taps[_i / COUNT(outputs)], 6, _i % RADIO_KINDS,
                             outputs[_i % COUNT(outputs)]);
    job.problem.inputOffset = _i % RADIO_KINDS == RADIO_UINT8 ? 128 : 0;
    job.problem.inputLength[0] -= _i % 2 ? 101 : 0;
    job.problem.inputWindow[0] = _i % 4 ? job.problem.inputWindow[0] : NULL;
    job.scale /= 4;
    expect_right(job);
}

// With more frames than the device has room for blocks, each goes round its ring. The emulator
// runs only the first signals, and has a test of its own for spectra.
LOOP_TEST(a_block_takes_many_frames, 0, backend_is_gpu() ? 12 : 4) {
    const int taps = _i % 4 == 3 || _i >= 4 ? TAPS : 1;
    test_job job = radio_job(SHORTEST << _i % 4, taps, _i < 4 ? 21 : 61, _i % RADIO_KINDS,
                             _i < 4 ? TCFFT_FP32 : outputs[_i / 8]);
    job.problem.batch[0] = (_i < 4 ? 1600 : 300) >> _i % 4;
    job.batch = _i < 4 ? 2 : 0;
    job.shuffle = 5;
    expect_right(job);
}

// Pointers, hops and signals that are off the vectors, and frames past either end.
LOOP_TEST(frames_may_lie_anywhere, 0, 3 * 4 * RADIO_KINDS) {
    static const unsigned edges[] = {0, TCFFT_CENTER_FRAMES,
                                     TCFFT_CENTER_FRAMES | TCFFT_REFLECT_EDGES, 0};
    const int variant = _i / RADIO_KINDS % 4;
    const bool is_bank = _i / RADIO_KINDS / 4 == 2;
    test_job job = radio_job(SHORTEST << _i % 3, is_bank ? 4 : 1, 3, _i % RADIO_KINDS,
                             is_bank ? outputs[_i % COUNT(outputs)] : TCFFT_FP32);
    job.problem.flags |= edges[variant];
    job.problem.signalLength += variant == 2 ? 0 : 3;
    job.problem.frames = variant == 3 ? 6 : 0;
    job.problem.hop -= is_bank || variant == 2 ? 0 : 251;
    job.problem.inputOffset = variant % 2 ? 3 : job.problem.inputOffset;
    job.offset[INPUT_SIDE] = variant == 2 ? 0 : _i % 7;
    job.offset[OUTPUT_SIDE] = _i % 2;
    job.scale /= variant % 2 && _i % RADIO_KINDS == RADIO_UINT8 ? 1024 : 1;
    expect_right(_i / RADIO_KINDS / 4 == 1 ? with_polarisations(job) : job);
}

LOOP_TEST(a_spectrometer_pads_frames_and_weighs_channels, 0, 2) {
    test_job job = radio_job(1024, 1, 3, _i ? RADIO_REAL : RADIO_UINT8, TCFFT_FP32);
    job.problem.inputLength[0] = 777;
    job.problem.signalLength -= 1024 - 777;
    job.problem.outputWindow[0] = job.problem.inputWindow[0];
    expect_right(job);
}

LOOP_TEST(a_call_brings_its_length_and_its_window, 0, 6) {
    const bool is_bank = _i >= 4;
    test_job job = radio_job(SHORTEST, is_bank ? TAPS : 1, 7, _i % 2 ? RADIO_REAL : RADIO_INT8,
                             _i == 5 ? TCFFT_FP16 : TCFFT_FP32);
    job = with_window_of_size(job, _i % 3 ? 1e-15F : 3e15F);
    job.planned_frames = is_bank ? 0 : 20000;
    job.planned_length = job.planned_frames * SHORTEST;
    expect_right(_i == 2 || _i == 3 ? (job.problem.batchRank = 0, with_polarisations(job)) : job);
}

// A block then has a single round, which at 8192 or of two polarisations is one frame. Half of the
// calls are shorter than planned.
LOOP_TEST(there_may_be_more_blocks_than_frames, 0, 12) {
    const long long n = _i % 3 ? 1024 : 8192, frames = _i / 3 % 2 ? 16 : 7;
    test_job job = radio_job(n, 1, frames, RADIO_INT8, TCFFT_FP32);
    job.planned_frames = _i / 6 ? 2 * frames : 0;
    job.planned_length = job.planned_frames * n;
    expect_right(_i % 3 == 1 ? (job.problem.batchRank = _i / 6 ? 0 : job.problem.batchRank,
                                with_polarisations(job))
                             : job);
}

// Every sample is as far from the offset as it can be, and no window tapers them.
LOOP_TEST(the_loudest_samples_do_not_overflow, 0, 2 * (LENGTHS + 4)) {
    static const int taps[] = {4, 7, 12, 16};
    const int shape = _i / 2;
    test_job job = shape < LENGTHS ? radio_job(SHORTEST << shape, 1, 2, RADIO_INT8, TCFFT_FP32)
                                   : radio_job(SHORTEST, taps[shape - LENGTHS], 2, RADIO_INT8,
                                               _i % 2 ? TCFFT_FP16 : TCFFT_FP32);
    job.problem.batch[0] = 1;
    job.problem.inputWindow[0] = NULL;
    job.problem.inputOffset = _i % 2 ? 127 : 0;
    job.scale = 0x1p-8;
    expect_right_on(&job, job_constant(&job, -128 * (1 + I)));
}

// One count, where a Hann window of 4096 is 2.35e-4. The bank's is twice as long.
LOOP_TEST(a_quiet_sample_under_the_windows_tail_counts, 0, 3) {
    static float hann[2 * 4096];
    const int taps = _i ? 2 : 1;
    test_job job = radio_job(4096, taps, 2, RADIO_INT8, _i == 2 ? TCFFT_FP16 : TCFFT_FP32);
    for (int i = 0; i < taps * 4096; i++)
        hann[i] = (float)(0.5 - 0.5 * cos(2 * M_PI * i / (taps * 4096)));
    job.problem.inputWindow[0] = hann;
    job.problem.batch[0] = 1;
    job.scale = 1024;
    job_data data = job_constant(&job, 0);
    data.input[(size_t)20 * taps] = 1;
    expect_right_on(&job, data);
}

// An offset that the kernels cannot subtract well enough goes to others.
LOOP_TEST(samples_next_to_the_offset_keep_their_digits, 0, 6) {
    static const float offsets[] = {127.5F, 127.4F, 127.38F, 127.001F, 126.98765F, 0.001F};
    test_job job = radio_job(1024, 1, 2, RADIO_UINT8, TCFFT_FP32);
    job.problem.inputOffset = offsets[_i];
    expect_job_right(&job, job_constant(&job, roundf(offsets[_i]) * (1 + I)), job_bound(&job));
}

// A first sample alone gives every channel its value.
LOOP_TEST(int8_is_rounded_saturated_and_flagged, 0, 8) {
    static const double values[] = {2.4, -3.6, 127.3, 127.7, -128.3, -128.7, 1e6, -1e18};
    const double value = values[_i];
    test_job job = radio_job(SHORTEST, 2, 1, RADIO_INT8, TCFFT_INT8);
    job.problem.inputWindow[0] = NULL;
    job.problem.batch[0] = 1;
    job.problem.outputLength[0] = _i % 3 ? 0 : 5;
    job.scale = fabs(value);
    REQUIRE(job_uses(&job, radio_kernel(&job)), "%s takes other kernels", job_name(&job));
    job_data data = job_constant(&job, 0);
    data.input[0] = copysign(1, value);
    double complex *result = run_flagged(&job, data, value > 127.5 || value < -128.5);
    for (size_t k = 0; k < job_values(&job, OUTPUT_SIDE); k++)
        ck_assert(result[k] == fmin(fmax(round(value), -128), 127));
    free(result);
}

// A constant overflows in channel 0 alone.
LOOP_TEST(only_kept_channels_set_the_flag, 0, 4) {
    test_job job = radio_job(1024, 2, 1, RADIO_INT8, outputs[_i / 2]);
    job.problem.inputWindow[0] = NULL;
    job.problem.outputStart[0] = _i % 2;
    job.scale = _i / 2 ? 1 : 0x1p-8;
    free(run_flagged(&job, job_constant(&job, 100), _i % 2 == 0));
}

// Its roundings all go one way, and a flat window does nothing to mix them.
LOOP_TEST(a_constant_is_within_the_bound, 0, 4) {
    static float window[16 * SHORTEST];
    test_job job = radio_job(SHORTEST, _i ? 16 : 1, 2, RADIO_UINT8, outputs[_i ? _i - 1 : 2]);
    job.problem.batch[0] = 1;
    job.problem.inputOffset = job.problem.outputFormat == TCFFT_INT8 ? 128 : 127.4F;
    job.problem.inputWindow[0] = window;
    job.scale = 0.9 / (double)job.problem.inputLength[0];
    for (int value = 0; value < 256; value += 3) {
        for (int i = 0; i < COUNT(window); i++)
            window[i] = 0.5F + (float)(37 * value % 256) / 511;
        expect_right_on(&job, job_constant(&job, value * (1 + I)));
    }
}

void add_channel_kernel_tests(TCase *tests) {
    add_file_tests(tests);
}
