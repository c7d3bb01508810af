#include "bench/tones/tones.h"

#include <cuda_fp16.h>

namespace {

constexpr int THREADS = 256;

// A block takes a tone.
__global__ void synthesise(tone_batch batch, const tone *tones, __half *signals) {
    const tone own = tones[blockIdx.x];
    const int points = batch.lengths[0] * batch.lengths[1] * batch.lengths[2];
    const int parts = batch.is_real ? 1 : 2;
    for (int point = threadIdx.x; point < points; point += THREADS) {
        double turns = own.turns;
        for (int axis = 2, rest = point; axis >= 0; rest /= batch.lengths[axis--]) {
            const long long length = batch.lengths[axis];
            turns += (double)(rest % length * own.bins[axis] % length) / length;
        }
        __half *to = signals + ((size_t)blockIdx.x * points + point) * parts;
        to[0] = __double2half(own.amplitude * cospi(2 * turns));
        if (!batch.is_real)
            to[1] = __double2half(own.amplitude * sinpi(2 * turns));
    }
}

// Where the tone's bin, or with the sign -1 its mirror image, lies in the spectrum; or -1.
__device__ int carrier_of(const tone_batch &batch, const tone &own, int sign, int row) {
    int index = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int bin = (batch.lengths[axis] + sign * own.bins[axis]) % batch.lengths[axis];
        if (axis == 2 && bin >= row)
            return -1;
        index = index * (axis == 2 ? row : batch.lengths[axis]) + bin;
    }
    return index;
}

// The bits of floats without a sign are in the order of their values, and a NaN's are above all.
__device__ void raise_to(float *most, float value) {
    atomicMax((unsigned *)most, __float_as_uint(fabsf(value)));
}

__global__ void measure(tone_batch batch, const tone *tones, const __half2 *spectra,
                        const float2 *exact, float *figures) {
    __shared__ float found[TONE_FIGURES], carrier, power;
    if (threadIdx.x < TONE_FIGURES)
        found[threadIdx.x] = carrier = power = 0;
    __syncthreads();
    const int row = batch.is_real ? batch.lengths[2] / 2 + 1 : batch.lengths[2];
    const int bins = batch.lengths[0] * batch.lengths[1] * row;
    const int own = carrier_of(batch, tones[blockIdx.x], 1, row);
    const int image = batch.is_real ? carrier_of(batch, tones[blockIdx.x], -1, row) : own;
    float spur = 0, added = 0, errors = 0, squares = 0;
    for (int bin = threadIdx.x; bin < bins; bin += THREADS) {
        const float2 ours = __half22float2(spectra[(size_t)blockIdx.x * bins + bin]);
        const float2 right = exact[(size_t)blockIdx.x * bins + bin];
        const float error = hypotf(ours.x - right.x, ours.y - right.y);
        errors += error * error;
        squares += right.x * right.x + right.y * right.y;
        if (bin == own || bin == image) {
            raise_to(&carrier, hypotf(right.x, right.y));
            raise_to(&found[TONE_PEAK_ERROR], error);
        } else {
            spur = fmaxf(spur, hypotf(ours.x, ours.y));
            added = fmaxf(added, error);
        }
    }
    raise_to(&found[TONE_SPUR], spur);
    raise_to(&found[TONE_ADDED_SPUR], added);
    atomicAdd(&found[TONE_ERROR], errors);
    atomicAdd(&power, squares);
    __syncthreads();
    if (threadIdx.x < TONE_FIGURES)
        figures[blockIdx.x * TONE_FIGURES + threadIdx.x] = threadIdx.x == TONE_ERROR
                                                               ? sqrtf(found[TONE_ERROR] / power)
                                                               : found[threadIdx.x] / carrier;
}

} // namespace

void write_tones(tone_batch batch, const tone *tones, void *signals) {
    synthesise<<<batch.count, THREADS>>>(batch, tones, (__half *)signals);
}

void measure_tones(tone_batch batch, const tone *tones, const void *spectra, const void *exact,
                   float *figures) {
    measure<<<batch.count, THREADS>>>(batch, tones, (const __half2 *)spectra, (const float2 *)exact,
                                      figures);
}
