#include "tests/support/signals.h"

#include <math.h>
#include <string.h>

double complex phasor(test_shape shape, size_t point, size_t bin) {
    double turns = 0;
    for (int axis = shape.rank - 1; axis >= 0; axis--) {
        size_t length = (size_t)shape.n[axis];
        turns += (double)(point % length * (bin % length) % length) / (double)length;
        point /= length;
        bin /= length;
    }
    return cos(2 * M_PI * turns) + I * sin(2 * M_PI * turns);
}

void write_tone(double complex *values, test_shape shape, size_t bin, double amplitude) {
    for (size_t point = 0, points = shape_points(shape); point < points; point++)
        values[point] = value_rounded(TCFFT_FP16, amplitude * phasor(shape, point, bin));
}

job_data job_tone(const test_job *job, size_t bin, double amplitude) {
    job_data data = job_constant(job, 0);
    write_tone(data.input, job_shape(job), bin, amplitude);
    return data;
}

job_data job_data_from(const test_job *job, const double complex *values) {
    size_t bytes = job_values(job, INPUT_SIDE) * sizeof *values;
    return (job_data){.input = memcpy(test_allocate(bytes, 1), values, bytes)};
}

float *hann_times(double height, long long length) {
    float *window = test_allocate((size_t)length, sizeof *window);
    for (long long i = 0; i < length; i++)
        window[i] = (float)(height * (0.5 - 0.5 * cos(2 * M_PI * (double)i / (double)length)));
    return window;
}
