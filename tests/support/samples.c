#include "tests/support/samples.h"

static test_sample sample_from_as(tcfftFormat format, double complex value) {
    test_sample sample;
    number_store(format, &sample, 0, creal(value));
    number_store(format, &sample, 1, cimag(value));
    return sample;
}

double complex sample_value_as(tcfftFormat format, test_sample sample) {
    return value_of(number_load(format, &sample, 0), number_load(format, &sample, 1));
}

test_sample sample_from(double complex value) {
    return sample_from_as(TCFFT_FP16, value);
}

double complex sample_value(test_sample sample) {
    return sample_value_as(TCFFT_FP16, sample);
}

test_sample *random_samples_as(tcfftFormat format, size_t count, double amplitude, uint64_t seed) {
    test_sample *samples = test_allocate(count, sizeof *samples);
    test_random random = {seed};
    const double step = amplitude * 0x1p-31;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = random_bits(&random);
        samples[i] =
            sample_from_as(format, value_of((int32_t)bits * step, (int32_t)(bits >> 32) * step));
    }
    return samples;
}
