#include "examples/jobs/signals.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

#include "runtime/half.h"

enum { SKY_LINE_COUNT = 2, HARMONICS = 24 };

static const struct {
    double amplitude, frequency;
} SKY_LINES[SKY_LINE_COUNT] = {{16, 0.1234}, {2, -0.3071}};

static double complex turn(double cycles) {
    return cexp(2 * M_PI * I * cycles);
}

static tcfftHalfComplex to_halves(double complex value) {
    return (tcfftHalfComplex){{tc_float_to_half((float)creal(value))},
                              {tc_float_to_half((float)cimag(value))}};
}

// The high bits of Knuth's 64-bit linear congruential generator.
double draw_noise(uint64_t *state) {
    *state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (double)(int64_t)(*state >> 32) * 0x1p-31 - 1;
}

// Nearly normal, with a variance of 1, and never beyond 3.
static double draw_bell(uint64_t *state) {
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += draw_noise(state);
    return sum;
}

void synthesise_sky(int8_t *parts, size_t samples, uint64_t seed) {
    double complex lines[SKY_LINE_COUNT];
    double complex steps[SKY_LINE_COUNT];
    for (int k = 0; k < SKY_LINE_COUNT; k++) {
        lines[k] = SKY_LINES[k].amplitude;
        steps[k] = turn(SKY_LINES[k].frequency);
    }
    for (size_t i = 0; i < samples; i++) {
        double complex sum = 0;
        for (int k = 0; k < SKY_LINE_COUNT; k++) {
            sum += lines[k];
            lines[k] *= steps[k];
        }
        parts[2 * i] = (int8_t)lrint(creal(sum) + 16 * draw_bell(&seed));
        parts[2 * i + 1] = (int8_t)lrint(cimag(sum) + 16 * draw_bell(&seed));
    }
}

void synthesise_voice(float *audio, size_t samples, uint64_t seed) {
    double mean_pitch = 170 + 70 * draw_noise(&seed);
    double cycles = 0;
    for (size_t i = 0; i < samples; i++) {
        double seconds = (double)i / VOICE_RATE;
        cycles += mean_pitch * (1 + 0.2 * sin(4.1 * seconds)) / VOICE_RATE;
        double complex fundamental = turn(cycles);
        double complex harmonic = 1;
        double sum = 0.01 * draw_bell(&seed);
        for (int k = 1; k <= HARMONICS; k++) {
            harmonic *= fundamental;
            sum += cimag(harmonic) / k;
        }
        audio[i] = (float)(0.5 * sum * pow(10, cos(19 * seconds) - 1));
    }
}

static double complex chirp_at(long long tap, long long taps) {
    double from_middle = (double)tap - (double)taps / 2;
    return turn(0.4 * from_middle * from_middle / (double)taps);
}

void synthesise_chirp(tcfftHalfComplex *chirp, long long taps) {
    for (long long tap = 0; tap < taps; tap++)
        chirp[tap] = to_halves(chirp_at(tap, taps));
}

radar_target scene_target(radar_shape shape, int target) {
    long long range = radar_ranges(shape) / 3;
    if (target == STRONG_TARGET)
        return (radar_target){range, shape.pulses / 8 + 1, 1};
    return (radar_target){range + shape.taps / 4, shape.pulses * 3 / 4 - 1, 1e-3};
}

void synthesise_echoes(tcfftHalfComplex *echoes, radar_shape shape, uint64_t seed) {
    double complex *row = allocate_or_fail((size_t)shape.samples, sizeof *row);
    double noise = scene_target(shape, WEAK_TARGET).amplitude * M_SQRT1_2;
    for (long long line = 0; line < shape.channels * shape.pulses; line++) {
        long long channel = line / shape.pulses;
        for (long long i = 0; i < shape.samples; i++) {
            row[i] = noise * draw_bell(&seed);
            row[i] += noise * draw_bell(&seed) * I;
        }
        for (int k = 0; k < TARGET_COUNT; k++) {
            radar_target target = scene_target(shape, k);
            double motion = (double)(target.doppler_bin * line) / (double)shape.pulses;
            double bearing = 0.137 * (double)((k + 1) * channel);
            double complex echo = target.amplitude * turn(motion + bearing);
            for (long long tap = 0; tap < shape.taps; tap++)
                row[target.range + tap] += echo * chirp_at(tap, shape.taps);
        }
        for (long long i = 0; i < shape.samples; i++)
            echoes[line * shape.samples + i] = to_halves(row[i]);
    }
    free(row);
}
