#include "examples/demo/synthesis.h"

#include <math.h>

#include "examples/demo/format.h"

enum { SIGNAL_SAMPLES = 1 << 19 };

// In cycles a sample: multiples of 1/64, so that each falls on a bin if 64 divides the size.
static const struct {
    double frequency;
    double decibels;
} TONES[] = {{8 / 64.0, -6}, {-20 / 64.0, -20}, {23 / 64.0, -40}};

// Uniform in [-1, 1) steps of the converter, from a hash of the position.
static double noise(uint64_t position) {
    for (int round = 0; round < 3; round++)
        position = (position ^ position >> 32) * 0xd6e8feb86659fd93ULL + 1;
    return ldexp((double)(position >> 40), -23) - 1;
}

size_t synthesise(uint8_t *samples, uint64_t first, size_t capacity) {
    size_t count = 0;
    for (uint64_t time = first; time < SIGNAL_SAMPLES && count < capacity; time++, count++) {
        double in_phase = CU8.full_scale + noise(2 * time);
        double quadrature = CU8.full_scale + noise(2 * time + 1);
        for (size_t i = 0; i < sizeof TONES / sizeof *TONES; i++) {
            double amplitude = CU8.full_scale * pow(10, TONES[i].decibels / 20);
            double angle = 2 * M_PI * TONES[i].frequency * (double)time;
            in_phase += amplitude * cos(angle);
            quadrature += amplitude * sin(angle);
        }
        samples[CU8.bytes * count] = (uint8_t)lround(in_phase);
        samples[CU8.bytes * count + 1] = (uint8_t)lround(quadrature);
    }
    return count;
}
