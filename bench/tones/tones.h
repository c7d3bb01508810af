// Makes tones on the GPU, and measures their spectra there.
#ifndef BENCH_TONES_TONES_H
#define BENCH_TONES_TONES_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// A shape of lower rank has leading lengths of 1.
typedef struct {
    int lengths[3];
    int count;
    bool is_real;
} tone_batch;

typedef struct {
    int bins[3];
    float amplitude, turns; // the latter is its phase at the origin
} tone;

// Of one spectrum, against its carrier.
typedef enum {
    TONE_SPUR,       // the strongest other bin
    TONE_ADDED_SPUR, // the largest error in another bin, which leaves out the input's own rounding
    TONE_PEAK_ERROR,
    TONE_ERROR, // relative L2
    TONE_FIGURES
} tone_figure;

// All pointers are to GPU memory. The tones are rounded to FP16.
void write_tones(tone_batch batch, const tone *tones, void *signals);
// Compares FP16 spectra with FP32 ones, and writes TONE_FIGURES for each tone.
void measure_tones(tone_batch batch, const tone *tones, const void *spectra, const void *exact,
                   float *figures);

#ifdef __cplusplus
}
#endif

#endif
