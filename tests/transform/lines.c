// The kernels that hold a line in registers, at every length that they have and on each path.
#include <math.h>

#include "tests/support/job_kernels.h"
#include "tests/support/suites.h"

enum { LONGEST = 20480 };

// On and off the vectors, at each end. Only the first row starts on one, or the right-angle
// kernels would take the job.
LOOP_TEST(circular_filters_use_a_convolver, 0, 5 * 4) {
    const long long length = 1024 << _i / 4;
    const int variant = _i % 4;
    test_job job = {.problem = {.n = {length},
                                .batchRank = 1,
                                .batch = {3},
                                .inputStride = {1},
                                .inputBatchStride = {length + 1},
                                .outputStride = {1},
                                .outputBatchStride = {length + 1},
                                .operation = variant % 2 ? TCFFT_CORRELATE : TCFFT_CONVOLVE,
                                .filterLength = {variant == 1 ? length / 2 + 77 : 0},
                                .filterFormat = variant == 2 ? TCFFT_FP32 : TCFFT_FP16,
                                .outputStart = {variant == 3 ? 12 : 0},
                                .flags = variant == 2 ? TCFFT_FILTER_PER_CHANNEL : 0},
                    .offset = {variant == 1, variant == 2},
                    .scale = 1 / sqrt((double)length),
                    .in_place = variant == 0,
                    .shuffle = (uint32_t)variant};
    expect_job_right_by(job, "convolver", length);
}

// One FFT or many frames, with first and last results on and off the vectors.
LOOP_TEST(linear_filters_use_a_convolver, 0, 8 * 3) {
    static const long long sizes[][2] = {{901, 101}, {1700, 300},   {3997, 64},   {9000, 1000},
                                         {30001, 1}, {40000, 3001}, {7000, 6500}, {25000, 6002}};
    static const tcfftMode modes[] = {TCFFT_FULL, TCFFT_SAME, TCFFT_VALID};
    const long long *size = sizes[_i / 3];
    test_job job = {.problem = {.n = {size[0]},
                                .batchRank = 2,
                                .batch = {2, 2},
                                .operation = _i % 2 ? TCFFT_CORRELATE : TCFFT_CONVOLVE,
                                .mode = modes[_i % 3],
                                .filterLength = {size[1]},
                                .outputStart = {_i % 5 == 4 ? 21 : 0},
                                .flags = _i % 4 == 1 ? TCFFT_FILTER_PER_CHANNEL : 0},
                    .scale = 1 / sqrt((double)size[1])};
    expect_job_right_by(job, "convolver", 0);
}

static const long long spectrometer_lengths[] = {1024, 2048, 3072, 4096, 8192, 16384, LONGEST};

LOOP_TEST(summed_integers_use_a_spectrometer, 0, 5 * COUNT(spectrometer_lengths)) {
    static const tcfftFormat formats[] = {TCFFT_INT8, TCFFT_UINT8, TCFFT_INT16};
    static const unsigned flags[] = {TCFFT_FFTSHIFT_OUTPUT, 0, 0, TCFFT_CENTER_FRAMES,
                                     TCFFT_CENTER_FRAMES | TCFFT_REFLECT_EDGES};
    static float window[LONGEST];
    const long long length = spectrometer_lengths[_i / COUNT(flags)];
    const int variant = _i % COUNT(flags);
    // Bytes at a power of two go to the channels family.
    const tcfftFormat format = length & (length - 1) ? formats[variant % 3] : TCFFT_INT16;
    for (long long i = 0; i < length; i++)
        window[i] = (float)(1.5 - cos(6.0 * (double)i / (double)length));
    test_job job = {.problem = {.n = {length},
                                .batchRank = 1,
                                .batch = {2},
                                .inputFormat = format,
                                .inputOffset = variant % 3 == 1 ? 127.4F : 0,
                                .inputWindow = {variant == 2 ? NULL : window},
                                .hop = variant == 3 ? length - 3 : length / 2,
                                .signalLength = 2 * length + 8,
                                .outputStart = {variant == 1 ? 100 : 0},
                                .outputFormat = TCFFT_FP32,
                                .flags = TCFFT_POWER | TCFFT_SUM_FRAMES | flags[variant]},
                    .inverse = variant % 2,
                    .shuffle = (uint32_t)variant};
    expect_job_right_by(job, "spectrometer", length);
}

// With more frames than the device has room for blocks, each block sums several.
TEST(a_spectrometers_block_sums_many_frames) {
    test_job job = {.problem = {.n = {1024},
                                .inputFormat = TCFFT_INT16,
                                .hop = 8,
                                .signalLength = 1024 + 8 * 2500,
                                .outputFormat = TCFFT_FP32,
                                .flags = TCFFT_POWER | TCFFT_SUM_FRAMES}};
    expect_job_right_by(job, "spectrometer", 1024);
}

// The offset takes the first to twice what the format alone reaches.
LOOP_TEST(a_spectrometer_takes_the_loudest_and_the_quietest, 0, 2 * COUNT(spectrometer_lengths)) {
    const long long length = spectrometer_lengths[_i / 2];
    test_job job = {.problem = {.n = {length},
                                .inputFormat = TCFFT_INT16,
                                .inputOffset = -32768,
                                .hop = length,
                                .signalLength = 2 * length,
                                .outputFormat = TCFFT_FP32,
                                .flags = TCFFT_POWER | TCFFT_SUM_FRAMES}};
    job_data data = job_constant(&job, (_i % 2 ? -32768 : 32767) * (1 + I));
    data.input[5] += _i % 2;
    expect_job_right(&job, data, job_bound(&job));
}

void add_line_tests(TCase *tests) {
    add_file_tests(tests);
}
